"""Make the `.agit/` folder, know it again, and let one process at a time into it.

A git folder can name programs to run and files to write, so one that arrived with a clone or an archive is
never used. The proof is a random token that stands both in `.agit/` and in this machine's data folder, which
lets the checkout be moved.
"""

from __future__ import annotations

import hashlib
import os
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from icn import git
from icn.errors import IcnError
from icn.repo.folders import data_home

NAME = ".agit"
FIRST_BRANCH = "main"
LOCK_WAIT_S = 120

_TOKEN_PREFIX = "made-by-"
_LEFTOVERS = ("*.lock", "refs/**/*.lock", "packed-refs.new", "objects/pack/tmp_pack_*", "fast_import_crash_*")
_CONFIG = """\
[core]
    repositoryformatversion = 0
    bare = true
    bigFileThreshold = 2m
    compression = 1
    fsync = committed
[repack]
    writeBitmaps = false
    updateServerInfo = false
"""


@contextmanager
def entered(root: Path, is_git: bool) -> Iterator[Path]:
    """The checkout's own `.agit/`, made if need be, and cleared of what a killed process left."""
    from filelock import FileLock, Timeout  # late: the briefing only reads

    folder = root / NAME
    _register().mkdir(mode=0o700, parents=True, exist_ok=True)
    lock = _register() / f"{hashlib.sha256(os.fsencode(root)).hexdigest()[:16]}.lock"
    try:
        with FileLock(lock, timeout=LOCK_WAIT_S):
            if _is_tracked(root, is_git) or not (_is_ours(folder) or _is_blank(folder)):
                raise IcnError(
                    f"{folder} was not made by ICN on this machine (with the data folder {data_home()}), or it is "
                    "committed, so it is not used. Move it away, and out of git if it is tracked; a new one is made."
                )
            _claim(folder)
            _clear_leftovers(folder)
            if not (folder / "HEAD").exists():
                _create(folder)
            yield folder
    except Timeout as error:
        raise IcnError(f"Another agit action has been running in {root} for {LOCK_WAIT_S} s. Try again.") from error


@contextmanager
def entered_to_read(root: Path, is_git: bool) -> Iterator[Path]:
    """As `entered`. Where that takes a write that fails: the folder as it is, or an empty one for this call."""
    with ExitStack() as stack:
        try:
            folder: Path | None = stack.enter_context(entered(root, is_git))
        except OSError:
            folder = existing(root, is_git)
        if folder is None:
            folder = Path(stack.enter_context(TemporaryDirectory(ignore_cleanup_errors=True)))
            _clear_leftovers(folder)
            _create(folder)
        yield folder


def existing(root: Path, is_git: bool) -> Path | None:
    """The checkout's own `.agit/`, to read without a lock; None if there is none to trust."""
    folder = root / NAME
    return folder if _is_ours(folder) and (folder / "HEAD").exists() and not _is_tracked(root, is_git) else None


def scratch(folder: Path) -> Path:
    """Where files are built before they are renamed into place."""
    return folder / "scratch"


def _register() -> Path:
    return Path(data_home(), "data", "checkpoints")


def _is_ours(folder: Path) -> bool:
    tokens = [] if folder.is_symlink() else folder.glob(f"{_TOKEN_PREFIX}*")
    return any((_register() / token.name).exists() for token in tokens)


def _is_blank(folder: Path) -> bool:
    """Absent, or left by a process that was killed before it wrote the token."""
    if not os.path.lexists(folder):
        return True
    return folder.is_dir() and not folder.is_symlink() and set(os.listdir(folder)) <= {".gitignore"}


def _is_tracked(root: Path, is_git: bool) -> bool:
    """A pull overwrites ignored files, so a token alone does not show that the rest is still ours."""
    return is_git and bool(git.run(root, "ls-files", "--", f":(icase){NAME}", env={"GIT_LITERAL_PATHSPECS": "0"}))


def _claim(folder: Path) -> None:
    folder.mkdir(mode=0o700, exist_ok=True)
    ignore = folder / ".gitignore"
    if ignore.is_symlink() or not ignore.exists() or ignore.read_bytes() != b"*\n":
        ignore.unlink(missing_ok=True)
        ignore.write_bytes(b"*\n")
    if not _is_ours(folder):
        token = _TOKEN_PREFIX + os.urandom(16).hex()
        (_register() / token).touch()
        (folder / token).touch()


def _clear_leftovers(folder: Path) -> None:
    for pattern in _LEFTOVERS:
        for leftover in folder.glob(pattern):
            leftover.unlink(missing_ok=True)
    shutil.rmtree(scratch(folder), ignore_errors=True)
    scratch(folder).mkdir(exist_ok=True)


def _create(folder: Path) -> None:
    """The least that git takes for a repository. HEAD comes last, so it is either whole or made again."""
    (folder / "objects").mkdir(exist_ok=True)
    (folder / "refs").mkdir(exist_ok=True)
    (folder / "config").write_bytes(_CONFIG.encode())
    head = scratch(folder) / "HEAD"
    head.write_bytes(f"ref: refs/heads/{FIRST_BRANCH}\n".encode())
    head.replace(folder / "HEAD")
