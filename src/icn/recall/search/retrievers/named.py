"""Find the code that a question names outright: by name, by path, or in a stack trace.

A trace comes from another machine and often from another version, so paths are matched by their ends, and a
frame's function name is believed before its line number.
"""

from __future__ import annotations

import math
import posixpath
import re
from collections import Counter
from dataclasses import field
from functools import cache, lru_cache

from icn.code.index import graph, searching
from icn.code.index.code_index import CodeIndex
from icn.code.model import Symbol
from icn.code.paths import shared_start
from icn.code.words import spellings
from icn.languages import module_steps
from icn.recall.search import weights
from icn.recall.search.query import Frame, Query
from icn.recall.search.retrieval import Candidates, Search
from icn.recall.search.telling_words import FIRST_LINE_WEIGHT
from icn.records import dataclass
from icn.store import placements

WEIGHTS = {
    "name": 0.15,
    "class": 0.28,
    "filename": 0.28,
    "folder": 0.25,
    "place": 0.0,
    "mention": 0.15,
    "member": 0.6,
    "frame": 0.8,
    "path": 0.25,
    "module": 0.28,
    "subject": 2.5,
}

_MOST_NAMESAKES = 30  # a name that more symbols share makes none of them a candidate
_MOST_FILES = 5  # that one path may mean


@dataclass
class _Mentions:
    names: dict[str, float] = field(default_factory=dict)  # less for a name that many symbols share
    files: dict[str, float] = field(default_factory=dict)
    frames: dict[int, float] = field(default_factory=dict)  # by symbol id; less for an outer frame
    symbols: set[int] = field(default_factory=set)


def memories(search: Search) -> dict[str, float]:
    """Live memories on code that the question names and the index cannot give: it is deleted, or not read yet."""
    ws, query = search.ws, search.query
    names = {query.subject, *(name for name, weight in query.names.items() if weight == 1)} - {""}
    endings = tuple(f"/{path}" for path in query.paths)
    found = [
        it.memory_id
        for it in placements.live(ws.store, only_orphans=ws.index.ready)
        if it.symbol in names or it.symbol.rpartition(".")[2] in names or f"/{it.path}".endswith(endings)
    ]
    search.has_meant_memory |= bool(found)
    return dict.fromkeys(found[: weights.MOST_MATCHES], 1.0)


def code(search: Search) -> Candidates:
    mentions = _find_mentions(search.ws.index, search.query)
    names = _Names(search, mentions)
    return Candidates(mentions.symbols, lambda symbols: [*map(names.signals, symbols)], mentions.files)


def _find_mentions(index: CodeIndex, query: Query) -> _Mentions:
    found = _Mentions()
    rows = searching.namesakes(index, query.names)
    everywhere = Counter(row.short_name for row in rows)
    in_source = Counter(row.short_name for row in rows if not row.is_test)
    found.names = {name: query.names[name] / math.sqrt(in_source[name] or n) for name, n in everywhere.items()}
    for symbol_id, name, short_name, is_test in rows:
        namesakes = (everywhere if is_test else in_source)[short_name]
        if namesakes <= _MOST_NAMESAKES or (name != short_name and name in query.names):
            found.symbols.add(symbol_id)

    meanings = {path: _files_meant(index, path) for path in (*query.paths, query.subject)}
    found.files = {file: 1 / len(files) for files in meanings.values() for file in files}
    placed = (ids for frame in query.frames if (ids := _symbols_at(index, frame, meanings.get(frame.path, []))))
    for depth, ids in enumerate(placed, 1):
        found.frames = dict.fromkeys(ids, 1 / math.sqrt(depth)) | found.frames
    found.symbols.update(found.frames)
    return found


def _files_meant(index: CodeIndex, path: str) -> list[str]:
    """The files that share the longest end with the path, unless that is only a name which many have."""
    parts = path.split("/")[::-1]
    shared = {file: shared_start(parts, file.split("/")[::-1]) for file in searching.files_named(index, parts[0])}
    longest = max(shared.values(), default=0)
    files = [path] if path in shared else [file for file, length in shared.items() if length == longest]
    if longest == 1 and len(parts) > 1:  # the folders disagree, so it is another project's file
        files = [file for file in files if "/" not in file]
    return files if len(files) <= _MOST_FILES else []


def _symbols_at(index: CodeIndex, frame: Frame, files: list[str]) -> list[int]:
    ids = []
    for file in files:
        symbols = graph.symbols_in(index, file)
        named = [symbol for symbol in symbols if symbol.short_name == frame.name]
        nearest = min(named, key=lambda s: max(s.line - frame.line, frame.line - s.end_line, 0), default=None)
        if symbol := nearest or graph.innermost(symbols, frame.line):
            ids.append(symbol.id)
    return ids


class _Names:
    """Measures symbols against one question."""

    def __init__(self, search: Search, mentions: _Mentions) -> None:
        self._query = query = search.query
        self._mentions = mentions
        self._leading = {_rough(it.word): it.importance for it in reversed(search.terms) if it.word in query.headline}
        self._asked: dict[str, float] = {}
        for word, weight in reversed(query.words.items()):
            self._asked[_rough(word)] = min(1, weight / FIRST_LINE_WEIGHT)
        self._of_file = cache(self._file_signals)

    def signals(self, symbol: Symbol) -> dict[str, float]:
        name = symbol.short_name
        owner = symbol.name.removesuffix(name).rstrip(".").rpartition(".")[2]
        return {
            "name": self._share(name),
            "class": self._share(owner),
            "mention": self._mentions.names.get(name, 0) ** 2,  # a plain word is some function's name by chance
            "member": float(f"{owner}.{name}" in self._query.names),
            "frame": self._mentions.frames.get(symbol.id, 0),
            "subject": _is_subject(symbol, self._query.subject, self._mentions),
            **self._of_file(symbol.path),
        }

    def _file_signals(self, path: str) -> dict[str, float]:
        parts = posixpath.splitext(path)[0].split("/")
        words = dict.fromkeys(word for part in parts for word in _parts(part))
        module = ".".join(module_steps(path)[-2:])
        return {
            "filename": self._share(parts[-1]),
            "folder": self._share(parts[-2]) if len(parts) > 1 else 0,
            "place": sum([self._leading.get(part, 0) for part in words]) / (sum(self._leading.values()) or 1),
            "path": self._mentions.files.get(path, 0),
            "module": float("." in module and module in self._query.names),
        }

    def _share(self, name: str) -> float:
        """Of the name's words, that the question has."""
        parts = _parts(name)
        return sum([self._asked.get(part, 0) for part in parts]) / len(parts) if parts else 0


def _is_subject(symbol: Symbol, subject: str, mentions: _Mentions) -> float:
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
    return tuple(_rough(part) for word in spellings(name) for part in word[0] if not part.isdigit())
