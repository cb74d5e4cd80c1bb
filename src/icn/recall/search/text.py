"""Score the index's full-text rows against the terms, with BM25.

Scoring every row that holds a common word would make a query as slow as the repository is large. So the rare terms
choose the candidates, and the common ones are scored on those alone.
"""

from __future__ import annotations

import json
import math
import re
import sqlite3
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache

from icn.code.facts import SLOT_BITS
from icn.code.paths import is_document_path, is_test_path
from icn.recall.search import weights
from icn.recall.search.terms import Table, Term, rarity

_ROWS_SCORED_IN_FULL = 3000
_ROWS_PER_TERM = 250  # a long report may spend more
_SYMBOL_CANDIDATES = 200
_FILE_CANDIDATES = 200
_FILES_SEARCHED_THROUGH = 12  # all of whose symbols are candidates
_ASIDE = re.compile(
    r"(?:^|/)(?:docs?|examples?|samples?|benchmarks?|_?vendor(?:ed)?|third_?party|extern(?:al)?)/", re.I
)
_AMONG = "IN (SELECT value FROM json_each(?))"


@dataclass
class Scores:
    """By row id."""

    bm25: defaultdict[int, float] = field(default_factory=lambda: defaultdict(float))
    covered: defaultdict[int, float] = field(default_factory=lambda: defaultdict(float))  # importance of its terms


@lru_cache(maxsize=50_000)
def is_aside(path: str) -> bool:
    """Whether it is outside the source proper: a test, a document, an example or vendored code."""
    return is_test_path(path) or is_document_path(path) or bool(_ASIDE.search(path))


class TextMatch:
    """`files` and `symbols` hold the scores, and `best` the ids of the rows that deserve a closer look."""

    def __init__(self, db: sqlite3.Connection, terms: list[Term], named: set[int], aside_share: float) -> None:
        self._db, self._aside_share = db, aside_share
        self._shares: dict[int, float] = {}  # by file id
        files = _Scorer(Table(db, "file_words"), terms, weights.FILE_FIELDS)
        symbols = _Scorer(Table(db, "symbol_words"), terms, weights.SYMBOL_FIELDS)
        self.best = self._top(symbols.scores, _SYMBOL_CANDIDATES, SLOT_BITS)
        chosen = {*self.best, *named}
        if files.common:
            files.finish({*self._top(files.scores, _FILE_CANDIDATES, 0), *(row >> SLOT_BITS for row in chosen)}, [])
        if symbols.common:
            symbols.finish(chosen, self._top(files.scores, _FILES_SEARCHED_THROUGH, 0))
            self.best = self._top(symbols.scores, _SYMBOL_CANDIDATES, SLOT_BITS)
        self.files, self.symbols = files.scores, symbols.scores

    def share(self, path: str) -> float:
        return self._aside_share if is_aside(path) else 1

    def _top(self, scores: Scores, limit: int, shift: int) -> list[int]:
        bm25, shares = scores.bm25, self._shares
        rows = sorted(bm25, key=bm25.__getitem__, reverse=True)[: 6 * limit]
        unknown = json.dumps(list({row >> shift for row in rows} - shares.keys()))
        for file_id, path in self._db.execute(f"SELECT id, path FROM files WHERE id {_AMONG}", (unknown,)):
            shares[file_id] = self.share(path)
        weighed = {row: bm25[row] * shares.get(row >> shift, 0) for row in rows}
        return sorted(weighed, key=weighed.__getitem__, reverse=True)[:limit]


class _Scorer:
    """Scores the rare terms when it is made, and the rest in `finish`."""

    def __init__(self, table: Table, terms: list[Term], fields: tuple[float, ...]) -> None:
        self.scores = Scores()
        self._table, self._size = table, table.size()
        self._select = f"SELECT rowid, bm25({table.name}, {', '.join(map(str, fields))}) FROM {table.name}(?)"
        self.common: list[tuple[int, Term]] = []
        room = _ROWS_SCORED_IN_FULL + _ROWS_PER_TERM * len(terms)
        for hits, term in sorted(((table.count(term.match), term) for term in terms), key=lambda pair: pair[0]):
            if hits <= room or not self.scores.bm25:
                self._add(term, hits, "")
                room -= hits
            else:
                self.common.append((hits, term))

    def finish(self, rows: Iterable[int], files: list[int]) -> None:
        among = json.dumps(list(rows)), json.dumps(files)
        for hits, term in self.common:
            # With the plus, SQLite filters one pass over the term's rows, and does not search for each id anew.
            self._add(term, hits, f"WHERE +rowid {_AMONG} OR rowid >> {SLOT_BITS} {_AMONG}", *among)

    def _add(self, term: Term, hits: int, condition: str, *values: str) -> None:
        # FTS5's own IDF is next to nothing for a word that half the rows hold, as most do in a small repository.
        built_in = max(math.log((max(self._size - hits, 0) + 0.5) / (hits + 0.5)), 1e-6)
        factor = -term.weight * rarity(hits, self._size) / built_in
        bm25, covered, importance = self.scores.bm25, self.scores.covered, term.importance
        for row, score in self._table.db.execute(f"{self._select} {condition}", (term.match, *values)):
            bm25[row] += factor * score
            covered[row] += importance
