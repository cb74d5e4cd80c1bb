"""How a memory and a symbol look in every reply, so that a stale memory is marked the same way everywhere."""

from __future__ import annotations

from typing import Any

from icn.code.model import Symbol
from icn.store.memories import Memory, Placement
from icn.tools.reply import one_line

_MOST_ANCHORS_IN_JSON = 200


def memory_json(memory: Memory) -> dict[str, Any]:
    """Everything but the body."""
    optional = {"context": memory.context, "origin": memory.origin, "overrules": memory.overrules}
    return {
        "id": memory.id,
        "kind": memory.kind,
        "title": memory.title,
        "severity": memory.severity,
        "status": memory.status,
        "authority": memory.authority,
        "anchor_status": memory.anchor_status,
        "anchors": [anchor_json(anchor) for anchor in memory.anchors[:_MOST_ANCHORS_IN_JSON]],
        "created_at": memory.created_at,
        **{key: value for key, value in optional.items() if value},
    }


def anchor_json(anchor: Placement) -> dict[str, Any]:
    return {
        "path": anchor.path,
        "symbol": anchor.symbol or None,
        "line": anchor.line,
        "end_line": anchor.end_line,
        "status": anchor.status,
        "confidence": round(anchor.confidence, 3),
        "reason": anchor.reason,
    }


def memory_line(memory: Memory, *, place: bool = True, context: bool = False, most_places: int = 2) -> str:
    """One line: `[id] high warning, NEEDS_REVIEW: title @ path:line symbol`. Leave `place` out under its own code."""
    marks = [f"{memory.severity} {memory.kind}", memory.anchor_status if memory.is_live else memory.status]
    if memory.authority != "agent":
        marks.append(f"{memory.authority} from {one_line(memory.origin, 60)}" if memory.origin else memory.authority)
    if memory.overrules:
        marks.append(f"overrules a human's [{memory.overrules}]")
    line = f"[{memory.id}] {', '.join(marks)}: {one_line(memory.title)}"
    if context and memory.context:
        line += f" (from: {one_line(memory.context, 120)})"
    if place and memory.anchors:
        worst_first = sorted(memory.anchors, key=lambda anchor: anchor.status == "ACTIVE")
        others = len(worst_first) - most_places
        line += f" @ {', '.join(map(anchor_place, worst_first[:most_places]))}"
        line += f" and {others} more" if others > 0 else ""
    return line


def anchor_place(anchor: Placement) -> str:
    if anchor.scope == "file":
        return anchor.path
    if anchor.scope == "span":
        return f"{anchor.path}:{anchor.line}-{anchor.end_line}"
    return f"{anchor.path}:{anchor.line} {anchor.symbol}"


def symbol_json(symbol: Symbol) -> dict[str, Any]:
    return {"path": symbol.path, "symbol": symbol.name, "line": symbol.line, "end_line": symbol.end_line}


def symbol_place(symbol: Symbol) -> str:
    return f"{symbol.path}:{symbol.line} {symbol.name}".rstrip()
