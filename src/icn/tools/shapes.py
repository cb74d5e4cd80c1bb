"""The JSON that many replies share. Each tool has the rest of its own in a `shapes.py` beside it.

Programs rely on these keys, so one may be added, and none removed or renamed. They stand apart from the code that
builds them, so that a change to the promise is a change to such a file. mypy cannot unpack one shape into another that
adds optional keys, so those are a base or a subclass of their own.
"""

from collections.abc import Sequence
from typing import NotRequired, TypedDict

Counts = dict[str, int]


class Rooted(TypedDict):
    """In every reply. `catalogue.call` adds them to a tool's, and `cut` if it had to shorten it."""

    root: str
    notes: list[str]


class Code(TypedDict):
    path: str
    symbol: str | None  # empty or null for a whole file or a span


class Place(Code):
    line: int
    end_line: int


class Anchor(Place):
    status: str
    confidence: float
    reason: str


class Headline(TypedDict):
    """What is said of a memory wherever it appears, the briefing too."""

    id: str
    kind: str
    title: str
    severity: str
    anchor_status: str
    changed_dependencies: list[Code]
    applies_to: Sequence[str]


class ChangedPackage(TypedDict):
    package: str
    recorded: str
    now: str


class Line(TypedDict):
    path: str
    line: int


class RuleCheck(TypedDict):
    status: str
    violations: list[Line]
    tolerated: list[Line]
    forbid: str | None
    require: str | None
    reason: str  # why it does not hold


class Remarks(TypedDict, total=False):
    check: RuleCheck
    context: str
    origin: str
    overrules: str
    other_branch: str
    changed_packages: list[ChangedPackage]


class Memory(Headline, Remarks):
    """A memory in a reply, without its body."""

    status: str
    authority: str
    anchors: list[Anchor]
    created_at: str


class Memories(TypedDict):
    memories: list[Memory]
    total: int  # with those that are not listed


class Problem(TypedDict):
    kind: str
    memory_id: str | None
    detail: str
    path: NotRequired[str]
    line: NotRequired[int]


class Test(Code):
    line: int
    certain: bool
    guard_id: NotRequired[str]
    observed: NotRequired[bool]


class Usage(Place):
    lines: Sequence[int]


# icn harvest


class Previewed(TypedDict):
    applies_to: NotRequired[list[str]]
    id: str
    kind: str
    title: str
    origin: str
    anchors: list[Code]


class Harvest(Rooted):
    preview: bool
    commits: int
    known: int
    memories: list[Previewed] | list[Memory]
