"""A live memory whose code has changed, so that it is read as a lead and not as a fact."""

from __future__ import annotations

from collections.abc import Iterator

from icn.recall.problems.subgraph import Problem, Subgraph, where
from icn.store.memories import Memory
from icn.store.placements import Placement

KIND = "stale_knowledge"


def detect(subgraph: Subgraph) -> Iterator[Problem]:
    for memory in sorted(subgraph.memories, key=lambda memory: memory.authority == "harvested"):
        if anchor := stale_anchor(memory):
            detail = f'{where(anchor)}: {anchor.reason}. If it still holds, memory(action="verify").'
            yield Problem(KIND, memory.id, detail, anchor.path, anchor.line)


def stale_anchor(memory: Memory) -> Placement | None:
    return next((anchor for anchor in memory.anchors if anchor.status in ("NEEDS_REVIEW", "DRIFTED")), None)
