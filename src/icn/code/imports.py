"""What an import can mean, and the ways to find it that several languages share.

A family's `imports.py` has `locate(project, importer, spec)` and, if modules nest, `child(project, module, name)`.
Both return a `Module`, or None for what is outside the repository. They read other files only through `project`.
Where no scope rule fits, `definers(project, path, name)` lists the files that a name not bound in `path` may mean.
"""

from __future__ import annotations

import posixpath
from typing import NamedTuple

from icn.code.paths import shared_folders
from icn.code.resolution.project import Project


class Module(NamedTuple):
    path: str = ""  # a file, which need not exist
    namespace: str | None = None  # or a namespace, which any number of files add to
    names: tuple[str, ...] = ()  # the way from there to something that is no file


LOST = Module()  # should be in the repository, but was not found: its calls are matched by name


def beside(project: Project, importer: str, relative: str) -> Module | None:
    path = posixpath.normpath(posixpath.join(posixpath.dirname(importer), relative))
    return Module(path) if project.exists(path) else None


def ending_with(project: Project, importer: str, tail: str) -> list[str]:
    """The other files whose paths end so, nearest first: for a search path that only a build or a run knows."""
    tail = "/" + posixpath.normpath("/" + tail).lstrip("/")  # without its leading `../`
    paths = [path for path in project.named(posixpath.basename(tail)) if f"/{path}".endswith(tail) and path != importer]
    return sorted(paths, key=lambda path: (-shared_folders(path, importer), path.count("/")))
