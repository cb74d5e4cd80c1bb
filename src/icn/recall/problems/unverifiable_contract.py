"""A contract whose other side cannot be looked at just now, so that silence is not taken for agreement."""

from __future__ import annotations

from collections.abc import Iterator

from icn.recall.contracts import why_unverifiable
from icn.recall.problems.subgraph import Problem, Subgraph
from icn.store import links

KIND = "unverifiable_contract"

_MOST_CHECKED = 10  # each opens another repository's index


def detect(subgraph: Subgraph) -> Iterator[Problem]:
    contracts = links.contracts(subgraph.ws.store, [memory.id for memory in subgraph.memories])
    sides = {(it.repo, it.entity): it.memory_id for it in sorted(contracts, reverse=True)}  # the least id stands
    for (repo, entity), memory_id in sorted(sides.items())[:_MOST_CHECKED]:
        if reason := why_unverifiable(repo, entity):
            detail = f"Its other side cannot be checked: {reason}. Open that repository, or check it by other means."
            yield Problem(KIND, memory_id, detail)
