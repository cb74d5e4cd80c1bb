"""Read the working tree as it is on disk.

Git only names the files. Their bytes are read here, so no filter, attribute or line-end setting can change
what is saved, and no link is followed out of the root.
"""

from __future__ import annotations

import functools
import json
import os
import re
import stat
import time
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from pathlib import Path

from icn import git, limits
from icn.agit import folder as agit_folder
from icn.agit.snapshot import IGNORED, Entry, Snapshot, blob_id, folders_of
from icn.worktree.stamps import settled_stamp, stamp_of

TOO_LARGE = f"larger than {limits.CHECKPOINT_FILE_BYTES // limits.MB} MB"
SECRET = "likely secret"
NESTED = "nested repository"
UNREADABLE = "not a readable file"

# Shared knowledge is a log of its own: rolling back code must not take back what was learned.
_OWN_FOLDERS = (agit_folder.NAME, ".icn")
_SECRET_NAME = re.compile(
    r"(?:^|/)(?:[^/]*\.env|\.env[.-](?![^/]*(?:example|sample|template|dist|defaults|\.ts)$)[^/]*"
    r"|[^/]*\.(?:pem|key|p12|pfx|ppk|jks|keystore|kdbx)|id_(?:rsa|dsa|ecdsa|ed25519)(?:_sk)?"
    r"|[._]netrc|\.pypirc|\.pgpass|\.htpasswd|\.git-credentials|credentials(?:\.json)?|secrets\.(?:json|toml|ya?ml))$",
    re.IGNORECASE,
)
_KEY_FILE = re.compile(rb'\W{0,20}-----BEGIN [A-Z ]{0,20}PRIVATE KEY|\W{0,20}\{[^{]{0,400}"private_key": "-----BEGIN ')
_JUNCTION = 0xA0000003  # Windows' other kind of link to a folder


class WorkingFiles:
    def __init__(self, root: Path, is_git: bool, folder: Path) -> None:
        self.root = root
        self.folder = folder
        self._is_git = is_git
        self._git_env = {} if is_git else {"GIT_DIR": str(folder), "GIT_WORK_TREE": str(root)}

    def snapshot(self, also: Iterable[str] = ()) -> Snapshot:
        """The files that git tracks or would track, and those of `also` even if they are ignored."""
        ignored = [path.rstrip("/") for path in self._list("--others", "--ignored", "--directory")]
        # Git also lists a folder that merely holds nothing but ignored files.
        holders = {folder for path in ignored for folder in folders_of(path)}
        snapshot = Snapshot(left_out={path: IGNORED for path in ignored if path not in holders})
        snapshot.git_head = git.commit_id(self.root, "HEAD") if self._is_git else None
        listed = {path.rstrip("/") for path in self._list("--cached", "--others")}
        cache = _StatCache(self.folder)
        blocks = functools.cache(self._blocks)
        for path in sorted(listed.union(also)):
            if obstacle := self.obstacle(path, blocks):
                if self._is_repository(obstacle):
                    snapshot.left_out[obstacle] = NESTED
            elif isinstance(found := self._look(path, cache), Entry):
                snapshot.files[path] = found
            elif found:
                snapshot.left_out[path] = found
        cache.save()
        return snapshot

    def in_the_way_of(self, target: Snapshot, paths: Collection[str]) -> set[str]:
        """All that restoring could replace: what stands at its files, in their stead or where it needs a folder."""
        places = target.places(paths)
        for path in places & target.files.keys():
            place = os.path.join(self.root, path)
            if os.path.isdir(place) and not os.path.islink(place) and not self.obstacle(path):
                for folder, folders, files in os.walk(place):
                    places.update(Path(folder, name).relative_to(self.root).as_posix() for name in folders + files)
        return places

    def read(self, path: str) -> tuple[Entry, bytes] | str | None:
        """A file or link with its content, or why it is left out; None if it is absent or a plain folder."""
        place = self.root / path
        try:
            status = place.lstat()
            if stat.S_ISDIR(status.st_mode):
                return NESTED if self._is_repository(path) else None
            if stat.S_ISLNK(status.st_mode):
                mode, content = stat.S_IFLNK, os.fsencode(os.readlink(place))
            elif reason := _why_not_read(path, status):
                return reason
            else:
                mode, content = status.st_mode, place.read_bytes()
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError:
            return UNREADABLE
        if _KEY_FILE.match(content):
            return SECRET
        return Entry(blob_id(content), mode, len(content)), content

    def obstacle(self, path: str, blocks: Callable[[str], bool] | None = None) -> str | None:
        """The outermost folder of this path that is really a file, a link or another repository."""
        return next(filter(blocks or self._blocks, reversed([*folders_of(path)])), None)

    def _blocks(self, folder: str) -> bool:
        try:
            status = os.lstat(os.path.join(self.root, folder))
        except (FileNotFoundError, PermissionError):
            return False
        return not _is_plain_folder(status) or self._is_repository(folder)

    def _look(self, path: str, cache: _StatCache) -> Entry | str | None:
        try:
            status = os.lstat(os.path.join(self.root, path))
        except OSError:
            status = None
        if status and (known := cache.get(path, status)):
            return known
        found = self.read(path)
        if not isinstance(found, tuple):
            return found
        if status:
            cache.put(path, status, found[0])
        return found[0]

    def _list(self, *options: str) -> list[str]:
        paths = git.fields(self.root, "ls-files", "-z", "--exclude-standard", *options, env=self._git_env)
        return [path for path in paths if path.partition("/")[0] not in _OWN_FOLDERS]

    def _is_repository(self, folder: str) -> bool:
        """A checkout, or a bare git folder: the user's own may lie inside the root under any name."""
        place = os.path.join(self.root, folder)
        is_bare = os.path.isfile(f"{place}/HEAD") and os.path.isdir(f"{place}/refs")
        return (is_bare or os.path.lexists(f"{place}/.git")) and not os.path.islink(place)


class _StatCache:
    """Spares reading files that have not changed. A file touched within a clock tick of the scan is not cached."""

    def __init__(self, folder: Path) -> None:
        self._file = folder / "stat-cache.json"
        self._scanned_at = time.time_ns()
        self._kept: dict[str, list[str]] = {}
        try:
            self._known: dict[str, list[str]] = json.loads(self._file.read_bytes())
        except (OSError, ValueError):
            self._known = {}

    def get(self, path: str, status: os.stat_result) -> Entry | None:
        stamp, blob = self._known.get(path, ("", ""))
        if stamp != str(stamp_of(status)):
            return None
        self._kept[path] = [stamp, blob]
        return Entry(blob, status.st_mode, status.st_size)

    def put(self, path: str, status: os.stat_result, entry: Entry) -> None:
        if not entry.is_link and (stamp := settled_stamp(status, self._scanned_at)):
            self._kept[path] = [str(stamp), entry.blob]

    def save(self) -> None:
        if self._kept != self._known:
            with suppress(OSError):  # it only saves time
                self._file.write_text(json.dumps(self._kept), encoding="ascii")


def _is_plain_folder(status: os.stat_result) -> bool:
    return stat.S_ISDIR(status.st_mode) and getattr(status, "st_reparse_tag", 0) != _JUNCTION


def _why_not_read(path: str, status: os.stat_result) -> str | None:
    if not stat.S_ISREG(status.st_mode):
        return UNREADABLE
    if status.st_size > limits.CHECKPOINT_FILE_BYTES:
        return TOO_LARGE
    return SECRET if _SECRET_NAME.search(path) else None
