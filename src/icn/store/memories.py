"""Read memories, each with the verdict on its anchors in this checkout.

An anchor that has no verdict here is reported as needing review, so a memory is never trusted by default.
"""

from __future__ import annotations

import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from icn.anchors.model import BEST_TO_WORST, AnchorStatus, CodeSnapshot
from icn.errors import IcnError
from icn.store.kinds import RULE_KINDS, SEVERITIES

if TYPE_CHECKING:
    from icn.code.model import Symbol
    from icn.workspace import Workspace

_AMONG = "IN (SELECT value FROM json_each(:ids))"
# However many times it was superseded since: a second step must not hide the disagreement.
_OVERRULED = """
    CASE WHEN m.authority != 'human' AND EXISTS (SELECT 1 FROM links WHERE source = m.id AND kind = 'SUPERSEDES') THEN (
        WITH RECURSIVE earlier(id) AS (
            SELECT m.id UNION SELECT target FROM earlier JOIN links ON source = earlier.id AND kind = 'SUPERSEDES')
        SELECT old.id FROM earlier CROSS JOIN memories old ON old.id = earlier.id WHERE old.authority = 'human'
    ) END"""


@dataclass(frozen=True, slots=True)
class Placement:
    anchor_id: str
    scope: str  # symbol, span or file
    path: str
    symbol: str
    line: int
    end_line: int
    status: AnchorStatus
    confidence: float
    reason: str


@dataclass(frozen=True, slots=True)
class Memory:
    id: str
    kind: str
    title: str
    body: str
    severity: str
    status: str
    authority: str
    origin: str
    created_at: str
    updated_at: str
    parent_id: str
    context: str  # the title of the summary that it was recorded under
    overrules: str  # the id of a human's memory that this one superseded without a human's authority
    unresolved: tuple[str, ...]
    anchors: tuple[Placement, ...]

    @property
    def is_live(self) -> bool:
        return self.status == "ACTIVE"

    @property
    def is_rule(self) -> bool:
        return self.kind in RULE_KINDS

    @property
    def weight(self) -> int:
        """0 for low severity, up to 3 for critical."""
        return SEVERITIES.index(self.severity)

    @property
    def anchor_status(self) -> str:
        statuses = [anchor.status for anchor in self.anchors]
        return max(statuses, key=BEST_TO_WORST.index) if statuses else "UNANCHORED"


def load(ws: Workspace, ids: Iterable[str]) -> list[Memory]:
    """Those of the ids that exist, once each, in the order given."""
    wanted = list(dict.fromkeys(ids))
    arguments = {"ids": json.dumps(wanted), "checkout": ws.checkout.id}
    anchors = _placements(ws.db, arguments)
    rows = ws.db.execute(
        f"""SELECT m.id, m.kind, m.title, m.body, m.severity, m.status, m.authority, m.origin, m.created_at,
                   m.updated_at, m.parent_id, coalesce(parent.title, ''),
                   coalesce({_OVERRULED}, ''), m.unresolved
            FROM memories m LEFT JOIN memories parent ON parent.id = m.parent_id WHERE m.id {_AMONG}""",
        arguments,
    )
    found = {row[0]: Memory(*row[:-1], tuple(json.loads(row[-1])), tuple(anchors[row[0]])) for row in rows}  # type: ignore[call-arg]
    return [found[memory_id] for memory_id in wanted if memory_id in found]


def get(ws: Workspace, id_or_prefix: str) -> Memory:
    if not id_or_prefix.strip():
        raise IcnError('Give memory_id: an id, or the start of one. memory(action="list") shows ids.')
    ids = ids_starting_with(ws, id_or_prefix)
    if not ids:
        raise IcnError(f'No memory has the id {id_or_prefix!r}. Nothing changed. memory(action="list") shows ids.')
    if len(ids) > 1:
        raise IcnError(f"Several memories start with {id_or_prefix!r}: {', '.join(ids)}. Give more of the id.")
    return load(ws, ids)[0]


def ids_starting_with(ws: Workspace, prefix: str) -> list[str]:
    """A few at most; only the one, if it is a whole id."""
    start = prefix.strip().strip("[]").lower()
    rows = ws.db.execute("SELECT id FROM memories WHERE id >= ? AND id < ? ORDER BY id LIMIT 6", (start, f"{start}~"))
    ids = [row[0] for row in rows]
    return [start] if start in ids else ids


def live_in_files(ws: Workspace, paths: Iterable[str]) -> list[Memory]:
    """The live memories with an anchor in any of these files, weightiest first."""
    rows = ws.db.execute(
        f"SELECT memory_id FROM placements WHERE checkout_id = :checkout AND path {_AMONG}",
        {"checkout": ws.checkout.id, "ids": json.dumps(list(paths))},
    )
    return _live_by_weight(load(ws, [row[0] for row in rows]))


def live_on(ws: Workspace, symbol: Symbol) -> list[Memory]:
    """The live memories anchored to this very symbol (not its overloads) or to a span inside it, weightiest first."""
    rows = ws.db.execute(
        """SELECT memory_id FROM placements WHERE checkout_id = ? AND path = ? AND status != 'ORPHANED'
           AND (symbol = ? OR scope = 'span') AND line <= ? AND end_line >= ?""",
        (ws.checkout.id, symbol.path, symbol.name, symbol.end_line, symbol.line),
    )
    return _live_by_weight(load(ws, [row[0] for row in rows]))


def _live_by_weight(memories: list[Memory]) -> list[Memory]:
    live = [memory for memory in memories if memory.is_live]
    return sorted(live, key=lambda memory: (memory.weight, memory.is_rule, memory.created_at), reverse=True)


def _placements(db: sqlite3.Connection, arguments: dict[str, str]) -> defaultdict[str, list[Placement]]:
    rows = db.execute(
        f"""SELECT a.memory_id, a.id, p.scope, p.path, p.symbol, p.line, p.end_line, p.status, p.confidence, p.reason
            FROM anchors a LEFT JOIN placements p ON p.checkout_id = :checkout AND p.anchor_id = a.id
            WHERE a.memory_id {_AMONG} AND NOT a.retired ORDER BY a.rowid""",
        arguments,
    )
    placements = defaultdict(list)
    for memory_id, anchor_id, *verdict in rows.fetchall():
        placements[memory_id].append(Placement(anchor_id, *verdict) if verdict[0] else _unchecked(db, anchor_id))
    return placements


def _unchecked(db: sqlite3.Connection, anchor_id: str) -> Placement:
    snapshot = last_vouched(db, anchor_id)
    reason = "not checked against a checkout here"
    return Placement(
        anchor_id,
        snapshot.scope,
        snapshot.path,
        snapshot.symbol,
        snapshot.line,
        snapshot.end_line,
        "NEEDS_REVIEW",
        0.0,
        reason,
    )


def last_vouched(db: sqlite3.Connection, anchor_id: str) -> CodeSnapshot:
    (data,) = db.execute(
        "SELECT data FROM vouchings JOIN forms ON forms.id = form_id WHERE anchor_id = ? ORDER BY at DESC LIMIT 1",
        (anchor_id,),
    ).fetchone()
    return CodeSnapshot.from_json(data)
