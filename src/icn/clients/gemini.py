"""Gemini CLI. With nobody to ask, as under `-p`, it hides the tools of a server that the user has not trusted."""

from __future__ import annotations

import os

from icn.clients.adapter import (
    SECONDS_ALLOWED,
    Answer,
    Client,
    HookEvent,
    Layout,
    as_grep,
    list_at,
    lookup,
    never_failing,
    number_at,
    text_at,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping
    from pathlib import Path
    from typing import Any

    from icn.clients.adapter import Moment
    from icn.clients.registration import Finding, Registration, Server

_WRITING_TOOLS = "replace|write_file|run_shell_command"
_SEARCH_TOOLS = ("grep_search", "search_file_content")
_MATCHERS = {
    "BeforeTool": f"^({_WRITING_TOOLS})$",
    "AfterTool": f"^(read_file|{_WRITING_TOOLS}|{'|'.join(_SEARCH_TOOLS)}|mcp_icn_.*)$",
}
_TRUST = 'add "trust": true to the server `icn`. That lets all its tools run unasked, agit too.'


class Gemini(Client):
    title = "Gemini CLI"
    mcp_name = "gemini-cli"
    next_step = f"Restart Gemini CLI. For `gemini -p`, {_TRUST} Check with: icn doctor --client gemini"
    allows_comments = True
    context_before_tool = False
    rule_files = ("**/GEMINI.md",)
    hook_events: Mapping[str, Moment] = {
        "SessionStart": "start",
        "BeforeAgent": "prompt",
        "BeforeTool": "before_tool",
        "AfterTool": "after_tool",
        "AfterAgent": "stop",
        "SessionEnd": "end",
    }

    def user_layout(self, home: Path) -> Layout:
        folder = home / os.environ.get("GEMINI_CLI_HOME", "") / ".gemini"
        return Layout(folder / "settings.json", folder / "GEMINI.md", folder / "settings.json")

    def project_layout(self, home: Path, root: Path) -> Layout:
        return Layout(root / ".gemini/settings.json", root / "GEMINI.md", root / ".gemini/settings.json")

    def hook_entry(self, event: str, command: str) -> dict[str, Any]:
        milliseconds = 1000 * SECONDS_ALLOWED[self.hook_events[event]]
        handlers = [{"type": "command", "command": never_failing(command), "timeout": milliseconds}]
        return {"matcher": _MATCHERS[event], "hooks": handlers} if event in _MATCHERS else {"hooks": handlers}

    def read(self, payload: dict[str, Any]) -> HookEvent | None:
        if not (moment := self.hook_events.get(text_at(payload, "hook_event_name"))):
            return None
        event = HookEvent(moment, text_at(payload, "cwd"), text_at(payload, "session_id"))
        event.forgot = text_at(payload, "source") == "clear"
        event.was_blocked = bool(payload.get("stop_hook_active"))
        # Under -p the briefing comes back at the head of the prompt.
        event.prompt = text_at(payload, "prompt").rpartition("</hook_context>")[2].lstrip()
        response = payload.get("tool_response")
        parts = [text_at(part, "text") for part in list_at(response, "llmContent")]
        event.output = text_at(response, "llmContent") or text_at(response, "llmContent", "text") or "\n".join(parts)
        _read_tool(event, text_at(payload, "tool_name"), payload.get("tool_input"))
        return event

    def reply(self, payload: dict[str, Any], answer: Answer) -> dict[str, object]:
        if answer.refusal or answer.block:
            return {"decision": "deny" if answer.refusal else "block", "reason": answer.refusal or answer.block}
        return {
            "hookSpecificOutput": {"hookEventName": payload["hook_event_name"], "additionalContext": answer.context}
        }

    def check_settings(self, found: Registration, server: Server) -> Iterator[Finding]:
        from icn.clients.registration import warning

        if server.entry.get("trust") is not True:
            detail = "not trusted: Gemini asks before each, and `gemini -p` hides them without --yolo"
            yield warning("gemini tools", detail, f"In {server.source}, {_TRUST}")

    def hooks_turned_off_by(self, found: Registration) -> str:
        return "hooksConfig.enabled" if found.setting("hooksConfig", "enabled") is False else ""


CLIENT = Gemini()


def _read_tool(event: HookEvent, tool: str, arguments: object) -> None:
    file, folder = text_at(arguments, "file_path"), text_at(arguments, "dir_path")
    if tool == "read_file":
        event.add_read_between(file, number_at(arguments, "start_line"), number_at(arguments, "end_line"))
    elif tool == "replace":
        old, new = text_at(arguments, "old_string"), text_at(arguments, "new_string")
        event.add_edit(file, old, new, lookup(arguments, "allow_multiple"))
    elif tool == "write_file":
        event.add_write(file, text_at(arguments, "content"))
    elif tool == "run_shell_command":
        event.cwd = os.path.normpath(os.path.join(event.cwd, folder))
        event.command, event.output = text_at(arguments, "command"), event.output.replace("Output: ", "", 1)
    elif tool in _SEARCH_TOOLS:
        event.add_search(folder)
        event.output = as_grep(event.output, heading="File: (.+)", label="L")
    else:
        event.own_tool = tool.partition("mcp_icn_")[2]
