"""The JSON that `record` and `memory` promise. A key may be added, and none removed or renamed."""

from collections.abc import Sequence
from typing import NotRequired, TypedDict

from icn.tools.shapes import Anchor, Memories, Memory, Place


class Unresolved(TypedDict):
    reference: str
    reason: str
    candidates: Sequence[str]


class Overlap(TypedDict):
    relation: str
    memory_id: str
    other: Memory


class Noisy(TypedDict):
    memory_id: str
    anchor: str
    reason: str
    finer: list[str]
    applies_to: list[str]


class Recorded(TypedDict):
    primary_memory: str
    memories: list[Memory]
    unresolved: list[Unresolved]
    repeated: list[str]
    overlaps: list[Overlap]
    noisy: NotRequired[list[Noisy]]


class Listing(Memories):
    limit: int
    offset: int


class Event(TypedDict):
    type: str
    at: str
    authority: str
    outdated: bool
    origin: NotRequired[str]
    reason: NotRequired[str]
    title: NotRequired[str]
    body: NotRequired[str]


class MemoryLink(TypedDict):
    kind: str
    memory_id: str
    title: str


class ContractLink(TypedDict):
    kind: str
    repo: str
    entity: str


class CallerLink(Place):
    kind: str


class Change(TypedDict):
    path: str
    symbol: str | None
    diff: str


class Detail(Memory):
    body: str
    history: list[Event]
    links: list[MemoryLink | ContractLink | CallerLink]
    unresolved: Sequence[str]
    changes: list[Change]  # to its anchors and dependencies, since it was vouched for


class AttemptDetail(Detail):
    diff: str


class Got(TypedDict):
    memory: Detail


class Changed(TypedDict):
    memory: Memory
    memories: list[Memory]


class Doubt(TypedDict):
    id: str
    diff: str
    evidence: str | None


class Queued(Anchor):
    memories: list[Doubt]
    dependency: bool  # they lean on this code, and are not on it


class DeadScope(TypedDict):
    memory: Memory
    scopes: list[str]


class Review(Memories):
    checks: NotRequired[list[Memory]]  # those that are violated or cannot work
    dead_scopes: NotRequired[list[DeadScope]]
    queue: list[Queued]
    duplicates: list[list[Memory]]
    old_notes: list[Memory]
    noisy: list[Noisy]
