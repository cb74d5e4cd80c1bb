"""The steps of the cascade for code that has a name, a symbol or a file: at its place, and then elsewhere."""

from __future__ import annotations

from collections.abc import Sequence

from icn.anchors import verdicts
from icn.anchors.changes import Worktree
from icn.anchors.matching import fits_context, is_alike, is_doubtful, is_in_place, match_elsewhere, pick
from icn.anchors.model import CodeSnapshot
from icn.anchors.regions import Region
from icn.anchors.relocation import Relocation
from icn.anchors.verdicts import Verdict


def locate(snapshots: Sequence[CodeSnapshot], seen: CodeSnapshot | None, tree: Worktree) -> Verdict:
    last = seen or snapshots[0]
    if last.symbol and (file := tree.file(last.path)) and file.parsed is None:
        return verdicts.unreadable(last.path)
    in_place: list[tuple[CodeSnapshot, Region]] = []
    for snapshot in (*snapshots, *([seen] if seen else [])):
        file = tree.file(snapshot.path)
        if region := file and pick(snapshot, file, tree):
            if verdict := _intact(snapshots, region, tree):
                return verdict
            in_place.insert(0 if snapshot is seen else len(in_place), (snapshot, region))
            if (
                snapshot is snapshots[0]
                and len(snapshots) > 1
                and (seen or snapshot).place == snapshot.place
                and is_alike(snapshot, region)
            ):
                break  # it was edited where it is, so old code at an earlier place is only a twin
    if not in_place:
        return _gone(snapshots, last, tree)
    snapshot, region = in_place[0]
    if _newly_broken(snapshots[0], region):
        return verdicts.unparsable(region.place.path, region)
    if is_doubtful(snapshot, region, tree):
        elsewhere = _gone(snapshots, snapshot, tree)
        if elsewhere.region not in (None, region):
            return elsewhere
    return verdicts.changed(snapshots[0] if snapshot is seen else snapshot, region)


def _intact(snapshots: Sequence[CodeSnapshot], region: Region, tree: Worktree) -> Verdict | None:
    """None unless its text is that of a snapshot, give or take a rename."""
    matches = [(snapshot, found) for snapshot in snapshots if (found := match_elsewhere(snapshot, region, tree))]
    if not matches:
        return None
    matches = [(snapshot, found) for snapshot, found in matches if fits_context(snapshot, region)]
    if not matches:  # an error elsewhere can change what seems to hold it
        return verdicts.unparsable(region.place.path, region) if region.file.broke_since(snapshots[0]) else None
    snapshot, found = max(matches, key=lambda match: (match[1] == "same", match[0].place == region.place))
    if snapshot.errors != "in it" and region.is_broken and not snapshot.is_text:
        return verdicts.unparsable(region.place.path, region)
    matched = tuple(snapshot for snapshot, _ in matches)
    if found == "renamed":
        return verdicts.renamed(snapshot.place, region, matched)
    if is_in_place(snapshot, region):
        return verdicts.unchanged(region, matched)
    is_traced = snapshot.path != region.place.path and tree.history_traces(region, snapshot.path, needed=False)
    return verdicts.moved(snapshot.place, region, matched, is_traced=is_traced)


def _gone(snapshots: Sequence[CodeSnapshot], last: CodeSnapshot, tree: Worktree) -> Verdict:
    relocation = Relocation(last, snapshots, tree)
    region = relocation.home()
    region = region and relocation.original_of(region)
    verdict = _intact(snapshots, region, tree) if region and not relocation.is_impostor(region) else None
    file = tree.file(last.path)
    if file and file.has_errors:
        named = file.has_text(last.place.short_name)
        # An error can hide a symbol, or lift it out of its class.
        misread = region is not None and region.file is file and region.place.short_name == last.place.short_name
        if (misread or not verdict) and (file.broke_since(snapshots[0]) or (named and region is None)):
            return verdicts.unparsable(file.path)
    if region is None:
        return verdicts.orphaned(str(last.place), relocation.nearest())
    if verdict:
        return verdict
    if _newly_broken(snapshots[0], region):
        return verdicts.unparsable(region.place.path, region)
    return verdicts.drifted(last, region, relocation.likeness(region))


def _newly_broken(snapshot: CodeSnapshot, region: Region) -> bool:
    return snapshot.errors != "in it" and region.file.has_errors and region.is_near_error
