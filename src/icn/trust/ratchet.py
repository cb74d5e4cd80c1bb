"""Trust only ratchets down: on one branch of one checkout, no edit gives back the trust that an edit took away.

Otherwise a change and its undoing would leave no sign that the claim was ever in doubt. Only a later vouching
for the very code that is there now lifts a floor.

A new or renamed branch takes over the floors of the one it came from, or `git switch -c` would restore trust. A
branch that was there already has its own. Each detached commit stands alone, so a bisect leaves no trace.
"""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from icn.anchors.model import CodeSnapshot
from icn.anchors.statuses import BEST_TO_WORST, AnchorStatus
from icn.anchors.verdicts import Verdict
from icn.records import dataclass
from icn.store import verdicts
from icn.store.connection import Store
from icn.store.verdicts import Progress

if TYPE_CHECKING:
    from icn.trust.worktree_view import WorktreeView

DETACHED = ":"  # before a commit; no branch's name has one


@dataclass(frozen=True, slots=True)
class Floor:
    status: AnchorStatus = "ACTIVE"
    confidence: float = 1.0
    reason: str = ""
    vouching_seq: int = 0  # the anchor's latest vouching when it was first lowered
    # The commit of the vouching, if this branch has never had the vouched code and has only the code from before it.
    # When a merge brings that code, it is arriving here and not coming back.
    awaits: str = ""
    seen: CodeSnapshot | None = None  # the code last seen, if it is not a vouched snapshot at its own place


NO_FLOOR = Floor()


def apply(floor: Floor, verdict: Verdict, vouchings: dict[CodeSnapshot, int], awaits: str) -> tuple[Verdict, Floor]:
    """The verdict to show, and the floor to keep. `vouchings` has each snapshot's latest `seq`, newest first."""
    if verdict.region is None or verdict.provisional:
        return _no_higher(verdict, floor), floor
    seen = _seen(verdict, next(iter(vouchings)))
    if verdict.status == "ACTIVE":
        verified_since = any(vouchings[snapshot] > floor.vouching_seq for snapshot in verdict.matched)
        if floor.status == "ACTIVE" or verified_since or floor.awaits:
            return verdict, Floor(seen=seen)
        verdict = replace(verdict, reason="the code changed and was then reverted; verify it to trust it again")
    elif floor.status == "ACTIVE":
        floor = replace(floor, vouching_seq=max(vouchings.values()), awaits=awaits)
    verdict = _no_higher(verdict, floor)
    if seen and floor.seen and (seen.place, seen.source) == (floor.seen.place, floor.seen.source) and floor.reason:
        verdict = replace(verdict, reason=floor.reason)  # nothing has happened since
    return verdict, Floor(verdict.status, verdict.confidence, verdict.reason, floor.vouching_seq, floor.awaits, seen)


def _no_higher(verdict: Verdict, floor: Floor) -> Verdict:
    if BEST_TO_WORST.index(floor.status) > BEST_TO_WORST.index(verdict.status):
        return replace(verdict, status=floor.status, confidence=floor.confidence)
    return verdict


def _seen(verdict: Verdict, newest: CodeSnapshot) -> CodeSnapshot | None:
    assert verdict.region
    if any(snapshot.place == verdict.region.place for snapshot in verdict.matched):
        return None
    # What counts as new code is still measured from the vouching.
    return replace(verdict.region.snapshot(), commit=newest.commit, twins=newest.twins)


@dataclass(frozen=True, slots=True)
class Switch:
    donors: tuple[str, ...] = ()  # branches whose floors this one takes over
    ended: tuple[str, ...] = ()  # branches that have floors and are no more
    parted: bool = False  # this one lacks some of the commits of the last


def branch_key(branch: str, files: WorktreeView) -> str:
    return branch or (f"{DETACHED}{files.history.head}" if files.history.head else "")


def switch(store: Store, last: Progress, key: str, files: WorktreeView) -> Switch:
    if not last.revision or key == last.branch:
        return Switch()
    history, tips = files.history, files.history.tips()
    with_floors = verdicts.branches_with_floors(store)
    ended = [name for name in with_floors if name != key and name not in tips]

    def leads_here(name: str) -> bool:
        tip = tips.get(name) or last.tips.get(name) or name.partition(DETACHED)[2]
        return not tip or history.contains(tip)  # with no tip, it was before the first commit

    is_bisecting = key.startswith(DETACHED) and last.branch.startswith(DETACHED) and history.head_is_on_a_branch()
    is_new = key not in last.tips and not is_bisecting
    sources = [name for name in with_floors if is_new and (name == last.branch or name in ended)]
    return Switch(tuple(filter(leads_here, sources)), tuple(ended), not leads_here(last.branch))
