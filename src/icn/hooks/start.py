"""The briefing at the start of a session or subagent, and again after compaction.

It has headlines only, so a memory in it is still told in full when its code is read.
"""

from icn.hooks.message import FRAME, MOST_CHARACTERS
from icn.hooks.payload import Payload
from icn.hooks.stores import Stores, above, project_root


def briefing(payload: Payload) -> str:
    if payload.text("source") in ("compact", "clear"):
        payload.marks.forget()
    root = project_root(above(payload.cwd)) or _known_root(payload)
    if not root or "briefed" in payload.marks:
        return ""
    payload.marks.of_session.claim("started")
    text = _write(root)
    return text if payload.marks.claim("briefed") else ""


def _known_root(payload: Payload) -> str:
    with Stores(payload) as stores:
        return stores.here.root if stores.here else ""


def _write(root: str) -> str:
    from icn.hooks.opening import open_workspace
    from icn.recall.briefing import brief
    from icn.tools.reply import CHARACTERS_PER_TOKEN, Page
    from icn.tools.workspace.briefing import write_briefing

    page = Page(MOST_CHARACTERS // CHARACTERS_PER_TOKEN)
    page.line(FRAME, priority=1000)
    with open_workspace(root) as ws:
        page.line(f"Briefing on {ws.checkout.root}")
        write_briefing(page, brief(ws))
    return page.render()
