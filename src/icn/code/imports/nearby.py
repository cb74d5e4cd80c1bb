"""Find the file that a path names, where the search path is set by a build or at run time and so is not known."""

from __future__ import annotations

import posixpath

from icn.code.imports import Module
from icn.code.paths import shared_folders
from icn.code.resolution.project import Project


def beside(project: Project, importer: str, relative: str) -> Module | None:
    path = posixpath.normpath(posixpath.join(posixpath.dirname(importer), relative))
    return Module(path) if project.exists(path) else None


def ending_with(project: Project, importer: str, tail: str) -> list[str]:
    """The other files whose paths end so, nearest first."""
    tail = "/" + posixpath.normpath("/" + tail).lstrip("/")  # without its leading `../`
    paths = [path for path in project.named(posixpath.basename(tail)) if f"/{path}".endswith(tail) and path != importer]
    return sorted(paths, key=lambda path: (-shared_folders(path, importer), path.count("/")))
