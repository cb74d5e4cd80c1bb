"""Tell from `stat` whether a file has changed.

It prevents missing an edit of the same size within the same tick of the file system's clock: a stamp that new is
not believed, and the file is read again next time. Hooks import this, so it imports next to nothing.
"""

from __future__ import annotations

import os
import time

UNSETTLED = 0  # equal to no real stamp
# The store keeps stamps as text, beside a digest.
MISSING = "missing"
UNKNOWN = ""  # equal to no stamp and no digest
_SECOND_NS = 1_000_000_000
_FINE_TICK_NS = _SECOND_NS // 20
_COARSE_TICK_NS = 2 * _SECOND_NS  # FAT, and others that keep whole seconds


def stamp_of(status: os.stat_result) -> int:
    return hash((status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino)) | 1


def stamp_at(path: str) -> int | None:
    """None if nothing is there. Links are not followed."""
    try:
        return stamp_of(os.lstat(path))
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError:
        return 1


def stamps_in(root: str | os.PathLike[str], paths: list[str]) -> list[int | None]:
    """As `stamp_at` for each. Every call pays for this loop, and starting from an open folder saves a third."""
    try:
        folder = os.open(root, os.O_RDONLY)
    except OSError:  # Windows opens no folders
        return [stamp_at(os.path.join(root, path)) for path in paths]
    stamps: list[int | None] = []
    try:
        for path in paths:
            try:
                stamps.append(stamp_of(os.lstat(path, dir_fd=folder)))
            except OSError:
                stamps.append(stamp_at(os.path.join(root, path)))
    finally:
        os.close(folder)
    return stamps


def settled_stamp(status: os.stat_result, read_at_ns: int) -> int:
    """The stamp, if any write after `read_at_ns` is sure to change it."""
    changed_at = status.st_mtime_ns if os.name == "nt" else status.st_ctime_ns
    tick = _FINE_TICK_NS if changed_at % _SECOND_NS else _COARSE_TICK_NS
    return stamp_of(status) if changed_at + tick < read_at_ns else UNSETTLED


def stored_stamp(root: str, path: str) -> str:
    """The settled stamp as the store keeps it. Links are followed. Take it before the file is read."""
    now = time.time_ns()
    try:
        return str(settled_stamp(os.stat(f"{root}/{path}"), now) or UNKNOWN)
    except (OSError, ValueError):
        return MISSING


def digest_of(data: bytes | None) -> str:
    from hashlib import blake2b

    return MISSING if data is None else blake2b(data, digest_size=12).hexdigest()


def check(root: str, path: str, stamp: str, digest: str) -> str | None:
    """The file's stored stamp now, or None if it has changed. When the stamps differ, the content decides."""
    now = stored_stamp(root, path)
    if now == stamp != UNKNOWN:
        return now
    if MISSING in (now, stamp):
        return None
    from icn.worktree.source import read_source

    return now if digest_of(read_source(root, path)) == digest else None
