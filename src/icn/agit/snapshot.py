"""A working tree at one moment, and the difference between two such moments.

A snapshot also knows what it did not look at. Without that, a file that was ignored or too large would pass
for absent, and restoring the snapshot would delete it.
"""

from __future__ import annotations

import hashlib
import stat
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import Literal

IGNORED = "ignored"
NOT_NAMED = "not named"


@dataclass(frozen=True, slots=True)
class Entry:
    blob: str  # git's id of the bytes, or of a link's target
    mode: int  # as in `st_mode`; a link has no permission bits
    size: int

    @property
    def is_link(self) -> bool:
        return stat.S_ISLNK(self.mode)


@dataclass(frozen=True, slots=True)
class PathChange:
    path: str
    kind: Literal["added", "modified", "deleted"]


@dataclass(slots=True)
class Snapshot:
    files: dict[str, Entry] = field(default_factory=dict)
    left_out: dict[str, str] = field(default_factory=dict)  # files and folders, with the reason
    git_head: str | None = None  # the commit of the user's own git that was checked out

    def why_left_out(self, path: str) -> str | None:
        if path in self.files:
            return None
        return next((self.left_out[place] for place in (path, *folders_of(path)) if place in self.left_out), None)

    @property
    def notably_left_out(self) -> dict[str, str]:
        """What the user did not ask to be left out."""
        return {path: reason for path, reason in sorted(self.left_out.items()) if reason not in (IGNORED, NOT_NAMED)}

    def places(self, paths: Collection[str] = ()) -> set[str]:
        """Its files within these paths, and the folders that hold them."""
        files = [path for path in self.files if is_within(path, paths)]
        return {*files, *(folder for path in files for folder in folders_of(path))}

    def updated(self, newer: Snapshot, paths: Collection[str]) -> Snapshot:
        """This snapshot, with those files and folders as they are in a newer one."""
        files = {path: entry for path, entry in self.files.items() if not is_within(path, paths)}
        taken = {path: entry for path, entry in newer.files.items() if is_within(path, paths)}
        for path in taken:
            for folder in folders_of(path):
                files.pop(folder, None)  # it was a file
        files |= taken
        left_out = newer.left_out | {path: NOT_NAMED for path in newer.files if path not in files}
        return Snapshot(files, left_out, self.git_head or newer.git_head)


def blob_id(content: bytes) -> str:
    blob = hashlib.sha1(b"blob %d\0" % len(content), usedforsecurity=False)
    blob.update(content)
    return blob.hexdigest()


def changes(old: Snapshot, new: Snapshot, paths: Collection[str] = ()) -> list[PathChange]:
    found = [
        PathChange(path, "modified" if path in old.files else "added")
        for path, entry in new.files.items()
        if old.files.get(path) != entry
    ]
    found += [PathChange(path, "deleted") for path in old.files if path not in new.files and not new.why_left_out(path)]
    return sorted((change for change in found if is_within(change.path, paths)), key=lambda change: change.path)


def is_within(path: str, paths: Collection[str]) -> bool:
    """Whether it is one of these paths or lies under one. No paths at all means everywhere."""
    return not paths or path in paths or any(folder in paths for folder in folders_of(path))


def folders_of(path: str) -> Iterator[str]:
    """The folders that hold a path, innermost first."""
    while path := path.rpartition("/")[0]:
        yield path
