"""Find which files differ from the index, at every call, as cheaply as the system allows.

The list of files is saved with the stamps that vouch for it, so a command checks the list and need not make it again.
"""

from __future__ import annotations

import marshal
import os
import sqlite3
import threading
import time
import zlib
from contextlib import suppress
from pathlib import Path

from icn import __version__
from icn.code.index.schema import read_status
from icn.repo.paths import write_whole
from icn.worktree.listing import Listing, list_files, names_in, users_git_files
from icn.worktree.stamps import UNSETTLED, settled_stamp, stamp_at, stamps_in


class Scanner:
    """Lives as long as the process, and remembers what it saw last."""

    def __init__(self, root: Path, exclude: tuple[str, ...], cache_folder: Path) -> None:
        self.root = root
        self.exclude = exclude
        self._prefix = os.path.join(root, "")
        self._saved = cache_folder / "listing"
        self._is_saved = True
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

    def forget(self) -> None:
        with self._lock:
            self._listing = None
            self._saved.unlink(missing_ok=True)

    def _scan(self) -> None:
        if self._listing is None:
            self._load()
        if self._listing is None or not self._listing_holds(self._listing):
            started = time.time_ns()
            self._listing = list_files(self.root, self.exclude)
            self._folder_stamps = {name: _settled(self._prefix + name, started) for name in self._listing.folders}
            self._rule_stamps = {path: _settled(path, started) for path in self._listing.rule_files}
            self._stamps, self._is_saved = None, False
        if not self._is_saved and self._listing.is_from_git:  # a plain folder may become a repository
            self._save(self._listing)
        stamps = stamps_in(self.root, self._listing.files)
        if stamps != self._stamps:
            self._stamps = stamps
            self._present = {path: stamp for path, stamp in zip(self._listing.files, stamps, strict=True) if stamp}

    def _subject(self) -> tuple[str, str, tuple[str, ...], list[str]]:
        return __version__, self._prefix, self.exclude, users_git_files()

    def _load(self) -> None:
        with suppress(OSError, zlib.error, ValueError, EOFError, TypeError):
            subject, lists, folder_stamps, rule_stamps = marshal.loads(zlib.decompress(self._saved.read_bytes()))
            if subject == self._subject():
                self._listing, self._folder_stamps, self._rule_stamps = Listing(**lists), folder_stamps, rule_stamps
                self._stamps = None

    def _save(self, listing: Listing) -> None:
        data = marshal.dumps((self._subject(), vars(listing), self._folder_stamps, self._rule_stamps))
        self._is_saved = True
        with suppress(OSError):
            write_whole(self._saved, zlib.compress(data, 0))  # for its checksum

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
                self._is_saved &= before != UNSETTLED  # or every command would read that folder
        return True


def _settled(path: str, read_at_ns: int) -> int | None:
    try:
        return settled_stamp(os.lstat(path), read_at_ns)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError:
        return UNSETTLED
