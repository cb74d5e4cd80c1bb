"""The JSON that replies promise. Programs rely on these keys, so one may be added here, and none removed or renamed.

They stand together, apart from the code that builds them, so that a change to the promise is a change to this file.
mypy cannot unpack one shape into another that adds optional keys, so those are a base or a subclass of their own.
"""

from collections.abc import Sequence
from typing import NotRequired, TypedDict

Counts = dict[str, int]


# What many replies share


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


# workspace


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


# investigate


class Retrieval(TypedDict, total=False):
    via: str
    body: str
    root: str | None


class Recalled(Memory, Retrieval):
    """A memory in an answer."""


class Neighbour(Place):
    certain: bool
    call_line: int
    observed: NotRequired[bool]


class Definition(Place):
    kind: str
    signature: str
    memories: list[Recalled]
    callers: list[Neighbour]
    total_callers: int
    unresolved_calls: int
    tests: list[Neighbour]


class Match(Place):
    root: str


class Capsule(Definition, Match):
    score: float
    signals: dict[str, float]


class ExpandedCapsule(Capsule):
    source: str


class Contract(TypedDict):
    memory_id: str
    direction: str
    kind: str
    repo: str
    repo_id: str | None
    root: str | None
    state: str
    entity: str
    code: Place | None
    memories: list[Recalled]


class Investigation(TypedDict):
    investigation_id: str
    intent: str
    memories: list[Recalled]
    left_out: Counts


class Unread(TypedDict):
    path: str
    reason: str


class Search(Investigation):
    unread: list[Unread]
    capsules: list[Capsule]
    corrections: dict[str, str]
    weak_match: bool
    contracts: list[Contract]
    problems: list[Problem]


class Expansion(Investigation):
    capsules: list[ExpandedCapsule]
    further: list[Match]


class Dossier(Definition):
    unread: list[Unread]
    callees: list[Neighbour]
    bases: list[Neighbour]
    heirs: list[Neighbour]
    members: list[Neighbour]
    importers: list[Neighbour]
    usages: list[Usage]
    contracts: list[Contract]
    problems: list[Problem]
    left_out: Counts


class Past(TypedDict, total=False):
    formerly: str
    removed_in: str | None


class Subject(Place, Past):
    deleted: bool


class PastCaller(Code):
    kind: str
    status: str
    valid_from_commit: str | None
    valid_until_commit: str | None


class Told(Memory):
    body: str
    caused_by: list[str]


class Why(Subject):
    chain: list[Told]
    total: int
    may_reintroduce: list[Memory]
    tests: list[Test]
    problems: list[Problem]
    past_callers: list[PastCaller]


class Commit(Code):
    commit: str
    date: str
    author: str
    message: str
    change: str


Move = TypedDict("Move", {"from": str, "to": str, "commit": str | None})


class History(Subject):
    commits: list[Commit]
    uncommitted: str | None
    moves: list[Move]
    past_callers: list[PastCaller]
    complete: bool


class Difference(Place):
    change: str


class MovedDifference(Difference):
    formerly: str


class Impact(TypedDict):
    base: str | None
    files: list[str]
    symbols: list[Difference]
    memories: list[Memory]
    callee_rules: list[Memory]
    tests: list[Test]
    problems: list[Problem]
    totals: Counts


class Leftover(Usage):
    name: str


class Change(Impact):
    leftovers: list[Leftover]


class Verification(Memories):
    anchors: Counts
    dependents: list[Memory]
    followed: list[Memory]


# icn check and icn harvest


class Added(Memory):
    events: Sequence[str]


class Check(Rooted, Impact):
    added: list[Added]
    fail_on: str | None
    failing: list[str]
    violated: list[Memory]
    evidence: dict[str, str]  # by id, what lets an unverified rule pass
    unexplained: list[str]  # ids of those that the change verifies with no reason
    passed: bool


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


# record and memory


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


class Detail(Memory):
    body: str
    history: list[Event]
    links: list[MemoryLink | ContractLink | CallerLink]
    unresolved: Sequence[str]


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


# agit


class Checkpoint(TypedDict):
    commit: str
    at: str
    message: str


class FileChange(TypedDict):
    path: str
    kind: str


class FileChanges(TypedDict):
    changes: list[FileChange]
    changed: int


class FileReason(TypedDict):
    path: str
    reason: str


class Tree(FileChanges):
    branch: str
    left_out: list[FileReason]
    left_out_total: int


class TreeStatus(Tree):
    last: Checkpoint | None
    disk_bytes: int


class InterruptedStatus(TreeStatus):
    interrupted: str


class Saved(Tree):
    commit: str
    disk_bytes: int


class Rollback(Tree):
    undo: str
    target: str
    skipped: list[FileReason]
    skipped_total: int


class RememberedRollback(Rollback):
    memory: Memory


class Diff(FileChanges):
    diff: str
    truncated: bool


class DiffSince(Diff):
    target: str | None


class ShownDiff(Checkpoint, Diff):
    """A checkpoint and what it changed."""


class ShownFile(Checkpoint):
    content: str
    truncated: bool


class Log(TypedDict):
    branch: str
    commits: list[Checkpoint]
    undos: list[Checkpoint]


class Branch(Checkpoint):
    name: str


class Branches(TypedDict):
    branch: str
    branches: list[Branch]
