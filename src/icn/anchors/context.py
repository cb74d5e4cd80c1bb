"""What lies outside a region's own text and still decides what it does.

A decorator beyond a comment, the `if` or `#if` around it, a `private` above it and a name that a framework calls
can all change while the text stays the same. The nodes around a region are its *holders*. What they say counts,
except for their own names and for the other code in them. Secrets are left out of these words, since their digest is
stored and shared.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from itertools import chain
from typing import TYPE_CHECKING

from icn.anchors import plain_text
from icn.anchors.tokens import flatten, is_structure
from icn.languages.record import CLASS_KINDS, FUNCTION_KINDS, VALUE_KINDS
from icn.regexes import regex

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from tree_sitter import Node

    from icn.code.parsing import Definition, ParsedFile

GUARDED = "?"  # in a context's digest, comes before that of its `guards`
_CONTROL = regex(
    r"(?:^|_)(?:if|elif|elsif|else|unless|guard|case|switch|when|match|try|catch|except|rescue|while|until|for|foreach"
    r"|with|using|lock|synchronized)(?:_|$)|^do_(?:while_)?statement$|^repeat_"
)
_SEQUENCE = regex(r"(?:block|body|statements|list|array)$")
_BRANCHES = regex(r"block|body|statement|^then$|^do$|clause$|_entry$|_item$|_case$|^when$|^rescue$|comment|assign")
_DECLARATION = regex(r"defin|declar|specifier|_item$|namespace|module|class|function|^method$")
_CALLBACK = regex(r"lambda|closure|arrow_f|function_expr|func_lit|anonymous|do_block|call_suffix|^compound_st|^body$")
_QUALIFIER = regex(r"modifier|^where_clause$|^type_constraints$")
_NO_HEADER = frozenset(
    ("body", "consequence", "alternative", "name", "type", "type_parameters", "parameters", "parameter")
)
_BY_VERSION = regex(r"(?i)version|^_?(?:is_)?py\d|^(?:try|hasattr|TYPE_CHECKING)$")
_CONFLICT = regex(rb"(?ms)^<{7}(?: [^\n]*)?$.*?^(?:>{7}(?: [^\n]*)?$|\Z)")
_LONGEST_LINE = 2000  # in minified code, only so much around a node is searched for secrets


class Context:
    """The words around one region."""

    def __init__(self, file: FileContext, redact: Callable[[str], str]) -> None:
        self.words: list[str] = []
        self.guards: list[str] | None = None  # under a test of a version, the words that may be lifted with it
        self.secret_lines: list[str] = []  # as they stand, where `words` has them redacted
        self._parsed = file.parsed
        self._syntax = file.parsed.language.syntax
        self._file = file
        self._redact = redact

    def add_holders(self, node: Node, start: int, *, may_be_lifted: bool = False) -> None:
        """The head of each construct around the node that opens before `start`, or that has its condition after."""
        self.words += self._file.conditions_at(start)
        guards: list[list[str]] = []
        while (holder := node.parent) and holder.parent:
            self._add_switches(holder)
            if self._has_head(holder):
                head = list(self._head(holder, node, start))
                if may_be_lifted and _CONTROL.search(holder.type):
                    guards.append(head)
                else:
                    self.words += head
            node = holder
        others = [head for head in guards if not any(map(_BY_VERSION.search, head))]
        if others == guards:
            self.words += chain(*others)
        else:  # a test of a version is reworded or lifted, with its branches, whenever an old version is given up
            self.guards = [*chain(*others)]

    def add_definition(self, definition: Definition, last: Node) -> None:
        """`last` is the last node of its own text."""
        first = definition.leading[0] if definition.leading else definition.node
        self.add_holders(definition.node, first.start_byte, may_be_lifted=not self.is_called_by_name(definition))
        self._add_leading(first)
        self._add_section(definition)
        self._add_rebindings(definition)
        self._add_position(definition.node)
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
        return not (holder.id in self._file.kinds or holder.is_error or holder.type.startswith("preproc"))

    def _head(self, holder: Node, inner: Node, start: int) -> Iterator[str]:
        is_control = bool(_CONTROL.search(holder.type))
        is_in_title = holder.parent is not None and self._file.kinds.get(holder.parent.id) == "test"
        is_given = _is_given(inner, holder, start) and not is_in_title
        if not (is_control or is_given) and _SEQUENCE.search(holder.type):
            return
        children = [(child, holder.field_name_for_child(at)) for at, child in enumerate(holder.children)]
        if not is_control and _DECLARATION.search(holder.type) and holder.child_by_field_name("name"):
            children = [(child, None) for child, _ in children if _QUALIFIER.search(child.type)]
        own_field = next((field for child, field in children if child == inner), None)
        for child, field in children:
            if child.end_byte > start or (child.type == ":" and "case" in holder.type):
                break
            if not child.is_named:
                is_noise = "noise" in self._syntax.roles("", holder.type, "", child.type)
                is_word = child.type.isalpha() and (not is_noise or child.type in self._syntax.details)
                if is_word or child.type in ("&&", "||", "??"):
                    yield child.type
            elif field == "alternative" and (condition := child.child_by_field_name("condition")):
                yield from self._words(condition)  # an earlier `elif`, which must not hold
            elif field:
                is_used = field == "name" and not is_control and child.type != inner.type  # a callee, a keyword
                if is_used or (field not in _NO_HEADER and field != own_field):
                    yield from self._words(child)
            elif child.type != inner.type and "comment" not in child.type:
                is_argument = is_given and not _is_given(child, holder, start)
                if is_argument or _QUALIFIER.search(child.type) or (is_control and _is_condition(child)):
                    yield from self._words(child)
        condition = holder.child_by_field_name("condition") if is_control and own_field == "body" else None
        if condition and condition.start_byte >= inner.end_byte:
            yield holder.type
            yield from self._words(condition)

    def _add_switches(self, holder: Node) -> None:
        """The attributes above it that decide whether it is compiled, with all that it holds."""
        before = holder.prev_sibling if self._syntax.switches else None
        while before and (re.match(self._syntax.leading, text := self._opening(before)) or "comment" in before.type):
            if re.match(self._syntax.switches, text):
                self._add(before)
            before = before.prev_sibling

    def _add_leading(self, first: Node) -> None:
        for before in _siblings(first, "prev_sibling"):
            text = self._opening(before)
            if "comment" in before.type:
                self.words += self._syntax.obeyed(text, in_file=False)
            elif before.id not in self._file.kinds and re.match(self._syntax.leading, text):
                self._add(before)
            elif not re.match(self._syntax.notes, text):
                break

    def _add_section(self, definition: Definition) -> None:
        """The `private` that stands somewhere above it, or that names it."""
        node, syntax = definition.node, self._syntax
        if not (syntax.sections and node.parent):
            return
        section, naming = "", syntax.named_modifiers.replace("NAME", re.escape(definition.symbol.short_name))
        for sibling in node.parent.named_children:
            text = "" if sibling.id in self._file.kinds else self._parsed.text(sibling)
            if sibling.end_byte <= node.start_byte and (found := re.fullmatch(syntax.sections, text)):
                section = found[1] or ""
            elif found := re.match(naming, text):
                self.words.append(found[1])
        self.words += filter(None, [section])

    def _add_rebindings(self, definition: Definition) -> None:
        """The statements after it that give its name another value, as `f = cached(f)` does for a decorator."""
        node, name = definition.node, definition.symbol.short_name
        if self._syntax.rebinding and node.parent:
            for other in self._file.rebindings(node.parent).get(name, ()):
                is_namesake = definition.symbol.kind in VALUE_KINDS and other.id in self._file.kinds
                if other.start_byte >= node.end_byte and not is_namesake:
                    self._add(other)

    def _add_position(self, member: Node) -> None:
        """A member of an enum that has no value is one more than the last."""
        if member.parent and member.parent.type in self._syntax.numbered:
            steps, value = self._file.positions(member.parent)[member.id]
            self.words += [str(steps), *(self._words(value) if value else ())] if steps else []

    def _add_role(self, definition: Definition) -> None:
        """What it is by its name and its place."""
        symbol, syntax = definition.symbol, self._syntax
        name, before_name = symbol.short_name, self._text(definition.start_byte, definition.name_node.start_byte)
        if symbol.kind in FUNCTION_KINDS and (
            any(re.fullmatch(syntax.protocol_names, it) for it in (name, symbol.name))
            or any(re.search(fact, before_name) for fact in (syntax.registered, syntax.overriding))
            or name in {it[1] or name for it in re.finditer(syntax.super_calls, self._parsed.text(definition.node))}
        ):
            self.words.append(self._redact(name))
        holder = definition.node.parent
        while holder and holder.id not in self._file.kinds:
            holder = holder.parent
        roles = {
            "marked": re.match(syntax.visibility_names, name),
            "test": symbol.kind == "test",
            "local": holder and self._file.kinds[holder.id] in FUNCTION_KINDS,
        }
        self.words += [role for role, holds in roles.items() if holds]

    def _add(self, node: Node) -> None:
        self.words += self._words(node)

    def _words(self, node: Node) -> list[str]:
        source, (start, end) = self._parsed.source, node.byte_range
        line_end = source.find(b"\n", end - 1, end + _LONGEST_LINE)
        line_start = max(source.rfind(b"\n", 0, start) + 1, start - _LONGEST_LINE)
        lines = self._text(line_start, line_end if line_end >= 0 else end + _LONGEST_LINE)
        if (redacted := self._redact(lines)) != lines:
            self.secret_lines.append(lines)
            return ["".join(redacted.split())]
        return _spelt(self._parsed, node)

    def _opening(self, node: Node) -> str:
        return self._text(node.start_byte, min(node.end_byte, node.start_byte + _LONGEST_LINE))

    def _text(self, start: int, end: int) -> str:
        return self._parsed.source[start:end].decode(errors="replace")


def is_same_context(vouched: str, now: str) -> bool:
    """A guard may be lifted, but not added or changed."""
    return now in (vouched, vouched.partition(GUARDED)[0])


def touches_conflict(source: bytes, start: int, end: int) -> bool:
    """Whether a merge conflict reaches these bytes, or has only blank lines between itself and them."""
    conflicts = _CONFLICT.finditer(source) if b"<<<<<<<" in source else ()
    return any(not (source[end : it.start()].strip() or source[it.end() : start].strip()) for it in conflicts)


class FileContext:
    """What all the regions of one file ask about it."""

    def __init__(self, parsed: ParsedFile) -> None:
        syntax = parsed.language.syntax
        self.parsed = parsed
        self.kinds = {it.node.id: it.symbol.kind for it in parsed.definitions}
        self._directives = [
            word
            for node in (parsed.tree.root_node.children if syntax.file_directives else ())
            if node.id not in self.kinds and re.match(syntax.file_directives, text := parsed.text(node))
            for word in (text.split() if "comment" in node.type else _spelt(parsed, node))
        ]
        self._positions: dict[int, dict[int, tuple[int, Node | None]]] = {}
        self._rebindings: dict[int, dict[str, list[Node]]] = {}
        self._conditions = plain_text.conditions(parsed.source) if syntax.preprocessed else []

    def conditions_at(self, byte: int) -> list[str]:
        at = bisect_right(self._conditions, byte, key=lambda entry: entry[0])
        return [*self._directives, *(self._conditions[at - 1][1] if at else ())]

    def positions(self, members: Node) -> dict[int, tuple[int, Node | None]]:
        """For each member, how far it is from the last value, and that value."""
        if members.id not in self._positions:
            found, steps, value = self._positions.setdefault(members.id, {}), 0, None
            for member in members.named_children:
                own = member.child_by_field_name("value")
                steps, value = (0, own) if own else (steps + (not member.is_extra), value)
                found[member.id] = steps, value
        return self._positions[members.id]

    def rebindings(self, block: Node) -> dict[str, list[Node]]:
        """By name, the assignments in a block and in its branches."""
        if block.id not in self._rebindings:
            found = self._rebindings[block.id] = {}
            pending = block.named_children[::-1]
            while pending:
                node = pending.pop()
                if node.type in self.parsed.language.syntax.rebinding and (left := node.child_by_field_name("left")):
                    found.setdefault(self.parsed.text(left), []).append(node)
                elif _CONTROL.search(node.type) or node.type in ("block", "expression_statement"):
                    pending += node.named_children[::-1]
        return self._rebindings[block.id]


def _spelt(parsed: ParsedFile, node: Node) -> list[str]:
    return [it for it in flatten(parsed.source, [node], parsed.language.syntax).spelt if not is_structure(it)]


def _is_given(node: Node, holder: Node, start: int) -> bool:
    """Whether it is a callback or a block that opens before `start`, and that what stands before it will run."""
    if node.start_byte >= start or (holder.type.endswith(("block", "body", "statements")) and node.type != "body"):
        return False
    while node.type.endswith("argument") and node.named_children:
        node = node.named_children[-1]
    return bool(_CALLBACK.search(node.type)) and not holder.type.endswith(("array", "array_literal"))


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
