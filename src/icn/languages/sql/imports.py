"""SQL has no imports: what one file creates, all see."""

from __future__ import annotations

from icn.code.resolution.imports import Module
from icn.code.resolution.project import Project


def locate(project: Project, importer: str, spec: str) -> Module | None:
    return None
