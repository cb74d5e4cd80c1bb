"""Fit imported anchors to the code here: an anchor stays only where a matching symbol or file exists.

It never decides a status. The fingerprints stay as they came, so the cascade trusts only the very same code.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from icn.anchors.model import CodeSnapshot
from icn.anchors.regions import Region
from icn.code.index import graph
from icn.store.events import Event
from icn.trust.files import Files
from icn.trust.refresh import files_of
from icn.workspace import Workspace
from icn.worktree.source import read_source

_MOST_NAMESAKES = 20  # to fingerprint; a name that common says little


def anchored_here(ws: Workspace, events: list[Event]) -> list[Event]:
    snapshots = defaultdict(list)  # by anchor, oldest first
    for event in sorted(events, key=lambda event: event.at):
        for vouching in event.vouchings:
            snapshots[vouching.memory_id, vouching.anchor_id].append(event.forms[vouching.form_id])
    retired = {fact.anchor_id for event in events for fact in event.unanchorings}
    known = {row[0] for row in ws.db.execute("SELECT id FROM anchors")}

    files = files_of(ws)
    moved: dict[str, Region] = {}
    dropped, unresolved = set(), defaultdict(list)
    for (memory_id, anchor_id), vouched in snapshots.items():
        if anchor_id in known or anchor_id in retired or any(_exists(ws, snapshot) for snapshot in vouched):
            continue
        if there := _namesake(ws, files, vouched) or _before_its_rename(files, vouched):
            moved[anchor_id] = there
        else:
            dropped.add(anchor_id)
            unresolved[memory_id].append("::".join(filter(None, [vouched[-1].path, vouched[-1].symbol])))
    return [_refit(event, moved, dropped, unresolved) for event in events]


def _exists(ws: Workspace, snapshot: CodeSnapshot) -> bool:
    if snapshot.scope == "symbol":
        return any(symbol.name == snapshot.symbol for symbol in graph.symbols_in(ws.index, snapshot.path))
    return read_source(ws.checkout.root, snapshot.path) is not None


def _namesake(ws: Workspace, files: Files, vouched: list[CodeSnapshot]) -> Region | None:
    """The one symbol with the same dotted name in another file; of several, the one with the same content."""
    name = vouched[-1].symbol
    paths = {symbol.path for symbol in graph.find(ws.index, name) if symbol.name == name} if name else set()
    if len(paths) > _MOST_NAMESAKES:
        return None
    found = [region for file in map(files.file, paths) if file for region in file.by_name.get(name, ())]
    return found[0] if len(found) == 1 else _with_vouched_content(found, vouched)


def _before_its_rename(files: Files, vouched: list[CodeSnapshot]) -> Region | None:
    """An export gives the name that its writer has now, which this checkout may not have got yet."""
    last = vouched[-1]
    file = files.file(last.path) if last.content else None
    siblings = [region for region in file.symbols if region.place.owner == last.place.owner] if file else []
    return _with_vouched_content(siblings, vouched)


def _with_vouched_content(regions: Sequence[Region], vouched: list[CodeSnapshot]) -> Region | None:
    found = [
        region for region in regions if any(region.fingerprint.content == snapshot.content for snapshot in vouched)
    ]
    return found[0] if len(found) == 1 else None


def _refit(event: Event, moved: dict[str, Region], dropped: set[str], unresolved: dict[str, list[str]]) -> Event:
    memories = [
        memory.model_copy(update={"unresolved": (*memory.unresolved, *unresolved.get(memory.memory_id, ()))})
        for memory in event.memories
    ]
    fitted = event.model_copy(update={"memories": memories, "vouchings": [], "forms": {}})
    for vouching in event.vouchings:
        snapshot = event.forms[vouching.form_id]
        if there := moved.get(vouching.anchor_id):
            line, end_line = there.lines
            snapshot = replace(snapshot, path=there.place.path, symbol=there.place.symbol, line=line, end_line=end_line)
        if vouching.anchor_id not in dropped:
            fitted.vouch(vouching.memory_id, snapshot, vouching.anchor_id)
    return fitted
