"""An import of Dart names a file beside the importer, or one under `lib/` of a package that a pubspec.yaml names."""

from __future__ import annotations

import re

from icn.code.resolution.imports import LOST, Module, beside
from icn.code.resolution.project import Project

_PACKAGE_NAME = re.compile(r"""^name: *["']?(\w+)""", re.M)


def locate(project: Project, importer: str, spec: str) -> Module | None:
    if ":" not in spec:
        return beside(project, importer, spec) or LOST
    package, _, path = spec.removeprefix("package:").partition("/")
    pubspec = project.remember(_pubspecs, project).get(package)
    return (beside(project, pubspec, f"lib/{path}") or LOST) if pubspec else None


def _pubspecs(project: Project) -> dict[str, str]:
    return {
        name[1]: path for path in project.named("pubspec.yaml") if (name := _PACKAGE_NAME.search(project.read(path)))
    }
