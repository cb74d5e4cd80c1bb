"""Why some code is as it is: the memories on it, with what caused them and what they led to.

Only asserted links are followed. Two memories on the same code are never taken for cause and effect.
"""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass

from icn.anchors.kinds import kind_of
from icn.recall.scoped import scoped_on
from icn.recall.subject import Subject
from icn.store import links, memories, placements, scopes
from icn.store.memories import Memory
from icn.workspace import Workspace

_MISHAPS = ("bug_history", "failed_attempt")
_STORY_ORDER = (*_MISHAPS, "decision")  # within one event, after its summary
_NOT_TOLD = ("test_evidence", "checkpoint")


@dataclass(frozen=True, slots=True)
class Story:
    chain: list[Memory]  # the most telling first; `in_order` makes a story of them
    own: set[str]  # ids of those that are on the code itself
    causes: dict[str, list[str]]  # ids, by the id of their effect
    may_reintroduce: list[Memory]


def story_of(ws: Workspace, subject: Subject, personal: Workspace | None = None) -> Story:
    own = _ids_on(ws, subject)
    before, after = links.leading_to(ws.store, own), links.following_from(ws.store, own)
    told = [it for it in memories.load(ws.store, sorted(before | after)) if it.kind not in _NOT_TOLD]
    habits = scoped_on(personal, [subject.symbol.path]) if personal else []
    told, own = told + habits, own | {memory.id for memory in habits}
    causes = links.causes(ws.store, [memory.id for memory in told])
    linked = {id_ for effect, ids in causes.items() for id_ in (effect, *ids)}

    def importance(memory: Memory) -> tuple[object, ...]:
        is_critical = memory.is_live and memory.severity == "critical" and memory.id in own
        is_telling = memory.id in linked or memory.kind in _STORY_ORDER
        return is_critical, memory.is_live, memory.id in before, is_telling, memory.weight, memory.created_at

    told.sort(key=importance, reverse=True)
    # A bug that was resolved by this code is just what could come back.
    mishaps = [
        it
        for it in told
        if it.kind in _MISHAPS and it.id in before and (it.is_live or (it.status == "RESOLVED" and it.id in linked))
    ]
    return Story(told, own, causes, mishaps)


def in_order(chain: Collection[Memory]) -> list[Memory]:
    """Oldest first. Within one event: the summary, what went wrong, what was decided, what must hold."""

    def moment(memory: Memory) -> tuple[str, bool, int]:
        stage = _STORY_ORDER.index(memory.kind) if memory.kind in _STORY_ORDER else len(_STORY_ORDER)
        return memory.created_at, bool(memory.parent_id), stage

    return sorted(chain, key=moment)


def _ids_on(ws: Workspace, subject: Subject) -> set[str]:
    """With those on its members and on spans inside it, and the retired ones, which are part of its past."""
    symbol = subject.symbol
    found = set(scopes.on_files(ws.store, str(ws.checkout.root), [symbol.path]))
    for anchor in placements.on_code(ws.store, [placements.Code(symbol.path)], orphans=True, retired=True):
        is_named = f"{anchor.symbol}.".startswith(f"{symbol.name}.")
        is_member = is_named and anchor.symbol != symbol.name
        overlaps = anchor.line <= symbol.end_line and anchor.end_line >= symbol.line
        if subject.tombstone:
            belongs = is_named
        elif anchor.status == "ORPHANED":
            belongs = is_member
        else:  # an overload has the name, but other lines
            belongs = is_member or (overlaps and (is_named or not kind_of(anchor.scope).is_named))
        if belongs or not symbol.name:
            found.add(anchor.memory_id)
    return found
