"""How `why` and `history` name the code that they are about, so that deleted code is never shown as present."""

from __future__ import annotations

from typing import Any

from icn.knowledge import tombstones
from icn.recall.subject import Subject
from icn.tools.reply import Page
from icn.tools.views import symbol_json, symbol_place
from icn.workspace import Workspace

SHORT_COMMIT = 10
_MOST_PAST_CALLERS = 10


def write_subject(page: Page, subject: Subject) -> dict[str, Any]:
    """Returns the same as JSON."""
    symbol = subject.symbol
    line = symbol_place(symbol) if symbol.name else symbol.path
    data: dict[str, Any] = {**symbol_json(symbol), "deleted": subject.tombstone is not None}
    if subject.formerly:
        line += f" (formerly {subject.formerly})"
        data["formerly"] = str(subject.formerly)
    if subject.tombstone:
        commit = subject.removed_in[:SHORT_COMMIT]
        line += f": deleted in {commit}" if commit else ": deleted from the working tree, by no commit on this branch"
        data["removed_in"] = subject.removed_in or None
    page.line(line, priority=200)
    return data


def write_past_callers(page: Page, ws: Workspace, subject: Subject) -> list[dict[str, Any]]:
    edges = [edge for edge in tombstones.dated_edges(ws, subject.place) if edge.status == "HISTORICAL"]
    lines = [
        f"- {edge.source}" + (f" (until {edge.valid_until_commit[:SHORT_COMMIT]})" if edge.valid_until_commit else "")
        for edge in edges[:_MOST_PAST_CALLERS]
    ]
    page.section("No longer used by:", lines, noun="past callers", total=len(edges), priority=-1)
    return [
        {
            "kind": edge.kind,
            "path": edge.source.path,
            "symbol": edge.source.symbol or None,
            "status": edge.status,
            "valid_from_commit": edge.valid_from_commit or None,
            "valid_until_commit": edge.valid_until_commit or None,
        }
        for edge in edges[:_MOST_PAST_CALLERS]
    ]
