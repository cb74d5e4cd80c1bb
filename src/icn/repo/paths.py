"""Paths that users and files give, kept inside their root; and writing a file whole or not at all."""

from __future__ import annotations

import os
from pathlib import Path

from icn.errors import IcnError


def inside(root: Path, path: str) -> str:
    """`path` relative to the root, with forward slashes; "." for the root. It need not exist.

    The last part may be a link, and is not followed. A link on the way must stay inside the root.
    """
    if "\0" in path:
        raise IcnError(f"{path!r} is not a path: it holds a NUL character.")
    absolute = Path(os.path.normpath(root / path.replace("\\", "/")))
    if os.path.realpath(absolute) == str(root):
        return "."
    real = Path(os.path.realpath(absolute.parent), absolute.name)
    if not real.is_relative_to(root):
        raise IcnError(f"{path!r} leads outside the repository at {root}. Give a path inside it.")
    return real.relative_to(root).as_posix()


def refuse_link_out(root: Path, path: Path) -> None:
    """Before writing a file: a repository may have a link in its place, to any file of the user's or of git's."""
    named, real = Path(os.path.abspath(path)), Path(os.path.realpath(path))
    if named == real or not named.is_relative_to(root):
        return
    if not real.is_relative_to(root) or ".git" in map(str.lower, real.relative_to(root).parts):
        raise IcnError(f"{path} is a link that leads out of the repository, to {real}, so it was left alone.")


def rewrite(path: Path, content: bytes, new_mode: int = 0o600) -> None:
    """A user's file, whole or not at all. It keeps its mode, and a link to it stays a link."""
    real = Path(os.path.realpath(path))
    real.parent.mkdir(parents=True, exist_ok=True)
    write_whole(real, content, real.stat().st_mode & 0o7777 if real.exists() else new_mode)


def write_whole(path: Path, content: bytes, mode: int = 0o600) -> None:
    """Readers, and a crash, see either the old file or the new one."""
    import tempfile  # late: a call that only reads has no use for it

    descriptor, partial = tempfile.mkstemp(dir=path.parent, prefix=".", suffix=".partial")
    try:
        with open(descriptor, "wb") as file:
            file.write(content)
            file.flush()
            os.fsync(descriptor)
        os.chmod(partial, mode)
        os.replace(partial, path)
    finally:
        Path(partial).unlink(missing_ok=True)
