"""The files of a target see one another without imports, and a package keeps each target in `Sources/NAME`."""

from __future__ import annotations

import re

from icn.code.paths import is_test_path
from icn.code.resolution.imports import Module
from icn.code.resolution.project import Project

_OWN_TARGET = re.compile(r'\.(?:target|executableTarget|macro)\(\s*name:\s*"([^"]+)"')
_TARGET = re.compile(r"(?:.*/)?(?:Sources|Tests)/[^/]+/")


def locate(project: Project, importer: str, spec: str) -> Module | None:
    """All targets share one namespace, so an import leads to the files of other targets that are used."""
    return Module(namespace="") if spec in _OWN_TARGET.findall(project.read("Package.swift")) else None


def definers(project: Project, path: str, name: str) -> list[str]:
    """The files of its own target that declare the name, or else those of any other."""
    paths = project.remember(project.declaring, "swift", "", name)
    target = _TARGET.match(path)
    own = [other for other in paths if target and other.startswith(target[0])]
    return own or [other for other in paths if is_test_path(path) or not is_test_path(other)]
