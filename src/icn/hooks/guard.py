"""`guard = true`: refuse an edit, once, when it touches a critical rule that the agent has not been shown.

A refusal is the only way to put a rule in front of the model before the edit is made. It is never repeated, so it
cannot trap an agent.
"""

from __future__ import annotations

import os

from icn.hooks.message import Message
from icn.hooks.stores import on_lines
from icn.store.kinds import RULE_KINDS

TYPE_CHECKING = False
if TYPE_CHECKING:
    import sqlite3

    from icn.hooks.payload import Payload
    from icn.hooks.stores import Store

_HEADING = "This edit was refused once, as it touches critical rules. If it keeps to them, make it again:"


def refusal(store: Store, payload: Payload) -> str:
    if not os.path.exists(f"{store.root}/.icn.toml"):
        return ""
    files = {path: absolute for absolute in payload.writes if (path := store.relative(absolute))}
    if not any(_unseen(store, payload, path) for path in files) or not _is_on(store.root):
        return ""
    from icn.hooks.touched import touched_lines

    store.refresh(files)
    ids = {
        row["memory_id"]
        for path, absolute in files.items()
        for row in on_lines(_unseen(store, payload, path), touched_lines(payload, absolute, store.root))
    }
    message = Message(payload.marks)
    message.add(_HEADING, store.notes(ids, files), topic="guard")
    for memory_id in ids:  # also those that did not fit
        payload.marks.claim(f"guard-{memory_id}")
    return message.text


def _unseen(store: Store, payload: Payload, path: str) -> list[sqlite3.Row]:
    return [
        row
        for row in store.anchored_in(path)
        if row["severity"] == "critical" and row["kind"] in RULE_KINDS and row["status"] != "ORPHANED"
        if row["memory_id"] not in payload.marks and f"guard-{row['memory_id']}" not in payload.marks
    ]


def _is_on(root: str) -> bool:
    from pathlib import Path

    from icn.repo.settings import read_settings

    return read_settings(Path(root)).guard
