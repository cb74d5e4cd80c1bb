"""One question across repositories: `roots` puts it to several, and `cross_repos` follows the contracts on its answer.

One that cannot be opened is reported, and the others answer. A change that is safe here can break a repository that
nobody has open, so the side of a contract that is gone is shown too.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import field

from icn.code.model import Symbol, Target
from icn.errors import IcnError
from icn.recall.contracts import Tie, ties
from icn.recall.search.answer import Answer
from icn.recall.search.capsules import Surroundings
from icn.recall.search.code import Hit
from icn.recall.search.knowledge import Recalled, recall
from icn.recall.search.query import Query, read_query
from icn.recall.search.retrievers.lexical import memories_matching
from icn.recall.wording import one_line
from icn.records import dataclass
from icn.tools.investigate import capsules as view
from icn.tools.investigate import shapes
from icn.tools.reply import Entry, Page
from icn.tools.requests import InvestigateRequest
from icn.tools.session import EXPECTED_FAILURES, Call, explain
from icn.tools.views import symbol_json
from icn.trust.targets import find_target
from icn.workspace import Workspace

_MOST_ROOTS = 20
_MOST_CONTRACTS = 8
_MEMORIES_EACH = 4
_PLACE = 2  # they are cut as the third capsule is


def open_asked(call: Call, request: InvestigateRequest) -> list[Workspace]:
    """The call's own checkout; or those of `roots`, and its own too if it was named."""
    own = [str(call.checkout.root)] if request.repo_id else [request.root] * bool(request.root)
    workspaces = open_roots(call, [*own, *request.roots]) if request.roots else [call.open()]
    for ws in workspaces:
        call.note_if_indexing(ws)
    return workspaces


def open_roots(call: Call, roots: Sequence[str]) -> list[Workspace]:
    """The first that opens becomes the call's own."""
    if len(roots) > _MOST_ROOTS:
        raise IcnError(f"roots has {len(roots)} entries, over the limit of {_MOST_ROOTS}. Search them in groups.")
    opened: dict[str, Workspace] = {}
    failures = []
    for root in dict.fromkeys(roots):
        other = call.enter_context(Call(root, caller=call.caller))
        try:
            if other.checkout.id not in opened:
                opened[other.checkout.id] = other.open()
                call.notes += [f"{other.shown_root}: {note}" if len(roots) > 1 else note for note in other.notes]
        except EXPECTED_FAILURES as error:
            failures.append(f"{root} was not searched. {explain(error, other)}")
    if not opened:
        raise IcnError(" ".join(failures[:3]))
    call.notes[:0] = failures
    workspaces = list(opened.values())
    call.checkout = workspaces[0].checkout
    return workspaces


@dataclass
class OtherSide:
    tie: Tie
    state: str  # PRESENT, MISSING, OFFLINE, UNKNOWN or UNREADABLE
    ws: Workspace | None = None
    symbol: Symbol | None = None
    memories: list[Recalled] = field(default_factory=list)


class Crossings:
    def __init__(self, call: Call, page: Page, query: Query) -> None:
        self._call, self._page, self._query = call, page, query
        self._opened: dict[str, Workspace | None] = {}
        self._written: list[tuple[OtherSide, Entry, view.MemoryLines | None]] = []

    def write(self, answer: Answer) -> None:
        known = ties(answer.ws)
        relevant = [tie for tie in known if self._bears_on(tie, answer)]
        self._page.omit("contracts", len(relevant) - _MOST_CONTRACTS)
        if not relevant:
            self._page.line(f"No contract with another repository bears on this ({len(known)} known).", view.DETAIL)
        for side in map(self._follow, relevant[:_MOST_CONTRACTS]):
            entry = self._page.line(_line(side), view.CAPSULE - _PLACE, noun="contracts")
            lines = view.MemoryLines(self._page, side.ws) if side.ws else None
            if lines:
                lines.write(side.memories, entry, place=_PLACE, limit=_MEMORIES_EACH, placed=True)
                lines.count_unwritten(side.memories)
            self._written.append((side, entry, lines))

    def json(self) -> list[shapes.Contract]:
        return [_json(side, lines) for side, entry, lines in self._written if entry.shown]

    def _bears_on(self, tie: Tie, answer: Answer) -> bool:
        if self._query.words.keys() & read_query(f"{tie.repo} {tie.entity}").words.keys():
            return True
        if tie.outgoing:
            recalled = [*answer.memories, *(item for capsule in answer.capsules for item in capsule.memories)]
            return any(item.memory.id == tie.memory_id for item in recalled)
        target = find_target(answer.ws.index, tie.entity)
        if not isinstance(target, Target):
            return True  # it may be about any of this code
        return any(
            s.path == target.path and s.line <= target.end_line and s.end_line >= target.line
            for s in (capsule.symbol for capsule in answer.capsules)
        ) or tie.memory_id in self._matches(tie.repo_id)

    def _matches(self, repo_id: str) -> dict[str, float]:
        ws = self._open(repo_id)
        return memories_matching(ws, self._query) if ws else {}

    def _follow(self, tie: Tie) -> OtherSide:
        ws = self._open(tie.repo_id) if tie.repo_id else None
        if ws is None:
            return OtherSide(tie, "UNREADABLE" if tie.repo_id else "UNKNOWN")
        side, intent, matches = OtherSide(tie, ws.checkout.state, ws), self._query.intent, self._matches(tie.repo_id)
        if not tie.outgoing:
            side.memories = list(recall(ws, [tie.memory_id], matches, intent).values())
        elif isinstance(target := find_target(ws.index, tie.entity), Target):
            side.symbol = view.as_symbol(target)
            side.memories = Surroundings(ws, intent, 0, matches).capsule(Hit(side.symbol), tests=0).memories
        taken = {item.memory.id for item in side.memories}
        side.memories += sorted(recall(ws, matches.keys() - taken, matches, intent).values(), key=lambda i: i.order)
        return side

    def _open(self, repo_id: str) -> Workspace | None:
        if repo_id not in self._opened:
            other = self._call.enter_context(Call(repo_id=repo_id, caller=self._call.caller))
            try:
                self._opened[repo_id] = other.open(wait=False)
            except EXPECTED_FAILURES:  # reported as UNREADABLE; this repository still answers
                self._opened[repo_id] = None
        return self._opened[repo_id]


def _line(side: OtherSide) -> str:
    tie = side.tie
    where = f"{side.ws.checkout.root}, " if side.ws else ""
    state = {"PRESENT": "present", "UNKNOWN": "not known on this machine", "UNREADABLE": "its store cannot be read"}
    other = f"{one_line(tie.repo, 80)} ({where}{state.get(side.state, f'{side.state}: as last known')})"
    entity = view.heading(side.symbol) if side.symbol else one_line(tie.entity, 120)
    if tie.outgoing:
        return f"Contract [{tie.memory_id}]: this repository {tie.kind} {other} {entity}".rstrip()
    return f"Contract [{tie.memory_id}]: {other} {tie.kind} {entity or 'this repository'}{' here' * bool(entity)}"


def _json(side: OtherSide, lines: view.MemoryLines | None) -> shapes.Contract:
    tie, root = side.tie, str(side.ws.checkout.root) if side.ws else None
    return {
        "memory_id": tie.memory_id,
        "direction": "outgoing" if tie.outgoing else "incoming",
        "kind": tie.kind,
        "repo": tie.repo,
        "repo_id": tie.repo_id or None,
        "root": root,
        "state": side.state,
        "entity": tie.entity,
        "code": symbol_json(side.symbol) if side.symbol else None,
        "memories": [{**memory, "root": root} for memory in lines.json(side.memories)] if lines else [],
    }
