"""Ask Codex which of ICN's hooks the user has approved.

Codex skips an unapproved hook in silence, and an approval lapses when the hook's definition changes. Only Codex
can say whether one still holds.
"""

import json
import shutil
import subprocess
import threading
from pathlib import Path

from icn import __version__
from icn.clients.documents import lookup
from icn.clients.entries import is_icn_hook

TIMEOUT_S = 20
_APPROVED = ("trusted", "managed")


def approvals(root: Path) -> dict[str, bool] | None:
    """Whether each event's hook will run. None if Codex is not on PATH or does not answer."""
    program = shutil.which("codex")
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
    requests = [
        {"id": 1, "method": "initialize", "params": {"clientInfo": {"name": "icn", "version": __version__}}},
        {"method": "initialized"},
        {"id": 2, "method": "hooks/list", "params": {"cwds": [str(root)]}},
    ]
    pipe = subprocess.PIPE
    with subprocess.Popen([program, "app-server"], stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL) as codex:
        assert codex.stdin and codex.stdout
        watchdog = threading.Timer(TIMEOUT_S, codex.terminate)
        watchdog.start()
        try:
            codex.stdin.write("".join(f"{json.dumps(request)}\n" for request in requests).encode())
            codex.stdin.flush()  # closing it now would end Codex before it answers
            replies = map(json.loads, codex.stdout)
            return next((reply.get("result") for reply in replies if lookup(reply, "id") == 2), None)
        finally:
            watchdog.cancel()
            codex.terminate()
