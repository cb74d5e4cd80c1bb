"""Parse one file and find its definitions. No git and no SQL: the index, the cascade and the hooks all use it.

Broken source is ordinary input: whatever parses is returned, and `has_errors` says that more may be there.
Overloads and redefinitions are separate symbols with one dotted name. A named function inside another is a symbol,
`outer.inner`; an anonymous one belongs to the symbol around it.

A symbol's signature and a test's title are redacted here, before they are cut, so nothing that shows or stores a
symbol has to.
"""

from __future__ import annotations

import os
import re
from contextlib import suppress
from functools import cache
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec

from tree_sitter import Language as Grammar
from tree_sitter import Node, Parser, Query, QueryCursor, Tree

from icn.code import bounded
from icn.code.model import Symbol
from icn.code.paths import is_test_path
from icn.languages import FOLDER, SCRIPT_LANGUAGE, SUFFIXES, language_for, language_named
from icn.languages.record import CLASS_KINDS, FIELD, FUNCTION_KINDS, VALUE_KINDS, Captures, Language
from icn.records import dataclass
from icn.redact import redact, redact_settings
from icn.worktree.source import decode

MAX_NESTING = 32  # of symbols; deeper ones would make the dotted names grow with the square of the file
MAX_TREE_DEPTH = 2000  # a query slows down with the square of the depth
MAX_NAME_CHARACTERS = 200
MAX_SIGNATURE_CHARACTERS = 240
_SIGNATURE_BYTES = 1000  # that are read for one
_LONGEST_SECRET = 16_000
_REST_OF_WORD = re.compile(rb"\S{0,%d}" % _LONGEST_SECRET)
_PACK = "tree_sitter_language_pack"
_GRAPH_MARKER = ";;; graph"
_SEPARATORS = re.compile(r"::|\\|->")
_TYPE_ARGUMENTS = re.compile(r"[<\[].*[>\]]|[*&\s]", re.S)
_ASIDES = re.compile(r"/\*\*?\s.*?\*/|\n#(?:if|el|endif)[^\n]*", re.S)
_DEPRECATION_COMMENT = re.compile(rb"[@\\]deprecated\b|^\W*(?:Deprecated:|DEPRECATED\b)", re.M)


@dataclass(slots=True)
class Definition:
    symbol: Symbol
    node: Node  # the whole definition, with its decorators
    name_node: Node
    leading: tuple[Node, ...]  # decorators that the grammar puts before `node` rather than in it
    marks: frozenset[str]  # see `Language.marks`
    captures: Captures  # of the pattern that found it
    secret_name: str = ""  # its name before redaction, if that took anything out

    @property
    def start_byte(self) -> int:
        return (self.leading[0] if self.leading else self.node).start_byte


@dataclass(frozen=True, slots=True)
class ParsedFile:
    path: str
    language: Language
    source: bytes  # UTF-8 with `\n` line ends; the nodes index it
    tree: Tree
    definitions: list[Definition]  # in source order, outer before inner
    matches: list[tuple[int, Captures]]  # all else that the query found, with the number of each pattern

    @property
    def has_errors(self) -> bool:
        return self.tree.root_node.has_error

    def text(self, node: Node) -> str:
        return self.source[node.start_byte : node.end_byte].decode("utf-8", "replace")

    def path_name(self, nodes: list[Node]) -> str:
        return ".".join(plain_name(self.text(node)) for node in nodes)

    def name(self, node: Node) -> str:
        text, prefix = self.text(node), self.language.name_prefix
        if suffix := self.language.name_suffix:
            text = re.sub(f"(?:{suffix})$", "", text)
        return (re.sub(f"^(?:{prefix})", "", text) if prefix else text).strip("\"'`")


@dataclass(slots=True)
class _Enclosing:
    end_byte: int
    name: str
    kind: str
    depth: int
    is_test: bool = False
    is_anonymous: bool = False


def parse(path: str, data: bytes, *, graph: bool = False) -> ParsedFile | None:
    """None if the path is in no known language, or the file is refused as too hard to parse.

    With `graph`, `matches` has the calls, imports and bindings too.
    """
    language = language_for(path, data)
    if language is None:
        return None
    load_query(language, graph=graph)  # first, so that a forked worker need not compile it again
    try:
        content = bounded.parse_input(language.name, data)
        bounded.rehearse(_rehearse, language.name, path, data, graph, content=content, variant=graph)
    except bounded.Overrun:
        return None
    return _parse(language, path, data, graph)


def _rehearse(language: str, path: str, data: bytes, graph: bool) -> None:
    _parse(language_named(language), path, data, graph)


def _parse(language: Language, path: str, data: bytes, graph: bool) -> ParsedFile:
    source = (language.unwrap(decode(data)) if language.unwrap else decode(data)).encode()
    tree = Parser(load_grammar(language.grammar)).parse(language.mask(source) if language.mask else source)
    cursor = QueryCursor(load_query(language, graph=graph))
    cursor.set_max_start_depth(MAX_TREE_DEPTH)
    parsed = ParsedFile(path, language, source, tree, [], [])
    found: dict[int, tuple[int, Captures]] = {}
    regions: list[tuple[Node, str, Captures]] = []
    matches = cursor.matches(tree.root_node)
    if refine := language.refine:
        matches = [(pattern, kept) for pattern, captures in matches if (kept := refine(parsed, captures))]
    for match in matches:
        captures = match[1]
        if "name" in captures:
            position = captures["name"][0].start_byte
            if position not in found or match[0] < found[position][0]:
                found[position] = match
            continue
        parsed.matches.append(match)
        if nodes := captures.get("scope") or captures.get("scope.this") or captures.get("scope.class"):
            regions.append((nodes[0], "scope", captures))
        elif "extension" in captures:
            regions.append((captures["extension"][0], "extension", captures))
    named = [_named_region(captures) for _, captures in found.values() if "definition.none" not in captures]
    _define(parsed, sorted(named + regions, key=lambda region: (region[0].start_byte, -region[0].end_byte)))
    return parsed


@cache
def load_grammar(name: str) -> Grammar:
    """Straight from its file if it has one: importing the pack itself would be a tenth of an edit hook's time."""
    with suppress(ImportError):
        pack = find_spec(_PACK)
        folders = [os.path.join(folder, "bindings") for folder in (pack and pack.submodule_search_locations) or ()]
        if binding := PathFinder.find_spec(f"{_PACK}.bindings.{name}", folders):
            return Grammar(module_from_spec(binding).language())
    from tree_sitter_language_pack import get_language

    return get_language(name)  # type: ignore[arg-type]


@cache
def load_query(language: Language, *, graph: bool) -> Query:
    """Compiling costs more than parsing a file, so those who only want definitions skip what follows the marker."""
    parts = []
    for name in language.queries:
        with open(os.path.join(FOLDER, name), encoding="utf-8") as file:
            text = file.read()
        parts.append(text if graph else text.partition(_GRAPH_MARKER)[0])
    return Query(load_grammar(language.grammar), "\n".join(parts))


def check_grammars() -> dict[str, str]:
    """For each language, what stops its grammar or its query from loading; "" if nothing does."""
    problems = {}
    for name in SUFFIXES:
        try:
            load_query(language_named(name), graph=True)
            problems[name] = ""
        except (ImportError, LookupError, OSError, ValueError) as error:
            problems[name] = str(error) or type(error).__name__
    return problems


def plain_name(text: str) -> str:
    """A qualified name with dots, and with no pointer marks or type arguments: `*a::B<T>` is `a.B`."""
    return text if text.isidentifier() else _TYPE_ARGUMENTS.sub("", _SEPARATORS.sub(".", text)).strip(".")


def _named_region(captures: Captures) -> tuple[Node, str, Captures]:
    label = next(label for label in captures if label.startswith("definition."))
    return captures[label][0], label.removeprefix("definition."), captures


def _define(parsed: ParsedFile, regions: list[tuple[Node, str, Captures]]) -> None:
    stack = [_Enclosing(len(parsed.source) + 1, "", "module", 0, is_test_path(parsed.path))]
    previous = None
    constructed = []
    look_before = bool(parsed.language.attributes) or b"eprecated" in parsed.source or b"DEPRECATED" in parsed.source
    for node, kind, captures in regions:
        while node.start_byte >= stack[-1].end_byte:
            stack.pop()
        if kind == FIELD:
            if holder := _holder_of_field(stack, captures):
                parsed.definitions.append(_definition(parsed, node, kind, captures, holder, look_before))
                constructed += parsed.definitions[-1:] if "constructed" in captures else []
            continue
        if node == previous and kind != "scope" and "name" in captures:
            stack.pop()  # `int A = 1, B = 2;` is one node with two definitions, side by side
        outer = stack[-1]
        if kind == "scope":
            if node != previous:
                kind = "class" if "scope.class" in captures else "function"
                stack.append(_Enclosing(node.end_byte, outer.name, kind, outer.depth, outer.is_test, is_anonymous=True))
        elif kind == "extension":
            name = _join(outer.name, plain_name(parsed.text(captures["owner"][0])))
            stack.append(_Enclosing(node.end_byte, name, "class", outer.depth + 1, outer.is_test))
        elif outer.depth < MAX_NESTING and not (kind in VALUE_KINDS and outer.kind in FUNCTION_KINDS):
            definition = _definition(parsed, node, kind, captures, outer, look_before)
            parsed.definitions.append(definition)
            # A title is prose: what is defined inside such a test is not named after it.
            name = outer.name if kind == "test" else definition.symbol.name
            stack.append(_Enclosing(node.end_byte, name, kind, outer.depth + 1, definition.symbol.is_test))
            previous = node
    if constructed:
        _drop_repeats(parsed.definitions, constructed)


def _holder_of_field(stack: list[_Enclosing], captures: Captures) -> _Enclosing | None:
    """The class that declares it, or whose constructor does. The members of an enum with no name have none."""
    holder = stack[-2] if "constructed" in captures and len(stack) > 1 else stack[-1]
    is_type = holder.kind in CLASS_KINDS or (holder.kind == "module" and "unscoped" in captures)
    return holder if is_type and not holder.is_anonymous else None


def _drop_repeats(definitions: list[Definition], constructed: list[Definition]) -> None:
    """A constructor declares only the fields that nothing else does, each by its first assignment."""
    dropped = set(map(id, constructed))
    declared = {it.symbol.name for it in definitions if id(it) not in dropped and it.symbol.kind in VALUE_KINDS}
    dropped -= {
        id(it) for it in {it.symbol.name: it for it in reversed(constructed)}.values() if it.symbol.name not in declared
    }
    definitions[:] = [it for it in definitions if id(it) not in dropped]


def _definition(
    parsed: ParsedFile, node: Node, kind: str, captures: Captures, outer: _Enclosing, look_before: bool
) -> Definition:
    language, source = parsed.language, parsed.source
    name_node = captures["name"][0]
    whole = _with_wrappers(node, language)
    leading, comments = _preceding(whole, language) if look_before else ((), [])
    first = leading[0] if leading else whole
    body_start = captures["body"][0].start_byte if "body" in captures else node.end_byte
    header = source[first.start_byte : min(body_start, first.start_byte + 4000)].decode(errors="replace")
    if kind in VALUE_KINDS:
        header = source[first.start_byte : name_node.end_byte].decode(errors="replace")
    marks = frozenset([mark for mark, pattern in _patterns(language) if mark in captures or pattern.search(header)])

    written = " ".join(parsed.name(name_node).split())
    title = redact(written) if kind == "test" or " " in written else written
    name = short_name = title[:MAX_NAME_CHARACTERS] or "(untitled)"
    if kind != "test":
        owner = parsed.path_name(captures["owner"]) if "owner" in captures else ""
        if kind == "function" and (owner or outer.kind in CLASS_KINDS):
            kind = "method"
        named_as_test = outer.is_test and language.test_names and re.match(language.test_names, name)
        if kind in FUNCTION_KINDS and ("test" in marks or (named_as_test and outer.kind not in FUNCTION_KINDS)):
            kind = "test"
        name = _join(outer.name, owner, name if name.startswith("operator") else _SEPARATORS.sub(".", name))

    deprecated = "deprecated" in marks
    if comments and not deprecated:
        deprecated = any(_DEPRECATION_COMMENT.search(note.text or b"") for note in comments)
    if not deprecated and language.deprecated_body and "body" in captures:
        opening = source[body_start : min(node.end_byte, body_start + 2000)]
        if b"eprecat" in opening or b"Warning" in opening or b"DEPRECAT" in opening:
            deprecated = bool(re.match(language.deprecated_body, opening.decode(errors="replace")))

    end_row, end_column = whole.end_point
    line = first.start_point[0] + 1
    signature = _signature(parsed, whole if whole.start_byte <= name_node.start_byte else first, name_node, body_start)
    is_test = outer.is_test or kind == "test" or "test_code" in marks
    symbol = Symbol(
        parsed.path, name, kind, line, max(line, end_row + bool(end_column)), signature, is_test, deprecated
    )
    secret_name = name.removesuffix(short_name) + written[:MAX_NAME_CHARACTERS] if title != written else ""
    return Definition(symbol, whole, name_node, leading, marks, captures, secret_name)


def _with_wrappers(node: Node, language: Language) -> Node:
    while language.wrappers and (parent := node.parent) and parent.type in language.wrappers:
        if parent.named_child_count > 16 or sum(child.type == node.type for child in parent.named_children) > 1:
            break  # `const a = 1, b = 2` belongs to neither
        node = parent
    return node


def _preceding(node: Node, language: Language) -> tuple[tuple[Node, ...], list[Node]]:
    """The attributes and the comments that stand right before a definition."""
    attributes: list[Node] = []
    comments: list[Node] = []
    while (before := node.prev_named_sibling) and len(comments) < 40:
        if before.type in language.attributes:
            attributes.append(before)
        elif "comment" in before.type and before.end_point[0] + 1 >= node.start_point[0]:
            comments.append(before)
        else:
            break
        node = before
    return tuple(reversed(attributes)), comments


def _signature(parsed: ParsedFile, whole: Node, name_node: Node, body_start: int) -> str:
    """From the line that holds the name up to the body, on one line."""
    source, name_start, last = parsed.source, name_node.start_byte, max(body_start, name_node.end_byte)
    earliest = max(whole.start_byte, name_start - _LONGEST_SECRET)
    line_start = max(earliest, source.rfind(b"\n", earliest, name_start) + 1)
    start = max(line_start, name_start - MAX_SIGNATURE_CHARACTERS // 2)
    end = min(last, start + _SIGNATURE_BYTES)
    text = uncut = _on_one_line(source[start:end])
    if (start, end) != (line_start, last):  # a part of a secret is not recognised
        rest = _REST_OF_WORD.match(source, end, last)
        uncut = _on_one_line(source[line_start : rest.end() if rest else end])
    hide = redact_settings if parsed.language.name == SCRIPT_LANGUAGE else redact
    if (redacted := hide(uncut)) != uncut:
        text = redacted
    return text if len(text) <= MAX_SIGNATURE_CHARACTERS else text[: MAX_SIGNATURE_CHARACTERS - 1] + "…"


def _on_one_line(header: bytes) -> str:
    text = header.decode(errors="replace")
    if "/*" in text or "\n#" in text:
        text = _ASIDES.sub("", text)
    if "# " in text or "// " in text:
        text = " ".join(line for line in text.split("\n") if not line.lstrip().startswith(("# ", "// ")))
    text = " ".join(text.split()).replace("( ", "(").replace(", )", ")").replace(" )", ")")
    return text.rstrip(":;{= ")


@cache
def _patterns(language: Language) -> list[tuple[str, re.Pattern[str]]]:
    return [(mark, re.compile(pattern)) for mark, pattern in language.marks.items()]


def _join(*names: str) -> str:
    return ".".join(filter(None, names))
