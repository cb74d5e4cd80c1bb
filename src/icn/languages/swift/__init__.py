"""Swift."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from icn.code.chains import CALL, INDEX, UNKNOWN, Chains, extend, instances
from icn.code.facts import OPTIONAL_LABEL, TRAILING_LABEL
from icn.languages.details import line_breaks, lopsided
from icn.languages.record import ByLabels, Language, names
from icn.languages.syntax import IN_CLASS, PROTOCOL_NAMES, STRING_TEXT, Syntax

if TYPE_CHECKING:
    from tree_sitter import Node

    from icn.languages.record import Reader

_LITERALS = "line_string_literal multi_line_string_literal integer_literal real_literal boolean_literal"
_LIBRARY = """XCTAssert XCTAssertEqual XCTAssertFalse XCTAssertNil XCTAssertNotNil XCTAssertTrue XCTFail assert defer
    fatalError precondition preconditionFailure print"""

_CONDITIONAL = re.compile(rb"^[ \t]*#(?:if|elseif|else|endif|error|warning)\b[^\n/]*", re.M)


def _mask(source: bytes) -> bytes:
    """The grammar knows neither `#if` among members nor `()` as an argument."""
    return _CONDITIONAL.sub(lambda line: b" " * len(line[0]), source).replace(b"(())", b"(00)")


def _user_type(reader: Reader, node: Node) -> Chains:
    path = tuple(reader.text(child) for child in node.named_children if child.type == "type_identifier")
    arguments = node.named_children[-1]
    if path == ("Optional",) and arguments.type == "type_arguments":
        return reader.type(arguments.named_children[0])
    return (path or UNKNOWN,)


def _call(reader: Reader, node: Node) -> Chains:
    """The grammar reads `a[0]` as a call, and sometimes `f(a) { }` as two."""
    callee, suffix = node.named_children[0], node.named_children[-1]
    if _is_split(callee):
        return reader.value(callee)
    return extend(reader.value(callee), (INDEX if reader.text(suffix).startswith("[") else CALL,))


def _is_split(call: Node) -> bool:
    suffix = call.next_named_sibling if call.type == "call_expression" else None
    return bool(suffix and suffix.type == "call_suffix" and suffix.children[0].type == "lambda_literal")


def _implicit_member(reader: Reader, node: Node) -> Chains:
    """`.success` belongs to a type that only inference knows."""
    return ((*UNKNOWN, reader.text(node.children[-1])),) if node.children[0].type == "." else (UNKNOWN,)


def _cast(reader: Reader, node: Node) -> Chains:
    return instances(reader.type(node.children[-1]))


def _labels(node: Node) -> str:
    """Of a function's parameters, or of the arguments in a call's suffix."""
    labels = []
    parts = node.children
    if node.parent and node.type == "call_suffix" and _is_split(node.parent):
        parts = [*parts, *node.parent.next_named_sibling.children]  # type: ignore[union-attr]
    for part in parts:
        if part.type == "parameter":
            is_variadic = part.children[-1].type == "..."
            labels.append((part.children[0].text or b"").decode().strip("`") + OPTIONAL_LABEL * is_variadic)
        elif part.type == "=" and labels:
            labels[-1] += OPTIONAL_LABEL
        elif part.type == "lambda_literal":
            labels.append(TRAILING_LABEL)
        elif part.type == "value_arguments":
            named = (child.child_by_field_name("name") for child in part.children if child.type == "value_argument")
            labels += [(name.text or b"").decode().strip("`") if name else "_" for name in named]
    return " ".join(labels)


def _drop_split_calls(_: object, captures: dict[str, list[Node]]) -> dict[str, list[Node]]:
    return {} if "call" in captures and _is_split(captures["call"][0]) else captures


_SYNTAX = Syntax(
    noise=";",
    transparent="modifiers",
    strings="line_string_literal multi_line_string_literal raw_string_literal",
    string_text=f"{STRING_TEXT}|str_part",
    variables="simple_identifier",
    members="value_argument_label. parameter.external_name function_declaration.name",
    labels="tuple_expression.name",
    functions="function_declaration init_declaration subscript_declaration lambda_literal",
    blocks="statements for_statement",
    classes="class_body enum_class_body protocol_body",
    binders="parameter.name lambda_parameter.name property_declaration.name for_statement.item",
    patterns="pattern. pattern.bound_identifier",
    frames=(IN_CLASS, ("protocol _P {\n", "\n}"), ("enum _E {\n", "\n}")),
    details=dict.fromkeys(("+", "-", "*", "/", "%", "<", ">", "==", "!=", "&&", "||", "??"), lopsided)
    | dict.fromkeys(("directive", "special_literal"), line_breaks),
    preprocessed=True,
    file_directives=r"// *swift-tools-version",
    protocol_names=rf"{PROTOCOL_NAMES}|\w+(?:Did|Will|Should)[A-Z]\w*|callAsFunction|encode|hash",
)

LANGUAGE = Language(
    name="swift",
    family="swift",
    grammar="swift",
    queries=("swift/query.scm",),
    syntax=_SYNTAX,
    mask=_mask,
    refine=_drop_split_calls,
    marks={
        "static": r"\b(?:static|class)\s+(?:\w+\s+)*(?:func|var|let)\b",
        "private": r"\b(?:file)?private\s+(?:\w+\s+)*(?:func|var|let|class|struct|enum|actor|protocol|typealias)\b",
        "deprecated": r"@available\([^)]*\bdeprecated\b",
        "test": r"@Test\b",
    },
    test_names=r"test",
    values={
        "navigation_expression": ("member", 0, ("suffix", "suffix")),
        "constructor_expression": ("new", "constructed_type"),
        "try_expression": ("inner", "expr"),
        "await_expression": ("inner", "expr"),
        "postfix_expression": ("inner", "target"),
        "tuple_expression": ("either",),
        "nil_coalescing_expression": ("either",),
        "ternary_expression": ("either", "if_true", "if_false"),
        "nil": ("nothing",),
        **dict.fromkeys(("simple_identifier", "self_expression", "super_expression"), ("name",)),
        **dict.fromkeys(_LITERALS.split(), ("builtin",)),
    },
    types={
        **dict.fromkeys(("optional_type", "existential_type", "opaque_type"), ("inner", 0)),
        "type_annotation": ("inner", -1),
        "tuple_type": ("either",),
        "tuple_type_item": ("inner", -1),
        "array_type": ("sequence", 0),
        "dictionary_type": ("mapping", 1),
    },
    readers={
        "user_type": _user_type,
        "call_expression": _call,
        "prefix_expression": _implicit_member,
        "as_expression": _cast,
    },
    item_methods=names("removeFirst removeLast popLast"),
    view_methods=names("filter reversed sorted"),
    this_names=names("self"),
    own_class_names=names("Self"),
    super_names=names("super"),
    builtins=names(_LIBRARY),
    constructors=("init",),
    call_method="callAsFunction",
    lookup="implicit_this",
    overloads=ByLabels(_labels),
    extends_outside=True,
    visibility="global",
)
