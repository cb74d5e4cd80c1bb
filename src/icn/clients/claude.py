"""Claude Code, and its format of hooks and plugins, which Codex shares."""

from __future__ import annotations

import json
import os

from icn.clients.adapter import (
    SECONDS_ALLOWED,
    SERVER_PROGRAM,
    Answer,
    Client,
    HookEvent,
    Layout,
    client_named,
    items_at,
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

_EDIT_TOOLS = "Edit|MultiEdit|Write|apply_patch"


def matchers_for(shells: str) -> dict[str, str]:
    return {
        "PreToolUse": f"^(Read|{shells}|{_EDIT_TOOLS})$",
        "PostToolUse": f"^({shells}|Grep|{_EDIT_TOOLS}|mcp__.*icn__.*)$",
        "PostToolUseFailure": shells,
    }


class ClaudeFormat(Client):
    """One plugin serves both clients, so the hook's line names neither, and either's payload must be understood."""

    by_default = True
    matchers: Mapping[str, str] = matchers_for("Bash|PowerShell")
    former_matchers: tuple[str, ...] = (*matchers_for("Bash").values(), f"^(Bash|{_EDIT_TOOLS}|mcp__.*icn__.*)$")
    hook_events: Mapping[str, Moment] = {
        "SessionStart": "start",
        "SubagentStart": "start",
        "UserPromptSubmit": "prompt",
        "PreToolUse": "before_tool",
        "PostToolUse": "after_tool",
        "PostToolUseFailure": "after_tool",
        "Stop": "stop",
        "SessionEnd": "end",
    }

    @property
    def hook_flags(self) -> list[str]:
        return []

    def hook_entry(self, event: str, command: str) -> dict[str, Any]:
        handlers = [{"type": "command", "command": command, "timeout": SECONDS_ALLOWED[self.hook_events[event]]}]
        return {"matcher": self.matchers[event], "hooks": handlers} if event in self.matchers else {"hooks": handlers}

    def read(self, payload: dict[str, Any]) -> HookEvent | None:
        name = text_at(payload, "hook_event_name")
        if name not in self.hook_events:
            return None
        session = text_at(payload, "session_id") or text_at(payload, "transcript_path")
        event = HookEvent(self.hook_events[name], text_at(payload, "cwd"), session, text_at(payload, "agent_id"))
        event.forgot = text_at(payload, "source") in ("compact", "clear")
        event.was_blocked = bool(payload.get("stop_hook_active"))
        event.prompt = text_at(payload, "prompt")
        event.failed = name == "PostToolUseFailure"
        self.read_tool(event, text_at(payload, "tool_name"), payload.get("tool_input"))
        if event.command or event.searched or event.own_tool or event.failed:
            event.output = text_at(payload, "error") or _output(payload.get("tool_response") or "")
        return event

    def read_tool(self, event: HookEvent, tool: str, arguments: object) -> None:
        file = text_at(arguments, "file_path")
        if tool == "Read":
            event.add_read(file, number_at(arguments, "offset"), number_at(arguments, "limit"))
        elif tool in ("Bash", "PowerShell"):
            event.command = text_at(arguments, "command")
        elif tool == "Grep":
            event.add_search(text_at(arguments, "path"))
        elif tool == "apply_patch":
            event.patch = text_at(arguments, "command")
        elif tool == "Write":
            event.add_write(file, text_at(arguments, "content"))
        elif tool in ("Edit", "MultiEdit"):
            for edit in list_at(arguments, "edits") or [arguments]:
                old, new = text_at(edit, "old_string"), text_at(edit, "new_string")
                event.add_edit(file, old, new, lookup(edit, "replace_all"))
        else:
            event.own_tool = tool.partition("icn__")[2]

    def reply(self, payload: dict[str, Any], answer: Answer) -> dict[str, object]:
        """Codex fails a hook for any key that it does not know, so a reply has none to spare."""
        if answer.block:
            return {"decision": "block", "reason": answer.block}
        refusal = {"permissionDecision": "deny", "permissionDecisionReason": answer.refusal}
        fields = refusal if answer.refusal else {"additionalContext": answer.context}
        return {"hookSpecificOutput": {"hookEventName": payload["hook_event_name"], **fields}}

    def find_elsewhere(self, found: Registration) -> None:
        for path, data in found.settings.items():
            plugins = [*items_at(data, "enabledPlugins"), *items_at(data, "plugins")]
            if any(name.startswith("icn@") and True in (state, lookup(state, "enabled")) for name, state in plugins):
                found.add_servers(path, {"icn": {"command": SERVER_PROGRAM, **self.server_options}})
                found.add_hooks(path, self.hook_events, "icn hook")


class ClaudeCode(ClaudeFormat):
    title = "Claude Code"
    mcp_name = "claude-code"
    next_step = "Restart Claude Code. Check with: icn doctor --client claude"
    server_options: Mapping[str, object] = {"alwaysLoad": True}  # or it hides the tools from the model
    rule_files = ("**/CLAUDE.md", "**/CLAUDE.local.md", "**/AGENTS.md", ".claude/rules/")

    def loads(self, path: str, root: str) -> bool:
        """A CLAUDE.md at the root turns off every AGENTS.md that it does not import."""
        own = os.path.join(root, "CLAUDE.md")
        if os.path.basename(path) != "AGENTS.md" or not os.path.isfile(own):
            return super().loads(path, root)
        with open(own, encoding="utf-8-sig", errors="replace") as file:
            imports = {f"@{path}", f"@./{path}"}.intersection(file.read().split())
        return bool(imports) or os.path.realpath(own) == os.path.realpath(os.path.join(root, path))

    def user_layout(self, home: Path) -> Layout:
        from pathlib import Path

        moved = os.environ.get("CLAUDE_CONFIG_DIR")
        folder = Path(moved or home / ".claude")
        return Layout(Path(moved or home) / ".claude.json", folder / "CLAUDE.md", folder / "settings.json")

    def project_layout(self, home: Path, root: Path) -> Layout:
        from icn.clients.installer.instructions import has_block, has_own_text

        own, shared = root / "CLAUDE.md", root / "AGENTS.md"
        is_needless = not own.exists() or (has_block(own) and not has_own_text(own))
        chosen, other = (shared, own) if is_needless and _has_agents_md(root) else (own, shared)
        layout = Layout(root / ".mcp.json", chosen, root / ".claude/settings.json")
        layout.former = other
        is_linked = own.is_symlink() or shared.is_symlink()  # deleting one would take the other with it
        layout.obsolete = own if chosen == shared and own.exists() and not is_linked else None
        return layout

    def hook_entry(self, event: str, command: str) -> dict[str, Any]:
        return super().hook_entry(event, never_failing(command))

    def sender(self, payload: dict[str, Any]) -> Client:
        """Only Copilot and VS Code stamp a payload with the time, and only Codex calls its transcript a rollout."""
        if "turn_id" in payload or os.path.basename(text_at(payload, "transcript_path")).startswith("rollout-"):
            return client_named("codex")
        return client_named("copilot") if "timestamp" in payload else self

    def other_settings(self, root: Path) -> list[Path]:
        return [root / ".claude/settings.local.json"]

    def find_elsewhere(self, found: Registration) -> None:
        super().find_elsewhere(found)
        for path, data in found.settings.items():  # where `claude mcp add` writes by default
            found.add_servers(path, lookup(data, "projects", found.root.as_posix(), self.servers_key), first=True)

    def check_settings(self, found: Registration, server: Server) -> Iterator[Finding]:
        from pathlib import Path

        from icn.clients.registration import warning

        if obsolete := self.project_layout(Path.home(), found.root).obsolete:
            detail = f"{obsolete} holds only ICN's block, and turns off the team's AGENTS.md"
            yield warning("claude instructions", detail, "Run: icn setup --project --client claude")

    def defers_tools(self, server: Server) -> bool:
        return not server.entry.get("alwaysLoad")

    def hooks_turned_off_by(self, found: Registration) -> str:
        return "disableAllHooks" if found.setting("disableAllHooks") is True else ""

    def added_variables(self, found: Registration) -> object:
        return found.setting("env")


CLIENT = ClaudeCode()


def _has_agents_md(root: Path) -> bool:
    """One of the team's own, at the root or below, which a CLAUDE.md would turn off."""
    from contextlib import suppress

    from icn import git
    from icn.clients.installer.instructions import has_own_text
    from icn.errors import IcnError

    paths = ["AGENTS.md"]
    with suppress(IcnError):  # a project need not be under git
        paths += git.working_paths(root)
    return any(has_own_text(root / path) for path in paths if os.path.basename(path) == "AGENTS.md")


def _output(response: object) -> str:
    if isinstance(response, dict) and ("stdout" in response or "stderr" in response):
        return f"{text_at(response, 'stdout')}\n{text_at(response, 'stderr')}"
    return response if isinstance(response, str) else text_at(response, "content") or json.dumps(response)
