"""A governed symbol that gained a caller after its rule was last verified: nobody has held that caller to the rule.

The dated edges of `symbol_history` settle most cases. For a rule that was verified where they were not watching, in
a teammate's clone or before the first index, git says whether the call was there already.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from datetime import datetime
from functools import lru_cache
from itertools import islice
from pathlib import Path

from icn import git
from icn.anchors.model import Place
from icn.anchors.regions import SourceFile
from icn.code.index import graph
from icn.code.model import Neighbour, Symbol
from icn.code.paths import is_aside, is_test_path
from icn.recall.problems.subgraph import Problem, Subgraph, call_sites, is_vouched_rule
from icn.regexes import regex
from icn.store import code_history, shared, vouchings
from icn.store.vouchings import Vouched
from icn.workspace import Workspace
from icn.worktree.source import decode, read_source

KIND = "unreviewed_caller"

_MOST_CHECKED = 10  # symbols
_MOST_CHECKED_IN_A_CHANGE = 100
_GIT_ASKED = 2  # for so many symbols; each costs a few processes
_GIT_ASKED_IN_A_CHANGE = 100
_MOST_ASKED_OF_GIT = 20  # callers of one symbol
_IMPORTS = regex(r"\b(?:import|require|use|using)\b")


def detect(subgraph: Subgraph) -> Iterator[Problem]:
    ws, in_change = subgraph.ws, subgraph.edit is not None
    asks_left = _GIT_ASKED_IN_A_CHANGE if in_change else _GIT_ASKED
    reported = set()
    rules = filter(is_vouched_rule, subgraph.with_nearby)
    governed = ((rule, anchor, symbol) for rule in rules for anchor, symbol in subgraph.anchored(rule))
    for rule, anchor, symbol in islice(governed, _MOST_CHECKED_IN_A_CHANGE if in_change else _MOST_CHECKED):
        if symbol in reported:
            continue
        vouching = vouchings.last(ws.store, anchor.anchor_id)
        callers, doubtful = (
            [it for it in group if subgraph.concerns(rule, it.symbol) and _uses_in_earnest(it.symbol, symbol)]
            for group in _suspects(subgraph, vouching, symbol)
        )
        if (callers or doubtful) and asks_left:
            asks_left -= 1
            if commit := _vouched_commit(ws, vouching):
                callers = _newly_written(subgraph, commit, symbol, callers)
                callers += _lacking_the_call(ws, commit, vouching, doubtful[:_MOST_ASKED_OF_GIT])
        if callers:
            reported.add(symbol)
            detail = (
                f"Since its rule was last verified, {symbol.name} gained a call from {call_sites(callers)}. "
                'Check that the rule is kept there, then memory(action="verify").'
            )
            yield Problem(KIND, rule.id, detail, callers[0].symbol.path, callers[0].site_line)


def _uses_in_earnest(caller: Symbol, callee: Symbol) -> bool:
    """An example or a benchmark ships no more than a test does, unless the rule is on such code itself."""
    return not is_aside(caller.path) or is_aside(callee.path)


def _suspects(subgraph: Subgraph, vouching: Vouched, symbol: Symbol) -> tuple[list[Neighbour], list[Neighbour]]:
    """The callers that were seen to arrive after the vouching, and those whose file was only written after it."""
    ws = subgraph.ws
    surely_new, maybe_new, reviewed = set(), set(), set()
    vouched_at = datetime.fromisoformat(vouching.at).timestamp()
    for place in {vouching.snapshot.place, _place(symbol)}:
        for call in (edge for edge in code_history.dated_edges(ws.store, place) if edge.kind == "CALLS"):
            if call.absent_at_vouching >= vouching.seq:
                surely_new.add(call.source)
            elif call.written_at > vouched_at:
                maybe_new.add(call.source)
            else:
                reviewed.add(call.source)
    if not (suspects := (surely_new | maybe_new) - reviewed):
        return [], []
    callers = {_place(it.symbol): it for it in subgraph.production_callers(symbol)}
    gone = {
        old for old in (reviewed | suspects) - callers.keys() if not is_test_path(old.path) and not _exists(ws, old)
    }
    former = gone - surely_new
    while steps := {step for step in gone - former if any(_may_be(old, step) for old in former)}:
        former |= steps  # it was renamed, and then moved
    new = [place for place in callers if place in suspects and not any(_may_be(old, place) for old in former)]
    return [callers[it] for it in new if it not in maybe_new], [callers[it] for it in new if it in maybe_new]


def _place(symbol: Symbol) -> Place:
    return Place(symbol.path, symbol.name)


def _exists(ws: Workspace, place: Place) -> bool:
    if not place.symbol:
        return graph.module_of(ws.index, place.path) is not None
    return any(symbol.path == place.path for symbol in graph.find(ws.index, place.symbol))


def _may_be(old: Place, new: Place) -> bool:
    """A caller that was renamed or moved is not a new one."""
    return old.path == new.path or old.short_name == new.short_name


def _vouched_commit(ws: Workspace, vouching: Vouched) -> str | None:
    shared_file = shared.file_of(ws.store, vouching.event_id)
    return _baseline(ws.checkout.root, vouching.snapshot.commit, shared_file) if ws.checkout.is_git else None


def _newly_written(subgraph: Subgraph, commit: str, callee: Symbol, callers: list[Neighbour]) -> list[Neighbour]:
    """The graph also gains an edge when an old call becomes resolvable, as by a type hint or a `go.mod`."""
    paths = sorted({it.symbol.path for it in callers[:_MOST_ASKED_OF_GIT]})
    old = git.read_files(subgraph.ws.checkout.root, commit, paths) if paths else {}
    files = {path: SourceFile(path, data) for path, data in old.items()}

    def was_written(caller: Neighbour) -> bool:
        if (file := files.get(caller.symbol.path)) is None:
            return False
        lines, then = subgraph.lines_of(file.path), decode(file.data)
        imports = (line.strip() for line in lines if callee.short_name in line and _IMPORTS.search(line))
        own = [it.text for it in file.by_name.get(caller.symbol.name, ())] if caller.symbol.name else [then]
        call = "".join(lines[caller.site_line - 1 : caller.site_line]).strip()
        return any(call in map(str.strip, text.split("\n")) for text in own) and all(it in then for it in imports)

    return [it for it in callers if not was_written(it)]


def _lacking_the_call(ws: Workspace, commit: str, vouching: Vouched, callers: list[Neighbour]) -> list[Neighbour]:
    name, places = vouching.snapshot.place.short_name, tuple(_place(it.symbol) for it in callers)
    lacking = _lacking_at(ws.checkout.root, commit, name, places) if callers else set()
    return [it for it in callers if _place(it.symbol) in lacking]


@lru_cache(maxsize=1024)
def _baseline(root: Path, vouched_commit: str, shared_file: str) -> str | None:
    """The commit that shared a verification also holds the callers that were uncommitted when it was made."""
    adding = ("log", "-1", "--format=%H", "--diff-filter=A", "--", f".icn/events/{shared_file}")
    sharing_commit = git.text(root, *adding, ok=(0, 128)) if shared_file else ""
    return sharing_commit or (git.commit_id(root, vouched_commit) if vouched_commit else None)


@lru_cache(maxsize=1024)
def _lacking_at(root: Path, commit: str, name: str, callers: tuple[Place, ...]) -> set[Place]:
    old = git.read_files(root, commit, sorted({caller.path for caller in callers}))
    unchanged = {path for path, data in old.items() if data == read_source(root, path)}
    if len(old) < len({caller.path for caller in callers}):  # a caller's file may have had another name
        pairs = git.fields(root, "diff", "-z", "--name-status", "-M", "--diff-filter=R", commit, "--")
        renamed = {new: was for was, new in zip(pairs[1::3], pairs[2::3], strict=True)}
        earlier = git.read_files(root, commit, [renamed[it.path] for it in callers if it.path in renamed])
        old |= {new: earlier[was] for new, was in renamed.items() if was in earlier}
    files = {path: SourceFile(path, data) for path, data in old.items() if name.encode() in data}

    def had_the_call(caller: Place) -> bool:
        if caller.path in unchanged or (file := files.get(caller.path)) is None:
            return caller.path in unchanged
        if caller.symbol not in file.by_name:  # unless it is one of them under a new name
            now = SourceFile(caller.path, read_source(root, caller.path) or b"").by_name
            return any(name in region.text for region in file.symbols if region.place.symbol not in now)
        is_aliased = re.search(rf"\b{re.escape(name)} as \w".encode(), file.data)
        return bool(is_aliased) or any(name in region.text for region in file.by_name[caller.symbol])

    return {caller for caller in callers if not had_the_call(caller)}
