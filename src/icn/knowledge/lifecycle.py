"""What can happen to a memory after it is recorded. Each change is one more event, so no text is lost.

Only `verify` vouches for code on an existing memory, and only a human may rewrite or retire a human's memory.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from icn.anchors.model import CodeSnapshot
from icn.code.model import Target
from icn.errors import IcnError
from icn.knowledge.claims import headline
from icn.knowledge.publishing import publish_contracts
from icn.knowledge.scoping import renewed_scopes
from icn.redact import redact
from icn.store import branches, checks, erasing, history, kinds, links, log, vouchings
from icn.store.events import (
    Authority,
    Contract,
    Correction,
    Event,
    Link,
    NewMemory,
    Retirement,
    Unanchoring,
    new_id,
    timestamp,
)
from icn.store.memories import Claim, Memory
from icn.trust import dependencies
from icn.trust.branches import work_in_hand
from icn.trust.checks.vouching import checking
from icn.trust.refresh import refresh
from icn.trust.vouching import is_same_code, other_code, present_snapshots, region_of, snapshot_of
from icn.workspace import Workspace


def verify(ws: Workspace, checked: Sequence[Memory], reason: str, authority: Authority) -> None:
    """Vouch for the code as it is now, for all of these memories or for none."""
    event = Event(type="verify", authority=authority, reason=reason)
    for memory in checked:
        require_live(memory, "verified")
        if not (memory.anchors or memory.applies_to or memory.check):
            raise IcnError(
                f"{memory.id} has no anchor, so there is no code to verify it against. "
                f'Pin it first: memory(action="reanchor", memory_id="{memory.id}", symbol=…).'
            )
        snapshots = present_snapshots(ws, memory.id)
        for anchor_id, snapshot in snapshots.items():
            event.vouch(memory.id, snapshot, anchor_id)
        event.scopings += renewed_scopes(ws, memory.id, memory)
        vouch_for_check(ws, event, memory.id, memory, snapshots.values())
    dependencies.await_graph(ws)
    dependencies.note(ws, event, [Claim(it.id, it.kind, it.title, "") for it in checked])
    with ws.store.transaction():
        log.append(ws.store, event)
        branches.forget(ws.store, [memory.id for memory in checked if memory.other_branch])
    refresh(ws)


def correct(ws: Workspace, memory: Memory, body: str, severity: str, reason: str, authority: Authority) -> None:
    """Give it a new text, a new severity or both."""
    require_live(memory, "corrected")
    require_authority(memory, authority, "correct")
    # The title is the claim, and must not go on saying what was corrected. A document's title is just its name.
    title = headline(redact(body)) if body and memory.kind not in kinds.DOCUMENT_KINDS else memory.title
    text = Correction(
        memory_id=memory.id,
        title=title,
        body=body or memory.body,
        severity=severity or memory.severity,
        outdates=other_code(ws, memory.id) if body and redact(body) != memory.body else (),
    )
    at = max(timestamp(), _just_after(memory.updated_at))
    log.append(ws.store, Event(type="correct", at=at, authority=authority, reason=reason, corrections=[text]))


def raise_severity(ws: Workspace, memory: Memory, severity: str, authority: Authority) -> None:
    """For a claim that is recorded again, this time as more severe."""
    if severity and kinds.SEVERITIES.index(severity) > memory.weight and may_change(memory, authority):
        correct(ws, memory, "", severity, "recorded again as more severe", authority)


def supersede(ws: Workspace, old: Memory, body: str, severity: str, reason: str, authority: Authority) -> str:
    """Replace it with a new claim about the same code as it is now. Returns the new memory's id."""
    require_live(old, "superseded")
    memory_id = new_id("m")
    title = old.title if old.kind in kinds.DOCUMENT_KINDS else headline(redact(body))
    contracts = links.contracts(ws.store, [old.id])
    event = Event(
        type="supersede",
        authority=authority,
        reason=reason,
        memories=[
            NewMemory(memory_id=memory_id, kind=old.kind, title=title, body=body, severity=severity or old.severity)
        ],
        links=[Link(memory_id=memory_id, kind="SUPERSEDES", target=old.id)],
        retirements=[Retirement(memory_id=old.id, status="SUPERSEDED")],
        contracts=[Contract(memory_id=memory_id, repo=it.repo, entity=it.entity, kind=it.kind) for it in contracts],
        scopings=renewed_scopes(ws, memory_id, old),
    )
    for snapshot in (snapshots := _snapshots_for_successor(ws, old)):
        event.vouch(memory_id, snapshot)
    vouch_for_check(ws, event, memory_id, old, snapshots)
    dependencies.await_graph(ws)
    dependencies.note(ws, event, [Claim(memory_id, old.kind, title, "")])
    log.append(ws.store, event)
    if work := work_in_hand(ws):
        branches.note(ws.store, [memory_id], work)
    refresh(ws)
    return memory_id


def resolve(ws: Workspace, done: Sequence[Memory], reason: str, authority: Authority) -> None:
    for memory in done:
        require_authority(memory, authority, "resolve")
    retirements = [Retirement(memory_id=memory.id, status="RESOLVED") for memory in done if memory.is_live]
    log.append(ws.store, Event(type="resolve", authority=authority, reason=reason, retirements=retirements))


def guard(ws: Workspace, memory: Memory, test: Memory, authority: Authority) -> None:
    require_live(memory, "guarded")
    if test.kind != "test_evidence" or test.id == memory.id:
        raise IcnError(
            f"{test.id} is a {test.kind} that cannot guard it. Give a test_evidence id or a test's reference."
        )
    link = Link(memory_id=memory.id, kind="GUARDED_BY", target=test.id)
    log.append(ws.store, Event(type="guard", authority=authority, links=[link]))


def pin(ws: Workspace, memory: Memory, target: Target, reason: str, authority: Authority) -> None:
    """Put the memory on this code, in place of its lost anchors, of a reference that named nothing, or else of all.

    Pinning says where the code is, not that the claim holds for it: it stays unverified unless the code is
    the very code that was vouched for.
    """
    require_live(memory, "reanchored")
    lost = [anchor for anchor in memory.anchors if anchor.status in ("ORPHANED", "DRIFTED")]
    pins = sum(entry.type == "reanchor" for entry in history.of_memory(ws.store, memory.id))
    replaced = lost or ([] if pins < len(memory.unresolved) else list(memory.anchors))
    region = region_of(ws, target)
    there = snapshot_of(ws, region)
    unlowered = (anchor for anchor in replaced if anchor.status in ("ACTIVE", "ORPHANED"))
    is_vouched = any(is_same_code(vouchings.last(ws.store, it.anchor_id).snapshot, region) for it in unlowered)
    event = Event(
        type="reanchor",
        authority=authority,
        reason=reason,
        unanchorings=[Unanchoring(memory_id=memory.id, anchor_id=anchor.anchor_id) for anchor in replaced],
    )
    event.vouch(memory.id, there if is_vouched else replace(there, source="", content="", skeleton="", logic=""))
    if is_vouched:
        dependencies.carry_over(ws, event, (anchor.anchor_id for anchor in replaced))
    log.append(ws.store, event)
    refresh(ws)


def erase_memory(ws: Workspace, memory_id: str) -> None:
    """The one change that is no event, and that loses text."""
    erasing.erase(ws.store, memory_id)
    publish_contracts(ws, after_erasing=True)
    erasing.scrub(ws.store, memory_id)


def vouch_for_check(ws: Workspace, event: Event, memory_id: str, of: Memory, code: Iterable[CodeSnapshot]) -> None:
    """Give the memory the check of `of`, tolerating what matches now."""
    if of.check:
        tolerated = checks.tolerated(ws.store, of.id)
        event.checks.append(checking(ws, memory_id, of.check.forbid, of.check.require, of.applies_to, code, tolerated))
        if earlier := checks.vouched_at(ws.store, of.id):
            event.at = max(event.at, _just_after(earlier))


def _just_after(time: str) -> str:
    """So that an event replaces an earlier one, even if that came from a machine whose clock runs ahead."""
    return timestamp(datetime.fromisoformat(time) + timedelta(microseconds=1))


def _snapshots_for_successor(ws: Workspace, old: Memory) -> list[CodeSnapshot]:
    try:
        return list(present_snapshots(ws, old.id).values())
    except IcnError:  # some of the code is gone: the successor stays on its trail, and is no more trusted
        return [vouchings.last(ws.store, anchor.anchor_id).snapshot for anchor in old.anchors]


def may_change(memory: Memory, authority: Authority) -> bool:
    return memory.authority != "human" or authority == "human"


def require_authority(memory: Memory, authority: Authority, verb: str) -> None:
    if not may_change(memory, authority):
        raise IcnError(
            f"{memory.id} was written by a human, so an agent cannot {verb} it. Nothing changed. Ask them, or "
            f'disagree openly: memory(action="supersede", memory_id="{memory.id}", body=…).'
        )


def require_live(memory: Memory, participle: str) -> None:
    if not memory.is_live:
        raise IcnError(
            f"{memory.id} is {memory.status}, so it cannot be {participle}. "
            f'memory(action="get", memory_id="{memory.id}") shows what became of it.'
        )
