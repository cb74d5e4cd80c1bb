"""Rank memories: by how well they match, and by what they are."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from icn.recall.search.formula import score, weights_for
from icn.recall.search.intent import Intent
from icn.records import dataclass
from icn.store import activity, memories
from icn.store.kinds import DOCUMENT_KINDS, PASSING_KINDS, SEVERITIES
from icn.store.memories import Memory
from icn.workspace import Workspace

_LESSON_KINDS = ("failed_attempt", "bug_history")
_REASON_KINDS = ("decision", "rationale", "convention", *DOCUMENT_KINDS)


@dataclass(frozen=True, slots=True)
class Recalled:
    memory: Memory
    score: float
    via: str = ""  # how it bears on the code that it is shown under, when it is not anchored to that very code
    distance: int = 0  # 0 on that code, 1 inside it or on a callee, 2 on a caller, and two more for each further call

    @property
    def is_critical_rule(self) -> bool:
        return self.memory.is_rule and self.memory.severity == "critical"

    @property
    def order(self) -> tuple[bool, int, bool, float]:
        """Critical rules sort first whatever the scores, so that no amount of use lifts a note above one."""
        return not self.is_critical_rule, self.distance, self.is_critical_rule and bool(self.via), -self.score


def recall(ws: Workspace, ids: Iterable[str], matches: Mapping[str, float], intent: Intent) -> dict[str, Recalled]:
    """The memories by id, each with its score."""
    loaded = memories.load(ws.store, ids)
    lifts = activity.lifts(ws.store, [memory.id for memory in loaded])
    formula = weights_for(intent)
    return {memory.id: Recalled(memory, score(_signals(memory, matches, lifts), formula)) for memory in loaded}


def _signals(memory: Memory, matches: Mapping[str, float], lifts: Mapping[str, float]) -> dict[str, float]:
    return {
        "match": matches.get(memory.id, 0),
        "severity": memory.weight / (len(SEVERITIES) - 1),
        "rule": memory.is_rule,
        "lesson": memory.kind in _LESSON_KINDS,
        "reason": memory.kind in _REASON_KINDS,
        "passing": memory.kind in PASSING_KINDS,
        "unverified": memory.is_stale,
        "harvested": memory.authority == "harvested",
        "use": lifts.get(memory.id, 0),
    }
