"""What a detector may look at, and what it reports.

A detector starts from the answer's own symbols and memories, so its cost does not grow with the repository and its
findings are about what was asked.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from icn.code import graph
from icn.code.model import Neighbour, Symbol
from icn.knowledge.memories import Memory, Placement
from icn.knowledge.workspace import Workspace

_MOST_NAMED = 3


@dataclass(frozen=True, slots=True)
class Problem:
    kind: str
    memory_id: str | None
    detail: str  # the evidence, then the next step
    path: str = ""  # where to look, if there is such a place
    line: int = 0


@dataclass(frozen=True, slots=True)
class Edit:
    """What is known besides, when the answer is about a change."""

    base: str  # a commit id, or HEAD where there is none
    paths: Sequence[str]
    callees: Sequence[Symbol]  # of the changed symbols
    nearby: Sequence[Memory]  # on other code, but the changed symbols could break them


@dataclass
class Subgraph:
    ws: Workspace
    symbols: Sequence[Symbol]  # best first
    memories: Sequence[Memory]  # live, weightiest first
    edit: Edit | None = None
    _files: dict[str, dict[tuple[str, int], Symbol]] = field(default_factory=dict)

    @property
    def with_nearby(self) -> list[Memory]:
        return [*self.memories, *(self.edit.nearby if self.edit else ())]

    def concerns(self, memory: Memory, offender: Symbol) -> bool:
        """A memory that is merely nearby matters only where the answer's own code goes against it."""
        return memory.id in self._memory_ids or offender in self._symbols

    def anchored(self, memory: Memory) -> Iterator[tuple[Placement, Symbol]]:
        """The symbols that the memory is on."""
        for anchor in memory.anchors:
            if anchor.scope == "symbol" and anchor.status != "ORPHANED":
                if anchor.path not in self._files:
                    symbols = graph.symbols_in(self.ws.index, anchor.path)
                    self._files[anchor.path] = {(symbol.name, symbol.line): symbol for symbol in symbols}
                if symbol := self._files[anchor.path].get((anchor.symbol, anchor.line)):
                    yield anchor, symbol

    def production_callers(self, symbol: Symbol) -> list[Neighbour]:
        """Certain ones, outside tests and outside the symbol itself."""
        callers = graph.callers(self.ws.index, symbol)
        return [it for it in callers if it.certain and not it.symbol.is_test and not is_within(it.symbol, symbol)]

    @cached_property
    def _memory_ids(self) -> set[str]:
        return {memory.id for memory in self.memories}

    @cached_property
    def _symbols(self) -> set[Symbol]:
        return set(self.symbols)


def is_within(inner: Symbol, outer: Symbol) -> bool:
    return inner.path == outer.path and f"{inner.name}.".startswith(f"{outer.name}.")


def call_sites(callers: Sequence[Neighbour]) -> str:
    sites = [f"{it.symbol.path}:{it.site_line} {it.symbol.name}".rstrip() for it in callers[:_MOST_NAMED]]
    others = len(callers) - len(sites)
    return ", ".join(sites) + (f" and {others:,} more" if others else "")


def where(anchor: Placement) -> str:
    return f"{anchor.path}:{anchor.line} {anchor.symbol}".rstrip()
