"""The catalog: which repositories this machine knows, by which aliases, and where their checkouts are.

Losing it must not strand a store, so each repository's rows are also kept on a card beside its store, and a
lost or damaged catalog is rebuilt from the cards.
"""

from __future__ import annotations

import json
import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from icn import db
from icn.errors import IcnError
from icn.repo import folders
from icn.repo.checkout import CheckoutState
from icn.repo.evidence import normalise_remote
from icn.repo.paths import write_whole

CARD_NAME = "catalog-card.json"
MIGRATIONS = [
    [
        """CREATE TABLE repositories (
            repo_id TEXT PRIMARY KEY, name TEXT NOT NULL, created_at REAL NOT NULL,
            archived INTEGER NOT NULL DEFAULT 0, note TEXT NOT NULL DEFAULT '')""",
        """CREATE TABLE aliases (
            kind TEXT NOT NULL, value TEXT NOT NULL, repo_id TEXT NOT NULL, PRIMARY KEY (kind, value, repo_id))""",
        """CREATE TABLE checkouts (
            id TEXT PRIMARY KEY, repo_id TEXT NOT NULL, path TEXT NOT NULL UNIQUE, mount TEXT NOT NULL,
            birthmark TEXT NOT NULL, stamp TEXT NOT NULL, registered_at REAL NOT NULL)""",
        """CREATE TABLE contracts (
            repo_id TEXT NOT NULL, memory_id TEXT NOT NULL, other TEXT NOT NULL, entity TEXT NOT NULL,
            kind TEXT NOT NULL, PRIMARY KEY (repo_id, memory_id, other, entity, kind))""",
    ]
]
_TABLES = ("repositories", "aliases", "checkouts", "contracts")


@contextmanager
def open_catalog() -> Iterator[sqlite3.Connection]:
    try:
        connection = _connect()
    except sqlite3.DatabaseError as error:
        if not db.is_damaged(error):
            raise
        _set_aside()
        connection = _connect()
    with closing(connection):
        yield connection


@contextmanager
def changing(catalog: sqlite3.Connection, repo_id: str) -> Iterator[None]:
    """A transaction on one repository's rows, which keeps its card in step."""
    with db.transaction(catalog):
        yield
        card = {
            table: [dict(row) for row in catalog.execute(f"SELECT * FROM {table} WHERE repo_id = ?", (repo_id,))]
            for table in _TABLES
        }
        folder = Path(folders.store_folder(repo_id))
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_whole(folder / CARD_NAME, json.dumps(card, indent=1).encode())


def repository(catalog: sqlite3.Connection, repo_id: str) -> sqlite3.Row:
    row: sqlite3.Row | None = catalog.execute("SELECT * FROM repositories WHERE repo_id = ?", (repo_id,)).fetchone()
    if row is None:
        raise IcnError(f'No repository has the id {repo_id!r}. workspace(action="list") shows the known ones.')
    return row


def repositories_named(catalog: sqlite3.Connection, name: str) -> list[str]:
    """The repositories that an id, a name, a project id, a remote or a checkout's path may mean, oldest first."""
    rows = catalog.execute(
        """SELECT repo_id FROM repositories WHERE repo_id = :name OR lower(name) = :name
           OR repo_id IN (SELECT repo_id FROM aliases WHERE value IN (:name, :remote)
                          OR (kind = 'remote' AND substr(value, -length(:name) - 1) = '/' || :name))
           OR repo_id IN (SELECT repo_id FROM checkouts WHERE path = :path) ORDER BY created_at""",
        {"name": name.lower(), "remote": normalise_remote(name), "path": os.path.realpath(name.replace("\0", ""))},
    )
    return [row[0] for row in rows]


def aliases(catalog: sqlite3.Connection, repo_id: str, kind: str) -> set[str]:
    """`kind` is "project", "root" or "remote"."""
    rows = catalog.execute("SELECT value FROM aliases WHERE repo_id = ? AND kind = ?", (repo_id, kind))
    return {row[0] for row in rows}


def checkouts(catalog: sqlite3.Connection, repo_id: str) -> list[sqlite3.Row]:
    """The most recently registered first."""
    query = "SELECT * FROM checkouts WHERE repo_id = ? ORDER BY registered_at DESC"
    return catalog.execute(query, (repo_id,)).fetchall()


def checkout_at(catalog: sqlite3.Connection, path: Path | str) -> sqlite3.Row | None:
    row: sqlite3.Row | None = catalog.execute("SELECT * FROM checkouts WHERE path = ?", (str(path),)).fetchone()
    return row


def state_of(checkout: sqlite3.Row) -> CheckoutState:
    # To Windows, a drive's letter is a mount point even with no drive behind it.
    is_mounted = os.path.ismount(checkout["mount"]) and os.path.exists(checkout["mount"])
    if not is_mounted and not _has_entries(checkout["path"]):
        return "OFFLINE"
    return "PRESENT" if os.path.isdir(checkout["path"]) else "MISSING"


def set_archived(catalog: sqlite3.Connection, repo_id: str, archived: bool) -> None:
    with changing(catalog, repo_id):
        catalog.execute("UPDATE repositories SET archived = ? WHERE repo_id = ?", (archived, repo_id))


def remove_repository(catalog: sqlite3.Connection, repo_id: str) -> None:
    with db.transaction(catalog):
        for table in _TABLES:
            catalog.execute(f"DELETE FROM {table} WHERE repo_id = ?", (repo_id,))


def adopt_stores(catalog: sqlite3.Connection) -> list[str]:
    """Enter each store that the catalog lacks, such as one restored from a backup. Returns their ids."""
    known = {row[0] for row in catalog.execute("SELECT repo_id FROM repositories")}
    strays = [folder for folder in Path(folders.stores_folder()).glob("*/") if folder.name not in known]
    if strays:
        with db.transaction(catalog):
            for folder in strays:
                _adopt(catalog, folder)
    return [folder.name for folder in strays]


def _adopt(catalog: sqlite3.Connection, folder: Path) -> None:
    # Without a readable card the store is still listed, and can be opened and exported by its id.
    with suppress(OSError, ValueError, KeyError), db.transaction(catalog):
        card = json.loads((folder / CARD_NAME).read_bytes())
        for table in _TABLES:
            columns = [column["name"] for column in catalog.execute(f"PRAGMA table_info({table})")]
            insert = f"INSERT OR IGNORE INTO {table} VALUES ({', '.join('?' * len(columns))})"
            rows = ({**row, "repo_id": folder.name} for row in card[table])
            catalog.executemany(insert, ([row[column] for column in columns] for row in rows))
    bare = "INSERT OR IGNORE INTO repositories (repo_id, name, created_at) VALUES (?, ?, ?)"
    catalog.execute(bare, (folder.name, folder.name, time.time()))


def _connect() -> sqlite3.Connection:
    connection = db.connect(folders.catalog_path(), MIGRATIONS, durable=True)
    try:
        db.check(connection)  # so small a file is soon read, and damage shows here, not in the middle of a call
        connection.execute("PRAGMA secure_delete = ON")  # it holds the words of contracts, which can be erased
        if connection.execute("SELECT 1 FROM repositories").fetchone() is None:
            adopt_stores(connection)
    except BaseException:
        connection.close()
        raise
    return connection


def _set_aside() -> None:
    for suffix in ("-wal", "-shm", ""):
        with suppress(FileNotFoundError):
            os.replace(folders.catalog_path() + suffix, f"{folders.catalog_path()}.damaged{suffix}")


def _has_entries(folder: str) -> bool:
    try:
        return bool(os.listdir(folder))
    except OSError:
        return False
