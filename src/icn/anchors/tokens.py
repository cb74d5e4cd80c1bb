"""Flatten syntax trees into tokens that leave out formatting and nothing else.

Every character outside a comment ends up in a token unless the language's facts excuse it, even text that the
grammar gives no node. The walk keeps its own stack, so no nesting is too deep for it.
"""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import field
from typing import TYPE_CHECKING

from icn.anchors.literals import Quoting, spell_number, spell_prose
from icn.anchors.locals import Locals, Name, Scope
from icn.records import dataclass

if TYPE_CHECKING:
    from collections.abc import Sequence

    from tree_sitter import Node

    from icn.languages.syntax import Syntax

OPEN, CLOSE, TEXT = "\x01", "\x02", "\x04"  # how the tokens for structure and for the text of strings begin

_BINDERS = frozenset(("binders", "wide_binders", "assigners"))
_SCOPES = frozenset(("functions", "blocks", "classes"))
_INHERITED = frozenset(("pinning", "eager"))
_OPENERS, _CLOSERS = ("(", "[", "{", ","), (")", "]", "}", ">", "|")
_BLANK_PROSE = re.compile(rb"""\{\s*(?:(" "|' ')|/\*(?:(?!\*/).)*\*/)?\s*\}""", re.DOTALL)
_PLAIN_KEY = re.compile(rb"""(["'])([A-Za-z_$][\w$]*)\1""")
_CALL = re.compile(rb"\w\(")
_BODIES = re.compile(r"block|body|statements")


@dataclass(slots=True)
class Tokens:
    spelt: list[str] = field(default_factory=list)
    numbered: list[str] = field(default_factory=list)  # the same, with a number for each local
    starts: list[int] = field(default_factory=list)  # the byte of each
    references: set[int] = field(default_factory=set)  # the indexes of names that stand by themselves
    operands: list[int] = field(default_factory=list)  # the indexes of names and literals
    details: list[tuple[int, str]] = field(default_factory=list)  # what else counts, after how many operands
    parameters: list[list[str]] = field(default_factory=list)  # of each function that is in no other
    hints: list[tuple[int, int]] = field(default_factory=list)  # the bytes of each type hint that runs no code
    asides: list[tuple[int, int]] = field(default_factory=list)  # the bytes of each comment or docstring that is idle


@dataclass(slots=True)
class _Frame:
    """A node that the walk is inside."""

    node: Node | None
    type: str
    parent_type: str
    roles: frozenset[str]
    scope: Scope | None = None
    binding: tuple[str, int] | None = None  # the role of the binder above, and where its names come into sight
    quoting: Quoting | None = None
    first: int = 0  # index of the first token inside
    commas: int = 0
    last_comma: int = -1
    in_parameters: bool = False


def is_structure(token: str) -> bool:
    return token.startswith((OPEN, CLOSE))


def flatten(source: bytes, nodes: Sequence[Node], syntax: Syntax) -> Tokens:
    walk = _Walk(source, syntax)
    for node in nodes:
        walk.read(node)
    return walk.finish()


class _Walk:
    def __init__(self, source: bytes, syntax: Syntax) -> None:
        self._source = source
        self._syntax = syntax
        self._tokens = Tokens()
        self._spelt = self._tokens.spelt
        self._locals = Locals(hoisted=syntax.in_sight == "whole scope")
        self._labels: set[int] = set()
        self._inner_names: list[str] = []
        self._parameters: dict[Scope, list[str]] = {}
        self._never_local = re.compile(syntax.never_local)
        self._string_text = re.compile(syntax.string_text)
        self._function: Scope | None = None  # that an earlier root opened
        self._done = 0  # bytes accounted for

    def read(self, root: Node) -> None:
        self._done = root.start_byte
        if "headers" in self._syntax.roles("", "", "", root.type):
            self._function = Scope("functions", None)
        frames = [_Frame(None, "", "", frozenset(), self._function)]
        cursor = root.walk()
        while node := cursor.node:
            frame = self._enter(node, cursor.field_name or "", frames[-1])
            if frame and cursor.goto_first_child():
                frames.append(frame)
                continue
            if frame:
                self._leave(frame)
            while not cursor.goto_next_sibling():
                if not cursor.goto_parent():
                    return
                self._leave(frames.pop())

    def finish(self) -> Tokens:
        spelt, names = self._spelt, self._locals.names
        names[:] = [name for name in names if not self._is_member(name.index)]
        references = self._tokens.references | {name.index for name in names}
        self._tokens.references = {index for index in references if not self._is_member(index)}
        if self._inner_names:  # a function that nothing mentions is found by its name, as a route is
            times = Counter(spelt)
            self._locals.pinned.update(name for name in self._inner_names if times[name] == 1)
        self._tokens.parameters = list(self._parameters.values())
        self._tokens.numbered = spelt if self._is_reflective() else self._locals.number(spelt)
        return self._tokens

    def _is_reflective(self) -> bool:
        words = set(self._syntax.reflective).intersection(self._spelt)
        return bool(words) and any(word in words and not self._is_member(at) for at, word in enumerate(self._spelt))

    def _enter(self, node: Node, field_name: str, parent: _Frame) -> _Frame | None:
        """Emit what comes before the node's children. None if they are not to be walked."""
        node_type = node.type
        if parent.quoting:
            if not node.is_named or self._string_text.search(node_type):
                return None
            self._catch_up_text(parent.quoting, node.start_byte)
        elif "prose" in parent.roles:
            if self._is_prose(node):
                return None
        elif node.start_byte > self._done:
            self._catch_up(node.start_byte, parent)
        roles = self._syntax.roles(parent.parent_type, parent.type, field_name, node_type)
        details = len(self._tokens.details)
        if node_type in self._syntax.details or "comment" in node_type:
            self._note_details(node)
        if "hints" in roles:
            self._note_hint(node)
        if "noise" in roles or (roles and self._is_excused(node, roles)):
            if ("comment" in node_type or "docstrings" in roles) and len(self._tokens.details) == details:
                self._tokens.asides.append(node.byte_range)
            self._done = node.end_byte
            return None
        if ("leaders" in roles and sum(not child.is_extra for child in node.named_children) == 1) or (
            "groups" in roles and _is_group(node)
        ):
            roles |= {"transparent"}
        elif "chain_heads" in roles and "transparent" in roles and _holds_optional_chain(node, self._syntax):
            roles -= {"transparent"}
        if not parent.roles.isdisjoint(_INHERITED):
            roles |= parent.roles & _INHERITED
        binding = self._binding(node, roles, parent) if roles else None
        if "variables" in roles or not (node.child_count or "strings" in roles):
            self._leaf(node, roles, parent, binding)
            return None
        frame = _Frame(node, node_type, parent.type, roles, parent.scope, binding)
        for kind in roles & _SCOPES:
            frame.scope = Scope(kind, parent.scope)
            if kind == "functions" and not (parent.scope and parent.scope.is_in_function):
                self._parameters[frame.scope] = []
        frame.in_parameters = frame.scope is parent.scope and (parent.in_parameters or "parameter" in node_type)
        if "strings" in roles:
            self._open_string(node, frame, parent)
        elif "transparent" not in roles:
            self._emit(OPEN + self._syntax.aliases.get(node_type, node_type), node.start_byte)
        frame.first = len(self._spelt)
        return frame

    def _note_details(self, node: Node) -> None:
        if reader := self._syntax.details.get(node.type):
            found = [reader(node, self._source)]
        else:
            found = self._syntax.obeyed(self._text(node.start_byte, node.end_byte), in_file=True)
        self._tokens.details += ((len(self._tokens.operands), detail) for detail in found if detail)

    def _note_hint(self, node: Node) -> None:
        """With the sign before it. One that calls something, as `Annotated[int, Field(gt=0)]`, is more than a hint."""
        hints, (start, end) = self._tokens.hints, node.byte_range
        if (not hints or hints[-1][1] <= start) and not _CALL.search(self._source, start, end):
            is_signed = self._spelt[-1:] in ([":"], ["->"])
            hints.append((self._tokens.starts[-1] if is_signed else start, end))

    def _is_excused(self, node: Node, roles: frozenset[str]) -> bool:
        """Whether the node needs no walk: it means nothing, or has just been emitted in another spelling."""
        if "keys" in roles and (key := _PLAIN_KEY.fullmatch(self._source, node.start_byte, node.end_byte)):
            self._emit(key[2].decode(), node.start_byte, operand=True)
            return True
        if "echoes" in roles and any(child.type == "=" for child in node.children):
            text = self._text(node.start_byte, node.end_byte)
            self._locals.pinned.update(re.findall(r"\w+", text))
            self._emit(text, node.start_byte, operand=True)
            return True
        return "docstrings" in roles and _is_plain_text(node, self._syntax)

    def _is_prose(self, node: Node) -> bool:
        """Whether this child of some markup is only text. If it is not, the text before it is emitted."""
        if node.type in self._syntax.prose_text:
            return True
        blank = _BLANK_PROSE.fullmatch(self._source, node.start_byte, node.end_byte)
        if text := spell_prose(self._text(self._done, node.start_byte)) + (" " if blank and blank[1] else ""):
            self._add_text(text)
        self._done = node.end_byte if blank else node.start_byte
        return bool(blank)

    def _leave(self, frame: _Frame) -> None:
        assert frame.node
        end = frame.node.end_byte
        if frame.quoting:
            self._catch_up_text(frame.quoting, end - len(frame.quoting.quote))
            self._done = end
            return
        if end > self._done:
            self._catch_up(end, frame)
        if frame.commas and (frame.commas > 1 or "singles" not in frame.roles):
            self._drop_trailing_comma(frame.last_comma)
        if "transparent" not in frame.roles:
            self._emit(CLOSE, end - 1)

    def _leaf(self, node: Node, roles: frozenset[str], parent: _Frame, binding: tuple[str, int] | None) -> None:
        start, index = node.start_byte, len(self._spelt)
        word = self._text(start, node.end_byte)
        self._done = node.end_byte
        if not node.is_named:
            word = ("" if word.startswith("#") else " ").join(word.split())  # `#  define`
        elif "unparsed" in roles:
            word = " ".join(self._words(word))
        if not word or (not node.is_named and parent.roles >= {"leaders", "transparent"}):
            return
        if word == ",":
            parent.commas, parent.last_comma = parent.commas + 1, index
        if "shorthands" in roles:
            self._emit(word, start, operand=True)
            index += 1
        if self._syntax.caseless and node.type.startswith(self._syntax.caseless):
            word = word.lower()
        self._emit(spell_number(word) if "numbers" in roles else word, start, operand=node.is_named)
        if "references" in roles:
            self._tokens.references.add(index)
        if "pinning" in roles:
            self._locals.pinned.update(re.findall(r"\$?\w+", word))
        if word in self._syntax.spellers:
            parent.roles |= {"pinning"}
        if "variables" in roles and "members" not in roles and not self._never_local.match(word):
            self._variable(index, roles, parent.scope, binding)
            if binding and parent.in_parameters and parent.scope in self._parameters:
                self._parameters[parent.scope].append(word)

    def _variable(
        self, index: int, roles: frozenset[str], scope: Scope | None, binding: tuple[str, int] | None
    ) -> None:
        word, start = self._spelt[index], self._tokens.starts[index]
        if "inner_names" in roles and scope and scope.parent:
            scope, binding = scope.parent, ("binders", start)
            self._inner_names.append(word)
        if "borrowers" in roles and scope:
            scope.borrowed.add(word)
        holder = self._locals.declare(word, binding[0], scope, start, binding[1]) if binding else None
        if holder or not binding:
            self._locals.names.append(Name(index, start, holder or scope, bool(holder), "eager" in roles))
        if "labels" in roles:
            self._labels.add(index)

    def _binding(self, node: Node, roles: frozenset[str], parent: _Frame) -> tuple[str, int] | None:
        if parent.binding and "patterns" in roles:
            return parent.binding
        if roles.isdisjoint(_BINDERS) or parent.node is None:
            return None
        keywords = self._syntax.keywords.get(parent.type)
        if keywords and not any(child.type in keywords for child in parent.node.children):
            return None
        modifiers = self._syntax.field_modifiers
        if modifiers and node.type.endswith("_parameter") and any(child.type in modifiers for child in node.children):
            return None
        if not parent.roles.isdisjoint(_SCOPES):
            body = parent.node.child_by_field_name("body") or next(
                (child for child in parent.node.named_children if _BODIES.search(child.type)), None
            )
            in_sight_from = body.start_byte if body else node.end_byte
        elif self._syntax.in_sight == "from its name":
            in_sight_from = node.start_byte
        else:
            in_sight_from = parent.node.end_byte
        return min(roles & _BINDERS), in_sight_from

    def _is_member(self, index: int) -> bool:
        if index and self._spelt[index - 1] in self._syntax.dots:
            return True
        following = [token for token in self._spelt[index + 1 : index + 3] if token != CLOSE]
        return index in self._labels and following[:1] in (["="], [":"])

    def _drop_trailing_comma(self, index: int) -> None:
        after = self._spelt[index + 1 : index + 3]
        if (not after or (len(after) == 1 and after[0] in _CLOSERS)) and self._spelt[index - 1] not in _OPENERS:
            del self._spelt[index], self._tokens.starts[index]

    def _open_string(self, node: Node, frame: _Frame, parent: _Frame) -> None:
        frame.quoting = quoting = Quoting.of(self._source, node.start_byte, node.end_byte)
        self._done = node.start_byte + len(quoting.prefix) + len(quoting.quote)
        if parent.type not in self._syntax.joined_strings or len(self._spelt) == parent.first:
            self._emit(f"{TEXT}{quoting.mark(self._syntax)}{TEXT}", node.start_byte, operand=True)

    def _catch_up_text(self, quoting: Quoting, end: int) -> None:
        text = quoting.spell(self._text(self._done, end), self._syntax)
        if self._syntax.mentions:
            self._locals.pinned.update(re.findall(self._syntax.mentions, text))
        self._add_text(text)
        self._done = end

    def _add_text(self, text: str) -> None:
        if self._spelt[-1].startswith(TEXT):
            self._spelt[-1] += text
        else:
            self._emit(TEXT + text, self._done)

    def _catch_up(self, end: int, frame: _Frame) -> None:
        """Emit what the grammar passed over without making a node of it."""
        gap = self._source[self._done : end]
        if "verbatim" in frame.roles:
            self._add_text(self._text(self._done, end))
        elif not gap.isspace():
            for word in self._words(self._text(self._done, end)):
                if word not in self._syntax.noise.split():
                    self._emit(word, self._done)
                    self._locals.pinned.add(word)  # it may be a local, in a branch that is hidden from the grammar
        self._done = end

    def _words(self, text: str) -> list[str]:
        return [word for word in re.findall(self._syntax.words, text.replace("\\\n", " ")) if word]

    def _emit(self, token: str, start: int, *, operand: bool = False) -> None:
        if operand:
            self._tokens.operands.append(len(self._spelt))
        self._spelt.append(token)
        self._tokens.starts.append(start)

    def _text(self, start: int, end: int) -> str:
        return self._source[start:end].decode(errors="replace")


def _is_group(node: Node) -> bool:
    return node.named_child_count > 0 and all(child.type != "," for child in node.children)


def _holds_optional_chain(parentheses: Node, syntax: Syntax) -> bool:
    node = parentheses
    while node.type == parentheses.type and (inside := _first_part(node)):
        node = inside
    while node.type in syntax.chain_links and (head := _first_part(node)):
        if any(child.type in syntax.chain_breaks for child in node.children):
            return True
        node = head
    return False


def _first_part(node: Node) -> Node | None:
    return next((child for child in node.named_children if not child.is_extra), None)


def _is_plain_text(node: Node, syntax: Syntax) -> bool:
    """Nothing but strings, with no code inside them."""
    pending = [node]
    while pending:
        part = pending.pop()
        if part.type in syntax.docstring_groups:
            pending += part.named_children
        elif part.type not in syntax.strings.split() or any(it.type in syntax.interpolations for it in part.children):
            return False
    return True
