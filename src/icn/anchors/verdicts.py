"""What the cascade says of an anchor, in the words that replies show."""

from __future__ import annotations

from icn.anchors.model import CodeSnapshot, Place
from icn.anchors.regions import Region
from icn.anchors.statuses import AnchorStatus
from icn.limits import MB, SOURCE_FILE_BYTES
from icn.records import dataclass

UNCHANGED, MOVED, RENAMED = 1.0, 0.9, 0.8
CHANGED = 0.5  # the place is certain and the claim is open
_BELOW_CERTAIN = 0.99


@dataclass(frozen=True, slots=True)
class Verdict:
    status: AnchorStatus
    confidence: float
    reason: str
    region: Region | None = None  # where the code is now
    matched: tuple[CodeSnapshot, ...] = ()  # the vouched snapshots that it equals
    provisional: bool = False  # nothing can be said yet, so this verdict leaves no trace
    put_off: bool = False  # it can change while the code does not, so the next pass must ask again
    candidates: tuple[tuple[Region, float], ...] = ()  # an orphan's nearest, with their likeness


def unchanged(region: Region, matched: tuple[CodeSnapshot, ...]) -> Verdict:
    return Verdict("ACTIVE", UNCHANGED, "unchanged", region, matched)


def moved(origin: Place, region: Region, matched: tuple[CodeSnapshot, ...], *, is_traced: bool = False) -> Verdict:
    reason = f"moved from {origin}" + (", as git blame confirms" if is_traced else "")
    return Verdict("ACTIVE", MOVED, reason, region, matched)


def renamed(origin: Place, region: Region, matched: tuple[CodeSnapshot, ...]) -> Verdict:
    reason = "only parameters or locals were renamed" if origin == region.place else f"renamed from {origin}"
    return Verdict("ACTIVE", RENAMED, reason, region, matched)


def changed(snapshot: CodeSnapshot, region: Region) -> Verdict:
    if not (snapshot.source or snapshot.content):
        return Verdict("NEEDS_REVIEW", CHANGED, "it was pinned or imported here, and nobody has verified it", region)
    origin = "" if region.place == snapshot.place else f"; it was {snapshot.place}"
    return Verdict("NEEDS_REVIEW", CHANGED, f"the code changed since it was recorded or verified{origin}", region)


def same_for_callers(snapshot: CodeSnapshot, region: Region) -> Verdict:
    return Verdict("ACTIVE", RENAMED, "only type hints or the wording of messages changed", region, (snapshot,))


def corrected(region: Region) -> Verdict:
    return Verdict("NEEDS_REVIEW", CHANGED, "its text was corrected for other code than this", region)


def drifted(snapshot: CodeSnapshot, region: Region, likeness: float) -> Verdict:
    likeness = min(round(likeness, 2), _BELOW_CERTAIN)
    return Verdict("DRIFTED", likeness, f"{snapshot.place} is gone; this is the most like it ({likeness:.0%})", region)


def unparsable(path: str, region: Region | None = None) -> Verdict:
    return Verdict("NEEDS_REVIEW", CHANGED, f"{path} does not parse just now (syntax error)", region, provisional=True)


def unreadable(path: str) -> Verdict:
    reason = f"{path} cannot be read as source just now (binary, locked or over {SOURCE_FILE_BYTES // MB} MB)"
    return Verdict("NEEDS_REVIEW", CHANGED, reason, provisional=True)


def refused(path: str) -> Verdict:
    from icn.code.bounded import Overrun  # late: it brings the workers

    reason = f"{path} is skipped until it changes: {Overrun()}"
    return Verdict("NEEDS_REVIEW", CHANGED, reason, provisional=True)


def too_new() -> Verdict:
    reason = "a newer version of ICN made this anchor, and this one cannot judge it; upgrade ICN"
    return Verdict("NEEDS_REVIEW", CHANGED, reason, provisional=True, put_off=True)


def not_yet_sought() -> Verdict:
    reason = "no longer at its place; the next call will look for it"
    return Verdict("NEEDS_REVIEW", CHANGED, reason, provisional=True, put_off=True)


def orphaned(what: str, candidates: list[tuple[Region, float]]) -> Verdict:
    nearest = ", ".join(f"{region.place} ({likeness:.0%})" for region, likeness in candidates[:3])
    reason = f"{what} is gone; nearest: {nearest}" if nearest else f"{what} is gone, and nothing new resembles it"
    return Verdict("ORPHANED", 0.0, reason, candidates=tuple(candidates))
