"""A Go import names a folder: the rest of its path, below the `go.mod` of the module that it starts with."""

from __future__ import annotations

import posixpath
import re

from icn.code.paths import shared_folders
from icn.code.resolution.imports import LOST, Module
from icn.code.resolution.project import Project

_MODULE = re.compile(r'^\s*module\s+"?([^\s"]+)', re.M)


def locate(project: Project, importer: str, spec: str) -> Module | None:
    path = spec.partition("::")[0]
    modules = project.remember(_modules, project)
    if path.startswith("."):
        return _package(project, posixpath.join(posixpath.dirname(importer), path)) or LOST
    holders = [(name, folder) for name, folder in modules if f"{path}/".startswith(f"{name}/")]
    if holders:
        name, folder = max(holders, key=lambda held: (len(held[0]), shared_folders(held[1] + "/", importer)))
        return _package(project, posixpath.join(folder, path[len(name) + 1 :])) or LOST
    host, *parts = path.split("/")
    if modules or "." not in host:
        return None
    # Older than modules: the repository is `host/owner/name`, wherever it was cloned.
    return _package(project, "/".join(parts[2:])) if parts[2:] else None


def _modules(project: Project) -> list[tuple[str, str]]:
    found = ((_MODULE.search(project.read(path)), posixpath.dirname(path)) for path in project.named("go.mod"))
    return [(match[1], folder) for match, folder in found if match]


def _package(project: Project, folder: str) -> Module | None:
    folder = posixpath.normpath(folder)
    folder = "" if folder == "." else folder
    return Module(namespace=folder) if project.is_folder(folder) else None
