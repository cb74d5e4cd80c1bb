"""A function's decorators, and the wrappers that a decorator puts around what it is given.

Without them a wrapper would seem to have no callers, though every call of what it wraps runs it.
"""

from __future__ import annotations

import re

from icn.code import facts as f
from icn.code.extraction.bindings import BoundFile


def publish_decorators(file: BoundFile, interface: f.Interface) -> None:
    for captures in file.matches["decorator"]:
        node = captures["decorator"][0]
        scope = file.scopes.at(node.start_byte)
        if scope.kind == "function" and scope.key:
            chains = file.scopes.bind(file.reader.callee(node), scope, node.start_byte)
            interface[scope.key, f.DECORATORS] = interface.get((scope.key, f.DECORATORS), ()) + chains


def publish_wrappers(file: BoundFile, interface: f.Interface) -> None:
    """A wrapper is an inner function that calls a parameter of the function around it."""
    for scope in file.defined:
        around = scope.parent.nearest("function", "class") if scope.parent else scope
        if scope.kind != "function" or around.kind != "function":
            continue
        body = file.parsed.source[scope.body_start : scope.end].decode(errors="replace")
        parameters = {name for name, bindings in around.bindings.items() if bindings[0].effective == around.start}
        if not parameters.difference(scope.bindings).isdisjoint(re.findall(r"(?<![\w.])(\w+)\(", body)):
            for outer in around.outward():  # `@retry(3)` names the function that makes the decorator
                if outer.kind == "function" and outer.key:
                    interface[outer.key, f.WRAPPERS] = (*interface.get((outer.key, f.WRAPPERS), ()), scope.key)
