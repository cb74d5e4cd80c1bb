"""Tell from `stat` whether a file has changed.

It prevents missing an edit of the same size within the same tick of the file system's clock: a stamp that new is
not believed, and the file is read again next time.
"""

from __future__ import annotations

import os
from pathlib import Path

UNSETTLED = 0  # equal to no real stamp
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


def stamps_in(root: Path, paths: list[str]) -> list[int | None]:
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
