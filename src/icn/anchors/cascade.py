"""Judge an anchor against the code as it is now, cheapest step first.

It compares with the code that someone vouched for, never with what it saw last: otherwise the second pass would
find a perfect match, and a change that nobody had read would pass for checked. What it saw last only tells it
where to look. Git, the database and the rule that trust only goes down are the caller's business.
"""

from __future__ import annotations

from collections.abc import Sequence

from icn.anchors import verdicts
from icn.anchors.changes import TreeChanges, Worktree
from icn.anchors.kinds import all_kinds, kind_of
from icn.anchors.model import CodeSnapshot
from icn.anchors.regions import Region, SourceFile
from icn.anchors.verdicts import Verdict


def judge(snapshots: Sequence[CodeSnapshot], seen: CodeSnapshot | None, tree: Worktree) -> Verdict:
    """`snapshots` are the vouched ones, newest first. `seen` is the code when last seen, if it was none of them."""
    last = seen or snapshots[0]
    if not all(map(_is_understood, snapshots)):
        return verdicts.too_new()
    if snapshots[0].is_text:
        tree = _AsText(tree)
    file = tree.file(last.path)
    if file is None and tree.exists(last.path):
        return verdicts.unreadable(last.path)
    if file and file.is_refused:
        return verdicts.refused(last.path)
    return kind_of(last.scope).locate(snapshots, seen, tree)


class _AsText:
    """Lines that were vouched for as text stay text when their file gains a grammar, whose gaps must flag nothing."""

    def __init__(self, tree: Worktree) -> None:
        self._tree = tree

    def file(self, path: str) -> SourceFile | None:
        file = self._tree.file(path)
        return file and file.as_text

    def exists(self, path: str) -> bool:
        return self._tree.exists(path)

    def changes(self, snapshot: CodeSnapshot) -> TreeChanges:
        return self._tree.changes(snapshot)

    def successor(self, snapshot: CodeSnapshot) -> SourceFile | None:
        file = self._tree.successor(snapshot)
        return file and file.as_text

    def history_traces(self, region: Region, old_path: str, *, needed: bool) -> bool:
        return self._tree.history_traces(region, old_path, needed=needed)


def _is_understood(snapshot: CodeSnapshot) -> bool:
    """What a newer version wrote may mean that equal code is not enough."""
    return snapshot.scope in all_kinds() and not snapshot.unknown
