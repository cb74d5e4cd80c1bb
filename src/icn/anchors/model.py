"""What an anchor vouches for, and the verdicts that it can get.

A snapshot is stored in events and travels to teammates, so its fields are a stored format: add, never change.
"""

from __future__ import annotations

import json
from dataclasses import dataclass
from typing import Any, Literal

AnchorStatus = Literal["ACTIVE", "NEEDS_REVIEW", "DRIFTED", "ORPHANED"]
BEST_TO_WORST: tuple[AnchorStatus, ...] = ("ACTIVE", "NEEDS_REVIEW", "DRIFTED", "ORPHANED")


@dataclass(frozen=True, slots=True)
class CodeSnapshot:
    """A region of code as it was when someone vouched for a memory about it.

    An export carries no `source`, only fingerprints. Another tool's store carries neither, so nothing matches it.
    """

    scope: Literal["symbol", "span", "file"]
    path: str
    symbol: str = ""  # dotted name; empty for files and spans
    kind: str = ""
    line: int = 1
    end_line: int = 1
    source: str = ""  # redacted
    content: str = ""  # fingerprint of structure and names
    skeleton: str = ""  # fingerprint of structure alone
    version: str = ""  # of the fingerprints and the grammar
    logic: str = ""  # fingerprint of the content without its own name and the names of its locals
    node: str = ""  # its type in the syntax tree
    name_bytes: tuple[int, ...] = ()  # where its own name starts and ends in `source`
    size: int = 0  # of a span, in tokens; 0 when it is compared as text
    neighbours: tuple[str, ...] = ()  # short names of the symbols around it; digests of the lines around a span
    namesakes: tuple[str, ...] = ()  # a digest of each overload of a symbol or copy of a span in the file, in order
    ordinal: int = 0  # which of the namesakes it is
    twins: tuple[str, ...] = ()  # references to lookalikes that were there already, and that `commit` may lack
    commit: str = ""  # HEAD at the time
    errors: Literal["none", "in its file", "in it"] = "none"  # of syntax; grammars have gaps, so some never go

    @classmethod
    def from_json(cls, data: str) -> CodeSnapshot:
        fields = json.loads(data).items()
        known = ((name, value) for name, value in fields if name in cls.__dataclass_fields__)
        values: dict[str, Any] = {name: tuple(value) if isinstance(value, list) else value for name, value in known}
        return cls(**values)

    @property
    def place(self) -> Place:
        return Place(self.path, self.symbol)

    @property
    def signature(self) -> str:
        """Its own among the `namesakes`."""
        return self.namesakes[self.ordinal] if 0 <= self.ordinal < len(self.namesakes) else ""


@dataclass(frozen=True, slots=True)
class Place:
    path: str
    symbol: str

    def __str__(self) -> str:
        return f"{self.path}::{self.symbol}" if self.symbol else self.path

    @property
    def short_name(self) -> str:
        """A symbol's own name, or else the file's."""
        return self.symbol.rpartition(".")[2] or self.path.rpartition("/")[2]

    @property
    def owner(self) -> str:
        return self.symbol.rpartition(".")[0]
