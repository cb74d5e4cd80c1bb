"""The JSON that `workspace` promises. A key may be added, and none removed or renamed."""

from typing import NotRequired, TypedDict

from icn.tools.shapes import Counts, Headline, Problem


class Index(TypedDict):
    state: str
    files: int
    symbols: int
    edges: int
    skipped: int
    skipped_by_reason: Counts
    vectors: str


class Catalogued(TypedDict):
    repo_id: str
    name: str
    archived: bool


class Summary(Catalogued):
    branch: str | None
    checkout_state: str
    memories: int
    index: Index


class Status(Summary):
    anchors: Counts
    identity: dict[str, list[str]]
    store: str
    skipped_files: dict[str, str]


class Briefed(Headline):
    place: str
    copies: NotRequired[list[str]]
    other_branch: NotRequired[str]


class KnownFile(TypedDict):
    path: str
    memories: int


class Folder(TypedDict):
    path: str
    files: int


class ResumePoint(TypedDict):
    branch: str
    files: list[str]
    symbols: list[str]
    at: float


class Briefing(TypedDict):
    everywhere: NotRequired[list[Briefed]]
    problems: NotRequired[list[Problem]]
    totals: Counts
    checkpoint_note: Briefed | None
    checkpoint: str | None
    resume_point: ResumePoint | None
    start: str | None
    rules: list[Briefed]
    rejected: list[Briefed]
    unverified: list[Briefed]
    decisions: list[Briefed]
    documents: list[Briefed]
    concentrated: list[KnownFile]
    folders: list[Folder]
    uncommitted: list[str]


class Opened(Summary):
    briefing: Briefing


class Checkout(TypedDict):
    path: str
    state: str


class Repository(Catalogued):
    """Only `health` gives the optional keys."""

    checkouts: list[Checkout]
    store_bytes: NotRequired[int]
    cache_bytes: NotRequired[int]
    store: NotRequired[str]
    memories: NotRequired[int]


class Repositories(TypedDict):
    repositories: list[Repository]
    total: int


class Done(TypedDict):
    repo_id: str
    done: str
    trash: NotRequired[str]
    erased: NotRequired[str]
