"""Elixir. To its grammar everything is a call, so the query tells `def` from the rest by name."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import TYPE_CHECKING

from icn.code import chains as c
from icn.languages.record import ByCount, Captures, Language, names
from icn.languages.syntax import Syntax

if TYPE_CHECKING:
    from tree_sitter import Node

    from icn.languages.record import Source

_DEFINERS = names("def defp defmacro defmacrop defguard defguardp defdelegate")
_KERNEL = """alias assert assert_raise case cond defexception defimpl defmodule defprotocol defstruct describe elem for
    hd if import inspect is_atom is_binary is_function is_integer is_list is_map is_nil length quote raise receive
    refute require self send setup test to_string try unless unquote use with"""
_ALIAS = re.compile(r"^[ \t]*alias[ (]+([\w.]+)(?:\{([^}]*)\}|,\s*as:\s*(\w+))?", re.M)
_MODULE = re.compile(r"^([ \t]*)defmodule +([\w.]+)", re.M)


@lru_cache(maxsize=1)
def _aliases(root: Node) -> dict[str, str]:
    """The full name of each module that the file calls by a short one."""
    text = (root.text or b"").decode(errors="replace")
    aliases, outer = {}, ""
    for indented, name in _MODULE.findall(text):
        if indented and outer:
            aliases[name.partition(".")[0]] = f"{outer}.{name.partition('.')[0]}"
        else:
            outer = aliases["__MODULE__"] = name
    for path, several, short in _ALIAS.findall(text):
        for name in [path + item.strip() for item in several.split(",") if item.strip()] or [path]:
            full = _expanded(name, aliases)
            aliases[short or full.rpartition(".")[2]] = full
    return aliases


def _expanded(name: str, aliases: dict[str, str]) -> str:
    first, dot, rest = name.partition(".")
    return aliases.get(first, first) + dot + rest


def _module_name(node: Node) -> str:
    root = node
    while root.parent:
        root = root.parent
    return _expanded((node.text or b"").decode(errors="replace"), _aliases(root))


def _refine(source: Source, captures: Captures) -> Captures:
    """The head of a `def` and what stands in `@spec` look like calls, and are none."""
    node = captures["call"][0].parent if "call" in captures else None
    while node and node.parent and node.parent.type != "do_block":
        holder = node.parent
        if holder.type == "unary_operator" and source.text(holder.children[0]) == "@":
            is_own_name = node == captures["call"][0].parent
            return {} if is_own_name or re.match(r"spec|type|opaque|(macro)?callback", source.text(node)) else captures
        if holder.type == "arguments" and holder.prev_sibling and source.text(holder.prev_sibling) in _DEFINERS:
            head = node.child_by_field_name("left") or node
            return {} if head == captures["call"][0].parent else captures
        node = holder
    return captures


# A bare name among arguments or items can only be a variable, so a definition is taken for one scope.
_SYNTAX = Syntax(
    frames=(("[\n", "\n]"),),
    noise="arguments>( arguments>)",
    leading=r"@(?:impl|decorate)\b",
    notes=r"@(?:doc|spec|deprecated)\b",
    protocol_names=r"__\w+__|handle_\w+|init|call|mount|render|terminate|start|start_link|child_spec|change|up|down",
    members="call.target dot.right",
    references="call.target",
    pinning="unary_operator sigil",  # `&save/1` and `@limit` are no variables
    reflective=("binding", "var!", "quote"),
    never_local="__",
    functions=">call",
    wide_binders="arguments>identifier tuple>identifier list>identifier pair.value binary_operator.left",
    in_sight="whole scope",
)

LANGUAGE = Language(
    name="elixir",
    family="elixir",
    grammar="elixir",
    queries=("elixir/query.scm",),
    syntax=_SYNTAX,
    line_comments=("#", "@doc "),
    refine=_refine,
    name_prefix=":",
    name_suffix=r":\s*",
    values={"identifier": ("name",), "dot": ("member", "left", "right"), "atom": ("builtin",)},
    readers={"alias": lambda _read, node: ((c.IMPORT, _module_name(node)),)},
    import_spec=_module_name,
    own_class_names=names("__MODULE__"),
    builtins=_DEFINERS | names(_KERNEL),
    lookup="implicit_this",
    overloads=ByCount(),  # the clauses of a function
    visibility="package",
)
