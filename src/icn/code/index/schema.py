"""The index's tables. It is a cache: it is never migrated, and another format is simply another file."""

from __future__ import annotations

import marshal
import re
import sqlite3
import zlib
from pathlib import Path
from typing import NamedTuple

from icn import __version__, db
from icn.code.index import fulltext
from icn.languages import SUFFIXES

_FACTS_FORMAT = 6  # raise it when reading, extraction or resolution gives other results

TABLES = [
    # `epoch` tells a rebuilt index from the old one. `generation` counts changes of content, `revision` any write to
    # `files`. Changes are on record after generation `logged_since`, which is NULL during the first build.
    """CREATE TABLE status (
        epoch TEXT NOT NULL, generation INTEGER NOT NULL, revision INTEGER NOT NULL, logged_since INTEGER,
        complete INTEGER NOT NULL, done INTEGER NOT NULL, total INTEGER NOT NULL)""",
    "INSERT INTO status VALUES (lower(hex(randomblob(6))), 0, 0, NULL, 0, 0, 0)",
    """CREATE TABLE files (
        id INTEGER PRIMARY KEY, path TEXT NOT NULL UNIQUE, name TEXT NOT NULL, family TEXT NOT NULL,
        stamp INTEGER NOT NULL, digest BLOB NOT NULL, skipped TEXT NOT NULL, lines INTEGER NOT NULL,
        symbols INTEGER NOT NULL)""",
    "CREATE INDEX files_by_name ON files (name)",
    # Files whose symbols or calls may be missing. Search finds those that are `searched`; others may still have words.
    """CREATE TABLE gaps (
        file_id INTEGER PRIMARY KEY, reason TEXT NOT NULL, searched INTEGER NOT NULL, has_words INTEGER NOT NULL)""",
    # Each source file has a row with an empty name for its top level. `parent` gives the DEFINES edges.
    """CREATE TABLE symbols (
        id INTEGER PRIMARY KEY, file_id INTEGER NOT NULL, parent INTEGER, name TEXT NOT NULL,
        short_name TEXT NOT NULL, kind TEXT NOT NULL, line INTEGER NOT NULL, end_line INTEGER NOT NULL,
        signature TEXT NOT NULL, is_test INTEGER NOT NULL, deprecated INTEGER NOT NULL)""",
    "CREATE INDEX symbols_by_name ON symbols (short_name)",
    # `via` is the declared class of a call's receiver, when a subclass could override the method. With receivers of
    # several classes it is the target itself, and any override counts. For OVERRIDES it is the class of the source.
    """CREATE TABLE edges (
        source INTEGER NOT NULL, kind TEXT NOT NULL, target INTEGER NOT NULL, certain INTEGER NOT NULL,
        line INTEGER NOT NULL, via INTEGER, PRIMARY KEY (source, kind, target)) WITHOUT ROWID""",
    "CREATE INDEX edges_by_target ON edges (target, kind)",
    # Calls that did not resolve. They are matched by name when asked for, so no edit elsewhere can outdate them.
    """CREATE TABLE open_calls (
        source INTEGER NOT NULL, name TEXT NOT NULL, on_receiver INTEGER NOT NULL, line INTEGER NOT NULL,
        sites INTEGER NOT NULL, PRIMARY KEY (source, name, on_receiver)) WITHOUT ROWID""",
    "CREATE INDEX open_calls_by_name ON open_calls (name)",
    "CREATE TABLE interfaces (file_id INTEGER PRIMARY KEY, data BLOB NOT NULL)",
    "CREATE TABLE sites (file_id INTEGER PRIMARY KEY, data BLOB NOT NULL)",
    """CREATE TABLE declarations (
        name TEXT NOT NULL, file_id INTEGER NOT NULL, PRIMARY KEY (name, file_id)) WITHOUT ROWID""",
    "CREATE INDEX declarations_by_file ON declarations (file_id)",
    # What resolving each file read. A file in `sites` with no row here is still to be resolved.
    """CREATE TABLE resolutions (
        file_id INTEGER PRIMARY KEY, edges INTEGER NOT NULL, failed INTEGER NOT NULL, topics BLOB NOT NULL)""",
    "CREATE TABLE file_changes (generation INTEGER NOT NULL, path TEXT NOT NULL)",
    """CREATE TABLE symbol_changes (
        generation INTEGER NOT NULL, appeared INTEGER NOT NULL, path TEXT NOT NULL, name TEXT NOT NULL,
        kind TEXT NOT NULL, line INTEGER NOT NULL, end_line INTEGER NOT NULL, is_test INTEGER NOT NULL)""",
    *fulltext.TABLES,
]

FILE_NAME = f"index-{zlib.crc32(repr((__version__, _FACTS_FORMAT, marshal.version, TABLES, SUFFIXES)).encode()):08x}.db"


class Status(NamedTuple):
    epoch: str
    generation: int
    revision: int
    logged_since: int | None
    complete: bool
    done: int
    total: int


def connect(folder: Path) -> sqlite3.Connection:
    return db.connect(folder / FILE_NAME, [TABLES], durable=False)


def connect_empty() -> sqlite3.Connection:
    """An index with nothing in it, for reading where none has been built."""
    connection = sqlite3.connect(":memory:", isolation_level=None)
    connection.row_factory = sqlite3.Row
    for statement in TABLES:
        connection.execute(statement)
    return connection


def check(connection: sqlite3.Connection) -> None:
    """Raises whatever damage could make a query raise. SQLite's own check does not look inside a value."""
    from icn.code.facts import Interface  # late: a call that finds nothing changed reads no facts

    db.check(connection, thoroughly=True)
    statements = "\n".join(TABLES)
    for table in re.findall(r"CREATE TABLE (\w+)", statements):
        for _ in connection.execute(f"SELECT * FROM {table}"):  # which decodes its text
            pass
    for (data,) in connection.execute("SELECT data FROM interfaces"):
        Interface.unpack(data)
    for table in re.findall(r"CREATE VIRTUAL TABLE (\w+)", statements):
        connection.execute(f"INSERT INTO {table} ({table}) VALUES ('integrity-check')")


def read_status(connection: sqlite3.Connection) -> Status:
    return Status(*connection.execute("SELECT * FROM status").fetchone())
