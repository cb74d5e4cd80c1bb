"""An import of Java or Kotlin names a package, wherever its files are, and perhaps classes inside it."""

from __future__ import annotations

from icn.code import facts as f
from icn.code.resolution.imports import Module
from icn.code.resolution.project import Project

_PACKAGE_ROOTS = ("java", "javax", "jakarta", "kotlin", "kotlinx", "android", "com", "org", "net")


def locate(project: Project, importer: str, spec: str) -> Module | None:
    parts = spec.replace("`", "").removesuffix(".Companion").split(".")
    first_class = next((at for at, part in enumerate(parts) if at and part[:1].isupper()), len(parts))
    return Module(namespace=".".join(parts[:first_class]), names=tuple(parts[first_class:]))


def free_root(project: Project, importer: str, name: str) -> Module | None:
    """The start of a qualified name, or a class of a library: the namespace of that name is then empty."""
    if name[:1].isupper():
        is_lost = project.named(f"{name}.java") or project.named(f"{name}.kt")
        return None if is_lost else Module(namespace=name)
    own = (package.partition(".")[0] for package in project.fact(importer, f.FILE, f.NAMESPACES))
    return Module(namespace=name) if name in _PACKAGE_ROOTS or name in own else None
