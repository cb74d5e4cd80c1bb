"""Two live memories on the same code that contradict each other: a reader would follow whichever came first."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache

from icn.knowledge.claims import relation
from icn.recall.problems.subgraph import Problem, Subgraph, where

KIND = "knowledge_conflict"

# These tell what happened, and two attempts with different numbers can both have happened.
_REPORTS = ("failed_attempt", "bug_history", "test_evidence", "checkpoint")
_MOST_CHECKED = 40
_MOST_COMPARED = 100  # the latest on that code
_LABEL = re.compile(
    r"(?:#|\b(?:bug|case|incident|issue|note|phase|rule|step|ticket|version|python) #?)(\d[\d.]*\b)", re.I
)


def detect(subgraph: Subgraph) -> Iterator[Problem]:
    @cache
    def claims_on(path: str, symbol: str) -> list[tuple[str, str, int, int]]:
        return subgraph.ws.db.execute(
            f"""SELECT m.id, m.title, p.line, p.end_line FROM placements p CROSS JOIN memories m ON m.id = p.memory_id
                WHERE p.checkout_id = ? AND p.path = ? AND p.symbol = ? AND m.status = 'ACTIVE'
                AND m.kind NOT IN {_REPORTS} ORDER BY m.seq DESC LIMIT ?""",
            (subgraph.ws.checkout.id, path, symbol, _MOST_COMPARED),
        ).fetchall()

    reported: set[str] = set()
    for memory in [memory for memory in subgraph.memories if memory.kind not in _REPORTS][:_MOST_CHECKED]:
        for anchor in memory.anchors:
            for other_id, title, line, end_line in claims_on(anchor.path, anchor.symbol):
                if memory.id in reported or line > anchor.end_line or end_line < anchor.line:
                    continue
                if relation(memory.title, title) == "contradiction" and _labels(memory.title) == _labels(title):
                    reported |= {memory.id, other_id}
                    detail = (
                        f'On {where(anchor)}, it contradicts [{other_id}] "{title}". '
                        'Find out which holds, and memory(action="resolve") the other.'
                    )
                    yield Problem(KIND, memory.id, detail, anchor.path, anchor.line)


def _labels(claim: str) -> list[str]:
    """Numbers that name a subject: what holds in "step 1" says nothing of "step 2"."""
    return _LABEL.findall(claim)
