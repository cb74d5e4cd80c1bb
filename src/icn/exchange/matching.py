"""Fit imported anchors to the code here: an anchor stays only where a matching symbol or file exists.

It never decides a status. The fingerprints stay as they came, so the cascade trusts only the very same code.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from icn.anchors.model import Form
from icn.anchors.pieces import Piece
from icn.code import graph
from icn.code.source import read_source
from icn.knowledge.events import Event
from icn.knowledge.trust.refresh import files_of
from icn.knowledge.trust.worktree import Files
from icn.knowledge.workspace import Workspace

_MOST_NAMESAKES = 20  # to fingerprint; a name that common says little


def anchored_here(ws: Workspace, events: list[Event]) -> list[Event]:
    forms = defaultdict(list)  # by anchor, oldest first
    for event in sorted(events, key=lambda event: event.at):
        for vouching in event.vouchings:
            forms[vouching.memory_id, vouching.anchor_id].append(event.forms[vouching.form_id])
    retired = {fact.anchor_id for event in events for fact in event.unanchorings}
    known = {row[0] for row in ws.db.execute("SELECT id FROM anchors")}

    files = files_of(ws)
    moved: dict[str, Piece] = {}
    dropped, unresolved = set(), defaultdict(list)
    for (memory_id, anchor_id), vouched in forms.items():
        if anchor_id in known or anchor_id in retired or any(_exists(ws, form) for form in vouched):
            continue
        if there := _namesake(ws, files, vouched) or _before_its_rename(files, vouched):
            moved[anchor_id] = there
        else:
            dropped.add(anchor_id)
            unresolved[memory_id].append("::".join(filter(None, [vouched[-1].path, vouched[-1].symbol])))
    return [_refit(event, moved, dropped, unresolved) for event in events]


def _exists(ws: Workspace, form: Form) -> bool:
    if form.scope == "symbol":
        return any(symbol.name == form.symbol for symbol in graph.symbols_in(ws.index, form.path))
    return read_source(ws.checkout.root, form.path) is not None


def _namesake(ws: Workspace, files: Files, vouched: list[Form]) -> Piece | None:
    """The one symbol with the same dotted name in another file; of several, the one with the same content."""
    name = vouched[-1].symbol
    paths = {symbol.path for symbol in graph.find(ws.index, name) if symbol.name == name} if name else set()
    if len(paths) > _MOST_NAMESAKES:
        return None
    found = [piece for file in map(files.file, paths) if file for piece in file.by_name.get(name, ())]
    return found[0] if len(found) == 1 else _with_vouched_content(found, vouched)


def _before_its_rename(files: Files, vouched: list[Form]) -> Piece | None:
    """An export gives the name that its writer has now, which this checkout may not have got yet."""
    last = vouched[-1]
    file = files.file(last.path) if last.content else None
    siblings = [piece for piece in file.symbols if piece.place.owner == last.place.owner] if file else []
    return _with_vouched_content(siblings, vouched)


def _with_vouched_content(pieces: Sequence[Piece], vouched: list[Form]) -> Piece | None:
    found = [piece for piece in pieces if any(piece.fingerprint.content == form.content for form in vouched)]
    return found[0] if len(found) == 1 else None


def _refit(event: Event, moved: dict[str, Piece], dropped: set[str], unresolved: dict[str, list[str]]) -> Event:
    memories = [
        memory.model_copy(update={"unresolved": (*memory.unresolved, *unresolved.get(memory.memory_id, ()))})
        for memory in event.memories
    ]
    fitted = event.model_copy(update={"memories": memories, "vouchings": [], "forms": {}})
    for vouching in event.vouchings:
        form = event.forms[vouching.form_id]
        if there := moved.get(vouching.anchor_id):
            line, end_line = there.lines
            form = replace(form, path=there.place.path, symbol=there.place.symbol, line=line, end_line=end_line)
        if vouching.anchor_id not in dropped:
            fitted.vouch(vouching.memory_id, form, vouching.anchor_id)
    return fitted
