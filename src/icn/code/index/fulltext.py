"""The full-text rows of the index: one for each symbol without those inside it, each 50 lines of other text, and
each file.

The tables keep no text. Deleting from such a table takes the very words that were inserted, so each file's rows
are kept compressed beside them.
"""

from __future__ import annotations

import marshal
import re
import sqlite3
import zlib
from typing import NamedTuple

from icn.code.comment_lines import first_line_with_comment
from icn.code.index.rows import symbol_id
from icn.code.model import Symbol
from icn.code.words import split_words
from icn.languages.record import FIELD

CHUNK_LINES = 50  # a text's row with slot n starts at line (n - 1) * CHUNK_LINES + 1
_FILE_ONLY = 0  # the id of a row whose words count for its file alone
_WORD = re.compile(r"\w+")

_OPTIONS = "content='', tokenize='porter unicode61'"
TABLES = [
    f"CREATE VIRTUAL TABLE symbol_words USING fts5(name, class, path, body, {_OPTIONS})",
    f"CREATE VIRTUAL TABLE file_words USING fts5(name, class, path, body, {_OPTIONS})",
    # Fewer and larger segments, so that a first index need not merge them.
    *(
        f"INSERT INTO {table} ({table}, rank) VALUES {setting}"
        for table in ("symbol_words", "file_words")
        for setting in (("hashsize", 16_000_000), ("automerge", 8))
    ),
    "CREATE TABLE stored_words (file_id INTEGER PRIMARY KEY, rows BLOB NOT NULL)",
]

Row = tuple[int, str, str, str, str]


class FileWords(NamedTuple):
    rows: list[Row]
    stored: bytes


def words_of_code(path: str, text: str, symbols: list[Symbol], comment_markers: tuple[str, ...]) -> FileWords:
    """`symbols` has the file's top level first, then outer before inner. The comment above one is its own."""
    path_words, lines = split_words(path), text.split("\n")
    outermost = {symbol.line: symbol for symbol in reversed(symbols[1:])}
    starts = {it.id: first_line_with_comment(lines, line, comment_markers) for line, it in outermost.items()}
    rows: list[Row] = []
    for symbol in reversed(symbols):
        if symbol.kind == FIELD:
            continue
        span = slice(starts.get(symbol.id, symbol.line) - 1, symbol.end_line)
        name = symbol.short_name
        body = split_words(" ".join(lines[span]))
        rows.append((symbol.id, split_words(name), split_words(symbol.name.removesuffix(name)), path_words, body))
        lines[span] = [""] * len(lines[span])
    return _packed(rows)


def words_of_text(file_id: int, path: str, text: str, unsearched: str = "") -> FileWords:
    path_words, lines = split_words(path), text.split("\n") if text else []
    rows: list[Row] = [
        (symbol_id(file_id, slot), "", "", path_words, split_words(" ".join(lines[start : start + CHUNK_LINES])))
        for slot, start in enumerate(range(0, len(lines), CHUNK_LINES), 1)
    ]
    return _packed((rows or [(symbol_id(file_id, 0), "", "", path_words, "")]) + _vocabulary(unsearched))


def vocabulary_of(text: str) -> FileWords:
    """For a skipped file. Search never finds it, but it can be told whether it has a name."""
    return _packed(_vocabulary(text))


def _vocabulary(text: str) -> list[Row]:
    return [(_FILE_ONLY, "", "", "", split_words(" ".join(dict.fromkeys(_WORD.findall(text)))))] if text else []


def _packed(rows: list[Row]) -> FileWords:
    rows.sort()
    packer = zlib.compressobj(1, wbits=12, memLevel=5)  # the default tables take longer to set up than most files
    return FileWords(rows, packer.compress(marshal.dumps(rows)) + packer.flush())


def store(db: sqlite3.Connection, file_id: int, words: FileWords | None) -> None:
    """Replace a file's rows, or with None delete them. Rows that an edit left alone are not touched."""
    before = db.execute("DELETE FROM stored_words WHERE file_id = ? RETURNING rows", (file_id,)).fetchall()
    old: list[Row] = marshal.loads(zlib.decompress(before[0][0])) if before else []
    new = words.rows if words else []
    earlier, now = ({row for row in rows if row[0] != _FILE_ONLY} for rows in (old, new))
    for table, gone, added in (
        ("symbol_words", sorted(earlier - now), sorted(now - earlier)),
        ("file_words", _file_row(file_id, old), _file_row(file_id, new)),
    ):
        columns = "rowid, name, class, path, body"
        if gone:
            db.executemany(f"INSERT INTO {table} ({table}, {columns}) VALUES ('delete', ?, ?, ?, ?, ?)", gone)
        db.executemany(f"INSERT INTO {table} ({columns}) VALUES (?, ?, ?, ?, ?)", added)
    if words:
        db.execute("INSERT INTO stored_words VALUES (?, ?)", (file_id, words.stored))


def _file_row(file_id: int, rows: list[Row]) -> list[Row]:
    if not rows:
        return []
    _, names, classes, paths, bodies = zip(*rows, strict=True)
    return [(file_id, " ".join(names), " ".join(dict.fromkeys(classes)), paths[-1], " ".join(bodies))]
