"""A rule whose own check fails. Unlike a stale one, it is known to be broken, and the line is known too."""

from __future__ import annotations

from collections.abc import Iterator

from icn.recall.problems.subgraph import Problem, Subgraph
from icn.recall.wording import MEND, lines_text, one_line
from icn.store import checks, memories
from icn.store.memories import Memory
from icn.workspace import Workspace

KIND = "violated_rule"


def detect(subgraph: Subgraph) -> Iterator[Problem]:
    """Of a change, all. Of another answer, those among its memories and those violated in its code."""
    own = {memory.id for memory in subgraph.memories}
    for memory in violated(subgraph.ws):
        is_in_code = any(
            path == symbol.path and symbol.line <= line <= symbol.end_line
            for path, line in memory.violations
            for symbol in subgraph.symbols
        )
        if subgraph.edit or memory.id in own or is_in_code:
            yield problem_of(memory)


def violated(ws: Workspace) -> list[Memory]:
    """Weightiest first."""
    failing = checks.not_holding(ws.store) if checks.any_exist(ws.store) else {}
    return memories.load_live(ws.store, (id_ for id_, check in failing.items() if check.violations))


def problem_of(memory: Memory) -> Problem:
    assert memory.check
    detail = f'{lines_text(memory.violations)} breaks "{one_line(memory.title, 160)}": {memory.check.reason}. {MEND}'
    return Problem(KIND, memory.id, detail, *memory.violations[0])
