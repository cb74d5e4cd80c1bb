"""Where the last session in a checkout left off. Private to this machine, and never a transcript."""

from __future__ import annotations

import json
import sqlite3
import time
from dataclasses import asdict, dataclass, field

from icn.db import transaction

_MOST_ENTRIES = 50


@dataclass(frozen=True, slots=True)
class ResumePoint:
    branch: str
    files: list[str]  # uncommitted
    symbols: list[str]  # changed, as references
    at: float = field(default_factory=time.time)


def save_resume_point(db: sqlite3.Connection, checkout_id: str, point: ResumePoint) -> None:
    data = asdict(point) | {"files": point.files[:_MOST_ENTRIES], "symbols": point.symbols[:_MOST_ENTRIES]}
    with transaction(db, wait_s=1):
        db.execute("INSERT OR REPLACE INTO resume_points VALUES (?, ?)", (checkout_id, json.dumps(data)))


def last_resume_point(db: sqlite3.Connection, checkout_id: str) -> ResumePoint | None:
    row = db.execute("SELECT data FROM resume_points WHERE checkout_id = ?", (checkout_id,)).fetchone()
    return ResumePoint(**json.loads(row["data"])) if row else None
