"""Note the code that a rule or a decision leans on, as it is when someone vouches for it.

A vouching that came without, from an earlier release or while the index was being built, gets its dependencies later
from its commit. Those are not logged, since every clone can work them out.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache, partial
from posixpath import dirname

from icn.anchors.kinds import kind_of
from icn.anchors.kinds.symbol import KIND as SYMBOL
from icn.anchors.matching import match, pick
from icn.anchors.model import CodeSnapshot
from icn.anchors.regions import Region
from icn.code.index import graph
from icn.code.leaning import Leaning
from icn.code.model import Symbol
from icn.languages.record import CLASS_KINDS, FUNCTION_KINDS
from icn.regexes import regex
from icn.store import dependencies, log, vouchings
from icn.store.dependencies import Unnoted
from icn.store.events import Event, Vouching, dependency_id
from icn.store.kinds import GOVERNING_KINDS
from icn.store.memories import Claim
from icn.trust import hidden
from icn.trust.confirming import is_untouched
from icn.trust.refresh import refresh
from icn.trust.vouching import files_for_vouching, snapshot_of
from icn.workspace import Workspace

_MOST_AT_A_CALL = 200  # vouchings, so that the first call after an upgrade still answers soon
_MOST_FILES_AWAITED = 300  # the first index of so few takes a second or two, and dependencies then travel
_LONGEST_WAIT_S = 15
_EVERY_MEMBER = regex(
    r"(?i)\b(?:every|each|all)(?: of)?(?: the| its)? (?:field|attribute|member|variant)s?\b"
    r"(?: (?:of|in) (?:the |an? )?`?(\w+))?"
)


def note(ws: Workspace, event: Event, claims: Iterable[Claim]) -> None:
    """Add their dependencies to the event's vouchings."""
    by_id = {claim.id: claim for claim in claims}
    by_memory: dict[str, list[Vouching]] = {}
    for vouching in event.vouchings:
        if by_id[vouching.memory_id].kind in GOVERNING_KINDS:
            by_memory.setdefault(vouching.memory_id, []).append(vouching)
    if not by_memory or event.authority == "harvested" or not ws.index.ready:
        return
    leaning, snapshot = Leaning(ws.index), cache(partial(_shared_snapshot, ws))
    for own in by_memory.values():
        anchors = [event.forms[vouching.form_id] for vouching in own]
        for vouching, anchor in zip(own, anchors, strict=True):
            counted = _types_counted(ws, by_id[vouching.memory_id].title, anchor)
            found = map(snapshot, [*counted, *_regions_under(ws, leaning, anchor)])
            event.lean(vouching, [it for it in found if not any(_holds(other, it) for other in anchors)])


def await_graph(ws: Workspace) -> None:
    """Wait for a small repository's index. Call it outside a transaction, which would keep other writers waiting."""
    if not (ws.index.ready or ws.checkout.archived) and len(ws.index.files()) <= _MOST_FILES_AWAITED:
        ws.index.refresh(_LONGEST_WAIT_S)


def carry_over(ws: Workspace, event: Event, anchor_ids: Iterable[str]) -> None:
    """Give the event's one vouching the dependencies of these anchors as they were: pinning settles no doubt."""
    (vouching,) = event.vouchings
    ids = [it for anchor_id in anchor_ids for it in dependencies.last_noted(ws.store, vouching.memory_id, anchor_id)]
    if ids:
        event.lean(vouching, [vouchings.last(ws.store, it).snapshot for it in ids])


def catch_up(ws: Workspace) -> None:
    """Call it once the index and the verdicts are current."""
    latest = vouchings.latest_seq(ws.store)
    unnoted = dependencies.unnoted(ws.store, dependencies.noted_up_to(ws.store), _MOST_AT_A_CALL)
    past = _Past(ws)
    found = [(it, past.dependencies_of(it)) for it in unnoted]

    def save() -> None:
        for it, snapshots in found:
            content = CodeSnapshot.from_json(it.data).content
            log.project_dependencies(ws.store, it.memory_id, it.anchor_id, it.at, content, snapshots)
        dependencies.set_noted_up_to(ws.store, unnoted[-1].seq if len(unnoted) == _MOST_AT_A_CALL else latest)

    if ws.store.write_if_free(save) and found:
        refresh(ws)


def _regions_under(ws: Workspace, leaning: Leaning, anchor: CodeSnapshot) -> Iterator[Region]:
    """A whole file leans on so much that its flags would say nothing."""
    is_whole_file = kind_of(anchor.scope).is_whole_file
    return _regions_of(ws, () if is_whole_file else leaning.under(anchor.path, anchor.line, anchor.end_line))


def _types_counted(ws: Workspace, claim: str, anchor: CodeSnapshot) -> Iterator[Region]:
    """A claim on every field of a type is broken by a new one, which no code uses yet.

    Without a name it means the anchor's own type. One with methods inside it would change with each of those.
    """
    if not (said := _EVERY_MEMBER.search(claim)):
        return
    for name in filter(None, (said[1], anchor.symbol.rpartition(".")[0])):
        types = [it for it in graph.find(ws.index, name) if it.kind in CLASS_KINDS]
        if types := [it for it in types if dirname(it.path) == dirname(anchor.path)] or types:
            has_methods = any(it.kind in FUNCTION_KINDS for it in graph.children(ws.index, types[0]))
            yield from _regions_of(ws, types) if len(types) == 1 and not has_methods else ()
            return


def _regions_of(ws: Workspace, symbols: Iterable[Symbol]) -> Iterator[Region]:
    for symbol in symbols:
        file = files_for_vouching(ws).file(symbol.path)
        if region := file and SYMBOL.region_at(file, symbol.name, symbol.line):
            yield region


def _shared_snapshot(ws: Workspace, region: Region) -> CodeSnapshot:
    """The one that another memory has already, if the code is the same."""
    known = vouchings.of_anchors(ws.store, [dependency_id(replace(region.snapshot(), hidden=hidden.seal(region)))])
    return next((it.snapshot for it in known if it.snapshot.source), None) or snapshot_of(ws, region)


def _holds(anchor: CodeSnapshot, dependency: CodeSnapshot) -> bool:
    """A change there is the memory's own."""
    is_inside = not anchor.symbol or f"{dependency.symbol}.".startswith(f"{anchor.symbol}.")
    return anchor.path == dependency.path and kind_of(anchor.scope).is_named and is_inside


class _Past:
    """Today's graph says what a vouching leaned on, and git what that code was then. In doubt it is as today."""

    def __init__(self, ws: Workspace) -> None:
        self._ws = ws
        self._files = files_for_vouching(ws)
        self._leaning = Leaning(ws.index)
        self._commit_of = cache(self._find_commit)

    def dependencies_of(self, it: Unnoted) -> list[CodeSnapshot]:
        vouched = CodeSnapshot.from_json(it.data)
        if not vouched.content:  # nobody saw any code
            return []
        now = replace(vouched, path=it.path, line=it.line, end_line=it.end_line)
        regions = _regions_under(self._ws, self._leaning, now) if it.status != "ORPHANED" else ()
        return [self._as_it_was(region, vouched, it.at) for region in regions]

    def _as_it_was(self, region: Region, vouched: CodeSnapshot, at: str) -> CodeSnapshot:
        path, files = region.place.path, self._files
        commit = "" if is_untouched(files.root, path, at) else self._commit_of(vouched)
        old = self._in_commit(commit, region)
        # An edit that was not committed yet may have gone in together with the memory.
        if old and old.differs_from(region) and (shared_in := files.history.next_edit_with(commit, path, ".icn")):
            commit, old = shared_in, self._in_commit(shared_in, region)
        if old and old.differs_from(region):
            return replace(old.snapshot(), commit=commit, hidden=hidden.seal(old))
        return _shared_snapshot(self._ws, region)

    def _in_commit(self, commit: str, region: Region) -> Region | None:
        file = self._files.committed(commit, region.place.path) if commit else None
        return pick(region.snapshot(), file, self._files) if file else None

    def _find_commit(self, vouched: CodeSnapshot) -> str:
        """One that has the vouched code, or none. Work that was not committed yet is in the file's next commit."""

        def has_it(commit: str) -> bool:
            file = self._files.committed(commit, vouched.path) if commit else None
            named = file.known_as(vouched.symbol) if file else []
            return any(match(vouched, it) or (bool(vouched.source) and vouched.source in it.text) for it in named)

        history = self._files.history
        if not history.has(vouched.commit):
            return ""
        if has_it(vouched.commit):
            return vouched.commit
        following = history.next_edit(vouched.commit, vouched.path)
        return following if has_it(following) else ""
