"""Filter and count a store's memories in SQL, so that a list costs the same however many there are."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from icn.anchors.statuses import BEST_TO_WORST
from icn.code.words import spellings
from icn.db import among
from icn.store import memories
from icn.store.connection import Store
from icn.store.harvested import RULE_KIND
from icn.store.kinds import SEVERITIES
from icn.store.memories import Memory
from icn.store.placements import IS_ADOPTED


def _rank(column: str, values: Sequence[str]) -> str:
    return f"CASE {column} " + " ".join(f"WHEN '{value}' THEN {rank}" for rank, value in enumerate(values)) + " END"


_WORST_ANCHOR = f"""(
    SELECT coalesce(max({_rank("coalesce(p.status, 'NEEDS_REVIEW')", BEST_TO_WORST)}), {len(BEST_TO_WORST)})
    FROM anchors a LEFT JOIN placements p ON p.checkout_id = :checkout AND p.anchor_id = a.id
    WHERE a.memory_id = m.id AND NOT a.retired)"""
_ANCHOR_STATUSES = (*BEST_TO_WORST, "UNANCHORED")
_NEWEST_FIRST = "m.status != 'ACTIVE', m.created_at DESC, m.seq"
# What a hook will bring at its code or its scope yields to what only a briefing can.
_WEIGHTIEST_FIRST = f"""m.authority = 'harvested',
    m.id IN (SELECT memory_id FROM unarrived WHERE checkout_id = :checkout), m.severity != 'critical',
    EXISTS (SELECT 1 FROM anchors WHERE memory_id = m.id AND NOT retired) OR m.id IN (SELECT memory_id FROM scopings),
    {_rank("m.severity", SEVERITIES)} DESC, {_NEWEST_FIRST}"""
_MOST_QUERY_WORDS = 64


@dataclass(frozen=True, slots=True)
class Filter:
    kinds: Sequence[str] = ()
    status: str = ""
    anchor_statuses: Sequence[str] = ()
    query: str = ""  # each of its words must begin a word of the text
    is_adopted: bool = False  # recorded, or harvested and then verified
    without_rule_files: bool = False


def select(
    store: Store, wanted: Filter, limit: int, offset: int = 0, *, by_weight: bool = False
) -> tuple[list[Memory], int]:
    """A page of the matching memories, live and newest first, and how many match in all."""
    conditions = {
        f"m.kind {among(':kinds')}": wanted.kinds,
        "m.status = :status": wanted.status,
        f"{_WORST_ANCHOR} {among(':ranks')}": wanted.anchor_statuses,
        IS_ADOPTED: wanted.is_adopted,
        f"NOT (m.authority = 'harvested' AND m.kind = '{RULE_KIND}')": wanted.without_rule_files,
        "m.seq IN (SELECT rowid FROM memory_text WHERE memory_text MATCH :match)": wanted.query.strip(),
    }
    where = " AND ".join(condition for condition, value in conditions.items() if value) or "1"
    ids = store.column(
        f"SELECT m.id FROM memories m WHERE {where} ORDER BY {_WEIGHTIEST_FIRST if by_weight else _NEWEST_FIRST}",
        kinds=wanted.kinds,
        status=wanted.status,
        ranks=map(_ANCHOR_STATUSES.index, wanted.anchor_statuses),
        match=_match(wanted.query),
    )
    return memories.load(store, ids[offset : offset + limit]), len(ids)


def _match(query: str) -> str:
    """Every word, in any of its spellings. Quoted, so that nothing in it is syntax."""
    words = [
        " OR ".join(" ".join(f'"{part}"*' for part in spelling) for spelling in word)
        for word in spellings(query)[:_MOST_QUERY_WORDS]
    ]
    return " AND ".join(f"({word})" for word in words) or '""'
