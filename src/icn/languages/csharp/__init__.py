"""C#."""

from __future__ import annotations

from typing import TYPE_CHECKING

from icn.code import chains as c
from icn.languages import readers
from icn.languages.details import around, having
from icn.languages.record import ByTypes, Language, names
from icn.languages.syntax import IN_CLASS, PARENTHESES, PROTOCOL_NAMES, Syntax

if TYPE_CHECKING:
    from tree_sitter import Node

    from icn.languages.record import Reader

_SEQUENCES = """List IList IReadOnlyList IEnumerable IAsyncEnumerable ICollection IReadOnlyCollection HashSet ISet Queue
    Stack ConcurrentQueue ImmutableArray ImmutableList Span ReadOnlySpan"""
_MAPPINGS = "Dictionary IDictionary IReadOnlyDictionary ConcurrentDictionary SortedDictionary"
_STRINGS = "string_literal verbatim_string_literal raw_string_literal interpolated_string_expression"
_ATTRIBUTE = r"[\[,]\s*(?:\w+\.)*(?:{})(?:Attribute)?\s*[\](,]"


def _conditional_member(read: Reader, node: Node) -> c.Chains:
    """In `a?.B()`, the grammar puts `.B` beside `a` rather than around it."""
    name, start = read.text(node.child_by_field_name("name")).partition("<")[0], node.start_byte
    for _ in range(c.MAX_STEPS):
        if (parent := node.parent) is None:
            break
        node, condition = parent, parent.child_by_field_name("condition")
        if node.type == "conditional_access_expression" and condition and condition.end_byte <= start:
            return c.extend(read.value(condition), (name,))
    return ((*c.UNKNOWN, name),)


def _call(read: Reader, node: Node) -> c.Chains:
    callee = read.value(node.child_by_field_name("function"))
    if len(callee) == 1 and len(callee[0]) > 1 and callee[0][-1] == "ConfigureAwait":
        return (callee[0][:-1],)
    return c.extend(callee, (c.CALL,))


def _target_typed(read: Reader, node: Node) -> c.Chains:
    """`new()`, where a declaration right around it names the type."""
    holder = node.parent
    if holder and holder.type in ("variable_declarator", "arrow_expression_clause"):
        holder = holder.parent
    if holder and holder.type in ("variable_declaration", "property_declaration", "method_declaration"):
        return c.extend(
            read.type(holder.child_by_field_name("type") or holder.child_by_field_name("returns")), (c.NEW,)
        )
    return readers.UNKNOWN


def _argument(read: Reader, node: Node) -> c.Chains:
    """A named one says nothing of the parameter in its place."""
    return read.value(node.named_child(0)) if node.named_child_count == 1 else readers.UNKNOWN


def _property_type(read: Reader, node: Node) -> c.Chains:
    """In `Color Color { get; }`, the first is not the property."""
    name = read.text(node.child_by_field_name("name"))
    types = read.type(node.child_by_field_name("type"))
    return tuple((c.FREE, *chain) if chain[0] == name else chain for chain in types)


_SYNTAX = Syntax(
    noise=f"{PARENTHESES} # preproc_region preproc_endregion parameter_list>( parameter_list>)",
    verbatim="interpolation_format_clause",
    transparent="parenthesized_expression lambda_expression>parameter_list lambda_expression/parameter_list.",
    strings="string_literal verbatim_string_literal raw_string_literal interpolated_string_expression",
    variables="identifier implicit_parameter",
    members=".type .returns argument.name attribute.name member_access_expression.name generic_name>identifier "
    "type_argument_list. initializer_expression/assignment_expression.left",
    labels="subpattern. attribute_argument.name with_initializer. anonymous_object_creation_expression.",
    references=".type .returns generic_name>identifier type_argument_list>identifier",
    pinning="anonymous_object_creation_expression>identifier",
    spellers=("nameof",),
    functions="method_declaration constructor_declaration operator_declaration conversion_operator_declaration "
    "indexer_declaration local_function_statement lambda_expression anonymous_method_expression accessor_declaration",
    blocks="block for_statement foreach_statement while_statement using_statement fixed_statement catch_clause "
    "switch_body switch_expression_arm",
    classes="class_declaration struct_declaration record_declaration interface_declaration",
    binders="parameter.name parameter_list.name variable_declarator.name foreach_statement.left catch_declaration.name "
    "implicit_parameter declaration_expression.name declaration_pattern.name parenthesized_variable_designation.name",
    inner_names="local_function_statement.name",
    in_sight="from its name",
    frames=(IN_CLASS, ("enum _E {\n", "\n}"), ("record _R(\n", "\n);")),
    details={
        "lambda_expression": having("type"),
        "parenthesized_expression": around(
            "conditional_access_expression",
            "member_access_expression",
            "element_access_expression",
            "invocation_expression",
        ),
    },
    preprocessed=True,
    numbered=("enum_member_declaration_list",),
    protocol_names=rf"{PROTOCOL_NAMES}|On(?:Get|Post|Put|Delete)\w*|Awake|(?:Fixed|Late)Update|Configure(?:Services)?"
    r"|.*Controller\.(?:Index|Details|Create|Edit|Get|Post|Put|Delete)",
    leading=r"\[",
)

LANGUAGE = Language(
    name="csharp",
    family="csharp",
    grammar="csharp",
    queries=("csharp/query.scm",),
    syntax=_SYNTAX,
    marks={
        "test": _ATTRIBUTE.format(r"\w*Fact|\w*Theory|Test|TestCase|TestCaseSource|(?:Data)?TestMethod"),
        "deprecated": _ATTRIBUTE.format("Obsolete"),
    },
    values={
        **dict.fromkeys(("identifier", "this", "base"), ("name",)),
        "generic_name": ("inner", 0),
        "member_access_expression": ("member", "expression", "name"),
        "qualified_name": ("member", "qualifier", "name"),
        "alias_qualified_name": ("inner", "name"),
        "object_creation_expression": ("new", "type"),
        "array_creation_expression": ("instance", "type"),
        "cast_expression": ("instance", "type"),
        "as_expression": ("instance", "right"),
        "element_access_expression": ("index", "expression"),
        "conditional_access_expression": ("inner", -1),
        "conditional_expression": ("either", "consequence", "alternative"),
        **dict.fromkeys(
            ("parenthesized_expression", "await_expression", "postfix_unary_expression", "with_expression"),
            ("inner", 0),
        ),
        **dict.fromkeys(("null_literal", "throw_expression"), ("nothing",)),
    },
    types={
        "generic_name": ("generic", 0, (1, 0)),
        **dict.fromkeys(
            ("nullable_type", "ref_type", "scoped_type", "primary_constructor_base_type"), ("inner", "type")
        ),
        "array_type": ("sequence", "type"),
    },
    readers={
        "member_binding_expression": _conditional_member,
        "invocation_expression": _call,
        "implicit_object_creation_expression": _target_typed,
        "argument": _argument,
        "enum_member_declaration": lambda _read, _node: (("this",),),
        "binary_expression": readers.concatenation("string"),
        "property_declaration": _property_type,
        "predefined_type": readers.primitive,
        "integer_literal": readers.integer("int", "long"),
        **readers.literals(
            {"string": _STRINGS, "char": "character_literal", "bool": "boolean_literal", "Type": "typeof_expression"}
        ),
    },
    generics={
        **dict.fromkeys(("Task", "ValueTask", "Nullable"), "first"),
        **dict.fromkeys(_SEQUENCES.split(), "sequence"),
        **dict.fromkeys(_MAPPINGS.split(), "mapping"),
    },
    item_methods=names("First FirstOrDefault Last LastOrDefault Single SingleOrDefault ElementAt Peek Pop Dequeue"),
    view_methods=names("Where OrderBy OrderByDescending Skip Take Distinct Reverse Concat ToList ToArray"),
    this_names=names("this"),
    super_names=names("base"),
    builtins=names("nameof"),
    empty_bases=names("IDisposable IAsyncDisposable IEquatable IComparable ICloneable"),
    constructors=("",),
    lookup="typed_this",
    overloads=ByTypes(
        closed_types=(
            "string String",
            "bool Boolean",
            "byte sbyte short ushort char int uint long ulong float double decimal",
        ),
        top_types=names("Object object dynamic"),
        wide_types=names("Enum ValueType Type IEnumerable IFormattable IConvertible"),
    ),
    extends_outside=True,
    open_classes=True,
    ordered_locals=True,
    visibility="namespace",
)
