"""A repository's vectors, keyed by the content that they stand for, so that all its checkouts share them.

They are cache, in a file of their own for each model. A fault of that file never costs an answer.
"""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Literal

from icn import db
from icn.repo import folders
from icn.store import memories
from icn.store.connection import Store

Subject = Literal["memory", "title", "code"]
Listing = dict[str, list[tuple[int, str]]]  # by path, the id and key of each row
OF_MEMORIES: tuple[Subject, ...] = ("memory", "title")

_TABLES = [
    """CREATE TABLE vectors (
        seq INTEGER PRIMARY KEY AUTOINCREMENT, subject TEXT NOT NULL, key TEXT NOT NULL, vector BLOB NOT NULL,
        UNIQUE (subject, key))""",
    # The versions of the store, and of each index, that `listings` describes and for which no vector is missing.
    "CREATE TABLE sources (source TEXT PRIMARY KEY, listed TEXT DEFAULT '', finished TEXT DEFAULT '')",
    # The key of each row of an index. Without them, each process would read every file before its first answer.
    "CREATE TABLE listings (source TEXT NOT NULL, path TEXT NOT NULL, keys TEXT NOT NULL, PRIMARY KEY (source, path))",
    # Tells a file that was made anew from the one that a process has in its memory.
    "CREATE TABLE status (epoch TEXT NOT NULL)",
    "INSERT INTO status VALUES (lower(hex(randomblob(6))))",
]


class VectorFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._db = db.connect(path, [_TABLES], durable=False)

    def close(self) -> None:
        self._db.close()

    @property
    def is_writable(self) -> bool:
        return not isinstance(self._db, db.Copy)

    @property
    def epoch(self) -> str:
        return str(self._db.execute("SELECT epoch FROM status").fetchone()[0])

    def keys(self, subject: Subject) -> set[str]:
        return {key for (key,) in self._db.execute("SELECT key FROM vectors WHERE subject = ?", (subject,))}

    def added_after(self, subject: Subject, seq: int) -> list[tuple[int, str, bytes]]:
        """The seq, key and vector of each, oldest first."""
        where = "+subject = ? AND seq > ?" if seq else "subject = ? AND +seq > ?"  # by whichever index reads less
        query = f"SELECT seq, key, vector FROM vectors WHERE {where}"
        return sorted(map(tuple, self._db.execute(query, (subject, seq))))

    def add(self, rows: Iterable[tuple[Subject, str, bytes]]) -> None:
        with db.transaction(self._db):
            self._db.executemany("INSERT OR IGNORE INTO vectors VALUES (NULL, ?, ?, ?)", rows)

    def keep_only(self, subject: Subject, keys: Iterable[str]) -> None:
        """The others are overwritten, since a vector gives away much of its text."""
        if gone := self.keys(subject).difference(keys):
            self._db.execute("PRAGMA secure_delete = ON")
            with db.transaction(self._db):
                self._db.executemany("DELETE FROM vectors WHERE subject = ? AND key = ?", [(subject, k) for k in gone])
            self._db.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def finished(self, source: str) -> str:
        row = self._db.execute("SELECT finished FROM sources WHERE source = ?", (source,)).fetchone()
        return row[0] if row else ""

    def finish(self, source: str, version: str) -> None:
        query = "INSERT INTO sources (source, finished) VALUES (:s, :v) ON CONFLICT DO UPDATE SET finished = :v"
        with db.transaction(self._db):
            self._db.execute(query, {"s": source, "v": version})

    def listing(self, source: str) -> tuple[str, Listing]:
        """With the version that it is of."""
        query = "SELECT listed, path, keys FROM sources JOIN listings USING (source) WHERE source = ?"
        rows = self._db.execute(query, (source,)).fetchall()
        return rows[0][0] if rows else "", {path: json.loads(keys) for _, path, keys in rows}

    def save_listing(self, source: str, version: str, listing: Listing, *, is_whole: bool) -> None:
        """A file with no rows is forgotten."""
        query = "INSERT INTO sources (source, listed) VALUES (:s, :v) ON CONFLICT DO UPDATE SET listed = :v"
        with db.transaction(self._db):
            if is_whole:
                self._db.execute("DELETE FROM listings WHERE source = ?", (source,))
            self._db.executemany("DELETE FROM listings WHERE source = ? AND path = ?", [(source, it) for it in listing])
            rows = [(source, path, json.dumps(keys)) for path, keys in listing.items() if keys]
            self._db.executemany("INSERT INTO listings VALUES (?, ?, ?)", rows)
            self._db.execute(query, {"s": source, "v": version})

    def drop_old_code(self, share: int) -> None:
        """Once the vectors that no checkout uses are this many times the others."""
        with db.transaction(self._db):
            for (source,) in self._db.execute("SELECT source FROM sources WHERE listed != ''").fetchall():
                if not Path(source).exists():
                    self._db.execute("DELETE FROM listings WHERE source = ?", (source,))
                    self._db.execute("DELETE FROM sources WHERE source = ?", (source,))
        used = {key for (keys,) in self._db.execute("SELECT keys FROM listings") for _, key in json.loads(keys)}
        if len(self.keys("code") - used) > share * len(used):
            self.keep_only("code", used)


def path_of(repo_id: str, model_stamp: str) -> Path:
    return Path(folders.cache_folder(repo_id), f"vectors-{model_stamp}.db")


@contextmanager
def opened(path: Path) -> Iterator[VectorFile]:
    """A damaged file is deleted before its error is raised, so the next try starts afresh."""
    try:
        with closing(VectorFile(path)) as file:
            yield file
    except sqlite3.DatabaseError as error:
        if db.is_damaged(error):
            _delete(path)
        raise


def drop_unused(store: Store) -> None:
    """Delete the vectors of every text that no live memory has, whichever model made them."""
    for path in Path(folders.cache_folder(store.repo_id)).glob("vectors-*.db"):
        try:
            with opened(path) as file:
                for subject in OF_MEMORIES:
                    file.keep_only(subject, memories.content_keys(store).values())
        except sqlite3.Error:
            _delete(path)


def delete_all(*, but: str = "") -> None:
    """Of every repository, except those of the model with that stamp."""
    for path in Path(folders.cache_folder("")).glob("*/vectors-*.db"):
        if path.name != path_of("", but).name:
            _delete(path)


def _delete(path: Path) -> None:
    for suffix in ("-wal", "-shm", ""):
        Path(f"{path}{suffix}").unlink(missing_ok=True)
