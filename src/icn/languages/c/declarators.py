"""Find the name inside a C or C++ declarator, which nests too freely for a query: `Store *(*a::open(int))[2]`."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tree_sitter import Node

    from icn.languages.record import Captures, Source

_VARIABLES = ("parameter", "declare", "field")
_DEFINING_MACRO = re.compile(r"([A-Z][A-Z0-9_]{2,})\s*\(")
_TEST_MACRO = re.compile(r"(?:^|_)(?:TEST|SCENARIO|Test)(?:_|$)")


def refine(parsed: Source, captures: Captures) -> Captures:
    """The captures with each declarator replaced by its name; none if it does not declare what the pattern wants."""
    label = next((label for label in ("name", *_VARIABLES) if label in captures), None)
    if label is None:
        return captures
    name, function = _unwrap(captures[label][0])
    if label != "name":
        # Inside a function, `Store store(path);` makes an object, though it reads as a prototype.
        is_variable = name.type.endswith("identifier") and (function is None or "local" in captures)
        return captures | {label: [name]} if is_variable else {}
    if "definition.field" in captures:
        return captures | {"name": [name]} if function is None and name.type.endswith("identifier") else {}
    owners = []
    while name.type == "qualified_identifier" and (inner := name.child_by_field_name("name")):
        owners += name.children_by_field_name("scope")
        name, nested = _unwrap(inner)
        function = function or nested
    if name.type.startswith("template_") or name.type == "operator_cast":
        function = function or (name if name.type == "operator_cast" else None)
        name = name.children[0]
    captures = captures | {"name": [name]} | ({"owner": owners} if owners else {})
    if "definition.function" not in captures or "parameters" in captures:
        return captures if name.end_byte > name.start_byte else {}
    if function is None or parsed.text(name) in ("if", "for", "while", "switch"):
        return {}
    captures["parameters"] = function.children_by_field_name("parameters") or [name]
    if "body" in captures and (before := captures["body"][0].prev_named_sibling) and "initializer" in before.type:
        captures["body"] = [before]  # a constructor's code starts with its initializers
    return _named_by_macro(parsed, captures) or captures


def _unwrap(node: Node) -> tuple[Node, Node | None]:
    """The name, and the declarator that makes it a function rather than a pointer to one."""
    function = None
    while node.type.endswith("_declarator") and node.named_child_count and node.type != "structured_binding_declarator":
        if node.type == "function_declarator":
            function = node
        elif node.type in ("pointer_declarator", "reference_declarator"):
            function = None
        is_last = node.type != "attributed_declarator"
        node = node.child_by_field_name("declarator") or node.named_children[-1 if is_last else 0]
    return node, function


def _named_by_macro(parsed: Source, captures: Captures) -> Captures | None:
    """`TEST(Suite, Name) {`, `TEST_CASE("title") {` and `HANDLER(name) {` define what their arguments name."""
    node, arguments = captures["definition.function"][0], captures["parameters"][0].named_children
    macro = _DEFINING_MACRO.match(parsed.source[node.start_byte : node.start_byte + 80].decode(errors="replace"))
    if not (macro and arguments and captures["name"][0].start_byte == node.start_byte + 2):
        return None
    if parsed.text(arguments[0]).startswith('"'):
        return {"definition.test": [node], "name": arguments[:1], "body": captures["body"]}
    declarator = arguments[0].child_by_field_name("declarator")  # `EXPORT(int open(void)) {`
    name = _unwrap(declarator)[0] if declarator else arguments[0]
    named = {"definition.function": [node], "name": [name], "body": captures["body"]}
    if not _TEST_MACRO.search(macro[1]):
        return named
    if len(arguments) == 2:
        suite, name = arguments[::-1] if macro[1].startswith("BOOST") else arguments
        named |= {"owner": [suite], "name": [name]}
    return named | {"test": [node]}
