"""Find which files differ from the index, at every call, as cheaply as the system allows."""

from __future__ import annotations

import os
import sqlite3
import threading
import time
from pathlib import Path

from icn.code.index.schema import read_status
from icn.worktree.listing import Listing, list_files, names_in
from icn.worktree.stamps import UNSETTLED, settled_stamp, stamp_at, stamps_in


class Scanner:
    """Lives as long as the process, and remembers what it saw last."""

    def __init__(self, root: Path, exclude: tuple[str, ...]) -> None:
        self.root = root
        self.exclude = exclude
        self._prefix = os.path.join(root, "")
        self._lock = threading.Lock()
        self._listing: Listing | None = None
        self._folder_stamps: dict[str, int | None] = {}
        self._rule_stamps: dict[str, int | None] = {}
        self._stamps: list[int | None] | None = None  # of the listed files
        self._present: dict[str, int] = {}
        self._indexed: dict[str, int] = {}
        self._indexed_at = ("", -1)

    def files(self) -> list[str]:
        with self._lock:
            self._scan()
            return sorted(self._present)

    def nested_clones(self) -> list[str]:
        """As of the last scan."""
        return sorted(self._listing.nested_clones) if self._listing else []

    def differences(self, db: sqlite3.Connection) -> tuple[list[str], list[str]]:
        """The files to read, which are new or may have changed, and those that are gone."""
        with self._lock:
            self._scan()
            status = read_status(db)
            if (status.epoch, status.revision) != self._indexed_at:
                self._indexed = dict(db.execute("SELECT path, stamp FROM files").fetchall())
                self._indexed_at = status.epoch, status.revision
            present, indexed = self._present, self._indexed
            if present == indexed:
                return [], []
            stale = [path for path, stamp in present.items() if indexed.get(path) != stamp]
            return sorted(stale), sorted(indexed.keys() - present.keys())

    def note_written(self, db: sqlite3.Connection, revision: int, paths: list[str]) -> None:
        """After a write of these paths to that revision, so that the other stamps need not be loaded again."""
        with self._lock:
            status = read_status(db)
            if self._indexed_at == (status.epoch, revision):
                for path in paths:
                    self._indexed.pop(path, None)
                    self._indexed.update(db.execute("SELECT path, stamp FROM files WHERE path = ?", (path,)))
                self._indexed_at = status.epoch, status.revision

    def _scan(self) -> None:
        if self._listing is None or not self._listing_holds(self._listing):
            started = time.time_ns()
            self._listing = list_files(self.root, self.exclude)
            self._folder_stamps = {name: _settled(self._prefix + name, started) for name in self._listing.folders}
            self._rule_stamps = {path: _settled(path, started) for path in self._listing.rule_files}
            self._stamps = None
        stamps = stamps_in(self.root, self._listing.files)
        if stamps != self._stamps:
            self._stamps = stamps
            self._present = {path: stamp for path, stamp in zip(self._listing.files, stamps, strict=True) if stamp}

    def _listing_holds(self, listing: Listing) -> bool:
        if any(stamp_at(path) != stamp for path, stamp in self._rule_stamps.items()):
            return False
        now = stamps_in(self.root, [folder or "." for folder in self._folder_stamps])
        for (folder, before), stamp in zip(self._folder_stamps.items(), now, strict=True):
            if stamp != before:
                path = self._prefix + folder
                # An editor that saves by renaming touches the folder and leaves its names as they were.
                started = time.time_ns()
                if names_in(path)[0] != listing.folders[folder]:
                    return False
                self._folder_stamps[folder] = _settled(path, started)
        return True


def _settled(path: str, read_at_ns: int) -> int | None:
    try:
        return settled_stamp(os.lstat(path), read_at_ns)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError:
        return UNSETTLED
