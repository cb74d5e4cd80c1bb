"""The calls that `icn probe` saw, in a file beside the index: no rebuild could find them again.

A call holds the fingerprint that its caller had when it ran, and counts only while the caller has that one. A file
whose fingerprints were not taken from what the index has now counts as changed, so no call is believed unchecked.
"""

from __future__ import annotations

import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from icn import db
from icn.code.index.rows import COLUMNS, SYMBOLS_OF_FILE, to_symbol
from icn.code.model import Neighbour, Symbol

FILE_NAME = "observed.db"

Fingerprints = Callable[[str, int], str]  # of one file: from a symbol's name and line

_TABLES = [
    # `ordinal` tells namesakes apart. `digest` is that of the file from which `fingerprint` was taken.
    """CREATE TABLE functions (
        id INTEGER PRIMARY KEY, path TEXT NOT NULL, name TEXT NOT NULL, ordinal INTEGER NOT NULL,
        fingerprint TEXT NOT NULL DEFAULT '', digest BLOB NOT NULL DEFAULT x'', UNIQUE (path, name, ordinal))""",
    """CREATE TABLE calls (
        caller INTEGER NOT NULL, callee INTEGER NOT NULL, fingerprint TEXT NOT NULL, lines_down INTEGER NOT NULL,
        is_direct INTEGER NOT NULL, PRIMARY KEY (caller, callee, fingerprint)) WITHOUT ROWID""",
    "CREATE INDEX calls_by_callee ON calls (callee)",
    # The tests during which a call was made. `fingerprint` is the test's.
    """CREATE TABLE tests (
        callee INTEGER NOT NULL, caller INTEGER NOT NULL, test INTEGER NOT NULL, fingerprint TEXT NOT NULL,
        PRIMARY KEY (callee, caller, test)) WITHOUT ROWID""",
]
_STANDING = "calls c JOIN functions caller ON caller.id = c.caller AND caller.fingerprint = c.fingerprint"


class ObservedCall(NamedTuple):
    caller: Symbol
    callee: Symbol
    test: Symbol | None
    line: int
    is_direct: bool


class Observations(db.Database):
    """Where nothing was ever probed, each question costs nothing."""

    def __init__(self, folder: Path, index: Callable[[], sqlite3.Connection]) -> None:
        self._path = folder / FILE_NAME
        self._index = index
        self._is_open = False
        self._files: dict[str, tuple[bytes, dict[str, list[Symbol]]]] = {}

    def close(self) -> None:
        if self._is_open:
            self.connection.close()
        self._is_open = False
        self._files.clear()

    def refresh(self, fingerprints_in: Callable[[str], Fingerprints]) -> None:
        """Take the fingerprints of the files that have changed. Until this is called, no call is known."""
        if not self._path.exists():
            return
        try:
            self._open()
            self.derive(lambda: self._take_fingerprints(fingerprints_in))
        except sqlite3.DatabaseError as error:
            self.close()
            if db.is_damaged(error):
                self._path.unlink(missing_ok=True)
            elif not db.is_busy(error):
                raise

    def keep(self, calls: Sequence[ObservedCall], fingerprints_in: Callable[[str], Fingerprints]) -> None:
        """Add to what earlier runs saw, so that a run of one test forgets nothing of the others."""
        self._open()
        with db.transaction(self.connection) as connection:
            symbols = {symbol for call in calls for symbol in (call.caller, call.callee, call.test) if symbol}
            adding = "INSERT OR IGNORE INTO functions (path, name, ordinal) VALUES (?, ?, ?)"
            connection.executemany(adding, map(self._key, symbols))
            self._take_fingerprints(fingerprints_in)
            id_of = cache(self._id)
            for call in sorted(calls, key=lambda call: (not call.is_direct, call.line)):
                ends = id_of(call.caller), id_of(call.callee)
                connection.execute(
                    """INSERT INTO calls SELECT ?1, ?2, fingerprint, ?3, ?4 FROM functions WHERE id = ?1
                       ON CONFLICT DO UPDATE SET lines_down = ?3, is_direct = ?4 WHERE ?4 > is_direct""",
                    (*ends, call.line - call.caller.line, call.is_direct),
                )
                if call.test:
                    connection.execute(
                        "INSERT OR REPLACE INTO tests SELECT ?, ?, id, fingerprint FROM functions WHERE id = ?",
                        (*reversed(ends), id_of(call.test)),
                    )

    def callers(self, symbol: Symbol) -> list[Neighbour]:
        query = f"SELECT path, name, ordinal, digest, lines_down, is_direct FROM {_STANDING} WHERE c.callee = ?"
        return [
            _neighbour(caller, caller, *row[4:])
            for row in self._about(symbol, query)
            if (caller := self._symbol(*row[:4]))
        ]

    def callees(self, symbol: Symbol) -> list[Neighbour]:
        query = f"""SELECT callee.path, callee.name, callee.ordinal, callee.digest, lines_down, is_direct
                    FROM {_STANDING} JOIN functions callee ON callee.id = c.callee WHERE c.caller = ?"""
        return [
            _neighbour(callee, symbol, *row[4:])
            for row in self._about(symbol, query)
            if (callee := self._symbol(*row[:4]))
        ]

    def tests(self, symbol: Symbol, limit: int) -> list[Neighbour]:
        """Those during which it ran, however deep, while the test and the function that called it are unchanged."""
        query = f"""SELECT test.path, test.name, test.ordinal, test.digest, caller.path, caller.name, caller.ordinal,
                           caller.digest
                    FROM {_STANDING} JOIN tests t ON t.callee = c.callee AND t.caller = c.caller
                    JOIN functions test ON test.id = t.test AND test.fingerprint = t.fingerprint
                    WHERE c.callee = ? ORDER BY t.test != t.caller, test.path, test.name"""
        found: dict[Symbol, None] = {}
        for row in self._about(symbol, query):
            if len(found) < limit and (test := self._symbol(*row[:4])) and self._symbol(*row[4:]):
                found[test] = None
        return [Neighbour(test, True, test.line, observed=True) for test in found]

    def _open(self) -> None:
        if not self._is_open:
            self.connection, self._is_open = db.connect(self._path, [_TABLES], durable=False), True

    def _take_fingerprints(self, fingerprints_in: Callable[[str], Fingerprints]) -> None:
        taken = self.connection.execute("SELECT DISTINCT path, digest FROM functions").fetchall()
        updates = []
        for path in {path for path, digest in taken if digest != self._digest(path)}:
            fingerprint, now = fingerprints_in(path), self._digest(path)
            functions = self.connection.execute("SELECT id, name, ordinal FROM functions WHERE path = ?", (path,))
            for id_, name, ordinal in functions:
                symbol = self._symbol(path, name, ordinal, now)
                updates.append((fingerprint(symbol.name, symbol.line) if symbol else "", now, id_))
        if updates:
            with db.transaction(self.connection) as connection:
                connection.executemany("UPDATE functions SET fingerprint = ?, digest = ? WHERE id = ?", updates)

    def _about(self, symbol: Symbol, query: str) -> Iterable[sqlite3.Row]:
        own = self._id(symbol) if self._is_open else None
        return self.connection.execute(query, (own,)).fetchall() if own else ()

    def _id(self, symbol: Symbol) -> int | None:
        query = "SELECT id FROM functions WHERE path = ? AND name = ? AND ordinal = ? AND digest = ?"
        row = self.connection.execute(query, (*self._key(symbol), self._file(symbol.path)[0])).fetchone()
        return row[0] if row else None

    def _key(self, symbol: Symbol) -> tuple[str, str, int]:
        namesakes = self._file(symbol.path)[1].get(symbol.name, ())
        return symbol.path, symbol.name, sum(other.line < symbol.line for other in namesakes)

    def _symbol(self, path: str, name: str, ordinal: int, digest: bytes) -> Symbol | None:
        now, by_name = self._file(path)
        return next(iter(by_name.get(name, [])[ordinal:]), None) if digest == now else None

    def _digest(self, path: str) -> bytes:
        row = self._index().execute("SELECT digest FROM files WHERE path = ?", (path,)).fetchone()
        return row[0] if row else b""

    def _file(self, path: str) -> tuple[bytes, dict[str, list[Symbol]]]:
        """As the index has it: its digest, and its symbols by name."""
        if path not in self._files:
            query = f"SELECT {COLUMNS} FROM {SYMBOLS_OF_FILE} WHERE f.path = ? ORDER BY s.line"
            by_name = defaultdict(list)
            for symbol in map(to_symbol, self._index().execute(query, (path,))):
                by_name[symbol.name].append(symbol)
            self._files[path] = self._digest(path), by_name
        return self._files[path]


def _neighbour(other: Symbol, caller: Symbol, lines_down: int, is_direct: int) -> Neighbour:
    return Neighbour(other, bool(is_direct), min(caller.line + lines_down, caller.end_line), observed=True)
