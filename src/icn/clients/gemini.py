"""Gemini CLI."""

from __future__ import annotations

from icn.clients.adapter import Client, Layout

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathlib import Path


class Gemini(Client):
    title = "Gemini CLI"
    allows_comments = True
    rule_files = ("**/GEMINI.md",)

    def user_layout(self, home: Path) -> Layout:
        return Layout(home / ".gemini/settings.json", home / ".gemini/GEMINI.md")

    def project_layout(self, home: Path, root: Path) -> Layout:
        return Layout(root / ".gemini/settings.json", root / "GEMINI.md")


CLIENT = Gemini()
