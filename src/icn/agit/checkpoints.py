"""The actions on checkpoints: commit, compare, and the three ways back.

`restore`, `reset` and `switch` all go through `_roll_back`, which stores the working tree and gives it a name
before it touches a file. So even an action that was killed halfway can be undone.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from icn.agit import folder as agit_folder
from icn.agit.overwrite import Outcome, at_stake, overwrite
from icn.agit.snapshot import PathChange, Snapshot, changes
from icn.agit.store import Checkpoint, CheckpointStore
from icn.agit.worktree import WorkingFiles
from icn.errors import IcnError
from icn.redact import redact


@dataclass(frozen=True, slots=True)
class SnapshotDiff:
    old: Snapshot
    new: Snapshot
    changes: list[PathChange]

    @property
    def spans_git_commits(self) -> bool:
        """Then it may hold a pull or a change of branch, and not only the work in hand."""
        return bool(self.changes and self.old.git_head and self.old.git_head != self.new.git_head)


@dataclass(frozen=True, slots=True)
class Rollback:
    target: Checkpoint
    undo: Checkpoint
    outcome: Outcome
    discarded: SnapshotDiff  # the work that was given up, as it was made: from the target onwards
    set_aside: int = 0  # files whose changes a switch took away though no `commit` holds them


@contextmanager
def open_checkpoints(
    root: Path, is_git: bool, *, reading: bool = False, has_cancelled: Callable[[], bool] = lambda: False
) -> Iterator[Checkpoints]:
    try:
        with (agit_folder.entered_to_read if reading else agit_folder.entered)(root, is_git) as folder:
            yield Checkpoints(CheckpointStore(folder), WorkingFiles(root, is_git, folder), has_cancelled)
    except OSError as error:
        raise IcnError(
            f"Checkpoints cannot be written: {error}. Make room or allow writing there, as that says, and try again."
        ) from error


def last_checkpoint(root: Path, is_git: bool) -> Checkpoint | None:
    """The last `commit` on the present branch. It creates nothing, waits for nothing and never fails."""
    try:
        folder = agit_folder.existing(root, is_git)
        return CheckpointStore(folder).find("HEAD") if folder else None
    except (IcnError, OSError):
        return None


class Checkpoints:
    def __init__(self, store: CheckpointStore, tree: WorkingFiles, has_cancelled: Callable[[], bool]) -> None:
        self._has_cancelled = has_cancelled
        self.store = store
        self.tree = tree
        self._unfinished = store.folder / "unfinished"

    def last(self) -> Checkpoint | None:
        return self.store.find("HEAD")

    def named(self, target: str | None) -> Checkpoint:
        if found := self.store.find(target or "HEAD"):
            return found
        if not target:
            raise IcnError('There is no checkpoint yet. Make one with agit(action="commit", message="...").')
        raise IcnError(
            f'No checkpoint or branch is named {target!r}. agit(action="log") lists the ids; '
            "the commits of the repository's own git are not checkpoints."
        )

    def interrupted(self) -> Checkpoint | None:
        """The undo checkpoint of a rollback that did not finish."""
        return self.store.find(self._unfinished.read_text("ascii")) if self._unfinished.exists() else None

    def since(self, checkpoint: Checkpoint | None, paths: Sequence[str]) -> SnapshotDiff:
        """From a checkpoint to the working tree."""
        return _difference(self.store.snapshot(checkpoint), self.tree.snapshot(), paths)

    def between(self, old: Checkpoint | None, new: Checkpoint, paths: Sequence[str] = ()) -> SnapshotDiff:
        return _difference(self.store.snapshot(old), self.store.snapshot(new), paths)

    def diff_since(self, checkpoint: Checkpoint | None, difference: SnapshotDiff, paths: Sequence[str]) -> str:
        """The text of a difference from `since`, for some of its files. Only those are stored to make it."""
        shown = Snapshot({path: difference.new.files[path] for path in paths if path in difference.new.files})
        return self.store.diff(checkpoint, self.store.save(shown, self.tree.read, "Diff", None), paths)

    def commit(self, message: str, paths: Sequence[str] = ()) -> tuple[Checkpoint, SnapshotDiff]:
        last = self.last()
        old, now = self.store.snapshot(last), self.tree.snapshot()
        _check_named(paths, old, now)
        new = old.updated(now, paths) if paths else now
        checkpoint = self.store.save(new, self.tree.read, redact(message), last)
        self.store.set_branch(self.store.branch(), checkpoint)
        self._unfinished.unlink(missing_ok=True)
        self.store.pack_if_due()
        return checkpoint, SnapshotDiff(old, new, changes(old, new))

    def restore(self, target: str | None, paths: Sequence[str] = ()) -> Rollback:
        """Put files back. The branch stays where it is."""
        checkpoint = self.named(target)
        return self._roll_back(checkpoint, paths, f"Before restoring {checkpoint.short_id}")

    def reset(self, target: str | None, *, hard: bool) -> Rollback:
        """Move the branch, and with `hard` the files too."""
        checkpoint, branch = self.named(target), self.store.branch()
        message = f"Before resetting {branch} to {checkpoint.short_id}"
        if hard:
            return self._roll_back(checkpoint, (), message, lambda: self.store.set_branch(branch, checkpoint))
        dropped = self.between(checkpoint, self.named(None))
        undo = self._save_undo(self.tree.snapshot(), message)
        self.store.set_branch(branch, checkpoint)
        return Rollback(checkpoint, undo, Outcome(), dropped)

    def switch(self, branch: str) -> Rollback:
        branches = self.store.branches()
        if branch not in branches:
            known = ", ".join(list(branches)[:20]) or "none"
            raise IcnError(f"There is no branch {branch!r} (branches: {known}). Pass create=True to start it.")
        message = f"Before switching from {self.store.branch()} to {branch}"
        left = self.store.snapshot(self.last())
        rollback = self._roll_back(branches[branch], (), message, lambda: self.store.select_branch(branch))
        uncommitted = {change.path for change in changes(left, rollback.discarded.new)}
        return replace(rollback, set_aside=sum(change.path in uncommitted for change in rollback.outcome.changed))

    def start_branch(self, branch: str, target: str | None) -> Rollback:
        """Switch to a new branch: at a target and with its files, or else here and with the files as they are."""
        self._check_new_branch(branch)
        if target:
            self.store.set_branch(branch, self.named(target))
            return self.switch(branch)
        start = self.last() or self.commit(f"Before starting {branch}")[0]
        now = self.tree.snapshot()
        undo = self._save_undo(now, f"Before starting {branch}")
        self.store.set_branch(branch, start)
        self.store.select_branch(branch)
        return Rollback(start, undo, Outcome(), SnapshotDiff(now, now, []))

    def _check_new_branch(self, branch: str) -> None:
        if not self.store.is_branch_name(branch):
            raise IcnError(f"{branch!r} cannot name a branch. Use letters, digits, '-' and '/', as in try/cache.")
        for other in self.store.branches():
            if branch.casefold() == other.casefold():  # one file, where letter case does not count
                raise IcnError(f"The branch {other!r} exists. Leave out create to switch to it.")
            if other.startswith(f"{branch}/") or branch.startswith(f"{other}/"):
                raise IcnError(f"{branch!r} cannot exist beside the branch {other!r}. Choose another name.")

    def _roll_back(
        self, checkpoint: Checkpoint, paths: Sequence[str], message: str, move_branch: Callable[[], None] = lambda: None
    ) -> Rollback:
        target = self.store.snapshot(checkpoint)
        now = self.tree.snapshot(also=self.tree.in_the_way_of(target, paths))
        _check_named(paths, target, now)
        undo = self._save_undo(now, message, lambda: at_stake(now, target, paths))
        self._unfinished.write_text(undo.id, "ascii")
        outcome = overwrite(self.tree, self.store, now, target, paths)
        move_branch()
        self._unfinished.unlink()
        touched = {change.path for change in outcome.changed}
        discarded = [change for change in changes(target, now) if change.path in touched]
        return Rollback(checkpoint, undo, outcome, SnapshotDiff(target, now, discarded))

    def _save_undo(self, now: Snapshot, message: str, needed: Callable[[], list[str]] = list) -> Checkpoint:
        """The last step before anything changes. The `needed` files are read back, and stored again if they must be."""
        self.store.pack_if_due()
        # Its parent is the branch's tip, so resetting to it also brings back the commits that a reset dropped.
        undo = self.store.save(now, self.tree.read, message, self.last())
        if damaged := self.store.unreadable(now, needed()):
            for path in damaged:
                self.store.drop_damaged(now.files[path].blob)
            undo = self.store.save(now, self.tree.read, message, self.last())
            damaged = self.store.unreadable(now, needed())
        if damaged or self.store.snapshot(undo).files != now.files:
            raise IcnError(
                f"{self.store.folder} is damaged: {damaged[0] if damaged else 'the working tree'} cannot be saved for "
                "an undo, so nothing was changed. Move that folder away, and a new one is made."
            )
        if self._has_cancelled():
            raise IcnError("The call was cancelled, and nothing was changed.")
        self.store.keep_undo(undo)
        return undo


def _difference(old: Snapshot, new: Snapshot, paths: Sequence[str]) -> SnapshotDiff:
    _check_named(paths, old, new)
    return SnapshotDiff(old, new, changes(old, new, paths))


def _check_named(paths: Sequence[str], old: Snapshot, new: Snapshot) -> None:
    """A misspelt path must not pass for a file that has not changed."""
    known = old.places() | new.places() if paths else set()
    for path in paths:
        if path not in known:
            if reason := new.why_left_out(path) or old.why_left_out(path):
                raise IcnError(f"{path} is left out of checkpoints ({reason}). Leave it out of paths.")
            raise IcnError(f"{path} is no file that checkpoints hold or would hold. Check its spelling, from the root.")
