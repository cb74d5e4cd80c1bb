"""Put a memory on scopes, in place of all its anchors and scopes. With or without `user`, it may change stores."""

from __future__ import annotations

from collections.abc import Sequence

from icn.errors import IcnError
from icn.knowledge.lifecycle import may_change, require_live, vouch_for_check
from icn.knowledge.scoping import scopings
from icn.store import erasing, log, shared
from icn.store.events import Authority, Event, Unanchoring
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
