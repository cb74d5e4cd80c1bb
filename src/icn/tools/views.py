"""How a memory and a symbol look in every reply, so that a stale memory is marked the same way everywhere."""

from __future__ import annotations

from typing import Any

from icn.code.model import Symbol
from icn.store.memories import Memory, Placement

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


def symbol_json(symbol: Symbol) -> dict[str, Any]:
    return {"path": symbol.path, "symbol": symbol.name, "line": symbol.line, "end_line": symbol.end_line}


def symbol_place(symbol: Symbol) -> str:
    return f"{symbol.path}:{symbol.line} {symbol.name}".rstrip()
