"""Put a memory on scopes, in place of all its anchors and scopes, or take some of its scopes away.

With or without `user`, it may change stores.
"""

from __future__ import annotations

from collections.abc import Sequence

from icn.errors import IcnError
from icn.knowledge.lifecycle import may_change, require_authority, require_live, vouch_for_check
from icn.knowledge.scoping import scopings
from icn.scopes import kinds
from icn.store import erasing, log, scopes, shared
from icn.store.events import Authority, Event, Scoping, Unanchoring
from icn.store.memories import Memory
from icn.trust.refresh import refresh
from icn.workspace import Workspace


def rescope(
    source: Workspace, target: Workspace, memory: Memory, entries: Sequence[str], reason: str, authority: Authority
) -> None:
    """`source` holds the memory, and `target` is to. It leaves the one only once it is whole in the other."""
    require_live(memory, "reanchored")
    event = Event(type="reanchor", authority=authority, reason=reason, scopings=scopings(target, [memory.id], entries))
    if not (memory.violations and target is source):  # tolerate what the new scopes hold, but excuse no violation
        vouch_for_check(target, event, memory.id, memory._replace(applies_to=tuple(entries)), ())
    with target.store.transaction():
        if target is source:
            event.unanchorings += [Unanchoring(memory_id=memory.id, anchor_id=it.anchor_id) for it in memory.anchors]
        else:
            _copy(source, target, memory, authority)
        log.append(target.store, event)
    if target is not source:
        erasing.erase(source.store, memory.id)
    refresh(target)


def drop_scopes(ws: Workspace, memory: Memory, entries: Sequence[str], reason: str, authority: Authority) -> None:
    """The rest stays as it was recorded, so this vouches for no package's version and no match of a check."""
    require_live(memory, "narrowed")
    require_authority(memory, authority, "unscope")
    for entry in entries:
        if entry not in memory.applies_to:
            has = f"Its scopes: {', '.join(memory.applies_to)}" if memory.applies_to else "It has none"
            raise IcnError(f"{entry!r} is no scope of {memory.id}. {has}. Nothing changed.")
    if kinds.USER.name in entries:
        raise IcnError(f'To move {memory.id} to this repository, "reanchor" it with applies_to. Nothing changed.')
    old = scopes.of_memories(ws.store, [memory.id])[memory.id]
    kept = [recorded for recorded, here in zip(old.recorded, old.applies_to, strict=True) if here not in entries]
    if _includes_files(old.recorded) and not _includes_files(kept):  # exclusions alone would mean all other files
        kept = [entry for entry in kept if kinds.kind_of(entry) is not kinds.PATTERN]
    if not (kept or memory.anchors):
        raise IcnError(f"{memory.id} would have no place left. If it no longer applies, resolve it. Nothing changed.")
    versions = {entry: version for entry, version in old.versions.items() if entry in kept}
    rest = Scoping(memory_id=memory.id, applies_to=tuple(kept), versions=versions, commit=old.commit)
    with ws.store.transaction():
        log.append(ws.store, Event(type="reanchor", authority=authority, reason=reason, scopings=[rest]))
    refresh(ws)


def _includes_files(entries: Sequence[str]) -> bool:
    return any(not entry.startswith("!") for entry in kinds.of_kind(kinds.PATTERN, entries))


def _copy(source: Workspace, target: Workspace, memory: Memory, authority: Authority) -> None:
    """Its id, its texts and their history. What ties it to code stays behind."""
    if not may_change(memory, authority):
        raise IcnError(
            f"{memory.id} was written by a human, who alone decides whether it is personal. Nothing changed."
        )
    if memory.id in shared.memory_ids(source.store):
        raise IcnError(
            f"{memory.id} is shared in .icn/, so it cannot become personal. Nothing changed. Resolve it, and record "
            'it again with applies_to=["user"].'
        )
    erasing.readmit(target.store, memory.id)
    for whole in log.read_events(source.store, [memory.id]):
        event = whole.about([memory.id])
        texts = event.model_dump(include={"id", "type", "at", "authority", "origin", "reason"})
        log.append(target.store, Event(**texts, memories=event.memories, corrections=event.corrections))
