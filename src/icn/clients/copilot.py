"""Copilot CLI, and the format of hooks that it shares with VS Code.

Both run every file in `.github/hooks/`, and Claude Code's hooks too. So whichever line is run, either's tools must be
understood and either must find its answer: a memory counts as told once, whether or not it arrived.
"""

from __future__ import annotations

import os

from icn.clients.adapter import (
    SECONDS_ALLOWED,
    Answer,
    HookEvent,
    Layout,
    list_at,
    never_failing,
    number_at,
    text_at,
)
from icn.clients.claude import ClaudeFormat

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from pathlib import Path
    from typing import Any

    from icn.clients.adapter import Moment
    from icn.clients.registration import Registration


class CopilotFormat(ClaudeFormat):
    by_default = False
    flat_hooks = True
    hook_options: Mapping[str, object] = {"version": 1}
    timeout_key: str

    @property
    def hook_flags(self) -> list[str]:
        return ["--client", self.name]

    def hook_entry(self, event: str, command: str) -> dict[str, Any]:
        seconds = SECONDS_ALLOWED[self.hook_events[event]]
        return {"type": "command", "command": never_failing(command), self.timeout_key: seconds}

    def read(self, payload: dict[str, Any]) -> HookEvent | None:
        response = text_at(payload, "tool_result", "text_result_for_llm") or payload.get("tool_response")
        session = payload.get("session_id") or payload.get("sessionId")
        return super().read(payload | {"tool_response": response, "session_id": session})

    def read_tool(self, event: HookEvent, tool: str, arguments: object) -> None:
        if not (_read_cli_tool(event, tool, arguments) or _read_editor_tool(event, tool, arguments)):
            super().read_tool(event, tool, arguments)
            event.own_tool = event.own_tool or tool.partition("icn-")[2] or tool.partition("mcp_icn_")[2]

    def reply(self, payload: dict[str, Any], answer: Answer) -> dict[str, object]:
        """Before a tool both read nested fields. Otherwise the CLI reads those at the top, and VS Code nested ones."""
        name = payload["hook_event_name"]
        if name == "PreToolUse":
            return super().reply(payload, answer)
        fields = (
            {"decision": "block", "reason": answer.block} if answer.block else {"additionalContext": answer.context}
        )
        return {**fields, "hookSpecificOutput": {"hookEventName": name, **fields}}

    def find_elsewhere(self, found: Registration) -> None:
        """Neither takes Claude Code's plugins from its settings."""


class Copilot(CopilotFormat):
    title = "Copilot CLI"
    mcp_name = "copilot"
    next_step = "Restart Copilot CLI. It skips a project's hooks until you trust the folder."
    timeout_key = "timeoutSec"
    rule_files = (
        "**/AGENTS.md",
        "CLAUDE.md",
        "GEMINI.md",
        ".github/copilot-instructions.md",
        ".github/instructions/",
        ".claude/rules/",
    )
    hook_events: Mapping[str, Moment] = {
        name: moment for name, moment in ClaudeFormat.hook_events.items() if name != "SubagentStart"
    }

    def user_layout(self, home: Path) -> Layout:
        folder = home / (os.environ.get("COPILOT_HOME") or ".copilot")
        return Layout(folder / "mcp-config.json", folder / "copilot-instructions.md", folder / "hooks/icn.json")

    def project_layout(self, home: Path, root: Path) -> Layout:
        return Layout(root / ".mcp.json", root / ".github/copilot-instructions.md", root / ".github/hooks/icn.json")

    def hooks_turned_off_by(self, found: Registration) -> str:
        return "disableAllHooks" if found.setting("disableAllHooks") is True else ""


CLIENT = Copilot()


def _read_cli_tool(event: HookEvent, tool: str, arguments: object) -> bool:
    """Its tools have Claude Code's names, and arguments of their own."""
    file = text_at(arguments, "path")
    patch = arguments if isinstance(arguments, str) else text_at(arguments, "input")
    if tool in ("Edit", "apply_patch") and "*** Begin Patch" in patch:
        event.patch = patch
    elif file and tool == "Read":
        ends = dict(zip(("first", "last"), list_at(arguments, "view_range"), strict=False))
        event.add_read_between(file, number_at(ends, "first"), number_at(ends, "last"))
    elif file and tool == "Edit":
        event.add_edit(file, text_at(arguments, "old_str"), text_at(arguments, "new_str"))
    elif file and tool == "Write":
        event.add_write(file, text_at(arguments, "file_text"))
    else:
        return False
    return True


def _read_editor_tool(event: HookEvent, tool: str, arguments: object) -> bool:
    file = text_at(arguments, "filePath")
    if tool in ("read_file", "readFile"):
        event.add_read_between(file, number_at(arguments, "startLine"), number_at(arguments, "endLine"))
    elif tool in ("replace_string_in_file", "multi_replace_string_in_file"):
        for edit in list_at(arguments, "replacements") or [arguments]:
            event.add_edit(text_at(edit, "filePath"), text_at(edit, "oldString"), text_at(edit, "newString"))
    elif tool in ("create_file", "createFile"):
        event.add_write(file, text_at(arguments, "content"))
    elif tool in ("editFiles", "insert_edit_into_file", "edit_notebook_file"):
        for path in list_at(arguments, "files") or [file]:
            event.add_write(str(path))
    elif tool in ("run_in_terminal", "runTerminalCommand"):
        event.command = text_at(arguments, "command")
    else:
        return False
    return True
