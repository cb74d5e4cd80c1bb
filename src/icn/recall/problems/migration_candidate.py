"""An orphan with a plausible new home that the cascade would not choose alone. Only a reader can settle it."""

from __future__ import annotations

from collections.abc import Iterator

from icn.anchors.model import Place
from icn.recall.problems.subgraph import Problem, Subgraph
from icn.store import placements
from icn.store.placements import Placement

KIND = "migration_candidate"

_PLAUSIBLE = 0.4  # likeness of the bodies; the cascade also lists what is merely new in the same place


def detect(subgraph: Subgraph) -> Iterator[Problem]:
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
                yield Problem(KIND, memory.id, detail, place.path, line)


def _homes(subgraph: Subgraph, orphan: Placement) -> Iterator[tuple[Place, int, float]]:
    """Likeliest first."""
    for candidate in placements.candidates(subgraph.ws.store, orphan.anchor_id):
        place = Place(candidate.path, candidate.symbol)
        if candidate.similarity >= _PLAUSIBLE or place.short_name == Place(orphan.path, orphan.symbol).short_name:
            yield place, candidate.line, candidate.similarity
