"""Find code that does what the question says in other words. Without a model it finds nothing."""

from __future__ import annotations

from icn.code.model import Symbol
from icn.meaning import model
from icn.recall.search import weights
from icn.recall.search.retrieval import Candidates, Search

WEIGHTS = {"meaning": 3.5}

_CANDIDATES = 60
_SPAN = 0.4  # of nearness below the best, over which the signal falls to 0
_STRANGER = 0.2  # what is no nearer has nothing to do with the question
_SHARE_FOR_A_NAME = 0.5  # or what is like it would pass the symbol that has it
_PLACE_OF_UNKNOWN = 10  # code whose vector is still to be made counts as this near, so its words decide


def memories(search: Search) -> dict[str, float]:
    """Their meaning counts in `memory_match`, which the prompt hook shares."""
    return {}


def code(search: Search) -> Candidates:
    if not (chosen := model.working()):
        return Candidates((), lambda symbols: [{} for _ in symbols])
    from icn.meaning.nearness import to_code

    nearness = to_code(chosen, search.ws.store.repo_id, search.ws.index, search.query.text)
    best = nearness.best(_CANDIDATES)
    leading = [*best.values()][:_PLACE_OF_UNKNOWN] or [0]
    floor = max(leading[0] - _SPAN, _STRANGER)
    scale = _SHARE_FOR_A_NAME if search.query.is_name else 1

    def signal(symbol: Symbol) -> float:
        near = nearness.of(symbol.id)
        share = weights.ASIDE_SHARE if search.query.sets_aside(symbol) else 1
        return scale * share * max(0, (leading[-1] if near is None else near) - floor) / _SPAN

    found = [id_ for id_, near in best.items() if near > floor]
    return Candidates(found, lambda symbols: [{"meaning": signal(symbol)} for symbol in symbols])
