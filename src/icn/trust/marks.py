"""What a checkout's verdicts have taken into account, so that a refresh with nothing to do costs two queries."""

from __future__ import annotations

import json
import sqlite3
from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Mark:
    revision: int = 0  # counts saves, so that two servers never save over each other
    branch: str = ""  # as `branches.branch_key` gives it
    tips: dict[str, str] = field(default_factory=dict)  # the branches that there were when a floor was last laid
    vouching_seq: int = 0
    generation: str = ""  # of the index, when orphans were last looked for
    # The anchored files that the index does not watch; the rest were found unchanged at that generation.
    # None when that is not known, and all must be looked at.
    unindexed: list[str] | None = None


def read_mark(db: sqlite3.Connection, checkout_id: str) -> Mark:
    row = db.execute(
        """SELECT revision, branch, tips, vouching_seq, generation, unindexed
           FROM judged_checkouts WHERE checkout_id = ?""",
        (checkout_id,),
    ).fetchone()
    return Mark(row[0], row[1], json.loads(row[2]), row[3], row[4], json.loads(row[5])) if row else Mark()


def write_mark(db: sqlite3.Connection, checkout_id: str, mark: Mark) -> None:
    tips, unindexed = json.dumps(mark.tips), json.dumps(mark.unindexed)
    db.execute(
        "INSERT OR REPLACE INTO judged_checkouts VALUES (?, ?, ?, ?, ?, ?, ?)",
        (checkout_id, mark.revision + 1, mark.branch, tips, mark.vouching_seq, mark.generation, unindexed),
    )
