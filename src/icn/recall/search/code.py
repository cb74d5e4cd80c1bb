"""Rank code: gather the candidates, measure each signal of `weights.py` on them, and add the signals up."""

from __future__ import annotations

import json
import math
import posixpath
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache

from icn.code import graph
from icn.code.facts import SLOT_BITS, symbol_id
from icn.code.fulltext import CHUNK_LINES
from icn.code.index import CodeIndex
from icn.code.model import Symbol
from icn.code.source import decode, read_source
from icn.code.words import split_words
from icn.recall.search import weights
from icn.recall.search.mentions import Mentions, find_mentions
from icn.recall.search.query import Query, phrases_of
from icn.recall.search.terms import Term
from icn.recall.search.text import TextMatch, is_aside

ROUTINE_KINDS = ("function", "method", "test")
SHORTLIST = 60  # the hits whose source is read, and that are returned
_LEADERS = 10  # whose callees are lifted
_FULL_SIZE_LINES = 100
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
    asked = {_rough(word) for word in query.words}
    head = {_rough(word) for word in query.headline}
    fl = dict(
        index.db.execute(
            "SELECT path, lines FROM files WHERE path IN (SELECT value FROM json_each(?))", (json.dumps(list(files)),)
        )
    )
    fbest: dict[str, float] = {}
    for s in symbols:
        fbest[s.path] = max(fbest.get(s.path, 0), own[s.id] / best_own)
    hits = []
    for symbol in symbols:
        owner = symbol.name.removesuffix(symbol.short_name).rstrip(".").rpartition(".")[2]
        signals = {
            "text": own[symbol.id] / best_own,
            "file": files[symbol.path] / best_file,
            "coverage": text.symbols.covered[symbol.id] / importance,
            "fcoverage": text.files.covered[symbol.id >> SLOT_BITS] / importance,
            "size": _size(symbol),
            "aside": float(not wants_aside and is_aside(symbol.path)),
            "knowledge": known.get(symbol.id, 0),
            "routine": float(symbol.kind in ("function", "method", "test")),
            "nameshare": _share(symbol.short_name, asked),
            "nameshareh": _share(symbol.short_name, head),
            "ownershare": _share(owner, asked),
            "ownershareh": _share(owner, head),
            "stemshare": _share(posixpath.splitext(posixpath.basename(symbol.path))[0], asked),
            "stemshareh": _share(posixpath.splitext(posixpath.basename(symbol.path))[0], head),
            "dirshareh": _share(posixpath.basename(posixpath.dirname(symbol.path)), head),
            "fsize": math.log(1 + min(fl[symbol.path], 3000)) / 8,
            "fbest": fbest[symbol.path],
            "nameh": mentions.names.get(symbol.short_name, 0) * (_plain(symbol.short_name) in query.headline),
            "classh": mentions.names.get(owner, 0) * (_plain(owner) in query.headline),
            "depth": symbol.path.count("/") / 5,
            **_mention_signals(symbol, owner, query, mentions),
        }
        hits.append(Hit(symbol, signals))
    return hits


def rank(index: CodeIndex, query: Query, hits: list[Hit]) -> list[Hit]:
    """The best first. The signals that cost more are measured on the leaders alone."""
    formula = weights.weights_for(query.intent)
    hits = _sorted(hits, formula)
    _mark_callees(index, hits)
    hits = [hit for place, hit in enumerate(_sorted(hits, formula)) if place < SHORTLIST or hit.signals["knowledge"]]
    if query.phrases:
        _mark_phrases(index, query, hits)
    in_file: Counter[str] = Counter()
    ranked = {}
    for hit in _sorted(hits, formula):
        if hit.symbol.reference not in ranked:  # one overload, or one part of a document, stands for all
            hit.score -= weights.SAME_FILE * in_file[hit.symbol.path]
            in_file[hit.symbol.path] += 1
            ranked[hit.symbol.reference] = hit
    return sorted(ranked.values(), key=lambda hit: -hit.score)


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


def _mention_signals(symbol: Symbol, owner: str, query: Query, mentions: Mentions) -> dict[str, float]:
    module = ".".join(posixpath.splitext(symbol.path)[0].removesuffix("/__init__").split("/")[-2:])
    return {
        "name": mentions.names.get(symbol.short_name, 0),
        "class": mentions.names.get(owner, 0),
        "member": float(f"{owner}.{symbol.short_name}" in query.names),
        "frame": mentions.frames.get(symbol.id, 0),
        "path": mentions.files.get(symbol.path, 0),
        "module": float("." in module and module in query.names),
        "subject": _is_subject(symbol, query.subject, mentions),
    }


def _is_subject(symbol: Symbol, subject: str, mentions: Mentions) -> float:
    """1 when the question is just this symbol's name or place, and a little less in another spelling."""
    if not subject:
        return 0
    if " " not in subject and (
        symbol.id in mentions.frames or (symbol.reference.endswith(subject) and "::" in subject)
    ):
        return 1
    if not symbol.name:
        return float(symbol.path in mentions.files and f"/{symbol.path}".endswith(f"/{subject}"))
    if graph.is_named(symbol, subject):
        return 1
    return 0.6 * (_plain(subject) in (_plain(symbol.short_name), _plain(symbol.name)))


@lru_cache(maxsize=4096)
def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name).lower()


def _rough(word: str) -> str:
    """Enough of a word to tell it from others, whatever its ending."""
    return word.lower().rstrip("s")[:5]


@lru_cache(maxsize=4096)
def _parts(name: str) -> tuple[str, ...]:
    words = split_words(name).split()
    return tuple(map(_rough, words[:-1] or words))  # the last is the name whole


def _share(name: str, asked: set[str]) -> float:
    parts = _parts(name)
    return sum(part in asked for part in parts) / len(parts) if parts else 0


def _size(symbol: Symbol) -> float:
    if symbol.kind not in ("function", "method", "test"):
        return 0
    return math.log(min(symbol.end_line - symbol.line + 1, _FULL_SIZE_LINES), _FULL_SIZE_LINES)


def _sorted(hits: list[Hit], formula: dict[str, float]) -> list[Hit]:
    for hit in hits:
        hit.score = weights.score(hit.signals, formula)
    return sorted(hits, key=lambda hit: -hit.score)


def _mark_callees(index: CodeIndex, hits: list[Hit]) -> None:
    by_id = {hit.symbol.id: hit for hit in hits}
    for leader in reversed(hits[:_LEADERS]):
        query = "SELECT target FROM edges WHERE source = ?1 AND kind = 'CALLS' AND target != ?1"
        for (target,) in index.db.execute(query, (leader.symbol.id,)):
            if target in by_id and leader.score > 0:
                by_id[target].signals["called"] = leader.score / hits[0].score


def _mark_phrases(index: CodeIndex, query: Query, hits: list[Hit]) -> None:
    """Runs of words that the question shares with the source: a quoted message, or pasted code."""
    lines = {path: decode(read_source(index.root, path) or b"").split("\n") for path in {h.symbol.path for h in hits}}
    for hit in hits:
        symbol = hit.symbol
        if symbol.kind in ("function", "method", "test", "constant", "text"):
            source = " ".join(lines[symbol.path][symbol.line - 1 : symbol.end_line][:_MOST_LINES_READ])
            hit.signals["phrases"] = min(len(query.phrases & phrases_of(source)), _MOST_PHRASES) / _MOST_PHRASES
