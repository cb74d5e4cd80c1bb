"""`icn hook`: read a client's payload, print at most one JSON object, and exit 0 whatever happens.

Exit code 2 would block the agent's tool and a hang would stall it, so every failure is swallowed and every wait
has a deadline. This runs on each tool call: what a moment does not need is never imported.
"""

from __future__ import annotations

import json
import os
import sys

from icn.clients.adapter import SECONDS_ALLOWED, Answer, Client, HookEvent, client_named
from icn.deadlines import exit_after
from icn.hooks.session_state import SessionState

_INPUT_WAIT_S = 2.0
_LOCK_WAIT_S = 0.25
_SHARE_OF_TIMEOUT = 0.8  # at its own timeout a client would show the user an error
_USUAL_CLIENT = "claude"  # a line that names none is in Claude Code's format


def main() -> None:
    try:
        if folder := _option("--data"):
            os.environ["INFINITE_CODE_HOME"] = folder
        _serve()
    except BaseException:
        if "--debug" in sys.argv:
            sys.excepthook(*sys.exc_info())
    os._exit(0)  # tearing the interpreter down would take longer than most answers


def respond(client: Client, payload: dict[str, object], event: HookEvent) -> dict[str, object] | None:
    event.client = client
    answer = _answer(event, SessionState(event.session, event.agent))
    return client.reply(payload, answer) if answer.context or answer.refusal or answer.block else None


def _answer(event: HookEvent, state: SessionState) -> Answer:
    if event.moment in ("before_tool", "after_tool"):
        from icn.hooks import tool_use

        return (tool_use.before if event.moment == "before_tool" else tool_use.after)(event, state)
    if event.moment == "prompt":
        from icn.hooks.lasting import heed
        from icn.hooks.prompt import recall_for_prompt

        heeded = heed(event, state)  # first, so that a search that fails or is slow cannot lose it
        return Answer(context="\n".join(filter(None, [heeded, recall_for_prompt(event, state)])))
    from icn.hooks import start_and_end

    if event.moment == "start":
        return Answer(context=start_and_end.briefing(event, state))
    if event.moment == "stop":
        return Answer(block=start_and_end.reminder(event, state))
    start_and_end.keep_resume_point(event, state)
    return Answer()


def _option(flag: str) -> str:
    return sys.argv[sys.argv.index(flag) + 1] if flag in sys.argv else ""


def _serve() -> None:
    if sys.stdin.isatty():
        return
    waiting = exit_after(_INPUT_WAIT_S)
    data = sys.stdin.buffer.read()
    waiting.clear()
    payload = json.loads(data.decode("utf-8-sig", "replace"))
    client = client_named(_option("--client") or _USUAL_CLIENT).sender(payload)
    if not (event := client.read(payload)):
        return
    exit_after(_SHARE_OF_TIMEOUT * SECONDS_ALLOWED[event.moment])

    from icn import db

    db.BUSY_TIMEOUT_S = _LOCK_WAIT_S
    if reply := respond(client, payload, event):
        print(json.dumps(reply), flush=True)
