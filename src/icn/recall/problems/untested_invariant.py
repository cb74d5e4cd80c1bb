"""A rule on code that no test reaches or guards: breaking it would fail nothing."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from icn.code.languages.record import VALUE_KINDS
from icn.code.model import Symbol
from icn.knowledge.memories import Memory
from icn.recall import coverage
from icn.recall.problems.subgraph import Problem, Subgraph

KIND = "untested_invariant"

_MOST_CHECKED = 5
_MOST_CHECKED_IN_A_CHANGE = 50


def detect(subgraph: Subgraph) -> Iterator[Problem]:
    most = _MOST_CHECKED_IN_A_CHANGE if subgraph.edit else _MOST_CHECKED
    for rule, symbol in islice(_unguarded(subgraph), most):
        if not coverage.is_reached(subgraph.ws.index, symbol):
            detail = (
                f"No test is known to reach {symbol.path}:{symbol.line} {symbol.name}. "
                'Write one, or name one with memory(action="guard").'
            )
            yield Problem(KIND, rule.id, detail, symbol.path, symbol.line)


def _unguarded(subgraph: Subgraph) -> Iterator[tuple[Memory, Symbol]]:
    """Each symbol once, with its weightiest rule. Nothing calls a constant, so the graph cannot speak for one."""
    seen = set()
    for rule in subgraph.memories:
        if rule.is_rule and rule.authority != "harvested" and not coverage.guards(subgraph.ws, [rule]):
            for _, symbol in subgraph.anchored(rule):
                if symbol not in seen and not symbol.is_test and symbol.kind not in VALUE_KINDS:
                    seen.add(symbol)
                    yield rule, symbol
