"""What a client sent, whichever client it was.

A hook installed for one client may be run by another, so a field that is missing or of another type reads as
empty instead of failing.
"""

from __future__ import annotations

import json
import os
import re

from icn.hooks.session_state import Marks

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from icn.hooks.shell import Effects, Stages

EDIT_TOOLS = ("Edit", "MultiEdit", "Write", "apply_patch")


class Payload:
    def __init__(self, fields: dict[str, Any]) -> None:
        self.fields = fields
        self.event = self.text("hook_event_name")
        self.tool = self.text("tool_name")
        self.cwd = self.text("cwd") or os.getcwd()
        arguments = fields.get("tool_input")
        self.arguments: dict[str, Any] = arguments if isinstance(arguments, dict) else {}
        self.command = _text(self.arguments.get("command"))
        self.marks = Marks(self.text("session_id") or self.text("transcript_path"), self.text("agent_id"))
        self._file = os.path.join(self.cwd, _text(self.arguments.get("file_path")))
        self._shell: Effects | None = None
        if self.tool == "Bash":
            from icn.hooks import shell

            self._shell = shell.Effects(self.command, self.cwd)

    def text(self, name: str) -> str:
        return _text(self.fields.get(name))

    @property
    def may_have_edited_anything(self) -> bool:
        return self._shell is not None and not self._shell.only_looks

    @property
    def may_have_failed(self) -> bool:
        """Codex does not say whether a command failed, so any that did more than look at files may have."""
        return self.event == "PostToolUseFailure" or (self.may_have_edited_anything and not self.own_tool)

    @property
    def own_tool(self) -> str:
        """Which of ICN's tools this was, through MCP or its command-line twin."""
        if self.tool == "Bash":
            return self.command[4:].partition(" ")[0] if self.command.startswith("icn ") else ""
        return self.tool.partition("icn__")[2]

    @property
    def patch(self) -> str:
        is_patch = self.tool == "apply_patch" or (self.tool == "Bash" and "*** Begin Patch" in self.command)
        return self.command if is_patch else ""

    @property
    def reads(self) -> list[tuple[str, Stages]]:
        """Absolute paths, with the lines that were asked for."""
        if self.tool != "Read":
            return self._shell.reads if self._shell else []
        offset, limit = (_number(self.arguments.get(name)) for name in ("offset", "limit"))
        start = max(offset - 1, 0)
        return [(self._file, [[slice(start, start + limit if limit else None)]] if start or limit else [])]

    @property
    def writes(self) -> list[str]:
        """The absolute paths that the tool is known to change."""
        if self.patch:
            names = re.findall(r"(?m)^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)", self.patch)
            return [os.path.join(self.cwd, name.strip()) for name in names]
        if self._shell:
            return self._shell.writes
        return [self._file] if self.tool in EDIT_TOOLS else []

    @property
    def output(self) -> str:
        response = self.fields.get("tool_response") or ""
        if isinstance(response, dict) and ("stdout" in response or "stderr" in response):
            response = f"{_text(response.get('stdout'))}\n{_text(response.get('stderr'))}"
        return self.text("error") or _text(response) or json.dumps(response)


def _text(value: object) -> str:
    return value if isinstance(value, str) else ""


def _number(value: object) -> int:
    return int(str(value)) if str(value).isdecimal() else 0
