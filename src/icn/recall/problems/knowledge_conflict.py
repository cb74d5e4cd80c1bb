"""Two live memories on the same code that contradict each other: a reader would follow whichever came first."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache

from icn.knowledge.claims import relation
from icn.recall.problems.subgraph import Problem, Subgraph, where
from icn.store.kinds import REPORT_KINDS
from icn.store.placements import Anchored, Code, on_code

KIND = "knowledge_conflict"

_MOST_CHECKED = 40
_MOST_COMPARED = 100  # the latest on that code


def detect(subgraph: Subgraph) -> Iterator[Problem]:
    @cache
    def claims_on(code: Code) -> list[Anchored]:
        found = on_code(subgraph.ws.store, [code], own=True, orphans=True, newest=_MOST_COMPARED)
        return [it for it in found if it.symbol == code.name and it.kind not in REPORT_KINDS]

    reported: set[str] = set()
    for memory in [memory for memory in subgraph.memories if memory.kind not in REPORT_KINDS][:_MOST_CHECKED]:
        for anchor in memory.anchors:
            for other in claims_on(Code(anchor.path, anchor.symbol, anchor.line, anchor.end_line)):
                if memory.id not in reported and relation(memory.title, other.title) == "contradiction":
                    reported |= {memory.id, other.memory_id}
                    detail = (
                        f'On {where(anchor)}, it contradicts [{other.memory_id}] "{other.title}". '
                        'Find out which holds, and memory(action="resolve") the other.'
                    )
                    yield Problem(KIND, memory.id, detail, anchor.path, anchor.line)
