"""Bring the stored graph up to date: read what changed, then resolve every file that read any of it.

The caller holds the checkout's lock. A few files are one transaction. Many are written as they come, with the index
marked incomplete, so that readers go on and a killed run is resumed.
"""

from __future__ import annotations

import logging
import sqlite3
import time
import zlib
from collections.abc import Iterator
from contextlib import closing
from functools import cache, partial
from itertools import chain, count
from pathlib import Path
from typing import TypeVar

from icn.code.index.reading import FileRows, FileTask, compare_file, load_parsers, read_files, skipped_file
from icn.code.index.scanning import Scanner
from icn.code.index.schema import read_status
from icn.code.index.stored_facts import StoredFacts
from icn.code.index.storing import FileWriter, ResolvedFile, write_resolution
from icn.code.index.workers import Pool
from icn.code.resolution.edges import Resolver
from icn.db import transaction
from icn.languages import language_name
from icn.limits import MB

Item = TypeVar("Item")

_POOL_FROM_FILES = 150  # of source; for fewer, starting workers takes longer than the work
_GIT_INDEX_OF_MANY_BYTES = 50_000
_FILES_READ_TOGETHER = 24
_FILES_RESOLVED_TOGETHER = 64  # neighbours share most of their answers
_BYTES_READ_TO_RESOLVE = 10 * MB  # sets a batch's allowance: it may read the facts of the whole project
_COMMIT_EVERY_S = 2.0
_PAGE_CACHE_KB = 48_000


def apply_few(db: sqlite3.Connection, root: Path, stale: list[str], gone: list[str]) -> None:
    rows = [_read_here(str(root), task) for task in _tasks(db, stale)]
    with transaction(db):
        writer = FileWriter(db)
        for path in gone:
            writer.remove(path)
        for file in rows:
            writer.write(file)
        writer.finish()
        for resolved in _resolve_here(db, root, _unresolved(db)):
            write_resolution(db, resolved)


def apply_many(db: sqlite3.Connection, scanner: Scanner) -> None:
    with closing(Pool()) as pool:
        status = read_status(db)
        if not status.revision and _tracks_many_files(scanner.root):
            pool.warm_up(load_parsers)  # while the files are listed
        stale, gone = scanner.differences(db)
        if stale or gone or not status.complete:
            _apply(db, scanner.root, stale, gone, pool)


def _tracks_many_files(root: Path) -> bool:
    listed = root / ".git" / "index"
    return listed.is_file() and listed.stat().st_size > _GIT_INDEX_OF_MANY_BYTES


def _apply(db: sqlite3.Connection, root: Path, stale: list[str], gone: list[str], workers: Pool) -> None:
    db.execute(f"PRAGMA cache_size = -{_PAGE_CACHE_KB}")
    touched = _only_touched(db, str(root), stale)
    stale = [path for path in stale if path not in touched]
    sources = sum(language_name(path) is not None for path in stale)
    with transaction(db):
        db.execute("UPDATE status SET complete = 0, done = 0, total = ?", (len(stale) + sources,))
        writer = FileWriter(db)
        tasks = _tasks(db, stale)
        for rows in touched.values():
            writer.write(rows)
        for path in gone:
            writer.remove(path)
        writer.finish()
    pool = workers if max(sources, len(_unresolved(db))) >= _POOL_FROM_FILES else None
    _store_files(db, _read(str(root), tasks, pool))
    pending = _unresolved(db)
    db.execute("UPDATE status SET total = done + ?", (len(pending),))
    _store_resolutions(db, _resolve(db, root, pending, pool))
    db.execute("UPDATE status SET complete = 1, done = total, logged_since = coalesce(logged_since, generation)")


def _only_touched(db: sqlite3.Connection, root: str, paths: list[str]) -> dict[str, FileRows]:
    """Those whose content the index has already, as most do in a new worktree. Workers would only slow this down."""
    known = {row["path"]: FileTask(*row) for row in db.execute("SELECT id, path, digest FROM files")}
    compared = (compare_file(root, known[path])[0] for path in paths if path in known)
    return {rows.path: rows for rows in compared if rows.unchanged}


def _tasks(db: sqlite3.Connection, paths: list[str]) -> list[FileTask]:
    new_ids = count(db.execute("SELECT coalesce(max(id), 0) + 1 FROM files").fetchone()[0])
    known = (
        "SELECT id, path, digest, coalesce(data, x'') FROM files LEFT JOIN interfaces ON file_id = id WHERE path = ?"
    )
    return [FileTask(*(db.execute(known, (path,)).fetchone() or (next(new_ids), path))) for path in paths]


def _unresolved(db: sqlite3.Connection) -> list[int]:
    query = "SELECT id FROM files WHERE family != '' AND id NOT IN (SELECT file_id FROM resolutions) ORDER BY id"
    return [file_id for (file_id,) in db.execute(query)]


def _read(root: str, tasks: list[FileTask], pool: Pool | None) -> Iterator[FileRows]:
    if pool is None:
        yield from (_read_here(root, task) for task in tasks)
        return
    batches = _batches(tasks, _FILES_READ_TOGETHER)
    for batch, future in zip(batches, pool.map(partial(read_files, root), batches), strict=True):
        if future.exception() is None:
            yield from future.result()
        else:  # each file now gets an allowance of its own
            yield from (_read_here(root, task) for task in batch)


def _read_here(root: str, task: FileTask) -> FileRows:
    try:
        return read_files(root, [task])[0]
    except zlib.error:  # the index is at fault, not the file
        raise
    except Exception:
        logging.getLogger(__name__).exception("%s could not be indexed", task.path)
        return skipped_file(root, task, "unparsable")


def _resolve(db: sqlite3.Connection, root: Path, pending: list[int], pool: Pool | None) -> Iterator[ResolvedFile]:
    location = db.execute("PRAGMA database_list").fetchone()["file"]
    if pool is None or not location:  # workers cannot read an index that is in memory
        yield from _resolve_here(db, root, pending)
        return
    batches = _batches(pending, _FILES_RESOLVED_TOGETHER)
    futures = pool.map(partial(_resolve_in_worker, location, root), batches, _BYTES_READ_TO_RESOLVE)
    for batch, future in zip(batches, futures, strict=True):
        yield from _resolve_here(db, root, batch) if future.exception() else future.result()


def _resolve_here(db: sqlite3.Connection, root: Path, file_ids: list[int]) -> Iterator[ResolvedFile]:
    """A fault costs only that file's edges. It is recorded, or the file would pass for one that calls nothing."""
    resolver = Resolver(StoredFacts(db), root)
    for file_id in file_ids:
        try:
            yield ResolvedFile.of(file_id, resolver.resolve(file_id))
        except (sqlite3.Error, zlib.error):  # the index is at fault, not the file
            raise
        except Exception:
            (path,) = db.execute("SELECT path FROM files WHERE id = ?", (file_id,)).fetchone()
            logging.getLogger(__name__).exception("%s could not be resolved", path)
            yield ResolvedFile(file_id, edges=[], open_calls=[], counted_edges=0, topics=b"", failed=True)


def _resolve_in_worker(database: str, root: Path, file_ids: list[int]) -> list[ResolvedFile]:
    stored, resolver = _worker_resolver(database, root)
    with stored.reading():
        return [ResolvedFile.of(file_id, resolver.resolve(file_id)) for file_id in file_ids]


@cache
def _worker_resolver(database: str, root: Path) -> tuple[StoredFacts, Resolver]:
    stored = StoredFacts.open(database)
    return stored, Resolver(stored, root)


def _store_files(db: sqlite3.Connection, files: Iterator[FileRows]) -> None:
    for first in files:
        with transaction(db):
            writer = FileWriter(db)
            for rows in _for_a_while(db, first, files):
                writer.write(rows)
            writer.finish()


def _store_resolutions(db: sqlite3.Connection, files: Iterator[ResolvedFile]) -> None:
    for first in files:
        with transaction(db):
            for resolved in _for_a_while(db, first, files):
                write_resolution(db, resolved)


def _for_a_while(db: sqlite3.Connection, first: Item, rest: Iterator[Item]) -> Iterator[Item]:
    """The items of one transaction, counted as progress."""
    deadline, done = time.monotonic() + _COMMIT_EVERY_S, 0
    for item in chain([first], rest):
        yield item
        done += 1
        if time.monotonic() > deadline:
            break
    db.execute("UPDATE status SET done = done + ?", (done,))


def _batches(items: list[Item], size: int) -> list[list[Item]]:
    return [items[start : start + size] for start in range(0, len(items), size)]
