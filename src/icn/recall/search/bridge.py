"""Cross between the store and the index: from memories to their symbols, and from symbols to their memories.

The two are separate databases that share no ids, so each crossing is one query by path, name and lines.
"""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import NamedTuple

from icn.code.model import Symbol
from icn.store.kinds import KINDS, RULE_KINDS, SEVERITIES
from icn.workspace import Workspace


class Anchored(NamedTuple):
    symbol: Symbol
    memory_id: str
    weight: int  # 0 for low severity, up to 3 for critical
    is_rule: bool
    harvested: bool
    scope: str
    name: str  # of the symbol that it is anchored to

    @property
    def is_critical_rule(self) -> bool:
        return self.is_rule and SEVERITIES[self.weight] == "critical"


def has_anchors(ws: Workspace) -> bool:
    return ws.db.execute("SELECT 1 FROM placements LIMIT 1").fetchone() is not None


def rules_on(ws: Workspace, symbols: Sequence[Symbol]) -> list[Anchored]:
    """The live rules on these very symbols, or on spans inside them."""
    return _anchored(ws, symbols, RULE_KINDS, "p.symbol IN (place.name, '') AND p.scope != 'file'")


def memories_around(ws: Workspace, symbols: Sequence[Symbol]) -> list[Anchored]:
    """The live memories on these symbols, on what is inside them, and on the classes and files that hold them."""
    return _anchored(ws, symbols, KINDS, "1")


def _anchored(ws: Workspace, symbols: Sequence[Symbol], kinds: Sequence[str], condition: str) -> list[Anchored]:
    if not symbols or not has_anchors(ws):
        return []
    rows = ws.db.execute(
        f"""WITH place(number, path, name, line, end_line) AS MATERIALIZED (
                SELECT key, json_extract(value, '$[0]'), json_extract(value, '$[1]'), json_extract(value, '$[2]'),
                       json_extract(value, '$[3]') FROM json_each(:places))
            SELECT number, m.id, m.severity, m.kind, m.authority = 'harvested', p.scope, p.symbol
            FROM place CROSS JOIN placements p CROSS JOIN memories m
            WHERE p.checkout_id = :checkout AND p.path = place.path AND {condition} AND p.status != 'ORPHANED'
            AND (p.scope = 'file' OR p.line <= place.end_line AND p.end_line >= place.line)
            AND m.id = p.memory_id AND m.status = 'ACTIVE' AND +m.kind IN (SELECT value FROM json_each(:kinds))""",
        {
            "places": json.dumps([(symbol.path, symbol.name, symbol.line, symbol.end_line) for symbol in symbols]),
            "checkout": ws.checkout.id,
            "kinds": json.dumps(kinds),
        },
    )
    return [
        Anchored(symbols[number], memory_id, SEVERITIES.index(severity), kind in RULE_KINDS, *rest)
        for number, memory_id, severity, kind, *rest in rows
    ]
