"""Go."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from icn.code import chains as c
from icn.languages import readers
from icn.languages.details import after_line_end
from icn.languages.record import Language, names
from icn.languages.syntax import PARENTHESES, Syntax

if TYPE_CHECKING:
    from tree_sitter import Node

    from icn.languages.record import Reader

_LITERALS = "interpreted_string_literal raw_string_literal int_literal float_literal rune_literal true false"
_BUILTINS = """any bool byte comparable complex64 complex128 error float32 float64 int int8 int16 int32 int64 rune
    string uint uint8 uint16 uint32 uint64 uintptr append cap clear close complex copy delete imag len make max min
    new panic print println real recover"""
_NOT_OF_THE_NAME = re.compile(r"[./]v\d+$|[.-]go$")


def _import_spec(node: Node) -> str:
    """The path, then `::` and the name that its package is likely to have: `go-yaml.v3` is `yaml`."""
    path = (node.text or b"").decode(errors="replace").strip('"`')
    return f"{path}::{re.split('[/-]', _NOT_OF_THE_NAME.sub('', path))[-1]}"


def _call(read: Reader, node: Node) -> c.Chains:
    callee, arguments = read.value(node.child_by_field_name("function")), node.child_by_field_name("arguments")
    first = arguments.named_child(0) if arguments and arguments.named_child_count else None
    if callee in ((("new",),), (("make",),)):
        return c.instances(read.type(first))
    return read.value(first) if callee == (("append",),) else c.extend(callee, (c.CALL,))


def _results(read: Reader, node: Node) -> c.Chains:
    results = [result for result in node.named_children if not result.is_extra]
    types = [
        read.type(result.child_by_field_name("type"))
        for result in results
        for _ in result.children_by_field_name("name") or [result]
    ]
    return types[0] if len(types) == 1 else readers.tuple_of([c.instances(item) for item in types])


def _variadic(read: Reader, node: Node) -> c.Chains:
    return c.extend(c.instances(read.type(node.child_by_field_name("type"))), (c.SEQUENCE,))


_GROUPS = " ".join(f"{kind}_declaration>{word}" for kind in ("type", "const", "var") for word in (kind, "(", ")"))

_SYNTAX = Syntax(
    noise=f"{PARENTHESES} ; {_GROUPS} var_spec_list>( var_spec_list>)",
    signal="for_clause>;",
    transparent="parenthesized_expression >type_declaration >const_declaration >var_declaration var_spec_list",
    strings="interpreted_string_literal raw_string_literal",
    counted="const_spec",
    counter="iota",
    synonyms={b"interface{}": b"any"},
    labels="keyed_element/literal_element.",
    functions="function_declaration method_declaration func_literal function_type method_elem",
    blocks="block if_statement for_statement expression_switch_statement type_switch_statement expression_case "
    "type_case default_case communication_case",
    binders="parameter_declaration.name variadic_parameter_declaration.name short_var_declaration.left var_spec.name "
    "const_spec.name type_switch_statement.alias range_clause.left receive_statement.left",
    keywords={"range_clause": (":=",), "receive_statement": (":=",)},
    patterns="expression_list.",
    frames=(
        ("const (\n", "\n)"),
        ("var (\n", "\n)"),
        ("type (\n", "\n)"),
        ("type _ interface {\n", "\n}"),
        ("type _ struct {\n", "\n}"),
    ),
    directives=r"(?s)^//(?:go:(?!build|generate)|export |line ).*|^// (?:Unordered o|O)utput:.*|.*#(?:cgo|include) .*"
    r"|^// ?\+(?!build)[a-z][\w-]+(?:[:=].*)?$",  # Kubernetes' markers
    details=dict.fromkeys("([{", after_line_end),
    file_directives=r"//go:build |// ?\+build ",
    protocol_names=r"main|init|TestMain|(?:Go)?String|Error|Unwrap|Is|As|Format|(?:Unm|M)arshal[A-Z]\w*|ServeHTTP|Len"
    r"|Less|Swap|Read|Write|Close|ReadFrom|WriteTo|Scan|Value",
    visibility_names="[A-Z]",
)

LANGUAGE = Language(
    name="go",
    family="go",
    grammar="go",
    queries=("go/query.scm",),
    syntax=_SYNTAX,
    wrappers=names("type_declaration const_declaration var_declaration"),
    test_names=r"(?!TestMain$)(?:Test|Benchmark|Fuzz|Example)(?![a-z])",
    values={
        **dict.fromkeys(("identifier", "type_identifier", "package_identifier"), ("name",)),
        "selector_expression": ("member", "operand", "field"),
        "qualified_type": ("member", "package", "name"),
        "generic_type": ("inner", "type"),
        "type_instantiation_expression": ("inner", "type"),
        "type_conversion_expression": ("call", "type"),
        "composite_literal": ("instance", "type"),
        "type_assertion_expression": ("instance", "type"),
        "index_expression": ("index", "operand"),
        "range_clause": ("index", "right"),
        "slice_expression": ("inner", "operand"),
        "unary_expression": ("inner", "operand"),
        "parenthesized_expression": ("inner", 0),
        "nil": ("nothing",),
        **dict.fromkeys(_LITERALS.split(), ("builtin",)),
    },
    types={
        "pointer_type": ("inner", 0),
        "parenthesized_type": ("inner", 0),
        "type_constraint": ("either",),
        "channel_type": ("inner", "value"),  # receiving from it is read as its operand
        **dict.fromkeys(("slice_type", "array_type", "implicit_length_array_type"), ("sequence", "element")),
        "map_type": ("mapping", "value"),
    },
    readers={"call_expression": _call, "parameter_list": _results, "variadic_parameter_declaration": _variadic},
    import_spec=_import_spec,
    standard_methods=names("Error Len String"),
    own_functions_are_bare=True,
    builtins=names(_BUILTINS),
    structural=True,
    ordered_locals=True,
    visibility="folder",
)
