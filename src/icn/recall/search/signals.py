"""What a symbol's name, place and shape say about whether a question means it. Each signal is from 0 to 1."""

from __future__ import annotations

import math
import posixpath
import re
from functools import cache, lru_cache

from icn.code.index import graph
from icn.code.model import Symbol
from icn.code.words import spellings
from icn.recall.search.mentions import Mentions
from icn.recall.search.query import FIRST_LINE_WEIGHT, Query

ROUTINE_KINDS = ("function", "method", "test")
_FULL_CALLS = 30


class Names:
    """Measures symbols against one question."""

    def __init__(self, query: Query, mentions: Mentions) -> None:
        self._query, self._mentions = query, mentions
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
            "mention": self._mentions.names.get(name, 0),
            "member": float(f"{owner}.{name}" in self._query.names),
            "frame": self._mentions.frames.get(symbol.id, 0),
            "subject": _is_subject(symbol, self._query.subject, self._mentions),
            **self._of_file(symbol.path),
        }

    def _file_signals(self, path: str) -> dict[str, float]:
        parts = posixpath.splitext(path)[0].split("/")
        module = ".".join((parts[:-1] if parts[-1] == "__init__" else parts)[-2:])
        return {
            "filename": self._share(parts[-1]),
            "folder": self._share(parts[-2]) if len(parts) > 1 else 0,
            "path": self._mentions.files.get(path, 0),
            "module": float("." in module and module in self._query.names),
        }

    def _share(self, name: str) -> float:
        """Of the name's words, that the question has."""
        parts = _parts(name)
        return sum([self._asked.get(part, 0) for part in parts]) / len(parts) if parts else 0


def shape(symbol: Symbol, calls: int, text: float) -> dict[str, float]:
    """Behaviour lives in functions that do much, which BM25 holds back. Counting lines would favour a long comment."""
    if symbol.kind not in ROUTINE_KINDS:
        return {}
    return {"routine": 1, "calls": text * math.log(1 + min(calls, _FULL_CALLS), 1 + _FULL_CALLS)}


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
    return tuple(_rough(part) for word in spellings(name) for part in word[0] if not part.isdigit())
