"""The code index of one checkout, as one call sees it.

`refresh` makes it equal to the working tree, so that nobody is ever asked to reindex. It is only a cache: when it is
damaged or deleted, even under a running server, it is built again. `graph` and `searching` ask it questions.
"""

from __future__ import annotations

import sqlite3
import time
import zlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from icn.code.index import schema
from icn.code.index.indexer import indexer_for
from icn.code.index.observed import Observations
from icn.code.model import IndexState, Symbol, SymbolChanges
from icn.db import Copy, NewerFormatError, is_busy, is_unwritable
from icn.errors import IcnError

if TYPE_CHECKING:
    from concurrent.futures import Future

Progress = Callable[[int, int], None]

_PROGRESS_EVERY_S = 0.25
_ROUNDS = 3  # of large updates in one call; a tree that never stops changing must not hold it for ever


class CodeIndex:
    """Cheap to make, and for one thread. Until it is refreshed it writes nothing and gives what was last known.

    `siblings` lists the cache folders of other checkouts, from which a first index may start.
    """

    def __init__(
        self,
        root: Path,
        cache_folder: str | Path,
        exclude: Iterable[str] = (),
        siblings: Callable[[], Iterable[Path]] = tuple,
    ) -> None:
        self.root = Path(root)
        self._folder = Path(cache_folder)
        self._indexer = indexer_for(self.root, self._folder, tuple(exclude))
        self._siblings = siblings
        self._opened: sqlite3.Connection | None = None
        self._refreshed = False
        self._behind = False
        self.observed = Observations(self._folder, lambda: self._db)

    @property
    def database(self) -> Path:
        return self._folder / schema.FILE_NAME

    @property
    def exists(self) -> bool:
        return self.database.exists()

    @property
    def _db(self) -> sqlite3.Connection:
        """For the modules of this package alone."""
        if self._opened is None:
            self._opened = self._open() if self.exists else schema.connect_empty()
        return self._opened

    def close(self) -> None:
        self.observed.close()
        if self._opened is not None:
            self._opened.close()
            self._opened = None

    @property
    def ready(self) -> bool:
        """Whether this object's `refresh` left it equal to the working tree."""
        return self._refreshed and not self._behind and bool(schema.read_status(self._db).complete)

    def refresh(self, wait_s: float | None = None, progress: Progress | None = None) -> IndexState:
        """Apply a few edits at once. Wait for more than that up to `wait_s`, or with None until they are done."""
        deadline = None if wait_s is None else time.monotonic() + wait_s
        self._refreshed = True
        if not self.exists:
            from icn.code.index.seeding import seed_file

            seed_file(self._folder, self._siblings())
        for round_ in range(1, _ROUNDS + 1):
            try:
                self.close()
                self._opened = self._open()
                if isinstance(self._opened, Copy):
                    return self._refresh_in_memory(self._opened.cause)
                self._behind = not self._indexer.catch_up(self._opened)
                if not self._behind or not self._await(self._indexer.start(), deadline, progress):
                    break
                self._behind = False
            except (sqlite3.Error, zlib.error, OSError) as error:
                if not isinstance(error, zlib.error) and is_unwritable(error):
                    return self._refresh_in_memory(error)
                if round_ == _ROUNDS:
                    raise IcnError(
                        f"The code index in {self._folder} could not be updated: {error}. Try again."
                    ) from error
                if _blames_index(error):
                    self.rebuild()
        return self.state()

    def _refresh_in_memory(self, cause: Exception) -> IndexState:
        """Where the file cannot be written, the answer is still that of today's code."""
        stored = self._db
        self._opened, self._behind = self._indexer.current_copy(stored, cause, self._siblings()), False
        stored.close()
        return self.state()

    def rebuild(self) -> None:
        """Forget everything. The next `refresh` builds it again, from the files alone."""
        from icn.code import bounded

        self.close()
        self._siblings = tuple
        bounded.forget_refusals()
        try:
            self._indexer.discard()
        except OSError as error:
            if is_unwritable(error):  # the door says why, and what to do
                raise
            raise IcnError(f"The code index in {self._folder} could not be deleted: {error}. Try again.") from error

    def heal(self) -> bool:
        """After a query failed: forget the index if it is damaged, and say whether it was."""
        try:
            schema.check(self._db)
        except (sqlite3.Error, zlib.error) as error:
            if _blames_index(error):
                self.rebuild()
                return True
        return False

    def state(self) -> IndexState:
        status = schema.read_status(self._db)
        version = status.epoch, status.revision
        if not status.complete or self._indexer.counted[0] != version:
            self._indexer.counted = (version if status.complete else None), self._count()
        return replace(self._indexer.counted[1], state="ready" if status.complete and not self._behind else "indexing")

    @property
    def generation(self) -> str:
        """Changes whenever any file does, and when the index is rebuilt."""
        status = schema.read_status(self._db)
        return f"{status.epoch}:{status.generation}"

    def changed_since(self, generation: str | None) -> set[str] | None:
        """The files that were added, changed or removed. None if that is not known: assume all."""
        number = self._logged(generation)
        if number is None:
            return None
        return {path for (path,) in self._db.execute("SELECT path FROM file_changes WHERE generation > ?", (number,))}

    def symbols_changed_since(self, generation: str | None) -> SymbolChanges | None:
        """By path and dotted name. One that vanished and came back is in neither list. None if that is not known.

        To vanish is to leave the index, as the symbols of a file also do when it is skipped or excluded.
        """
        number = self._logged(generation)
        if number is None:
            return None
        net: dict[tuple[str, str], tuple[bool, Symbol]] = {}
        for row in self._db.execute("SELECT * FROM symbol_changes WHERE generation > ? ORDER BY rowid", (number,)):
            symbol = Symbol(
                row["path"], row["name"], row["kind"], row["line"], row["end_line"], "", bool(row["is_test"])
            )
            if net.pop((symbol.path, symbol.name), None) is None:
                net[symbol.path, symbol.name] = row["appeared"], symbol
        return SymbolChanges(
            vanished=[symbol for appeared, symbol in net.values() if not appeared],
            appeared=[symbol for appeared, symbol in net.values() if appeared],
        )

    def files(self) -> list[str]:
        """Every file, skipped ones too. While the index is not ready, they are listed from the working tree."""
        if self.ready or not self.root.is_dir():
            return [path for (path,) in self._db.execute("SELECT path FROM files ORDER BY path")]
        return self._indexer.scanner.files()

    def skipped_files(self) -> list[tuple[str, str]]:
        """Each with its reason."""
        return [
            tuple(row) for row in self._db.execute("SELECT path, skipped FROM files WHERE skipped != '' ORDER BY path")
        ]

    def nested_clones(self) -> list[str]:
        """Other repositories inside this one, whose files are not read."""
        return self._indexer.scanner.nested_clones()

    def _open(self) -> sqlite3.Connection:
        try:
            return _checked(schema.connect(self._folder))
        except (sqlite3.DatabaseError, NewerFormatError) as error:
            if not _blames_index(error):
                raise
            self.rebuild()
            return schema.connect(self._folder)

    def _await(self, job: Future[None], deadline: float | None, progress: Progress | None) -> bool:
        while not job.done():
            left = _PROGRESS_EVERY_S if deadline is None else deadline - time.monotonic()
            if left <= 0:
                return False
            with suppress(TimeoutError):
                job.exception(min(left, _PROGRESS_EVERY_S))
            status = schema.read_status(self._db)
            if progress and status.total:
                progress(status.done, status.total)
        job.result()
        return True

    def _count(self) -> IndexState:
        rows = self._db.execute("SELECT skipped, count(*), sum(symbols) FROM files GROUP BY skipped").fetchall()
        files, symbols = next(((number, symbols) for reason, number, symbols in rows if not reason), (0, 0))
        (edges,) = self._db.execute("SELECT coalesce(sum(edges), 0) FROM resolutions").fetchone()
        skipped = {reason: number for reason, number, _ in rows if reason}
        failed = "SELECT path FROM resolutions CROSS JOIN files ON id = file_id WHERE failed ORDER BY path"
        without_edges = tuple(path for (path,) in self._db.execute(failed))
        edges += symbols  # each has its DEFINES edge
        return IndexState("indexing", files, symbols, edges, skipped, without_edges)

    def _logged(self, generation: str | None) -> int | None:
        status = schema.read_status(self._db)
        epoch, _, number = (generation or "").partition(":")
        if epoch != status.epoch or status.logged_since is None or not number.isdigit():
            return None
        return int(number) if int(number) >= status.logged_since else None


def _blames_index(error: Exception) -> bool:
    """Whether it comes of what the index holds, and not of another process or the disk."""
    if isinstance(error, sqlite3.Error):
        return not (is_busy(error) or is_unwritable(error))
    return isinstance(error, zlib.error | NewerFormatError)


def _checked(connection: sqlite3.Connection) -> sqlite3.Connection:
    try:
        schema.read_status(connection)
    except BaseException:
        connection.close()
        raise
    return connection
