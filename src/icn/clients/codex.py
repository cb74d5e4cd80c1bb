"""Codex. It takes Claude Code's format of hooks, but skips in silence any that the user has not approved.

An approval lapses when the hook's definition changes, and only Codex can say whether one still holds.
"""

from __future__ import annotations

import json
import os

from icn import __version__
from icn.clients.adapter import DATA_VARIABLES, Layout, lookup
from icn.clients.claude import ClaudeFormat, matchers_for

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping
    from pathlib import Path

    from icn.clients.adapter import Moment
    from icn.clients.registration import Finding, Registration, Server

_ANSWER_TIMEOUT_S = 20
_OVERRIDE = "AGENTS.override.md"  # read instead of the AGENTS.md beside it
_APPROVED = ("trusted", "managed")


class Codex(ClaudeFormat):
    title = "Codex"
    mcp_name = "codex"
    next_step = (
        "Restart Codex and approve the hooks in /hooks; it skips them until then. Check with: icn doctor --client codex"
    )
    servers_key = "mcp_servers"
    # It hides a server's tools from the model unless told not to. It also starts a server with few of the variables
    # that its hooks get, which would give the two different data folders.
    server_options: Mapping[str, object] = {"omit_tools_from": ["deferred", "code_mode"], "env_vars": DATA_VARIABLES}
    # It waits one second for servers, which importing the MCP SDK outlasts, so its first request would lack the tools.
    # The per-server `required = true` would instead stop Codex whenever ICN cannot start.
    options: Mapping[str, object] = {"mcp_optional_startup_grace_ms": 5000}
    # It reports a failed command like any other.
    hook_events: Mapping[str, Moment] = {
        name: moment for name, moment in ClaudeFormat.hook_events.items() if name != "PostToolUseFailure"
    }
    matchers = matchers_for("Bash")  # its name for any shell
    rule_files = ("AGENTS.md", _OVERRIDE)  # and those on the way down to the folder where it was started

    def loads(self, path: str, root: str) -> bool:
        is_hidden = path == "AGENTS.md" and os.path.isfile(os.path.join(root, _OVERRIDE))
        return super().loads(path, root) and not is_hidden

    def user_layout(self, home: Path) -> Layout:
        from pathlib import Path

        folder = Path(os.environ.get("CODEX_HOME") or home / ".codex")
        return _layout(folder, folder)

    def project_layout(self, home: Path, root: Path) -> Layout:
        return _layout(root / ".codex", root)

    def server_obstacle(self, found: Registration, server: Server) -> tuple[str, str] | None:
        root = found.root
        trusted = found.setting("projects", str(root), "trust_level") == "trusted"
        if trusted or server.source != root / ".codex/config.toml":
            return None
        detail = f"Codex ignores {server.source} until the project is trusted"
        return detail, f"Start codex in {root} and trust the folder."

    def defers_tools(self, server: Server) -> bool:
        return "deferred" not in str(server.entry.get("omit_tools_from"))

    def hooks_turned_off_by(self, found: Registration) -> str:
        return "features.hooks" if found.setting("features", "hooks") is False else ""

    def check_hooks(self, found: Registration) -> Iterator[Finding]:
        from icn.clients.registration import Finding, warning

        label, fix = "codex hook approval", "Start codex, open /hooks and approve each `icn hook`."
        approved = _approvals(found.root)
        if approved is None and found.setting("hooks", "state"):
            yield warning(label, "unknown: codex is not on PATH or did not answer", fix)
        elif approved and all(approved.values()):
            yield Finding(True, label, "approved")
        else:
            waiting = ", ".join(event for event, runs in (approved or {}).items() if not runs)
            yield warning(label, f"not approved, so Codex skips them in silence: {waiting or 'all'}", fix)

    def passes_on(self, variable: str, server: Server) -> bool:
        return variable in str(server.entry.get("env_vars"))


CLIENT = Codex()


def _layout(settings: Path, instructions: Path) -> Layout:
    layout = Layout(settings / "config.toml", instructions / "AGENTS.md", settings / "hooks.json")
    layout.overriding = instructions / _OVERRIDE
    return layout


def _approvals(root: Path) -> dict[str, bool] | None:
    """Whether each event's hook will run. None if Codex is not on PATH or does not answer."""
    from icn.clients.installer.edits import is_icn_hook
    from icn.clients.installer.programs import find_program

    program = find_program("codex")
    try:
        result = _list_hooks(program, root) if program else None
    except (OSError, ValueError):
        return None
    if not (folders := lookup(result, "data")):
        return None
    hooks = [hook for folder in folders for hook in folder.get("hooks", []) if is_icn_hook(hook.get("command"))]
    running = {hook["eventName"] for hook in hooks if hook.get("enabled") and hook.get("trustStatus") in _APPROVED}
    return {hook["eventName"]: hook["eventName"] in running for hook in hooks}


def _list_hooks(program: str, root: Path) -> object:
    import subprocess
    import threading

    requests = [
        {"id": 1, "method": "initialize", "params": {"clientInfo": {"name": "icn", "version": __version__}}},
        {"method": "initialized"},
        {"id": 2, "method": "hooks/list", "params": {"cwds": [str(root)]}},
    ]
    pipe = subprocess.PIPE
    with subprocess.Popen([program, "app-server"], stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL) as codex:
        assert codex.stdin and codex.stdout
        watchdog = threading.Timer(_ANSWER_TIMEOUT_S, codex.terminate)
        watchdog.start()
        try:
            codex.stdin.write("".join(f"{json.dumps(request)}\n" for request in requests).encode())
            codex.stdin.flush()  # closing it now would end Codex before it answers
            replies = map(json.loads, codex.stdout)
            return next((reply.get("result") for reply in replies if lookup(reply, "id") == 2), None)
        finally:
            watchdog.cancel()
            codex.terminate()
