"""The moments around a tool call: a file is read, a file is edited, a command fails.

A warning attached to an edit reaches the model only after the edit, so rules are given at the read.
"""

from __future__ import annotations

import os
import re

from icn.clients.adapter import Answer
from icn.hooks.checkouts import Store, Stores, on_lines
from icn.hooks.message import Message
from icn.hooks.notes import one_line
from icn.store.kinds import RULE_KINDS

TYPE_CHECKING = False
if TYPE_CHECKING:
    import sqlite3

    from icn.clients.adapter import HookEvent, Stages
    from icn.hooks.session_state import SessionState

_TOLD_AT_A_READ = (*RULE_KINDS, "failed_attempt")
_VERIFY = 'If one still holds, memory(action="verify", memory_id=…, reason=…); if not, correct or supersede it.'
_MOST_IDS_NOTED = 200


def before(event: HookEvent, state: SessionState) -> Answer:
    _work_out_effects(event)
    if not event.reads and not event.writes:
        return Answer()
    with Stores(event.cwd, state, _paths(event)) as stores:
        for store in stores:
            store.catch_up()
            if event.writes:
                from icn.hooks.guard import refusal

                if reason := refusal(store, event, state):
                    return Answer(refusal=reason)
        message = Message(state)
        for store in stores:
            _tell_of_reads(message, store, event, state)
        return Answer(context=message.text)


def after(event: HookEvent, state: SessionState) -> Answer:
    ran_anything = _work_out_effects(event)
    if event.own_tool:
        _note_own_reply(event, state)
    if not (event.reads or event.writes or event.command):
        return Answer()
    message = Message(state)
    with Stores(event.cwd, state, _paths(event)) as stores:
        for store in stores:
            if event.writes or ran_anything:
                _tell_of_edits(message, store, event, state, ran_anything=ran_anything)
            _tell_of_reads(message, store, event, state)
        # Not every client says whether a command failed, so any that did more than look at files may have.
        if stores.here and (event.failed or (ran_anything and not event.own_tool)):
            from icn.hooks.errors import memories_quoting

            if ids := memories_quoting(stores.here.db, event):
                message.add("This error has been seen before:", stores.here.notes(ids))
    return Answer(context=message.text)


def _work_out_effects(event: HookEvent) -> bool:
    """Add to the event what its command or patch reads and writes. True if a command may have changed anything."""
    only_looks = True
    if command := event.command:
        from icn.hooks.shell import Effects

        effects = Effects(command, event.cwd)
        event.reads, event.writes, only_looks = effects.reads, effects.writes, effects.only_looks
        event.patch = command if "*** Begin Patch" in command else ""
        event.own_tool = command[4:].partition(" ")[0] if command.startswith("icn ") else ""
    if event.patch:
        names = re.findall(r"(?m)^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)", event.patch)
        event.writes = [os.path.join(event.cwd, name.strip()) for name in names]
    return not only_looks


def _paths(event: HookEvent) -> list[str]:
    return [*event.writes, *(path for path, _ in event.reads)]


def _tell_of_reads(message: Message, store: Store, event: HookEvent, state: SessionState) -> None:
    inside = [(path, stages) for absolute, stages in event.reads if (path := store.relative(absolute))]
    paths = {path for path, _ in inside}
    if written := [path for path in paths if store.is_newly_written(path, state.of_session)]:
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


def _tell_of_edits(
    message: Message, store: Store, event: HookEvent, state: SessionState, *, ran_anything: bool
) -> None:
    from icn.knowledge.attempts import repeats

    state.of_session.claim("started")
    paths = set(filter(None, map(store.relative, event.writes)))
    if ran_anything:
        state.of_session.claim("ran")
        # After a switch of branch every file may differ, and the agent changed none of them.
        paths.update([] if store.has_switched_branch() else store.changed_files())
    if not paths:
        return
    stale = store.refresh(paths, store.orphans_named_in(paths))
    if stale or not event.command:
        state.of_session.claim(f"edited-{store.checkout_id}")
    # A tool call may have judged the edit first.
    stale.update(row["memory_id"] for path in paths for row in store.anchored_in(path) if row["memory_id"] in state)
    for repeat in repeats(store.db, store.checkout_id, store.root, sorted(paths)):
        heading = (
            f"repeats_failed_attempt: the change at {one_line(repeat.path, 160)}:{repeat.line} is "
            f"{repeat.likeness:.0%} like one that was tried and undone:"
        )
        message.add(heading, store.notes([repeat.memory_id], paths), topic="repeat")
    notes = [note for note in store.notes(stale, paths) if note.is_stale]
    message.add("The code under these memories has just changed, so they are stale:", notes, advice=_VERIFY)


def _note_own_reply(event: HookEvent, state: SessionState) -> None:
    """Remember that the agent recorded something, and which memories ICN's own tools showed it."""
    if event.own_tool == "record" and not event.command:
        state.of_session.claim("recorded")
    if event.own_tool in ("investigate", "memory", "record"):
        for memory_id in set(re.findall(r"\bm[0-9a-z]{10}\b", event.output)[:_MOST_IDS_NOTED]):
            state.claim(f"guard-{memory_id}")
