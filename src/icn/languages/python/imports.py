"""Find Python modules without running anything, and so without knowing `sys.path`."""

from __future__ import annotations

import posixpath
import sys

from icn.code.resolution.imports import LOST, Module
from icn.code.resolution.project import Project

_PACKAGE = "__init__.py"


def locate(project: Project, importer: str, spec: str) -> Module | None:
    return project.remember(_locate, project, importer.rpartition("/")[0], spec)


def _locate(project: Project, folder: str, spec: str) -> Module | None:
    names = spec.lstrip(".")
    parts = names.split(".") if names else []
    module: Module | None
    if dots := len(spec) - len(names):
        module = Module(posixpath.normpath(posixpath.join(folder, "../" * (dots - 1), _PACKAGE)))
    else:
        module = project.remember(_top_level, project, folder, parts.pop(0)) if parts else None
    for part in parts:
        module = module and child(project, module, part)
    return module or (LOST if dots else None)


def child(project: Project, module: Module, name: str) -> Module | None:
    folder, _, file = module.path.rpartition("/")
    return project.remember(_inside, project, folder, name) if file in (_PACKAGE, _PACKAGE + "i") else None


def _inside(project: Project, folder: str, name: str) -> Module | None:
    return _module(project, folder, name) or _namespace_package(project, folder, name)


def _top_level(project: Project, folder: str, name: str) -> Module | None:
    roots = project.remember(_roots, project, folder)
    if name in sys.stdlib_module_names:  # only a file beside a script, or at the root, hides the standard library
        return next(filter(None, (_module(project, root, name) for root in roots if root in (folder, ""))), None)
    for find in (_module, _namespace_package):
        for root in roots:
            if module := find(project, root, name):
                return module
        if find is _module and (installed := project.remember(_packages, project).get(name)):
            # Another project of a monorepo: the nearest, if there are several.
            return Module(
                max(installed, key=lambda path: posixpath.commonpath([f"top/{path}", f"top/{folder}"]).count("/"))
            )
    return None


def _roots(project: Project, folder: str) -> list[str]:
    """The folders above that are not packages, nearest first, each with its `src`."""
    roots = []
    while True:
        if not folder or not project.exists(posixpath.join(folder, _PACKAGE)):
            roots += [folder, posixpath.join(folder, "src")]
        if not folder:
            return roots
        folder = posixpath.dirname(folder)


def _packages(project: Project) -> dict[str, list[str]]:
    """The packages beside, or in the `src` or `lib` of, each project file."""
    projects = {posixpath.dirname(path) for name in ("pyproject.toml", "setup.py") for path in project.named(name)}
    roots = {posixpath.join(folder, source).rstrip("/") for folder in projects | {""} for source in ("", "src", "lib")}
    packages: dict[str, list[str]] = {}
    for path in project.named(_PACKAGE):
        root, name = posixpath.split(posixpath.dirname(path))
        if root in roots:
            packages.setdefault(name, []).append(path)
    return packages


def _module(project: Project, folder: str, name: str) -> Module | None:
    stem = posixpath.join(folder, name)
    paths = (f"{stem}/{_PACKAGE}", f"{stem}.py", f"{stem}/{_PACKAGE}i", f"{stem}.pyi")
    return next((Module(path) for path in paths if project.exists(path)), None)


def _namespace_package(project: Project, folder: str, name: str) -> Module | None:
    stem = posixpath.join(folder, name)
    return Module(f"{stem}/{_PACKAGE}") if project.is_folder(stem) else None
