"""A file as the cascade sees it, and the regions of it that can carry an anchor.

Everything is worked out on first use: most files and symbols that are looked at are never fingerprinted.
"""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

from icn.anchors import fingerprints, plain_text
from icn.anchors.context import GUARDED, Context, FileContext, touches_conflict
from icn.anchors.fingerprints import Fingerprint, digest
from icn.anchors.model import CodeSnapshot, Place
from icn.anchors.redaction import hidden_values, redact_source
from icn.languages import embeds_code, language_name, may_have_bare_values
from icn.languages.record import FIELD, FUNCTION_KINDS, VALUE_KINDS
from icn.redact import redact, redact_settings
from icn.worktree.source import decode, is_binary

if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from tree_sitter import Node

    from icn.code.parsing import Definition, ParsedFile

CONTEXT_RULES = "3:"  # raise it whenever the same code would get other details or another context
_NEIGHBOURS_EACH_SIDE = 3
_LONGEST_SETTING = 200
_TRAILING_COMMENT = re.compile(r" (?:#|//) .*")


class SourceFile:
    """With `is_text` no grammar reads it. For `spares_words`, see `as_first_redacted`."""

    def __init__(self, path: str, data: bytes, *, is_text: bool = False, spares_words: bool = False) -> None:
        self.path = path
        self.data = data
        self.is_text = is_text or language_name(path, data) is None
        self._hides_words = not spares_words and may_have_bare_values(path, data)
        self.outlines: dict[type, Any] = {}  # what `anchors/parts/` has read of it

    @cached_property
    def utf8(self) -> bytes:
        """For a search of its bytes, which would find no word in UTF-16."""
        return self.data if self.data.isascii() or is_binary(self.data) else decode(self.data).encode()

    def has_text(self, text: str) -> bool:
        return text.encode(errors="replace") in self.utf8

    @cached_property
    def as_text(self) -> SourceFile:
        """The same file, read with no grammar."""
        return self if self.is_text else SourceFile(self.path, self.data, is_text=True)

    @cached_property
    def as_first_redacted(self) -> SourceFile:
        """The same file as the first release stored it, which took no plain word in a script for a secret."""
        first = SourceFile(self.path, self.data, is_text=self.is_text, spares_words=True)
        return first if self._hides_words and first.whole.text != self.whole.text else self

    def redact(self, text: str) -> str:
        """For any part of it."""
        if self._hides_words:
            return redact_settings(text)
        return redact(text) if self.is_text else redact_source(self.path, text)

    @cached_property
    def parsed(self) -> ParsedFile | None:
        from icn.code.parsing import parse  # late: a call on unchanged code parses nothing

        return None if self.is_text or is_binary(self.data) else parse(self.path, self.data)

    @property
    def is_refused(self) -> bool:
        """It has a grammar, which crashes on it or goes past its bounds."""
        return self.parsed is None and not is_binary(self.data) and not self.is_text

    @property
    def has_errors(self) -> bool:
        return self.parsed is not None and self.parsed.has_errors

    def broke_since(self, snapshot: CodeSnapshot) -> bool:
        """Whether it has a syntax error, and the snapshot's file had none."""
        return self.has_errors and snapshot.errors == "none"

    @cached_property
    def version(self) -> str:
        return fingerprints.version_of(self.parsed)

    @cached_property
    def context(self) -> FileContext:
        assert self.parsed
        return FileContext(self.parsed)

    @cached_property
    def whole(self) -> Region:
        """A template, a style or a cell of prose counts too, though the parser never sees it."""
        return Region(self.as_text if embeds_code(self.path) else self)

    @cached_property
    def symbols(self) -> list[SymbolRegion]:
        parsed = self.parsed
        return (
            [SymbolRegion(self, parsed, found) for found in parsed.definitions if found.symbol.name] if parsed else []
        )

    @cached_property
    def by_name(self) -> dict[str, list[Region]]:
        """The symbols of each dotted name in order, and under "" the whole file."""
        named: defaultdict[str, list[Region]] = defaultdict(list, {"": [self.whole]})
        for region in self.symbols:
            named[region.place.symbol].append(region)
        return dict(named)

    @cached_property
    def members(self) -> dict[str, list[str]]:
        """The short names under each owner, in order."""
        return _by_owner(self.by_name)

    @cached_property
    def members_but_fields(self) -> dict[str, list[str]]:
        return _by_owner(name for name, regions in self.by_name.items() if any(it.kind != FIELD for it in regions))

    def namesakes(self, name: str, kind: str) -> list[Region]:
        """Those of a dotted name that code of this kind could become. A field is never the method beside it."""
        apart = FUNCTION_KINDS if kind == FIELD else (FIELD,) if kind in FUNCTION_KINDS else ()
        return [region for region in self.known_as(name) if region.kind not in apart]

    def known_as(self, name: str) -> Sequence[Region]:
        """For a stored name. Earlier releases stored a test's title with any secret in it."""
        return self.by_name.get(name) or [it for it in self.symbols if it.secret_name == name]

    @cached_property
    def line_set(self) -> frozenset[bytes]:
        return frozenset(map(bytes.strip, self.utf8.splitlines()))


class Region:
    """A whole file. Symbols, spans and parts are regions too."""

    scope = "file"  # its kind of anchor
    kind = ""
    signature = ""  # a digest that tells it from its namesakes
    secret_name = ""  # see `SourceFile.known_as`
    block: Node | None = None  # the node that holds it

    def __init__(self, file: SourceFile, symbol: str = "") -> None:
        self.file = file
        self.place = Place(file.path, symbol)

    @cached_property
    def lines(self) -> tuple[int, int]:
        return 1, self.file.data.rstrip(b"\n").count(b"\n") + 1

    @cached_property
    def data(self) -> bytes:
        return self.file.data

    @cached_property
    def text(self) -> str:
        """As it is stored: redacted, with plain line ends. Binary data stands as its digest."""
        if is_binary(self.data):
            return f"binary {digest([self.data.hex()])}"
        return self.file.redact(decode(self.data))

    @cached_property
    def fingerprint(self) -> Fingerprint:
        parsed = self.file.parsed
        if parsed is None:
            return fingerprints.of_text(self.text)
        if self._is_redacted:
            return fingerprints.of_source(self.file.path, self.text)
        return fingerprints.of_nodes(parsed, [parsed.tree.root_node], range(0))

    @cached_property
    def context(self) -> str:
        """A digest of all that counts for it and is not in its tokens."""
        guards = self._around.guards if self._around else None
        own = CONTEXT_RULES + digest(self._context_words())[:12]
        return own if guards is None else own + GUARDED + digest(guards)[:8]

    @cached_property
    def hidden(self) -> list[str]:
        """What redaction takes out of it and its context, but for its comments. These are secrets."""
        asides = self._asides if self._is_redacted else []
        return hidden_values(decode(self.data), self.text, asides) + self._hidden_around if asides else self.all_hidden

    @cached_property
    def all_hidden(self) -> list[str]:
        """With the secrets in its comments, as earlier releases sealed it."""
        return (hidden_values(decode(self.data), self.text) if self._is_redacted else []) + self._hidden_around

    @property
    def is_broken(self) -> bool:
        """It has a syntax error."""
        return self.file.has_errors

    @property
    def is_near_error(self) -> bool:
        """A syntax error may have changed where the parser thinks it begins or ends."""
        return self.is_broken

    @property
    def neighbours(self) -> tuple[str, ...]:
        """What stands beside it, by which its class or table is known under another name."""
        return ()

    @property
    def as_first_redacted(self) -> Region:
        file, namesakes = self.file.as_first_redacted, self.file.by_name.get(self.place.symbol, [])
        return file.by_name[self.place.symbol][namesakes.index(self)] if self in namesakes else self

    def differs_from(self, other: Region) -> bool:
        """In anything that counts, a rename too."""
        if (self.context, self.hidden) != (other.context, other.hidden):
            return True
        ours, theirs = self.fingerprint, other.fingerprint
        return (ours.content, ours.details) != (theirs.content, theirs.details)

    def replaces(self, earlier: Region) -> bool:
        """Whether it takes the name from this namesake above it, whatever their parameters."""
        return False

    def is_in(self, file: SourceFile) -> bool:
        """Whether another version of its file has the same text for it."""
        return any(other.text == self.text for other in file.by_name.get(self.place.symbol, ()))

    def snapshot(self) -> CodeSnapshot:
        fingerprint = self.fingerprint
        return CodeSnapshot(
            self.scope,
            self.place.path,
            self.place.symbol,
            self.kind,
            *self.lines,
            source=self.text,
            content=fingerprint.content,
            skeleton=fingerprint.skeleton,
            logic=fingerprint.logic,
            version=self.file.version,
            errors=self._errors,
            details=fingerprint.details,
            context=self.context,
            parameters=fingerprint.parameters if self.place.symbol else (),
        )

    @property
    def _around(self) -> Context | None:
        return None

    def _context_words(self) -> list[str]:
        if self._around:
            return list(self._around.words)
        return [] if self.file.parsed else plain_text.meaningful_space(self.file.path, self.text)

    @property
    def _asides(self) -> list[tuple[int, int]]:
        """Its idle comments and docstrings, read from the text as it stands: redaction may hide where one ends."""
        parsed = self.file.parsed if self is self.file.whole else None
        return fingerprints.of_nodes(parsed, [parsed.tree.root_node], range(0)).tokens.asides if parsed else []

    @property
    def _hidden_around(self) -> list[str]:
        texts = self._around.secret_lines if self._around else ()
        return [value for text in texts for value in hidden_values(text, self.file.redact(text))]

    @property
    def _errors(self) -> Literal["none", "in its file", "in it"]:
        if not self.file.has_errors:
            return "none"
        return "in it" if self.is_near_error else "in its file"

    @property
    def _is_redacted(self) -> bool:
        return "[REDACTED:" in self.text


class SymbolRegion(Region):
    scope = "symbol"

    def __init__(self, file: SourceFile, parsed: ParsedFile, definition: Definition) -> None:
        super().__init__(file, definition.symbol.name)
        self.kind = definition.symbol.kind
        self.lines = definition.symbol.line, definition.symbol.end_line
        self.secret_name = definition.secret_name
        self._parsed = parsed
        self._definition = definition

    @cached_property
    def block(self) -> Node | None:  # type: ignore[override]
        return self._definition.node.parent

    @cached_property
    def signature(self) -> str:  # type: ignore[override]
        header = _TRAILING_COMMENT.sub("", self._definition.symbol.signature).rstrip(":{ ")
        # A constant's header holds its value, and a changed value must not make it pass for its namesake.
        return digest(["".join((self._setting + ("" if self.kind in VALUE_KINDS else header)).split())])[:8]

    @property
    def _setting(self) -> str:
        """The first line of what holds it and gives it no name: `if WINDOWS:`, `impl Display for Cart {`."""
        holder = self.block.parent if self.block else None
        if holder is None or holder.parent is None or holder.child_by_field_name("name"):
            return ""
        start, end = holder.start_byte, min(self._start, holder.start_byte + _LONGEST_SETTING)
        return redact(decode(self._parsed.source[start:end].partition(b"\n")[0]))

    @cached_property
    def data(self) -> bytes:
        return self._parsed.source[self._start : self._nodes[-1].end_byte]

    @cached_property
    def fingerprint(self) -> Fingerprint:
        if self._is_redacted:
            return fingerprints.of_source(
                self.file.path, self.text, fingerprints.type_of(self._nodes), self._name_bytes
            )
        return fingerprints.of_nodes(self._parsed, self._nodes, range(*self._definition.name_node.byte_range))

    @property
    def is_broken(self) -> bool:
        if not self.file.has_errors:
            return False
        first, after = self._nodes[0], self._outermost.next_sibling
        spills = after is not None and after.is_error and after.start_point.column > first.start_point.column
        in_conflict = touches_conflict(self._parsed.source, first.start_byte, self._nodes[-1].end_byte)
        return spills or in_conflict or any(node.has_error for node in self._nodes)

    @property
    def is_near_error(self) -> bool:
        node = self._outermost
        around = (node.prev_sibling, node.next_sibling)
        return self.is_broken or any(near and near.is_error for near in (*around, node.parent))

    @cached_property
    def neighbours(self) -> tuple[str, ...]:
        names = (self.file.members if self.kind == FIELD else self.file.members_but_fields)[self.place.owner]
        at = names.index(self.place.symbol.rpartition(".")[2])
        return (*names[max(at - _NEIGHBOURS_EACH_SIDE, 0) : at], *names[at + 1 : at + 1 + _NEIGHBOURS_EACH_SIDE])

    def replaces(self, earlier: Region) -> bool:
        if self._parsed.language.overloads or not isinstance(earlier, SymbolRegion) or self.block != earlier.block:
            return False
        return self._plain_opening is not None and self._plain_opening == earlier._plain_opening

    @property
    def _plain_opening(self) -> list[str] | None:
        """The keywords before a function's name. None if it has no body, or a decorator that may keep it in use."""
        definition = self._definition
        words = decode(self._parsed.source[definition.start_byte : definition.name_node.start_byte]).split()
        is_plain = (
            self.kind in ("function", "method") and "body" in definition.captures and all(map(str.isalpha, words))
        )
        return [word for word in words if word != "async"] if is_plain else None

    def snapshot(self) -> CodeSnapshot:
        namesakes = self.file.namesakes(self.place.symbol, self.kind)
        return replace(
            super().snapshot(),
            node=fingerprints.type_of(self._nodes),
            name_bytes=self._name_bytes,
            neighbours=self.neighbours,
            namesakes=tuple(region.signature for region in namesakes),
            ordinal=namesakes.index(self),
        )

    @cached_property
    def _around(self) -> Context:
        context = Context(self.file.context, self.file.redact)
        context.add_definition(self._definition, self._nodes[-1])
        if context.is_called_by_name(self._definition):
            context.words += (name for names in self.fingerprint.tokens.parameters for name in names)
        if self.kind == "function" and self.fingerprint.takes_self:
            context.words.append("in no class")
        for accessor in self._accessors:
            context.words.append(accessor.fingerprint.logic)
            context.secret_lines.append(decode(accessor.data))
        return context

    @property
    def _asides(self) -> list[tuple[int, int]]:
        asides = fingerprints.of_nodes(self._parsed, self._nodes, range(0)).tokens.asides
        return [(start - self._start, end - self._start) for start, end in asides]

    @property
    def _accessors(self) -> list[Region]:
        """The setter and the like of a property, which share its name."""
        namesakes, pattern = self.file.by_name.get(self.place.symbol, []), self._parsed.language.syntax.accessors
        found = [it for it in namesakes if re.match(pattern, it.text)] if len(namesakes) > 1 else []
        return [] if self in found else found

    @cached_property
    def _nodes(self) -> list[Node]:
        nodes = [*self._definition.leading, self._definition.node]
        syntax, node = self._parsed.language.syntax, self._definition.node
        if node.type in syntax.counted.split() and node.parent and _counts_on(node, syntax.counter):
            earlier = (other for other in node.parent.named_children if other.start_byte < node.start_byte)
            nodes = [*(other for other in earlier if other.type == node.type), node]
        attached = syntax.attached.split()
        while attached and (after := nodes[-1].next_sibling) and after.type in attached:
            nodes.append(after)
        return [fingerprints.innermost(node) for node in nodes]

    @property
    def _outermost(self) -> Node:
        node = self._definition.node
        while node.next_sibling is None and node.parent and node.parent.parent:
            node = node.parent
        return node

    @cached_property
    def _start(self) -> int:
        """With its indentation, without which Python's blocks would not line up."""
        source, start = self._parsed.source, self._nodes[0].start_byte
        line_start = source.rfind(b"\n", 0, start) + 1
        return start if source[line_start:start].strip() else line_start

    @property
    def _name_bytes(self) -> tuple[int, ...]:
        prefixes = (self._parsed.source[self._start : end] for end in self._definition.name_node.byte_range)
        return tuple(len(self.file.redact(decode(prefix)).encode()) for prefix in prefixes)


def _by_owner(names: Iterable[str]) -> dict[str, list[str]]:
    members = defaultdict(list)
    for name in filter(None, names):
        owner, _, short_name = name.rpartition(".")
        members[owner].append(short_name)
    return members


def _counts_on(node: Node, counter: str) -> bool:
    """Whether its value follows from those before it, as with Go's `iota`."""
    value = node.child_by_field_name("value")
    return value is None or counter.encode() in (value.text or b"")
