"""Make the working tree match a snapshot, without losing a byte.

Each file is read again just before it is replaced or deleted, and is left alone unless the undo checkpoint
holds exactly that content. New contents are written aside first and then renamed into place, so a full disk
changes nothing, a kill leaves no half-written file, and nothing is written through a link.
"""

from __future__ import annotations

import errno
import os
import stat
import tempfile
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from icn.agit.folder import scratch
from icn.agit.snapshot import Entry, PathChange, Snapshot, changes, folders_of
from icn.agit.store import CheckpointStore
from icn.agit.worktree import WorkingFiles


@dataclass(slots=True)
class Outcome:
    changed: list[PathChange] = field(default_factory=list)
    skipped: dict[str, str] = field(default_factory=dict)  # with the reason


class _Skip(Exception):
    """This file stays as it is."""


def overwrite(
    tree: WorkingFiles, store: CheckpointStore, saved: Snapshot, target: Snapshot, paths: Collection[str]
) -> Outcome:
    """Go from `saved`, which is the working tree and is safely stored, to `target`."""
    plan = _plan(saved, target, paths)
    writes = [change.path for change in plan if change.kind != "deleted"]
    aside = Path(tempfile.mkdtemp(dir=scratch(tree.folder)))
    staged = {
        path: _stage(aside / str(number), target.files[path], content)
        for number, (path, content) in enumerate(store.contents(target, writes))
    }
    outcome = Outcome()
    for change in plan:
        try:
            _check_saved(tree, saved, change.path)
            if change.kind == "deleted":
                _delete(tree.root, change.path)
            else:
                _put(tree.root / change.path, staged[change.path])
            outcome.changed.append(change)
        except _Skip as skip:
            outcome.skipped[change.path] = str(skip)
        except OSError as error:
            outcome.skipped[change.path] = error.strerror or str(error)
    outcome.changed.sort(key=lambda change: change.path)
    return outcome


def at_stake(saved: Snapshot, target: Snapshot, paths: Collection[str]) -> list[str]:
    """The files whose present content `overwrite` would take away."""
    return [change.path for change in _plan(saved, target, paths) if change.path in saved.files]


def _plan(saved: Snapshot, target: Snapshot, paths: Collection[str]) -> list[PathChange]:
    """Deletions come first: they make room where a file and a folder have changed places."""
    needed = target.places(paths)
    wanted = needed & target.files.keys()
    deletions = {change.path for change in changes(saved, target, paths) if change.kind == "deleted"}
    deletions |= {path for path in saved.files.keys() - wanted if path in needed or wanted & {*folders_of(path)}}
    # Where letter case does not count, deleting `a.py` also takes the `A.py` that looked up to date.
    spellings = {path.casefold() for path in deletions}
    return [PathChange(path, "deleted") for path in sorted(deletions)] + [
        PathChange(path, "modified" if path in saved.files else "added")
        for path in sorted(wanted)
        if saved.files.get(path) != target.files[path] or path.casefold() in spellings
    ]


def _stage(place: Path, entry: Entry, content: bytes) -> Path | None:
    """None for a link that cannot be made: Windows asks for a privilege, and some file systems have none."""
    if entry.is_link:
        try:
            place.symlink_to(os.fsdecode(content))
        except OSError as error:
            if error.errno == errno.ENOSPC:
                raise
            return None
    else:
        place.write_bytes(content)
        place.chmod(stat.S_IMODE(entry.mode))
    return place


def _check_saved(tree: WorkingFiles, saved: Snapshot, path: str) -> None:
    if obstacle := tree.obstacle(path):
        raise _Skip(f"{obstacle} is in the way ({saved.why_left_out(obstacle) or 'not a folder'})")
    found = tree.read(path)
    if isinstance(found, str):
        raise _Skip(found)
    if found and found[0] != saved.files.get(path):
        raise _Skip("changed while the action ran")


def _delete(root: Path, path: str) -> None:
    (root / path).unlink(missing_ok=True)
    with suppress(OSError):  # at the first folder that still holds something
        for folder in folders_of(path):
            (root / folder).rmdir()


def _put(place: Path, staged: Path | None) -> None:
    if staged is None:
        raise _Skip("links cannot be made here")
    if place.is_dir() and not place.is_symlink():
        try:
            for folder, _, _ in os.walk(place, topdown=False):
                os.rmdir(folder)
        except OSError as error:
            raise _Skip("it is now a folder with files that no checkpoint holds") from error
    place.parent.mkdir(parents=True, exist_ok=True)
    staged.replace(place)
