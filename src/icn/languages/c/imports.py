"""Find included files without knowing the build, and link a name as the compiler and the linker would.

A static function, a macro and a type are seen only through includes. Any other function is seen from everywhere,
so one with a definition for each platform is an uncertain call of each, unless one is in a nearer folder.
"""

from __future__ import annotations

import re

from icn.code import facts as f
from icn.code.paths import is_test_path, shared_folders
from icn.code.resolution.imports import LOST, Module, beside, ending_with
from icn.code.resolution.project import Project
from icn.languages.record import names

_NAMESPACE = re.compile(r"[\w:\s]*")
_HEADERS = (".h", ".hh", ".hpp", ".hxx", ".h++", ".inl", ".ipp", ".tpp")
_ANONYMOUS = "namespace"  # the name that the query gives to one that has none
_SYSTEM_HEADERS = names("assert.h errno.h limits.h math.h signal.h stdint.h stdio.h stdlib.h string.h time.h")


def locate(project: Project, importer: str, spec: str) -> Module | None:
    if _NAMESPACE.fullmatch(spec):
        name = "".join(spec.split()).strip(":").replace("::", ".")
        return free_root(project, importer, name) if name else Module(namespace="")
    if module := beside(project, importer, spec):
        return module
    return None if spec in _SYSTEM_HEADERS else next(map(Module, ending_with(project, importer, spec)), None)


def child(project: Project, module: Module, name: str) -> Module | None:
    """Only reached for a name that the namespace does not declare, and then a call of it counts as unresolved."""
    if not module.namespace:
        return None  # `::close` is the system's
    inner = f"{module.namespace}.{name}"
    return Module(namespace=inner) if project.declaring("c", f.NAMESPACES.name, inner) else LOST


def free_root(project: Project, path: str, name: str) -> Module | None:
    spaces = (f"{outer}.{name}".lstrip(".") for outer in project.remember(_enclosing, project, path))
    return next((Module(namespace=space) for space in spaces if project.declaring("c", f.NAMESPACES.name, space)), None)


def definers(project: Project, path: str, name: str) -> list[str]:
    for namespace in project.remember(_namespaces, project, path):
        declared = project.remember(project.declaring, "c", namespace, name)
        private = project.remember(project.declaring, "c", f.PRIVATE, name)
        if not (declared or private):
            continue
        included = project.remember(_included, project, path)
        seen = [other for other in (*private, *declared) if other in included]
        others = [other for other in declared if is_test_path(path) or not is_test_path(other)]
        linked = [other for other in others if not other.endswith(_HEADERS) and _is_linked(project, other, name)]
        if linked and not is_test_path(path):  # `unix/tcp.c` is built with `unix/core.c`, not with `win/core.c`
            nearest = max(shared_folders(other, path) for other in linked)
            linked = [other for other in linked if shared_folders(other, path) == nearest]
        if found := seen + linked or [other for other in others if other.endswith(_HEADERS)]:
            return list(dict.fromkeys(found))
    return []


def _is_linked(project: Project, path: str, name: str) -> bool:
    """A function is, and a class of Objective-C."""
    symbol, is_objc = project.symbol(path, name), path.endswith((".m", ".mm"))
    return symbol is not None and (symbol.kind in ("function", "test") or (symbol.kind == "class" and is_objc))


def _enclosing(project: Project, path: str) -> list[str]:
    """The namespaces that the file's code is in, innermost first."""
    spaces = {""}
    for namespace in project.fact(path, f.FILE, f.NAMESPACES):
        parts = [part for part in namespace.split(".") if part != _ANONYMOUS]
        spaces.update(".".join(parts[:depth]) for depth in range(1, len(parts) + 1))
    return sorted(spaces, key=lambda space: (not space, -space.count("."), space))


def _namespaces(project: Project, path: str) -> list[str]:
    used = [module.namespace for module in project.remember(_opened, project, path) if module.namespace]
    return [*project.remember(_enclosing, project, path), *used]


def _opened(project: Project, path: str) -> list[Module]:
    modules = (locate(project, path, chain[1]) for chain in project.fact(path, f.FILE, f.EVERYTHING))
    return [module for module in modules if module]


def _included(project: Project, path: str) -> set[str]:
    """Directly or through others."""
    found, pending = {path}, [path]
    while pending:
        paths = {module.path for module in project.remember(_opened, project, pending.pop()) if module.path} - found
        found |= paths
        pending += paths
    return found
