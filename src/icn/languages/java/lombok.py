"""The accessors that Lombok makes, without which `guest.getWallet().debit()` would end at its first step."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tree_sitter import Node

_MAKES_GETTERS = re.compile(r"@(?:lombok\.)?(?:Data|Getter)\b|@(?:lombok\.)?Value\b(?!\(\s*\")")
_MAKES_SETTERS = re.compile(r"@(?:lombok\.)?(?:Data|Setter)\b")
_FLUENT = re.compile(r"@Accessors\([^)]*fluent\s*=\s*true")


def accessors(name: Node) -> list[str]:
    """Of the field that has this name."""
    field = name.parent and name.parent.parent
    holder = field
    while holder and holder.type not in ("class_declaration", "enum_declaration"):
        holder = holder.parent
    own = _modifiers(field)
    modifiers = own if re.search(r"\bstatic\b", own) else f"{own} {_modifiers(holder)}"
    getter, setter = _names(_text(name), _text(field and field.child_by_field_name("type")), modifiers)
    has_getter = _MAKES_GETTERS.search(modifiers) and not re.search(r"@Getter\([^)]*NONE", own)
    has_setter = _MAKES_SETTERS.search(modifiers) and not re.search(r"@Setter\([^)]*NONE|\bfinal\b", own)
    return [getter] * bool(has_getter) + [setter] * bool(has_setter)


def _names(field: str, declared: str, modifiers: str) -> tuple[str, str]:
    if _FLUENT.search(modifiers):
        return field, field
    is_flag = declared == "boolean"
    word = field[2:] if is_flag and re.match("is[A-Z]", field) else field[:1].upper() + field[1:]
    return ("is" if is_flag else "get") + word, f"set{word}"


def _modifiers(node: Node | None) -> str:
    return _text(node.children[0]) if node and node.children[0].type == "modifiers" else ""


def _text(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""
