"""Run the detectors over what an answer is about. One that fails is reported in a line, and the answer stands."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from itertools import islice

from icn.code.model import Symbol
from icn.recall.problems import (
    bypassed_wrapper,
    comment_rot,
    conflicts,
    deprecated_with_callers,
    stale_instruction,
    staleness,
    surroundings,
    unguarded_equivalent,
    unreviewed_caller,
    untested_invariant,
    violated_rule,
)
from icn.recall.problems.subgraph import Edit, Nearby, Problem, Subgraph
from icn.store.memories import Memory
from icn.workspace import Workspace

__all__ = ["DETECTORS", "DETECTOR_FAILED", "Edit", "Nearby", "Problem", "find_problems"]

DETECTOR_FAILED = "detector_failed"

# Those that say what nothing else in a reply does come first, since a tight budget cuts from the end.
DETECTORS: dict[str, Callable[[Subgraph], Iterable[Problem]]] = {
    violated_rule.KIND: violated_rule.detect,
    conflicts.REPEATED_ATTEMPT: conflicts.repeated_attempts,
    bypassed_wrapper.KIND: bypassed_wrapper.detect,
    conflicts.CONTRADICTION: conflicts.contradictions,
    unreviewed_caller.KIND: unreviewed_caller.detect,
    staleness.DRIFTED_DECISION: staleness.drifted_decisions,
    deprecated_with_callers.KIND: deprecated_with_callers.detect,
    unguarded_equivalent.KIND: unguarded_equivalent.detect,
    comment_rot.KIND: comment_rot.detect,
    stale_instruction.KIND: stale_instruction.detect,
    staleness.MIGRATION_CANDIDATE: staleness.migration_candidates,
    staleness.HISTORICAL: staleness.orphans,
    conflicts.UNVERIFIABLE_CONTRACT: conflicts.unverifiable_contracts,
    staleness.STALE: staleness.stale_memories,
    untested_invariant.KIND: untested_invariant.detect,
}
_MOST_OF_A_KIND = 5
_MOST_OF_A_KIND_IN_A_CHANGE = 50


def find_problems(
    ws: Workspace, symbols: Sequence[Symbol], memories: Iterable[Memory], edit: Edit | None = None
) -> list[Problem]:
    live = {memory.id: memory for memory in memories if memory.is_live}.values()
    nearby = edit.nearby if edit else surroundings.of(ws, symbols[0]) if symbols else Nearby()
    subgraph = Subgraph(ws, symbols, sorted(live, key=lambda memory: -memory.weight), nearby, edit)
    found: list[Problem] = []
    for kind, detect in DETECTORS.items():
        try:
            found += islice(detect(subgraph), _MOST_OF_A_KIND_IN_A_CHANGE if edit else _MOST_OF_A_KIND)
        except Exception as error:
            detail = f"{kind} was not checked ({type(error).__name__}: {error}). The rest of this answer holds."
            found.append(Problem(DETECTOR_FAILED, None, detail))
    return found
