"""What an anchor vouches for, and where.

A snapshot is stored in events and travels to teammates, so its fields are a stored format: add, never change.
A new field needs a default and goes after `unknown`. While it has that default it is not stored, so no id changes.
"""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import fields
from typing import Any, Literal

from icn.records import dataclass


@dataclass(frozen=True, slots=True)
class CodeSnapshot:
    """A region of code as it was when someone vouched for a memory about it.

    An export carries no `source`, only fingerprints. Another tool's store carries neither, so nothing matches it.
    """

    scope: str  # the kind of anchor, which may be one that only a later ICN knows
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
    node: str = ""  # its type in the syntax tree; of a key, an entry or a section, its `Part.route`
    name_bytes: tuple[int, ...] = ()  # where its own name starts and ends in `source`
    size: int = 0  # of a span, in tokens; 0 when it is compared as text
    neighbours: tuple[str, ...] = ()  # short names of the symbols beside it; for a part, see `Part.neighbours`
    namesakes: tuple[str, ...] = ()  # the `signature` of each in the file with its name or a span's text, in order
    ordinal: int = 0  # which of the namesakes it is
    twins: tuple[str, ...] = ()  # references to lookalikes that were there already, and that `commit` may lack
    commit: str = ""  # HEAD at the time
    errors: Literal["none", "in its file", "in it"] = "none"  # of syntax; grammars have gaps, so some never go
    unknown: str = ""  # the fields that a later ICN gave it, as a JSON object; they are stored beside the others
    details: str = ""  # fingerprint of what counts in its text although `content` leaves it out
    context: str = ""  # fingerprint of what counts outside its text
    parameters: tuple[str, ...] = ()  # digests of the names of each function's, by which a swap is seen
    hidden: str = ""  # keyed digest of what redaction took out

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> CodeSnapshot:
        known: dict[str, Any] = {
            name: tuple(value) if isinstance(value, list) else value
            for name, value in data.items()
            if name in SNAPSHOT_DEFAULTS
        }
        unknown = {name: value for name, value in data.items() if name not in known}
        return cls(**known, unknown=json.dumps(unknown, sort_keys=True) if unknown else "")

    @classmethod
    def from_json(cls, data: str) -> CodeSnapshot:
        return cls.from_data(json.loads(data))

    def to_data(self) -> dict[str, Any]:
        """The same whether or not this ICN knows each of its fields."""
        known = {
            name: getattr(self, name)
            for name, default in SNAPSHOT_DEFAULTS.items()
            if name in FIRST_SNAPSHOT_FIELDS or getattr(self, name) != default
        }
        return {**known, **json.loads(self.unknown)} if self.unknown else known

    def to_json(self) -> str:
        return json.dumps(self.to_data())

    @property
    def place(self) -> Place:
        return Place(self.path, self.symbol)

    @property
    def is_text(self) -> bool:
        """It is of a file or a span, and no grammar read it."""
        return not self.symbol and self.version.endswith(" text")

    @property
    def signature(self) -> str:
        """Its own among the `namesakes`."""
        return self.namesakes[self.ordinal] if 0 <= self.ordinal < len(self.namesakes) else ""


SNAPSHOT_DEFAULTS = {field.name: field.default for field in fields(CodeSnapshot) if field.name != "unknown"}
FIRST_SNAPSHOT_FIELDS = frozenset(CodeSnapshot.__match_args__[: CodeSnapshot.__match_args__.index("unknown")])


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
