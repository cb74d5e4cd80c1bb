"""What the code graph says about code, in the words that every layer above shares.

A symbol is named by its path and dotted name. Its row id is good for one call only, so that nothing durable
can come to depend on an index that may be deleted at any time.
"""

from __future__ import annotations

from dataclasses import field
from typing import Literal

from icn.records import dataclass


@dataclass(frozen=True, slots=True)
class Symbol:
    path: str  # relative to the root, with forward slashes
    name: str  # dotted, inside its file; empty for the file's own top level
    kind: str  # function, method, class, constant, test, module...
    line: int  # 1-based; the span includes decorators and annotations
    end_line: int
    signature: str = ""
    is_test: bool = False  # a test case, or a helper in a test file
    deprecated: bool = False
    id: int = field(default=0, compare=False)  # 0 when it was parsed on the spot

    @property
    def short_name(self) -> str:
        return self.name if self.kind == "test" and " " in self.name else self.name.rpartition(".")[2]

    @property
    def reference(self) -> str:
        return f"{self.path}::{self.name}" if self.name else self.path


@dataclass(frozen=True, slots=True)
class Neighbour:
    """The symbol at the other end of an edge."""

    symbol: Symbol
    certain: bool  # false when matched by name alone
    site_line: int  # of the call, in the caller's file
    observed: bool = False  # `icn probe` saw it happen


@dataclass(frozen=True, slots=True)
class Target:
    """What a reference names: a symbol, a span of lines or a whole file."""

    scope: str  # the kind of anchor that it takes
    path: str
    line: int
    end_line: int
    symbol: Symbol | None = None


@dataclass(frozen=True, slots=True)
class Unresolved:
    """A reference that names nothing, or too much. It is never guessed."""

    reference: str
    reason: str
    candidates: tuple[str, ...] = ()  # references that would each resolve

    @property
    def is_ambiguous(self) -> bool:
        return self.reason.startswith("is ambiguous")

    def __str__(self) -> str:
        advice = f" Use one of: {', '.join(self.candidates)}" if self.candidates else ""
        return f"{self.reference!r} {self.reason}.{advice}"


@dataclass(frozen=True, slots=True)
class IndexState:
    state: Literal["ready", "indexing"]
    files: int
    symbols: int
    edges: int
    skipped: dict[str, int]  # files, by reason
    without_edges: tuple[str, ...] = ()  # indexed files whose resolution met a fault of ICN's


@dataclass(frozen=True, slots=True)
class SymbolChanges:
    vanished: list[Symbol]  # as they were last seen
    appeared: list[Symbol]


@dataclass(frozen=True, slots=True)
class Edge:
    kind: Literal["DEFINES", "IMPORTS", "INHERITS", "CALLS", "REFERENCES"]
    source: int  # a symbol's id
    target: int
    certain: bool
