"""A `using` names a namespace, wherever its files are, or a class inside one."""

from __future__ import annotations

import posixpath

from icn.code import facts as f
from icn.code.resolution.imports import Module
from icn.code.resolution.project import Project


def locate(project: Project, importer: str, spec: str) -> Module | None:
    first, *rest = spec.removeprefix("global::").partition("<")[0].split(".")
    return Module(namespace=_inner_namespace(project, importer, first) or first, names=tuple(rest))


def free_root(project: Project, importer: str, name: str) -> Module | None:
    """The start of a qualified name, or a class of a library: the namespace of that name is then empty."""
    if inner := _inner_namespace(project, importer, name):
        return Module(namespace=inner)
    return Module(namespace=name) if name[:1].isupper() and not project.named(f"{name}.cs") else None


def shares_with(declarer: str, path: str) -> bool:
    """Whether a `global using` reaches a file. It is taken to stand at the top of its project, or in `Properties`."""
    folder = posixpath.dirname(declarer).removesuffix("Properties").rstrip("/")
    return not folder or path.startswith(f"{folder}/")


def _inner_namespace(project: Project, importer: str, name: str) -> str:
    """Code in `Shop.Orders` may call `Shop.Stores` just `Stores`."""
    for namespace in project.fact(importer, f.FILE, f.NAMESPACES):
        parts = namespace.split(".") if namespace else []
        for depth in range(len(parts), -1, -1):
            candidate = ".".join([*parts[:depth], name])
            if project.declaring("csharp", f.NAMESPACES.name, candidate):
                return candidate
    return ""
