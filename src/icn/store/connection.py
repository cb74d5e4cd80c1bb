"""One checkout's view of `repo.db`. The other modules of this package are plain functions that take it first.

Outside this package it is only opened, handed on, closed, and asked for a transaction.
"""

from __future__ import annotations

import json
import sqlite3

from icn import db
from icn.errors import IcnError
from icn.repo import folders
from icn.store.schema import MIGRATIONS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any


class Store(db.Database):
    def __init__(self, repo_id: str, checkout_id: str = "") -> None:
        """Without a checkout, no anchor has a verdict."""
        self.repo_id = repo_id
        self.checkout_id = checkout_id
        self.retired_here_key = f"retired in {checkout_id}"  # in `meta`
        try:
            self.connection = db.connect(folders.store_path(repo_id), MIGRATIONS, durable=True)
            self.show_retired_here()
        except sqlite3.DatabaseError as error:
            if db.is_damaged(error):
                raise damaged_store(repo_id, error) from error
            raise

    def close(self) -> None:
        self.connection.close()

    def leave_file(self, cause: Exception) -> None:
        super().leave_file(cause)
        self.show_retired_here()

    def show_retired_here(self) -> None:
        """Hide `memories` behind a view, if some are retired in this checkout alone. Writers name `main.memories`."""
        key = self.retired_here_key
        if not self.value("SELECT 1 FROM meta WHERE key = :key", key=key):
            return
        names = self.column("SELECT name FROM pragma_table_info('memories', 'main') WHERE name != 'status'")
        statuses = f"json_each((SELECT value FROM meta WHERE key = {self.value('SELECT quote(:key)', key=key)}))"
        self.run("PRAGMA temp_store = MEMORY")  # the disk may be full
        self.run(
            f"""CREATE TEMP VIEW IF NOT EXISTS memories AS SELECT {", ".join(f"m.{name}" for name in names)},
                max(m.status, coalesce((SELECT value FROM {statuses} WHERE key = m.id), 'ACTIVE')) AS status
                FROM main.memories m"""
        )

    def check(self, *, thoroughly: bool = False) -> None:
        try:
            db.check(self.connection, thoroughly=thoroughly)
        except sqlite3.DatabaseError as error:
            if db.is_damaged(error):
                raise damaged_store(self.repo_id, error) from error
            raise

    def transaction(self, *, wait_s: float | None = None) -> db.transaction:
        return db.transaction(self.connection, wait_s=wait_s)

    def write_if_free(self, write: Callable[[], object], *, wait_s: float = 0) -> bool:
        """For what a read notes on its way: it is left undone if another process writes, or the disk is full."""

        def attempt() -> None:
            with self.transaction(wait_s=wait_s):
                write()

        try:
            self._deriving(attempt)
        except sqlite3.OperationalError as error:
            if not (db.is_busy(error) or db.is_unwritable(error)):
                raise
            return False
        return True

    # The rest is for this package alone.

    def run(self, sql: str, /, **values: object) -> sqlite3.Cursor:
        """`:checkout` is this checkout's id, and a collection goes in as JSON, for `db.among`."""
        for name, value in values.items():
            if not (value is None or isinstance(value, str | int | float)):
                values[name] = json.dumps(list(value))  # type: ignore[call-overload]
        cursor = self.connection.cursor()
        cursor.row_factory = None
        return cursor.execute(sql, {"checkout": self.checkout_id, **values})

    def rows(self, sql: str, /, **values: object) -> list[Any]:
        return self.run(sql, **values).fetchall()

    def column(self, sql: str, /, **values: object) -> list[Any]:
        return [row[0] for row in self.run(sql, **values)]

    def value(self, sql: str, /, **values: object) -> Any:
        """The first column of the first row, or None."""
        row = self.run(sql, **values).fetchone()
        return row[0] if row else None

    def insert(self, table: str, rows: Iterable[tuple[object, ...]], *, replacing: bool = False) -> None:
        """A row whose key is there already is left as it is, unless `replacing`."""
        if rows := list(rows):
            slots = ", ".join("?" * len(rows[0]))
            verb = "REPLACE" if replacing else "IGNORE"
            self.connection.executemany(f"INSERT OR {verb} INTO {table} VALUES ({slots})", rows)


def damaged_store(repo_id: str, error: Exception) -> IcnError:
    return IcnError(
        f"The knowledge store {folders.store_path(repo_id)} is damaged ({error}). It was left untouched. Put a backup "
        "in its place, or salvage it with `sqlite3 repo.db .recover`, or move it away to start empty."
    )
