"""Find a sourced file by the part of its path that is written out: `"$(dirname "$0")/lib/log.sh"`."""

from __future__ import annotations

import re

from icn.code.resolution.imports import Module, beside, ending_with
from icn.code.resolution.project import Project

_COMPUTED_START = re.compile(r"(?s).*(?:[)}`]|\$\w+)")


def locate(project: Project, importer: str, spec: str) -> Module | None:
    if spec.startswith(("/", "~")):
        return None
    tail = re.sub("[\"']", "", _COMPUTED_START.sub("", spec)).lstrip("/")
    for file in (f"{tail}.bash", tail) if tail else ():  # the `load` of Bats adds the suffix
        if module := beside(project, importer, file):
            return module
        if len(paths := ending_with(project, importer, file)) == 1:
            return Module(paths[0])
    return None
