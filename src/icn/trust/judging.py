"""One pass of the cascade over some anchors of a checkout. It only reads; `saving` writes what it found."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import field
from functools import cache

from icn.anchors.cascade import judge
from icn.anchors.kinds import kind_of
from icn.anchors.model import CodeSnapshot
from icn.anchors.statuses import AnchorStatus
from icn.anchors.verdicts import Verdict, not_yet_sought, same_for_callers
from icn.records import dataclass
from icn.repo import gitdir
from icn.store import verdicts, vouchings
from icn.store.connection import Store
from icn.store.placements import NO_MEMORY, Candidate, Placement
from icn.store.verdicts import Judged
from icn.trust import ratchet
from icn.trust.confirming import confirm
from icn.trust.ratchet import NO_FLOOR, Floor
from icn.trust.worktree_view import TooSlow, WorktreeView
from icn.worktree import stamps


@dataclass(slots=True)
class Anchor:
    id: str
    memory_id: str
    vouchings: dict[CodeSnapshot, int]  # the latest `seq` of each snapshot, newest snapshot first
    floor: Floor = NO_FLOOR
    saved: Judged | None = None  # its last verdict here
    vouched_at: dict[CodeSnapshot, str] = field(default_factory=dict)  # the latest time for each snapshot
    outdated_at: dict[str, str] = field(default_factory=dict)  # see `confirm`

    @property
    def snapshots(self) -> list[CodeSnapshot]:
        return list(self.vouchings)

    @property
    def last_known(self) -> CodeSnapshot:
        return self.floor.seen or self.snapshots[0]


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
    judged: Judged
    floor: Floor


class Judging:
    def __init__(self, store: Store, branch: str, files: WorktreeView) -> None:
        self.store = store
        self.files = files
        self.before = verdicts.progress(store)
        self.branch = ratchet.branch_key(branch, files)
        self.switch = ratchet.switch(store, self.before, self.branch, files)
        self.progress = self.before._replace(branch=self.branch)
        self.outcomes: list[Outcome] = []
        self.restamped: dict[str, str] = {}  # files that were touched and not changed
        self.changed: set[str] = set()  # files whose anchors must all be judged again
        self.put_off: set[str] = set()  # and those of them that are left to a later pass
        self._verdicts: dict[tuple[CodeSnapshot | None, ...], Verdict] = {}
        if self.before.branch != self.branch:
            self.put_off = verdicts.paths_with_floors(store, (self.before.branch, self.branch, *self.switch.donors))

    def look_at(self, paths: Iterable[str] | None) -> None:
        """Find which of these anchored files have changed; None means all."""
        for path, (stamp, digest) in verdicts.judged_files(self.store, paths).items():
            now = None if path in self.put_off else stamps.check(self.files.root, path, stamp, digest)
            if now is None:
                self.changed.add(path)
            elif now != stamp:
                self.restamped[path] = now
        self.put_off -= self.changed

    def load(self, anchor_ids: Iterable[str]) -> list[Anchor]:
        """Those that are not retired. This branch's floor counts before one that it takes over."""
        read_snapshot = cache(CodeSnapshot.from_json)
        anchors: dict[str, Anchor] = {}
        for it in vouchings.of_anchors(self.store, anchor_ids):
            seqs = anchors.setdefault(it.anchor_id, Anchor(it.anchor_id, it.memory_id, {})).vouchings
            snapshot = read_snapshot(it.data)
            seqs[snapshot] = max(it.seq, seqs.get(snapshot, 0))
            anchors[it.anchor_id].vouched_at.setdefault(snapshot, it.at)
        outdated = vouchings.outdated(self.store, {anchor.memory_id for anchor in anchors.values()})
        for anchor in anchors.values():
            anchor.outdated_at = outdated.get(anchor.memory_id, {})
        for branch in reversed((self.branch, *self.switch.donors)):
            for anchor_id, floor in verdicts.floors(self.store, branch, anchors).items():
                anchors[anchor_id].floor = Floor(*floor[:-1], read_snapshot(floor.seen) if floor.seen else None)
        for anchor_id, saved in verdicts.saved(self.store, anchors).items():
            anchors[anchor_id].saved = saved
        return list(anchors.values())

    def run(self, anchor_ids: Iterable[str] = ()) -> None:
        """Judge these anchors, and those of the changed files."""
        wanted = {*anchor_ids, *verdicts.anchors_watching(self.store, self.changed)}
        self.outcomes = [*map(self._judge, self.load(wanted))]
        for path in self.changed:
            self.files.watch(path)
        laid_floor = any(outcome.anchor.floor == NO_FLOOR != outcome.floor for outcome in self.outcomes)
        if laid_floor or self.switch.donors:
            tips = gitdir.branch_tips(self.files.root) or self.files.history.tips()  # a hook is spared importing git
            self.progress = self.progress._replace(tips=tips)

    @property
    def status_changes(self) -> list[StatusChange]:
        return [
            StatusChange(it.anchor.memory_id, now.anchor_id, before, now.status, now.reason, now.path, now.symbol)
            for it in self.outcomes
            if (before := it.anchor.saved.placement.status if it.anchor.saved else "")
            != (now := it.judged.placement).status
            and it.anchor.memory_id != NO_MEMORY
        ]

    def _judge(self, anchor: Anchor) -> Outcome:
        verdict = self._verdict(anchor)
        if anchor.memory_id == NO_MEMORY:
            verdict = _as_its_callers_see_it(anchor.snapshots[0], verdict)
        verdict = confirm(verdict, anchor.vouched_at, anchor.outdated_at, self.files)
        if anchor.memory_id == NO_MEMORY:  # no ratchet: undoing the edit ends the doubt
            placement, floor = _dependency_placement(anchor, verdict), NO_FLOOR
        else:
            verdict, floor = ratchet.apply(anchor.floor, verdict, anchor.vouchings, self._awaited(anchor, verdict))
            placement = _placement(anchor, verdict)
        path, home = kind_of(placement.scope).watched(placement, anchor.snapshots[0])
        self.files.watch(path)
        self.files.watch(home)
        if verdict.put_off:
            self.put_off.add(path)
        candidates = [
            Candidate(near.place.path, near.place.symbol, near.lines[0], round(share, 2))
            for near, share in verdict.candidates
        ]
        matched = " ".join(sorted({snapshot.content for snapshot in verdict.matched}))
        return Outcome(anchor, Judged(placement, anchor.memory_id, home, candidates, matched), floor)

    def _awaited(self, anchor: Anchor, verdict: Verdict) -> str:
        is_lowered_now = anchor.floor.status == "ACTIVE" != verdict.status
        is_new_here = anchor.saved is None or self.switch.parted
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
                self._verdicts[key] = not_yet_sought()
        return self._verdicts[key]


def _as_its_callers_see_it(snapshot: CodeSnapshot, verdict: Verdict) -> Verdict:
    if verdict.status == "ACTIVE" or verdict.provisional or verdict.region is None:
        return verdict
    from icn.anchors.behaviour import behaves_the_same  # late, since most hooks never get here

    return same_for_callers(snapshot, verdict.region) if behaves_the_same(snapshot, verdict.region) else verdict


def _dependency_placement(anchor: Anchor, verdict: Verdict) -> Placement:
    """A file that is half written casts no doubt on all that leans on it."""
    if not verdict.provisional:
        return _placement(anchor, verdict)
    return anchor.saved.placement if anchor.saved else _placement(anchor, verdict)._replace(status="ACTIVE")


def _placement(anchor: Anchor, verdict: Verdict) -> Placement:
    last, region = anchor.last_known, verdict.region
    place, lines = (region.place, region.lines) if region else (last.place, (last.line, last.end_line))
    return Placement(
        anchor.id, last.scope, place.path, place.symbol, *lines, verdict.status, verdict.confidence, verdict.reason
    )
