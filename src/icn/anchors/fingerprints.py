"""Fingerprint code: its content, its logic (the same without its own name and its locals') and its skeleton.

A fingerprint can be taken again from stored source alone, so a new grammar or `VERSION` changes no verdict.
"""

from __future__ import annotations

import hashlib
import re
from functools import cached_property
from typing import TYPE_CHECKING

from icn.anchors.locals import LOCAL
from icn.anchors.tokens import OPEN, Tokens, flatten, is_structure
from icn.languages import embeds_code, path_for_excerpt
from icn.records import dataclass

if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from tree_sitter import Node

    from icn.code.parsing import ParsedFile
    from icn.languages.record import Language

VERSION = 1  # raise it whenever the same code would get other tokens
TEXT_VERSION = f"{VERSION} text"
OWN_NAME = "\x05"

# `return self.x` and `raise NotImplementedError()` count 2; `return a + b`, `return f(a)` and `return a[b]` 3.
_TRIVIAL_SIZE = 2
_OPERATION = re.compile(rf"[-+*/%<>!=&|^\[]+$|(?:and|or|not|in|is)$|{OPEN}.*(?:call|invocation)(?:_expression)?$")
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\W\x00-\x7f]+")
_SELF = frozenset(("self", "this", "cls"))  # by convention, also where the language has no such word
_DOTS = (".", "->", "::")
_REDACTED = re.compile(rb"\[(REDACTED):(\w+)\]")


def digest(parts: Iterable[str]) -> str:
    return hashlib.blake2b("\0".join(parts).encode(errors="replace"), digest_size=12).hexdigest()


@dataclass(eq=False)
class Fingerprint:
    tokens: Tokens
    language: Language | None = None
    source: bytes = b""  # what `tokens.starts` index
    name_bytes: range = range(0)
    body_start: int = 0

    @cached_property
    def content(self) -> str:
        return digest([*self.tokens.spelt, *self.tokens.numbered])

    @cached_property
    def logic(self) -> str:
        return digest(self.nameless)

    @cached_property
    def details(self) -> str:
        """Of what counts although `content` leaves it out, as it must to stay equal to the first release's."""
        return self.details_without("")

    def details_without(self, word: str) -> str:
        return digest(f"{at} {detail}" for at, detail in self.tokens.details if detail != word)[:12]

    @cached_property
    def parameters(self) -> tuple[str, ...]:
        """For each function with several, a short digest of each name."""
        lists = (names for names in self.tokens.parameters if len(names) > 1)
        return tuple(" ".join(digest([name])[:4] for name in names) for names in lists)

    @cached_property
    def skeleton(self) -> str:
        operands = set(self.tokens.operands)
        tokens = enumerate(self.tokens.spelt)
        return digest("_" if i in operands else token for i, token in tokens if i in operands or is_structure(token))

    @cached_property
    def nameless(self) -> list[str]:
        pairs = zip(self.tokens.numbered, self.tokens.starts, strict=True)
        return [OWN_NAME if start in self.name_bytes and not is_structure(token) else token for token, start in pairs]

    @cached_property
    def leaves(self) -> list[str]:
        """Without structure, and with all locals alike."""
        return [LOCAL if token.startswith(LOCAL) else token for token in self.nameless if not is_structure(token)]

    @cached_property
    def header(self) -> list[str]:
        """The words before the body."""
        tokens = zip(self.tokens.spelt, self.tokens.starts, strict=True)
        return [token for token, start in tokens if start < self.body_start and token.isidentifier()]

    @cached_property
    def words(self) -> frozenset[str]:
        spelt = self.tokens.spelt
        return words_of(" ".join({spelt[index] for index in self.tokens.operands if self.nameless[index] != OWN_NAME}))

    @cached_property
    def is_trivial(self) -> bool:
        """So little that two unrelated symbols could have it by accident."""
        spelt, starts = self.tokens.spelt, self.tokens.starts
        size = sum(starts[index] >= self.body_start for index in self.tokens.operands)
        if size <= _TRIVIAL_SIZE:
            body = (token for token, start in zip(spelt, starts, strict=True) if start >= self.body_start)
            size += sum(bool(_OPERATION.match(token)) for token in body)
        return size <= _TRIVIAL_SIZE

    @property
    def takes_self(self) -> bool:
        return any(names and names[0] in _SELF for names in self.tokens.parameters[:1])

    @property
    def has_implicit_self(self) -> bool:
        """A bare name in a method can mean a method, or another overload of it."""
        return self.language is not None and self.language.lookup != "lexical"

    def mentions(self, name: str, *, is_method: bool) -> list[int]:
        """The indexes of the tokens that mean a symbol of this name here, rather than a member of something else."""
        language = self.language
        selves = _SELF | language.this_names | language.own_class_names if language else _SELF
        bare = self.tokens.references if self.has_implicit_self or not is_method else set()
        return [
            index
            for index, token in enumerate(self.nameless)
            if token == name and (index in bare or (is_method and self._is_on(selves, index)))
        ]

    def logic_with(self, replacements: dict[int, str]) -> str:
        return digest(replacements.get(index, token) for index, token in enumerate(self.nameless))

    def _is_on(self, selves: frozenset[str], index: int) -> bool:
        before = [token for token in self.tokens.spelt[max(index - 5, 0) : index] if not is_structure(token)]
        return len(before) > 1 and before[-1] in _DOTS and before[-2] in selves


def words_of(text: str) -> frozenset[str]:
    return frozenset(word.lower() for word in _WORD.findall(text)) - {"self", "this"}


def version_of(parsed: ParsedFile | None) -> str:
    if parsed is None:
        return TEXT_VERSION
    grammar = parsed.tree.language
    return f"{VERSION} {parsed.language.name} {grammar.node_kind_count}.{grammar.parse_state_count}"


def of_nodes(parsed: ParsedFile, nodes: Sequence[Node], name_bytes: range) -> Fingerprint:
    tokens = flatten(parsed.source, nodes, parsed.language.syntax)
    body_start = _body_start(nodes, name_bytes) if name_bytes else 0
    return Fingerprint(tokens, parsed.language, parsed.source, name_bytes, body_start)


def of_text(text: str) -> Fingerprint:
    """For a file with no grammar: its lines, without blank ones and without space at their ends."""
    lines = [line for line in map(str.rstrip, text.split("\n")) if line]
    return Fingerprint(Tokens(lines, lines, [0] * len(lines), operands=list(range(len(lines)))))


def of_source(path: str, text: str, node_type: str = "", name_bytes: Sequence[int] = ()) -> Fingerprint:
    """From a symbol's or a file's source alone, read as the language of `path`. A file has no `node_type`."""
    from icn.code.parsing import parse  # late: a call on unchanged code parses nothing

    data = _REDACTED.sub(rb"_\1_\2_", text.encode(errors="replace"))  # as long as the mark, and valid everywhere
    path = path_for_excerpt(path) if node_type else path
    alone = None if embeds_code(path) else parse(path, data + b"\n")
    if alone is None:
        return of_text(text)
    if not node_type:
        return of_nodes(alone, [alone.tree.root_node], range(0))
    attempts = []
    for before, after in (("", "\n"), *alone.language.syntax.frames):
        framed = (parse(path, before.encode() + data + after.encode()) if before or after != "\n" else None) or alone
        start, end = len(before) + len(data) - len(data.lstrip()), len(before) + len(data.rstrip())
        nodes = _nodes_between(framed.tree.root_node, start, end)
        faults = (type_of(nodes) != node_type, framed.has_errors)
        attempts.append((faults, framed, nodes, len(before)))
        if not any(faults):
            break
    _, framed, nodes, shift = min(attempts, key=lambda attempt: attempt[0])
    name = range(name_bytes[0] + shift, name_bytes[-1] + shift) if name_bytes else range(0)
    return of_nodes(framed, nodes, name)


def innermost(node: Node) -> Node:
    """Wrappers that add no text depend on what is around a symbol, so they are no part of it."""
    while node.child_count == 1 and (child := node.children[0]).byte_range == node.byte_range:
        node = child
    return node


def type_of(nodes: Sequence[Node]) -> str:
    return " ".join(node.type for node in nodes if "comment" not in node.type)


def _nodes_between(root: Node, start: int, end: int) -> list[Node]:
    node = root.descendant_for_byte_range(start, end) or root
    if node.start_byte >= start and node.type != root.type:
        return [innermost(node)]
    return [innermost(child) for child in node.children if child.start_byte < end and child.end_byte > start] or [node]


def _body_start(nodes: Sequence[Node], name_bytes: range) -> int:
    """Where the last part of a definition starts: a function's body, or a constant's value."""
    node = next((node for node in nodes if node.end_byte >= name_bytes.stop), nodes[-1])
    while parts := [child for child in node.named_children if "comment" not in child.type]:
        body = node.child_by_field_name("body")
        node = body or parts[-1]
        if body or (node.start_byte >= name_bytes.stop and not node.child_by_field_name("body")):
            break
    return max(node.start_byte, name_bytes.stop)
