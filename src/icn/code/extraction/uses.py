"""Where a file uses a name without calling it: a constant, a field, a type, or a function as a value.

Names are found in the text and only then looked up in the tree. That needs nothing of a language's query, and is
several times cheaper than capturing every identifier.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache

from tree_sitter import Node

from icn.code import chains as c
from icn.code.chains import Chains
from icn.code.extraction.bindings import VARIABLES, BoundFile
from icn.code.extraction.expressions import select
from icn.code.extraction.scopes import Scope
from icn.code.facts import UseSite
from icn.code.paths import is_test_path
from icn.languages.record import Language

_NAME = rb"[A-Za-z_$@\x80-\xff][\w$\x80-\xff]*+"
_ANY_NAME = re.compile(_NAME)
# A name that is all of an argument, an item or a value, as a function is when it is passed on.
# It starts with a set of characters, and not with alternatives, since `re` skips to those much faster.
_PASSED = re.compile(rb"[(,=:\[{&>r](?:(?<!r)|eturn )\s*+(%b(?:(?:\.|::|->)%b)*+)(?= *+[,)\]};\r\n])" % (_NAME, _NAME))
_LOOKED_UP = (c.DEFINED, c.IMPORT, c.FREE, c.WITHIN)
_MEMBER_NAMES = ("property_identifier", "field_identifier")  # with no object, such a node is a key


def every_use(file: BoundFile) -> list[UseSite]:
    uses = _Uses(file)
    sites = [site for name in _ANY_NAME.finditer(file.parsed.source) if (site := uses.ending_at(name.end()))]
    return sorted([*sites, *_accessor_calls(file)], key=lambda it: it.line) if file.parsed.language.accessors else sites


def _accessor_calls(file: BoundFile) -> Iterator[UseSite]:
    """All calls, since only resolution can tell which reach a field."""
    for label in ("call", "invocation"):
        for captures in file.matches[label]:
            node = captures[label][0]
            scope, written = file.scopes.at(node.start_byte), file.reader.callee(node)
            callee = written if label == "call" else tuple(chain[:-1] or c.UNKNOWN for chain in written)
            row = captures["arguments"][0].start_point[0] if "arguments" in captures else node.end_point[0]
            if used := _named(file.scopes.bind(c.extend(callee, (c.CALL,)), scope, node.start_byte), called=True):
                yield UseSite(scope.slot, used, row + 1)


def passed_on(file: BoundFile) -> list[UseSite]:
    """The first use in each symbol of what may be a function. Every file pays for this, so the tree is asked last."""
    uses, scopes, never = _Uses(file), file.scopes, _never_passed(file.parsed.language)
    settled: set[tuple[Scope, bytes]] = set()
    sites, is_test = [], is_test_path(file.parsed.path)
    for found in _PASSED.finditer(file.parsed.source):
        text = found[1]
        if text in never or text.isupper():
            continue
        start, end = found.span(1)
        scope = scopes.at(start)
        if (scope, text) in settled:
            continue
        written = tuple(text.decode(errors="replace").replace("::", ".").replace("->", ".").split("."))
        # A variable that holds a function was given it by name, and that is the use. Tests pass members to assertions.
        own = scope.bindings.get(written[0]) if (len(written) == 1 or is_test) and scope.kind != "module" else None
        used = (
            () if own and (own[0].bound is None or len(written) > 1) else _named(scopes.bind((written,), scope, start))
        )
        if not used:
            settled.add((scope, text))
        elif leaf := uses.name_ending_at(end, scope):
            settled.add((scope, text))
            sites.append(UseSite(scope.slot, used, leaf.start_point[0] + 1))
    return sites


@cache
def _never_passed(language: Language) -> frozenset[bytes]:
    return frozenset(name.encode() for name in (*language.builtins, *language.this_names, "self", "true", "false"))


def _named(chains: Chains, *, called: bool = False) -> Chains:
    """Those that may end at a definition, unlike a parameter, a result or an item."""
    return tuple([chain for chain in chains if chain[0] in _LOOKED_UP and c.is_name(chain[-2 if called else -1])])


class _Uses:
    def __init__(self, file: BoundFile) -> None:
        self._file = file
        self._root = file.parsed.tree.root_node
        language = file.parsed.language
        self._shapes = {**language.types, **language.values}
        self._readable = {*self._shapes, *language.readers}
        self._not_uses = {definition.name_node.end_byte for definition in file.parsed.definitions}
        self._not_uses.update(it[label][0].end_byte for label in ("call", *VARIABLES) for it in file.matches[label])
        self._import_lines = {site.line for site in file.imports}

    def ending_at(self, end: int) -> UseSite | None:
        file, scope = self._file, self._file.scopes.at(end - 1)
        if not (leaf := self.name_ending_at(end, scope)) or not (node := self._expression(leaf)):
            return None
        read = file.reader.value if node.type in file.parsed.language.values else file.reader.type
        used = _named(file.scopes.bind(read(node), scope, node.start_byte))
        return UseSite(scope.slot, used, leaf.start_point[0] + 1) if used else None

    def name_ending_at(self, end: int, scope: Scope) -> Node | None:
        """None in a comment or a string, and where a name is defined, called or imported."""
        leaf = None if end in self._not_uses else self._root.named_descendant_for_byte_range(end - 1, end)
        if leaf is None or leaf.end_byte != end or not (leaf.type in self._readable or "identifier" in leaf.type):
            return None
        is_text = self._shapes.get(leaf.type, ("",))[0] in ("builtin", "quoted")
        is_import = leaf.start_point[0] + 1 in self._import_lines or (scope.slot == 0 and self._is_imported(leaf))
        return None if is_text or is_import else leaf

    def _expression(self, leaf: Node) -> Node | None:
        """The name with what it is a member of."""
        node = leaf
        for _ in range(3):  # a grammar may wrap a member's name once or twice
            parent = node.parent
            if parent is None or parent.end_byte != leaf.end_byte:
                break
            shape = self._shapes.get(parent.type, ("",))
            if shape[0] in ("member", "path", "name") or (
                parent.type in self._readable and _is_qualified(parent, leaf)
            ):
                return parent
            if parent.type in self._readable:
                break
            node = parent
        parent = leaf.parent
        if leaf.type not in self._readable or leaf.type in _MEMBER_NAMES or parent is None:
            return None
        around = self._shapes.get(parent.type)
        if around and around[0] == "method" and len(around) > 2 and select(parent, around[2]) == leaf:
            return None
        is_label = parent.type not in self._readable and parent.child_by_field_name("name") == leaf
        return None if is_label else leaf  # as in `timeout=3`

    def _is_imported(self, node: Node) -> bool:
        """In an import that began on an earlier line."""
        statement = self._root.child_with_descendant(node) or node
        return statement.start_point[0] + 1 in self._import_lines


def _is_qualified(parent: Node, leaf: Node) -> bool:
    return (parent.text or b"")[: leaf.start_byte - parent.start_byte].endswith((b".", b"::", b"->", b"\\"))
