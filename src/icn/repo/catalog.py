"""The catalog: which repositories this machine knows, by which aliases, and where their checkouts are.

Losing it must not strand a store, so each repository's rows are also kept on a card beside its store, and a
lost or damaged catalog is rebuilt from the cards. Hooks import this, so it imports next to nothing.
"""

from __future__ import annotations

import json
import os
import sqlite3
import time

from icn import db
from icn.errors import IcnError
from icn.records import NamedTuple
from icn.repo import folders, gitdir

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterable, Mapping

    from icn.repo.checkout import CheckoutState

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


class Repository(NamedTuple):
    repo_id: str
    name: str
    created_at: float
    archived: int
    note: str  # why it is separate from a relative


class KnownCheckout(NamedTuple):
    id: str
    repo_id: str
    path: str
    mount: str
    birthmark: str
    stamp: str
    registered_at: float

    @property
    def state(self) -> CheckoutState:
        # To Windows, a drive's letter is a mount point even with no drive behind it.
        if not (os.path.ismount(self.mount) and os.path.exists(self.mount)) and not _has_entries(self.path):
            return "OFFLINE"
        return "PRESENT" if os.path.isdir(self.path) else "MISSING"


def checkouts_at(paths: Iterable[str]) -> dict[str, tuple[str, str]]:
    """The checkout and repository ids at each path, unless another clone has taken its place.

    For hooks: it neither makes, checks nor mends the catalog.
    """
    if not os.path.exists(folders.catalog_path()):
        return {}
    wanted = f"path {db.among('?')}", json.dumps(list(paths))
    connection = sqlite3.connect(folders.catalog_path(), timeout=db.BUSY_TIMEOUT_S)
    try:
        known = _checkouts(connection, *wanted)
    except sqlite3.OperationalError as error:
        if not db.is_unwritable(error):
            raise
        with Catalog() as catalog:
            known = _checkouts(catalog.connection, *wanted)
    finally:
        connection.close()
    return {it.path: (it.id, it.repo_id) for it in known if it.birthmark == gitdir.birthmark(it.path)}


class Catalog(db.Database):
    def __enter__(self) -> Catalog:
        try:
            self._open()
        except sqlite3.DatabaseError as error:
            if not db.is_damaged(error):
                raise
            _set_aside()
            self._open()
        return self

    def __exit__(self, *_: object) -> None:
        self.connection.close()

    def transaction(self) -> db.transaction:
        return db.transaction(self.connection)

    def repositories(self) -> list[Repository]:
        return [*map(Repository._make, self.connection.execute("SELECT * FROM repositories ORDER BY name, created_at"))]

    def repository(self, repo_id: str) -> Repository:
        row = self.connection.execute("SELECT * FROM repositories WHERE repo_id = ?", (repo_id,)).fetchone()
        if row is None:
            raise IcnError(f'No repository has the id {repo_id!r}. workspace(action="list") shows the known ones.')
        return Repository._make(row)

    def repositories_named(self, name: str) -> list[str]:
        """The repositories that an id, a name, a project id, a remote or a checkout's path may mean, oldest first."""
        from icn.repo.evidence import normalise_remote

        rows = self.connection.execute(
            """SELECT repo_id FROM repositories WHERE repo_id = :name OR lower(name) = :name
               OR repo_id IN (SELECT repo_id FROM aliases WHERE value IN (:name, :remote)
                              OR (kind = 'remote' AND substr(value, -length(:name) - 1) = '/' || :name))
               OR repo_id IN (SELECT repo_id FROM checkouts WHERE path = :path) ORDER BY created_at""",
            {"name": name.lower(), "remote": normalise_remote(name), "path": os.path.realpath(name.replace("\0", ""))},
        )
        return [row[0] for row in rows]

    def repositories_with_alias(self, kind: str, values: Collection[str]) -> list[str]:
        """Oldest first."""
        query = (
            "SELECT repo_id, value FROM aliases JOIN repositories USING (repo_id) WHERE kind = ? ORDER BY created_at"
        )
        return [repo_id for repo_id, value in self.connection.execute(query, (kind,)) if value in values]

    def aliases(self, repo_id: str, kind: str) -> set[str]:
        """`kind` is "project", "root" or "remote"; or "guessed", for checkouts that only a root commit ties to it."""
        rows = self.connection.execute("SELECT value FROM aliases WHERE repo_id = ? AND kind = ?", (repo_id, kind))
        return {row[0] for row in rows}

    def checkouts(self, repo_id: str) -> list[KnownCheckout]:
        """The most recently registered first."""
        return _checkouts(self.connection, "repo_id = ? ORDER BY registered_at DESC", repo_id)

    def checkout_at(self, path: str | os.PathLike[str]) -> KnownCheckout | None:
        return next(iter(_checkouts(self.connection, "path = ?", str(path))), None)

    def checkouts_in_any_case(self, path: str) -> list[KnownCheckout]:
        return _checkouts(self.connection, "lower(path) = lower(?)", path)

    def checkouts_with_birthmark(self, birthmark: str) -> list[KnownCheckout]:
        return _checkouts(self.connection, "birthmark = ?", birthmark)

    def contracts_of_others(self, repo_id: str) -> list[tuple[str, str, str, str, str, str]]:
        """Memory id, kind, entity, the name and id of the repository that recorded it, and its name for the other."""
        query = """SELECT memory_id, kind, entity, name, repo_id, other FROM contracts JOIN repositories USING (repo_id)
                   WHERE repo_id != ?"""
        return [*map(tuple, self.connection.execute(query, (repo_id,)))]

    def register(self, checkout: KnownCheckout, name: str, note: str, aliases: Mapping[str, Iterable[str]]) -> None:
        """The name and note count only for a repository that is new."""
        repo_id = checkout.repo_id
        rows = [(kind, value, repo_id) for kind, values in aliases.items() for value in values]
        self._change(
            repo_id,
            ("INSERT OR IGNORE INTO repositories VALUES (?, ?, ?, 0, ?)", (repo_id, name, time.time(), note)),
            *(("INSERT OR IGNORE INTO aliases VALUES (?, ?, ?)", row) for row in rows),
            ("INSERT OR REPLACE INTO checkouts VALUES (?, ?, ?, ?, ?, ?, ?)", checkout),
        )

    def forget_checkout(self, repo_id: str, checkout_id: str) -> None:
        self._change(repo_id, ("DELETE FROM checkouts WHERE id = ?", (checkout_id,)))

    def set_archived(self, repo_id: str, archived: bool) -> None:
        self._change(repo_id, ("UPDATE repositories SET archived = ? WHERE repo_id = ?", (archived, repo_id)))

    def set_contracts(self, repo_id: str, contracts: set[tuple[str, str, str, str]]) -> None:
        """Each is a memory id, the other repository, the entity and the kind."""
        query = "SELECT memory_id, other, entity, kind FROM contracts WHERE repo_id = ?"
        if contracts != set(map(tuple, self.connection.execute(query, (repo_id,)))):
            inserts = (("INSERT INTO contracts VALUES (?, ?, ?, ?, ?)", (repo_id, *it)) for it in contracts)
            statements = [("DELETE FROM contracts WHERE repo_id = ?", (repo_id,)), *inserts]
            self.derive(lambda: self._change(repo_id, *statements))

    def remove_repository(self, repo_id: str) -> None:
        with self.transaction():
            for table in _TABLES:
                self.connection.execute(f"DELETE FROM {table} WHERE repo_id = ?", (repo_id,))

    def adopt_stores(self) -> list[str]:
        """Enter each store that the catalog lacks, such as one restored from a backup. Returns their ids."""
        from pathlib import Path

        with self.transaction():
            known = {it.repo_id for it in self.repositories()}
            strays = [folder for folder in Path(folders.stores_folder()).glob("*/") if folder.name not in known]
            for folder in strays:
                try:
                    self._adopt(folder.name, json.loads((folder / CARD_NAME).read_bytes()))
                except (OSError, ValueError, KeyError):  # it is still listed, and can be opened and exported by its id
                    self._adopt(folder.name, dict.fromkeys(_TABLES, ()))
        return [folder.name for folder in strays]

    def _adopt(self, repo_id: str, card: Mapping[str, Iterable[dict[str, object]]]) -> None:
        with self.transaction():
            for table in _TABLES:
                columns = [column["name"] for column in self.connection.execute(f"PRAGMA table_info({table})")]
                insert = f"INSERT OR IGNORE INTO {table} VALUES ({', '.join('?' * len(columns))})"
                rows = ({**row, "repo_id": repo_id} for row in card[table])
                self.connection.executemany(insert, ([row[column] for column in columns] for row in rows))
            self.connection.execute(
                "INSERT OR IGNORE INTO repositories VALUES (?1, ?1, ?2, 0, '')", (repo_id, time.time())
            )

    def _change(self, repo_id: str, *statements: tuple[str, tuple[object, ...]]) -> None:
        """A transaction on one repository's rows, which keeps its card in step."""
        from pathlib import Path

        from icn.repo.paths import write_whole

        with self.transaction():
            for statement in statements:
                self.connection.execute(*statement)
            if isinstance(self.connection, db.Copy):
                return
            card = {
                table: [*map(dict, self.connection.execute(f"SELECT * FROM {table} WHERE repo_id = ?", (repo_id,)))]
                for table in _TABLES
            }
            folder = Path(folders.store_folder(repo_id))
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            write_whole(folder / CARD_NAME, json.dumps(card, indent=1).encode())

    def _open(self) -> None:
        self.connection = db.connect(folders.catalog_path(), MIGRATIONS, durable=True)
        try:
            db.check(
                self.connection
            )  # so small a file is soon read, and damage shows here, not in the middle of a call
            self.connection.execute("PRAGMA secure_delete = ON")  # it holds the words of contracts, which can be erased
            if self.connection.execute("SELECT 1 FROM repositories").fetchone() is None:
                self.derive(self.adopt_stores)
        except BaseException:
            self.connection.close()
            raise


def _checkouts(connection: sqlite3.Connection, condition: str, value: str) -> list[KnownCheckout]:
    return [*map(KnownCheckout._make, connection.execute(f"SELECT * FROM checkouts WHERE {condition}", (value,)))]


def _set_aside() -> None:
    from contextlib import suppress

    for suffix in ("-wal", "-shm", ""):
        with suppress(FileNotFoundError):
            os.replace(folders.catalog_path() + suffix, f"{folders.catalog_path()}.damaged{suffix}")


def _has_entries(folder: str) -> bool:
    try:
        return bool(os.listdir(folder))
    except OSError:
        return False
