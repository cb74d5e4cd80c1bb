"""Rust. An `Option`, a `Result` and a lock are read as collections of one item, so that their methods are not its."""

from __future__ import annotations

import re
from itertools import islice
from typing import TYPE_CHECKING

from icn.code import chains as c
from icn.languages.details import around
from icn.languages.readers import UNKNOWN, tuple_of
from icn.languages.record import ByCount, Language, names
from icn.languages.respellings import in_any_order, rust_items, rust_macro_input
from icn.languages.syntax import PARENTHESES, Syntax

if TYPE_CHECKING:
    from collections.abc import Iterator

    from tree_sitter import Node

    from icn.languages.record import Reader

_LITERALS = "string_literal raw_string_literal integer_literal float_literal char_literal boolean_literal"
_SEQUENCES = (
    """Option Result Vec VecDeque HashSet BTreeSet BinaryHeap Mutex RwLock RefCell Cell OnceLock OnceCell Weak"""
)
_PRELUDE = """Some None Ok Err Option Result Vec String Box Default From Into TryFrom TryInto Iterator IntoIterator
    ToString AsRef AsMut Fn FnMut FnOnce drop from fmt bool char str f32 f64 i8 i16 i32 i64 i128 isize
    u8 u16 u32 u64 u128 usize"""
# They say nothing of where a method is: a `Deref` leads to a type that may well be the project's.
_PLAIN_TRAITS = names(
    """Send Sync Sized Unpin Copy Clone Debug Display Default Drop Deref DerefMut From TryFrom FromStr AsRef Eq
    PartialEq Ord PartialOrd Hash"""
)
_STANDARD_TYPES = names("String Vec VecDeque HashMap HashSet BTreeMap BTreeSet PathBuf OsString")
_ANCHORED_PATH = re.compile(r"(?:crate|super|self)(?:::\w+)+")
_MOST_ANCESTORS = 64


def _text(node: Node | None) -> str:
    return "".join(((node and node.text) or b"").decode(errors="replace").split())


def _ancestors(node: Node) -> Iterator[Node]:
    for _ in range(_MOST_ANCESTORS):
        if (parent := node.parent) is None:
            return
        yield (node := parent)


def _import_spec(node: Node) -> str:
    """The whole path of one leaf of a `use` tree, or of a `mod` declaration."""
    is_declaration = node.parent is not None and node.parent.type == "mod_item"
    parts = ["self", _text(node)] if is_declaration else _text(node).split("::")
    for group in _ancestors(node):
        if group.type == "scoped_use_list":
            parts[:0] = _text(group.child_by_field_name("path")).split("::")
    parts = [part for at, part in enumerate(parts) if part not in ("", "*") and (part != "self" or not at)]
    return "::".join(_from_the_file(parts, node))


def _from_the_file(parts: list[str], node: Node) -> list[str]:
    """Inside `mod name { }`, `self` and `super` start from that block rather than from the file."""
    if parts[:1] not in (["self"], ["super"]):
        return parts
    blocks = [block for block in _ancestors(node) if block.type == "mod_item" and block.child_by_field_name("body")]
    inside = [_text(block.child_by_field_name("name")) for block in reversed(blocks)]
    parts = parts[parts[0] == "self" :]
    while inside and parts[:1] == ["super"]:
        inside, parts = inside[:-1], parts[1:]
    return parts if parts[:1] == ["super"] else ["self", *inside, *parts]


def _anchored(parts: list[str], node: Node) -> c.Chain:
    *module, name = _from_the_file(parts, node)
    return (c.IMPORT, "::".join(module), name) if module else (c.IMPORT, name)


def _path(read: Reader, node: Node) -> c.Chains:
    if _ANCHORED_PATH.fullmatch(text := read.text(node)):
        return (_anchored(text.split("::"), node),)
    name, path = read.text(node.child_by_field_name("name")), node.child_by_field_name("path")
    return c.extend(read.type(path), (name,)) if path else ((c.IMPORT, name),)


def _call(read: Reader, node: Node) -> c.Chains:
    callee, arguments = read.value(node.child_by_field_name("function")), node.child_by_field_name("arguments")
    chain = callee[0] if len(callee) == 1 else ()
    first = arguments.named_child(0) if arguments and arguments.named_child_count else None
    if chain[-2:] in (("Box", "new"), ("Rc", "new"), ("Arc", "new"), ("Rc", "clone"), ("Arc", "clone")):
        return read.value(first)
    if chain in (("Some",), ("Ok",), ("Mutex", "new"), ("RwLock", "new"), ("RefCell", "new")):
        return c.extend(read.value(first), (c.SEQUENCE,))
    if len(chain) == 2 and chain[0] in _STANDARD_TYPES and chain[1] in ("new", "from", "with_capacity"):
        return (c.BUILTIN,)
    if len(chain) == 2 and chain[0][:1].isupper() and chain[1][:1].isupper():  # a variant
        return ((chain[0], c.INSTANCE),)
    if len(chain) > 1 and chain[-1] in ("clone", "default") and chain[0] != c.IMPORT:  # mostly derived
        return ((*chain[:-1], c.INSTANCE),)
    return c.extend(callee, (c.CALL,))


def _macro_result(read: Reader, node: Node) -> c.Chains:
    return (c.BUILTIN,) if read.text(node.child_by_field_name("macro")) in ("vec", "format") else UNKNOWN


def _tuple(read: Reader, node: Node) -> c.Chains:
    items = [item for item in node.named_children if not item.is_extra]
    is_type = node.type == "tuple_type"
    return tuple_of([c.instances(read.type(item)) if is_type else read.value(item) for item in items])


def _payload(read: Reader, pattern: Node) -> c.Chains:
    """What `x` is in `Kind::Named(x)`: the enum has a field `Named.0`."""
    variant = read.value(pattern.child_by_field_name("type"))
    return ((*variant[0][:-1], f"{variant[0][-1]}.0"),) if len(variant) == 1 and len(variant[0]) > 1 else UNKNOWN


def _bounds(read: Reader, node: Node) -> c.Chains:
    traits = (
        read.type(bound) for bound in node.named_children if bound.type not in ("lifetime", "removed_trait_bound")
    )
    return c.union([chain for chains in traits for chain in chains if chain[-1] not in _PLAIN_TRAITS]) or UNKNOWN


def _call_in_macro(read: Reader, arguments: Node) -> c.Chains:
    """A macro's input is only tokens. These are parentheses: the callee before them, or nothing if there is none."""
    token = arguments.prev_sibling
    if token is None or token.type != "identifier":
        return ()
    holder = next((node for node in islice(_ancestors(arguments), 4) if node.type != "token_tree"), None)
    if holder is not None and holder.type == "attribute":
        return ()
    steps: list[str] = []
    is_path = False
    while token is not None and len(steps) < c.MAX_STEPS - 4:
        before = token.prev_sibling
        if token.type == "?" or (token.type == "token_tree" and read.text(token.children[0]) in "(["):
            steps.append(c.CALL if read.text(token)[0] == "(" else c.INDEX)
            token = before
            continue
        if token.type not in ("identifier", "self", "super", "crate", "integer_literal"):
            break
        steps.append(read.text(token))
        if before is None or before.type not in (".", "::"):
            if before is not None and before.type in ("fn", "struct"):
                return ()
            if is_path and steps[-1] in ("self", "super", "crate"):
                return ((*_anchored(steps[:-3:-1], token), *steps[-3::-1]),)
            return (tuple(reversed(steps)),)
        is_path, token = before.type == "::", before.prev_sibling
    return ((*c.UNKNOWN, steps[0]),)


_SYNTAX = Syntax(
    noise=f"{PARENTHESES} field_initializer>: field_pattern>: match_arm>,",
    leaders="match_arm>block closure_expression>block",  # rustfmt adds these braces when a line grows
    transparent="parenthesized_expression field_initializer shorthand_field_initializer",
    singles="tuple_type tuple_pattern token_tree>token_tree",
    strings="string_literal raw_string_literal",
    variables="identifier shorthand_field_identifier",
    members="scoped_identifier. scoped_identifier.path scoped_type_identifier.path macro_invocation.macro",
    labels="token_tree.",
    never_local="[A-Z]",
    references="type_identifier scoped_identifier.path",
    shorthands="shorthand_field_identifier shorthand_field_initializer>identifier",
    mentions=r"[{:.](\w+)",
    switches=r"#\[cfg\(",
    file_directives=r"#!\[cfg\(",
    spellers=("stringify",),
    functions="function_item function_signature_item closure_expression",
    blocks="block if_expression while_expression for_expression match_arm",
    binders="parameter.pattern closure_parameters. let_declaration.pattern let_condition.pattern "
    "for_expression.pattern match_pattern.",
    inner_names="block/function_item.name",
    patterns="tuple_pattern. tuple_struct_pattern. struct_pattern. field_pattern.name field_pattern.pattern "
    "slice_pattern. or_pattern. ref_pattern. mut_pattern. reference_pattern. captured_pattern.",
    frames=(("trait _T {\n", "\n}"), ("struct _S {\n", "\n}"), ("enum _E {\n", "\n}")),
    respellings={"use_list": in_any_order, "token_tree": rust_macro_input}
    | dict.fromkeys(("block", "declaration_list", "source_file"), rust_items),
    details={"parenthesized_expression": around("field_expression", "call_expression")},  # a field, not a method
)

LANGUAGE = Language(
    name="rust",
    family="rust",
    grammar="rust",
    queries=("rust/query.scm",),
    syntax=_SYNTAX,
    attributes=names("attribute_item"),
    marks={
        "test": r"(?m)^\s*#\[(?:\w+::)*(?:\w*test|test_case|bench|quickcheck)\b",
        "test_code": r"(?m)^\s*#\[cfg\((?:all\()?test\b",
        "deprecated": r"(?m)^\s*#\[deprecated\b",
    },
    values={
        **dict.fromkeys(("identifier", "type_identifier", "self"), ("name",)),
        "field_expression": ("member", "value", "field"),
        "generic_function": ("inner", "function"),
        "generic_type_with_turbofish": ("inner", "type"),
        "struct_expression": ("new", "name"),
        "type_cast_expression": ("instance", "type"),
        "index_expression": ("index", 0),
        "try_expression": ("index", 0),
        "reference_expression": ("inner", "value"),
        **dict.fromkeys(("parenthesized_expression", "await_expression", "unary_expression"), ("inner", 0)),
        **dict.fromkeys(_LITERALS.split(), ("builtin",)),
    },
    types={
        **dict.fromkeys(("primitive_type", "unit_type"), ("builtin",)),
        "generic_type": ("generic", "type", ("type_arguments", 0)),
        **dict.fromkeys(("reference_type", "pointer_type", "qualified_type"), ("inner", "type")),
        **dict.fromkeys(("dynamic_type", "abstract_type"), ("inner", "trait")),
        "bracketed_type": ("inner", 0),
        "array_type": ("sequence", "element"),
    },
    readers={
        "scoped_identifier": _path,
        "scoped_type_identifier": _path,
        "call_expression": _call,
        "macro_invocation": _macro_result,
        "token_tree": _call_in_macro,
        "tuple_type": _tuple,
        "tuple_expression": _tuple,
        "tuple_struct_pattern": _payload,
        "trait_bounds": _bounds,
        "bounded_type": _bounds,
        "enum_variant": lambda _read, _node: (("Self", c.INSTANCE),),
    },
    import_spec=_import_spec,
    generics={
        **dict.fromkeys(("Box", "Rc", "Arc", "Pin", "LazyLock", "Lazy"), "first"),
        **dict.fromkeys(_SEQUENCES.split(), "sequence"),
        **dict.fromkeys(("HashMap", "BTreeMap", "IndexMap"), "mapping"),
    },
    item_methods=names("unwrap expect unwrap_or unwrap_or_else unwrap_or_default borrow borrow_mut get_or_init"),
    view_methods=names(
        """iter iter_mut into_iter values values_mut drain rev filter skip take next find get get_mut first last
        last_mut pop as_ref as_mut as_deref as_slice cloned copied ok ok_or ok_or_else map_err context with_context lock
        read write upgrade"""
    ),
    this_names=names("self"),
    own_class_names=names("Self"),
    standard_methods=names("as_bytes as_ref as_str clone into into_iter is_empty iter len map to_string to_vec unwrap"),
    own_functions_are_bare=True,
    builtins=names(_PRELUDE),
    empty_bases=_PLAIN_TRAITS,
    overloads=ByCount(),  # one name can be in several `impl` blocks, or under several `cfg` conditions
    extends_outside=True,
    ordered_locals=True,
)
