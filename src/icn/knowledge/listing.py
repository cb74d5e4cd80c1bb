"""Filter and count a store's memories in SQL, so that a list costs the same however many there are."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass

from icn.anchors.model import BEST_TO_WORST
from icn.code.words import spellings
from icn.store import memories
from icn.store.kinds import SEVERITIES
from icn.store.memories import Memory
from icn.workspace import Workspace


def _rank(column: str, values: Sequence[str]) -> str:
    return f"CASE {column} " + " ".join(f"WHEN '{value}' THEN {rank}" for rank, value in enumerate(values)) + " END"


_WORST_ANCHOR = f"""(
    SELECT coalesce(max({_rank("coalesce(p.status, 'NEEDS_REVIEW')", BEST_TO_WORST)}), {len(BEST_TO_WORST)})
    FROM anchors a LEFT JOIN placements p ON p.checkout_id = :checkout AND p.anchor_id = a.id
    WHERE a.memory_id = m.id AND NOT a.retired)"""
_ANCHOR_STATUSES = (*BEST_TO_WORST, "UNANCHORED")
_NEWEST_FIRST = "m.status != 'ACTIVE', m.created_at DESC, m.seq"
_WEIGHTIEST_FIRST = f"{_rank('m.severity', SEVERITIES)} DESC, m.authority = 'harvested', {_NEWEST_FIRST}"
_MOST_QUERY_WORDS = 64


@dataclass(frozen=True, slots=True)
class Filter:
    kinds: Sequence[str] = ()
    status: str = ""
    anchor_statuses: Sequence[str] = ()
    query: str = ""  # each of its words must begin a word of the text


def select(
    ws: Workspace, wanted: Filter, limit: int, offset: int = 0, *, by_weight: bool = False
) -> tuple[list[Memory], int]:
    """A page of the matching memories, live and newest first, and how many match in all."""
    conditions = {
        "m.kind IN (SELECT value FROM json_each(:kinds))": wanted.kinds,
        "m.status = :status": wanted.status,
        f"{_WORST_ANCHOR} IN (SELECT value FROM json_each(:ranks))": wanted.anchor_statuses,
        "m.seq IN (SELECT rowid FROM memory_text WHERE memory_text MATCH :match)": wanted.query.strip(),
    }
    where = " AND ".join(condition for condition, value in conditions.items() if value) or "1"
    rows = ws.db.execute(
        f"SELECT m.id FROM memories m WHERE {where} ORDER BY {_WEIGHTIEST_FIRST if by_weight else _NEWEST_FIRST}",
        {
            "checkout": ws.checkout.id,
            "kinds": json.dumps(list(wanted.kinds)),
            "status": wanted.status,
            "ranks": json.dumps([_ANCHOR_STATUSES.index(status) for status in wanted.anchor_statuses]),
            "match": _match(wanted.query),
        },
    ).fetchall()
    return memories.load(ws, [row[0] for row in rows[offset : offset + limit]]), len(rows)


def _match(query: str) -> str:
    """Every word, in any of its spellings. Quoted, so that nothing in it is syntax."""
    words = [
        " OR ".join(" ".join(f'"{part}"*' for part in spelling) for spelling in word)
        for word in spellings(query)[:_MOST_QUERY_WORDS]
    ]
    return " AND ".join(f"({word})" for word in words) or '""'


def count_live(ws: Workspace) -> int:
    count: int = ws.db.execute("SELECT count(*) FROM memories WHERE status = 'ACTIVE'").fetchone()[0]
    return count


def count_anchors(ws: Workspace) -> dict[str, int]:
    """The anchors of live memories, by status."""
    rows = ws.db.execute(
        """SELECT p.status, count(*) FROM placements p JOIN memories m ON m.id = p.memory_id
           WHERE p.checkout_id = ? AND m.status = 'ACTIVE' GROUP BY p.status""",
        (ws.checkout.id,),
    )
    return dict.fromkeys(BEST_TO_WORST, 0) | dict(rows.fetchall())
