"""The JSON of a memory and of a place in the code, made here for every reply, so that no reply omits a doubt."""

from __future__ import annotations

from typing import TYPE_CHECKING

from icn.recall.wording import one_line

if TYPE_CHECKING:
    from icn.code.model import Symbol
    from icn.code.usages import Usage
    from icn.store.checks import Check
    from icn.store.memories import Memory
    from icn.store.placements import Placement
    from icn.tools import shapes

SHORT_COMMIT = 10
_MOST_ANCHORS = 200
_MOST_LINES = 5
_MOST_MATCHES = 50


def headline_json(memory: Memory) -> shapes.Headline:
    return {
        "id": memory.id,
        "kind": memory.kind,
        "title": memory.title,
        "severity": memory.severity,
        "anchor_status": memory.anchor_status,
        "changed_dependencies": [{"path": it.path, "symbol": it.symbol} for it in memory.changed_dependencies],
        "applies_to": memory.applies_to,
    }


def memory_json(memory: Memory) -> shapes.Memory:
    remarks: shapes.Remarks = {}
    if memory.context:
        remarks["context"] = memory.context
    if memory.origin:
        remarks["origin"] = memory.origin
    if memory.check:
        remarks["check"] = check_json(memory.check)
    if memory.overrules:
        remarks["overrules"] = memory.overrules
    if memory.other_branch:
        remarks["other_branch"] = memory.other_branch
    if memory.changed_packages:
        remarks["changed_packages"] = [
            {"package": name, "recorded": then, "now": now} for name, then, now in memory.changed_packages
        ]
    return {
        **headline_json(memory),
        "status": memory.status,
        "authority": memory.authority,
        "anchors": [*map(anchor_json, memory.anchors[:_MOST_ANCHORS])],
        "created_at": memory.created_at,
        **remarks,
    }


def check_json(check: Check) -> shapes.RuleCheck:
    return {
        "status": check.status,
        "violations": [{"path": path, "line": line} for path, line in check.violations[:_MOST_MATCHES]],
        "tolerated": [{"path": path, "line": line} for path, line in check.tolerated[:_MOST_MATCHES]],
        "forbid": check.forbid or None,
        "require": check.require or None,
        "reason": check.reason,
    }


def anchor_json(anchor: Placement) -> shapes.Anchor:
    place = place_json(anchor.path, anchor.symbol or None, anchor.line, anchor.end_line)
    return {**place, "status": anchor.status, "confidence": round(anchor.confidence, 3), "reason": anchor.reason}


def place_json(path: str, symbol: str | None, line: int, end_line: int) -> shapes.Place:
    return {"path": path, "symbol": symbol, "line": line, "end_line": end_line}


def symbol_json(symbol: Symbol) -> shapes.Place:
    return place_json(symbol.path, symbol.name, symbol.line, symbol.end_line)


def symbol_place(symbol: Symbol) -> str:
    return f"{symbol.path}:{symbol.line} {symbol.name}".rstrip()


def with_certainty(place: str, certain: bool, observed: bool) -> str:
    """A caller, callee or test, with how ICN knows of it."""
    if observed:
        return f"{place} (observed{'' if certain else ', indirectly'})"
    return place if certain else f"maybe {place}"


def usage_json(usage: Usage) -> shapes.Usage:
    return {**symbol_json(usage.symbol), "lines": usage.lines[:_MOST_LINES]}


def usage_text(usage: Usage) -> str:
    lines = ",".join(map(str, usage.lines[:_MOST_LINES])) + ",…" * (len(usage.lines) > _MOST_LINES)
    return f"{usage.symbol.path}:{lines} {one_line(usage.symbol.name, 80) or '(top level)'}"
