"""Judge an anchor against the code as it is now, cheapest step first.

It compares with the code that someone vouched for, never with what it saw last: otherwise the second pass would
find a perfect match, and a change that nobody had read would pass for checked. What it saw last only tells it
where to look. Git, the database and the only-lower rule are the caller's business.
"""

from __future__ import annotations

from collections.abc import Sequence

from icn.anchors import verdicts
from icn.anchors.changes import Worktree
from icn.anchors.kinds import all_kinds, kind_of
from icn.anchors.model import CodeSnapshot
from icn.anchors.verdicts import Verdict


def judge(snapshots: Sequence[CodeSnapshot], seen: CodeSnapshot | None, tree: Worktree) -> Verdict:
    """`snapshots` are the vouched ones, newest first. `seen` is the code when last seen, if it was none of them."""
    last = seen or snapshots[0]
    if not all(map(_is_understood, snapshots)):
        return verdicts.too_new()
    file = tree.file(last.path)
    if file is None and tree.exists(last.path):
        return verdicts.unreadable(last.path)
    if file and file.is_refused:
        return verdicts.refused(last.path)
    return kind_of(last.scope).locate(snapshots, seen, tree)


def _is_understood(snapshot: CodeSnapshot) -> bool:
    """What a newer version wrote may mean that equal code is not enough."""
    return snapshot.scope in all_kinds() and not snapshot.unknown
