"""Cursor. It has no user-wide instruction file, so setup is per project."""

from __future__ import annotations

import json
import os

from icn.clients.adapter import (
    SECONDS_ALLOWED,
    Answer,
    Client,
    HookEvent,
    Layout,
    items_at,
    list_at,
    never_failing,
    number_at,
    text_at,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from pathlib import Path
    from typing import Any

    from icn.clients.adapter import Moment

_MATCHERS = {"preToolUse": "Write|Delete|Shell", "postToolUse": "Read|Grep|Write|Delete|Shell|MCP:"}


class Cursor(Client):
    title = "Cursor"
    mcp_name = "cursor"
    allows_comments = True
    flat_hooks = True
    context_before_tool = False
    rule_files = ("**/AGENTS.md", ".cursor/rules/", ".cursorrules")
    hook_options: Mapping[str, object] = {"version": 1}
    hook_events: Mapping[str, Moment] = {
        "sessionStart": "start",
        "beforeSubmitPrompt": "prompt",
        "preToolUse": "before_tool",
        "postToolUse": "after_tool",
        "stop": "stop",
        "sessionEnd": "end",
    }

    def project_layout(self, home: Path, root: Path) -> Layout:
        return Layout(root / ".cursor/mcp.json", root / "AGENTS.md", root / ".cursor/hooks.json")

    def hook_entry(self, event: str, command: str) -> dict[str, Any]:
        entry = {"command": never_failing(command), "timeout": SECONDS_ALLOWED[self.hook_events[event]]}
        return entry | {"matcher": _MATCHERS[event]} if event in _MATCHERS else entry

    def read(self, payload: dict[str, Any]) -> HookEvent | None:
        moment = self.hook_events.get(text_at(payload, "hook_event_name"))
        if not moment or (moment == "stop" and text_at(payload, "status") in ("aborted", "error")):
            return None
        workspace = str(next(iter(list_at(payload, "workspace_roots")), ""))
        if workspace[2:3] == ":" and os.name == "nt":  # it writes /c:/work
            workspace = workspace[1:]
        arguments = payload.get("tool_input")
        folder = text_at(arguments, "working_directory") or text_at(arguments, "cwd") or text_at(payload, "cwd")
        session = text_at(payload, "conversation_id") or text_at(payload, "session_id")
        event = HookEvent(moment, os.path.join(workspace, folder) if folder else workspace, session)
        event.was_blocked = number_at(payload, "loop_count") > 0
        event.prompt = text_at(payload, "prompt")
        event.output = _output(text_at(payload, "tool_output"))
        _read_tool(event, text_at(payload, "tool_name"), arguments)
        return event

    def reply(self, payload: dict[str, Any], answer: Answer) -> dict[str, object]:
        if answer.refusal:
            return {"permission": "deny", "user_message": answer.refusal, "agent_message": answer.refusal}
        return {"followup_message": answer.block} if answer.block else {"additional_context": answer.context}


CLIENT = Cursor()


def _read_tool(event: HookEvent, tool: str, arguments: object) -> None:
    file = text_at(arguments, "file_path") or text_at(arguments, "path")
    if tool == "Read":
        event.add_read(file, number_at(arguments, "offset"), number_at(arguments, "limit"))
    elif tool == "Write" and (old := text_at(arguments, "old_string")):
        event.add_edit(file, old, text_at(arguments, "new_string"))
    elif tool in ("Write", "Delete"):
        event.add_write(file, text_at(arguments, "content"))
    elif tool == "Shell":
        event.command = text_at(arguments, "command")
    elif tool == "Grep":
        event.add_search(file)
    else:
        event.own_tool = tool.partition("MCP:")[2]  # it does not name the server


def _output(text: str) -> str:
    """A result comes as JSON in a string."""
    try:
        fields = items_at(json.loads(text))
    except ValueError:
        return text
    return "\n".join(value for _, value in fields if isinstance(value, str)) or text
