"""`require("shop.store")` is the nearest `shop/store.lua` or `shop/store/init.lua`: only a run knows `package.path`."""

from __future__ import annotations

from icn.code.resolution.imports import Module, ending_with
from icn.code.resolution.project import Project


def locate(project: Project, importer: str, spec: str) -> Module | None:
    stem = spec.replace(".", "/")
    found = ending_with(project, importer, f"{stem}.lua") or ending_with(project, importer, f"{stem}/init.lua")
    return Module(found[0]) if found else None
