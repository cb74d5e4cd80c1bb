"""The full-text rows of the index: one for each symbol without those inside it, each 50 lines of a document, and
each file.

The tables keep no text. Deleting from such a table takes the very words that were inserted, so each file's rows
are kept compressed beside them.
"""

from __future__ import annotations

import marshal
import sqlite3
import zlib
from typing import NamedTuple

from icn.code.index.rows import symbol_id
from icn.code.model import Symbol
from icn.code.paths import is_document_path
from icn.code.words import split_words
from icn.languages.record import FIELD

CHUNK_LINES = 50  # a document's row with slot n starts at line (n - 1) * CHUNK_LINES + 1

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


def words_of(file_id: int, path: str, text: str, symbols: list[Symbol]) -> FileWords:
    """Runs in a worker. `symbols` has the file's top level first, then outer before inner; none if it is not code."""
    path_words = split_words(path)
    lines = text.split("\n") if symbols or is_document_path(path) else []
    rows: list[Row] = []
    for symbol in reversed(symbols):
        if symbol.kind == FIELD:
            continue
        span = slice(symbol.line - 1, symbol.end_line)
        name = symbol.short_name
        body = split_words(" ".join(lines[span]))
        rows.append((symbol.id, split_words(name), split_words(symbol.name.removesuffix(name)), path_words, body))
        lines[span] = [""] * len(lines[span])
    if not symbols:
        for slot, start in enumerate(range(0, len(lines), CHUNK_LINES), 1):
            body = split_words(" ".join(lines[start : start + CHUNK_LINES]))
            rows.append((symbol_id(file_id, slot), "", "", path_words, body))
    rows = sorted(rows) or [(symbol_id(file_id, 0), "", "", path_words, "")]
    packer = zlib.compressobj(1, wbits=12, memLevel=5)  # the default tables take longer to set up than most files
    return FileWords(rows, packer.compress(marshal.dumps(rows)) + packer.flush())


def store(db: sqlite3.Connection, file_id: int, words: FileWords | None) -> None:
    """Replace a file's rows, or with None delete them. Rows that an edit left alone are not touched."""
    before = db.execute("DELETE FROM stored_words WHERE file_id = ? RETURNING rows", (file_id,)).fetchall()
    old: list[Row] = marshal.loads(zlib.decompress(before[0][0])) if before else []
    new = words.rows if words else []
    same = set(old).intersection(new) if old else set()
    for table, gone, added in (
        ("symbol_words", [row for row in old if row not in same], [row for row in new if row not in same]),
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
    return [(file_id, " ".join(names), " ".join(dict.fromkeys(classes)), paths[0], " ".join(bodies))]
