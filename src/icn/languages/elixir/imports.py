"""A module of Elixir is known by its full name, wherever its file is."""

from __future__ import annotations

from icn.code.resolution.imports import Module
from icn.code.resolution.project import Project


def locate(project: Project, importer: str, spec: str) -> Module | None:
    """A file declares its outermost modules, each in the namespace of its own full name."""
    parts = spec.split(".")
    for length in range(len(parts), 0, -1):
        namespace = ".".join(parts[:length])
        if project.declaring("elixir", namespace, parts[length - 1]):
            return Module(namespace=namespace, names=tuple(parts[length - 1 :]))
    return None
