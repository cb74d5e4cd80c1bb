"""A live memory about code that is gone, which would otherwise be read as true of the code that is left."""

from __future__ import annotations

from collections.abc import Iterator

from icn.anchors.kinds import kind_of
from icn.recall.problems.subgraph import Problem, Subgraph

KIND = "historical_implementation"


def detect(subgraph: Subgraph) -> Iterator[Problem]:
    for memory in subgraph.memories:
        if gone := next((anchor for anchor in memory.anchors if anchor.status == "ORPHANED"), None):
            kind = kind_of(gone.scope)
            what = kind.describe(gone) + (", which is" if kind.is_named else " that are")
            detail = f'It is about {what} gone. memory(action="reanchor") if the code lives on, else action="resolve".'
            yield Problem(KIND, memory.id, detail, gone.path, gone.line)
