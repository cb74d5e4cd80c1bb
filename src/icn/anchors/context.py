"""What lies outside a region's own text and still decides what it does.

A decorator beyond a comment, the `if` or `#if` around it, a `private` above it and a name that a framework calls
can all change while the text stays the same. Whatever stands around a region counts, unless it is a neighbour or
the name of a holder. Secrets are left out of these words, since their digest is stored and shared.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from typing import TYPE_CHECKING

from icn.anchors import plain_text
from icn.anchors.redaction import redact_source
from icn.anchors.tokens import flatten, is_structure
from icn.languages.record import CLASS_KINDS, FUNCTION_KINDS
from icn.regexes import regex

if TYPE_CHECKING:
    from collections.abc import Iterator

    from tree_sitter import Node

    from icn.code.parsing import Definition, ParsedFile

GUARDED = "?"  # ends the digest of a context that `is_guarded`
_CONTROL = regex(
    r"(?:^|_)(?:if|elif|elsif|else|unless|guard|case|switch|when|match|try|catch|except|rescue|while|until|for|foreach"
    r"|with|using|lock|synchronized)(?:_|$)"
)
_SEQUENCE = regex(r"(?:block|body|statements|list|array)$")
_BRANCHES = regex(r"block|body|statement|^then$|^do$|clause$|_entry$|_item$|_case$|^when$|^rescue$|comment")
_NO_HEADER = frozenset(
    ("body", "consequence", "alternative", "name", "type", "type_parameters", "parameters", "parameter")
)
_CONFLICT = regex(rb"(?ms)^<{7}(?: [^\n]*)?$.*?^(?:>{7}(?: [^\n]*)?$|\Z)")
_LONGEST_LINE = 2000  # in minified code, only so much around a node is searched for secrets


class Context:
    def __init__(self, outline: Outline) -> None:
        self.words: list[str] = []
        self.is_guarded = False  # it is under a condition that `words` leaves out
        self.secret_lines: list[str] = []  # as they stand, where `words` has them redacted
        self._parsed = outline.parsed
        self._syntax = outline.parsed.language.syntax
        self._outline = outline

    def add_holders(self, node: Node, start: int, *, with_conditions: bool = True) -> None:
        """The head of each construct around the node that opens before `start`."""
        self.words += self._outline.conditions_at(start)
        while (holder := node.parent) and holder.parent:
            if holder.start_byte < start and self._has_head(holder):
                if with_conditions or not _CONTROL.search(holder.type):
                    self._add_head(holder, node, start)
                else:
                    self.is_guarded = True
            node = holder

    def add_definition(self, definition: Definition, last: Node) -> None:
        """`last` is the last node of its own text."""
        first = definition.leading[0] if definition.leading else definition.node
        # Guards for old platforms are often reworded or lifted, and change only whether a plain definition exists.
        self.add_holders(definition.node, first.start_byte, with_conditions=self.is_called_by_name(definition))
        self._add_leading(first)
        self._add_section(definition)
        for after in _siblings(last if last.end_byte > definition.node.end_byte else definition.node, "next_sibling"):
            if after.type in self._syntax.attached.split():
                self._add(after)
            elif "comment" not in after.type:
                break
        self._add_role(definition)

    def is_called_by_name(self, definition: Definition) -> bool:
        """Whether a framework fills its parameters, or those of a member, by their names."""
        body = definition.captures.get("body")
        end = body[0].start_byte if body and definition.symbol.kind not in CLASS_KINDS else definition.node.end_byte
        header = self._text(definition.start_byte, end)
        return any(re.search(fact, header) for fact in (self._syntax.registered, self._syntax.injected))

    def _has_head(self, holder: Node) -> bool:
        if holder.id in self._outline.kinds or holder.is_error or holder.type.startswith("preproc"):
            return False
        return bool(_CONTROL.search(holder.type)) or holder.child_by_field_name("name") is None

    def _add_head(self, holder: Node, inner: Node, start: int) -> None:
        is_control = bool(_CONTROL.search(holder.type))
        if not is_control and _SEQUENCE.search(holder.type):
            return
        children = [(child, holder.field_name_for_child(at)) for at, child in enumerate(holder.children)]
        own_field = next((field for child, field in children if child == inner), None)
        for child, field in children:
            if child.end_byte > start or (child.type == ":" and "case" in holder.type):
                break
            if not child.is_named:
                is_noise = "noise" in self._syntax.roles("", holder.type, "", child.type)
                if child.type.isalpha() and (not is_noise or child.type in self._syntax.details):
                    self.words.append(child.type)
            elif field:
                if field not in _NO_HEADER and field != own_field:
                    self._add(child)
            elif is_control and child.type != inner.type and _is_condition(child):
                self._add(child)

    def _add_leading(self, first: Node) -> None:
        for before in _siblings(first, "prev_sibling"):
            text = self._text(before.start_byte, min(before.end_byte, before.start_byte + _LONGEST_LINE))
            if "comment" in before.type:
                self.words += self._syntax.obeyed(text, in_file=False)
            elif before.id not in self._outline.kinds and re.match(self._syntax.leading, text):
                self._add(before)
            else:
                break

    def _add_section(self, definition: Definition) -> None:
        """The `private` that stands somewhere above it, or that names it."""
        node, syntax = definition.node, self._syntax
        if not (syntax.sections and node.parent):
            return
        section, naming = "", syntax.named_modifiers.replace("NAME", re.escape(definition.symbol.short_name))
        for sibling in node.parent.named_children:
            text = "" if sibling.id in self._outline.kinds else self._parsed.text(sibling)
            if sibling.end_byte <= node.start_byte and (found := re.fullmatch(syntax.sections, text)):
                section = found[1] or ""
            elif found := re.match(naming, text):
                self.words.append(found[1])
        self.words += filter(None, [section])

    def _add_role(self, definition: Definition) -> None:
        """What it is by its name and its place."""
        symbol, syntax = definition.symbol, self._syntax
        name, before_name = symbol.short_name, self._text(definition.start_byte, definition.name_node.start_byte)
        if symbol.kind in FUNCTION_KINDS and (
            re.fullmatch(syntax.protocol_names, name) or re.search(syntax.registered, before_name)
        ):
            self.words.append(redact_source(symbol.path, name))
        holder = definition.node.parent
        while holder and holder.id not in self._outline.kinds:
            holder = holder.parent
        roles = {
            "marked": re.match(syntax.visibility_names, name),
            "test": symbol.kind == "test",
            "local": holder and self._outline.kinds[holder.id] in FUNCTION_KINDS,
        }
        self.words += [role for role, holds in roles.items() if holds]

    def _add(self, node: Node) -> None:
        source, (start, end) = self._parsed.source, node.byte_range
        line_end = source.find(b"\n", end - 1, end + _LONGEST_LINE)
        line_start = max(source.rfind(b"\n", 0, start) + 1, start - _LONGEST_LINE)
        lines = self._text(line_start, line_end if line_end >= 0 else end + _LONGEST_LINE)
        if (redacted := redact_source(self._parsed.path, lines)) != lines:
            self.secret_lines.append(lines)
            self.words.append("".join(redacted.split()))
        else:
            self.words += (it for it in flatten(source, [node], self._syntax).spelt if not is_structure(it))

    def _text(self, start: int, end: int) -> str:
        return self._parsed.source[start:end].decode(errors="replace")


def is_same_context(vouched: str, now: str) -> bool:
    """A guard may be lifted, but not added."""
    return vouched in (now, now + GUARDED)


def touches_conflict(source: bytes, start: int, end: int) -> bool:
    """Whether a merge conflict reaches these bytes, or has only blank lines between itself and them."""
    conflicts = _CONFLICT.finditer(source) if b"<<<<<<<" in source else ()
    return any(not (source[end : it.start()].strip() or source[it.end() : start].strip()) for it in conflicts)


class Outline:
    """What all the regions of one file ask about it."""

    def __init__(self, parsed: ParsedFile) -> None:
        syntax = parsed.language.syntax
        self.parsed = parsed
        self.kinds = {it.node.id: it.symbol.kind for it in parsed.definitions}
        self._directives = [
            word
            for node in (parsed.tree.root_node.children if syntax.file_directives else ())
            if "comment" in node.type and re.match(syntax.file_directives, text := parsed.text(node))
            for word in text.split()
        ]
        self._conditions = plain_text.conditions(parsed.source) if syntax.preprocessed else []

    def conditions_at(self, byte: int) -> list[str]:
        at = bisect_right(self._conditions, byte, key=lambda entry: entry[0])
        return [*self._directives, *(self._conditions[at - 1][1] if at else ())]


def _is_condition(node: Node) -> bool:
    """For grammars that give the parts of an `if` or a `with` no field."""
    return node.type in ("with_clause", "for_clause", "range_clause") or not _BRANCHES.search(node.type)


def _siblings(node: Node, direction: str) -> Iterator[Node]:
    """Outward too, through holders that add no text on that side."""
    while True:
        if beside := getattr(node, direction):
            yield (node := beside)
        elif node.parent and node.parent.parent:
            node = node.parent
        else:
            return
