"""Find required files without knowing `$LOAD_PATH`. Constants are global, so a require decides no call."""

from __future__ import annotations

import posixpath
import re

from icn.code.resolution.imports import Module, beside, ending_with
from icn.code.resolution.project import Project

_LOAD_PATHS = ("", "lib", "test", "spec")


def locate(project: Project, importer: str, spec: str) -> Module | None:
    """`spec` is the whole call, since `require` and `require_relative` look in different places."""
    if not spec:
        return Module(namespace="")
    file = re.sub(r"""(?s)^[^"']*["']|(?:\.rb)?["'].*|\.rb$""", "", spec) + ".rb"
    if spec.startswith("require_relative") or file.startswith("."):
        return beside(project, importer, file)
    found = ending_with(project, importer, file)
    on_path = (path for path in found if posixpath.basename(path.removesuffix(file).rstrip("/")) in _LOAD_PATHS)
    return next(map(Module, on_path), None)
