"""The one way to open, transact and migrate SQLite.

It prevents half-applied writes and migrations, "database is locked" between servers, and an old ICN writing
to a newer file. A file that cannot be written is read through a copy in memory. Hooks import it, so it imports
next to nothing.
"""

from __future__ import annotations

import math
import os
import sqlite3
import time

from icn.errors import IcnError

TYPE_CHECKING = False  # `typing` costs a hook several milliseconds
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import TypeVar

    Path = str | os.PathLike[str]
    Migrations = Sequence[Sequence[str]]
    Result = TypeVar("Result")

OLDEST_SQLITE = (3, 35)  # for RETURNING and MATERIALIZED
BUSY_TIMEOUT_S = 60.0
WAL_LIMIT_BYTES = 4 * 1024 * 1024
_COPY_ATTEMPTS = 5  # of a file that another process is writing


class NewerFormatError(IcnError):
    """The file was written by a later version of ICN."""


class Copy(sqlite3.Connection):
    """A database in memory that stands in for its file. It refuses any write that must last, and says why."""

    cause: Exception
    is_deriving = False


class Database:
    """An open file, which gives way to a copy when a read has something to note and cannot write it."""

    connection: sqlite3.Connection

    def derive(self, write: Callable[[], Result]) -> Result:
        """Write what can be worked out again: to the file if possible, or else for this object alone."""
        try:
            return self._deriving(write)
        except (sqlite3.Error, OSError) as error:
            if not is_unwritable(error) or self.connection.in_transaction:
                raise
            self.leave_file(error)
        return self._deriving(write)

    def leave_file(self, cause: Exception) -> None:
        """Go on with a copy. From here on, a write that must last raises `cause`."""
        if not isinstance(file := self.connection, Copy):
            self.connection = copy_of(file, cause)
            file.close()

    def _deriving(self, write: Callable[[], Result]) -> Result:
        if not isinstance(copy := self.connection, Copy):
            return write()
        before, copy.is_deriving = copy.is_deriving, True
        try:
            return write()
        finally:
            copy.is_deriving = before


def connect(path: Path, migrations: Migrations, *, durable: bool) -> sqlite3.Connection:
    """Open a database at the current format, in autocommit mode, with rows that have names.

    `migrations[n]` holds the statements that lead from version n to n + 1. A durable database syncs each
    commit to disk and is backed up before it is migrated. Where opening the file takes a write that fails, this
    gives a `Copy`.
    """
    require_recent_sqlite()
    try:
        return _connect_to_file(path, migrations, durable)
    except (sqlite3.Error, OSError) as error:
        if not is_unwritable(error):
            raise
        copy = _copy_of_file(os.fspath(path), error)
    if _version(copy, path, migrations) < len(migrations):
        copy.is_deriving = True
        _migrate(copy, path, migrations)
        copy.is_deriving = False
    return copy


def copy_of(source: sqlite3.Connection | None, cause: Exception) -> Copy:
    copy = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False, factory=Copy)
    copy.row_factory, copy.cause = sqlite3.Row, cause
    copy.execute("PRAGMA temp_store = MEMORY")
    if source:
        source.backup(copy)
    return copy


def vanished_mark(path: Path) -> str:
    """A file that is there when the database had been made, was then missing, and was made anew."""
    return f"{os.fspath(path)}.vanished"


def has_vanished(path: Path) -> bool:
    return os.path.exists(vanished_mark(path)) or (os.path.exists(_made_mark(path)) and not os.path.exists(path))


def _made_mark(path: Path) -> str:
    """Tells a database that was emptied or deleted from one that is being made."""
    return f"{os.fspath(path)}.made"


def _copy_of_file(path: str, cause: Exception) -> Copy:
    """A reader of a write-ahead log usually makes files beside it. These two ways of opening make none."""
    from pathlib import Path

    def state() -> list[tuple[int, int]]:
        found = (os.stat(name) if os.path.exists(name) else None for name in (path, f"{path}-wal"))
        return [(it.st_size, it.st_mtime_ns) if it else (0, 0) for it in found]

    if not os.path.exists(path):
        return copy_of(None, cause)
    for _ in range(_COPY_ATTEMPTS):
        before = state()
        (size, _), (logged, _) = before
        if not size and os.path.exists(_made_mark(path)):
            raise _damage("the file is empty")
        way = "readonly_shm=1" if logged else "immutable=1"
        source = sqlite3.connect(f"{Path(path).absolute().as_uri()}?mode=ro&{way}", uri=True, timeout=BUSY_TIMEOUT_S)
        try:
            copy = copy_of(source, cause)
            if logged or state() == before:  # an immutable file is read under no lock
                return copy
            copy.close()
        except sqlite3.Error:
            if state() == before:
                raise
        finally:
            source.close()
    raise cause


def _connect_to_file(path: Path, migrations: Migrations, durable: bool) -> sqlite3.Connection:
    os.makedirs(os.path.dirname(path), mode=0o700, exist_ok=True)
    # SQLite takes an empty file for a new database, and gives the -wal and -shm files the same mode.
    # Never open a file that exists: closing any descriptor drops this process's POSIX locks on it.
    made = _made_mark(path)
    if not os.path.exists(path):
        if os.path.exists(made):
            _create_private(vanished_mark(path))
            _remove(made)
        _create_private(path)
    elif os.path.exists(made) and not os.path.getsize(path):
        raise _damage("the file is empty")
    connection = sqlite3.connect(path, timeout=BUSY_TIMEOUT_S, isolation_level=None)
    try:
        connection.row_factory = sqlite3.Row
        version = _version(connection, path, migrations)
        connection.execute(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
        connection.execute(f"PRAGMA journal_size_limit = {WAL_LIMIT_BYTES}")
        if version < len(migrations):
            if durable and version:
                back_up(connection, f"{os.fspath(path)}.v{version}.bak")
            _migrate(connection, path, migrations)
            if durable:
                _create_private(made)
    except BaseException:
        connection.close()
        raise
    return connection


class transaction:
    """All or nothing. Takes the write lock at once; inside another transaction it is a savepoint.

    With `wait_s`, it gives up after that long with an error for which `is_busy` holds.
    """

    def __init__(self, connection: sqlite3.Connection, *, wait_s: float | None = None) -> None:
        self._connection = connection
        self._wait_s = wait_s
        self._nested = False

    def __enter__(self) -> sqlite3.Connection:
        if isinstance(self._connection, Copy) and not self._connection.is_deriving:
            raise self._connection.cause
        self._nested = self._connection.in_transaction
        if self._nested:
            self._connection.execute("SAVEPOINT nested")
        elif self._wait_s is None:
            self._connection.execute("BEGIN IMMEDIATE")
        else:
            self._connection.execute(f"PRAGMA busy_timeout = {int(self._wait_s * 1000)}")
            try:
                self._connection.execute("BEGIN IMMEDIATE")
            finally:
                self._connection.execute(f"PRAGMA busy_timeout = {int(BUSY_TIMEOUT_S * 1000)}")
        return self._connection

    def __exit__(self, error_type: object, *_: object) -> None:
        if not self._nested:
            try:
                if error_type is None:
                    self._connection.commit()
            finally:
                self._connection.rollback()  # does nothing after a commit that went through
        elif self._connection.in_transaction:  # a full disk ends the whole transaction by itself
            if error_type is not None:
                self._connection.execute("ROLLBACK TO nested")
            self._connection.execute("RELEASE nested")


_BM25_CEILING = 2.2  # FTS5's k1 + 1


class FullText:
    """One FTS5 table. Search asks the same of the memories' words as of the code's."""

    def __init__(self, connection: sqlite3.Connection, name: str) -> None:
        self._db, self._name = connection, name

    def size(self) -> int:
        return int(self._db.execute(f"SELECT count(*) FROM {self._name}_docsize").fetchone()[0])

    def count(self, match: str) -> int:
        return int(self._db.execute(f"SELECT count(*) FROM {self._name}(?)", (match,)).fetchone()[0])

    def rows(self, match: str, most: int = -1) -> list[int]:
        return [row[0] for row in self._db.execute(f"SELECT rowid FROM {self._name}(?) LIMIT ?", (match, most))]

    def frequencies(
        self, match: str, fields: Sequence[float], hits: int, rows: int, where: str = "", *values: str
    ) -> list[tuple[int, float]]:
        """For each row with one term, how much it has of it for its length, from 0 to 1: BM25 less its rarity.

        FTS5's own rarity is next to nothing for a word that half the rows hold, as most do in a small table. It
        follows from the term's `hits` among all `rows`, and is divided out. `fields` weigh the columns.
        """
        scale = -_BM25_CEILING * max(math.log((max(rows - hits, 0) + 0.5) / (hits + 0.5)), 1e-6)
        query = f"SELECT rowid, bm25({self._name}, {', '.join(map(str, fields))}) / ? FROM {self._name}(?) {where}"
        return self._db.execute(query, (scale, match, *values)).fetchall()

    def stems_from(self, letter: str) -> list[str]:
        stems = f"temp.{self._name}_stems"
        self._db.execute(f"CREATE VIRTUAL TABLE IF NOT EXISTS {stems} USING fts5vocab(main, {self._name}, row)")
        rows = self._db.execute(f"SELECT term FROM {stems} WHERE term >= ? AND term < ?", (letter, f"{letter}\uffff"))
        return [row[0] for row in rows]


def by_stem(words: Sequence[str]) -> dict[str, list[str]]:
    """Python has no Porter stemmer, and the full-text tables' own is the one that counts."""
    groups: dict[str, list[str]] = {}
    connection = sqlite3.connect(":memory:")
    try:
        connection.execute("CREATE VIRTUAL TABLE words USING fts5(word, content='', tokenize='porter unicode61')")
        connection.execute("CREATE VIRTUAL TABLE stems USING fts5vocab(words, instance)")
        connection.executemany("INSERT INTO words (rowid, word) VALUES (?, ?)", enumerate(words))
        for stem, number in connection.execute("SELECT term, doc FROM stems WHERE offset = 0 ORDER BY doc"):
            groups.setdefault(stem, []).append(words[number])
    finally:
        connection.close()
    return groups


def among(parameter: str) -> str:
    """SQL for "is one of these", where the parameter (`?` or `:name`) is a JSON array of any length."""
    return f"IN (SELECT value FROM json_each({parameter}))"


def check(connection: sqlite3.Connection, *, thoroughly: bool = False) -> None:
    """Read every page, and `thoroughly` compare indexes with tables. Raises an error for which `is_damaged` holds."""
    (verdict,) = connection.execute(f"PRAGMA {'integrity' if thoroughly else 'quick'}_check(1)").fetchone()
    if verdict != "ok":
        raise _damage(verdict.splitlines()[-1])


def require_recent_sqlite() -> None:
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        raise IcnError(
            "This Python has SQLite {}, and ICN needs {}.{} or later. Install ICN with a newer Python, such as "
            "python.org's or uv's.".format(sqlite3.sqlite_version, *OLDEST_SQLITE)
        )


def probe_features() -> None:
    """Raises an `sqlite3.Error` if this Python's SQLite lacks FTS5 or JSON."""
    by_stem([])
    connection = sqlite3.connect(":memory:")
    try:
        connection.execute(f"SELECT 1 {among('?')}", ("[]",))
    finally:
        connection.close()


def is_busy(error: sqlite3.Error) -> bool:
    return _code(error) in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED)


def is_damaged(error: sqlite3.Error) -> bool:
    return _code(error) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def is_unwritable(error: sqlite3.Error | OSError) -> bool:
    """The disk is full or read-only."""
    if isinstance(error, OSError):
        import errno

        return error.errno in (errno.EACCES, errno.EPERM, errno.EROFS, errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
    return _code(error) in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN)


def back_up(connection: sqlite3.Connection, destination: str) -> None:
    """Write a consistent copy, which appears whole or not at all."""
    partial = f"{destination}.{os.urandom(4).hex()}.partial"
    _create_private(partial)
    try:
        connection.execute("VACUUM INTO ?", (partial,))
        os.replace(partial, destination)
    except BaseException:
        os.unlink(partial)
        raise


def _damage(what: str) -> sqlite3.DatabaseError:
    error = sqlite3.DatabaseError(what)
    error.sqlite_errorcode = sqlite3.SQLITE_CORRUPT
    return error


def _code(error: sqlite3.Error) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def _create_private(path: Path) -> None:
    try:  # noqa: SIM105 (`contextlib` is one more import for hooks)
        os.close(os.open(path, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))
    except FileExistsError:
        pass


def _remove(path: str) -> None:
    try:  # noqa: SIM105
        os.unlink(path)
    except FileNotFoundError:
        pass


def _version(connection: sqlite3.Connection, path: Path, migrations: Migrations) -> int:
    version: int = connection.execute("PRAGMA user_version").fetchone()[0]
    if version > len(migrations):
        raise NewerFormatError(
            f"{os.fspath(path)} has format {version}, and this ICN knows formats up to {len(migrations)}. "
            "It was left untouched. Upgrade ICN."
        )
    return version


def _migrate(connection: sqlite3.Connection, path: Path, migrations: Migrations) -> None:
    _use_wal(connection)
    with transaction(connection):
        # Read the version again: another process may have migrated while this one waited for the lock.
        for statements in migrations[_version(connection, path, migrations) :]:
            for statement in statements:
                connection.execute(statement)
        connection.execute(f"PRAGMA user_version = {len(migrations)}")


def _use_wal(connection: sqlite3.Connection) -> None:
    """Changing the journal mode ignores the busy timeout when two processes try it at once."""
    deadline = time.monotonic() + BUSY_TIMEOUT_S
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if not is_busy(error) or time.monotonic() > deadline:
                raise
            time.sleep(0.01)
