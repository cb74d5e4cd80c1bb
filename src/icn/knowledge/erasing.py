"""Erase one memory for good, with every trace of its text: rows, log, search index, free pages and backups.

This is the one exception to a log that only grows. The id stays, so that no import brings the memory back.
"""

from __future__ import annotations

import sqlite3
from pathlib import Path

from icn.db import back_up, transaction
from icn.errors import IcnError
from icn.knowledge.contracts import publish_contracts
from icn.repo import folders
from icn.store import log
from icn.workspace import Workspace

_TABLES_BY_MEMORY = ("placements", "anchors", "versions", "retirements", "history", "attempts", "contracts", "uses")


def erase_memory(ws: Workspace, memory_id: str) -> None:
    db = ws.db
    with transaction(db):
        _erase_from_log(db, memory_id)
        _erase_rows(db, memory_id)
        db.execute("INSERT OR IGNORE INTO erased VALUES (?)", (memory_id,))
    publish_contracts(ws, after_erasing=True)
    db.execute("VACUUM")
    # A backup may have an older format, which this code cannot edit; so the store as it is now replaces it.
    folder = Path(folders.store_folder(ws.checkout.repo_id))
    for backup in folder.glob("repo.db.*.bak"):
        back_up(db, str(backup))
    for cut_short in folder.glob("*.partial"):
        cut_short.unlink(missing_ok=True)
    if db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
        raise IcnError(
            f"{memory_id} is erased, but another process is reading the store, so its text may remain in "
            "repo.db-wal until that process ends."
        )


def _erase_from_log(db: sqlite3.Connection, memory_id: str) -> None:
    for event in log.read_events(db, [memory_id]):
        if rest := event.memory_ids - {memory_id}:
            db.execute("UPDATE events SET data = ? WHERE id = ?", (log.serialise(event.about(rest)), event.id))
        else:
            db.execute("DELETE FROM events WHERE id = ?", (event.id,))


def _erase_rows(db: sqlite3.Connection, memory_id: str) -> None:
    named = {"id": memory_id}
    for table in ("vouchings", "floors"):
        db.execute(f"DELETE FROM {table} WHERE anchor_id IN (SELECT id FROM anchors WHERE memory_id = :id)", named)
    for table in _TABLES_BY_MEMORY:
        db.execute(f"DELETE FROM main.{table} WHERE memory_id = :id", named)
    db.execute("DELETE FROM forms WHERE id NOT IN (SELECT form_id FROM vouchings)")
    db.execute("DELETE FROM links WHERE source = :id OR target = :id", named)
    db.execute("DELETE FROM memory_text WHERE rowid = (SELECT seq FROM memories WHERE id = :id)", named)
    db.execute("DELETE FROM memories WHERE id = :id", named)
    db.execute("INSERT INTO memory_text (memory_text) VALUES ('rebuild')")  # a deleted row's words linger otherwise
