"""Choose the code that some lines lean on: a change there may well make a claim about them false.

All that they surely call or read counts. Further on, each step catches fewer broken claims and raises more false
alarms, so only helpers and constants are followed. `docs/dependencies.md` has the measures that chose the limits.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from itertools import islice

from icn.code.index import graph
from icn.code.index.code_index import CodeIndex
from icn.code.index.uses import Uses
from icn.code.model import Symbol
from icn.languages import language_for
from icn.languages.record import FIELD, FUNCTION_KINDS, VALUE_KINDS

_DEEPEST = 4  # steps
_MOST = 40  # for one anchor, nearest first
_SHARED_BY = 5  # callers; few of so many need any one of its helpers
_LONGEST_PUBLIC_HELPER = 20  # lines; a longer one does a job of its own


class Leaning:
    """Good for as long as the index does not change."""

    def __init__(self, index: CodeIndex) -> None:
        self._index = index
        self._uses = Uses(index)
        self._symbols_in = cache(lambda path: graph.symbols_in(index, path))
        self._behind = cache(self._find_behind)

    def under(self, path: str, line: int, end_line: int) -> list[Symbol]:
        """Nearest first, and without what is in those lines itself."""
        found: dict[Symbol, None] = {}
        step = self._used(path, line, end_line)
        for _ in range(_DEEPEST):
            outside = (it for it in step if it.path != path or it.line > end_line or it.end_line < line)
            new = [it for it in dict.fromkeys(outside) if it not in found][: _MOST - len(found)]
            found.update(dict.fromkeys(new))
            step = (further for symbol in new for further in self._behind(symbol))
        return list(found)

    def _used(self, path: str, line: int, end_line: int) -> Iterator[Symbol]:
        """A type is left out: it changes with any of its members, and those that are used count themselves."""
        if not (module := graph.module_of(self._index, path)):
            return
        lines = range(line, end_line + 1)
        around = [module, *(it for it in self._symbols_in(path) if it.line <= end_line and it.end_line >= line)]
        calls = graph.production_calls(self._index, around, inward=False)
        for it in (*calls, *self._uses.on_lines(path, lines)):
            if it.certain and it.site_line in lines and it.symbol.kind in FUNCTION_KINDS | VALUE_KINDS:
                yield it.symbol

    def _find_behind(self, symbol: Symbol) -> list[Symbol]:
        """What a constructor sets up, or a field holds, serves the whole object and seldom one claim."""
        if symbol.kind == FIELD or _is_constructor(symbol):
            return []
        callers = islice(graph.production_calls(self._index, [symbol], inward=True), _SHARED_BY)
        has_own_helpers = len(list(callers)) < _SHARED_BY
        return [
            it
            for it in self._used(symbol.path, symbol.line, symbol.end_line)
            if (has_own_helpers and _is_helper(it, symbol) if it.kind in FUNCTION_KINDS else it.kind != FIELD)
        ]


def _is_helper(function: Symbol, of: Symbol) -> bool:
    is_minor = function.end_line - function.line < _LONGEST_PUBLIC_HELPER or _is_private(function)
    return function.path == of.path and is_minor and not _is_constructor(function)


def _is_private(function: Symbol) -> bool:
    """By the conventions of any language: an underscore or a `#` before a name, or the word."""
    marked = any(part[:1] in "_#" and not part.endswith("__") for part in function.name.split("."))
    return marked or "private" in function.signature.split()


def _is_constructor(symbol: Symbol) -> bool:
    language, owner = language_for(symbol.path), symbol.name.rpartition(".")[0].rpartition(".")[2]
    return bool(language and any(symbol.short_name == (name or owner) for name in language.constructors))
