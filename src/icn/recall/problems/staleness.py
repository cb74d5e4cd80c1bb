"""Memories whose code has changed or gone, which would otherwise be trusted as they stand."""

from __future__ import annotations

from collections.abc import Iterator

from icn.anchors.kinds import kind_of
from icn.anchors.model import Place
from icn.recall.problems.subgraph import Problem, Subgraph
from icn.recall.wording import REANCHOR, SETTLE, anchor_place
from icn.store import placements, vouchings
from icn.store.memories import Memory
from icn.store.placements import Placement

STALE = "stale_knowledge"
DRIFTED_DECISION = "implementation_drifted_from_decision"
HISTORICAL = "historical_implementation"
MIGRATION_CANDIDATE = "migration_candidate"
SAID_BY_A_STATUS = (STALE, DRIFTED_DECISION)  # text that shows the memory would only say these twice

_PLAUSIBLE = 0.4  # likeness of the bodies; the cascade also lists what is merely new in the same place
_PLAUSIBLE_BESIDE = 0.7  # for code that was there before the change removed the other, and that it left alone


def stale_memories(subgraph: Subgraph) -> Iterator[Problem]:
    """A live memory whose code has changed, so that it is read as a lead and not as a fact."""
    for memory in sorted(subgraph.memories, key=lambda memory: memory.authority == "harvested"):
        if anchor := _stale_anchor(memory):
            detail = f"{anchor_place(anchor)}: {anchor.reason}. {SETTLE}"
            yield Problem(STALE, memory.id, detail, anchor.path, anchor.line)


def _stale_anchor(memory: Memory) -> Placement | None:
    return next((anchor for anchor in memory.anchors if anchor.status in ("NEEDS_REVIEW", "DRIFTED")), None)


def drifted_decisions(subgraph: Subgraph) -> Iterator[Problem]:
    """A decision whose code has changed: the code may no longer do what was decided."""
    for memory in subgraph.memories:
        anchor = _stale_anchor(memory) if memory.kind == "decision" else None
        # One that was imported without its code is unverified, but nothing shows that the code changed.
        if anchor and vouchings.last(subgraph.ws.store, anchor.anchor_id).snapshot.content:
            detail = f"{anchor_place(anchor)} may no longer do what was decided: {anchor.reason}. {SETTLE}"
            yield Problem(DRIFTED_DECISION, memory.id, detail, anchor.path, anchor.line)


def orphans(subgraph: Subgraph) -> Iterator[Problem]:
    """A live memory about code that is gone, which would otherwise be read as true of the code that is left."""
    for memory in subgraph.memories:
        if gone := next((anchor for anchor in memory.anchors if anchor.status == "ORPHANED"), None):
            kind = kind_of(gone.scope)
            what = kind.describe(gone) + (", which is" if kind.is_named else " that are")
            yield Problem(HISTORICAL, memory.id, f"It is about {what} gone. {REANCHOR}", gone.path, gone.line)


def migration_candidates(subgraph: Subgraph) -> Iterator[Problem]:
    """An orphan with a plausible new home that the cascade would not choose alone. Only a reader can settle it."""
    own = {Place(symbol.path, symbol.name) for symbol in subgraph.symbols}
    for memory in subgraph.with_nearby:
        for anchor in memory.anchors:
            homes = _homes(subgraph, anchor) if anchor.status == "ORPHANED" else ()
            if home := next((it for it in homes if it[0] in own or memory in subgraph.memories), None):
                place, line, likeness = home
                detail = (
                    f"{Place(anchor.path, anchor.symbol)} may have become {place} ({likeness:.0%} alike). "
                    f'If so, memory(action="reanchor", symbol="{place}").'
                )
                yield Problem(MIGRATION_CANDIDATE, memory.id, detail, place.path, line)


def _homes(subgraph: Subgraph, orphan: Placement) -> Iterator[tuple[Place, int, float]]:
    """Likeliest first."""
    is_removed_now = subgraph.edit is not None and subgraph.edit.diff.removes_place(orphan.path, orphan.symbol)
    changed = {Place(symbol.path, symbol.name) for symbol in subgraph.symbols}
    for candidate in placements.candidates(subgraph.ws.store, orphan.anchor_id):
        place = Place(candidate.path, candidate.symbol)
        stood_beside = is_removed_now and place not in changed
        least = _PLAUSIBLE_BESIDE if stood_beside else _PLAUSIBLE
        if candidate.similarity >= least or place.short_name == Place(orphan.path, orphan.symbol).short_name:
            yield place, candidate.line, candidate.similarity
