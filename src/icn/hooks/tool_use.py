"""The moments around a tool call: a file is read, a file is edited, a command fails.

A warning attached to an edit reaches the model only after the edit, so rules are given at the read.
"""

from __future__ import annotations

import re

from icn.hooks.guard import refusal
from icn.hooks.message import Message
from icn.hooks.notes import one_line
from icn.hooks.stores import Store, Stores, on_lines
from icn.store.kinds import RULE_KINDS

TYPE_CHECKING = False
if TYPE_CHECKING:
    import sqlite3

    from icn.hooks.payload import Payload
    from icn.hooks.shell import Stages

_TOLD_AT_A_READ = (*RULE_KINDS, "failed_attempt")
_VERIFY = 'If one still holds, memory(action="verify", memory_id=…, reason=…); if not, correct or supersede it.'
_MOST_IDS_NOTED = 200


def before(payload: Payload) -> tuple[str, bool]:
    """What to say, and whether it is the reason to refuse the tool."""
    reads, writes = payload.reads, payload.writes
    if not reads and not writes:
        return "", False
    with Stores(payload, [*writes, *(path for path, _ in reads)]) as stores:
        for store in stores:
            store.catch_up()
            if writes and (reason := refusal(store, payload)):
                return reason, True
        message = Message(payload.marks)
        for store in stores:
            _tell_of_reads(message, store, payload)
        return message.text, False


def after(payload: Payload) -> str:
    if tool := payload.own_tool:
        _note_own_reply(payload, tool)
    reads, writes = payload.reads, payload.writes
    if not (reads or writes or payload.command):
        return ""
    message = Message(payload.marks)
    with Stores(payload, [*writes, *(path for path, _ in reads)]) as stores:
        for store in stores:
            if writes or payload.may_have_edited_anything:
                _tell_of_edits(message, store, payload)
            _tell_of_reads(message, store, payload)
        if stores.here and payload.may_have_failed:
            from icn.hooks.errors import memories_quoting

            if ids := memories_quoting(stores.here.db, payload):
                message.add("This error has been seen before:", stores.here.notes(ids))
    return message.text


def _tell_of_reads(message: Message, store: Store, payload: Payload) -> None:
    inside = [(path, stages) for absolute, stages in payload.reads if (path := store.relative(absolute))]
    paths = {path for path, _ in inside}
    if written := [path for path in paths if store.is_newly_written(path, payload.marks.of_session)]:
        store.refresh({*paths, *store.changed_files()}, store.orphans_named_in(written))
    else:
        store.refresh(paths)
    ids = {
        row["memory_id"]
        for path, stages in inside
        for row in _on_lines_read(store, path, stages)
        if row["kind"] in _TOLD_AT_A_READ and row["status"] != "ORPHANED"
    }
    if ids:
        message.add("Rules and failed attempts on the code that was read:", store.notes(ids, paths))


def _on_lines_read(store: Store, path: str, stages: Stages) -> list[sqlite3.Row]:
    rows = store.anchored_in(path)
    if not rows or not stages:
        return rows
    from icn.hooks.shell import selected_lines
    from icn.worktree.source import read_source

    return on_lines(rows, set(selected_lines(stages, len((read_source(store.root, path) or b"").splitlines()))))


def _tell_of_edits(message: Message, store: Store, payload: Payload) -> None:
    from icn.knowledge.attempts import repeats

    marks = payload.marks
    marks.of_session.claim("started")
    paths = set(filter(None, map(store.relative, payload.writes)))
    if payload.may_have_edited_anything:
        marks.of_session.claim("ran")
        # After a switch of branch every file may differ, and the agent changed none of them.
        paths.update([] if store.has_switched_branch() else store.changed_files())
    if not paths:
        return
    stale = store.refresh(paths, store.orphans_named_in(paths))
    if stale or payload.tool != "Bash":
        marks.of_session.claim(f"edited-{store.checkout_id}")
    # A tool call may have judged the edit first.
    stale.update(row["memory_id"] for path in paths for row in store.anchored_in(path) if row["memory_id"] in marks)
    for repeat in repeats(store.db, store.checkout_id, store.root, sorted(paths)):
        heading = (
            f"repeats_failed_attempt: the change at {one_line(repeat.path, 160)}:{repeat.line} is "
            f"{repeat.likeness:.0%} like one that was tried and undone:"
        )
        message.add(heading, store.notes([repeat.memory_id], paths), topic="repeat")
    notes = [note for note in store.notes(stale, paths) if note.is_stale]
    message.add("The code under these memories has just changed, so they are stale:", notes, advice=_VERIFY)


def _note_own_reply(payload: Payload, tool: str) -> None:
    """Remember that the agent recorded something, and which memories ICN's own tools showed it."""
    if tool == "record" and payload.tool != "Bash":
        payload.marks.of_session.claim("recorded")
    if tool in ("investigate", "memory", "record"):
        for memory_id in set(re.findall(r"\bm[0-9a-z]{10}\b", payload.output)[:_MOST_IDS_NOTED]):
            payload.marks.claim(f"guard-{memory_id}")
