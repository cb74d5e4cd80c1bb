"""A second look at an ACTIVE verdict, for what a snapshot cannot say by itself.

Its text may have been corrected for other code. An earlier release noted no context in it, and another machine's
digest of its secrets cannot be read here: for those, the commit at which it was vouched for stands in.
"""

from __future__ import annotations

import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import datetime

from icn.anchors import verdicts
from icn.anchors.changes import FileChange, TreeChanges
from icn.anchors.context import is_same_context
from icn.anchors.fingerprints import digest
from icn.anchors.kinds import kind_of
from icn.anchors.matching import has_context, is_exported
from icn.anchors.model import CodeSnapshot
from icn.anchors.regions import Region
from icn.anchors.verdicts import Verdict
from icn.trust import hidden
from icn.trust.worktree_view import WorktreeView


def code_key(snapshot: CodeSnapshot) -> str:
    """Names the code of a snapshot, in an export too."""
    return digest([snapshot.content, snapshot.details, snapshot.context, snapshot.hidden])


def confirm(
    verdict: Verdict, vouched_at: Mapping[CodeSnapshot, str], outdated_at: Mapping[str, str], files: WorktreeView
) -> Verdict:
    """`outdated_at` has, by `code_key`, when the text was last corrected for other code."""
    region = verdict.region
    if verdict.status != "ACTIVE" or region is None or not verdict.matched:
        return verdict
    current = [it for it in verdict.matched if not outdated_at or vouched_at[it] > outdated_at.get(code_key(it), "")]
    if not current:
        return verdicts.corrected(region)
    standing = [it for it in current if not _is_replaced(it, vouched_at) and _holds(it, vouched_at[it], region, files)]
    if standing:
        return replace(verdict, matched=tuple(standing))
    if region.file.has_errors and current[0].errors == "none":
        return verdicts.unparsable(region.place.path, region)
    return verdicts.changed(current[0], region)


def _is_replaced(snapshot: CodeSnapshot, vouched_at: Mapping[CodeSnapshot, str]) -> bool:
    """It has no context, and the same code has since been vouched for with one."""
    later = (other for other, at in vouched_at.items() if other.context and at > vouched_at[snapshot])
    return not snapshot.context and any(other.content == snapshot.content for other in later)


def _holds(snapshot: CodeSnapshot, at: str, region: Region, files: WorktreeView) -> bool:
    sealed = hidden.is_unchanged(snapshot, region)
    knows_context = has_context(snapshot, region)
    if sealed is False or (knows_context and (sealed or not region.hidden)):
        return sealed is not False

    def differs(then: Region | None) -> bool:
        if then is None or then.file.data == region.file.data:
            return False
        has_context_changed = not (knows_context or is_same_context(then.context, region.context))
        return has_context_changed or (not sealed and then.hidden != region.hidden)

    if is_untouched(files.root, region.place.path, at) or not differs(_as_of(snapshot.commit, snapshot, files)):
        return True
    # What was vouched for may have been uncommitted, and have gone in together with the memory.
    shared_in = files.history.next_edit_with(snapshot.commit, snapshot.path, ".icn")
    return bool(shared_in and (then := _as_of(shared_in, snapshot, files)) and not differs(then))


def is_untouched(root: str, path: str, since: str) -> bool:
    with suppress(OSError):
        status = os.stat(f"{root}/{path}")
        return max(status.st_mtime, status.st_ctime) < datetime.fromisoformat(since).timestamp()
    return False


def _as_of(commit: str, snapshot: CodeSnapshot, files: WorktreeView) -> Region | None:
    """The vouched code in that commit. At another line, the file was not the one that was vouched for."""
    file = files.committed(commit, snapshot.path)
    if file is None:
        return None
    tree = TreeChanges({file.path: FileChange(file.path, file, file)})
    verdict = kind_of(snapshot.scope).locate([snapshot], None, tree)
    region = verdict.region if verdict.confidence == verdicts.UNCHANGED else None
    if region is None or (region.lines[0] != snapshot.line and not is_exported(snapshot)):
        return None
    return region if len(region.snapshot().namesakes) == len(snapshot.namesakes) else None
