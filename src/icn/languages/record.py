"""All that the engine knows about a language, as data. `docs/internals/adding-a-language.md` has the rest."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import field
from typing import TYPE_CHECKING, Literal, Protocol

from icn.records import dataclass

if TYPE_CHECKING:
    from tree_sitter import Node

    from icn.languages.syntax import Syntax

    # What the engine hands to a record's functions, and takes from them.
    class Source(Protocol):
        @property
        def source(self) -> bytes: ...
        def text(self, node: Node) -> str: ...

    class Reader(Protocol):
        """Gives the chains of `code/chains.py`."""

        def value(self, node: Node | None) -> tuple[tuple[str, ...], ...]: ...
        def type(self, node: Node | None) -> tuple[tuple[str, ...], ...]: ...
        def text(self, node: Node | None) -> str: ...

    NodeReader = Callable[[Reader, Node], tuple[tuple[str, ...], ...]]

Captures = dict[str, list["Node"]]

# A child of a node: a field's name, a position among the named children, or several such steps.
Selector = str | int | tuple[str | int, ...]

ShapeKind = Literal[
    "name",  # x, this, Store
    "path",  # a.b.C or a::b::C, read from its text
    "member",  # (object, name); only the name when there is no object
    "call",  # (callee)
    "method",  # (object, name): a member and its call in one node
    "new",  # (type): new Store(), Store{...}
    "instance",  # (type): a cast
    "index",  # (collection)
    "inner",  # (expression): parentheses, await, &x, *T
    "either",  # (alternatives...), or all named children: a ternary, a union type
    "generic",  # (type, first argument or the list of them)
    "sequence",  # (item type): T[]
    "mapping",  # (value type): map[K]V
    "quoted",  # a type written in a string
    "builtin",  # a literal or a primitive type: none of its methods is the project's
    "nothing",  # null, None
]
Shape = tuple[ShapeKind, *tuple[Selector, ...]]

# Symbols of these kinds have members and instances.
CLASS_KINDS = frozenset({"class", "interface", "struct", "enum", "trait", "type"})
FUNCTION_KINDS = frozenset({"function", "method", "test"})
# A field, class attribute or enum member. It can carry an anchor, but its words, its calls and whatever is defined
# inside it belong to the symbol around it, and a bare name means any other symbol first.
FIELD = "field"
VALUE_KINDS = frozenset({"constant", "variable", "property", FIELD})


def names(text: str) -> frozenset[str]:
    return frozenset(text.split())


# What a bare name that no scope binds may be.
Lookup = Literal[
    "lexical",  # only a name of the top level
    "implicit_this",  # also a member of the enclosing class
    "typed_this",  # as "implicit_this", and every value has a declared type, so an outside type is known by its name
    "self_send",  # unless it is a constant, a call of a method of `self`; a class has its own set of methods
]


class ByCount:
    """Functions of one name coexist, and the number of arguments chooses."""


class ByTypes(ByCount):
    """The types of the arguments choose too."""

    def __init__(self, closed_types: tuple[str, ...], top_types: frozenset[str], wide_types: frozenset[str]) -> None:
        self.closed_types = closed_types  # with no subtypes, in groups that convert to one another
        self.top_types = top_types  # they take anything
        self.wide_types = wide_types | top_types  # a string, a number or an enum has them without saying so


class ByLabels(ByCount):
    """The labels of the arguments choose too: `open(path:)` is not `open(url:)`."""

    def __init__(self, read: Callable[[Node], str]) -> None:
        self.read = read  # those of a function's parameters or of a call's arguments, with spaces between


@dataclass(frozen=True, eq=False, kw_only=True)
class Language:
    name: str  # of its folder
    family: str  # languages that call one another; also the folder whose `imports.py` finds their imports
    grammar: str
    queries: tuple[str, ...]  # the .scm files, from the folder of all languages
    syntax: Syntax  # what fingerprints need
    line_comments: tuple[str, ...] = ("//", "/*", "* ", "# ")  # how a line that is only comment starts
    unwrap: Callable[[str], str] | None = None  # takes the code out of a file that `embeds` it, on the same lines
    # Rewrites, byte for byte, what the grammar cannot parse. Names and fingerprints still read the true source.
    mask: Callable[[bytes], bytes] | None = None
    refine: Callable[[Source, Captures], Captures] | None = None  # mends a match, or drops it by returning none

    # Definitions.
    wrappers: frozenset[str] = frozenset()  # parent nodes that belong to a definition: `export`, its decorators
    attributes: frozenset[str] = frozenset()  # nodes that belong to the definition after them: `#[test]`
    # Patterns searched in a definition's text up to its body. The marks are `test`, `deprecated`, `static`,
    # `class_method`, `property`, and `secondary` for a stub, prototype or setter that another definition outranks.
    # Also `private` for one that other files cannot name, and `reader` for a method that returns the field `@name`.
    # A capture with the name of a mark listed here sets it too.
    marks: Mapping[str, str] = field(default_factory=dict)
    name_prefix: str = ""  # pattern for what the grammar joins to a name: the colon of `:save`
    name_suffix: str = ""  # and after it: the colon of `size:`
    accessors: Callable[[Node], list[str]] | None = None  # the methods that a compiler makes for an `@accessed` field
    stub_files: str = ""  # pattern for the path of a file that only declares what another defines
    test_names: str = ""  # pattern for the functions of a test file that are test cases
    deprecated_body: str = ""  # pattern for the start of a body that announces its deprecation

    # Expressions, by node type. A node with no shape in `types` is looked up in `values`.
    values: Mapping[str, Shape] = field(default_factory=dict)
    types: Mapping[str, Shape] = field(default_factory=dict)
    generics: Mapping[str, Literal["either", "first", "sequence", "mapping", "class"]] = field(default_factory=dict)
    item_methods: frozenset[str] = frozenset()  # of a sequence or mapping: they return one item
    view_methods: frozenset[str] = frozenset()  # they return a sequence of its items
    cast_functions: frozenset[str] = frozenset()  # cast(Store, x)
    import_functions: frozenset[str] = frozenset()  # require("x")
    readers: Mapping[str, NodeReader] = field(default_factory=dict)  # no shape fits
    # Its group is a name that `@text_calls` calls. What it matches without the group is passed over.
    call_in_text: str = r'(?s)"(?:\\.|[^"\\])*"|/\*.*?\*/|(?<![\w.>#:])([A-Za-z_]\w*) ?\('
    import_spec: Callable[[Node], str] | None = None  # the module of a `@module`, if its text is only a part

    # Names.
    this_names: frozenset[str] = frozenset()
    own_class_names: frozenset[str] = frozenset()  # Self, static
    super_names: frozenset[str] = frozenset()
    builtins: frozenset[str] = frozenset()  # never guessed to be the project's, unless they resolve to it
    any_types: frozenset[str] = frozenset()  # they say nothing about an object: Any
    empty_bases: frozenset[str] = frozenset()  # outside classes that bring no methods worth knowing
    constructors: tuple[str, ...] = ()  # methods that making an instance runs; "" is the class's own name
    new_method: str = ""  # the class method that makes an instance: Store.new
    call_method: str = ""  # what calling an instance runs
    invoke_methods: frozenset[str] = frozenset()  # methods of a function that call it: save.apply(...)
    enter_method: str = ""  # what gives the value of an `@entered` capture
    wrapping_decorators: bool = False  # a decorator may put a function of its own in place of the one it is given

    # Resolution.
    lookup: Lookup = "lexical"
    whole_names: bool = False  # `log::info` is one name, not a member of `log`
    overloads: ByCount | None = None  # with none, a later function replaces an earlier one of its name
    extends_outside: bool = False  # the project can add methods to a type that it does not define
    lambda_receiver: str = ""  # the parameter that the query gives a lambda whose bare calls may be its methods
    ordered_locals: bool = False  # a local is what its latest declaration before the use says
    structural: bool = False  # a type fits an interface without saying so
    separate_functions: bool = False  # a variable never hides a function of its name
    open_classes: bool = False  # classes of one name in one namespace are one class
    # Who sees a top-level name with no import: its file, its folder, its declared package, its declared namespace
    # and those inside it, or everyone.
    visibility: Literal["file", "folder", "package", "namespace", "global"] = "file"

    # Guesses by name, for a call that did not resolve.
    standard_methods: frozenset[str] = frozenset()  # so common that a project's own is hardly ever the one meant
    own_functions_are_bare: bool = False  # `x.name()` is never a function of the caller's own file
    inner_functions_escape: bool = False  # a function inside another is often handed out under its name

    @property
    def implicit_this(self) -> bool:
        """Whether a bare name can be a member at all."""
        return self.lookup != "lexical"
