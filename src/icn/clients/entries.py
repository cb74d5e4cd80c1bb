"""What setup writes into a client's settings: the server's entry and the hooks. The plugin holds the same."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path
from typing import Any

from icn.errors import IcnError

SERVER_NAME = "icn"
SERVER_PROGRAM = "infinite-code-next"
HOME_VARIABLE = "INFINITE_CODE_HOME"

_EDITS = "Edit|MultiEdit|Write|apply_patch"
# Event: (the tools it is for, seconds allowed). Codex allows no more than 3 s at the end of a session.
HOOK_EVENTS = {
    "SessionStart": ("", 20),
    "SubagentStart": ("", 20),
    "UserPromptSubmit": ("", 10),
    "PreToolUse": (f"^(Read|Bash|{_EDITS})$", 10),
    "PostToolUse": (f"^(Bash|{_EDITS}|mcp__.*icn__.*)$", 10),
    "PostToolUseFailure": ("Bash", 10),
    "Stop": ("", 10),
    "SessionEnd": ("", 3),
}

_HOOK_COMMAND = re.compile(r"""(?:^|[\s/\\"'])icn(?:\.exe)?["']?\s+hook(?:\s|$)""", re.IGNORECASE)


def hook_events(client: str) -> list[str]:
    """Codex reports a failed command at PostToolUse."""
    return [event for event in HOOK_EVENTS if client != "codex" or event != "PostToolUseFailure"]


def hook_group(event: str, command: str) -> dict[str, Any]:
    matcher, timeout = HOOK_EVENTS[event]
    handlers = [{"type": "command", "command": command, "timeout": timeout}]
    return {"matcher": matcher, "hooks": handlers} if matcher else {"hooks": handlers}


def hook_command(program: str, data_folder: str | None) -> str:
    words = [program, "hook", *(["--data", Path(data_folder).as_posix()] if data_folder else [])]
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def icn_handlers(groups: Any) -> dict[tuple[int, int], str]:
    """The commands that run `icn hook` among one event's groups, by group and position in it."""
    return {
        (group_number, number): handler["command"]
        for group_number, group in enumerate(groups if isinstance(groups, list) else [])
        if isinstance(group, dict) and isinstance(group.get("hooks"), list)
        for number, handler in enumerate(group["hooks"])
        if isinstance(handler, dict) and is_icn_hook(handler.get("command"))
    }


def is_icn_hook(command: object) -> bool:
    return isinstance(command, str) and bool(_HOOK_COMMAND.search(command))


def installed_program(name: str) -> str:
    """The full path of one of this installation's commands. A client's PATH often lacks its folder."""
    folders = [sysconfig.get_path("scripts"), os.path.dirname(sys.argv[0]), os.environ.get("PATH", "")]
    found = shutil.which(name, path=os.pathsep.join(filter(None, folders)))
    if not found:
        raise IcnError(f"The command {name} was not found. Install ICN with pip, pipx or uv, then run setup again.")
    return Path(found).absolute().as_posix()
