"""Choose what `icn share` writes to `.icn/`.

An event can hold many memories, so each is cut down to those that were asked for. The rest of it stays private,
and can follow later as another file.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator

from icn import git
from icn.exchange import team
from icn.exchange.event_files import TEAM_ORIGIN
from icn.store import log, shared
from icn.store.connection import Store
from icn.store.events import Event
from icn.workspace import Workspace


def named(ws: Workspace, memory_ids: Collection[str]) -> list[Event]:
    """What this checkout's `.icn/` lacks about these memories, and no others."""
    public = shared.memory_ids(ws.store)
    parts = []
    for event in log.read_events(ws.store, memory_ids):
        # Teammates who get a successor must also hear that the memory they hold is superseded.
        replaced = {link.target for link in event.links if link.kind == "SUPERSEDES" and link.memory_id in memory_ids}
        parts.append(event.about({*memory_ids, *(replaced & public)}))
    return _not_yet_written(ws, parts)


def everything(ws: Workspace) -> list[Event]:
    """All but what teammates shared: their files are on their branches, and come when those are merged."""
    return _not_yet_written(ws, _own_events(ws.store))


def updates(ws: Workspace) -> list[Event]:
    """What has happened here to memories that are shared already, with the memories that supersede them."""
    public = shared.memory_ids(ws.store, with_successors=True)
    return _not_yet_written(ws, [event.about(public) for event in _own_events(ws.store)])


def next_step(ws: Workspace, written: list[str]) -> Iterator[str]:
    if not (written and ws.checkout.is_git):
        return
    if git.run(ws.checkout.root, "ls-files", "--others", "--ignored", "--exclude-standard", "--", team.FOLDER):
        yield "But git ignores .icn/, so no commit will carry it. Take it out of .gitignore."
    else:
        yield "Next: git add .icn, and commit."


def _own_events(store: Store) -> list[Event]:
    return [event for event in log.read_events(store) if not event.origin.startswith(TEAM_ORIGIN)]


def _not_yet_written(ws: Workspace, events: list[Event]) -> list[Event]:
    present = team.file_names(ws.checkout.root)
    written = {(event_id, memory_id) for name, event_id, memory_id in shared.parts(ws.store) if name in present}
    parts = (event.about({id_ for id_ in event.memory_ids if (event.id, id_) not in written}) for event in events)
    return [part for part in parts if part.memory_ids]
