"""Which lines of a file an edit is about to change, found by making the edit in memory.

An edit that cannot be followed, such as `sed -i`, is taken to touch every line.
"""

import difflib
import os
import re

from icn.hooks.payload import Payload
from icn.worktree.source import decode, read_source


def touched_lines(payload: Payload, path: str, root: str) -> set[int]:
    """`path` is absolute, as the payload gives it. An insertion touches the line above it."""
    text = decode(read_source(root, path) or b"")
    edited = _patched(text, payload, path) if payload.patch else _edited(text, payload)
    before = text.split("\n")
    if edited is None:
        return set(range(1, len(before) + 1))
    changes = difflib.SequenceMatcher(None, before, edited.replace("\r\n", "\n").split("\n")).get_opcodes()
    return {line for kind, start, end, *_ in changes if kind != "equal" for line in range(min(start + 1, end), end + 1)}


def _edited(text: str, payload: Payload) -> str | None:
    if payload.tool == "Write":
        return str(payload.arguments.get("content"))
    for edit in payload.arguments.get("edits") or [payload.arguments]:
        old, new = (str(edit.get(name, "")).replace("\r\n", "\n") for name in ("old_string", "new_string"))
        if not old or old not in text:
            return None
        text = text.replace(old, new, -1 if edit.get("replace_all") else 1)
    return text


def _patched(text: str, payload: Payload, path: str) -> str | None:
    sections = re.findall(r"(?m)^\*\*\* Update File: (.+)\n((?:(?:[-+ @].*)?\n)*)", payload.patch)
    hunks = "".join(body for name, body in sections if os.path.join(payload.cwd, name.strip()) == path)
    position = 0
    for heading, body in re.findall(r"(?m)(?:^@@ ?(.*)\n|\A)((?:(?:[-+ ].*)?\n)*)", hunks):
        old, new = ("".join(f"{line[1:]}\n" for line in body.splitlines() if line[:1] != other) for other in "+-")
        position = (text + "\n").find(old, max(text.find(heading, position), position))
        if position < 0:
            return None
        text = text[:position] + new + text[position + len(old) :]
        position += len(new)
    return text if hunks else None
