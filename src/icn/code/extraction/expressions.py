"""Read syntax nodes as chains, by the shapes in the language's record."""

from __future__ import annotations

import re
from functools import cache

from tree_sitter import Node

from icn.code import chains as c
from icn.code.chains import Chain, Chains
from icn.code.parsing import ParsedFile, plain_name
from icn.languages.record import Language, Selector, Shape

_MAX_DEPTH = 40
_REMEMBERED_BYTES = 80
_REMEMBERED_DEPTH = 8
_MOST_NAMES = 50_000
_DOTTED_NAME = re.compile(rb"[\w.]+")
_QUOTED_TYPE = re.compile(r"""["'](?:(?:\w+\.)?Optional\[)?([\w.]+)(?:\[.*\])?\]?(?: *\| *None)?["']""")
_UNKNOWN: Chains = (c.UNKNOWN,)


class ExpressionReader:
    def __init__(self, parsed: ParsedFile, keys_by_end: dict[int, str]) -> None:
        """`keys_by_end` names the definition whose body ends at a byte, so that a function literal can be a value."""
        self._parsed = parsed
        self._language = parsed.language
        self._keys_by_end = keys_by_end
        self._types = {**parsed.language.values, **parsed.language.types}
        self._seen: dict[bytes, Chains] = {}
        self._seen_anywhere = _dotted_names(parsed.language)
        self._contexts_read = 0  # where the same text may mean another thing elsewhere
        self._depth = 0

    def callee(self, node: Node, depth: int = 0) -> Chains:
        """As `value`. Most callees repeat, and comparing text is cheaper than visiting nodes."""
        start, end = node.byte_range
        if end - start > _REMEMBERED_BYTES or depth > _REMEMBERED_DEPTH:
            return self._read(node, False, depth)
        text = self._parsed.source[start:end]
        chains = self._seen.get(text)
        if chains is None:
            key, contexts = (node.kind_id, text), self._contexts_read
            chains = self._seen_anywhere.get(key)
            if chains is None:
                chains = self._read(node, False, depth)
                if contexts != self._contexts_read:
                    return chains
                if _DOTTED_NAME.fullmatch(text) and len(self._seen_anywhere) < _MOST_NAMES:
                    self._seen_anywhere[key] = chains
            self._seen[text] = chains
        return chains

    def value(self, node: Node | None) -> Chains:
        return self._read(node, False, self._depth)

    def type(self, node: Node | None) -> Chains:
        return self._read(node, True, self._depth)

    def text(self, node: Node | None) -> str:
        return self._parsed.text(node) if node else ""

    def _read(self, node: Node | None, as_type: bool, depth: int) -> Chains:
        if node is None or depth > _MAX_DEPTH:
            return _UNKNOWN
        shape = (self._types if as_type else self._language.values).get(node.type)
        if shape is None:
            if reader := self._language.readers.get(node.type):
                self._contexts_read += 1
                outer, self._depth = self._depth, depth + 1
                chains = reader(self, node)
                self._depth = outer
                return chains
            self._contexts_read += 1
            key = self._keys_by_end.get(node.end_byte)
            return ((c.DEFINED, key),) if key else _UNKNOWN
        kind, depth = shape[0], depth + 1
        if kind == "name":
            text = self._parsed.text(node)
            return _UNKNOWN if as_type and text in self._language.any_types else ((text,),)
        if kind in ("member", "method"):
            return self._member(node, shape, as_type, depth)
        if kind == "builtin":
            return (c.BUILTIN,)
        if kind == "nothing":
            return (c.NOTHING,)
        if kind == "path":
            return (tuple(plain_name(self._parsed.text(node)).split(".")),)
        if kind == "quoted":
            match = _QUOTED_TYPE.fullmatch(self._parsed.text(node))
            return (tuple(match[1].split(".")),) if match else _UNKNOWN
        if kind == "either":
            options = [select(node, selector) for selector in shape[1:]] or named_children(node)
            return c.union([chain for option in options for chain in self._read(option, as_type, depth)])
        if kind == "generic":
            return self._generic(node, shape, depth)
        return self._unary(node, shape, as_type, depth)

    def _member(self, node: Node, shape: Shape, as_type: bool, depth: int) -> Chains:
        _, *parts = shape
        receiver, name = select(node, parts[0]), select(node, parts[1])
        if name is None:
            return _UNKNOWN
        text = self._parsed.text(name)
        if as_type and text in self._language.any_types:
            return _UNKNOWN
        steps: Chain = (text if text.isidentifier() else plain_name(text) or text,)
        if shape[0] == "method":
            steps += (c.CALL,)
        if receiver is None:
            return (steps,)
        chains = self._read(receiver, as_type, depth)
        if len(chains) == 1 and len(chains[0]) + 2 >= c.MAX_STEPS:
            chains = _UNKNOWN
        return c.extend(chains, steps)

    def _unary(self, node: Node, shape: Shape, as_type: bool, depth: int) -> Chains:
        kind, *parts = shape
        operand = select(node, parts[0])
        if kind == "inner":
            return self._read(operand, as_type, depth)
        if kind == "index":
            return c.extend(self._read(operand, False, depth), (c.INDEX,))
        if kind == "call":
            callee = _UNKNOWN if operand is None else self.callee(operand, depth)
            if len(callee) == 1 and len(callee[0]) == 1 and callee[0][0] in self._language.import_functions:
                module = select(node, (-1, 0))
                return ((c.IMPORT, unquote(self._parsed.text(module))),) if module else _UNKNOWN
            if len(callee) == 1 and ".".join(callee[0]) in self._language.cast_functions:
                return c.instances(self._read(select(node, (-1, 0)), True, depth))
            return c.extend(callee, (c.CALL,))
        types = self._read(operand, True, depth)
        if kind == "new":
            return c.extend(types, (c.NEW,))
        if kind == "instance":
            return c.instances(types)
        return c.extend(c.instances(types), (c.SEQUENCE if kind == "sequence" else c.MAPPING,))

    def _generic(self, node: Node, shape: Shape, depth: int) -> Chains:
        _, *parts = shape
        base = self._read(select(node, parts[0]), True, depth)
        role = self._language.generics.get(base[0][-1]) if base else None
        argument = select(node, parts[1])
        if role is None or argument is None:
            return base
        arguments = [argument]
        while role in ("either", "mapping") and (argument := argument.next_named_sibling):
            arguments.append(argument)
        if role == "either":
            return c.union([chain for option in arguments for chain in self._read(option, True, depth)])
        types = self._read(arguments[-1], True, depth)
        if role == "first":
            return types
        if role == "class":
            return c.extend(types, (c.CLASS,))
        return c.extend(c.instances(types), (c.SEQUENCE if role == "sequence" else c.MAPPING,))


@cache
def _dotted_names(language: Language) -> dict[tuple[int, bytes], Chains]:
    """By the kind of node and its text. They read the same in every file."""
    return {}


def select(node: Node, selector: Selector) -> Node | None:
    if isinstance(selector, str):
        return node.child_by_field_name(selector)
    if isinstance(selector, int):
        children = named_children(node)
        return children[selector] if -len(children) <= selector < len(children) else None
    for step in selector:
        child = select(node, step)
        if child is None:
            return None
        node = child
    return node


def unquote(text: str) -> str:
    return text.strip("\"'`<>")


def named_children(node: Node) -> list[Node]:
    return [child for child in node.named_children if not child.is_extra]
