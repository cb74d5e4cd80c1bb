"""Sync the personal store through a folder, such as one's dotfiles, with the same files as `.icn/` has.

The folder is the user's own and was named by them, so its memories keep their authority.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path

from icn.errors import IcnError
from icn.exchange import event_files, formats
from icn.exchange.formats import Refusal
from icn.repo.paths import write_whole
from icn.store import history, log
from icn.store.connection import Store

FOLDER = "icn-personal"


@dataclass
class Synced:
    folder: Path
    taken_in: set[str] = field(default_factory=set)  # memory ids
    written: set[str] = field(default_factory=set)
    skipped: list[str] = field(default_factory=list)


def sync(store: Store, given: Path, *, dry_run: bool = False) -> Synced:
    top = given.expanduser().resolve()
    if ".icn" in top.parts:
        raise IcnError(f"{given} is in a repository's .icn/, where personal memories never go. Name another folder.")
    synced = Synced(top if top.name == FOLDER else top / FOLDER)
    held: set[tuple[str, str]] = set()
    for path in sorted(synced.folder.glob("*.json")):
        try:
            with formats.refusing():
                event = event_files.decode(formats.read_json(path))
        except Refusal as refusal:
            synced.skipped.append(f"{path.name} was skipped: it {refusal}.")
            continue
        held.update((event.id, id_) for id_ in event.memory_ids)
        synced.taken_in.update(id_ for id_ in event.memory_ids if not history.is_applied(store, event.id, id_))
        if not dry_run:
            log.append(store, event)
    for event in log.read_events(store):
        missing = {id_ for id_ in event.memory_ids if (event.id, id_) not in held}
        synced.written |= missing
        if missing and not dry_run:
            name, content = event_files.encode(event.about(missing), synced.folder, "")
            synced.folder.mkdir(parents=True, exist_ok=True)
            write_whole(synced.folder / name, content, mode=0o600)
    return synced
