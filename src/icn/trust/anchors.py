"""Load what the store knows of some anchors: the snapshots vouched for, the floor on a branch, the last verdict."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache

from icn.anchors.model import CodeSnapshot
from icn.trust.floors import NO_FLOOR, Floor

AMONG = "IN (SELECT value FROM json_each(:among))"


@dataclass(slots=True)
class Anchor:
    id: str
    memory_id: str
    vouchings: dict[CodeSnapshot, int] = field(
        default_factory=dict
    )  # the latest `seq` of each snapshot, newest snapshot first
    floor: Floor = NO_FLOOR
    placement: sqlite3.Row | None = None

    @property
    def snapshots(self) -> list[CodeSnapshot]:
        return list(self.vouchings)

    @property
    def last_known(self) -> CodeSnapshot:
        return self.floor.seen or self.snapshots[0]


def load_anchors(db: sqlite3.Connection, checkout_id: str, branches: Sequence[str], ids: Iterable[str]) -> list[Anchor]:
    """Those that are not retired. Of floors on several of the `branches`, the first branch's counts."""
    named = {"among": json.dumps(sorted(ids)), "checkout": checkout_id}
    read_snapshot = cache(CodeSnapshot.from_json)
    anchors: dict[str, Anchor] = {}
    for anchor_id, memory_id, seq, data in db.execute(
        f"""SELECT a.id, a.memory_id, v.seq, f.data FROM anchors a JOIN vouchings v ON v.anchor_id = a.id
            JOIN forms f ON f.id = v.form_id WHERE a.id {AMONG} AND NOT a.retired ORDER BY v.at DESC, v.form_id""",
        named,
    ).fetchall():
        vouchings, snapshot = anchors.setdefault(anchor_id, Anchor(anchor_id, memory_id)).vouchings, read_snapshot(data)
        vouchings[snapshot] = max(seq, vouchings.get(snapshot, 0))
    named["among"] = json.dumps(list(anchors))
    for branch in reversed(branches):
        for anchor_id, status, confidence, reason, seq, awaits, seen in db.execute(
            f"""SELECT anchor_id, status, confidence, reason, vouching_seq, awaits, seen FROM floors
                WHERE checkout_id = :checkout AND branch = :branch AND anchor_id {AMONG}""",
            named | {"branch": branch},
        ):
            anchors[anchor_id].floor = Floor(
                status, confidence, reason, seq, awaits, read_snapshot(seen) if seen else None
            )
    for row in db.execute(f"SELECT * FROM main.placements WHERE checkout_id = :checkout AND anchor_id {AMONG}", named):
        anchors[row["anchor_id"]].placement = row
    return list(anchors.values())
