"""A decision whose code has changed: the code may no longer do what was decided."""

from __future__ import annotations

from collections.abc import Iterator

from icn.recall.problems.stale_knowledge import stale_anchor
from icn.recall.problems.subgraph import Problem, Subgraph, where
from icn.store import vouchings

KIND = "implementation_drifted_from_decision"


def detect(subgraph: Subgraph) -> Iterator[Problem]:
    for memory in subgraph.memories:
        anchor = stale_anchor(memory) if memory.kind == "decision" else None
        # One that was imported without its code is unverified, but nothing shows that the code changed.
        if anchor and vouchings.last(subgraph.ws.store, anchor.anchor_id).snapshot.content:
            detail = (
                f"{where(anchor)} may no longer do what was decided: {anchor.reason}. "
                'memory(action="review") shows the diff; then verify or supersede it.'
            )
            yield Problem(KIND, memory.id, detail, anchor.path, anchor.line)
