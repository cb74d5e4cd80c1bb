"""How much each memory has been used lately, as a bounded lift for ranking.

Counting is best effort: a read never waits for a writer, or fails, for the sake of a counter.
"""

from __future__ import annotations

import json
import sqlite3
import time
from collections.abc import Iterable

from icn.db import is_busy, is_unwritable, transaction

OPENED = 1.0
SHOWN = 0.05
MAX_LIFT = 0.5
HALF_LIFE_S = 45 * 24 * 3600
_SHARE_PER_OPENING = 0.3  # of what is left below the maximum


def note_use(db: sqlite3.Connection, memory_ids: Iterable[str], weight: float) -> None:
    """`weight` is OPENED or SHOWN."""
    ids = list(memory_ids)
    if not ids:
        return
    now = time.time()
    db.execute("PRAGMA synchronous = NORMAL")  # not worth a wait for the disk
    try:
        with transaction(db, wait_s=0):
            before = dict.fromkeys(ids, 0.0) | lifts(db, ids, now)
            rows = [(id_, lift + (MAX_LIFT - lift) * _SHARE_PER_OPENING * weight, now) for id_, lift in before.items()]
            db.executemany("INSERT OR REPLACE INTO uses VALUES (?, ?, ?)", rows)
    except sqlite3.OperationalError as error:
        if not is_busy(error) and not is_unwritable(error):
            raise
    finally:
        db.execute("PRAGMA synchronous = FULL")


def lifts(db: sqlite3.Connection, memory_ids: Iterable[str], now: float | None = None) -> dict[str, float]:
    """Between 0 and MAX_LIFT, for those of the memories that have been used."""
    now = now or time.time()
    query = "SELECT * FROM uses WHERE memory_id IN (SELECT value FROM json_each(?))"
    rows = db.execute(query, (json.dumps(list(memory_ids)),))
    return {memory_id: lift * 0.5 ** (max(now - at, 0) / HALF_LIFE_S) for memory_id, lift, at in rows}
