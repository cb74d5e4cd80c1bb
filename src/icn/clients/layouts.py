"""Where each client keeps its servers, hooks and instructions. Setup and doctor both read this one table."""

import os
from dataclasses import dataclass
from pathlib import Path

CLIENTS = {
    "claude": "Claude Code",
    "codex": "Codex",
    "cursor": "Cursor",
    "vscode": "VS Code",
    "gemini": "Gemini CLI",
    "windsurf": "Windsurf",
}
WITH_HOOKS = ("claude", "codex")
# They start a user-wide server outside the project, and keep no user-wide instruction file.
PROJECT_ONLY = ("cursor", "vscode")
DATA_VARIABLES = ["INFINITE_CODE_HOME", "XDG_DATA_HOME"]

# Both clients hide a server's tools from the model unless told not to. Codex also starts a server with few of the
# variables that its hooks get, which would give the two different data folders.
SERVER_OPTIONS: dict[str, dict[str, object]] = {
    "claude": {"alwaysLoad": True},
    "codex": {"omit_tools_from": ["deferred", "code_mode"], "env_vars": DATA_VARIABLES},
    "vscode": {"type": "stdio"},
}
# Codex waits one second for servers, which importing the MCP SDK outlasts, so its first request would lack the tools.
# The per-server `required = true` would instead stop Codex whenever ICN cannot start.
CLIENT_OPTIONS: dict[str, dict[str, object]] = {"codex": {"mcp_optional_startup_grace_ms": 5000}}


@dataclass(frozen=True)
class Layout:
    client: str
    servers: Path
    instructions: Path
    hooks: Path | None = None
    servers_key: str = "mcpServers"
    allows_comments: bool = False


def user_layout(client: str) -> Layout:
    home = Path.home()
    if client == "claude":
        moved = os.environ.get("CLAUDE_CONFIG_DIR")
        folder = Path(moved or home / ".claude")
        return Layout(client, Path(moved or home) / ".claude.json", folder / "CLAUDE.md", folder / "settings.json")
    if client == "codex":
        folder = Path(os.environ.get("CODEX_HOME") or home / ".codex")
        return Layout(client, folder / "config.toml", folder / "AGENTS.md", folder / "hooks.json", "mcp_servers")
    if client == "gemini":
        return Layout(client, home / ".gemini/settings.json", home / ".gemini/GEMINI.md", allows_comments=True)
    folder = home / ".codeium/windsurf"
    return Layout(client, folder / "mcp_config.json", folder / "memories/global_rules.md")


def project_layout(client: str, root: Path) -> Layout:
    agents = root / "AGENTS.md"
    if client == "claude":
        return Layout(client, root / ".mcp.json", root / "CLAUDE.md", root / ".claude/settings.json")
    if client == "codex":
        return Layout(client, root / ".codex/config.toml", agents, root / ".codex/hooks.json", "mcp_servers")
    if client == "cursor":
        return Layout(client, root / ".cursor/mcp.json", agents, allows_comments=True)
    if client == "vscode":
        instructions = root / ".github/copilot-instructions.md"
        return Layout(client, root / ".vscode/mcp.json", instructions, servers_key="servers", allows_comments=True)
    if client == "gemini":
        return Layout(client, root / ".gemini/settings.json", root / "GEMINI.md", allows_comments=True)
    return Layout(client, user_layout(client).servers, agents)  # Windsurf has no project file for servers
