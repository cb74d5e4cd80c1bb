"""Find the memories that nearly repeat or seem to contradict a given one. They are pointed out, never merged."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial

from icn.knowledge.claims import Relation, relation
from icn.store import memories, placements
from icn.store.kinds import REPORT_KINDS
from icn.store.memories import Memory
from icn.store.placements import Code
from icn.workspace import Workspace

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
        places = tuple(dict.fromkeys(Code(anchor.path, anchor.symbol) for anchor in memory.anchors))
        for other_id, other_kind, title in neighbours(places, "" if places else memory.kind):
            kind = relation(memory.title, title)
            if kind == "contradiction" and {memory.kind, other_kind}.intersection(REPORT_KINDS):
                continue
            # Within one call, a summary often restates an entry; a contradiction is reported once.
            if kind and (other_id not in own_ids or (kind == "contradiction" and other_id < memory.id)):
                other = memories.get(ws.store, other_id)
                found += [Overlap(kind, memory, other)] if places or _may_meet(memory, other) else []
    return sorted(found, key=lambda overlap: overlap.relation)


def _may_meet(first: Memory, second: Memory) -> bool:
    """What holds for one folder says nothing of another."""
    a, b = set(first.applies_to), set(second.applies_to)
    return not a or not b or bool(a & b) or "repo" in a | b


def _neighbours(ws: Workspace, places: tuple[Code, ...], kind: str) -> list[tuple[str, str, str]]:
    """The live memories on these places; with none, the unanchored ones of this kind."""
    if not places:
        return [(it.id, it.kind, it.title) for it in memories.unanchored_claims(ws.store, kind, _MOST_COMPARED)]
    found = placements.on_code(ws.store, places, own=True, orphans=True, newest=_MOST_COMPARED * len(places))
    return list(dict.fromkeys((it.memory_id, it.kind, it.title) for it in found))[:_MOST_COMPARED]
