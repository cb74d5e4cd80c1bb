"""`use` names a namespace, wherever its files are; `require` names a file by an expression that ends in a string."""

from __future__ import annotations

import re

from icn.code import facts as f
from icn.code.paths import is_test_path
from icn.code.resolution.imports import Module, beside, ending_with
from icn.code.resolution.project import Project

_NAMESPACE = re.compile(r"[\w\\]*")
_LAST_STRING = re.compile(r"""/?([\w./-]+\.\w+)["')\s]*$""")


def locate(project: Project, importer: str, spec: str) -> Module | None:
    if _NAMESPACE.fullmatch(spec):  # `use Store;` has no namespace to capture but the keyword
        return Module(namespace="" if spec == "use" else spec.strip("\\").replace("\\", "."))
    file = _LAST_STRING.search(spec)
    if file is None:
        return None
    return beside(project, importer, file[1]) or next(map(Module, ending_with(project, importer, file[1])), None)


def definers(project: Project, path: str, name: str) -> list[str]:
    """In the file's namespace, or else the global one. A test's stand-in for `time()` is only for tests."""
    for namespace in (*project.fact(path, f.FILE, f.NAMESPACES), ""):
        declared = project.remember(project.declaring, "php", namespace, name)
        if found := [other for other in declared if is_test_path(path) or not is_test_path(other)]:
            return found
    return []


def free_root(project: Project, path: str, name: str) -> Module | None:
    """The `Http` of `Http\\Client` is a namespace below the file's own. So, as an empty one, is an outside class."""
    namespace = next(iter(project.fact(path, f.FILE, f.NAMESPACES)), "")
    return Module(namespace=f"{namespace}.{name}".lstrip(".")) if name[:1].isupper() else None
