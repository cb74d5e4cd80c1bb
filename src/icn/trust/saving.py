"""Save a pass's verdicts without making a reader wait, and without saving over another server's.

When `repo.db` cannot be written at once, the verdicts go to a temporary table that hides `placements` on this
connection alone: the answer is still true, and the next call judges again.
"""

from __future__ import annotations

import json
import sqlite3
import time
from collections.abc import Callable
from dataclasses import asdict

from icn.db import is_busy, is_unwritable, transaction
from icn.trust import stamps
from icn.trust.floors import NO_FLOOR
from icn.trust.judging import Outcome, Pass, Placement, StatusChange
from icn.trust.marks import read_mark, write_mark

_WAIT_S = 0.2  # long enough for an ordinary commit, so that a floor is seldom lost
_ATTEMPTS = 3
_PLACEMENT = ", ".join("?" * len(Placement._fields))


def judge_and_save(db: sqlite3.Connection, run_pass: Callable[[], Pass | None]) -> list[StatusChange]:
    db.execute("DROP TABLE IF EXISTS temp.placements")
    for _ in range(_ATTEMPTS):
        done = run_pass()
        if done is None:
            return []
        news = bool(done.outcomes or done.changed or done.put_off or done.switch.donors)
        if not (news or done.restamped or done.mark != done.old_mark):
            return []
        try:
            with transaction(db, wait_s=_WAIT_S if news else 0):
                if read_mark(db, done.checkout_id).revision == done.old_mark.revision:
                    _save(db, done)
                    return done.status_changes
        except sqlite3.OperationalError as error:
            if not (is_busy(error) or is_unwritable(error)):
                raise
            break
    assert done
    if done.outcomes:
        _shadow(db, done)
    return done.status_changes


def _save(db: sqlite3.Connection, done: Pass) -> None:
    checkout = done.checkout_id
    for donor in done.switch.donors:
        db.execute(
            """INSERT OR IGNORE INTO floors SELECT checkout_id, ?, anchor_id, status, confidence, reason, vouching_seq,
               awaits, seen FROM floors WHERE checkout_id = ? AND branch = ?""",
            (done.branch, checkout, donor),
        )
    db.executemany(
        "DELETE FROM floors WHERE checkout_id = ? AND branch = ?", [(checkout, b) for b in done.switch.ended]
    )
    for outcome in done.outcomes:
        # It may have been retired or erased while the pass ran.
        if db.execute("SELECT 1 FROM anchors WHERE id = ? AND NOT retired", (outcome.anchor.id,)).fetchone():
            _save_outcome(db, done, outcome)
    _save_stamps(db, done)
    write_mark(db, checkout, done.mark)


def _save_outcome(db: sqlite3.Connection, done: Pass, outcome: Outcome) -> None:
    anchor, floor, now = outcome.anchor, outcome.floor, outcome.placement
    if anchor.placement is None or tuple(anchor.placement) != now:
        db.execute(f"INSERT OR REPLACE INTO main.placements VALUES ({_PLACEMENT})", now)
    if floor == anchor.floor:
        return
    key = (done.checkout_id, done.branch, anchor.id)
    db.execute("DELETE FROM floors WHERE checkout_id = ? AND branch = ? AND anchor_id = ?", key)
    if floor != NO_FLOOR:
        seen = json.dumps(asdict(floor.seen)) if floor.seen else ""
        db.execute(
            "INSERT INTO floors VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (*key, floor.status, floor.confidence, floor.reason, floor.vouching_seq, floor.awaits, seen),
        )
    old = anchor.last_known
    if floor.seen and floor.seen.place != old.place and old.scope != "span":
        at = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
        move = (old.path, old.symbol, now.path, now.symbol, at, done.files.history.head)
        db.execute("INSERT OR IGNORE INTO moves VALUES (?, ?, ?, ?, ?, ?)", move)


def _save_stamps(db: sqlite3.Connection, done: Pass) -> None:
    checkout = done.checkout_id
    db.executemany(
        "UPDATE judged_files SET stamp = ? WHERE checkout_id = ? AND path = ?",
        [(stamp, checkout, path) for path, stamp in done.restamped.items()],
    )
    for path, (stamp, digest) in done.files.read.items():
        query = "SELECT digest FROM judged_files WHERE checkout_id = ? AND path = ?"
        known = db.execute(query, (checkout, path)).fetchone()
        # A file's other anchors may have been judged on other content, and then it must be looked at again.
        current = path in done.changed or known is None or known[0] == digest
        state = (stamp, digest) if current else (stamps.UNKNOWN, stamps.UNKNOWN)
        db.execute("INSERT OR REPLACE INTO judged_files VALUES (?, ?, ?, ?)", (checkout, path, *state))
    db.executemany(
        "INSERT OR REPLACE INTO judged_files VALUES (?, ?, ?, ?)",
        [(checkout, path, stamps.UNKNOWN, stamps.UNKNOWN) for path in done.put_off],
    )
    db.executemany(
        """DELETE FROM judged_files WHERE checkout_id = ?1 AND path = ?2
           AND NOT EXISTS (SELECT 1 FROM main.placements WHERE checkout_id = ?1 AND path = ?2)
           AND NOT EXISTS (SELECT 1 FROM main.placements WHERE checkout_id = ?1 AND home = ?2)""",
        [(checkout, path) for path in done.changed],
    )


def _shadow(db: sqlite3.Connection, done: Pass) -> None:
    if not db.in_transaction:
        db.execute("PRAGMA temp_store = MEMORY")  # the disk may be full
    db.execute("CREATE TEMP TABLE placements AS SELECT * FROM main.placements")
    db.execute("CREATE UNIQUE INDEX temp.shadow_by_anchor ON placements (checkout_id, anchor_id)")
    db.execute("CREATE INDEX temp.shadow_by_place ON placements (checkout_id, path, symbol)")
    db.execute("CREATE INDEX temp.shadow_by_memory ON placements (memory_id)")
    rows = [outcome.placement for outcome in done.outcomes]
    db.executemany(f"INSERT OR REPLACE INTO temp.placements VALUES ({_PLACEMENT})", rows)
