"""Find code through the memories that match: they say in prose what its own words may not."""

from __future__ import annotations

from icn.anchors.kinds import kind_of
from icn.code.index import graph, searching
from icn.code.index.code_index import CodeIndex
from icn.recall.search import weights
from icn.recall.search.retrieval import Candidates, Search
from icn.store.placements import Placement

WEIGHTS = {"knowledge": 2.0}

_ANCHORS_LIFTED_IN_FULL = 3  # a memory on more code than that says less about each piece
_MOST_ANCHORS_LIFTED = 10


def memories(search: Search) -> dict[str, float]:
    return {}


def code(search: Search) -> Candidates:
    """Each with how well its best memory matches. Squared, so that one shared word lifts next to nothing."""
    lifted: dict[int, float] = {}
    for memory in search.memories:
        lift = search.matches[memory.id] ** 2 * min(1, _ANCHORS_LIFTED_IN_FULL / max(1, len(memory.anchors)))
        lift *= weights.HARVESTED_SHARE if memory.authority == "harvested" else 1
        for anchor in memory.anchors[:_MOST_ANCHORS_LIFTED]:
            if anchor.status != "ORPHANED" and (found := _code_under(search.ws.index, anchor)) is not None:
                share = 1 if anchor.status == "ACTIVE" else weights.UNVERIFIED_SHARE
                lifted[found] = max(lifted.get(found, 0), lift * share)
    return Candidates(lifted, lambda symbols: [{"knowledge": lifted.get(symbol.id, 0)} for symbol in symbols])


def _code_under(index: CodeIndex, anchor: Placement) -> int | None:
    kind = kind_of(anchor.scope)
    if kind.is_symbol:
        symbol = graph.symbol_at(index, anchor.path, anchor.line, anchor.symbol)
        return symbol.id if symbol else None
    holder = None if kind.is_whole_file else graph.symbol_at(index, anchor.path, anchor.line)
    return holder.id if holder else searching.whole_file(index, anchor.path)
