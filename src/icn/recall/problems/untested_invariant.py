"""A rule on code that no test reaches or guards: breaking it would fail nothing.

Callers are a lower bound, and tests reach much code through frameworks and operators. So every way in that the
graph cannot rule out counts as a test.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice
from posixpath import dirname

from icn.code.index import graph
from icn.code.model import Symbol
from icn.languages import language_for
from icn.languages.record import CLASS_KINDS, FUNCTION_KINDS, VALUE_KINDS
from icn.recall import coverage
from icn.recall.problems.subgraph import Problem, Subgraph
from icn.regexes import regex

KIND = "untested_invariant"

_MOST_CHECKED = 5
_MOST_CHECKED_IN_A_CHANGE = 50
_WIDEST = 40  # code that so many symbols lead to is taken for tested
_CALLED_BY_THE_LANGUAGE = regex(r"__\w+|constructor|initialize|toString|equals|hashCode|operator\W.*|~\w+")
_DECLARES_A_BASE = regex(r"\b(?:extends|implements)\b|^class \w+(?:\((?!object\)|\))| < )")
_REGISTERS = regex(r"\s*(?:@(?!staticmethod|classmethod)|#\[|\[[A-Z])")
_EXPORTS = regex(r"\b(?:exports?|import)\b|^\s*(?:#|//|\*)")


def detect(subgraph: Subgraph) -> Iterator[Problem]:
    most = _MOST_CHECKED_IN_A_CHANGE if subgraph.edit else _MOST_CHECKED
    governed = subgraph.governed(subgraph.memories)
    # Nothing calls a constant, so the graph cannot speak for one.
    testable = ((rule, it) for rule, _, it in governed if not it.is_test and it.kind not in VALUE_KINDS)
    for rule, symbol in islice(testable, most):
        if not may_be_tested(subgraph, symbol) and not coverage.guards(subgraph.ws, [rule]):
            detail = (
                f"No test is known to reach {symbol.path}:{symbol.line} {symbol.name}. "
                'Write one, or name one with memory(action="guard").'
            )
            yield Problem(KIND, rule.id, detail, symbol.path, symbol.line)


def may_be_tested(subgraph: Subgraph, symbol: Symbol) -> bool:
    index = subgraph.ws.index
    reached = [symbol, *(graph.children(index, symbol) if symbol.kind in CLASS_KINDS else ())]
    for step in reached:  # it grows
        ways = graph.ways_in(index, step, _WIDEST + 1)
        holder = graph.parent(index, step) if "." in step.name else None
        if holder and (holder.kind in FUNCTION_KINDS or _may_be_called_by_a_library(subgraph, step, holder)):
            ways.append(holder)
        ways += _hidden_receivers(subgraph, step)
        if not step.name:
            ways += [it.symbol for it in graph.importers(index, step.path) if it.symbol.is_test]
        reached += [way for way in dict.fromkeys(ways) if way not in reached]
        if any(way.is_test for way in ways) or len(reached) > _WIDEST:
            return True
    return graph.has_tests(index) and any(_is_handed_over(subgraph, step) for step in reached if step.name)


def _may_be_called_by_a_library(subgraph: Subgraph, method: Symbol, owner: Symbol) -> bool:
    """By the language's own, or by the one that its class's base is from."""
    if _CALLED_BY_THE_LANGUAGE.fullmatch(method.short_name):
        return True
    may_override = _DECLARES_A_BASE.search(owner.signature) and not method.short_name.startswith(("_", "#"))
    return bool(may_override) and not graph.bases(subgraph.ws.index, owner)


def _hidden_receivers(subgraph: Subgraph, method: Symbol) -> list[Symbol]:
    """Where no type declares its interfaces, a hidden one exports a method only to fit some."""
    owner, language = method.name.rpartition(".")[0], language_for(method.path)
    if not (language and language.structural and owner[:1].islower() and method.short_name[:1].isupper()):
        return []
    return [it for it in graph.find(subgraph.ws.index, owner) if dirname(it.path) == dirname(method.path)]


def _is_handed_over(subgraph: Subgraph, symbol: Symbol) -> bool:
    """To a decorator, or as a value in its own file, so that other code may call it under no name at all."""
    lines = subgraph.lines_of(symbol.path)
    if any(map(_REGISTERS.match, lines[symbol.line - 1 : symbol.line])):
        return True
    name = symbol.short_name
    receiver = r"\w+\." if "." in symbol.name else r"self\.|this\."
    as_value = re.compile(rf"(?:[(,=:\[] ?|\breturn )(?:{receiver})?{re.escape(name)} ?(?:[,)\]}};]|$)")
    others = (*lines[: symbol.line - 1], *lines[symbol.end_line :])
    return any(name in line and as_value.search(line) and not _EXPORTS.search(line) for line in others)
