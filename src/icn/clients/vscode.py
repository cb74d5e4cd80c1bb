"""VS Code. Its user-wide files lie in a profile's folder, which setup cannot know, so setup is per project."""

from __future__ import annotations

from icn.clients.adapter import Layout
from icn.clients.copilot import CopilotFormat

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from pathlib import Path

    from icn.clients.adapter import Moment


class VSCode(CopilotFormat):
    title = "VS Code"
    mcp_name = "visual studio code"
    allows_comments = True
    servers_key = "servers"
    server_options: Mapping[str, object] = {"type": "stdio"}
    timeout_key = "timeout"
    rule_files = ("AGENTS.md", "CLAUDE.md", ".github/copilot-instructions.md", ".github/instructions/")
    hook_events: Mapping[str, Moment] = {
        name: moment
        for name, moment in CopilotFormat.hook_events.items()
        if name not in ("PostToolUseFailure", "SessionEnd")
    }

    def project_layout(self, home: Path, root: Path) -> Layout:
        hooks = root / ".github/hooks/icn-vscode.json"
        return Layout(root / ".vscode/mcp.json", root / ".github/copilot-instructions.md", hooks)


CLIENT = VSCode()
