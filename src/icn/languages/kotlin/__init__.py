"""Kotlin. It shares Java's packages, and each calls the other."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from icn.code import chains as c
from icn.languages import java, readers
from icn.languages.details import starts_line
from icn.languages.record import ByTypes, Language, names
from icn.languages.syntax import IN_CLASS, PARENTHESES, Syntax

if TYPE_CHECKING:
    from tree_sitter import Node

    from icn.languages.record import Reader

_SEQUENCES = f"{java.SEQUENCES} Array MutableList MutableSet MutableCollection Sequence"
_GIVE_THEIR_RECEIVER = names("apply also takeIf takeUnless")
_PASS_THEIR_RECEIVER = names("let also use takeIf takeUnless")
_PASS_EACH_ITEM = names(
    "forEach onEach map mapNotNull flatMap filter filterNot any all none count find first firstOrNull sortedBy sumOf"
)
_BUILTINS = """listOf mutableListOf emptyList setOf mutableSetOf emptySet mapOf mutableMapOf emptyMap arrayOf require
    requireNotNull check checkNotNull error println print lazy apply also let takeIf
    run with repeat synchronized maxOf minOf buildString"""
_FARTHEST_LAMBDA = 24  # in nodes above `it`
_LATE_CONSTRUCTOR = re.compile(
    rb"(\bclass \w+(?:<[^\n]{0,200}>)?)\n( *(?:@[^\n]{0,200}\n *){0,5}(?:\w+ )?constructor\([^ ]{0,200}) "
)
_BINARY_NUMBER = re.compile(rb"\b0[bB](?=[01])")
_LINE_STARTING_WITH_IN = re.compile(rb"([^\s{,(]\n\s{0,200}) (?=!?in(?:\d| [^\n]{0,200}->))")
_BODY_ON_ONE_LINE = re.compile(
    rb"(?m)^([^\n\"/]{0,200}\b(?:class|interface|object)\b[^\n{}]{0,200}\{[^\n]{0,400}[^\s{;]) \}$"
)


def _mask(source: bytes) -> bytes:
    """Hide from the grammar the everyday code that it cannot parse, so that the class around it is not lost."""
    # The line break moves to the first space among the parameters, so that later lines keep their numbers.
    source = _LATE_CONSTRUCTOR.sub(rb"\1 \2\n", source) if b"constructor(" in source else source
    source = _LINE_STARTING_WITH_IN.sub(rb"\1;", _BINARY_NUMBER.sub(b"0x", source))
    return _BODY_ON_ONE_LINE.sub(rb"\1;}", source)


def _name(read: Reader, node: Node) -> c.Chains:
    name = read.text(node)
    return _implicit_parameter(read, node) if name == "it" else ((name.strip("`"),),)


def _implicit_parameter(read: Reader, node: Node) -> c.Chains:
    """What `it` is, in the lambdas of the library's functions that hand on their receiver or its items."""
    for _ in range(_FARTHEST_LAMBDA):
        if (parent := node.parent) is None:
            break
        node = parent
        if node.type == "lambda_literal" and not any(part.type == "lambda_parameters" for part in node.children):
            suffix = node.parent and node.parent.parent
            callee = read.value(suffix and suffix.prev_named_sibling) if suffix and suffix.type == "call_suffix" else ()
            if len(callee) == 1 and len(callee[0]) > 1 and callee[0][-1] in _PASS_THEIR_RECEIVER | _PASS_EACH_ITEM:
                return c.extend((callee[0][:-1],), (c.EACH,) if callee[0][-1] in _PASS_EACH_ITEM else ())
            break
    return readers.UNKNOWN


def _call(read: Reader, node: Node) -> c.Chains:
    callee = read.value(node.named_child(0))
    if len(callee) == 1 and callee[0][-1] in _GIVE_THEIR_RECEIVER:
        return (callee[0][:-1] or ("this",),)
    return c.extend(callee, (c.CALL,))


def _result(read: Reader, body: Node) -> c.Chains:
    """Of `fun name() = value`. One that only calls its own overload adds nothing to what that gives."""
    result = read.value(body.named_children[-1]) if body.named_child_count else readers.UNKNOWN
    own = (
        read.text(part) for part in (body.parent.children if body.parent else ()) if part.type == "simple_identifier"
    )
    return (c.NOTHING,) if result == ((next(own, ""), c.CALL),) else result


def _sum(read: Reader, node: Node) -> c.Chains:
    left = read.value(node.named_child(0))
    return left if left == readers.instance_of("String") else readers.UNKNOWN


def _this(read: Reader, node: Node) -> c.Chains:
    if node.named_child_count:
        return c.instances(read.type(node.named_child(0))) if read.text(node)[5:6].isupper() else readers.UNKNOWN
    return (("this",),)


def _type(read: Reader, node: Node) -> c.Chains:
    path = tuple(read.text(part) for part in node.named_children if part.type == "type_identifier")
    role, arguments = LANGUAGE.generics.get(path[-1] if path else ""), node.named_children[-1:]
    if role and arguments[0].type == "type_arguments" and arguments[0].named_child_count:
        item = read.type(arguments[0].named_children[-1])
        return c.extend(c.instances(item), (c.SEQUENCE if role == "sequence" else c.MAPPING,))
    return (path or c.UNKNOWN,)


def _argument(read: Reader, node: Node) -> c.Chains:
    """A named or spread one says nothing of the parameter in its place."""
    return read.value(node.named_child(0)) if node.child_count == 1 else readers.UNKNOWN


def _reference(read: Reader, node: Node) -> c.Chains:
    path = tuple(map(read.text, node.named_children))
    return (path,) if path and node.children[-1].is_named and path[-1] != "class" else ()


def _infix(read: Reader, node: Node) -> c.Chains:
    left, function = node.named_children[:2]
    return c.extend(read.value(left), (read.text(function), c.CALL))


def _delegate(read: Reader, node: Node) -> c.Chains:
    """`by lazy { value }`."""
    for _ in range(6):
        if not node.named_child_count:
            break
        node = node.named_children[-1]
        if node.type == "statements":
            return read.value(node.named_children[-1])
    return readers.UNKNOWN


def _first_supertype(read: Reader, body: Node) -> c.Chains:
    literal = body.parent
    return read.type(literal.named_child(0)) if literal else readers.UNKNOWN


def _enum(read: Reader, entry: Node) -> c.Chains:
    enum = entry.parent and entry.parent.parent
    return read.type(next((part for part in enum.children if part.type == "type_identifier"), None) if enum else None)


_SYNTAX = Syntax(
    noise=f"{PARENTHESES} ;",
    # A getter is inside its property if it starts on the same line, and else after it.
    transparent="parenthesized_expression >property_declaration class_body>property_declaration",
    strings="string_literal",
    never_local="it$|field$",
    attached="getter setter",
    variables="simple_identifier interpolated_identifier",
    members="function_declaration>simple_identifier",
    labels="value_argument.",
    functions="function_declaration anonymous_function secondary_constructor lambda_literal getter setter",
    blocks="statements for_statement catch_block when_expression",
    classes="class_body enum_class_body",
    binders="parameter>simple_identifier variable_declaration multi_variable_declaration catch_block>simple_identifier",
    patterns="variable_declaration>simple_identifier multi_variable_declaration.",
    frames=(IN_CLASS, ("enum class _E {\n", "\n}"), ("class _C(\n", "\n)")),
    details=dict.fromkeys(("+", "-", "*", "/", "%", "call_suffix", "indexing_suffix"), starts_line),
)

LANGUAGE = Language(
    name="kotlin",
    family="java",
    grammar="kotlin",
    queries=("kotlin/query.scm",),
    syntax=_SYNTAX,
    mask=_mask,
    marks={
        "test": java.TEST_ANNOTATION,
        "private": r"^[^(]*\bprivate (?!constructor)",
        "deprecated": r"@(?:kotlin\.)?Deprecated\b",
    },
    values={
        "type_identifier": ("name",),
        "navigation_expression": ("member", 0, (-1, -1)),
        "as_expression": ("instance", -1),
        "indexing_expression": ("index", 0),
        "object_literal": ("instance", 0),
        **dict.fromkeys(("parenthesized_expression", "postfix_expression", "elvis_expression"), ("inner", 0)),
        "null_literal": ("nothing",),
    },
    types={
        **dict.fromkeys(("nullable_type", "type_projection", "parenthesized_type"), ("inner", -1)),
        **dict.fromkeys(("delegation_specifier", "constructor_invocation", "explicit_delegation"), ("inner", 0)),
    },
    readers={
        "simple_identifier": _name,
        "call_expression": _call,
        "this_expression": _this,
        "super_expression": lambda _read, _node: (("super",),),
        "this": lambda _read, _node: (("this",),),
        "super": lambda _read, _node: (("super",),),
        "function_body": _result,
        "additive_expression": _sum,
        "user_type": _type,
        "value_argument": _argument,
        "callable_reference": _reference,
        "infix_expression": _infix,
        "property_delegate": _delegate,
        "class_body": _first_supertype,
        "enum_entry": _enum,
        "real_literal": readers.real("Double", "Float"),
        **readers.literals(
            {
                "String": "string_literal",
                "Char": "character_literal",
                "Boolean": "boolean_literal",
                "Int": "integer_literal",
                "Long": "long_literal",
            }
        ),
    },
    generics={
        **dict.fromkeys(_SEQUENCES.split(), "sequence"),
        **dict.fromkeys(f"{java.MAPPINGS} MutableMap".split(), "mapping"),
    },
    item_methods=names("get getValue getOrNull getOrPut first firstOrNull last lastOrNull single find next removeAt"),
    view_methods=names("filter filterNot sortedBy reversed toList toSet toMutableList asSequence iterator take drop"),
    this_names=names("this"),
    super_names=names("super"),
    builtins=names(_BUILTINS),
    empty_bases=java.LANGUAGE.empty_bases | {"Any"},
    constructors=("constructor",),
    lambda_receiver="{",
    lookup="typed_this",
    overloads=ByTypes(
        closed_types=(
            "String",
            "Boolean boolean",
            "Char char",
            "ByteArray",
            "Byte Short Int Long Float Double byte short int long float double Integer",
        ),
        top_types=java.TOP_TYPES,
        wide_types=java.WIDE_TYPES,
    ),
    extends_outside=True,
    separate_functions=True,
    ordered_locals=True,
    visibility="package",
)
