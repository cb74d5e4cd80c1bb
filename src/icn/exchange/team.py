"""Keep the store and `.icn/` in step on every call: take in what git brought, and write out under `--always`.

Files never change, so a name that was read once is not read again, and a call that finds the folder as it was
costs one `stat`. No file can fail a call or keep the others out, and one that is gone deletes nothing.
"""

from __future__ import annotations

import os
import sqlite3
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from icn import git
from icn.db import is_busy, is_unwritable, transaction
from icn.errors import IcnError
from icn.exchange import event_files, formats, intake
from icn.exchange.formats import Refusal
from icn.redact import redact
from icn.repo.paths import write_whole
from icn.store.events import Event
from icn.workspace import Workspace
from icn.worktree.stamps import UNSETTLED, settled_stamp

FOLDER = ".icn/events"

_ALWAYS = "share_always"  # in the store's `meta`, out of any repository's reach: the last event seen to
_STAMP = "shared_stamp"  # in `meta`, for each checkout: its folder when all of it had been read
_WAIT_FOR_WRITER_S = 1.0


def sync(ws: Workspace) -> list[str]:
    """Returns notes for the reply."""
    try:
        notes = _pick_up(ws)
    except (IcnError, OSError) as error:
        notes = [f"Shared knowledge was not read: {error}"]
    except sqlite3.OperationalError as error:
        if not (is_busy(error) or is_unwritable(error)):
            raise
        notes = [f"New files in {FOLDER} are not taken in yet ({error}). The next call tries again."]
    return notes + share_if_always(ws)


def share_if_always(ws: Workspace) -> list[str]:
    """Write out what was done here since the last time, if sharing is on. Returns notes for the reply."""
    rows = ws.db.execute(
        """SELECT seq, data FROM events WHERE seq > (SELECT CAST(value AS INTEGER) FROM meta WHERE key = ?)
           AND authority IN ('agent', 'human') ORDER BY seq""",
        (_ALWAYS,),
    ).fetchall()
    if not rows or not ws.checkout.reachable:
        return []
    events = [Event.model_validate_json(row["data"]) for row in rows]
    # A memory from before sharing was turned on stays private, and so do the changes to it.
    public = shared_memories(ws.db) | {memory.memory_id for event in events for memory in event.memories}
    try:
        write(ws, [event.about(public) for event in events if event.memory_ids & public])
    except (IcnError, OSError) as error:
        return [f"Recorded, but not shared: {error}"]
    ws.db.execute("UPDATE meta SET value = ? WHERE key = ?", (rows[-1]["seq"], _ALWAYS))
    return []


def is_always(db: sqlite3.Connection) -> bool:
    return db.execute("SELECT 1 FROM meta WHERE key = ?", (_ALWAYS,)).fetchone() is not None


def set_always(db: sqlite3.Connection, on: bool) -> None:
    if on:
        db.execute("INSERT OR IGNORE INTO meta SELECT ?, coalesce(max(seq), 0) FROM events", (_ALWAYS,))
    else:
        db.execute("DELETE FROM meta WHERE key = ?", (_ALWAYS,))


def shared_memories(db: sqlite3.Connection) -> set[str]:
    """Those that have been in `.icn/`, on any branch."""
    return {row[0] for row in db.execute("SELECT memory_id FROM shared_files")}


def file_names(root: Path) -> set[str]:
    folder = _folder(root)
    return {name for name in os.listdir(folder) if name.lower().endswith(".json")} if folder.is_dir() else set()


def write(ws: Workspace, events: Iterable[Event]) -> list[str]:
    """Returns the files' names. One that exists is left as git checked it out."""
    folder = _folder(ws.checkout.root)
    shared_by = redact(git.text(ws.checkout.root, "config", "user.name", ok=(0, 1)))
    written = {}
    for event in events:
        name, content = event_files.encode(event, ws.checkout, shared_by)
        if not os.path.lexists(folder / name):
            folder.mkdir(parents=True, exist_ok=True)
            write_whole(folder / name, content, mode=0o644)
        written[name] = event
    with transaction(ws.db):
        for name, event in written.items():
            _note_file(ws.db, name, event)
    return list(written)


def _folder(root: Path) -> Path:
    folder = root / FOLDER
    if folder.is_symlink() or folder.parent.is_symlink():
        raise IcnError(f"{FOLDER} is behind a link, which could lead anywhere. Replace the link with a folder.")
    return folder


def _pick_up(ws: Workspace) -> list[str]:
    folder, key = _folder(ws.checkout.root), f"{_STAMP} {ws.checkout.id}"
    if not folder.is_dir():
        return []
    stamp = settled_stamp(folder.stat(), time.time_ns())
    if ws.db.execute("SELECT 1 FROM meta WHERE key = ? AND value = ?", (key, str(stamp))).fetchone():
        return []
    arrived, skipped = _read_new_files(ws)
    news = _take_in(ws.db, arrived) if arrived else set()
    # Mending a bad file in place leaves its folder's stamp as it was.
    if stamp != UNSETTLED and not skipped:
        with suppress(sqlite3.OperationalError), transaction(ws.db, wait_s=0):  # it only saves the next call time
            ws.db.execute("INSERT OR REPLACE INTO meta VALUES (?, ?)", (key, str(stamp)))
    picked_up = f"Picked up {len(news)} new or changed {'memory' if len(news) == 1 else 'memories'} from .icn/."
    return [*skipped, picked_up] if news else skipped


def _read_new_files(ws: Workspace) -> tuple[dict[str, Event], list[str]]:
    """The good ones by name, and a note on each of the others."""
    root, arrived, skipped = ws.checkout.root, {}, []
    for name in sorted(file_names(root) - {row[0] for row in ws.db.execute("SELECT DISTINCT name FROM shared_files")}):
        try:
            arrived[name] = _read(root, name)
        except Refusal as refusal:
            skipped.append(f"{FOLDER}/{name} was skipped: it {refusal}.")
    return arrived, skipped


def _take_in(db: sqlite3.Connection, arrived: dict[str, Event]) -> set[str]:
    news: set[str] = set()
    with transaction(db, wait_s=_WAIT_FOR_WRITER_S):
        for name, event in sorted(arrived.items(), key=lambda item: item[1].at):
            news |= intake.take(db, event)
            _note_file(db, name, event)
    return news


def _read(root: Path, name: str) -> Event:
    if not name.isprintable():
        raise Refusal("has a name that is not text")
    with formats.refusing():
        return event_files.receive(formats.read_json(root / FOLDER / name, within=root))


def _note_file(db: sqlite3.Connection, name: str, event: Event) -> None:
    db.executemany(
        "INSERT OR IGNORE INTO shared_files VALUES (?, ?, ?)", [(name, event.id, id_) for id_ in event.memory_ids]
    )
