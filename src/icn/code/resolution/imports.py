"""What an import can mean, and the ways to find it that several languages share."""

from __future__ import annotations

import posixpath
from collections.abc import Callable
from importlib import import_module
from typing import NamedTuple

from icn.code.paths import shared_folders
from icn.code.resolution.project import Project


class Module(NamedTuple):
    path: str = ""  # a file, which need not exist
    namespace: str | None = None  # or a namespace, which any number of files add to
    names: tuple[str, ...] = ()  # the way from there to something that is no file


LOST = Module()  # should be in the repository, but was not found: its calls are matched by name


class ImportRules(NamedTuple):
    """The functions of a family's `imports.py`, of which only `locate` is needed.

    They read other files only through the project, and give None for what is outside the repository.
    """

    locate: Callable[[Project, str, str], Module | None]  # given the importer, and the module as it is spelt
    child: Callable[[Project, Module, str], Module | None] | None = None  # where modules nest
    # Given a file and a name that it does not bind: the files that may define it, where no scope rule fits; and the
    # module that it names, if nothing defines it.
    definers: Callable[[Project, str, str], list[str]] | None = None
    free_root: Callable[[Project, str, str], Module | None] | None = None
    shares_with: Callable[[str, str], bool] | None = None  # whether what one file opens for all reaches another

    @classmethod
    def of(cls, family: str) -> ImportRules:
        defined = vars(import_module(f"icn.languages.{family}.imports"))
        return cls(**{name: defined[name] for name in cls._fields if name in defined})


def beside(project: Project, importer: str, relative: str) -> Module | None:
    path = posixpath.normpath(posixpath.join(posixpath.dirname(importer), relative))
    return Module(path) if project.exists(path) else None


def ending_with(project: Project, importer: str, tail: str) -> list[str]:
    """The other files whose paths end so, nearest first: for a search path that only a build or a run knows."""
    tail = "/" + posixpath.normpath("/" + tail).lstrip("/")  # without its leading `../`
    paths = [path for path in project.named(posixpath.basename(tail)) if f"/{path}".endswith(tail) and path != importer]
    return sorted(paths, key=lambda path: (-shared_folders(path, importer), path.count("/")))
