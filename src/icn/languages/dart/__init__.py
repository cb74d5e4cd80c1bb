"""Dart. Its grammar puts a function's body beside its signature, and the steps of `a.b().c` side by side."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from icn.code import chains as c
from icn.languages.details import holding
from icn.languages.record import Language, names
from icn.languages.syntax import IN_CLASS, PARENTHESES, Syntax

if TYPE_CHECKING:
    from tree_sitter import Node

    from icn.languages.record import Reader

_STEPS = names(
    "selector unconditional_assignable_selector conditional_assignable_selector cascade_selector argument_part"
)
_LITERALS = """string_literal decimal_integer_literal decimal_floating_point_literal list_literal set_or_map_literal
    true false"""
_DECLARATIONS = "initialized_variable_definition initialized_identifier static_final_declaration for_loop_parts"
_BUILTINS = """DateTime Duration Exception Future List Map Object RegExp Set Stream String StringBuffer Uri bool double
    expect group identical int num print setUp tearDown test testWidgets"""


def _mask(source: bytes) -> bytes:
    """The grammar is older than `library;` with no name."""
    return re.sub(rb"(?m)^library;", b" " * 8, source)


def _selected(read: Reader, last: Node) -> c.Chains:
    """The expression that ends with this step."""
    steps: list[str] = []
    node: Node | None = last
    while node and (node.type in _STEPS or node.is_extra) and len(steps) < c.MAX_STEPS:
        steps[:0] = _step(read, node)
        node = _cascaded(node) if node.type == "cascade_selector" else node.prev_named_sibling
    return c.extend(read.value(node), tuple(steps)) if len(steps) < c.MAX_STEPS else (c.UNKNOWN,)


def _step(read: Reader, node: Node) -> list[str]:
    while node.type in _STEPS and node.type != "argument_part" and node.named_child_count:
        node = node.named_children[-1]
    if node.type == "identifier":
        return [read.text(node)]
    return {"argument_part": [c.CALL], "index_selector": [c.INDEX]}.get(node.type, [])


def _cascaded(selector: Node) -> Node | None:
    """What all the `..` of a cascade work on."""
    node = selector.parent
    while node and (node.type == "cascade_section" or node.is_extra):
        node = node.prev_named_sibling
    return node


def _made(read: Reader, node: Node) -> c.Chains:
    """`new Store()`, `const Store.empty()`."""
    path = tuple(read.text(part) for part in node.named_children if part.type.endswith("identifier"))
    return ((*path, c.CALL),) if path else (c.UNKNOWN,)


def _type(read: Reader, node: Node) -> c.Chains:
    name, after = read.text(node), node.next_named_sibling
    if after and after.type == "type_identifier" and (dot := node.next_sibling) and dot.type == ".":
        return ((name, read.text(after)),)
    if not (after and after.type == "type_arguments" and name in LANGUAGE.generics):
        return (c.UNKNOWN,) if name in LANGUAGE.any_types else ((name,),)
    arguments = [part for part in after.named_children if part.type == "type_identifier"]
    item = read.type(arguments[-1] if arguments else None)
    role = LANGUAGE.generics[name]
    return item if role == "first" else c.extend(c.instances(item), (c.SEQUENCE if role == "sequence" else c.MAPPING,))


_SYNTAX = Syntax(
    noise=PARENTHESES,
    transparent="parenthesized_expression",
    strings="string_literal",
    interpolations=("template_substitution",),
    escapes="same in all quotes",
    details={"parenthesized_expression": holding("conditional_assignable_selector", "cascade_selector")},
    file_directives=r"// *@dart *=",
    accessors=r"\s*(?:[@\w]+\s+)*set\s+\w",
    protocol_names="main|call|toString|toJson|noSuchMethod",
    visibility_names="_",
    variables="identifier identifier_dollar_escaped",
    members="label>identifier cascade_selector>identifier .key",
    pinning="optional_formal_parameters constructor_param",  # a named parameter is the callers' too
    functions="function_body function_expression",
    headers="function_signature setter_signature constructor_signature factory_constructor_signature",
    blocks="block for_statement",
    classes="class_body",
    binders="initialized_variable_definition.name for_loop_parts.name "
    "formal_parameter.name formal_parameter>identifier",
    in_sight="from its name",
    frames=(IN_CLASS, ("", ";"), ("class _ {\n", ";\n}"), ("enum _ {\n", "\n}")),
)

LANGUAGE = Language(
    name="dart",
    family="dart",
    grammar="dart",
    queries=("dart/query.scm",),
    syntax=_SYNTAX,
    mask=_mask,
    wrappers=names("declaration static_final_declaration_list initialized_identifier_list"),
    attributes=names(
        "annotation const_builtin final_builtin inferred_type nullable_type type_arguments type_identifier "
        "function_signature method_signature getter_signature setter_signature"
    ),
    marks={
        "deprecated": r"(?m)^\s*@[Dd]eprecated\b",
        "static": r"(?m)^\s*static ",
        "property": r"\bget \w+\s*(?:async\s*)?$",
        "secondary": r"\bset \w+\(",
    },
    values={
        **dict.fromkeys(("identifier", "this", "super"), ("name",)),
        **dict.fromkeys(("parenthesized_expression", "await_expression", "unary_expression"), ("inner", -1)),
        **dict.fromkeys(_DECLARATIONS.split(), ("inner", -1)),  # the last step of its value
        "null_literal": ("nothing",),
        **dict.fromkeys(_LITERALS.split(), ("builtin",)),
    },
    readers={
        **dict.fromkeys(_STEPS, _selected),
        **dict.fromkeys(("new_expression", "const_object_expression", "constructor_invocation"), _made),
        "type_identifier": _type,
    },
    generics={
        **dict.fromkeys(("Future", "FutureOr"), "first"),
        **dict.fromkeys(("List", "Set", "Iterable", "Stream"), "sequence"),
        "Map": "mapping",
    },
    item_methods=names("elementAt firstWhere lastWhere removeAt removeLast"),
    view_methods=names("skip take toList toSet where"),
    this_names=names("this"),
    super_names=names("super"),
    builtins=names(_BUILTINS),
    any_types=names("dynamic Object"),
    constructors=("",),
    call_method="call",
    lookup="implicit_this",
    extends_outside=True,
)
