"""How problems and tests look in a reply, the same in every action."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from icn.recall.coverage import Test
from icn.recall.problems import Problem, implementation_drifted_from_decision, stale_knowledge
from icn.tools.reply import Page, Section, one_line

_LONGEST_DETAIL = 500


def problem_json(problem: Problem) -> dict[str, Any]:
    place = {"path": problem.path, "line": problem.line} if problem.path else {}
    return {"kind": problem.kind, "memory_id": problem.memory_id, "detail": problem.detail, **place}


def write_problems(page: Page, problems: Sequence[Problem], *, limit: int = 8, priority: int = 0) -> Section:
    lines = [f"- {problem_line(problem)}" for problem in without_echoes(problems)]
    return page.section("Problems:", lines, noun="problems", more='format="json"', limit=limit, priority=priority)


def problem_line(problem: Problem) -> str:
    about = f" [{problem.memory_id}]" if problem.memory_id else ""
    return f"{problem.kind}{about}: {one_line(problem.detail, _LONGEST_DETAIL)}"


def without_echoes(problems: Sequence[Problem]) -> list[Problem]:
    """A drifted decision is stale too, and a reader needs to hear that once."""
    drifted = {it.memory_id for it in problems if it.kind == implementation_drifted_from_decision.KIND}
    return [it for it in problems if not (it.kind == stale_knowledge.KIND and it.memory_id in drifted)]


def test_json(test: Test) -> dict[str, Any]:
    guard = {"guard_id": test.guard_id} if test.guard_id else {}
    return {"path": test.path, "symbol": test.symbol or None, "line": test.line, "certain": test.certain, **guard}


def test_line(test: Test) -> str:
    mark = " (recorded guard)" if test.guard_id else "" if test.certain else " (by name only)"
    return f"{test.path}:{test.line} {test.symbol}".rstrip() + mark
