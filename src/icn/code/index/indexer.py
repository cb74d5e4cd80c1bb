"""Decide who updates a checkout's index, and when: at once for a few files, in a background thread for many.

One process at a time writes, under a lock of the operating system that ends with the process. The others read on.
"""

from __future__ import annotations

import os
import sqlite3
import threading
import time
from collections.abc import Iterable
from contextlib import closing, suppress
from contextvars import copy_context
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from icn.code.index import schema
from icn.code.index.scanning import Scanner
from icn.code.model import IndexState
from icn.db import Copy, copy_of

if TYPE_CHECKING:
    from concurrent.futures import Future

    from filelock import BaseFileLock

_FEW_FILES = 30
_WAIT_FOR_EDIT_S = 10.0  # for another process that is applying a few files
_UNUSED_FORMAT_S = 24 * 3600

_indexers: dict[Path, Indexer] = {}
_indexers_lock = threading.Lock()


def indexer_for(root: Path, folder: Path, exclude: tuple[str, ...]) -> Indexer:
    """This process's one indexer for a cache folder."""
    with _indexers_lock:
        indexer = _indexers.setdefault(folder, Indexer(folder, Scanner(root, exclude, folder)))
        if (indexer.scanner.root, indexer.scanner.exclude) != (root, exclude):
            indexer.scanner = Scanner(root, exclude, folder)
        return indexer


class Indexer:
    def __init__(self, folder: Path, scanner: Scanner) -> None:
        self.scanner = scanner
        # The last count of the index, after the epoch and revision that it holds for. It outlives each `CodeIndex`.
        self.counted: tuple[object, IndexState] = (None, IndexState("indexing", 0, 0, 0, {}))
        self._folder = folder
        self._job: Future[None] | None = None
        self._job_lock = threading.Lock()
        self._copy: Copy | None = None
        self._copy_lock = threading.Lock()

    def catch_up(self, db: sqlite3.Connection) -> bool:
        """Make the index current, if that takes little work. False if it takes much."""
        deadline = time.monotonic() + _WAIT_FOR_EDIT_S
        while schema.read_status(db).complete:
            revision = schema.read_status(db).revision
            stale, gone = self.scanner.differences(db)
            if not stale and not gone:
                return bool(schema.read_status(db).complete)
            if len(stale) + len(gone) > _FEW_FILES or time.monotonic() > deadline:
                break
            with suppress(TimeoutError), self._lock().acquire(timeout=0.1, poll_interval=0.01):
                if schema.read_status(db).revision == revision:
                    from icn.code.index.updating import apply_few

                    apply_few(db, self.scanner.root, stale, gone)
                    self.scanner.note_written(db, revision, stale + gone)
                    return True
        return False

    def start(self) -> Future[None]:
        """The background update, which is started unless one is under way."""
        from concurrent.futures import Future  # late: it imports logging

        with self._job_lock:
            if self._job is None or self._job.done():
                self._job = Future()
                work = partial(copy_context().run, self._run, self._job)  # with the checkout's `ChosenSuffixes`
                threading.Thread(target=work, daemon=True, name="icn-index").start()
            return self._job

    def current_copy(self, stored: sqlite3.Connection, cause: Exception, siblings: Iterable[Path]) -> Copy:
        """The index brought up to date in memory. That work is kept for this process's later calls."""
        from icn.code.index.seeding import seed_in_memory
        from icn.code.index.updating import apply_many

        with self._copy_lock:
            if self._copy is None:
                seed = None if schema.read_status(stored).revision else seed_in_memory(siblings, cause)
                self._copy = seed or copy_of(stored, cause)
                self._copy.is_deriving = True
                self._copy.execute("UPDATE status SET epoch = lower(hex(randomblob(6)))")  # it parts from the file here
            apply_many(self._copy, self.scanner)
            return copy_of(self._copy, cause)

    def discard(self) -> None:
        """Delete the index. Whoever has it open reads on in the old one, and a writer's work is lost harmlessly."""
        self.scanner.forget()
        for suffix in ("-wal", "-shm", ""):
            (self._folder / (schema.FILE_NAME + suffix)).unlink(missing_ok=True)

    def _run(self, job: Future[None]) -> None:
        try:
            from icn.code.index.updating import apply_many

            with self._lock().acquire(poll_interval=0.05), closing(schema.connect(self._folder)) as db:
                self._delete_unused_formats()
                apply_many(db, self.scanner)
            job.set_result(None)
        except Exception as error:
            job.set_exception(error)

    def _lock(self) -> BaseFileLock:
        from filelock import FileLock  # late: it imports asyncio

        os.makedirs(self._folder, mode=0o700, exist_ok=True)
        return FileLock(self._folder / "index.lock", mode=0o600)

    def _delete_unused_formats(self) -> None:
        for path in self._folder.glob("index-*.db*"):
            with suppress(OSError):
                if not path.name.startswith(schema.FILE_NAME) and path.stat().st_mtime < time.time() - _UNUSED_FORMAT_S:
                    path.unlink()
