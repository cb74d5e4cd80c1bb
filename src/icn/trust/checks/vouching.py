"""Take the matches that `record` and `verify` tolerate, so that only a later one violates the rule."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from icn.anchors.model import CodeSnapshot
from icn.code.patterns.grammars import may_need_retry
from icn.code.patterns.searching import Searcher
from icn.store.events import Checking
from icn.store.placements import Placement
from icn.trust.checks.findings import RETRIED, Findings, Sighting
from icn.trust.checks.judging import search_files
from icn.workspace import Workspace

_SECONDS = 60.0  # a match that there was no time to find would later count as new


def checking(
    ws: Workspace,
    memory_id: str,
    forbid: str,
    require: str,
    applies_to: Sequence[str],
    code: Iterable[CodeSnapshot],
    earlier: Iterable[Sighting] = (),
) -> Checking:
    """The fact that gives a memory these patterns, for the tree as it is now.

    In a file that cannot be searched here, the `earlier` matches stay tolerated, or they would be new to everyone.
    """
    anchors = [Placement("", it.scope, it.path, it.symbol, it.line, it.end_line, "ACTIVE", 1.0, "") for it in code]
    findings = Findings(forbid, "", applies_to, anchors)
    if forbid:
        listed = set(ws.index.files() if findings.scopes else ())
        paths = listed.union(findings.anchored)
        search_files(str(ws.checkout.root), [findings], paths, Searcher(_SECONDS), listed.__contains__)
    unsearched = findings.unsearched
    tolerated = sorted([*findings.forbidden(), *(it for it in earlier if it[0] in unsearched)])
    tolerated += [RETRIED] if may_need_retry(forbid) or may_need_retry(require) else []
    return Checking(memory_id=memory_id, forbid=forbid, require=require, tolerated=tuple(tolerated))
