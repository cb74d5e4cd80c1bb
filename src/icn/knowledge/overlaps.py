"""Find the memories that nearly repeat or seem to contradict a given one. They are pointed out, never merged."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from icn.knowledge import memories
from icn.knowledge.claims import Relation, relation
from icn.knowledge.kinds import REPORT_KINDS
from icn.knowledge.memories import Memory
from icn.knowledge.workspace import Workspace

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
    for memory in new:
        for other_id, other_kind, title in _neighbours(ws, memory):
            kind = relation(memory.title, title)
            if kind == "contradiction" and {memory.kind, other_kind}.intersection(REPORT_KINDS):
                continue
            # Within one call, a summary often restates an entry; a contradiction is reported once.
            if kind and (other_id not in own_ids or (kind == "contradiction" and other_id < memory.id)):
                found.append(Overlap(kind, memory, memories.get(ws, other_id)))
    return sorted(found, key=lambda overlap: overlap.relation)


def _neighbours(ws: Workspace, memory: Memory) -> list[tuple[str, str, str]]:
    if memory.anchors:
        where = """id IN (SELECT other.memory_id FROM placements own JOIN placements other
                   USING (checkout_id, path, symbol) WHERE own.memory_id = :id AND own.checkout_id = :checkout)"""
    else:
        where = (
            "kind = :kind AND status = 'ACTIVE' AND NOT EXISTS (SELECT 1 FROM anchors WHERE memory_id = memories.id)"
        )
    return ws.db.execute(
        f"""SELECT id, kind, title FROM memories WHERE {where} AND +status = 'ACTIVE' AND id != :id
            ORDER BY seq DESC LIMIT :most""",
        {"id": memory.id, "kind": memory.kind, "checkout": ws.checkout.id, "most": _MOST_COMPARED},
    ).fetchall()
