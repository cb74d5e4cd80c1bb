"""The getters that Lombok makes, without which `guest.getWallet().debit()` would end at its first step."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tree_sitter import Node

_MAKES_GETTERS = re.compile(r"@(?:lombok\.)?(?:Data|Getter)\b|@(?:lombok\.)?Value\b(?!\(\s*\")")
_FLUENT = re.compile(r"@Accessors\([^)]*fluent\s*=\s*true")


def getters(name: Node) -> list[str]:
    """Of the field that has this name."""
    field = name.parent and name.parent.parent
    holder = field
    while holder and holder.type not in ("class_declaration", "enum_declaration"):
        holder = holder.parent
    own = _modifiers(field)
    modifiers = own if re.search(r"\bstatic\b", own) else f"{own} {_modifiers(holder)}"
    if not (field and _MAKES_GETTERS.search(modifiers)) or re.search(r"@Getter\([^)]*NONE", own):
        return []
    word = _text(name)
    if _FLUENT.search(modifiers):
        return [word]
    if _text(field.child_by_field_name("type")) != "boolean":
        return [f"get{word[:1].upper()}{word[1:]}"]
    return [word if re.match("is[A-Z]", word) else f"is{word[:1].upper()}{word[1:]}"]


def _modifiers(node: Node | None) -> str:
    return _text(node.children[0]) if node and node.children[0].type == "modifiers" else ""


def _text(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""
