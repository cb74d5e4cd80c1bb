"""The tests that stand behind some code: those that memories name as guards, and those that reach it by calls.

A guard whose test was deleted guards nothing, so it is never counted.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace

from icn.code.index import graph
from icn.code.index.code_index import CodeIndex
from icn.code.model import Neighbour, Symbol
from icn.code.words import split_words
from icn.languages.record import CLASS_KINDS
from icn.records import dataclass
from icn.store import links, memories
from icn.store.memories import Memory
from icn.workspace import Workspace

TESTS_COMPARED = 200
_MOST_MEMBERS = 10  # of a class, through which tests may reach it
_MOST_FOLLOWED = 100  # symbols whose tests are sought
_TESTS_EACH = 20


@dataclass(frozen=True, slots=True)
class Test:
    path: str
    symbol: str
    line: int
    certain: bool = True
    guard_id: str = ""  # the test_evidence memory that names it
    observed: bool = False


def guards(ws: Workspace, guarded: Iterable[Memory]) -> list[Memory]:
    """The test evidence that is linked to these memories, or was recorded under them."""
    found = memories.load(ws.store, links.guards(ws.store, [memory.id for memory in guarded]))
    return [memory for memory in found if memory.is_live and memory.anchor_status != "ORPHANED"]


def named_first(tests: Iterable[Neighbour], symbol: Symbol, words: Iterable[str] = ()) -> list[Neighbour]:
    """Those named after it or after a question's `words` come first: the rest only use it to set something up."""
    topic = {*words, *_words(symbol.name)}
    return sorted(tests, key=lambda it: (not it.observed, -len(topic & _words(it.symbol.reference))))


def tests_for(ws: Workspace, symbols: Sequence[Symbol], knowledge: Iterable[Memory]) -> list[Test]:
    """Guards first. Then each symbol's best test before any symbol's second, so that a cut list covers most."""
    tests: dict[tuple[str, str], Test] = {}
    for guard in guards(ws, knowledge):
        for anchor in guard.anchors:
            test = graph.symbol_at(ws.index, anchor.path, anchor.line) or graph.module_of(ws.index, anchor.path)
            if test and test.is_test:
                tests[anchor.path, anchor.symbol] = Test(anchor.path, anchor.symbol, anchor.line, guard_id=guard.id)
    ranked = [
        (not it.certain, rank, Test(it.symbol.path, it.symbol.name, it.symbol.line, it.certain, observed=it.observed))
        for symbol in symbols[:_MOST_FOLLOWED]
        for rank, it in enumerate(_reaching(ws.index, symbol, max(_TESTS_EACH, TESTS_COMPARED // len(symbols))))
    ]
    for *_, found in sorted(ranked, key=lambda entry: entry[:2]):
        key = found.path, found.symbol
        if found.observed:
            tests[key] = replace(tests.get(key, found), certain=True, observed=True)
        tests.setdefault(key, found)
    return list(tests.values())


def _reaching(index: CodeIndex, symbol: Symbol, compared: int) -> list[Neighbour]:
    if symbol.kind == "test":
        return [Neighbour(symbol, True, symbol.line)]
    members = graph.children(index, symbol)[:_MOST_MEMBERS] if symbol.kind in CLASS_KINDS else []
    reaching = (graph.tests_reaching(index, way, limit=compared) for way in (symbol, *members))
    return named_first(next(filter(None, reaching), []), symbol)[:_TESTS_EACH]


def _words(text: str) -> set[str]:
    return set(split_words(text).lower().split())
