"""C++, and every `.h` file: its grammar reads the headers of C as well."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from icn.code.chains import IMPORT, Chains
from icn.languages import c
from icn.languages.record import names

if TYPE_CHECKING:
    from tree_sitter import Node

    from icn.languages.record import Reader

_HOLDERS = """unique_ptr shared_ptr optional intrusive_ptr scoped_refptr make_unique make_shared static_cast
    dynamic_cast reinterpret_cast const_cast static_pointer_cast dynamic_pointer_cast"""


def _qualified(reader: Reader, node: Node) -> Chains:
    """`a::B<T>::c`, which nests to the right. `::c` starts at the global namespace."""
    steps: list[str] = []
    while node.type == "qualified_identifier":
        scope = node.child_by_field_name("scope")
        steps += [_without_arguments(reader, scope)] if scope else [IMPORT, ""]
        node = node.children[-1]
    name = _without_arguments(reader, node)
    return reader.type(node) if name in LANGUAGE.generics and node.child_count else ((*steps, name),)


def _without_arguments(reader: Reader, node: Node) -> str:
    return reader.text(node).partition("<")[0].removeprefix("template ").strip()


LANGUAGE = replace(
    c.LANGUAGE,
    name="cpp",
    grammar="cpp",
    queries=("cpp/query.scm", "c/query.scm"),
    wrappers=names("template_declaration"),
    values={
        **c.LANGUAGE.values,
        "this": ("name",),
        "new_expression": ("new", "type"),
        "compound_literal_expression": ("new", "type"),
        "class_specifier": ("inner", "name"),
        "template_type": ("generic", "name", ("arguments", 0)),
        "template_function": ("generic", "name", ("arguments", 0)),
    },
    readers={"qualified_identifier": _qualified},
    generics={
        **dict.fromkeys(_HOLDERS.split(), "first"),
        **dict.fromkeys(("vector", "list", "deque", "set", "unordered_set", "array", "span", "queue"), "sequence"),
        **dict.fromkeys(("map", "unordered_map"), "mapping"),
    },
    item_methods=names("at back front"),
    this_names=names("this"),
    builtins=c.LANGUAGE.builtins | names("std static_assert"),
    constructors=("",),
    call_method="operator()",
    lookup="implicit_this",
)
