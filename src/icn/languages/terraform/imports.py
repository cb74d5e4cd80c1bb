"""The `source` of a module block leads to the `main.tf` of that folder."""

from __future__ import annotations

from icn.code.resolution.imports import Module, beside
from icn.code.resolution.project import Project


def locate(project: Project, importer: str, spec: str) -> Module | None:
    return beside(project, importer, f"{spec}/main.tf") if spec.startswith(".") else None
