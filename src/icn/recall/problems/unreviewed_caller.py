"""A governed symbol that gained a caller after its rule was last verified: nobody has held that caller to the rule.

The dated edges of `knowledge.past` settle most cases. For a rule that was verified where they were not watching, in
a teammate's clone or before the first index, git says whether the call was there already.
"""

from __future__ import annotations

import re
import sqlite3
from collections.abc import Iterator
from datetime import datetime
from functools import lru_cache
from pathlib import Path

from icn import git
from icn.anchors.model import Form, Place
from icn.anchors.pieces import SourceFile
from icn.code import graph
from icn.code.model import Neighbour, Symbol
from icn.knowledge.memories import Placement
from icn.knowledge.workspace import Workspace
from icn.recall.problems.subgraph import Problem, Subgraph, call_sites

KIND = "unreviewed_caller"

_MOST_CHECKED = 10
_MOST_CHECKED_IN_A_CHANGE = 100
_MOST_ASKED_OF_GIT = 20  # callers of one symbol


def detect(subgraph: Subgraph) -> Iterator[Problem]:
    reported = set()
    rules = [memory for memory in subgraph.with_nearby if memory.is_rule and memory.authority != "harvested"]
    for rule in rules[: _MOST_CHECKED_IN_A_CHANGE if subgraph.edit else _MOST_CHECKED]:
        for anchor, symbol in subgraph.anchored(rule):
            new = [] if symbol in reported else _new_callers(subgraph, anchor, symbol)
            if callers := [it for it in new if subgraph.concerns(rule, it.symbol)]:
                reported.add(symbol)
                detail = (
                    f"Since its rule was last verified, {symbol.name} gained a call from {call_sites(callers)}. "
                    'Check that the rule is kept there, then memory(action="verify").'
                )
                yield Problem(KIND, rule.id, detail, callers[0].symbol.path, callers[0].site_line)


def _new_callers(subgraph: Subgraph, anchor: Placement, symbol: Symbol) -> list[Neighbour]:
    ws = subgraph.ws
    vouching = ws.db.execute(
        "SELECT v.*, data FROM vouchings v JOIN forms ON id = form_id WHERE anchor_id = ? ORDER BY at DESC LIMIT 1",
        (anchor.anchor_id,),
    ).fetchone()
    form, vouched_at = Form.from_json(vouching["data"]), datetime.fromisoformat(vouching["at"]).timestamp()
    surely_new, maybe_new, reviewed = set(), set(), set()
    for edge in _calls_of(ws, {form.place, Place(symbol.path, symbol.name)}):
        source = Place(edge["source_path"], edge["source_symbol"])
        if edge["absent_at_vouching"] >= vouching["seq"]:
            surely_new.add(source)
        elif edge["written_at"] > vouched_at:
            maybe_new.add(source)
        else:
            reviewed.add(source)
    if not (suspects := (surely_new | maybe_new) - reviewed):
        return []
    callers = {Place(it.symbol.path, it.symbol.name): it for it in subgraph.production_callers(symbol)}
    gone = [old for old in (reviewed | maybe_new) - callers.keys() if not _exists(ws, old)]
    new = [place for place in callers if place in suspects and not any(_may_be(old, place) for old in gone)]
    doubtful = [place for place in new if place in maybe_new][:_MOST_ASKED_OF_GIT]
    confirmed = _lacking_the_call(ws, vouching["event_id"], form, doubtful) if doubtful else set()
    return [callers[place] for place in new if place not in maybe_new or place in confirmed]


def _calls_of(ws: Workspace, places: set[Place]) -> Iterator[sqlite3.Row]:
    for place in places:
        yield from ws.db.execute(
            """SELECT source_path, source_symbol, absent_at_vouching, written_at FROM dated_edges
               WHERE checkout_id = ? AND target_path = ? AND target_symbol = ? AND kind = 'CALLS'""",
            (ws.checkout.id, place.path, place.symbol),
        )


def _exists(ws: Workspace, place: Place) -> bool:
    if not place.symbol:
        return graph.module_of(ws.index, place.path) is not None
    return any(symbol.path == place.path for symbol in graph.find(ws.index, place.symbol))


def _may_be(old: Place, new: Place) -> bool:
    """A caller that was renamed or moved is not a new one."""
    return old.path == new.path or old.short_name == new.short_name


def _lacking_the_call(ws: Workspace, event_id: str, form: Form, callers: list[Place]) -> set[Place]:
    root = ws.checkout.root
    shared = ws.db.execute("SELECT name FROM shared_files WHERE event_id = ?", (event_id,)).fetchone()
    commit = _baseline(root, form.commit, shared[0] if shared else "") if ws.checkout.is_git else None
    if commit is None:
        return set()
    return _lacking_at(root, commit, form.place.short_name, tuple(callers))


@lru_cache(maxsize=1024)
def _baseline(root: Path, vouched_commit: str, shared_file: str) -> str | None:
    """The commit that shared a verification also holds the callers that were uncommitted when it was made."""
    adding = ("log", "-1", "--format=%H", "--diff-filter=A", "--", f".icn/events/{shared_file}")
    sharing_commit = git.text(root, *adding, ok=(0, 128)) if shared_file else ""
    return sharing_commit or (git.commit_id(root, vouched_commit) if vouched_commit else None)


@lru_cache(maxsize=1024)
def _lacking_at(root: Path, commit: str, name: str, callers: tuple[Place, ...]) -> set[Place]:
    old = git.read_files(root, commit, sorted({caller.path for caller in callers}))
    files = {path: SourceFile(path, data) for path, data in old.items()}

    def had_the_call(caller: Place) -> bool:
        file = files.get(caller.path)
        if file is None or name.encode() not in file.data:
            return False
        is_aliased = re.search(rf"\b{re.escape(name)} as \w".encode(), file.data)
        return any(is_aliased or name in piece.text for piece in file.by_name.get(caller.symbol, []))

    return {caller for caller in callers if not had_the_call(caller)}
