"""Find the code that a question names outright: by name, by path, or in a stack trace.

A trace comes from another machine and often from another version, so paths are matched by their ends, and a
frame's function name is believed before its line number.
"""

from __future__ import annotations

import json
import math
from collections import Counter
from dataclasses import dataclass, field

from icn.code.index import graph
from icn.code.index.code_index import CodeIndex
from icn.code.paths import shared_start
from icn.recall.search.query import Frame, Query

_MOST_NAMESAKES = 30  # a name that more symbols share makes none of them a candidate
_MOST_FILES = 5  # that one path may mean


@dataclass
class Mentions:
    names: dict[str, float] = field(default_factory=dict)  # less for a name that many symbols share
    files: dict[str, float] = field(default_factory=dict)
    frames: dict[int, float] = field(default_factory=dict)  # by symbol id; less for an outer frame
    symbols: set[int] = field(default_factory=set)


def find_mentions(index: CodeIndex, query: Query) -> Mentions:
    found = Mentions()
    rows = index.db.execute(
        "SELECT short_name, name, id, is_test FROM symbols WHERE short_name IN (SELECT value FROM json_each(?))",
        (json.dumps(list(query.names)),),
    ).fetchall()
    everywhere = Counter(row["short_name"] for row in rows)
    in_source = Counter(row["short_name"] for row in rows if not row["is_test"])
    found.names = {name: query.names[name] / math.sqrt(in_source[name] or n) for name, n in everywhere.items()}
    for short_name, name, symbol_id, is_test in rows:
        namesakes = (everywhere if is_test else in_source)[short_name]
        if namesakes <= _MOST_NAMESAKES or (name != short_name and name in query.names):
            found.symbols.add(symbol_id)

    meanings = {path: files_meant(index, path) for path in (*query.paths, query.subject)}
    found.files = {file: 1 / len(files) for files in meanings.values() for file in files}
    placed = (ids for frame in query.frames if (ids := _symbols_at(index, frame, meanings.get(frame.path, []))))
    for depth, ids in enumerate(placed, 1):
        found.frames = dict.fromkeys(ids, 1 / math.sqrt(depth)) | found.frames
    found.symbols.update(found.frames)
    return found


def files_meant(index: CodeIndex, path: str) -> list[str]:
    """The files that share the longest end with the path, unless that is only a name which many have."""
    parts = path.split("/")[::-1]
    rows = index.db.execute("SELECT path FROM files WHERE name = ?", (parts[0],))
    shared = {file: shared_start(parts, file.split("/")[::-1]) for (file,) in rows}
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
