"""How far the live memories of a checkout can be trusted, taken as a whole."""

from __future__ import annotations

from icn.anchors.model import BEST_TO_WORST
from icn.store.kinds import RULE_KINDS, SEVERITIES
from icn.workspace import Workspace

_LIVE = "FROM placements p JOIN memories m ON m.id = p.memory_id WHERE p.checkout_id = ? AND +m.status = 'ACTIVE'"


def anchor_counts(ws: Workspace) -> dict[str, int]:
    rows = ws.db.execute(f"SELECT p.status, count(*) {_LIVE} GROUP BY p.status", (ws.checkout.id,))
    return dict.fromkeys(BEST_TO_WORST, 0) | dict(rows.fetchall())


def unverified(ws: Workspace) -> list[str]:
    """Ids, worst first: rules and decisions before the rest, then by severity, then by verdict."""
    rows = ws.db.execute(
        f"SELECT m.id, m.kind, m.severity, p.status {_LIVE} AND p.status != 'ACTIVE' ORDER BY m.seq", (ws.checkout.id,)
    )
    ranked = sorted(
        rows, key=lambda row: (binds(row[1]), SEVERITIES.index(row[2]), BEST_TO_WORST.index(row[3])), reverse=True
    )
    return list(dict.fromkeys(row[0] for row in ranked))


def followed(ws: Workspace) -> list[str]:
    """Ids of the memories that are trusted though their code was moved or renamed."""
    rows = ws.db.execute(
        f"SELECT m.id {_LIVE} GROUP BY m.seq HAVING min(p.confidence) < 1 AND min(p.status = 'ACTIVE')",
        (ws.checkout.id,),
    )
    return [row[0] for row in rows]


def binds(kind: str) -> bool:
    """Rules and decisions govern later edits, so they are the ones worth a review."""
    return kind in (*RULE_KINDS, "decision")
