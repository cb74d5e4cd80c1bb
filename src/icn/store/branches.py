"""The branch that each memory was recorded on, and whose work has not come here. Private to this machine."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from icn.db import among
from icn.store.connection import Store


class Work(NamedTuple):
    branch: str
    head: str  # empty if the branch had no work yet
    lines: str  # JSON: digests of the uncommitted new lines, by path


def note(store: Store, memory_ids: Iterable[str], work: Work) -> None:
    store.insert("recorded_on", [(memory_id, *work) for memory_id in memory_ids], replacing=True)


def forget(store: Store, memory_ids: Sequence[str]) -> None:
    """For those that were found to hold on another branch too."""
    for table in ("recorded_on", "unarrived") if memory_ids else ():
        store.run(f"DELETE FROM {table} WHERE memory_id {among(':ids')}", ids=memory_ids)


def elsewhere(store: Store, but: Iterable[str]) -> dict[Work, list[str]]:
    """The live memories that were recorded on other branches than these, newest first."""
    found: dict[Work, list[str]] = {}
    for memory_id, *work in store.run(
        f"""SELECT memory_id, branch, head, lines FROM recorded_on CROSS JOIN memories m ON m.id = memory_id
           WHERE branch NOT {among(":but")} AND m.status = 'ACTIVE' ORDER BY m.seq DESC""",
        but=but,
    ):
        found.setdefault(Work(*work), []).append(memory_id)
    return found


def unarrived(store: Store) -> dict[str, str]:
    return dict(store.run("SELECT memory_id, branch FROM unarrived WHERE checkout_id = :checkout"))


def save_unarrived(store: Store, branches: Mapping[str, str]) -> None:
    store.run("DELETE FROM unarrived WHERE checkout_id = :checkout")
    store.insert("unarrived", [(store.checkout_id, *pair) for pair in branches.items()])


def last_note(store: Store, branch: str) -> list[str]:
    """The id of the newest live checkpoint note that belongs to no other branch, if there is one."""
    return store.column(
        """SELECT id FROM memories LEFT JOIN recorded_on ON memory_id = id
           WHERE kind = 'checkpoint' AND status = 'ACTIVE' AND (:branch = '' OR coalesce(branch, :branch) = :branch)
           ORDER BY created_at DESC, seq LIMIT 1""",
        branch=branch,
    )


def lines_as_json(digests: Mapping[str, Iterable[int]]) -> str:
    return json.dumps({path: sorted(each) for path, each in digests.items()}, sort_keys=True)
