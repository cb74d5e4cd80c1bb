"""The graph that is exported and explored, as JSON. Programs read it, so a key may be added and never changed."""

from __future__ import annotations

from typing import Literal, NotRequired, TypedDict

from icn.exchange.formats import Header, Json

CodeType = Literal["repository", "folder", "file", "symbol", "test"]


class Repository(TypedDict):
    name: str
    branch: str
    commit: str
    edited: NotRequired[bool]  # code that memories are on differs from that commit


class CodeNode(TypedDict):
    id: str
    type: CodeType
    name: str
    path: str
    kind: NotRequired[str]
    line: NotRequired[int]
    end_line: NotRequired[int]
    deleted: NotRequired[bool]
    removed_in: NotRequired[str]


class AnchorEntry(TypedDict):
    id: str
    node: str | None
    path: str
    symbol: str
    line: int
    end_line: int
    status: str
    confidence: float
    reason: str


class HistoryStep(TypedDict):
    at: str
    what: str
    authority: str
    origin: str  # the file that it came from, if any
    text: str


class ContractEntry(TypedDict):
    repo: str
    entity: str
    kind: str


class CheckEntry(TypedDict):
    forbid: str
    require: str
    status: str
    reason: str
    violations: list[str]  # each as `path:line`


class MemoryNode(TypedDict):
    id: str
    type: Literal["memory"]
    name: str
    kind: str
    body: str
    severity: str
    status: str
    anchor_status: str
    authority: str
    origin: str
    created_at: str
    context: str
    unresolved: list[str]
    anchors: list[AnchorEntry]
    applies_to: list[str]
    dead_scopes: list[str]  # those that match nothing
    changed_packages: list[dict[str, str]]  # the package, and its version as recorded and now
    changed_dependencies: list[dict[str, str]]  # the path and the symbol of each
    check: CheckEntry | None
    history: list[HistoryStep]
    contracts: list[ContractEntry]


class Edge(TypedDict):
    kind: str
    source: str
    target: str
    certain: NotRequired[bool]
    historical: NotRequired[bool]


class Graph(Header):
    repository: Repository
    nodes: list[CodeNode | MemoryNode]
    edges: list[Edge]
    events: list[Json]  # each as `Event.to_data` gives it
