"""Rank code: gather the candidates, measure each signal of `weights.py` on them, and add the signals up."""

from __future__ import annotations

import json
import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from icn.code.facts import SLOT_BITS, symbol_id
from icn.code.index import graph
from icn.code.index.code_index import CodeIndex
from icn.code.index.fulltext import CHUNK_LINES
from icn.code.model import Symbol
from icn.recall.search import weights
from icn.recall.search.mentions import find_mentions
from icn.recall.search.query import Query, phrases_of
from icn.recall.search.signals import ROUTINE_KINDS, Names, shape
from icn.recall.search.terms import Term
from icn.recall.search.text import TextMatch, is_aside
from icn.worktree.source import decode, read_source

SHORTLIST = 60  # the hits whose source is read, and that are returned
_LEADERS = 10  # whose callees are lifted
_MOST_PHRASES = 6
_MOST_LINES_READ = 300
_ASKS_FOR_ASIDE = re.compile(r"^(?:tests?|specs?|docs?|documentation|readme|examples?|changelog)$")


@dataclass(eq=False)
class Hit:
    symbol: Symbol  # with an empty name for a file's top level or a part of a document
    signals: dict[str, float] = field(default_factory=dict)
    score: float = 0.0


def find_candidates(index: CodeIndex, query: Query, terms: list[Term], known: Mapping[int, float]) -> list[Hit]:
    """With the signals that the index alone can give. `known` is how well each symbol's memories match."""
    mentions = find_mentions(index, query)
    named = mentions.symbols | known.keys()
    wants_aside = bool(query.subject) and any(map(_ASKS_FOR_ASIDE.match, query.headline))
    text = TextMatch(index.db, terms, named, 1 if wants_aside else weights.ASIDE_SHARE)
    symbols = symbols_by_id(index, {*text.best, *named, *_file_openings(index, mentions.files)})
    own = {s.id: text.symbols.bm25[s.id] * text.share(s.path) for s in symbols}
    files = {s.path: text.files.bm25[s.id >> SLOT_BITS] * text.share(s.path) for s in symbols}
    best_own, best_file = max(own.values(), default=0) or 1, max(files.values(), default=0) or 1
    importance = sum(term.importance for term in terms) or 1
    names, calls = Names(query, mentions), _count_calls(index, own)
    hits = []
    for symbol in symbols:
        aside = not wants_aside and is_aside(symbol.path)
        signals = {
            "text": own[symbol.id] / best_own,
            "file": files[symbol.path] / best_file,
            "coverage": text.symbols.covered[symbol.id] / importance,
            "aside": float(aside),
            "knowledge": known.get(symbol.id, 0),
        }
        if not aside:
            signals |= shape(symbol, calls[symbol.id], signals["text"])
        hits.append(Hit(symbol, signals | names.signals(symbol)))
    return hits


def rank(index: CodeIndex, query: Query, hits: list[Hit]) -> list[Hit]:
    """The best first. The signals that cost more are measured on the leaders alone."""
    formula = weights.weights_for(query.intent)
    for hit in hits:
        hit.score = weights.score(hit.signals, formula)
    hits = _with(hits, "called", _called_by_leaders(index, _sorted(hits)), formula)
    hits = [hit for place, hit in enumerate(hits) if place < SHORTLIST or hit.signals["knowledge"]]
    hits = _with(hits, "phrases", _shared_phrases(index, query, hits), formula)
    in_file: Counter[str] = Counter()
    ranked = {}
    for hit in hits:
        if hit.symbol.reference not in ranked:  # one overload, or one part of a document, stands for all
            hit.score -= weights.SAME_FILE * in_file[hit.symbol.path]
            in_file[hit.symbol.path] += 1
            ranked[hit.symbol.reference] = hit
    return _sorted(ranked.values())


def symbols_by_id(index: CodeIndex, ids: Iterable[int]) -> list[Symbol]:
    """A row of a file that is not code becomes a symbol with no name, of the kind "text"."""
    rows = index.db.execute(
        f"""SELECT {graph.COLUMNS}, value, f.lines FROM json_each(?) CROSS JOIN files f ON f.id = value >> {SLOT_BITS}
            LEFT JOIN symbols s ON s.id = value""",
        (json.dumps(sorted(ids)),),
    )
    return [_passage(row[0], *row[-2:]) if row["id"] is None else graph.to_symbol(row) for row in rows]


def _passage(path: str, row_id: int, lines: int) -> Symbol:
    slot = row_id % (1 << SLOT_BITS)
    first, last = ((slot - 1) * CHUNK_LINES + 1, min(slot * CHUNK_LINES, lines)) if slot else (1, lines)
    return Symbol(path, "", "text", first, max(first, last), id=row_id)


def _file_openings(index: CodeIndex, paths: Iterable[str]) -> list[int]:
    query = "SELECT id FROM files WHERE path IN (SELECT value FROM json_each(?))"
    return [symbol_id(row[0], 0) for row in index.db.execute(query, (json.dumps(list(paths)),))]


def _count_calls(index: CodeIndex, ids: Iterable[int]) -> dict[int, int]:
    """How many different things each calls."""
    rows = index.db.execute(
        """SELECT value, (SELECT count(*) FROM edges WHERE source = value AND kind = 'CALLS')
                       + (SELECT count(*) FROM open_calls WHERE source = value) FROM json_each(?)""",
        (json.dumps(list(ids)),),
    )
    return dict(rows.fetchall())


def _sorted(hits: Iterable[Hit]) -> list[Hit]:
    return sorted(hits, key=lambda hit: -hit.score)


def _with(hits: list[Hit], signal: str, by_id: Mapping[int, float], formula: dict[str, float]) -> list[Hit]:
    for hit in hits:
        if value := by_id.get(hit.symbol.id):
            hit.signals[signal] = value
            hit.score += formula[signal] * value
    return _sorted(hits)


def _called_by_leaders(index: CodeIndex, hits: list[Hit]) -> dict[int, float]:
    """A report names the function that its writer called, and the fault is often one call further in."""
    called = {}
    for place, leader in reversed(list(enumerate(hits[:_LEADERS], 1))):
        for callee in graph.callees(index, leader.symbol):
            if callee.symbol.short_name != leader.symbol.short_name and callee.symbol.kind in ROUTINE_KINDS:
                called[callee.symbol.id] = 1 / math.sqrt(place)
    return called


def _shared_phrases(index: CodeIndex, query: Query, hits: list[Hit]) -> dict[int, float]:
    """Runs of words that the question shares with the source: a quoted message, or pasted code."""
    symbols = [hit.symbol for hit in hits if query.phrases and hit.symbol.kind in (*ROUTINE_KINDS, "constant", "text")]
    lines = {path: decode(read_source(index.root, path) or b"").split("\n") for path in {s.path for s in symbols}}
    shared = {}
    for symbol in symbols:
        source = " ".join(lines[symbol.path][symbol.line - 1 : symbol.end_line][:_MOST_LINES_READ])
        shared[symbol.id] = min(len(query.phrases & phrases_of(source)), _MOST_PHRASES) / _MOST_PHRASES
    return shared
