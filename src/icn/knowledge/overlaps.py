"""Find the memories that nearly repeat or seem to contradict a given one. They are pointed out, never merged."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial

from icn.knowledge.claims import Relation, relation
from icn.store import memories
from icn.store.kinds import REPORT_KINDS
from icn.store.memories import Memory
from icn.workspace import Workspace

Places = tuple[tuple[str, str], ...]  # path and symbol

_MOST_COMPARED = 300  # the latest on that code


@dataclass(frozen=True, slots=True)
class Overlap:
    relation: Relation
    memory: Memory
    other: Memory


def overlaps(ws: Workspace, new: Sequence[Memory]) -> list[Overlap]:
    """Between these memories and the other live ones on the same code; contradictions first."""
    found = []
    own_ids = {memory.id for memory in new}
    neighbours = cache(partial(_neighbours, ws))  # the claims of one call mostly share their code
    for memory in new:
        places = tuple((anchor.path, anchor.symbol) for anchor in memory.anchors)
        for other_id, other_kind, title in neighbours(places, "" if places else memory.kind):
            kind = relation(memory.title, title)
            if kind == "contradiction" and {memory.kind, other_kind}.intersection(REPORT_KINDS):
                continue
            # Within one call, a summary often restates an entry; a contradiction is reported once.
            if kind and (other_id not in own_ids or (kind == "contradiction" and other_id < memory.id)):
                found.append(Overlap(kind, memory, memories.get(ws, other_id)))
    return sorted(found, key=lambda overlap: overlap.relation)


def _neighbours(ws: Workspace, places: Places, kind: str) -> list[tuple[str, str, str]]:
    """The live memories on these places; with none, the unanchored ones of this kind."""
    if places:
        where = """id IN (SELECT memory_id FROM json_each(:places) CROSS JOIN placements WHERE checkout_id = :checkout
                   AND placements.path = json_extract(value, '$[0]') AND symbol = json_extract(value, '$[1]'))"""
    else:
        where = "kind = :kind AND NOT EXISTS (SELECT 1 FROM anchors WHERE memory_id = memories.id)"
    return ws.db.execute(
        f"SELECT id, kind, title FROM memories WHERE {where} AND +status = 'ACTIVE' ORDER BY seq DESC LIMIT :most",
        {"places": json.dumps(places), "kind": kind, "checkout": ws.checkout.id, "most": _MOST_COMPARED},
    ).fetchall()
