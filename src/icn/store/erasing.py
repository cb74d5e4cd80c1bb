"""Erase one memory for good, with every trace of its text: rows, log, search index, vectors, free pages and backups.

This is the one exception to a log that only grows. The id stays, so that no import brings the memory back.
"""

from __future__ import annotations

from pathlib import Path

from icn.db import back_up
from icn.errors import IcnError
from icn.repo import folders
from icn.store import log, vectors
from icn.store.connection import Store
from icn.store.placements import NO_MEMORY

_TABLES_BY_MEMORY = (
    "placements", "anchors", "versions", "retirements", "history", "attempts", "contracts", "uses",
    "scopings", "scope_keys", "scopes_here", "recorded_on", "unarrived", "checks", "check_verdicts", "dependencies",
)  # fmt: skip


def erase(store: Store, memory_id: str) -> None:
    """Its text lingers in free pages, vectors and backups until `scrub`."""
    with store.transaction():
        _erase_from_log(store, memory_id)
        _erase_rows(store, memory_id)
        store.insert("erased", [(memory_id,)])


def readmit(store: Store, memory_id: str) -> None:
    """For one that left for another store, and now comes back."""
    store.run("DELETE FROM erased WHERE memory_id = :id", id=memory_id)


def scrub(store: Store, memory_id: str) -> None:
    vectors.drop_unused(store)
    store.run("DROP VIEW IF EXISTS temp.memories")  # VACUUM would take it for the table
    store.run("VACUUM")
    # A backup may have an older format, which this code cannot edit; so the store as it is now replaces it.
    folder = Path(folders.store_folder(store.repo_id))
    for backup in folder.glob("repo.db.*.bak"):
        back_up(store.connection, str(backup))
    store.show_retired_here()
    for cut_short in folder.glob("*.partial"):
        cut_short.unlink(missing_ok=True)
    if store.value("PRAGMA wal_checkpoint(TRUNCATE)"):
        raise IcnError(
            f"{memory_id} is erased, but another process is reading the store, so its text may remain in "
            "repo.db-wal until that process ends."
        )


def _erase_from_log(store: Store, memory_id: str) -> None:
    for event in log.read_events(store, [memory_id]):
        if rest := event.memory_ids - {memory_id}:
            store.run(
                "UPDATE events SET data = :data WHERE id = :id", data=log.serialise(event.about(rest)), id=event.id
            )
        else:
            store.run("DELETE FROM events WHERE id = :id", id=event.id)


def _erase_rows(store: Store, memory_id: str) -> None:
    for table in ("vouchings", "floors"):
        store.run(
            f"DELETE FROM {table} WHERE anchor_id IN (SELECT id FROM anchors WHERE memory_id = :id)", id=memory_id
        )
    for table in _TABLES_BY_MEMORY:
        store.run(f"DELETE FROM main.{table} WHERE memory_id = :id", id=memory_id)
    unused = "SELECT id FROM anchors WHERE memory_id = :none AND id NOT IN (SELECT dependency_id FROM dependencies)"
    for table, column in (("vouchings", "anchor_id"), ("main.placements", "anchor_id"), ("anchors", "id")):
        store.run(f"DELETE FROM {table} WHERE {column} IN ({unused})", none=NO_MEMORY)
    store.run("DELETE FROM forms WHERE id NOT IN (SELECT form_id FROM vouchings)")
    store.run("DELETE FROM links WHERE source = :id OR target = :id", id=memory_id)
    store.run("DELETE FROM memory_text WHERE rowid = (SELECT seq FROM memories WHERE id = :id)", id=memory_id)
    store.run("DELETE FROM main.memories WHERE id = :id", id=memory_id)
    store.run("INSERT INTO memory_text (memory_text) VALUES ('rebuild')")  # a deleted row's words linger otherwise
