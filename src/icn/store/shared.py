"""What team sync keeps here: the files of `.icn/` that were read or written on any branch."""

from __future__ import annotations

import json

from icn.db import among
from icn.records import NamedTuple
from icn.store import meta

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping

    from icn.store.connection import Store

_UNSURE = "unsure_files"
_UNMERGED = "unmerged_files"


class SharedPart(NamedTuple):
    """What one file says about one memory."""

    name: str
    event_id: str
    memory_id: str


class Unmerged(NamedTuple):
    """A file that retires memories, and that no trunk has had."""

    event_id: str
    statuses: Mapping[str, str]  # by memory id
    successors: list[str]


def note_file(store: Store, name: str, event_id: str, memory_ids: Iterable[str]) -> None:
    store.insert("shared_files", [(name, event_id, memory_id) for memory_id in memory_ids])


def parts(store: Store) -> list[SharedPart]:
    return [*map(SharedPart._make, store.run("SELECT name, event_id, memory_id FROM shared_files"))]


def file_names(store: Store) -> set[str]:
    return set(store.column("SELECT DISTINCT name FROM shared_files"))


def files_about(store: Store, memory_ids: Iterable[str]) -> list[str]:
    return store.column(f"SELECT name FROM shared_files WHERE memory_id {among(':ids')}", ids=memory_ids)


def unsure_files(store: Store) -> set[str]:
    """Those that an earlier ICN read, and of which it may have dropped a part. Some are on other branches."""
    return set(json.loads(meta.get(store, _UNSURE) or "[]"))


def set_unsure_files(store: Store, names: Iterable[str]) -> None:
    meta.put(store, _UNSURE, json.dumps(sorted(names)))


def unmerged(store: Store) -> dict[str, Unmerged]:
    """By file name."""
    return {name: Unmerged._make(it) for name, it in json.loads(meta.get(store, _UNMERGED) or "{}").items()}


def set_unmerged(store: Store, files: Mapping[str, Unmerged]) -> None:
    meta.put(store, _UNMERGED, json.dumps(files) if files else None)


def retired_here(store: Store) -> dict[str, str]:
    """By memory id, the statuses that `unmerged` files give in this checkout."""
    return dict(json.loads(meta.get(store, store.retired_here_key) or "{}"))


def set_retired_here(store: Store, statuses: Mapping[str, str]) -> None:
    meta.put(store, store.retired_here_key, json.dumps(statuses) if statuses else None)


def file_of(store: Store, event_id: str) -> str:
    return store.value("SELECT name FROM shared_files WHERE event_id = :id", id=event_id) or ""


def memory_ids(store: Store, *, with_successors: bool = False) -> set[str]:
    successors = "UNION SELECT source FROM links JOIN public ON target = id WHERE kind = 'SUPERSEDES'" * with_successors
    query = f"WITH RECURSIVE public(id) AS (SELECT memory_id FROM shared_files {successors}) SELECT id FROM public"
    return set(store.column(query))


def private_ids(store: Store) -> list[str]:
    return store.column("SELECT id FROM memories WHERE id NOT IN (SELECT memory_id FROM shared_files) ORDER BY seq")


def told_in(store: Store, names: Iterable[str]) -> list[tuple[str, str, bool, str]]:
    """What these files tell, oldest first: a memory's id, the event's type, whether it made the memory, its reason."""
    return store.rows(
        f"""SELECT memory_id, h.type, m.event_id = h.event_id, h.reason FROM shared_files
            JOIN history h USING (memory_id, event_id) JOIN memories m ON m.id = memory_id
            WHERE name {among(":names")} ORDER BY at, m.seq""",
        names=names,
    )
