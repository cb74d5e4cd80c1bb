"""Find the knowledge of the checkouts that an event is about, with no git and no code index.

A verdict is only good for the file that it was made on, so nothing is read from here before the files concerned
have been checked against theirs.
"""

from __future__ import annotations

import json
import os
import sqlite3

from icn import db
from icn.hooks.notes import Note, load_notes
from icn.hooks.session_state import SessionState
from icn.repo import folders, gitdir
from icn.store.schema import open_store
from icn.trust import stamps
from icn.trust.edits import refresh_paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

MOST_FILES_JUDGED = 25  # after a command that changed more, the rest wait for their read or for a tool call


class Store:
    """One checkout's view of `repo.db`."""

    def __init__(self, root: str, checkout_id: str, repo_id: str) -> None:
        self.root = root
        self.checkout_id = checkout_id
        self.branch = gitdir.current_branch(root)
        self._saved_at = gitdir.modified(folders.store_path(repo_id))
        self.db = open_store(repo_id)

    def relative(self, path: str) -> str:
        """The path inside this checkout, or nothing."""
        real, top = os.path.realpath(path), os.path.join(self.root, "")
        return real[len(top) :].replace(os.sep, "/") if real.startswith(top) else ""

    def refresh(self, paths: Iterable[str], orphans: Iterable[str] = ()) -> set[str]:
        """Judge the anchors in these files if they have changed. Returns the memories that this made stale."""
        changes = refresh_paths(self.db, self.root, self.checkout_id, self.branch, sorted(paths), sorted(orphans))
        return {change.memory_id for change in changes if change.before == "ACTIVE"}

    def orphans_named_in(self, paths: Iterable[str]) -> set[str]:
        """The anchors that may have been pasted into these files: a cut and its paste are two edits."""
        rows = self.db.execute(
            """SELECT anchor_id, path, symbol FROM placements p CROSS JOIN memories m ON m.id = memory_id
               WHERE checkout_id = ? AND p.status = 'ORPHANED' AND m.status = 'ACTIVE'""",
            (self.checkout_id,),
        ).fetchall()
        if not rows:
            return set()
        from icn.worktree.source import decode, read_source

        text = "\n".join(f"{path}\n{decode(read_source(self.root, path) or b'')}" for path in paths)
        return {id_ for id_, path, symbol in rows if (symbol.rpartition(".")[2] or path.rpartition("/")[2]) in text}

    def is_newly_written(self, path: str, marks: SessionState) -> bool:
        """Whether code may have moved into this file unseen. True once for each version of it."""
        try:
            status = os.stat(f"{self.root}/{path}")
        except OSError:
            return False
        written = max(status.st_mtime_ns, status.st_ctime_ns)  # a rename changes only the second
        since = min(self._saved_at, int(marks.set_at("started") * 1e9)) if "started" in marks else self._saved_at
        return written >= since and marks.claim(f"written-{status.st_ino}-{written}")

    def anchored_in(self, path: str) -> list[sqlite3.Row]:
        query = """SELECT memory_id, kind, severity, p.status, line, end_line, scope FROM placements p
                   CROSS JOIN memories m ON m.id = memory_id
                   WHERE checkout_id = ? AND path = ? AND m.status = 'ACTIVE'"""
        return self.db.execute(query, (self.checkout_id, path)).fetchall()

    def notes(self, memory_ids: Iterable[str], near: Iterable[str] = ()) -> list[Note]:
        """The live ones, weightiest first. `near` are the files that the agent has in hand, judged already."""
        ids, near = json.dumps(list(memory_ids)), set(near)
        query = "SELECT path FROM placements WHERE +checkout_id = ? AND memory_id IN (SELECT value FROM json_each(?))"
        self.refresh({row[0] for row in self.db.execute(query, (self.checkout_id, ids))} - near)
        return load_notes(self.db, self.checkout_id, ids, near)

    def changed_files(self) -> list[str]:
        """The anchored files that have changed since their verdict, the latest first."""
        rows = self.db.execute(
            "SELECT path, stamp, digest FROM judged_files WHERE checkout_id = ?", (self.checkout_id,)
        )
        changed = [path for path, *known in rows.fetchall() if stamps.check(self.root, path, *known) is None]
        return sorted(changed, key=lambda path: -gitdir.modified(f"{self.root}/{path}"))[:MOST_FILES_JUDGED]

    def has_switched_branch(self) -> bool:
        row = self.db.execute("SELECT branch FROM judged_checkouts WHERE checkout_id = ?", (self.checkout_id,))
        return any(key.partition(":")[0] != self.branch for (key,) in row)

    def catch_up(self) -> None:
        """Take in what a pull brought or another worktree recorded. That is slow, so each is tried only once."""
        unjudged = self.db.execute(
            """SELECT max(seq) FROM vouchings
               WHERE seq > coalesce((SELECT vouching_seq FROM judged_checkouts WHERE checkout_id = ?), 0)""",
            (self.checkout_id,),
        ).fetchone()[0]
        news = {"vouched": unjudged, "shared": gitdir.modified(f"{self.root}/.icn/events")}
        marks = SessionState(f"checkout{self.checkout_id}")
        claimed = [marks.claim(f"{what}-{state}") for what, state in news.items() if state]
        if any(claimed):
            _open_once(self.root)


class Stores:
    """The known checkouts that hold the agent's folder or any of `paths`, innermost first."""

    def __init__(self, cwd: str, state: SessionState, paths: Iterable[str] = ()) -> None:
        here = above(cwd)
        wanted = {*here, *(folder for path in paths for folder in above(path))}
        known = _known(wanted)
        root = project_root(here)
        # A worktree or clone that was made during the session has had no session start.
        is_new = (
            root and root not in known and (os.path.isdir(folders.stores_folder()) or os.path.isdir(f"{root}/.icn"))
        )
        if is_new and state.of_session.claim(f"entered-{os.stat(root).st_ino}"):
            _open_once(root)
            known = _known(wanted)
        self._all = [Store(path, *known[path]) for path in sorted(known, key=len, reverse=True)]
        self.here = next((store for store in self._all if store.root in here), None)

    def __enter__(self) -> Stores:
        return self

    def __exit__(self, *_: object) -> None:
        for store in self._all:
            store.db.close()

    def __iter__(self) -> Iterator[Store]:
        return iter(self._all)


def on_lines(anchored: list[sqlite3.Row], lines: set[int]) -> list[sqlite3.Row]:
    """Those of a file's anchors that cover any of these lines."""
    return [row for row in anchored if row["scope"] == "file" or lines & {*range(row["line"], row["end_line"] + 1)}]


def above(path: str) -> list[str]:
    """The path and the folders that hold it, innermost first."""
    chain = [os.path.realpath(path)]
    while (parent := os.path.dirname(chain[-1])) != chain[-1]:
        chain.append(parent)
    return chain


def project_root(chain: list[str]) -> str:
    """The innermost folder that is plainly a project. An agent started in Downloads must not make it one."""
    home = os.path.realpath(os.path.expanduser("~"))
    projects = (path for path in chain[:-1] if gitdir.git_folder(path) or os.path.isdir(f"{path}/.icn"))
    return next((path for path in projects if path != home), "")


def _known(paths: set[str]) -> dict[str, tuple[str, str]]:
    """The checkout and repository ids at each path, unless another clone has taken its place."""
    if not os.path.exists(folders.catalog_path()):
        return {}
    catalog = sqlite3.connect(folders.catalog_path(), timeout=db.BUSY_TIMEOUT_S)
    try:
        query = "SELECT path, birthmark, id, repo_id FROM checkouts WHERE path IN (SELECT value FROM json_each(?))"
        rows = catalog.execute(query, (json.dumps(list(paths)),)).fetchall()
    finally:
        catalog.close()
    return {path: (checkout, repo) for path, mark, checkout, repo in rows if mark == gitdir.birthmark(path)}


def _open_once(root: str) -> None:
    from icn.hooks.opening import open_workspace

    with open_workspace(root):
        pass
