"""Objective-C: C with classes and messages. A method is named by the first part of its selector."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import TYPE_CHECKING

from icn.code import chains
from icn.languages import c
from icn.languages.record import ByLabels, names
from icn.languages.syntax import NEVER

if TYPE_CHECKING:
    from tree_sitter import Node

    from icn.languages.record import Reader

_ENUM = re.compile(rb"\bNS_(?:CLOSED_ENUM|ENUM|OPTIONS|ERROR_ENUM)\s*\([\w\s]+,\s*(\w+)\s*\)")
_ANNOTATION = re.compile(rb"\bNS_(?:ASSUME_NONNULL_\w+|DESIGNATED_INITIALIZER|UNAVAILABLE|NOESCAPE)\b")
_TYPEDEF_ENUM = re.compile(rb"typedef\s+" + _ENUM.pattern)


def _mask(source: bytes) -> bytes:
    """Foundation's macros: `typedef NS_ENUM(NSInteger, Color)` becomes `enum Color`."""

    def blank(text: bytes) -> bytes:
        return re.sub(rb"[^\n]", b" ", text)

    def enum(found: re.Match[bytes]) -> bytes:
        before, after = source[found.start() + 4 : found.start(1)], source[found.end(1) : found.end()]
        return b"enum" + blank(before) + found[1] + blank(after)

    return _ANNOTATION.sub(lambda found: blank(found[0]), _TYPEDEF_ENUM.sub(enum, source))


def _message(read: Reader, node: Node) -> chains.Chains:
    receiver, name = read.value(node.child_by_field_name("receiver")), read.text(node.child_by_field_name("method"))
    return chains.extend(receiver, (chains.NEW,) if name in ("alloc", "new") else (name, chains.CALL))


def _received(read: Reader, node: Node) -> chains.Chains:
    """`[[Store alloc] init…]` is a Store, though its `init` may be NSObject's."""
    is_init = read.text(node.child_by_field_name("method")).startswith("init")
    return read.value(node.child_by_field_name("receiver")) if is_init else _message(read, node)


def _callee(read: Reader, bracket: Node) -> chains.Chains:
    return _message(read, bracket.parent) if bracket.parent else (chains.UNKNOWN,)


def _selector(node: Node) -> str:
    """The parts of a message's or a method's selector that take an argument."""
    marks = (child for child in node.children if child.type in (":", "method_parameter") and child.prev_sibling)
    return " ".join((mark.prev_sibling.text or b"").decode(errors="replace") for mark in marks if mark.prev_sibling)


LANGUAGE = replace(
    c.LANGUAGE,
    name="objc",
    grammar="objc",
    queries=("objc/query.scm", "c/query.scm"),
    syntax=replace(
        c.LANGUAGE.syntax,
        members=f"{c.LANGUAGE.syntax.members} message_expression.method method_definition>identifier",
        leading=NEVER,
        protocol_names=r"main|init\w*|dealloc|load|description|hash|isEqual|\w+(?:Did|Will|Should)[A-Z]\w*",
        references=f"{c.LANGUAGE.syntax.references} message_expression.method",
        functions=f"{c.LANGUAGE.syntax.functions} method_definition block_literal",
        binders=f"{c.LANGUAGE.syntax.binders} method_parameter>identifier",
        frames=(
            *c.LANGUAGE.syntax.frames,
            *((f"@{block} _\n", "\n@end") for block in ("implementation", "interface", "protocol")),
        ),
    ),
    mask=_mask,
    marks={**c.LANGUAGE.marks, "static": r"^\+"},
    test_names=r"test",
    values={**c.LANGUAGE.values, "method_type": ("inner", -1), "type_name": ("inner", 0)},
    readers={"message_expression": _received, "[": _callee},
    this_names=names("self"),
    own_class_names=names("instancetype"),
    super_names=names("super"),
    builtins=c.LANGUAGE.builtins | names("NSLog NSAssert NSArray NSDictionary NSString dispatch_async dispatch_once"),
    any_types=names("id"),
    empty_bases=names("NSObject"),
    overloads=ByLabels(_selector),
    extends_outside=True,
    open_classes=True,
)
