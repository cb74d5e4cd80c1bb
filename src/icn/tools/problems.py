"""How problems and tests look in a reply, the same in every action."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import count

from icn.recall.coverage import Test
from icn.recall.problems import Problem, staleness
from icn.recall.wording import one_line
from icn.records import dataclass
from icn.tools import shapes
from icn.tools.reply import Entry, Page, Section
from icn.tools.views import with_certainty

_LONGEST_DETAIL = 500
_MORE = "a larger budget"


@dataclass(frozen=True, slots=True)
class ProblemList:
    problems: Sequence[Problem]
    written: Sequence[Problem]
    section: Section

    def json(self, shown_memories: Collection[str]) -> list[shapes.Problem]:
        """Once the page is rendered: those on it, and those that a memory's own line stands for."""
        shown, written = set(self.written[: self.section.shown]), set(self.written)
        kept = (it for it in self.problems if it in shown or (it not in written and it.memory_id in shown_memories))
        return [*map(problem_json, kept)]


def write_problems(
    page: Page,
    problems: Sequence[Problem],
    *,
    more: str = _MORE,
    limit: int = 8,
    priority: int = 0,
    under: Entry | None = None,
) -> ProblemList:
    """For a page that lists the memories too: each one's line already says that it is stale."""
    written = _each_kind_in_turn(it for it in problems if it.kind not in staleness.SAID_BY_A_STATUS)
    lines = [*map(_line, written)]
    section = page.section("Problems:", lines, noun="problems", more=more, limit=limit, priority=priority, under=under)
    return ProblemList(problems, written, section)


def _each_kind_in_turn(problems: Iterable[Problem]) -> list[Problem]:
    """So that a cut takes the fifth of one kind before the first of another."""
    counters: defaultdict[str, Iterator[int]] = defaultdict(count)
    return sorted(dict.fromkeys(problems), key=lambda problem: next(counters[problem.kind]))


def problem_json(problem: Problem) -> shapes.Problem:
    data: shapes.Problem = {"kind": problem.kind, "memory_id": problem.memory_id, "detail": problem.detail}
    return {**data, "path": problem.path, "line": problem.line} if problem.path else data


def _line(problem: Problem) -> str:
    about = f" [{problem.memory_id}]" if problem.memory_id else ""
    return f"- {problem.kind}{about}: {one_line(problem.detail, _LONGEST_DETAIL)}"


def write_tests(page: Page, tests: Sequence[Test], *, more: str = _MORE, limit: int = 12) -> Section:
    lines = [f"- {test_line(test)}" for test in tests[:limit]]
    return page.section("Tests:", lines, noun="tests", more=more, total=len(tests))


def test_json(test: Test) -> shapes.Test:
    data: shapes.Test = {"path": test.path, "symbol": test.symbol or None, "line": test.line, "certain": test.certain}
    if test.observed:
        data["observed"] = True
    return {**data, "guard_id": test.guard_id} if test.guard_id else data


def test_line(test: Test) -> str:
    place = f"{test.path}:{test.line} {test.symbol}".rstrip() + " (recorded guard)" * bool(test.guard_id)
    return with_certainty(place, test.certain, test.observed)
