"""Look things up in the index by words, by name and by likeness. What is asked, and how it is ranked, is for others.

A full-text row stands for a symbol, or for a passage of a file that is not code. Both have ids of the same kind.
"""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from icn.code.index.code_index import CodeIndex
from icn.code.index.fulltext import CHUNK_LINES
from icn.code.index.rows import AMONG, COLUMNS, SLOT_BITS, SYMBOLS, file_of, symbol_id, to_symbol
from icn.code.index.stored_facts import StoredFacts
from icn.code.model import Symbol
from icn.code.words import spellings
from icn.db import FullText

_LONGEST_NAME = 200
_LIKENESSES = (
    "s.short_name = :name",
    "s.id IN (SELECT b.source FROM edges a JOIN edges b USING (target, kind) WHERE a.source = :id LIMIT 200)",
    "s.id IN (SELECT b.source FROM open_calls a JOIN open_calls b USING (name) WHERE a.source = :id LIMIT 200)",
    "s.id BETWEEN :id - 50 AND :id + 50",  # around it in its file
    "1",
)


class Words(FullText):
    """The words of each symbol, or of each file."""

    def __init__(self, index: CodeIndex, *, by_file: bool) -> None:
        super().__init__(index._db, "file_words" if by_file else "symbol_words")
        self._file_shift = 0 if by_file else SLOT_BITS

    def file_of(self, row: int) -> int:
        return row >> self._file_shift

    def paths_of(self, files: Iterable[int]) -> Iterable[tuple[int, str]]:
        return self._db.execute(f"SELECT id, path FROM files WHERE id {AMONG}", (json.dumps(list(files)),))

    def frequencies_among(
        self, match: str, fields: Sequence[float], hits: int, rows: int, among: Among | None
    ) -> list[tuple[int, float]]:
        """`fields` weigh a row's name, class, path and body."""
        if among is None:
            return self.frequencies(match, fields, hits, rows)
        # With the plus, SQLite filters one pass over the term's rows, and does not search for each id anew.
        where = f"WHERE +rowid {AMONG} OR rowid >> {self._file_shift} {AMONG}"
        return self.frequencies(match, fields, hits, rows, where, *map(json.dumps, among))


class Among(NamedTuple):
    rows: list[int]
    files: list[int]  # with all their rows


class Namesake(NamedTuple):
    id: int
    name: str
    short_name: str
    is_test: bool


class IndexedFile(NamedTuple):
    path: str
    family: str
    is_test: bool


class Gap(NamedTuple):
    """A file whose symbols or calls may be missing."""

    file_id: int
    path: str
    reason: str
    is_searched: bool
    has_words: bool


def gaps(index: CodeIndex) -> list[Gap]:
    query = "SELECT id, path, reason, searched, has_words FROM gaps CROSS JOIN files ON id = file_id"
    return sorted(map(Gap._make, index._db.execute(query)), key=lambda gap: gap.path)


def by_id(index: CodeIndex, ids: Iterable[int]) -> list[Symbol]:
    """A row of a file that is not code becomes a symbol with no name, of the kind "text"."""
    query = f"""SELECT {COLUMNS}, value, f.lines FROM json_each(?) CROSS JOIN files f ON f.id = value >> {SLOT_BITS}
        LEFT JOIN symbols s ON s.id = value"""
    rows = index._db.execute(query, (json.dumps(sorted(ids)),))
    return [_passage(row[0], *row[-2:]) if row["id"] is None else to_symbol(row) for row in rows]


def searched(index: CodeIndex, paths: Iterable[str] | None = None) -> list[Symbol]:
    """The symbols and passages that are found by their content, file by file: in these files, or in all."""
    where, values = ("", ()) if paths is None else (f"WHERE f.path {AMONG}", (json.dumps(list(paths)),))
    query = f"""SELECT w.id FROM files f CROSS JOIN symbol_words_docsize w
        ON w.id >= (f.id << {SLOT_BITS}) + (f.family = '') AND w.id < (f.id + 1) << {SLOT_BITS} {where}"""
    return by_id(index, [row_id for (row_id,) in index._db.execute(query, values)])


def whole_file(index: CodeIndex, path: str) -> int | None:
    """The id that stands for the file as a whole, whether or not it is code. None if the index lacks it."""
    row = index._db.execute("SELECT id FROM files WHERE path = ?", (path,)).fetchone()
    return symbol_id(row[0], 0) if row else None


def files_named(index: CodeIndex, name: str) -> list[str]:
    return StoredFacts(index._db).named(name)


def match_of(text: str) -> str:
    """The full-text match for a body that has all its words. Empty if it has none, or is too long for a name."""
    phrases = [f'"{" ".join(ways[0])}"' for ways in spellings(text)] if len(text) <= _LONGEST_NAME else []
    return f"body: ({' AND '.join(phrases)})" if phrases else ""


def files_with_words_of(index: CodeIndex, text: str) -> list[IndexedFile]:
    """Of source alone."""
    if not (match := match_of(text)):
        return []
    query = f"""SELECT f.path, f.family, top.is_test FROM file_words CROSS JOIN files f ON f.id = file_words.rowid
        CROSS JOIN symbols top ON top.id = f.id << {SLOT_BITS} WHERE file_words MATCH ?"""
    return [IndexedFile(*row) for row in index._db.execute(query, (match,))]


def short_names(index: CodeIndex) -> list[str]:
    return [name for (name,) in index._db.execute("SELECT DISTINCT short_name FROM symbols")]


def namesakes(index: CodeIndex, names: Iterable[str]) -> list[Namesake]:
    """The symbols with these short names. A report's plain words have thousands, so they are not loaded whole."""
    query = f"""SELECT id, name, short_name, is_test FROM symbols WHERE short_name {AMONG}
        AND (kind != 'field' OR name {AMONG})"""  # any word is some field's name, so it needs its type's too
    return [*map(Namesake._make, index._db.execute(query, (json.dumps(list(names)),) * 2))]


def count_calls(index: CodeIndex, ids: Iterable[int]) -> dict[int, int]:
    """How many different things each calls."""
    query = """SELECT value, (SELECT count(*) FROM edges WHERE source = value AND kind = 'CALLS')
        + (SELECT count(*) FROM open_calls WHERE source = value) FROM json_each(?)"""
    return dict(index._db.execute(query, (json.dumps(list(ids)),)).fetchall())


def alike(index: CodeIndex, symbol: Symbol, shortest: int, longest: int, rare: int) -> Iterator[Symbol]:
    """Outside tests, those of its kind and of such a length that share its name, a callee or its part of the file.

    A likeness that more than `rare` symbols have says nothing. Where few are of that length, it is enough by itself.
    """
    values = {"kind": symbol.kind, "id": symbol.id, "name": symbol.short_name, "shortest": shortest, "longest": longest}
    for likeness in _LIKENESSES:
        query = f"""SELECT {COLUMNS} FROM {SYMBOLS} WHERE s.kind = :kind AND NOT s.is_test
            AND s.end_line - s.line BETWEEN :shortest AND :longest AND {likeness} LIMIT {rare + 1}"""
        if len(rows := index._db.execute(query, values).fetchall()) <= rare:
            yield from map(to_symbol, rows)


def _passage(path: str, row_id: int, lines: int) -> Symbol:
    slot = row_id - symbol_id(file_of(row_id), 0)
    first, last = ((slot - 1) * CHUNK_LINES + 1, min(slot * CHUNK_LINES, lines)) if slot else (1, lines)
    return Symbol(path, "", "text", first, max(first, last), id=row_id)
