"""PHP."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from icn.code.chains import UNKNOWN, Chains
from icn.languages.details import margin
from icn.languages.readers import rooted, rooted_path
from icn.languages.record import Language, names
from icn.languages.syntax import PARENTHESES, PROTOCOL_NAMES, STRING_TEXT, Syntax

if TYPE_CHECKING:
    from tree_sitter import Node

    from icn.languages.record import Reader

_LITERALS = "string encapsed_string heredoc integer float boolean array_creation_expression"
_DOCUMENTED = re.compile(r"@var +(?:\?|null\|)?([A-Z\\][\w\\]*)(?:\|null)?\s")


def _documented_type(reader: Reader, comment: Node) -> Chains:
    documented = _DOCUMENTED.search(reader.text(comment))
    return rooted(documented[1]) if documented else (UNKNOWN,)


_SYNTAX = Syntax(
    noise=PARENTHESES,
    transparent="parenthesized_expression",
    strings="string encapsed_string heredoc_body nowdoc_body",
    string_text=f"{STRING_TEXT}|nowdoc_string",
    variables="variable_name",
    other_names=("name",),
    dots=("::",),
    never_local=r"\$(?:this|GLOBALS|_[A-Z]+|http_response_header)$",
    references="function_call_expression.function .scope named_type>name object_creation_expression>name",
    pinning="global_declaration property_promotion_parameter",
    reflective=("compact", "extract", "get_defined_vars", "eval", "include", "require", "$"),
    functions="function_definition method_declaration",
    classes="declaration_list",
    wide_binders="variable_name",
    in_sight="whole scope",
    frames=(
        ("<?php\n", "\n"),
        ("<?php class _ {\n", "\n}"),
        ("<?php class _ { const\n", ";}"),
        ("<?php enum _ {\n", "\n}"),
        ("<?php class _ { function __construct(\n", "\n) {} }"),
    ),
    file_directives=r"declare\s*\(\s*strict_types",
    details={"heredoc_end": margin},
    visibility_names="test[A-Z_]",
    directives=r"@(?:[A-Z][\w\\]*(?:\((?s:.*?)\))?|(?:dataProvider|depends) +\S+|test\b)",
    protocol_names=rf"{PROTOCOL_NAMES}|__\w+|jsonSerialize|offset[A-Z]\w+|getIterator|[gs]et\w+Attribute|scope[A-Z]\w*",
)

LANGUAGE = Language(
    name="php",
    family="php",
    grammar="php",
    queries=("php/query.scm",),
    syntax=_SYNTAX,
    marks={
        "static": r"\bstatic\s+(?:\w+\s+)?function\b",
        "test": r"#\[[\w\\]*\bTest\]",
        "deprecated": r"#\[[\w\\]*\bDeprecated\b",
    },
    test_names=r"test",
    deprecated_body=r"(?s)\{\s*@?\\?trigger_(?:deprecation\(|error\([^;]*E_USER_DEPRECATED)",
    values={
        "member_access_expression": ("member", "object", "name"),
        "nullsafe_member_access_expression": ("member", "object", "name"),
        "scoped_property_access_expression": ("member", "scope", ("name", 0)),
        "class_constant_access_expression": ("member", 0, 1),
        "member_call_expression": ("method", "object", "name"),
        "nullsafe_member_call_expression": ("method", "object", "name"),
        "scoped_call_expression": ("method", "scope", "name"),
        "function_call_expression": ("call", "function"),
        "object_creation_expression": ("new", 0),
        "subscript_expression": ("index", 0),
        "parenthesized_expression": ("inner", 0),
        "clone_expression": ("inner", 0),
        "assignment_expression": ("inner", "right"),
        "conditional_expression": ("either", -2, -1),
        "binary_expression": ("either", "left", "right"),
        "null": ("nothing",),
        **dict.fromkeys(("name", "variable_name", "relative_scope"), ("name",)),
        **dict.fromkeys(_LITERALS.split(), ("builtin",)),
    },
    types={
        "named_type": ("inner", 0),
        "optional_type": ("inner", 0),
        "union_type": ("either",),
        "type_list": ("either",),
        "primitive_type": ("nothing",),
    },
    readers={"qualified_name": rooted_path, "comment": _documented_type},
    this_names=names("$this"),
    own_class_names=names("self static"),
    super_names=names("parent"),
    builtins=names("array_map count define empty implode in_array is_array is_string isset sprintf strlen substr"),
    empty_bases=names("ArrayAccess Countable IteratorAggregate JsonSerializable Stringable"),
    constructors=("__construct",),
    call_method="__invoke",
    visibility="namespace",
)
