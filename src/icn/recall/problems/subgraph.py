"""What a detector may look at, and what it reports.

A detector starts from the answer's own symbols and memories, so its cost does not grow with the repository and its
findings are about what was asked.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING

from icn.anchors.kinds import kind_of
from icn.anchors.regions import Region
from icn.code.index import graph
from icn.code.model import Neighbour, Symbol
from icn.recall.wording import some
from icn.records import dataclass
from icn.store.memories import Memory
from icn.store.placements import Placement
from icn.workspace import Workspace
from icn.worktree.source import read_text

if TYPE_CHECKING:
    from icn.anchors.symbol_diff import SymbolDiff

_MOST_NAMED = 3


@dataclass(frozen=True, slots=True)
class Problem:
    kind: str
    memory_id: str | None
    detail: str  # the evidence, then the next step
    path: str = ""  # where to look, if there is such a place
    line: int = 0


@dataclass(frozen=True, slots=True)
class Nearby:
    """What the changed symbols, or else the answer's first symbol, could go against."""

    callees: Sequence[Symbol] = ()
    memories: Sequence[Memory] = ()  # on other code


@dataclass(frozen=True, slots=True)
class Edit:
    """What is known besides, when the answer is about a change."""

    base: str  # a commit id, or HEAD where there is none
    paths: Sequence[str]
    regions: Mapping[Symbol, Region]  # the changed symbols, parsed
    nearby: Nearby
    diff: SymbolDiff


class Subgraph:
    def __init__(
        self, ws: Workspace, symbols: Sequence[Symbol], memories: Sequence[Memory], nearby: Nearby, edit: Edit | None
    ) -> None:
        self.ws = ws
        self.symbols = symbols  # best first
        self.memories = memories  # live, weightiest first
        self.nearby = nearby
        self.edit = edit
        self.with_nearby = [*memories, *(it for it in nearby.memories if it.id not in self._memory_ids)]
        # Several detectors ask the same things.
        self.lines_of = cache(self._lines_of)
        self.production_callers = cache(self._production_callers)
        self._symbol_at = cache(partial(graph.symbol_at, ws.index))

    def concerns(self, memory: Memory, offender: Symbol) -> bool:
        """A memory that is merely nearby matters only where the answer's own code goes against it."""
        return memory.id in self._memory_ids or offender in self._symbols

    def anchored(self, memory: Memory) -> Iterator[tuple[Placement, Symbol]]:
        """The symbols that the memory is on."""
        for anchor in memory.anchors:
            is_on_a_symbol = kind_of(anchor.scope).is_symbol and anchor.status != "ORPHANED"
            if is_on_a_symbol and (symbol := self._symbol_at(anchor.path, anchor.line, anchor.symbol)):
                yield anchor, symbol

    def governed(self, memories: Iterable[Memory]) -> Iterator[tuple[Memory, Placement, Symbol]]:
        """Each symbol that has a rule among these memories, once, with the first such rule."""
        seen = set()
        for rule in filter(is_vouched_rule, memories):
            for anchor, symbol in self.anchored(rule):
                if symbol not in seen:
                    seen.add(symbol)
                    yield rule, anchor, symbol

    def source_of(self, symbol: Symbol) -> list[str]:
        return self.lines_of(symbol.path)[symbol.line - 1 : symbol.end_line]

    def callees(self, symbol: Symbol) -> list[Neighbour]:
        """Certain ones, outside tests."""
        return self._calls(symbol, inward=False)

    def _production_callers(self, symbol: Symbol) -> list[Neighbour]:
        """Certain ones, outside tests and outside the symbol itself."""
        return [it for it in self._calls(symbol, inward=True) if not is_within(it.symbol, symbol)]

    def _calls(self, symbol: Symbol, *, inward: bool) -> list[Neighbour]:
        found = graph.production_calls(self.ws.index, [symbol], inward=inward)
        return sorted(found, key=lambda it: (it.symbol.path, it.site_line))

    def _lines_of(self, path: str) -> list[str]:
        return read_text(self.ws.checkout.root, path).split("\n")

    @cached_property
    def _memory_ids(self) -> set[str]:
        return {memory.id for memory in self.memories}

    @cached_property
    def _symbols(self) -> set[Symbol]:
        return set(self.symbols)


def is_vouched_rule(memory: Memory) -> bool:
    """Nobody chose to make a harvested comment a rule, so no work is asked for on its account."""
    return memory.is_rule and memory.is_live and memory.authority != "harvested"


def is_within(inner: Symbol, outer: Symbol) -> bool:
    return inner.path == outer.path and f"{inner.name}.".startswith(f"{outer.name}.")


def call_sites(callers: Sequence[Neighbour]) -> str:
    return some((f"{it.symbol.path}:{it.site_line} {it.symbol.name}".rstrip() for it in callers), _MOST_NAMED)
