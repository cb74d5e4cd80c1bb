"""Answer one question from one repository: memories lift their code, and the best code brings its memories."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import field

from icn.code.model import Symbol
from icn.code.unread import Unread, unread_for_question
from icn.languages.record import CLASS_KINDS, FUNCTION_KINDS
from icn.recall.search import code, weights
from icn.recall.search.capsules import Capsule, Surroundings, rules_on
from icn.recall.search.code import Hit
from icn.recall.search.formula import usual_weights
from icn.recall.search.knowledge import Recalled, recall
from icn.recall.search.query import Query
from icn.recall.search.retrieval import Search
from icn.recall.search.retrievers import find_memories
from icn.recall.search.weakness import WEAK_BELOW, sureness
from icn.records import dataclass
from icn.store.kinds import SEVERITIES
from icn.workspace import Workspace

CAPSULES = 10
DETAILED = 3  # capsules whose tests are looked for
_FEWEST = 2
_LEAST_FILES = 5
_BESIDE_A_NAME = 4  # when the question is just a name, besides the symbols that have it
_KEPT_FOR_KNOWLEDGE = 3
_CLEAR_LIFT = 0.2
_MOSTLY_NAMED = 0.6
_LEAST_SHARE_OF_BEST = 0.3
_TESTS = 2


@dataclass
class Answer:
    ws: Workspace
    capsules: list[Capsule]
    memories: list[Recalled] = field(default_factory=list)  # matches under no capsule
    further: list[Hit] = field(default_factory=list)  # the next best code
    corrections: dict[str, str] = field(default_factory=dict)  # words with no hit, and what was searched instead
    strength: float = 0.0  # of the match, from 0 to 1; unlike the scores, it compares between repositories
    unread: list[Unread] = field(default_factory=list)

    @property
    def is_weak(self) -> bool:
        return self.strength < WEAK_BELOW


def gather(ws: Workspace, query: Query) -> tuple[Search, dict[str, Recalled], list[Hit]]:
    """The memories that match, and the candidates for code, not yet ranked."""
    search = Search.begin(ws, query)
    search.matches = find_memories(search)
    matched = recall(ws, search.matches, search.matches, query.intent)
    search.memories = [item.memory for item in matched.values()]
    candidates = code.find_candidates(search)
    _add_standing(ws, candidates)
    return search, matched, candidates


def answer(ws: Workspace, query: Query, depth: int, capsules: int = CAPSULES) -> Answer:
    search, matched, candidates = gather(ws, query)
    terms, matches = search.terms, search.matches
    hits = code.rank(ws.index, query, candidates)
    chosen = _choose(hits, capsules)

    surroundings = Surroundings(ws, query.intent, depth, matches, query.headline)
    built = [surroundings.capsule(hit, tests=_TESTS * (place < DETAILED)) for place, hit in enumerate(chosen)]
    attached = {item.memory.id for capsule in built for item in capsule.memories if not item.distance}
    return Answer(
        ws,
        built,
        sorted((item for item in matched.values() if item.memory.id not in attached), key=lambda item: item.order),
        [hit for hit in hits if hit not in chosen],
        {term.corrects: term.word for term in terms if term.corrects},
        sureness(search, chosen),
        unread_for_question(ws.index, {it.match: it.importance for it in terms}, {hit.symbol.path for hit in chosen}),
    )


def _add_standing(ws: Workspace, hits: list[Hit]) -> None:
    """Rules lift code only as far as its text matches, so they bring in no stranger."""
    governed: dict[int, float] = {}
    for symbol, found in rules_on(ws, [hit.symbol for hit in hits]):
        share = weights.HARVESTED_SHARE if found.authority == "harvested" else 1
        weight = (found.weight + 1) / len(SEVERITIES) * share
        governed[symbol.id] = max(governed.get(symbol.id, 0), weight)
    for hit in hits:
        hit.signals["governed"] = governed.get(hit.symbol.id, 0) * hit.signals["text"]


def _distinct(hits: list[Hit]) -> list[Hit]:
    """Without those whose lines a better one shows already, or which only hold a better one."""
    kept, in_file = [], defaultdict[str, list[Symbol]](list)
    for hit in hits:
        if hit.signals["subject"] or not any(_repeats(hit.symbol, better) for better in in_file[hit.symbol.path]):
            kept.append(hit)
            in_file[hit.symbol.path].append(hit.symbol)
    return kept


def _repeats(symbol: Symbol, better: Symbol) -> bool:
    if symbol.kind in FUNCTION_KINDS:
        return better.kind in FUNCTION_KINDS and symbol.name.startswith(f"{better.name}.")
    return not symbol.name or better.name.startswith(f"{symbol.name}.")


def _choose(hits: list[Hit], count: int) -> list[Hit]:
    """The best; the code of the best memories; the class that is asked about; more if all are from a few files."""
    if not hits:
        return []
    known = sorted(hits, key=lambda hit: -hit.signals["knowledge"])[:_KEPT_FOR_KNOWLEDGE]
    kept = [hit for hit in known if hit.signals["knowledge"] >= _CLEAR_LIFT]
    floor = _LEAST_SHARE_OF_BEST * (hits[0].score - usual_weights()["subject"] * hits[0].signals["subject"])
    near = _distinct([hit for place, hit in enumerate(hits) if hit.score >= floor or place < _FEWEST])
    if named := sum(hit.signals["subject"] > 0 for hit in near):
        count = min(count, named + _BESIDE_A_NAME)
    elif types := [hit for hit in hits if hit.symbol.kind in CLASS_KINDS and hit.signals["name"] >= _MOSTLY_NAMED]:
        kept += types[:1]
    files = {hit.symbol.path for hit in near[:count]}
    for hit in near[count:]:
        if not named and len(files) < _LEAST_FILES * count // CAPSULES and hit.symbol.path not in files:
            files.add(hit.symbol.path)
            kept.append(hit)
    return [hit for hit in hits if hit in near[:count] or hit in kept]
