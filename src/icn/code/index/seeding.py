"""Start a checkout's index from that of another checkout of the repository, so that no content is parsed twice.

The copy is an index like any other that is out of date: the next update compares each file's content with it, and
reads only those that differ. Whatever goes wrong here, the index is simply built from nothing.
"""

from __future__ import annotations

import os
import sqlite3
from collections.abc import Generator, Iterable
from contextlib import closing, suppress
from pathlib import Path

from icn import db
from icn.code.index import schema

_FAULTS = (sqlite3.Error, OSError, db.NewerFormatError)


def seed_file(folder: Path, siblings: Iterable[Path]) -> None:
    """The file appears whole or not at all, and never in the place of one that another process has made."""
    if (folder / f"{schema.FILE_NAME}-wal").exists():  # SQLite would apply that log to the copy
        return
    draft = folder / f"index-{os.urandom(4).hex()}.db.draft"  # after a kill, it goes the way of an unused format
    with suppress(*_FAULTS), closing(_complete_indexes(siblings)) as sources:
        if source := next(sources, None):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            draft.touch(0o600)
            try:
                with closing(sqlite3.connect(draft, isolation_level=None)) as copy:
                    copy.execute("PRAGMA journal_mode = OFF")
                    source.backup(copy)
                with closing(sqlite3.connect(draft, isolation_level=None)) as copy:
                    copy.execute("PRAGMA journal_mode = WAL")
                    _forget_origin(copy)
                os.link(draft, folder / schema.FILE_NAME)
            finally:
                draft.unlink()


def seed_in_memory(siblings: Iterable[Path], cause: Exception) -> db.Copy | None:
    with suppress(*_FAULTS), closing(_complete_indexes(siblings)) as sources:
        if source := next(sources, None):
            copy = db.copy_of(source, cause)
            _forget_origin(copy)
            return copy
    return None


def _complete_indexes(folders: Iterable[Path]) -> Generator[sqlite3.Connection, None, None]:
    """The one that was written last comes first. Each is open until the next is asked for."""
    written = {}
    for folder in folders:
        with suppress(OSError):
            written[folder] = (folder / schema.FILE_NAME).stat().st_mtime
    for folder in sorted(written, key=lambda it: -written[it]):
        with suppress(*_FAULTS), closing(schema.connect(folder)) as source:
            if schema.read_status(source).complete:
                yield source


def _forget_origin(copy: sqlite3.Connection) -> None:
    """What changed in the other checkout did not happen here, and nor does this first update count as a change."""
    copy.execute("UPDATE status SET epoch = lower(hex(randomblob(6))), logged_since = NULL, complete = 0, total = 0")
    copy.execute("DELETE FROM file_changes")
    copy.execute("DELETE FROM symbol_changes")
