"""Why some code is as it is: the memories on it, with what caused them and what they led to.

Only asserted links are followed. Two memories on the same code are never taken for cause and effect.
"""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass

from icn.recall.subject import Subject
from icn.store import memories
from icn.store.memories import Memory
from icn.workspace import Workspace

_MISHAPS = ("bug_history", "failed_attempt")
_STORY_ORDER = (*_MISHAPS, "decision")  # within one event, after its summary
_NOT_TOLD = ("test_evidence", "checkpoint")
_MOST_LINKED = 300
_AMONG = "IN (SELECT value FROM json_each(:ids))"
_CAUSES = f"""WITH RECURSIVE found(id) AS (
    SELECT value FROM json_each(:ids) UNION SELECT parent_id FROM memories JOIN found USING (id) WHERE parent_id != ''
    UNION SELECT target FROM links JOIN found ON source = id WHERE kind IN ('CAUSED_BY', 'SUPERSEDES')
    LIMIT json_array_length(:ids) + {_MOST_LINKED}) SELECT id FROM found"""
_EFFECTS = f"""WITH RECURSIVE found(id) AS (
    SELECT value FROM json_each(:ids) UNION SELECT source FROM links JOIN found ON target = id WHERE kind = 'CAUSED_BY'
    LIMIT json_array_length(:ids) + {_MOST_LINKED}) SELECT id FROM found"""
# What was recorded with a cause. With a memory on the code itself, such claims are about other code.
_WITH_CAUSES = f"""SELECT id FROM memories WHERE parent_id IN
    (SELECT target FROM links WHERE source {_AMONG} AND kind = 'CAUSED_BY') LIMIT {_MOST_LINKED}"""


@dataclass(frozen=True, slots=True)
class Story:
    chain: list[Memory]  # the most telling first; `in_order` makes a story of them
    own: set[str]  # ids of those that are on the code itself
    causes: dict[str, list[str]]  # ids, by the id of their effect
    may_reintroduce: list[Memory]


def story_of(ws: Workspace, subject: Subject) -> Story:
    own = _ids_on(ws, subject)
    before = _select(ws, _CAUSES, own)
    before |= _select(ws, _WITH_CAUSES, before)
    after = _select(ws, _EFFECTS, own | _select(ws, f"SELECT parent_id FROM memories WHERE id {_AMONG}", own))
    told = [it for it in memories.load(ws, sorted(before | after)) if it.kind not in _NOT_TOLD]
    causes = defaultdict(list)
    query = f"SELECT source, target FROM links WHERE source {_AMONG} AND kind = 'CAUSED_BY'"
    for effect, cause in ws.db.execute(query, {"ids": json.dumps([memory.id for memory in told])}):
        causes[effect].append(cause)
    linked = {id_ for effect, ids in causes.items() for id_ in (effect, *ids)}

    def importance(memory: Memory) -> tuple[object, ...]:
        is_critical = memory.is_live and memory.severity == "critical" and memory.id in own
        is_telling = memory.id in linked or memory.kind in _STORY_ORDER
        return is_critical, memory.is_live, memory.id in before, is_telling, memory.weight, memory.created_at

    told.sort(key=importance, reverse=True)
    # A bug that was resolved by this code is just what could come back.
    mishaps = [
        it
        for it in told
        if it.kind in _MISHAPS and it.id in before and (it.is_live or (it.status == "RESOLVED" and it.id in linked))
    ]
    return Story(told, own, dict(causes), mishaps)


def in_order(chain: Collection[Memory]) -> list[Memory]:
    """Oldest first. Within one event: the summary, what went wrong, what was decided, what must hold."""

    def moment(memory: Memory) -> tuple[str, bool, int]:
        stage = _STORY_ORDER.index(memory.kind) if memory.kind in _STORY_ORDER else len(_STORY_ORDER)
        return memory.created_at, bool(memory.parent_id), stage

    return sorted(chain, key=moment)


def _ids_on(ws: Workspace, subject: Subject) -> set[str]:
    """With those on its members and on spans inside it, and the retired ones, which are part of its past."""
    symbol = subject.symbol
    rows = ws.db.execute(
        "SELECT * FROM placements WHERE checkout_id = ? AND path = ?", (ws.checkout.id, symbol.path)
    ).fetchall()
    found = set()
    for row in rows:
        is_named = f"{row['symbol']}.".startswith(f"{symbol.name}.")
        overlaps = row["line"] <= symbol.end_line and row["end_line"] >= symbol.line
        if subject.tombstone:
            belongs = is_named
        elif row["status"] == "ORPHANED":
            belongs = is_named and row["symbol"] != symbol.name
        else:  # an overload has the name, but other lines
            belongs = (is_named and (overlaps or row["symbol"] != symbol.name)) or (row["scope"] == "span" and overlaps)
        if belongs or not symbol.name:
            found.add(row["memory_id"])
    return found


def _select(ws: Workspace, query: str, ids: Collection[str]) -> set[str]:
    return {row[0] for row in ws.db.execute(query, {"ids": json.dumps(sorted(ids))})}
