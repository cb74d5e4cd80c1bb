"""What one language's syntax means to a fingerprint: what is only formatting, and which names are locals.

Leaving a fact out is safe, since whatever is not known to be harmless counts as a change. The exceptions are
`functions`, `blocks` and `members`: without one, a field or a keyword could pass for a renamed local.

Facts name *slots*, separated by spaces. A slot is a node's `type`, `.field`, `parent.field`, `parent>type` or
`grandparent/parent.field`; a node that has no field has the field ``. Tuples hold plain types of node, or words.
"""

from __future__ import annotations

import re
from dataclasses import field
from functools import cached_property
from typing import TYPE_CHECKING, Literal

from icn.records import dataclass

if TYPE_CHECKING:
    from collections.abc import Callable

    from tree_sitter import Node

    from icn.languages.details import Reader

PARENTHESES = "parenthesized_expression>( parenthesized_expression>)"
IN_CLASS = ("class _ {\n", "\n}")
STRING_TEXT = "content|fragment|escape|start|end|text|quote|delimiter"
NEVER = "(?!)"
PROTOCOL_NAMES = (
    r"__\w+__|operator\b.*|[Mm]ain|[Tt]oString|[Ee]quals|hashCode|GetHashCode|[Cc]ompareTo|Dispose(?:Async)?|finalize"
    r"|(?:read|write)(?:Object|Resolve|Replace)|setUp(?:Class)?|tearDown(?:Class)?|do_?(?i:get|post|put|delete|head)"
)
REGISTERED = (
    r"(?:@|\[)(?:[\w.:]+[.:])?(?:route|get|post|put|patch|delete|websocket|fixture|command|group|\w*task|tool"
    r"|register\w*|template_\w+|Bean|Http[A-Z]\w+|DllImport|\w*Export|no_mangle|pyfunction|wasm_bindgen|objc)\b"
    r"|\b(?:operator|native|external) "
)
INJECTED = r"[(,]\s*(?:@(?!\w*[Nn]ull|SuppressW|Suppress\b|escaping|autoclosure|Sendable|MainActor)\w|\[From)"

_NOT_SLOTS = (
    "directives",
    "file_directives",
    "leading",
    "notes",
    "switches",
    "overriding",
    "super_calls",
    "caseless",
    "accessors",
    "sections",
    "named_modifiers",
    "protocol_names",
    "visibility_names",
    "registered",
    "injected",
    "string_text",
    "counter",
    "attached",
    "counted",
    "words",
    "escapes",
    "never_local",
    "mentions",
    "in_sight",
)


@dataclass(frozen=True, eq=False)
class Syntax:
    # Formatting.
    noise: str = ""  # left out whole, as comments always are
    signal: str = ""  # exceptions to `noise`
    docstrings: str = ""  # left out if they hold only plain strings
    docstring_groups: tuple[str, ...] = ()  # what may stand between a docstring and its strings
    transparent: str = ""  # only the children count
    chain_heads: str = ""  # where parentheses around `a?.b` end what a missing `a` skips
    chain_links: tuple[str, ...] = ()  # the steps of such a chain
    chain_breaks: tuple[str, ...] = ()  # the `?.` of a step
    singles: str = ""  # where the comma after a single item means something
    groups: str = ""  # only the children count, unless one is a comma
    respellings: dict[str, Callable[[list[str]], list[str]]] = field(default_factory=dict)  # by type of node
    aliases: dict[str, str] = field(default_factory=dict)  # types of node that are other spellings of one construct
    strings: str = ""
    string_text: str = STRING_TEXT  # an expression that finds the types of a string's children that are no code
    interpolations: tuple[str, ...] = ()  # code in a string, which makes it no docstring
    joined_strings: tuple[str, ...] = ()  # strings side by side, which are one
    # With "decoded", escapes count by their value, under the prefixes `r`, `b`, `f` and `t`.
    escapes: Literal["decoded", "same in all quotes", "depend on quotes"] = "depend on quotes"
    numbers: str = ""  # compared by value
    caseless: str = ""  # how the types of token begin whose letter case means nothing
    text_blocks: bool = False  # the common indentation of a triple-quoted string means nothing
    verbatim: str = ""  # where the spaces between children are text
    echoes: str = ""  # taken whole when it has a child `=`, since it then prints its own source
    prose: str = ""  # markup, in whose text the line breaks mean nothing
    prose_text: tuple[str, ...] = ()  # its children that are text
    keys: str = ""  # where a string that is a plain name needs no quotes
    leaders: str = ""  # where the punctuation around a single item means nothing
    unparsed: str = ""  # code that the grammar leaves as text
    words: str = r"(\S+)"  # splits such text, and what has no node; a match outside the group is left out
    attached: str = ""  # types of node that follow a definition and belong to it
    counted: str = ""  # types of definition that, with no value or with the `counter`, depend on those before them
    counter: str = ""

    # What counts although the tokens or the definition's node leave it out. The texts are regular expressions.
    details: dict[str, Reader] = field(default_factory=dict)  # by type of node
    directives: str = NEVER  # finds in a comment what a compiler or a framework obeys
    file_directives: str = ""  # a comment or a statement that governs all of its file
    preprocessed: bool = False  # it has `#if`
    leading: str = r"@\w|#\["  # how a node begins that belongs to the definition after it
    notes: str = NEVER  # how one begins that only documents it, and may stand among those
    switches: str = ""  # how a leading node begins that governs all that the next node holds
    rebinding: tuple[str, ...] = ()  # statements that give the name on their `left` another value
    numbered: tuple[str, ...] = ()  # lists whose members, with no `value`, count on from the one before
    accessors: str = NEVER  # how a definition begins that belongs to another of its name
    sections: str = ""  # a label that governs what follows it; the group is empty for the default
    named_modifiers: str = NEVER  # a statement whose group modifies the definition NAME
    protocol_names: str = PROTOCOL_NAMES  # short or dotted, of functions that the language or a framework calls
    overriding: str = r"\boverride\b"  # before a function's name, makes that name count
    super_calls: str = r"\b(?:super(?:\([^()]*\))?\.|base\.|parent::)(\w+)"  # as does naming it so; empty for itself
    visibility_names: str = NEVER  # how a name begins that has another visibility for it
    registered: str = REGISTERED  # before a function's name, makes that name and its parameters' count
    injected: str = INJECTED  # in a function's header, makes its parameters' names count

    # What is a change of the code itself, and none for the code that uses it.
    hints: str = ""  # types that mean nothing when it runs
    synonyms: dict[bytes, bytes] = field(default_factory=dict)  # the usual spelling of each

    # Names.
    variables: str = "identifier"  # names that may be locals
    other_names: tuple[str, ...] = ()  # with those that end in `identifier`, what is never taken for a secret
    members: str = ""  # names that never are
    dots: tuple[str, ...] = (".", "?.", "::")  # nor is a name after one of these
    labels: str = ""  # nor one of these that `=` or `:` follows
    never_local: str = "(?!)"  # nor one that matches this expression
    references: str = "type_identifier"  # other names that can mean a function or class by themselves
    shorthands: str = ""  # a member and a variable at once
    pinning: str = ""  # a name in here may be a local or not, so a local of that name is not free to change
    mentions: str = ""  # an expression that finds such names in strings
    spellers: tuple[str, ...] = ()  # what turns the names that it is given into strings
    reflective: tuple[str, ...] = ()  # with one of these words, no local is free to change

    # Scopes.
    functions: str = ""
    headers: str = ""  # where they stand beside the body of their function, whose scope they open
    blocks: str = ""
    classes: str = ""  # what is declared directly in one is a member
    binders: str = ""  # declare a local in the innermost scope
    wide_binders: str = ""  # in the innermost function
    assigners: str = ""  # unless one of that name is in sight
    inner_names: str = ""  # a function's name, which belongs to the scope around the function
    borrowers: str = ""  # names that their function may assign without declaring them
    keywords: dict[str, tuple[str, ...]] = field(default_factory=dict)  # a parent declares only with one of these
    field_modifiers: tuple[str, ...] = ()  # a parameter with one of these declares a field too
    patterns: str = ""  # the way from a binder down to its names
    in_sight: Literal["whole scope", "from its name", "after its statement"] = "after its statement"
    eager: str = ""  # evaluated before the scope's own names exist

    # Text to put before and after a member so that it parses without its file.
    frames: tuple[tuple[str, str], ...] = ()

    _known: dict[tuple[str, ...], frozenset[str]] = field(default_factory=dict, init=False)

    @cached_property
    def _facts_by_slot(self) -> dict[str, list[str]]:
        listing: dict[str, list[str]] = {}
        for name, fact in list(vars(self).items()):
            for slot in fact.split() if isinstance(fact, str) and name not in _NOT_SLOTS else ():
                listing.setdefault(slot, []).append(name)
        return listing

    def roles(self, grandparent: str, parent: str, field_name: str, node_type: str) -> frozenset[str]:
        """The names of the facts that list this slot."""
        key = (grandparent, parent, field_name, node_type)
        if (known := self._known.get(key)) is None:
            slots = {
                node_type,
                f"{parent}>{node_type}",
                f"{parent}.{field_name}",
                f"{grandparent}/{parent}.{field_name}",
            }
            slots.add(f".{field_name}" if field_name else node_type)
            found = {name for slot in slots for name in self._facts_by_slot.get(slot, ())}
            if "signal" in found:
                found.discard("noise")
            if "comment" in node_type:
                found.add("noise")
            known = self._known[key] = frozenset(found)
        return known

    def obeyed(self, comment: str, *, in_file: bool) -> list[str]:
        """The words of a comment that are no mere remark. Only with `in_file`, those that are about the whole file."""
        if in_file and re.match(f"#!/|#! /|{self.file_directives or NEVER}", comment):
            return comment.split()
        return [word for found in re.finditer(self.directives, comment) for word in found[0].split()]

    def is_docstring(self, string: Node) -> bool:
        """Whether it is a string, and stands where one is only documentation."""
        holder = string.parent.type if string.parent else ""
        roles = self.roles("", holder, "", string.type)
        return "strings" in roles and "docstrings" in roles | self.roles("", "", "", holder)
