"""The briefing at a start, one reminder to record at the end of a turn, and a resume point at the end of a session.

The reminder costs the user another model request, so it comes once a session and only after real edits.
"""

from __future__ import annotations

import time

from icn.hooks.checkouts import OpenCheckout, OpenCheckouts
from icn.hooks.message import FRAME, MOST_CHARACTERS
from icn.repo import gitdir
from icn.store import activity, history

TYPE_CHECKING = False
if TYPE_CHECKING:
    from icn.clients.adapter import Client, HookEvent
    from icn.hooks.session_state import SessionState

REMINDER = (
    "ICN: this session edited code and recorded nothing. If you learned something that the code cannot say (a "
    "decision, an invariant, an approach that failed), call record with the symbols concerned. If not, just finish."
)
_MOST_FILES_PARSED = 20


def briefing(event: HookEvent, state: SessionState) -> str:
    """It has headlines only, so a memory in it is still told in full when its code is read."""
    if event.forgot:
        state.forget()
    root = gitdir.project_root(gitdir.above(event.cwd)) or _known_root(event, state)
    if not root or "briefed" in state:
        return ""
    state.of_session.claim("started")
    text = _write_briefing(root, event.client)
    return text if state.claim("briefed", may_repeat=True) else ""


def reminder(event: HookEvent, state: SessionState) -> str:
    session = state.of_session
    if event.was_blocked or "started" not in session or "reminded" in session or "recorded" in session:
        return ""
    started = session.set_at("started")
    with OpenCheckouts(event.cwd, state) as checkouts:
        checkout = checkouts.here
        if not checkout or _recorded_since(checkout, started):
            return ""
        edited = f"edited-{checkout.store.checkout_id}" in session or (
            "ran" in session and _written_since(checkout, started)
        )
    return REMINDER if edited and session.claim("reminded") else ""


def keep_resume_point(event: HookEvent, state: SessionState) -> None:
    with OpenCheckouts(event.cwd, state) as checkouts:
        if checkout := checkouts.here:
            files = _uncommitted(checkout)
            activity.save_resume_point(checkout.store, checkout.branch, files, _changed_symbols(checkout.root, files))


def _known_root(event: HookEvent, state: SessionState) -> str:
    with OpenCheckouts(event.cwd, state) as checkouts:
        return checkouts.here.root if checkouts.here else ""


def _write_briefing(root: str, client: Client) -> str:
    from dataclasses import replace

    from icn.exchange.opening import open_workspace
    from icn.recall.briefing import brief
    from icn.tools.reply import CHARACTERS_PER_TOKEN, Page
    from icn.tools.workspace.briefing import write_briefing

    page = Page(MOST_CHARACTERS // CHARACTERS_PER_TOKEN)
    page.line(FRAME, priority=1000)
    with open_workspace(root) as ws:
        page.line(f"Briefing on {ws.checkout.root}")
        write_briefing(page, brief(replace(ws, reader_loads=lambda path: client.loads(path, root))))
    return page.render()


def _recorded_since(checkout: OpenCheckout, moment: float) -> bool:
    """This also sees the command-line twin, which no hook is told of."""
    at = time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(moment)) + f".{int(moment % 1 * 1e6):06}Z"
    return history.recorded_since(checkout.store, at)


def _written_since(checkout: OpenCheckout, moment: float) -> bool:
    return any(gitdir.modified(f"{checkout.root}/{path}") > moment * 1e9 for path in _uncommitted(checkout))


def _uncommitted(checkout: OpenCheckout) -> list[str]:
    from pathlib import Path

    from icn import git

    paths = git.uncommitted_paths(Path(checkout.root)) if gitdir.git_folder(checkout.root) else []
    return [path for path in paths if not path.startswith(".icn/")]


def _changed_symbols(root: str, files: list[str]) -> list[str]:
    from pathlib import Path

    from icn import git
    from icn.anchors.changes import FileChange
    from icn.anchors.regions import SourceFile
    from icn.anchors.symbol_diff import SymbolDiff
    from icn.languages import language_name
    from icn.worktree.source import read_source

    paths = list(filter(language_name, files))[:_MOST_FILES_PARSED]
    committed = git.read_files(Path(root), "HEAD", paths) if paths else {}

    def source(path: str, data: bytes | None) -> SourceFile | None:
        return SourceFile(path, data) if data else None

    changes = [
        FileChange(path, source(path, committed.get(path)), source(path, read_source(root, path))) for path in paths
    ]
    return sorted({str(it.region.place) for it in SymbolDiff(changes).touched})
