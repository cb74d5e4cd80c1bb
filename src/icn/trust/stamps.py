"""Tell whether a file is still the one that its anchors were judged on, by one `stat` where that is enough.

A file written in the same clock tick as it was read would look unchanged, so a recent one is compared by content.
Hooks import this, so it imports next to nothing.
"""

from __future__ import annotations

import os
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    import sqlite3

MISSING = "missing"
UNKNOWN = ""  # equal to no stamp and no digest
_COARSEST_TICK_NS = 2_000_000_000  # FAT


def stamp_of(root: str, path: str) -> str:
    try:
        status = os.stat(f"{root}/{path}")
    except (OSError, ValueError):
        return MISSING
    if time.time_ns() - status.st_mtime_ns < _COARSEST_TICK_NS:
        return UNKNOWN
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {status.st_ino}"


def digest_of(data: bytes | None) -> str:
    from hashlib import blake2b

    return MISSING if data is None else blake2b(data, digest_size=12).hexdigest()


def check(root: str, path: str, stamp: str, digest: str) -> str | None:
    """The file's stamp now, or None if it has changed."""
    now = stamp_of(root, path)
    if now == stamp != UNKNOWN:
        return now
    if MISSING in (now, stamp):
        return None
    from icn.worktree.source import read_source

    return now if digest_of(read_source(root, path)) == digest else None


def is_current(db: sqlite3.Connection, root: str, checkout_id: str, branch: str, path: str) -> bool:
    """Whether the placements in this file are about the file as it is now, on this branch ("" when detached)."""
    row = db.execute(
        """SELECT stamp, digest, branch FROM judged_files JOIN judged_checkouts USING (checkout_id)
           WHERE checkout_id = ? AND path = ?""",
        (checkout_id, path),
    ).fetchone()
    if row is None:
        return True  # nothing is anchored there
    return row[2].partition(":")[0] == branch and check(root, path, row[0], row[1]) is not None
