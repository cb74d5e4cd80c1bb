"""Python."""

import builtins
import re

from icn.languages.details import breaks_in_target
from icn.languages.record import Language, names
from icn.languages.syntax import PROTOCOL_NAMES, Syntax

_LITERALS = """string concatenated_string integer float true false list tuple set dictionary list_comprehension
    set_comprehension dictionary_comprehension generator_expression comparison_operator not_operator"""
_SEQUENCES = """list List set Set frozenset FrozenSet Sequence MutableSequence Iterable Iterator Collection deque Deque
    AsyncIterable AsyncIterator"""
_LONG_COMMENT_LINES = 200
# With three quotes in it, such a line may be the end of a string.
_LONG_COMMENT = rb"""(?:\n[ \t]*+(?:#(?!.*(?:"{3}|'{3})).*+)?(?=\n)){%d,}+""" % _LONG_COMMENT_LINES


def _without_long_comments(source: bytes) -> bytes:
    """At each comment, the grammar reads on to the next statement: 10,000 lines of them take seconds."""
    if source.count(b"#") < _LONG_COMMENT_LINES:
        return source
    return re.sub(_LONG_COMMENT, lambda run: b"\n".join(b" " * len(line) for line in run[0].split(b"\n")), source)


_SYNTAX = Syntax(
    noise="( ) ; line_continuation pass_statement",
    docstrings="expression_statement block>string block>concatenated_string module>string module>concatenated_string",
    transparent="parenthesized_expression concatenated_string argument_list type type_parameter",
    singles="tuple tuple_pattern expression_list pattern_list subscript expression_statement",
    groups="tuple_pattern",
    aliases=dict.fromkeys(("tuple_pattern", "tuple_expression", "expression_list", "pattern_list"), "tuple")
    | {"union_type": "binary_operator", "generic_type": "subscript", "member_type": "attribute"},
    strings="string",
    joined_strings=("concatenated_string",),
    docstring_groups=("expression_statement", "concatenated_string"),
    interpolations=("interpolation",),
    escapes="decoded",
    words=r"(?<=\s)#.*|(\S+)",  # a very long comment is hidden from the grammar
    numbers="integer float",
    hints="typed_parameter.type typed_default_parameter.type function_definition.return_type assignment.type "
    "function_definition.type_parameters",
    members="keyword_argument.name",
    verbatim="format_specifier",
    echoes="interpolation",
    labels="keyword_pattern.",
    pinning="global_statement dotted_name",
    reflective=("locals", "vars", "eval", "exec"),
    functions="function_definition lambda",
    blocks="list_comprehension set_comprehension dictionary_comprehension generator_expression",
    classes="class_definition",
    binders="function_definition.parameters lambda.parameters for_in_clause.left",
    wide_binders="assignment.left for_statement.left named_expression.name as_pattern_target.",
    inner_names="function_definition.name",
    borrowers="nonlocal_statement>identifier",
    patterns="parameters. lambda_parameters. default_parameter.name typed_default_parameter.name typed_parameter. "
    "list_splat_pattern. dictionary_splat_pattern. pattern_list. tuple_pattern. list_pattern. tuple. list.",
    in_sight="whole scope",
    eager="default_parameter.value typed_default_parameter.value type for_in_clause.right",
    frames=(("class _:\n", "\n"),),
    details={"pattern_list": breaks_in_target},
    file_directives=r"#\s*(?:cython|distutils):|# (?:dependencies|requires-python) = "
    r"|#.*coding[:=]\s*(?!(?i:utf-?8))\w+(?:-\w+)*\s*(?:-\*-)?$",
    accessors=r"(?:\s*@.*\n)*?\s*@[\w.]+\.(?:setter|deleter)\b",
    protocol_names=rf"{PROTOCOL_NAMES}|(?:pytest|visit|do|clean)_\w+|(?:setup|teardown)_(?:method|class|module)"
    r"|(?:up|down)grade|get_(?:queryset|context_data|serializer_class|permissions)|form_(?:in)?valid|has_\w*permission",
    rebinding=("assignment", "augmented_assignment"),
    visibility_names="__",
    injected=r"\bdef test|\b(?:Depends|Query|Header|Cookie|Form|Body)\(",
)

LANGUAGE = Language(
    name="python",
    family="python",
    grammar="python",
    queries=("python/query.scm",),
    syntax=_SYNTAX,
    mask=_without_long_comments,
    wrappers=names("decorated_definition"),
    marks={
        "deprecated": r"@[\w.]*deprecat",
        "static": r"@staticmethod\b",
        "class_method": r"@classmethod\b|def __(?:new|init_subclass|class_getitem)__\(",
        "property": r"@[\w.]*property\b",
        "secondary": r"@(?:\w+\.)?(?:overload|setter|deleter)\b",
    },
    line_comments=("#",),
    stub_files=r"\.pyi$",
    test_names=r"test",
    deprecated_body=(
        r"""(?s)[rR]?(?:"{3}|'{3})(?:\W*(?i:(?:this \w+ is )?deprecated)\b|(?:(?!"{3}|'{3}).)*?"""
        r"""(?:\.\. deprecated::|\n\s*(?:Deprecated[:.]|DEPRECATED\b)))"""
        r"""|(?:(?:"{3}|'{3}).*?(?:"{3}|'{3})\s*)?(?:import warnings\s*)?(?:warnings\.)?warn\(.{0,400}?"""
        r"(?:Deprecation|RemovedIn\w+)Warning"
    ),
    values={
        "identifier": ("name",),
        "attribute": ("member", "object", "attribute"),
        "call": ("call", "function"),
        "subscript": ("index", "value"),
        "parenthesized_expression": ("inner", 0),
        "await": ("inner", 0),
        "assignment": ("inner", "right"),
        "named_expression": ("inner", "value"),
        "conditional_expression": ("either", 0, 2),
        "boolean_operator": ("either", "left", "right"),
        "none": ("nothing",),
        **dict.fromkeys(_LITERALS.split(), ("builtin",)),
    },
    types={
        "type": ("inner", 0),
        "string": ("quoted",),
        "member_type": ("path",),
        "union_type": ("either",),
        "binary_operator": ("either", "left", "right"),
        "generic_type": ("generic", 0, (1, 0)),
        "subscript": ("generic", "value", "subscript"),
    },
    generics={
        **dict.fromkeys(("Optional", "Union"), "either"),
        **dict.fromkeys(("Annotated", "ClassVar", "Final", "Awaitable", "Mapped"), "first"),
        **dict.fromkeys(_SEQUENCES.split(), "sequence"),
        **dict.fromkeys(("dict", "Dict", "Mapping", "MutableMapping", "defaultdict", "OrderedDict"), "mapping"),
        **dict.fromkeys(("type", "Type"), "class"),
    },
    item_methods=names("get pop popleft setdefault"),
    view_methods=names("values"),
    own_class_names=names("Self"),
    super_names=names("super"),
    builtins=frozenset(dir(builtins)),
    any_types=names("Any object Callable"),
    cast_functions=names("cast t.cast typing.cast"),
    empty_bases=names("object ABC Generic Protocol"),
    constructors=("__init__", "__new__"),
    wrapping_decorators=True,
    call_method="__call__",
    enter_method="__enter__",
)
