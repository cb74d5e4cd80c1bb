"""The working tree brings back a change that was rolled back or reverted, so a known failure is about to recur."""

from __future__ import annotations

from collections.abc import Iterator

from icn.knowledge.attempts import repeats
from icn.recall.problems.subgraph import Problem, Subgraph

KIND = "repeats_failed_attempt"


def detect(subgraph: Subgraph) -> Iterator[Problem]:
    ws, edit = subgraph.ws, subgraph.edit
    paths, base = (edit.paths, edit.base) if edit else (_files_of(subgraph), "HEAD")
    for repeat in repeats(ws.store, str(ws.checkout.root), paths, base):
        step = 'Read why with memory(action="get") before keeping it; if the cause is gone, resolve the memory.'
        yield Problem(KIND, repeat.memory_id, f"{repeat.detail} {step}", repeat.path, repeat.line)


def _files_of(subgraph: Subgraph) -> list[str]:
    attempts = (memory for memory in subgraph.memories if memory.kind == "failed_attempt")
    anchored = {anchor.path for memory in attempts for anchor in memory.anchors}
    return sorted(anchored | {symbol.path for symbol in subgraph.symbols})
