"""One pass of the cascade over some anchors of a checkout. It only reads; `saving` writes what it found."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

from icn.anchors import verdicts
from icn.anchors.cascade import judge
from icn.anchors.model import AnchorStatus, CodeSnapshot, Place
from icn.anchors.verdicts import Verdict
from icn.trust import branches, floors, stamps
from icn.trust.anchors import AMONG, Anchor, load_anchors
from icn.trust.files import Files, TooSlow
from icn.trust.marks import Mark


class Placement(NamedTuple):
    """A row of `placements`."""

    checkout_id: str
    anchor_id: str
    memory_id: str
    scope: str
    status: AnchorStatus
    confidence: float
    reason: str
    path: str
    symbol: str
    line: int
    end_line: int
    candidates: str
    home: str


@dataclass(frozen=True, slots=True)
class StatusChange:
    memory_id: str
    anchor_id: str
    before: str  # empty for an anchor that had no verdict here
    after: AnchorStatus
    reason: str
    path: str
    symbol: str


@dataclass(frozen=True, slots=True)
class Outcome:
    anchor: Anchor
    verdict: Verdict
    placement: Placement
    floor: floors.Floor


class Pass:
    def __init__(self, db: sqlite3.Connection, checkout_id: str, branch: str, mark: Mark, files: Files) -> None:
        self.db = db
        self.checkout_id = checkout_id
        self.files = files
        self.branch = branches.branch_key(branch, files)
        self.switch = branches.switch(db, checkout_id, mark, self.branch, files)
        self.old_mark = mark
        self.mark = replace(mark, branch=self.branch)
        self.outcomes: list[Outcome] = []
        self.restamped: dict[str, str] = {}  # files that were touched and not changed
        self.changed: set[str] = set()  # files whose anchors must all be judged again
        self.put_off: set[str] = set()  # and those of them that are left to a later pass
        self._verdicts: dict[tuple[CodeSnapshot | None, ...], Verdict] = {}
        if mark.branch != self.branch:
            self.put_off = self._paths_with_floors(mark.branch, self.branch, *self.switch.donors)

    def look_at(self, paths: Iterable[str] | None) -> None:
        """Find which of these anchored files have changed; None means all."""
        query = "SELECT path, stamp, digest FROM judged_files WHERE checkout_id = :checkout"
        rows = self._select(query if paths is None else f"{query} AND path {AMONG}", paths or ())
        for path, stamp, digest in rows:
            now = None if path in self.put_off else stamps.check(self.files.root, path, stamp, digest)
            if now is None:
                self.changed.add(path)
            elif now != stamp:
                self.restamped[path] = now
        self.put_off -= self.changed

    def load(self, anchor_ids: Iterable[str]) -> list[Anchor]:
        return load_anchors(self.db, self.checkout_id, (self.branch, *self.switch.donors), anchor_ids)

    def run(self, anchor_ids: Iterable[str] = ()) -> None:
        """Judge these anchors, and those of the changed files."""
        query = "SELECT anchor_id FROM main.placements WHERE checkout_id = :checkout AND"
        in_changed = self._select(f"{query} path {AMONG} UNION {query} home {AMONG}", self.changed)
        self.outcomes = [*map(self._judge, self.load({*anchor_ids, *(row[0] for row in in_changed)}))]
        for path in self.changed:
            self.files.watch(path)
        laid_floor = any(outcome.anchor.floor == floors.NO_FLOOR != outcome.floor for outcome in self.outcomes)
        if laid_floor or self.switch.donors:
            self.mark = replace(self.mark, tips=self.files.history.tips())

    @property
    def status_changes(self) -> list[StatusChange]:
        return [
            StatusChange(now.memory_id, now.anchor_id, before, now.status, now.reason, now.path, now.symbol)
            for outcome in self.outcomes
            if (before := outcome.anchor.placement["status"] if outcome.anchor.placement else "")
            != (now := outcome.placement).status
        ]

    def _judge(self, anchor: Anchor) -> Outcome:
        verdict = self._verdict(anchor)
        verdict, floor = floors.apply(anchor.floor, verdict, anchor.vouchings, self._awaited(anchor, verdict))
        placement = self._placement(anchor, verdict)
        self.files.watch(placement.path)
        self.files.watch(placement.home)
        if verdict.put_off:
            self.put_off.add(placement.path)
        return Outcome(anchor, verdict, placement, floor)

    def _awaited(self, anchor: Anchor, verdict: Verdict) -> str:
        is_lowered_now = anchor.floor.status == "ACTIVE" != verdict.status
        is_new_here = anchor.placement is None or self.switch.parted
        snapshot = anchor.snapshots[0]
        if is_lowered_now and is_new_here and verdict.region and self.files.is_behind(snapshot, verdict.region):
            return snapshot.commit
        return ""

    def _verdict(self, anchor: Anchor) -> Verdict:
        key = (anchor.floor.seen, *anchor.vouchings)
        if key not in self._verdicts:
            try:
                self._verdicts[key] = judge(anchor.snapshots, anchor.floor.seen, self.files)
            except TooSlow:
                self._verdicts[key] = verdicts.not_yet_sought()
        return self._verdicts[key]

    def _placement(self, anchor: Anchor, verdict: Verdict) -> Placement:
        last = anchor.last_known
        place: Place = verdict.region.place if verdict.region else last.place
        lines = verdict.region.lines if verdict.region else (last.line, last.end_line)
        candidates = [
            {"path": near.place.path, "symbol": near.place.symbol, "line": near.lines[0], "similarity": round(share, 2)}
            for near, share in verdict.candidates
        ]
        return Placement(
            self.checkout_id, anchor.id, anchor.memory_id, last.scope, verdict.status, verdict.confidence,
            verdict.reason, place.path, place.symbol, *lines, json.dumps(candidates), anchor.snapshots[0].path,
        )  # fmt: skip

    def _paths_with_floors(self, *keys: str) -> set[str]:
        query = f"""SELECT path FROM floors JOIN main.placements USING (checkout_id, anchor_id)
                    WHERE checkout_id = :checkout AND branch {AMONG}"""
        return {row[0] for row in self._select(query, keys)}

    def _select(self, query: str, among: Iterable[str]) -> list[sqlite3.Row]:
        return self.db.execute(query, {"checkout": self.checkout_id, "among": json.dumps(list(among))}).fetchall()
