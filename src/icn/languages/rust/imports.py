"""Follow a Rust path through the tree of modules, which the files' places give, and the crates of a workspace."""

from __future__ import annotations

import posixpath
import tomllib
from typing import Any, NamedTuple

from icn.code import chains as c
from icn.code import facts as f
from icn.code.paths import shared_folders
from icn.code.resolution.imports import LOST, Module
from icn.code.resolution.project import Project

_ROOT_FILES = ("lib.rs", "main.rs")
_TARGETS = ("bin", "test", "example", "bench")


class _Workspace(NamedTuple):
    libraries: dict[str, list[str]]  # the root file of each, by the name that code uses
    roots: list[str]  # those that a manifest gives the path of
    dependencies: set[str]


def locate(project: Project, importer: str, spec: str) -> Module | None:
    first, *rest = spec.split("::")
    module = _start(project, importer, first)
    while module and module != LOST and rest and not module.names and (inner := child(project, module, rest[0])):
        module, rest = inner, rest[1:]
    return module._replace(names=(*module.names, *rest)) if module and module != LOST else module


def child(project: Project, module: Module, name: str) -> Module | None:
    if not module.path:
        return None
    if name == "super":
        return Module(_parent(project, module.path))
    owns_folder = posixpath.basename(module.path) == "mod.rs" or not _parent(project, module.path)
    stem = posixpath.join(posixpath.dirname(module.path) if owns_folder else module.path.removesuffix(".rs"), name)
    paths = (path for path in (f"{stem}.rs", f"{stem}/mod.rs") if path != module.path and project.exists(path))
    return next(map(Module, paths), None)


def free_root(project: Project, importer: str, name: str) -> Module | None:
    if name in ("crate", "super"):
        return _start(project, importer, name)
    is_outside = name in project.remember(_workspace, project).dependencies
    return _library(project, importer, name) or (Module(namespace=name) if is_outside else None)


def _start(project: Project, importer: str, name: str) -> Module | None:
    own = Module(importer)
    if name in ("self", "super", "crate"):
        return own if name == "self" else Module((_root if name == "crate" else _parent)(project, importer))
    bound = project.bound(importer, f.FILE, name) or ()
    if bound and (inner := child(project, own, name)):
        return inner
    if library := _library(project, importer, name):
        return library
    is_own_import = any(chain[0] == c.IMPORT and chain[1].partition("::")[0] == name for chain in bound)
    if name[:1].isupper() or (bound and not is_own_import):
        return Module(importer, names=(name,))
    if name in project.remember(_workspace, project).dependencies:
        return None
    # Declared inside a macro; or the path starts at the crate's root, as it did before the 2018 edition.
    return child(project, own, name) or child(project, Module(_root(project, importer)), name)


def _root(project: Project, path: str) -> str:
    while parent := _parent(project, path):
        path = parent
    return path


def _parent(project: Project, path: str) -> str:
    """The file of the module around this one; "" for the root of a crate."""
    return project.remember(_find_parent, project, path)


def _find_parent(project: Project, path: str) -> str:
    roots = project.remember(_workspace, project).roots
    if path in roots or posixpath.basename(path) in _ROOT_FILES:
        return ""
    folder, name = posixpath.split(path.removesuffix(".rs").removesuffix("/mod"))
    beside = [posixpath.join(folder, file) for file in ("mod.rs", *_ROOT_FILES)]
    candidates = [f"{folder}.rs", *beside, *(root for root in roots if posixpath.dirname(root) == folder)]
    candidates = [candidate for candidate in candidates if candidate != path and project.exists(candidate)]
    declaring = [candidate for candidate in candidates if project.bound(candidate, f.FILE, name)]
    may_be_root = posixpath.basename(folder) in ("bin", "tests", "examples", "benches") or name == "build"
    return next(iter(declaring or ([] if may_be_root else candidates)), "")


def _library(project: Project, importer: str, name: str) -> Module | None:
    paths = project.remember(_workspace, project).libraries.get(name)
    return Module(max(paths, key=lambda path: shared_folders(path, importer))) if paths else None


def _workspace(project: Project) -> _Workspace:
    workspace = _Workspace({}, [], {"std", "core", "alloc"})
    for path in project.named("Cargo.toml"):
        try:
            _add_manifest(project, workspace, posixpath.dirname(path), tomllib.loads(project.read(path)))
        except (ValueError, RecursionError, AttributeError, TypeError):
            continue  # half edited: its crate's calls are matched by name meanwhile
    return workspace


def _add_manifest(project: Project, workspace: _Workspace, folder: str, manifest: dict[str, Any]) -> None:
    library = {"name": manifest.get("package", {}).get("name"), "path": "src/lib.rs", **manifest.get("lib", {})}
    for target in (library, *(target for kind in _TARGETS for target in manifest.get(kind, ()))):
        root = posixpath.normpath(posixpath.join(folder, target.get("path", "")))
        if project.exists(root):
            workspace.roots.append(root)
            if target is library and library["name"]:
                workspace.libraries.setdefault(library["name"].replace("-", "_"), []).append(root)
    for table in (manifest, manifest.get("workspace", {}), *manifest.get("target", {}).values()):
        for kind in ("dependencies", "dev-dependencies", "build-dependencies"):
            workspace.dependencies.update(name.replace("-", "_") for name in table.get(kind, ()))
