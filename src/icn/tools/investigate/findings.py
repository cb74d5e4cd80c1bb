"""Run the detectors on what a page is about, and write what they find under the page's budget."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import Any

from icn.code.model import Symbol
from icn.recall.problems import Problem, find_problems, stale_knowledge
from icn.tools.investigate import capsule_view as view
from icn.tools.investigate.outline import Entry, Outline
from icn.tools.problems import problem_json, problem_line, without_echoes

_MOST_PROBLEMS = 10


class Findings:
    def __init__(self, outline: Outline) -> None:
        self._outline = outline
        self._written: list[tuple[Problem, Entry]] = []

    def write(self, memories: view.MemoryLines, symbols: Sequence[Symbol], under: Entry | None = None) -> None:
        problems = find_problems(memories.ws, symbols, [item.memory for item in memories.written()])
        # Many harvested memories start stale, and each one's own line says so. Nobody is asked to verify them.
        harvested = {item.memory.id for item in memories.written() if item.memory.authority == "harvested"}
        implied = {it: it.memory_id for it in problems if it.kind == stale_knowledge.KIND and it.memory_id in harvested}
        self._written += [(problem, memories.entry(memory_id)) for problem, memory_id in implied.items()]
        told = _each_kind_in_turn([problem for problem in without_echoes(problems) if problem not in implied])
        self._outline.omit("problems", len(told) - _MOST_PROBLEMS)
        title = self._outline.title("Problems:", under=under)
        for place, problem in enumerate(told[:_MOST_PROBLEMS]):
            entry = self._outline.add(
                f"  - {problem_line(problem)}", view.PROBLEM - place, noun="problems", under=title
            )
            echoes = [other for other in problems if other.memory_id == problem.memory_id and other not in told]
            self._written += [(found, entry) for found in (problem, *echoes)]

    def json(self) -> list[dict[str, Any]]:
        return [*map(problem_json, dict.fromkeys(problem for problem, entry in self._written if entry.shown))]


def _each_kind_in_turn(problems: list[Problem]) -> list[Problem]:
    """So that a cut takes the fifth of one kind before the first of another."""
    seen: Counter[str] = Counter()
    turns = {}
    for problem in problems:
        turns[problem] = seen[problem.kind]
        seen[problem.kind] += 1
    return sorted(turns, key=turns.__getitem__)
