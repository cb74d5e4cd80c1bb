"""Two live memories on the same code that contradict each other: a reader would follow whichever came first."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache

from icn.knowledge.claims import relation
from icn.recall.problems.subgraph import Problem, Subgraph, where
from icn.store.kinds import REPORT_KINDS

KIND = "knowledge_conflict"

_MOST_CHECKED = 40
_MOST_COMPARED = 100  # the latest on that code


def detect(subgraph: Subgraph) -> Iterator[Problem]:
    @cache
    def claims_on(path: str, symbol: str) -> list[tuple[str, str, int, int]]:
        return subgraph.ws.db.execute(
            f"""SELECT m.id, m.title, p.line, p.end_line FROM placements p CROSS JOIN memories m ON m.id = p.memory_id
                WHERE p.checkout_id = ? AND p.path = ? AND p.symbol = ? AND m.status = 'ACTIVE'
                AND m.kind NOT IN {REPORT_KINDS} ORDER BY m.seq DESC LIMIT ?""",
            (subgraph.ws.checkout.id, path, symbol, _MOST_COMPARED),
        ).fetchall()

    reported: set[str] = set()
    for memory in [memory for memory in subgraph.memories if memory.kind not in REPORT_KINDS][:_MOST_CHECKED]:
        for anchor in memory.anchors:
            for other_id, title, line, end_line in claims_on(anchor.path, anchor.symbol):
                if memory.id in reported or line > anchor.end_line or end_line < anchor.line:
                    continue
                if relation(memory.title, title) == "contradiction":
                    reported |= {memory.id, other_id}
                    detail = (
                        f'On {where(anchor)}, it contradicts [{other_id}] "{title}". '
                        'Find out which holds, and memory(action="resolve") the other.'
                    )
                    yield Problem(KIND, memory.id, detail, anchor.path, anchor.line)
