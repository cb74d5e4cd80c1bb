"""The JSON that `investigate` and `icn check` promise. A key may be added, and none removed or renamed."""

from collections.abc import Sequence
from typing import TypedDict

from icn.tools.shapes import Code, Counts, Memories, Memory, Place, Problem, Rooted, Test, Usage


class Retrieval(TypedDict, total=False):
    via: str
    body: str
    root: str | None


class Recalled(Memory, Retrieval):
    """A memory in an answer."""


class Neighbour(Place):
    certain: bool
    call_line: int


class ObservedNeighbour(Neighbour):
    observed: bool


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
    parts: list[Difference]  # keys and sections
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


# icn check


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
