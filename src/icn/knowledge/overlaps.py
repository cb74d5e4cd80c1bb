"""Find the memories that nearly repeat or seem to contradict a given one. They are pointed out, never merged."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial

from icn.knowledge.claims import Relation, may_agree, relation
from icn.meaning import model
from icn.store import memories, placements
from icn.store.kinds import REPORT_KINDS
from icn.store.memories import Memory
from icn.store.placements import Code
from icn.workspace import Workspace

_MOST_COMPARED = 300  # the latest on that code
_SAME_MEANING = 0.72  # the nearness of two titles
_SAME_MEANING_OF_ONE_NAME = 0.9  # a name that both have is much of what the model sees in them
_CODE_NAME = re.compile(r"\b\w*(?:_|[a-z][A-Z])\w*")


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
        others = neighbours(places, "" if places else memory.kind)
        relate = relations(ws, {memory.id: memory.title} | {other_id: title for other_id, _, title in others})
        for other_id, other_kind, _ in others:
            kind = relate(memory.id, other_id)
            if kind == "contradiction" and {memory.kind, other_kind}.intersection(REPORT_KINDS):
                continue
            # Within one call, a summary often restates an entry; a contradiction is reported once.
            if kind and (other_id not in own_ids or (kind == "contradiction" and other_id < memory.id)):
                other = memories.get(ws.store, other_id)
                found += [Overlap(kind, memory, other)] if places or _may_meet(memory, other) else []
    return sorted(found, key=lambda overlap: overlap.relation)


def relations(ws: Workspace, titles: Mapping[str, str]) -> Callable[[str, str], Relation | None]:
    """Between any two of these memories, by id: as their words say, or else, with a model, their meaning."""
    if len(titles) < 2 or not (chosen := model.working()):
        return lambda a, b: relation(titles[a], titles[b])
    from icn.meaning.nearness import between_titles

    nearness = between_titles(chosen, ws.store, titles)

    def relate(a: str, b: str) -> Relation | None:
        first, second = titles[a], titles[b]
        if (by_words := relation(first, second)) or (near := nearness(a, b)) < _SAME_MEANING:
            return by_words
        shares_a_name = not set(_CODE_NAME.findall(first)).isdisjoint(_CODE_NAME.findall(second))
        is_alike = near >= _SAME_MEANING_OF_ONE_NAME or not shares_a_name
        return "duplicate" if is_alike and may_agree(first, second) else None

    return relate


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
