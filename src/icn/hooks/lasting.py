"""What a user says in a prompt and means for good, which would otherwise end with the session.

`remember:` is recorded at once. For other wording only the agent can tell what the rule is, so it is asked.
"""

from __future__ import annotations

import re

from icn.repo.gitdir import above, project_root

TYPE_CHECKING = False
if TYPE_CHECKING:
    from icn.clients.adapter import HookEvent
    from icn.hooks.session_state import SessionState

ASK = (
    "ICN: if this request holds an instruction that is meant to last, call record with it, and applies_to "
    '(["repo"], a pattern, or ["user"] for a personal one).'
)
_REMEMBER = r"(?is)\s*remember[ \t]*[:\uff1a]\s*(\S.*)"
_CUES = ("now on", "again", "forward", "future", "remember", "hence", "always", "never", "next time", "every time")
_LASTING = (
    r"(?im)\b(?:from now on|going forward|henceforth|never again|in (?:the )?future,|(?:for|in all) future \w+"
    r"|(?:never|(?:don't|do not) ever)\b[^.\n]{1,80}\bagain\b|(?:don't|do not) do (?:that|this) again)"
    r"|(?:^|[.!;] |please )(?:remember(?: that| this| to always|,)|always (?:use|run|write|ask)"
    r"|never (?:use|run|edit|commit|push))"
)
_QUOTED = r"(?s)```.*?```|`[^`\n]*`|\"[^\"\n]*\""


def heed(event: HookEvent, state: SessionState) -> str:
    """The line for the agent, if the prompt is such a one."""
    lowered = event.prompt.lower()
    if event.agent or not any(cue in lowered for cue in _CUES):  # compiling the patterns takes longer
        return ""
    said = re.match(_REMEMBER, event.prompt)
    if not (said or re.search(_LASTING, re.sub(_QUOTED, "", event.prompt.replace("\u2019", "'")))):
        return ""
    root = project_root(above(event.cwd))
    return _record(root, said[1].strip(), state) if said and root else ASK


def _record(root: str, text: str, state: SessionState) -> str:
    import sqlite3

    from icn.errors import IcnError
    from icn.exchange import team
    from icn.exchange.opening import open_workspace
    from icn.knowledge.recording import Draft, record
    from icn.limits import KB, TEXT_FIELD_BYTES

    if len(text.encode(errors="replace")) > TEXT_FIELD_BYTES:
        return (
            f"ICN did not record this: it is over {TEXT_FIELD_BYTES // KB} KB. Call record with what is meant to last."
        )
    try:
        with open_workspace(root) as ws:
            memory = record(ws, Draft(text, "convention", applies_to=["repo"], authority="human")).memories[0]
            team.share_if_always(ws)
    except (IcnError, OSError, sqlite3.Error) as error:
        return f'ICN could not record this ({error}). Call record with it, and applies_to=["repo"].'
    state.claim(memory.id)  # or it would come back at once as a match for its own prompt
    return f"ICN recorded this as [{memory.id}], for every briefing of this repository. Do not record it again."
