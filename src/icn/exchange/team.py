"""Keep the store and `.icn/` in step on every call: take in what git brought, and write out under `--always`.

Files never change, so a name that was read once is not read again, and a call that finds the folder as it was
costs one `stat`. No file can fail a call or keep the others out, and one that is gone deletes nothing.
An upgrade has each file looked at once more, since the reader before it may have dropped a part.
Every call comes here, so what reads and writes events is imported only when there are some.
"""

from __future__ import annotations

import os
import sqlite3
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from icn import git
from icn.db import is_busy, is_unwritable
from icn.errors import IcnError
from icn.exchange import unmerged
from icn.redact import redact
from icn.repo.paths import write_whole
from icn.store import meta, readers, shared
from icn.store.connection import Store
from icn.workspace import Workspace
from icn.worktree.source import decode
from icn.worktree.sparse import LeftOut
from icn.worktree.stamps import UNKNOWN, stored_stamp

if TYPE_CHECKING:
    from icn.store.events import Event

FOLDER = ".icn/events"

_ALWAYS = "share_always"  # in the store's `meta`, out of any repository's reach: the last event seen to
_STAMP = "shared_stamp"  # in `meta`, for each checkout: the reader, and the folder when it had read all of it
_WAIT_FOR_WRITER_S = 1.0
_NOT_FETCHED = "is neither checked out nor fetched. Run `git sparse-checkout add .icn`"


def sync(ws: Workspace) -> list[str]:
    """Returns notes for the reply."""
    try:
        notes = _pick_up(ws)
        unmerged.follow_checkout(ws, lambda: file_names(ws.checkout.root))
    except (IcnError, OSError) as error:
        notes = [f"Shared knowledge was not read: {error}"]
    except sqlite3.OperationalError as error:
        if not (is_busy(error) or is_unwritable(error)):
            raise
        notes = [f"New files in {FOLDER} are not taken in yet ({error}). The next call tries again."]
    return notes + share_if_always(ws)


def share_if_always(ws: Workspace) -> list[str]:
    """Write out what was done here since the last time, if sharing is on. Returns notes for the reply."""
    seen = meta.get(ws.store, _ALWAYS)
    if seen is None or not ws.checkout.reachable:
        return []
    from icn.store import log

    if not (by_seq := log.authored_since(ws.store, int(seen))):
        return []
    events = by_seq.values()
    # A memory from before sharing was turned on stays private, and so do the changes to it.
    public = shared.memory_ids(ws.store) | {memory.memory_id for event in events for memory in event.memories}
    try:
        write(ws, [event.about(public) for event in events if event.memory_ids & public])
        with ws.store.transaction():
            if is_always(ws.store):  # another process may have turned it off meanwhile
                meta.put(ws.store, _ALWAYS, str(max(by_seq)))
    except (IcnError, OSError, sqlite3.OperationalError) as error:
        return [f"Recorded, but not shared: {error}"]
    return []


def is_always(store: Store) -> bool:
    return meta.get(store, _ALWAYS) is not None


def set_always(store: Store, on: bool) -> None:
    from icn.store import log

    if on != is_always(store):
        meta.put(store, _ALWAYS, str(log.latest_seq(store)) if on else None)


def file_names(root: Path) -> set[str]:
    """Those that a sparse checkout leaves out too."""
    folder = _folder(root)
    left_out = (path.removeprefix(f"{FOLDER}/") for path in LeftOut(root, FOLDER).blobs)
    names = {*(os.listdir(folder) if folder.is_dir() else ()), *left_out}
    return {name for name in names if name.lower().endswith(".json") and "/" not in name}


def require_fetched(root: Path) -> None:
    """For a gate, which must not pass for want of the rules."""
    left_out = LeftOut(root, FOLDER)
    if lacking := {path for path in left_out.blobs if path in left_out}.difference(left_out.read(left_out.blobs)):
        raise IcnError(f"{min(lacking)} {_NOT_FETCHED}.")


def write(ws: Workspace, events: Iterable[Event]) -> list[str]:
    """Returns the files' names. One that exists is left as git checked it out."""
    from icn.exchange import event_files

    folder = _folder(ws.checkout.root)
    shared_by = redact(git.text(ws.checkout.root, "config", "user.name", ok=(0, 1)))
    written = {}
    for event in events:
        name, content = event_files.encode(event, ws.checkout.root, shared_by)
        if not os.path.lexists(folder / name):
            folder.mkdir(parents=True, exist_ok=True)
            write_whole(folder / name, content, mode=0o644)
        written[name] = event
    with ws.store.transaction():
        for name, event in written.items():
            shared.note_file(ws.store, name, event.id, event.memory_ids)
    return list(written)


def _folder(root: Path) -> Path:
    folder = root / FOLDER
    if folder.is_symlink() or folder.parent.is_symlink():
        raise IcnError(f"{FOLDER} is behind a link, which could lead anywhere. Replace the link with a folder.")
    return folder


def _pick_up(ws: Workspace) -> list[str]:
    store, root, key = ws.store, ws.checkout.root, f"{_STAMP} {ws.checkout.id}"
    reader = readers.catch_up(store)
    left_out = LeftOut(root, FOLDER)
    if not (_folder(root).is_dir() or left_out.blobs):
        return []
    stamp = UNKNOWN if left_out.blobs else stored_stamp(str(root), FOLDER)
    if meta.get(store, key) == f"{reader} {stamp}":
        return []
    from icn.exchange.formats import Refusal

    present, unsure = file_names(root), shared.unsure_files(store)
    arrived, skipped = {}, []
    new = sorted(present - (shared.file_names(store) - unsure))
    from_git = left_out.read(f"{FOLDER}/{name}" for name in new)
    for name in new:
        try:
            if (path := f"{FOLDER}/{name}") in left_out and path not in from_git:
                raise Refusal(_NOT_FETCHED)
            arrived[name] = _read(root, name, from_git.get(path))
        except Refusal as refusal:
            skipped.append(f"{FOLDER}/{name} was skipped: it {refusal}.")
    news = store.derive(lambda: _take_in(ws, arrived)) if arrived else set()
    # Mending a bad file in place leaves its folder's stamp as it was.
    if stamp != UNKNOWN and not skipped:
        store.write_if_free(lambda: meta.put(store, key, f"{reader} {stamp}"))  # it only saves time
    picked_up = f"Picked up {len(news)} new or changed {'memory' if len(news) == 1 else 'memories'} from .icn/."
    return [*skipped, picked_up] if news else skipped


def _take_in(ws: Workspace, arrived: dict[str, Event]) -> set[str]:
    from icn.store import log

    store, news = ws.store, set[str]()
    with store.transaction(wait_s=_WAIT_FOR_WRITER_S):
        for name, event in sorted(arrived.items(), key=lambda item: item[1].at):
            if told := log.take_in(store, event):
                news |= told
                unmerged.note(ws, name, event)
            shared.note_file(store, name, event.id, event.memory_ids)
        shared.set_unsure_files(store, shared.unsure_files(store) - arrived.keys())
    return news


def _read(root: Path, name: str, from_git: bytes | None) -> Event:
    from icn.exchange import event_files, formats

    if not name.isprintable():
        raise formats.Refusal("has a name that is not text")
    with formats.refusing():
        if from_git is not None:
            return event_files.receive(formats.parse_json(decode(from_git)))
        return event_files.receive(formats.read_json(root / FOLDER / name, within=root))
