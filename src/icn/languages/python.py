"""Python."""

import builtins
import re

from icn.languages.record import Language, names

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


LANGUAGE = Language(
    name="python",
    family="python",
    grammar="python",
    queries=("python",),
    mask=_without_long_comments,
    wrappers=names("decorated_definition"),
    marks={
        "deprecated": r"@[\w.]*deprecat",
        "static": r"@staticmethod\b",
        "class_method": r"@classmethod\b|def __(?:new|init_subclass|class_getitem)__\(",
        "property": r"@[\w.]*property\b",
        "secondary": r"@(?:\w+\.)?(?:overload|setter|deleter)\b",
    },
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
