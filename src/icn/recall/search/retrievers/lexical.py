"""Find memories and code by the question's words.

Code is scored with BM25. Scoring every row that holds a common word would make a query as slow as the repository is
large. So the rare terms choose the candidates, and the common ones are scored on the candidates alone.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from icn.code.index.searching import Among, Words
from icn.code.model import Symbol
from icn.code.paths import is_aside
from icn.recall.search import weights
from icn.recall.search.memory_match import fit_memories
from icn.recall.search.query import Query
from icn.recall.search.retrieval import Candidates, Search
from icn.recall.search.terms import Term, choose_terms, rarity
from icn.store import links
from icn.store.memories import words
from icn.workspace import Workspace

WEIGHTS = {"text": 1.05, "file": 0.25, "coverage": 1.0}

_ROWS_SCORED_IN_FULL = 3000
_ROWS_PER_TERM = 250  # a long report may spend more
_SYMBOL_CANDIDATES = 200
_FILE_CANDIDATES = 200
_FILES_SEARCHED_THROUGH = 12  # all of whose symbols are candidates
_FOLLOWED = 5  # best matches whose links are followed


def memories(search: Search) -> dict[str, float]:
    return _match_memories(search, weights.LEAST_MATCH_OF_A_NAME if search.query.is_name else weights.LEAST_MATCH)


def memories_matching(ws: Workspace, query: Query) -> dict[str, float]:
    """For a repository whose code is not searched."""
    return _match_memories(Search(ws, query, choose_terms(query, [words(ws.store)])), weights.LEAST_MATCH)


def code(search: Search) -> Candidates:
    match = _CodeMatch(search)
    return Candidates(match.best, match.signals)


def _match_memories(search: Search, least: float) -> dict[str, float]:
    """Live memories by id. The closest has its coverage as its match, and the others less as they are less close."""
    store = search.ws.store
    fits = fit_memories(store, search.query.text, search.terms, least)
    scale = fits[0].coverage / fits[0].closeness if fits else 0
    live = [fit for fit in fits if fit.memory.is_live]  # a retired one only leads to others
    critical = [fit for fit in live if fit.memory.severity == "critical"]
    best = live[: weights.MOST_MATCHES] + critical[: weights.MOST_MATCHES]
    search.has_meant_memory |= any(fit.is_near for fit in best)
    matches = {fit.memory.id: scale * fit.closeness for fit in best}
    for leader in fits[:_FOLLOWED]:
        for kind, linked in links.live_neighbours(store, leader.memory.id, weights.MOST_MATCHES):
            share = weights.SUCCESSOR_SHARE if kind == "SUPERSEDES" else weights.LINKED_SHARE
            if leader.coverage * share >= weights.LEAST_MATCH:
                matches[linked] = max(matches.get(linked, 0), scale * leader.closeness * share)
    return matches


class _CodeMatch:
    """`best` has the ids of the rows that deserve a closer look."""

    def __init__(self, search: Search) -> None:
        index, terms = search.ws.index, search.terms
        self._query = search.query
        self._importance = sum(term.importance for term in terms if not term.is_echo) or 1
        self._shares: dict[int, float] = {}  # by file
        self._files = files = _Scorer(Words(index, by_file=True), terms, weights.FILE_FIELDS)
        self._symbols = symbols = _Scorer(Words(index, by_file=False), terms, weights.SYMBOL_FIELDS)
        self.best = self._top(symbols, _SYMBOL_CANDIDATES)
        chosen = {*self.best, *search.symbols}
        if files.common:
            files.finish(Among([*self._top(files, _FILE_CANDIDATES), *map(symbols.table.file_of, chosen)], []))
        if symbols.common:
            symbols.finish(Among([*chosen], self._top(files, _FILES_SEARCHED_THROUGH)))
            self.best = self._top(symbols, _SYMBOL_CANDIDATES)

    def signals(self, symbols: Sequence[Symbol]) -> list[dict[str, float]]:
        file_of, covered = self._symbols.table.file_of, self._symbols.covered
        shares = {it.id: weights.ASIDE_SHARE if self._query.sets_aside(it) else 1 for it in symbols}
        own = [self._symbols.bm25[it.id] * shares[it.id] for it in symbols]
        files = [self._files.bm25[file_of(it.id)] * shares[it.id] for it in symbols]
        whole = self._importance
        best_own, best_file = max(own, default=0) or 1, max(files, default=0) or 1
        return [
            {"text": text / best_own, "file": file / best_file, "coverage": min(1, covered[symbol.id] / whole)}
            for symbol, text, file in zip(symbols, own, files, strict=True)
        ]

    def _top(self, scorer: _Scorer, limit: int) -> list[int]:
        bm25, shares = scorer.bm25, self._shares
        files = {
            row: scorer.table.file_of(row) for row in sorted(bm25, key=bm25.__getitem__, reverse=True)[: 6 * limit]
        }
        for file, path in scorer.table.paths_of({*files.values()} - shares.keys()):
            shares[file] = weights.ASIDE_SHARE if is_aside(path) and not self._query.wants_aside else 1
        weighed = {row: bm25[row] * shares.get(file, 0) for row, file in files.items()}
        return sorted(weighed, key=weighed.__getitem__, reverse=True)[:limit]


class _Scorer:
    """Scores the rare terms when it is made, and the rest in `finish`."""

    def __init__(self, table: Words, terms: list[Term], fields: tuple[float, ...]) -> None:
        self.table, self._size, self._fields = table, table.size(), fields
        self.bm25: defaultdict[int, float] = defaultdict(float)  # by row
        self.covered: defaultdict[int, float] = defaultdict(float)  # the importance of a row's terms
        self.common: list[tuple[int, Term]] = []
        room = _ROWS_SCORED_IN_FULL + _ROWS_PER_TERM * len(terms)
        for hits, term in sorted(((table.count(term.match), term) for term in terms), key=lambda pair: pair[0]):
            if hits <= room or not self.bm25:
                self._add(term, hits)
                room -= hits
            else:
                self.common.append((hits, term))

    def finish(self, among: Among) -> None:
        for hits, term in self.common:
            self._add(term, hits, among)

    def _add(self, term: Term, hits: int, among: Among | None = None) -> None:
        worth = term.weight * rarity(hits, self._size)
        bm25, covered, importance = self.bm25, self.covered, term.importance
        for row, frequency in self.table.frequencies_among(term.match, self._fields, hits, self._size, among):
            bm25[row] += worth * frequency
            covered[row] += importance
