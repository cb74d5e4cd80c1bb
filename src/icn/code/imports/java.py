"""An import names a package, wherever its files are."""

from __future__ import annotations

from icn.code.imports import Module
from icn.code.resolution.project import Project


def locate(project: Project, importer: str, spec: str) -> Module | None:
    return Module(namespace=spec)
