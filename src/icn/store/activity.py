"""What sessions did on this machine, private and outside the log: the memories they used, and where they left off.

Use is a bounded lift for ranking. Counting is best effort: a read never waits, or fails, for the sake of a counter.
"""

from __future__ import annotations

import json
import time

from icn.db import among
from icn.records import NamedTuple

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from icn.store.connection import Store

OPENED = 1.0
SHOWN = 0.05
MAX_LIFT = 0.5
HALF_LIFE_S = 45 * 24 * 3600
_SHARE_PER_OPENING = 0.3  # of what is left below the maximum
_MOST_RESUME_ENTRIES = 50
_MOST_BRANCHES = 20


class ResumePoint(NamedTuple):
    """Where the last session on a branch of a checkout left off. Never a transcript."""

    branch: str
    files: list[str]  # uncommitted
    symbols: list[str]  # changed, as references
    at: float


def note_use(store: Store, memory_ids: Iterable[str], weight: float) -> None:
    """`weight` is OPENED or SHOWN."""
    ids, now = list(memory_ids), time.time()
    if not ids:
        return

    def write() -> None:
        before = dict.fromkeys(ids, 0.0) | lifts(store, ids, now)
        rows = [(id_, lift + (MAX_LIFT - lift) * _SHARE_PER_OPENING * weight, now) for id_, lift in before.items()]
        store.insert("uses", rows, replacing=True)

    store.run("PRAGMA synchronous = NORMAL")  # not worth a wait for the disk
    try:
        store.write_if_free(write)
    finally:
        store.run("PRAGMA synchronous = FULL")


def lifts(store: Store, memory_ids: Iterable[str], now: float | None = None) -> dict[str, float]:
    """Between 0 and MAX_LIFT, for those of the memories that have been used."""
    now = now or time.time()
    rows = store.run(f"SELECT memory_id, lift, at FROM uses WHERE memory_id {among(':ids')}", ids=memory_ids)
    return {memory_id: lift * 0.5 ** (max(now - at, 0) / HALF_LIFE_S) for memory_id, lift, at in rows}


def save_resume_point(store: Store, branch: str, files: list[str], symbols: list[str]) -> None:
    point = ResumePoint(branch, files[:_MOST_RESUME_ENTRIES], symbols[:_MOST_RESUME_ENTRIES], time.time())
    with store.transaction(wait_s=1):
        points = [point, *(other for other in _resume_points(store) if other.branch != branch)][:_MOST_BRANCHES]
        store.insert(
            "resume_points", [(store.checkout_id, json.dumps([it._asdict() for it in points]))], replacing=True
        )


def last_resume_point(store: Store, branch: str) -> ResumePoint | None:
    return next((point for point in _resume_points(store) if point.branch == branch), None)


def _resume_points(store: Store) -> list[ResumePoint]:
    """One for each branch, newest first. Format 1 kept just one."""
    data = json.loads(store.value("SELECT data FROM resume_points WHERE checkout_id = :checkout") or "[]")
    return [ResumePoint(**it) for it in (data if isinstance(data, list) else [data])]
