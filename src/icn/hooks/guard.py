"""`guard = true`: refuse an edit, once, when it touches a critical rule that the agent has not been shown;
and a command, once, that a critical memory has as its scope.

A refusal is the only way to put a rule in front of the model before the edit is made. It is never repeated, so it
cannot trap an agent.
"""

from __future__ import annotations

import os
import re

from icn.hooks.checkouts import runs_of_lines
from icn.hooks.message import Message
from icn.hooks.scoped import on_commands
from icn.store import scopes
from icn.store.kinds import RULE_KINDS
from icn.store.placements import Code, on_code

TYPE_CHECKING = False
if TYPE_CHECKING:
    from icn.clients.adapter import HookEvent
    from icn.hooks.checkouts import OpenCheckout
    from icn.hooks.session_state import SessionState
    from icn.store.memories import Memory

_HEADING = "This edit was refused once, as it touches critical rules. If it keeps to them, make it again:"
_COMMAND_HEADING = "This command was refused once, as critical rules apply to it. If it keeps to them, run it again:"


def refusal(checkout: OpenCheckout, event: HookEvent, state: SessionState) -> str:
    if not os.path.exists(f"{checkout.root}/.icn.toml"):
        return ""
    files = {path: absolute for absolute in event.writes if (path := checkout.relative(absolute))}
    scoped = {it.id for it in _critical(checkout, scopes.on_files(checkout.store, checkout.root, files)) if it.is_rule}
    if not _unseen(checkout, state, [*map(Code, files)], scoped) or not _is_on(checkout.root):
        return ""
    checkout.refresh(files)
    changing = {path: _lines_to_change(event, absolute, checkout.root) for path, absolute in files.items()}
    ids = _unseen(
        checkout, state, [run for path, lines in changing.items() for run in runs_of_lines(path, lines)], scoped
    )
    message = Message(state)
    message.add(_HEADING, checkout.store, checkout.memories(ids, files), files, topic="guard")
    for memory_id in ids:  # also those that did not fit
        state.claim(f"guard-{memory_id}")
    return message.text


def command_refusal(checkout: OpenCheckout, event: HookEvent, state: SessionState) -> str:
    """Even if the agent has seen the rule: a command, unlike an edit, often cannot be undone."""
    critical = _critical(checkout, on_commands(checkout.store, event))
    if not critical or not _is_on(checkout.root):
        return ""
    message = Message(state)
    message.add(_COMMAND_HEADING, checkout.store, critical, topic="refused")
    for memory in critical:  # also those that did not fit
        state.claim(f"refused-{memory.id}")
    return message.text


def _critical(checkout: OpenCheckout, ids: list[str]) -> list[Memory]:
    return [memory for memory in checkout.memories(ids) if memory.severity == "critical"] if ids else []


def _unseen(checkout: OpenCheckout, state: SessionState, code: list[Code], scoped: set[str]) -> set[str]:
    critical = scoped | {
        it.memory_id for it in on_code(checkout.store, code, kinds=RULE_KINDS) if it.severity == "critical"
    }
    return {memory_id for memory_id in critical if memory_id not in state and f"guard-{memory_id}" not in state}


def _is_on(root: str) -> bool:
    from pathlib import Path

    from icn.repo.settings import read_settings

    return read_settings(Path(root)).guard


def _lines_to_change(event: HookEvent, path: str, root: str) -> set[int]:
    """Found by making the edit in memory. One that cannot be followed, such as `sed -i`, touches every line."""
    from icn.worktree.line_diffs import touched_lines
    from icn.worktree.source import read_text

    text = read_text(root, path)
    edited = _patched(text, event, path) if event.patch else _edited(text, event)
    if edited is None:
        return set(range(1, text.count("\n") + 2))
    return touched_lines(text, edited.replace("\r\n", "\n"))


def _edited(text: str, event: HookEvent) -> str | None:
    for *sides, everywhere in event.edits:
        old, new = (side.replace("\r\n", "\n") for side in sides)
        if not old or old not in text:
            return None
        text = text.replace(old, new, -1 if everywhere else 1)
    return text if event.edits else event.content


def _patched(text: str, event: HookEvent, path: str) -> str | None:
    sections = re.findall(r"(?m)^\*\*\* Update File: (.+)\n((?:(?:[-+ @].*)?\n)*)", event.patch)
    hunks = "".join(body for name, body in sections if os.path.join(event.cwd, name.strip()) == path)
    position = 0
    for heading, body in re.findall(r"(?m)(?:^@@ ?(.*)\n|\A)((?:(?:[-+ ].*)?\n)*)", hunks):
        old, new = ("".join(f"{line[1:]}\n" for line in body.splitlines() if line[:1] != other) for other in "+-")
        position = (text + "\n").find(old, max(text.find(heading, position), position))
        if position < 0:
            return None
        text = text[:position] + new + text[position + len(old) :]
        position += len(new)
    return text if hunks else None
