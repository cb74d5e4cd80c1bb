"""Readers that several languages share: for expressions whose syntax gives their type away, and for qualified names."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING

from icn.code import chains as c

if TYPE_CHECKING:
    from tree_sitter import Node

    from icn.languages.record import NodeReader, Reader

UNKNOWN: c.Chains = (c.UNKNOWN,)


def literals(types: Mapping[str, str]) -> dict[str, NodeReader]:
    """From the name of a built-in type to the nodes that are its literals."""
    return {node: _constantly(instance_of(name)) for name, nodes in types.items() for node in nodes.split()}


def instance_of(builtin: str) -> c.Chains:
    return ((c.IMPORT, builtin, c.INSTANCE),)


def primitive(read: Reader, node: Node) -> c.Chains:
    return ((c.IMPORT, read.text(node)),)


def integer(plain: str, long: str) -> NodeReader:
    return lambda read, node: instance_of(long if read.text(node)[-1] in "lL" else plain)


def real(plain: str, short: str) -> NodeReader:
    return lambda read, node: instance_of(short if read.text(node)[-1] in "fF" else plain)


def concatenation(string: str) -> NodeReader:
    def reader(read: Reader, node: Node) -> c.Chains:
        left, operator, right = map(node.child_by_field_name, ("left", "operator", "right"))
        if read.text(operator) == "??":
            return c.union([*read.value(left), *read.value(right)])
        is_text = read.text(operator) == "+" and instance_of(string) in (read.value(left), read.value(right))
        return instance_of(string) if is_text else UNKNOWN

    return reader


def tuple_of(items: list[c.Chains]) -> c.Chains:
    return c.union([chain for item, place in zip(items, c.PLACES, strict=False) for chain in c.extend(item, (place,))])


def rooted_path(read: Reader, node: Node) -> c.Chains:
    return rooted(read.text(node))


def rooted(name: str) -> c.Chains:
    """A name that may start at the global namespace, past any nearer one: `::Store`, `\\Shop\\Store`.

    The family's `locate` gives the global namespace for an empty module.
    """
    steps = re.split(r"\s*(?:::|\\)\s*", name)
    return ((*steps,) if steps[0] else (c.IMPORT, *steps),)


def _constantly(chains: c.Chains) -> NodeReader:
    return lambda _read, _node: chains
