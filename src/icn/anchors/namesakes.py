"""Pick a symbol out of those that share its dotted name: overloads, redefinitions, a getter and its setter.

An overload that was there beside it is never taken for it, whether it was changed or deleted.
"""

from __future__ import annotations

from icn.anchors.changes import Worktree
from icn.anchors.matching import match, recompute
from icn.anchors.model import CodeSnapshot
from icn.anchors.regions import Region, SourceFile
from icn.anchors.similarity import BAR, body_likeness, overload_likeness


def pick(snapshot: CodeSnapshot, file: SourceFile, tree: Worktree) -> Region | None:
    regions = file.by_name.get(snapshot.symbol, [])
    if len(regions) <= 1 and len(snapshot.namesakes) <= 1:
        return regions[0] if regions else None
    own = snapshot.signature
    same_signature = [region for region in regions if region.signature == own]
    is_redefined = len(same_signature) > max(snapshot.namesakes.count(own), 1)
    if is_redefined and same_signature[-1].block == same_signature[-2].block:
        return same_signature[-1]  # a new definition in the same block shadows the old
    if own and len(same_signature) == snapshot.namesakes.count(own) > 1:
        return same_signature[snapshot.namesakes[: snapshot.ordinal].count(own)]
    eligible = [region for region in regions if region.signature == own or region.signature not in snapshot.namesakes]
    likely = [region for region in eligible if match(snapshot, region)] or same_signature or eligible
    if len(likely) <= 1 or not snapshot.source:
        return min(likely, key=lambda region: abs(region.lines[0] - snapshot.line), default=None)
    if not same_signature:
        likely = [region for region in likely if not _was_sibling(snapshot, region, tree)] or likely
    vouched = recompute(snapshot, file.path)
    return max(likely, key=lambda region: overload_likeness(vouched, region.fingerprint))


def is_doubtful(snapshot: CodeSnapshot, region: Region, tree: Worktree) -> bool:
    """Whether the region may well be another overload, whose signature changed as this one left."""
    if len(snapshot.namesakes) < 2 or region.signature in snapshot.namesakes:
        return False
    return not is_alike(snapshot, region) or _was_sibling(snapshot, region, tree)


def is_alike(snapshot: CodeSnapshot, region: Region) -> bool:
    return not snapshot.source or body_likeness(recompute(snapshot, region.place.path), region.fingerprint) >= BAR


def _was_sibling(snapshot: CodeSnapshot, region: Region, tree: Worktree) -> bool:
    """When several signatures change at once, each overload's best fit depends on what the others were."""
    change = tree.changes(snapshot).files.get(region.place.path)
    was = change.earlier.get(region) if change else None
    return was is not None and was.signature != snapshot.signature and was.signature in snapshot.namesakes
