"""Java."""

from __future__ import annotations

from typing import TYPE_CHECKING

from icn.code import chains as c
from icn.languages import readers
from icn.languages.java import lombok
from icn.languages.record import ByTypes, Language, names
from icn.languages.syntax import IN_CLASS, PARENTHESES, PROTOCOL_NAMES, Syntax

if TYPE_CHECKING:
    from tree_sitter import Node

    from icn.languages.record import Reader

TEST_ANNOTATION = r"@(?:[\w.]+\.)?(?:(?:Parameterized|Repeated)?Test|TestFactory|TestTemplate|Theory)\b"
SEQUENCES = """List ArrayList LinkedList CopyOnWriteArrayList Set HashSet LinkedHashSet TreeSet SortedSet EnumSet
    Collection Iterable Iterator ListIterator Queue Deque ArrayDeque BlockingQueue PriorityQueue Stack Optional
    Supplier ThreadLocal AtomicReference WeakReference Future CompletableFuture"""
MAPPINGS = "Map HashMap LinkedHashMap TreeMap SortedMap EnumMap ConcurrentMap ConcurrentHashMap"
TOP_TYPES = names("Object Any")
WIDE_TYPES = names("CharSequence Number Enum Record Type")
_PRIMITIVES = "integral_type floating_point_type boolean_type void_type"


def _field(read: Reader, node: Node) -> c.Chains:
    name = read.text(node.child_by_field_name("field"))
    return c.extend(read.value(node.child_by_field_name("object")), (c.INSTANCE if name == "this" else name,))


def _method_reference(read: Reader, node: Node) -> c.Chains:
    """What `Store::save` would call. As an argument it is a function, which no overload is chosen by."""
    owner, last = read.type(node.children[0]), node.children[-1]
    return owner if last.type == "new" else c.extend(owner, (read.text(last),))


def _enum(read: Reader, constant: Node) -> c.Chains:
    enum = constant.parent and constant.parent.parent
    return read.type(enum and enum.child_by_field_name("name"))


def _anonymous_base(read: Reader, body: Node) -> c.Chains:
    maker = body.parent
    return read.type(maker and (maker.child_by_field_name("type") or maker))


def _spread(read: Reader, node: Node) -> c.Chains:
    item = next(child for child in node.named_children if child.type != "modifiers")
    return c.extend(c.instances(read.type(item)), (c.SEQUENCE,))


_SYNTAX = Syntax(
    noise=f"{PARENTHESES} inferred_parameters>( inferred_parameters>) block>; class_body>; enum_body_declarations>;",
    transparent="parenthesized_expression inferred_parameters enum_body_declarations",
    strings="string_literal",
    text_blocks=True,
    protocol_names=rf"{PROTOCOL_NAMES}|.*Repository\.(?:find|count|exists|delete)\w*By\w+",  # Spring derives the query
    numbers="hex_integer_literal decimal_floating_point_literal",
    members="method_invocation.name method_declaration.name element_value_pair.key labeled_statement>identifier "
    "break_statement. continue_statement. marker_annotation.name annotation.name",
    references="type_identifier method_invocation.name",
    pinning="switch_label field_declaration/variable_declarator.name",
    functions="method_declaration constructor_declaration compact_constructor_declaration lambda_expression",
    blocks="block for_statement enhanced_for_statement catch_clause try_with_resources_statement switch_block",
    classes="class_body record_declaration",
    binders="formal_parameter.name spread_parameter/variable_declarator.name catch_formal_parameter.name resource.name "
    "local_variable_declaration/variable_declarator.name enhanced_for_statement.name lambda_expression.parameters "
    "instanceof_expression.name",
    patterns="inferred_parameters.",
    in_sight="from its name",
    frames=(
        IN_CLASS,
        ("interface _I {\n", "\n}"),
        ("enum _E {\n", "\n}"),
        ("@interface _A {\n", "\n}"),
        ("record _R(\n", "\n) {}"),
    ),
)

LANGUAGE = Language(
    name="java",
    family="java",
    grammar="java",
    queries=("java/query.scm",),
    syntax=_SYNTAX,
    marks={"test": TEST_ANNOTATION, "deprecated": r"^[^(]*@(?:java\.lang\.)?Deprecated\b|(?m:^\s*@Deprecated\b)"},
    accessors=lombok.accessors,
    test_names=r"test(?![a-z])",
    values={
        **dict.fromkeys(("identifier", "this", "super"), ("name",)),
        "method_invocation": ("method", "object", "name"),
        "object_creation_expression": ("new", "type"),
        "cast_expression": ("instance", "type"),
        "array_access": ("index", "array"),
        "array_creation_expression": ("sequence", "type"),
        "parenthesized_expression": ("inner", 0),
        "assignment_expression": ("inner", "left"),
        "ternary_expression": ("either", "consequence", "alternative"),
        "null_literal": ("nothing",),
    },
    types={
        "type_identifier": ("name",),
        "scoped_type_identifier": ("member", 0, -1),
        "generic_type": ("generic", 0, (1, 0)),
        "array_type": ("sequence", "element"),
        "annotated_type": ("inner", -1),
        "wildcard": ("inner", -1),
        "catch_type": ("either",),
    },
    readers={
        "field_access": _field,
        "binary_expression": readers.concatenation("String"),
        "method_reference": _method_reference,
        "enum_constant": _enum,
        "class_body": _anonymous_base,
        "spread_parameter": _spread,
        "decimal_integer_literal": readers.integer("int", "long"),
        "decimal_floating_point_literal": readers.real("double", "float"),
        **dict.fromkeys(_PRIMITIVES.split(), readers.primitive),
        **readers.literals(
            {"String": "string_literal", "char": "character_literal", "boolean": "true false", "Class": "class_literal"}
        ),
    },
    generics={**dict.fromkeys(SEQUENCES.split(), "sequence"), **dict.fromkeys(MAPPINGS.split(), "mapping")},
    item_methods=names(
        "get getOrDefault computeIfAbsent getFirst getLast next peek poll pop take orElse orElseGet orElseThrow join"
    ),
    view_methods=names("values iterator listIterator subList stream filter sorted findFirst findAny"),
    this_names=names("this"),
    super_names=names("super"),
    empty_bases=names("Object Serializable Cloneable Comparable Closeable AutoCloseable Runnable"),
    constructors=("",),
    lookup="typed_this",
    overloads=ByTypes(
        closed_types=(
            "String",
            "Class",
            "boolean Boolean",
            "byte short char int long float double Byte Short Character Integer Long Float Double",
        ),
        top_types=TOP_TYPES,
        wide_types=WIDE_TYPES,
    ),
    separate_functions=True,
    ordered_locals=True,
    visibility="package",
)
