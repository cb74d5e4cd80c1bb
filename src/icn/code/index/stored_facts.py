"""The facts of every file as the index holds them: all that resolution reads."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from icn.code.facts import Interface, Sites
from icn.code.index import rows


class StoredFacts:
    """The ids of files and symbols that it gives are opaque, and never 0."""

    symbol_id = staticmethod(rows.symbol_id)  # of a file's id and a slot; slot 0 is its top level

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    @classmethod
    def open(cls, database: str) -> StoredFacts:
        """For a worker, which only reads."""
        return cls(sqlite3.connect(f"{Path(database).as_uri()}?mode=ro", uri=True, timeout=60))

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Or every query would take and release the read lock."""
        with self._db:
            self._db.execute("BEGIN")
            yield

    def interface(self, path: str) -> tuple[int, Interface]:
        """The file's id, 0 if there is no such file; and its interface, empty if it is not source."""
        query = "SELECT id, data FROM files LEFT JOIN interfaces ON file_id = id WHERE path = ?"
        file_id, data = self._db.execute(query, (path.encode(errors="replace").decode(),)).fetchone() or (0, None)
        return file_id, Interface.unpack(data)

    def sites(self, file_id: int) -> tuple[str, Sites]:
        """A source file's path, and its calls and imports."""
        query = "SELECT path, data FROM files JOIN sites ON file_id = id WHERE id = ?"
        path, data = self._db.execute(query, (file_id,)).fetchone()
        return path, Sites.unpack(data)

    def is_folder(self, path: str) -> bool:
        inside = "SELECT 1 FROM files WHERE path > ? AND path < ? LIMIT 1"
        return not path or self._db.execute(inside, (f"{path}/", f"{path}0")).fetchone() is not None

    def named(self, file_name: str) -> list[str]:
        """The paths of all files with this name, sorted."""
        return [row[0] for row in self._db.execute("SELECT path FROM files WHERE name = ? ORDER BY path", (file_name,))]

    def declaring(self, declaration: str) -> list[str]:
        """The paths of the files that have this declaration, sorted."""
        query = "SELECT path FROM declarations d JOIN files ON id = file_id WHERE d.name = ? ORDER BY path"
        return [row[0] for row in self._db.execute(query, (declaration,))]
