"""`icn hook`: read a client's payload, print at most one JSON object, and exit 0 whatever happens.

Exit code 2 would block the agent's tool and a hang would stall it, so every failure is swallowed and every wait
has a deadline. This runs on each tool call: what a moment does not need is never imported.
"""

from __future__ import annotations

import _thread
import json
import os
import sys
import time

from icn.hooks.payload import Payload

_INPUT_WAIT_S = 2.0
_LOCK_WAIT_S = 0.25
# Each is a little under the timeout that setup gives the client, which would show the user an error.
_DEADLINE_S = {"SessionStart": 15.0, "SubagentStart": 15.0, "SessionEnd": 2.5}
_USUAL_DEADLINE_S = 8.0


def main() -> None:
    try:
        if "--data" in sys.argv:
            os.environ["INFINITE_CODE_HOME"] = sys.argv[sys.argv.index("--data") + 1]
        _serve()
    except BaseException:
        if "--debug" in sys.argv:
            sys.excepthook(*sys.exc_info())
    os._exit(0)  # tearing the interpreter down would take longer than most answers


def respond(payload: Payload) -> dict[str, object] | None:
    """Codex fails a hook for any key that it does not know, so an answer has none to spare."""
    event = payload.event
    if event in ("PreToolUse", "PostToolUse", "PostToolUseFailure"):
        from icn.hooks import tool_use

        context, refuses = tool_use.before(payload) if event == "PreToolUse" else (tool_use.after(payload), False)
        if refuses:
            return _for_event(event, permissionDecision="deny", permissionDecisionReason=context)
    elif event == "UserPromptSubmit":
        from icn.hooks.prompt import recall_for_prompt

        context = recall_for_prompt(payload)
    elif event in ("SessionStart", "SubagentStart"):
        from icn.hooks.start import briefing

        context = briefing(payload)
    elif event == "Stop":
        from icn.hooks.ending import reminder

        reason = reminder(payload)
        return {"decision": "block", "reason": reason} if reason else None
    elif event == "SessionEnd":
        from icn.hooks.ending import keep_resume_point

        keep_resume_point(payload)
        return None
    else:
        return None
    return _for_event(event, additionalContext=context) if context else None


def _for_event(event: str, **fields: str) -> dict[str, object]:
    return {"hookSpecificOutput": {"hookEventName": event, **fields}}


def _serve() -> None:
    if sys.stdin.isatty():
        return
    waiting = _exit_after(_INPUT_WAIT_S)
    data = sys.stdin.buffer.read()
    waiting.clear()
    payload = Payload(json.loads(data.decode("utf-8-sig", "replace")))
    _exit_after(_DEADLINE_S.get(payload.event, _USUAL_DEADLINE_S))

    from icn import db

    db.BUSY_TIMEOUT_S = _LOCK_WAIT_S
    if answer := respond(payload):
        print(json.dumps(answer), flush=True)


def _exit_after(seconds: float) -> list[bool]:
    """Clear the returned list to call it off. SQLite rolls back whatever is cut short."""
    armed = [True]

    def watch() -> None:
        time.sleep(seconds)
        if armed:
            os._exit(0)

    _thread.start_new_thread(watch, ())
    return armed
