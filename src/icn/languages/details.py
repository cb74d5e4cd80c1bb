"""Readers for `Syntax.details`: each says what a node means beyond its tokens, or "" if nothing.

They cover the places where a grammar gives two different programs one tree.
"""

from __future__ import annotations

from itertools import pairwise

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from tree_sitter import Node

    Reader = Callable[[Node, bytes], str]

EXPORT = "export"


def keyword(node: Node, source: bytes) -> str:
    return "" if node.is_named else node.type


def having(field: str) -> Reader:
    """For a function whose name or type could pass for part of its one parameter, as parentheses are optional."""
    return lambda node, _: field if node.child_by_field_name(field) else ""


def directly_in(*holders: str) -> Reader:
    """For parentheses that do more than group where they stand."""
    return lambda node, _: "(" if node.parent and node.parent.type in holders else ""


def around(inner: str, *holders: str) -> Reader:
    """For parentheses that do more than group when they hold `inner` and open one of the `holders`."""

    def read(node: Node, _: bytes) -> str:
        holder = node.parent
        is_head = holder is not None and holder.type in holders and holder.start_byte == node.start_byte
        return "(" if is_head and any(child.type == inner for child in node.children) else ""

    return read


def holding(*inner: str) -> Reader:
    """For parentheses that end the reach of an `inner` that they hold, up to two levels down."""

    def read(node: Node, _: bytes) -> str:
        parts = (part for child in node.children for part in (child, *child.children))
        return "(" if any(part.type in inner for part in parts) else ""

    return read


def bare_after(opening: bytes) -> Reader:
    """For what the compiler reads otherwise when it directly follows `opening`."""

    def read(node: Node, source: bytes) -> str:
        before = node.prev_sibling
        while before and before.is_extra:
            before = before.prev_sibling
        return "bare" if before and source[before.start_byte : before.end_byte] == opening else ""

    return read


def starts_line(node: Node, source: bytes) -> str:
    """For what begins a new statement at the start of a line, although the grammar joins it to the last."""
    before = node.prev_sibling
    while before and before.is_extra:
        before = before.prev_sibling
    if before is None or b"\n" not in source[before.end_byte : node.start_byte]:
        return ""
    holder = node.parent
    while holder and holder.type.endswith(("_expression", "_suffix")) and "parenthesized" not in holder.type:
        holder = holder.parent
    in_brackets = holder is not None and holder.type in ("parenthesized_expression", "value_argument")
    return "" if in_brackets else "line"


def after_line_end(node: Node, source: bytes) -> str:
    """For a bracket that opens a line after a word or a closing mark, where the compiler has put a semicolon."""
    if source[node.start_byte - 1 : node.start_byte] not in b" \t\n" or not node.parent:
        return ""
    holder = node if node.prev_sibling else node.parent
    before = holder.prev_sibling
    while before and before.is_extra:
        before = before.prev_sibling
    if before is None or before.end_point[0] == node.start_point[0]:
        return ""
    return "" if source[before.end_byte - 1] in b"\n,;:=({[+-*/|&<>" else "line"


def spaces(node: Node, source: bytes) -> str:
    """For what allows no space between its parts, although the grammar does."""
    gaps = (source[left.end_byte : right.start_byte] for left, right in pairwise(node.children))
    return b"".join(gap for gap in gaps if gap.isspace()).decode()


def margin(node: Node, source: bytes) -> str:
    """For text whose first line's indentation the grammar skips."""
    before = source[source.rfind(b"\n", 0, node.start_byte) + 1 : node.start_byte]
    return before.decode() if before.isspace() else ""


def breaks_before(mark: str) -> Reader:
    """For what must stay on one line up to its child `mark`, although the grammar lets it break."""

    def read(node: Node, _: bytes) -> str:
        marks = (child for child in node.children if child.type == mark)
        return "line" if next(marks, node).start_point[0] > node.start_point[0] else ""

    return read


def of_child(mark: str, reader: Reader) -> Reader:
    """What `reader` says of the child `mark`, for a mark that means something else in other nodes."""
    return lambda node, source: "".join(reader(child, source) for child in node.children if child.type == mark)


def breaks_in_target(node: Node, source: bytes) -> str:
    """For the names before an `=`, which a line break makes two statements, although the grammar reads on."""
    is_target = node.parent is not None and node.parent.type.endswith("assignment")
    return "line" if is_target and "\n" in spaces(node, source) else ""


def breaks_after_keyword(node: Node, source: bytes) -> str:
    """For a `return` that ends with its line, although the grammar reads on."""
    value = next((child for child in node.named_children if not child.is_extra), None)
    return "line" if value and value.start_point[0] > node.start_point[0] else ""


def line_breaks(node: Node, source: bytes) -> str:
    """For a directive, which ends with its line unless a backslash joins the next."""
    text = source[node.start_byte : node.end_byte].partition(b"/*")[0].rstrip()
    return "\n" * (text.count(b"\n") - text.count(b"\\\n"))


def lopsided(node: Node, source: bytes) -> str:
    """For an operator that is a prefix or a suffix when it has space on one side only."""
    before, after = source[node.start_byte - 1 : node.start_byte], source[node.end_byte : node.end_byte + 1]
    return "lopsided" if before.isspace() != after.isspace() else ""
