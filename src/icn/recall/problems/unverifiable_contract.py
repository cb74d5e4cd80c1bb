"""A contract whose other side cannot be looked at just now, so that silence is not taken for agreement."""

from __future__ import annotations

import json
from collections.abc import Iterator

from icn.recall.contracts import why_unverifiable
from icn.recall.problems.subgraph import Problem, Subgraph

KIND = "unverifiable_contract"

_MOST_CHECKED = 10  # each opens another repository's index


def detect(subgraph: Subgraph) -> Iterator[Problem]:
    rows = subgraph.ws.db.execute(
        """SELECT min(memory_id), repo, entity FROM contracts WHERE memory_id IN (SELECT value FROM json_each(?))
           GROUP BY repo, entity LIMIT ?""",
        (json.dumps([memory.id for memory in subgraph.memories]), _MOST_CHECKED),
    )
    for memory_id, repo, entity in rows.fetchall():
        if reason := why_unverifiable(repo, entity):
            detail = f"Its other side cannot be checked: {reason}. Open that repository, or check it by other means."
            yield Problem(KIND, memory_id, detail)
