"""VS Code.

It starts a user-wide server outside the project and has no user-wide instructions, so setup is per project.
"""

from __future__ import annotations

from icn.clients.adapter import Client, Layout

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from pathlib import Path


class VSCode(Client):
    title = "VS Code"
    allows_comments = True
    rule_files = ("AGENTS.md", "CLAUDE.md", ".github/copilot-instructions.md", ".github/instructions/")
    servers_key = "servers"
    server_options: Mapping[str, object] = {"type": "stdio"}

    def project_layout(self, home: Path, root: Path) -> Layout:
        return Layout(root / ".vscode/mcp.json", root / ".github/copilot-instructions.md")


CLIENT = VSCode()
