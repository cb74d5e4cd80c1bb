"""A live memory about code that is gone, which would otherwise be read as true of the code that is left."""

from __future__ import annotations

from collections.abc import Iterator

from icn.anchors.model import Place
from icn.recall.problems.subgraph import Problem, Subgraph

KIND = "historical_implementation"


def detect(subgraph: Subgraph) -> Iterator[Problem]:
    for memory in subgraph.memories:
        if gone := next((anchor for anchor in memory.anchors if anchor.status == "ORPHANED"), None):
            what = (
                f"lines in {gone.path} that are"
                if gone.scope == "span"
                else f"{Place(gone.path, gone.symbol)}, which is"
            )
            detail = f'It is about {what} gone. memory(action="reanchor") if the code lives on, else action="resolve".'
            yield Problem(KIND, memory.id, detail, gone.path, gone.line)
