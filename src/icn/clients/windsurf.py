"""Windsurf. It has no project file for servers."""

from __future__ import annotations

from icn.clients.adapter import Client, Layout

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathlib import Path


class Windsurf(Client):
    title = "Windsurf"
    mcp_name = "windsurf"
    rule_files = ("**/AGENTS.md",)

    def user_layout(self, home: Path) -> Layout:
        folder = home / ".codeium/windsurf"
        return Layout(folder / "mcp_config.json", folder / "memories/global_rules.md")

    def project_layout(self, home: Path, root: Path) -> Layout:
        return Layout(self.user_layout(home).servers, root / "AGENTS.md")


CLIENT = Windsurf()
