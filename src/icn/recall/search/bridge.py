"""Cross between the store and the index: from memories to their symbols, and from symbols to their memories.

The two are separate databases that share no ids, so each crossing is one query by path, name and lines.
"""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from icn.code.facts import id_range
from icn.code.model import Symbol
from icn.recall.search import weights
from icn.recall.search.query import Query
from icn.store.kinds import KINDS, RULE_KINDS, SEVERITIES
from icn.store.memories import Memory, Placement
from icn.workspace import Workspace

_ANCHORS_LIFTED_IN_FULL = 3  # a memory on more code than that says less about each piece
_MOST_ANCHORS_LIFTED = 10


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


def lifted_symbols(ws: Workspace, memories: Iterable[Memory], matches: Mapping[str, float]) -> dict[int, float]:
    """By symbol id, how well its best memory matches. Squared, so that one shared word lifts next to nothing."""
    lifted: dict[int, float] = {}
    for memory in memories:
        lift = matches[memory.id] ** 2 * min(1, _ANCHORS_LIFTED_IN_FULL / max(1, len(memory.anchors)))
        lift *= weights.HARVESTED_SHARE if memory.authority == "harvested" else 1
        for anchor in memory.anchors[:_MOST_ANCHORS_LIFTED]:
            if anchor.status != "ORPHANED" and (symbol_id := _symbol_under(ws, anchor)) is not None:
                share = 1 if anchor.status == "ACTIVE" else weights.UNVERIFIED_SHARE
                lifted[symbol_id] = max(lifted.get(symbol_id, 0), lift * share)
    return lifted


def on_unindexed_code(ws: Workspace, query: Query) -> list[str]:
    """Live memories on code that the question names and the index cannot give: it is deleted, or not read yet."""
    rows = ws.db.execute(
        f"""SELECT memory_id, path, symbol FROM placements p CROSS JOIN memories m ON m.id = memory_id
            WHERE checkout_id = ? {"AND p.status = 'ORPHANED'" * ws.index.ready} AND m.status = 'ACTIVE'""",
        (ws.checkout.id,),
    )
    names = {query.subject, *(name for name, weight in query.names.items() if weight == 1)} - {""}
    endings = tuple(f"/{path}" for path in query.paths)
    return [
        memory_id
        for memory_id, path, symbol in rows
        if symbol in names or symbol.rpartition(".")[2] in names or f"/{path}".endswith(endings)
    ]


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


def _symbol_under(ws: Workspace, anchor: Placement) -> int | None:
    file = ws.index.db.execute("SELECT id FROM files WHERE path = ?", (anchor.path,)).fetchone()
    if file is None:
        return None
    top, last = id_range(file[0])
    innermost = ws.index.db.execute(
        """SELECT id FROM symbols WHERE id > ? AND id <= ? AND line <= ? AND end_line >= ? AND ? IN (name, '')
           ORDER BY end_line - line LIMIT 1""",
        (top, last, anchor.line, anchor.line, anchor.symbol if anchor.scope == "symbol" else ""),
    ).fetchone()
    if innermost and anchor.scope != "file":
        return int(innermost[0])
    return None if anchor.scope == "symbol" else top
