"""Write the rows of changed files, and forget the resolutions that read what changed.

Both happen in one transaction, so an index that is killed at any moment knows what is left to do.
"""

from __future__ import annotations

import posixpath
import sqlite3
from array import array
from typing import NamedTuple

from icn.code import facts as f
from icn.code.index import fulltext
from icn.code.index.reading import FileRows
from icn.code.index.rows import id_range
from icn.code.index.schema import read_status
from icn.code.resolution.edges import Resolution

_GENERATIONS_LOGGED = 200
_TOPICS_SEARCHED_AS_BYTES = 12  # for more, it is faster to make numbers of them
_SYMBOLS = "SELECT name, kind, line, end_line, is_test FROM symbols WHERE id BETWEEN ? AND ? AND name != ''"


class FileWriter:
    """Use inside a transaction, and call `finish` before it commits."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        status = read_status(db)
        self._generation = status.generation + 1
        self._logging = status.logged_since is not None
        self._topics: set[int] = set()
        self._changed = False
        self._any_resolved = db.execute("SELECT 1 FROM resolutions LIMIT 1").fetchone() is not None

    def write(self, rows: FileRows) -> None:
        db, file_id = self._db, rows.file_id
        if rows.unchanged:
            db.execute("UPDATE files SET stamp = ? WHERE id = ?", (rows.stamp, file_id))
            return
        known = db.execute("SELECT family FROM files WHERE id = ?", (file_id,)).fetchone()
        before, declared = self._clear(file_id) if known else ([], set())
        db.execute(  # not OR REPLACE: its savepoint would make FTS5 write a segment for each file
            "INSERT INTO files VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (file_id, rows.path, posixpath.basename(rows.path), rows.family, rows.stamp, rows.digest, rows.skipped,
             rows.lines, max(0, len(rows.symbols) - 1)),
        )  # fmt: skip
        if rows.family:
            db.executemany("INSERT INTO symbols VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", rows.symbols)
            db.execute("INSERT INTO interfaces VALUES (?, ?)", (file_id, rows.interface))
            db.execute("INSERT INTO sites VALUES (?, ?)", (file_id, rows.sites))
            db.executemany("INSERT INTO declarations VALUES (?, ?)", [(name, file_id) for name in rows.declarations])
        fulltext.store(db, file_id, rows.words)
        if gap := rows.gap():
            db.execute("INSERT INTO gaps VALUES (?, ?, ?, ?)", (file_id, *gap))
        self._topics |= rows.topics | {
            f.topic("declared", name) for name in declared.symmetric_difference(rows.declarations)
        }
        if self._any_resolved and (known is None or known["family"] != rows.family):
            self._topics |= f.path_topics(rows.path)
        self._note(file_id, rows.path, before)

    def remove(self, path: str) -> None:
        (file_id,) = self._db.execute("SELECT id FROM files WHERE path = ?", (path,)).fetchone()
        before, declared = self._clear(file_id)
        fulltext.store(self._db, file_id, None)
        self._topics |= f.path_topics(path) | {f.topic("declared", name) for name in declared}
        self._note(file_id, path, before)

    def finish(self) -> None:
        db = self._db
        db.execute("UPDATE status SET revision = revision + 1, generation = generation + ?", (self._changed,))
        if not self._changed:
            return
        db.executemany("DELETE FROM resolutions WHERE file_id = ?", self._outdated())
        db.execute("DELETE FROM resolutions WHERE failed")  # what they would have read is not known
        if self._logging:
            oldest = self._generation - _GENERATIONS_LOGGED
            db.execute("DELETE FROM file_changes WHERE generation <= ?", (oldest,))
            db.execute("DELETE FROM symbol_changes WHERE generation <= ?", (oldest,))
            db.execute("UPDATE status SET logged_since = max(logged_since, ?)", (oldest,))

    def _outdated(self) -> list[tuple[int]]:
        """The files whose resolution read something that changed."""
        rows = self._db.execute("SELECT file_id, topics FROM resolutions")
        if len(self._topics) > _TOPICS_SEARCHED_AS_BYTES:
            return [(file_id,) for file_id, read in rows if not self._topics.isdisjoint(array("I", read))]
        changed = [array("I", [topic]).tobytes() for topic in self._topics]
        return [(file_id,) for file_id, read in rows if any(map(read.__contains__, changed))]

    def _clear(self, file_id: int) -> tuple[list[sqlite3.Row], set[str]]:
        """Delete what was derived from a file. Returns the symbols and the declarations that it had."""
        db, ids = self._db, id_range(file_id)
        symbols = db.execute(_SYMBOLS, ids).fetchall()
        declared = {name for (name,) in db.execute("SELECT name FROM declarations WHERE file_id = ?", (file_id,))}
        db.execute("DELETE FROM symbols WHERE id BETWEEN ? AND ?", ids)
        _delete_edges(db, file_id)
        db.execute("DELETE FROM files WHERE id = ?", (file_id,))
        for table in ("interfaces", "sites", "declarations", "resolutions", "gaps"):
            db.execute(f"DELETE FROM {table} WHERE file_id = ?", (file_id,))
        return symbols, declared

    def _note(self, file_id: int, path: str, before: list[sqlite3.Row]) -> None:
        self._changed = True
        self._topics.add(f.topic("content", path))
        if not self._logging:
            return
        self._db.execute("INSERT INTO file_changes VALUES (?, ?)", (self._generation, path))
        old = {row["name"]: row for row in before}
        new = {row["name"]: row for row in self._db.execute(_SYMBOLS, id_range(file_id))}
        changes = [
            (self._generation, name in new, path, *(new.get(name) or old[name]))
            for name in sorted(old.keys() ^ new.keys())
        ]
        self._db.executemany("INSERT INTO symbol_changes VALUES (?, ?, ?, ?, ?, ?, ?, ?)", changes)


class ResolvedFile(NamedTuple):
    """A resolution as plain rows, which travel from a worker and bind several times faster than records do."""

    file_id: int
    edges: list[tuple[int, str, int, int, int, int | None]]
    open_calls: list[tuple[int, str, int, int, int]]
    counted_edges: int
    topics: bytes
    failed: bool = False

    @classmethod
    def of(cls, file_id: int, resolution: Resolution) -> ResolvedFile:
        return cls(
            file_id,
            [(e.source, e.kind, e.target, int(e.certain), e.line, e.via) for e in resolution.edges],
            [(c.source, c.name, int(c.on_receiver), c.line, c.sites) for c in resolution.open_calls],
            sum(edge.kind not in ("OVERRIDES", "WRAPPED_BY") for edge in resolution.edges),
            array("I", resolution.topics).tobytes(),
        )


def write_resolution(db: sqlite3.Connection, resolved: ResolvedFile) -> None:
    _delete_edges(db, resolved.file_id)
    db.executemany("INSERT INTO edges VALUES (?, ?, ?, ?, ?, ?)", resolved.edges)
    db.executemany("INSERT INTO open_calls VALUES (?, ?, ?, ?, ?)", resolved.open_calls)
    row = resolved.file_id, resolved.counted_edges, resolved.failed, resolved.topics
    db.execute("INSERT INTO resolutions VALUES (?, ?, ?, ?)", row)


def _delete_edges(db: sqlite3.Connection, file_id: int) -> None:
    db.execute("DELETE FROM edges WHERE source BETWEEN ? AND ?", id_range(file_id))
    db.execute("DELETE FROM open_calls WHERE source BETWEEN ? AND ?", id_range(file_id))
