"""Readers that the statically typed languages share, for expressions whose type their syntax gives away."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

from icn.code import chains as c

if TYPE_CHECKING:
    from tree_sitter import Node

    from icn.code.extraction.expressions import ExpressionReader

Reader = Callable[["ExpressionReader", "Node"], c.Chains]

UNKNOWN: c.Chains = (c.UNKNOWN,)


def literals(types: Mapping[str, str]) -> dict[str, Reader]:
    """From the name of a built-in type to the nodes that are its literals."""
    return {node: _constantly(instance_of(name)) for name, nodes in types.items() for node in nodes.split()}


def instance_of(builtin: str) -> c.Chains:
    return ((c.IMPORT, builtin, c.INSTANCE),)


def primitive(read: ExpressionReader, node: Node) -> c.Chains:
    return ((c.IMPORT, read.text(node)),)


def integer(plain: str, long: str) -> Reader:
    return lambda read, node: instance_of(long if read.text(node)[-1] in "lL" else plain)


def real(plain: str, short: str) -> Reader:
    return lambda read, node: instance_of(short if read.text(node)[-1] in "fF" else plain)


def concatenation(string: str) -> Reader:
    def reader(read: ExpressionReader, node: Node) -> c.Chains:
        left, operator, right = map(node.child_by_field_name, ("left", "operator", "right"))
        if read.text(operator) == "??":
            return c.union([*read.value(left), *read.value(right)])
        is_text = read.text(operator) == "+" and instance_of(string) in (read.value(left), read.value(right))
        return instance_of(string) if is_text else UNKNOWN

    return reader


def tuple_of(items: list[c.Chains]) -> c.Chains:
    return c.union([chain for item, place in zip(items, c.PLACES, strict=False) for chain in c.extend(item, (place,))])


def _constantly(chains: c.Chains) -> Reader:
    return lambda _read, _node: chains
