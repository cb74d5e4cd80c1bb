"""The end of a turn and of a session: one reminder to record, and a resume point.

The reminder costs the user another model request, so it comes once a session and only after real edits.
"""

from __future__ import annotations

import time

from icn.hooks.stores import Store, Stores
from icn.repo import gitdir

TYPE_CHECKING = False
if TYPE_CHECKING:
    from icn.hooks.payload import Payload

REMINDER = (
    "ICN: this session edited code and recorded nothing. If you learned something that the code cannot say (a "
    "decision, an invariant, an approach that failed), call record with the symbols concerned. If not, just finish."
)
_MOST_FILES_PARSED = 20


def reminder(payload: Payload) -> str:
    marks = payload.marks.of_session
    if payload.fields.get("stop_hook_active") or "started" not in marks or "reminded" in marks or "recorded" in marks:
        return ""
    started = marks.set_at("started")
    with Stores(payload) as stores:
        store = stores.here
        if not store or _recorded_since(store, started):
            return ""
        edited = f"edited-{store.checkout_id}" in marks or ("ran" in marks and _written_since(store, started))
    return REMINDER if edited and marks.claim("reminded") else ""


def keep_resume_point(payload: Payload) -> None:
    from icn.knowledge.resume import ResumePoint, save_resume_point

    with Stores(payload) as stores:
        if store := stores.here:
            files = _uncommitted(store)
            point = ResumePoint(store.branch, files, _changed_symbols(store.root, files))
            save_resume_point(store.db, store.checkout_id, point)


def _recorded_since(store: Store, moment: float) -> bool:
    """This also sees the command-line twin, which no hook is told of."""
    at = time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(moment)) + f".{int(moment % 1 * 1e6):06}Z"
    query = "SELECT 1 FROM events WHERE type = 'record' AND authority IN ('agent', 'human') AND at >= ?"
    return store.db.execute(query, (at,)).fetchone() is not None


def _written_since(store: Store, moment: float) -> bool:
    return any(gitdir.modified(f"{store.root}/{path}") > moment * 1e9 for path in _uncommitted(store))


def _uncommitted(store: Store) -> list[str]:
    from pathlib import Path

    from icn import git

    paths = git.uncommitted_paths(Path(store.root)) if gitdir.git_folder(store.root) else []
    return [path for path in paths if not path.startswith(".icn/")]


def _changed_symbols(root: str, files: list[str]) -> list[str]:
    from pathlib import Path

    from icn import git
    from icn.languages import language_name
    from icn.worktree.source import read_source

    paths = list(filter(language_name, files))[:_MOST_FILES_PARSED]
    committed = git.read_files(Path(root), "HEAD", paths) if paths else {}
    references = []
    for path in paths:
        differing = _definitions(path, committed.get(path)) ^ _definitions(path, read_source(root, path))
        names = sorted({name for name, _ in differing})
        references += [f"{path}::{name}" for name in names if not any(n.startswith(f"{name}.") for n in names)]
    return references


def _definitions(path: str, data: bytes | None) -> set[tuple[str, str]]:
    from icn.code.parsing import parse

    parsed = parse(path, data) if data else None
    return {(each.symbol.name, parsed.text(each.node)) for each in parsed.definitions} if parsed else set()
