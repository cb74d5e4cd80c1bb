"""Cursor.

It starts a user-wide server outside the project and has no user-wide instructions, so setup is per project.
"""

from __future__ import annotations

from icn.clients.adapter import Client, Layout

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathlib import Path


class Cursor(Client):
    title = "Cursor"
    allows_comments = True
    rule_files = ("**/AGENTS.md", ".cursor/rules/", ".cursorrules")

    def project_layout(self, home: Path, root: Path) -> Layout:
        return Layout(root / ".cursor/mcp.json", root / "AGENTS.md")


CLIENT = Cursor()
