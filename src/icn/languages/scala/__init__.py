"""Scala 2 and 3. It shares its packages with Java and Kotlin, and an object is one class with its companion."""

from __future__ import annotations

from typing import TYPE_CHECKING

from icn.languages.details import holding
from icn.languages.record import ByCount, Language, names
from icn.languages.syntax import PARENTHESES, PROTOCOL_NAMES, Syntax

if TYPE_CHECKING:
    from tree_sitter import Node

_BUILTINS = """Array Either Future Left List Map None Option Right Seq Set Some Try Vector assert describe it println
    require test"""
_LITERALS = "string interpolated_string_expression integer_literal floating_point_literal boolean_literal"


def _imported(last: Node) -> str:
    """The path that ends with this name. The grammar has no node for it."""
    steps = [last]
    while (dot := steps[0].prev_sibling) and dot.type == "." and dot.prev_sibling:
        steps.insert(0, dot.prev_sibling)
    return ".".join((step.text or b"").decode(errors="replace") for step in steps).removeprefix("_root_.")


_SYNTAX = Syntax(
    noise=f"{PARENTHESES} block>;",
    transparent="parenthesized_expression",
    leaders="indented_block",
    details={"parenthesized_expression": holding("wildcard")},
    file_directives=r"//> using ",
    verbatim="interpolated_string",
    protocol_names=f"{PROTOCOL_NAMES}|apply|unapply(?:Seq)?|update|map|flatMap|withFilter|foreach",
    members="arguments/assignment_expression.left infix_expression.operator",
    pinning="stable_identifier",
    never_local="[A-Z`]|this$|super$",
    functions="function_definition lambda_expression",
    blocks="block indented_block case_clause for_expression",
    classes="template_body",
    binders="parameter.name val_definition.pattern var_definition.pattern lambda_expression.parameters",
    patterns="bindings>binding binding.name tuple_pattern.",
    in_sight="from its name",
    frames=(("object O {\n", "\n}"), ("enum E {\n", "\n}"), ("enum E {\ncase ", "\n}"), ("class C(\n", "\n)")),
)

LANGUAGE = Language(
    name="scala",
    family="java",
    grammar="scala",
    queries=("scala/query.scm",),
    syntax=_SYNTAX,
    marks={"test": r"@Test\b", "deprecated": r"@deprecated\b", "property": r"\bdef \w+\s*(?:[:=]|$)"},
    test_names=r"test(?![a-z])",
    values={
        "identifier": ("name",),
        "field_expression": ("member", "value", "field"),
        "call_expression": ("call", "function"),
        "generic_function": ("inner", "function"),
        "instance_expression": ("new", 0),
        "parenthesized_expression": ("inner", 0),
        "type_identifier": ("name",),
        "stable_type_identifier": ("path",),
        "generic_type": ("generic", "type", ("type_arguments", 0)),
        "null_literal": ("nothing",),
        **dict.fromkeys(_LITERALS.split(), ("builtin",)),
    },
    generics={**dict.fromkeys(("List", "Seq", "Set", "Vector", "Array", "Option"), "sequence"), "Map": "mapping"},
    item_methods=names("getOrElse"),
    view_methods=names("drop filter take"),
    import_spec=_imported,
    this_names=names("this"),
    super_names=names("super"),
    builtins=names(_BUILTINS),
    any_types=names("Any AnyRef"),
    empty_bases=names("AnyRef AnyVal Product Serializable"),
    constructors=("apply",),
    call_method="apply",
    lookup="implicit_this",
    overloads=ByCount(),
    open_classes=True,
    visibility="package",
)
