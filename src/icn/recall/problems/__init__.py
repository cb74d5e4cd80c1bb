"""Run the detectors over what an answer is about. One that fails is reported in a line, and the answer stands."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from itertools import islice

from icn.code.model import Symbol
from icn.recall.problems import (
    bypassed_wrapper,
    deprecated_with_callers,
    historical_implementation,
    implementation_drifted_from_decision,
    knowledge_conflict,
    migration_candidate,
    repeats_failed_attempt,
    stale_knowledge,
    surroundings,
    unguarded_equivalent,
    unreviewed_caller,
    untested_invariant,
    unverifiable_contract,
)
from icn.recall.problems.subgraph import Edit, Nearby, Problem, Subgraph
from icn.store.memories import Memory
from icn.workspace import Workspace

__all__ = ["DETECTORS", "DETECTOR_FAILED", "Edit", "Nearby", "Problem", "find_problems"]

DETECTOR_FAILED = "detector_failed"

# Those that say what nothing else in a reply does come first, since a tight budget cuts from the end.
DETECTORS: dict[str, Callable[[Subgraph], Iterable[Problem]]] = {
    module.KIND: module.detect
    for module in (
        repeats_failed_attempt,
        bypassed_wrapper,
        knowledge_conflict,
        unreviewed_caller,
        implementation_drifted_from_decision,
        deprecated_with_callers,
        unguarded_equivalent,
        migration_candidate,
        historical_implementation,
        unverifiable_contract,
        stale_knowledge,
        untested_invariant,
    )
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
