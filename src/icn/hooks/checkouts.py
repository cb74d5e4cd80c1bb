"""Find the knowledge of the checkouts that an event is about, with no git and no code index.

A verdict is only good for the file that it was made on, so nothing is read from here before the files concerned
have been checked against theirs.
"""

from __future__ import annotations

import os

from icn.hooks.session_state import SessionState
from icn.repo import catalog, folders, gitdir
from icn.repo.gitdir import above, project_root
from icn.store import checks, dependencies, placements, shared, verdicts, vouchings
from icn.store.connection import Store
from icn.trust import edits
from icn.trust.checks.refresh import refresh_checks_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from icn.clients.adapter import Client
    from icn.store.memories import Memory

MOST_FILES_JUDGED = 25  # after a command that changed more, the rest wait for their read or for a tool call


class OpenCheckout:
    """A checkout that the catalog lists, with its store open."""

    def __init__(self, root: str, checkout_id: str, repo_id: str) -> None:
        self.root = root
        self.branch = gitdir.current_branch(root)
        self._saved_at = gitdir.modified(folders.store_path(repo_id))
        self.store = Store(repo_id, checkout_id)

    def relative(self, path: str) -> str:
        """The path inside this checkout, or nothing."""
        real, top = os.path.realpath(path), os.path.join(self.root, "")
        return real[len(top) :].replace(os.sep, "/") if real.startswith(top) else ""

    def refresh(self, paths: Iterable[str], orphans: Iterable[str] = ()) -> set[str]:
        """Judge the anchors and checks in these files if they have changed. Returns the memories made stale."""
        paths = sorted(paths)
        changes = edits.refresh_paths(self.store, self.root, self.branch, paths, sorted(orphans))
        refresh_checks_in(self.store, self.root, paths)
        return {change.memory_id for change in changes if change.before == "ACTIVE"}

    def orphans_named_in(self, paths: Iterable[str]) -> set[str]:
        """The anchors that may have been pasted into these files: a cut and its paste are two edits."""
        lost = placements.live(self.store, only_orphans=True)
        orphans = [*((it.anchor_id, it.path, it.symbol) for it in lost), *dependencies.orphans(self.store)]
        if not orphans:
            return set()
        from icn.worktree.source import read_text

        text = "\n".join(f"{path}\n{read_text(self.root, path)}" for path in paths)
        return {id_ for id_, path, symbol in orphans if (symbol.rpartition(".")[2] or path.rpartition("/")[2]) in text}

    def is_newly_written(self, path: str, session: SessionState) -> bool:
        """Whether code may have moved into this file unseen. True once for each version of it."""
        try:
            status = os.stat(f"{self.root}/{path}")
        except OSError:
            return False
        written = max(status.st_mtime_ns, status.st_ctime_ns)  # a rename changes only the second
        since = min(self._saved_at, int(session.set_at("started") * 1e9)) if "started" in session else self._saved_at
        return written >= since and session.claim(f"written-{status.st_ino}-{written}")

    def memories(self, ids: Iterable[str], near: Iterable[str] = ()) -> list[Memory]:
        """The live ones, weightiest first. `near` are the files that the agent has in hand, judged already."""
        from icn.store.memories import load_live

        ids = list(ids)
        anchors = placements.of_memories(self.store, ids).values()
        violating = {path for it in checks.of_memories(self.store, ids).values() for path, _ in it.violations}
        anchored = (anchor.path for each in anchors for anchor in each)
        self.refresh(violating.union(anchored, dependencies.paths(self.store, ids)).difference(near))
        found = load_live(self.store, ids)
        return sorted(found, key=lambda it: (it.weight, it.authority != "harvested", it.seq), reverse=True)

    def memories_for(self, client: Client, ids: Iterable[str]) -> list[Memory]:
        """As `memories`, less the rules that the client loads by itself, and those whose text has left their file."""
        from icn.store.harvested import not_loaded, rule_files_of

        found = not_loaded(self.memories(ids), lambda path: client.loads(path, self.root))
        files = {path for memory in found for path in rule_files_of(memory)}
        tried = SessionState(f"checkout{self.store.checkout_id}")
        versions = (f"rules-{len(path)}-{gitdir.modified(f'{self.root}/{path}')}" for path in files)
        if not [version for version in versions if tried.claim(version)]:
            return found
        _open_once(self.root)
        return self.memories(memory.id for memory in found)

    def changed_files(self) -> list[str]:
        """The anchored files that have changed since their verdict, the latest first."""
        changed = edits.changed_files(self.store, self.root)
        return sorted(changed, key=lambda path: -gitdir.modified(f"{self.root}/{path}"))[:MOST_FILES_JUDGED]

    def catch_up(self) -> None:
        """Take in what a pull brought or another worktree recorded. That is slow, so each is tried only once."""
        latest = vouchings.latest_seq(self.store)
        unjudged = latest if latest > verdicts.progress(self.store).vouching_seq else 0
        news = {"vouched": unjudged, "shared": gitdir.modified(f"{self.root}/.icn/events")}
        if unmerged := shared.unmerged(self.store):
            from zlib import crc32

            news["unmerged"] = crc32(ascii(unmerged).encode())
        tried = SessionState(f"checkout{self.store.checkout_id}")
        claimed = [tried.claim(f"{what}-{state}") for what, state in news.items() if state]
        if any(claimed):
            _open_once(self.root)
            self.store.show_retired_here()


class OpenCheckouts:
    """The known checkouts that hold the agent's folder or any of `paths`, innermost first."""

    def __init__(self, cwd: str, state: SessionState, paths: Iterable[str] = ()) -> None:
        here = above(cwd)
        wanted = {*here, *(folder for path in paths for folder in above(path))}
        known = catalog.checkouts_at(wanted)
        root = project_root(here)
        # A worktree or clone that was made during the session has had no session start.
        is_new = (
            root and root not in known and (os.path.isdir(folders.stores_folder()) or os.path.isdir(f"{root}/.icn"))
        )
        if is_new and state.of_session.claim(f"entered-{os.stat(root).st_ino}"):
            _open_once(root)
            known = catalog.checkouts_at(wanted)
        self._all = [OpenCheckout(path, *known[path]) for path in sorted(known, key=len, reverse=True)]
        self.here = next((checkout for checkout in self._all if checkout.root in here), None)

    def __enter__(self) -> OpenCheckouts:
        self._suffixes = None
        if self.here and os.path.isfile(f"{self.here.root}/.icn.toml"):
            from icn.languages import ChosenSuffixes

            self._suffixes = ChosenSuffixes.of(self.here.root)
            self._suffixes.__enter__()
        return self

    def __exit__(self, *_: object) -> None:
        if self._suffixes:
            self._suffixes.__exit__()
        for checkout in self._all:
            checkout.store.close()

    def __iter__(self) -> Iterator[OpenCheckout]:
        return iter(self._all)


def runs_of_lines(path: str, lines: Iterable[int]) -> list[placements.Code]:
    """Each run of these lines, as code to ask about. An anchor on the whole file is on it even if there is none."""
    lines = set(lines) or {0}
    firsts, lasts = (sorted(line for line in lines if line + step not in lines) for step in (-1, 1))
    return [placements.Code(path, "", first, last) for first, last in zip(firsts, lasts, strict=True)]


def _open_once(root: str) -> None:
    from icn.exchange.opening import open_workspace

    with open_workspace(root):
        pass
