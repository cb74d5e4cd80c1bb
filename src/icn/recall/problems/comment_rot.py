"""A comment or docstring that still names a parameter, callee or value that a change took out of its symbol.

The next reader would believe the comment. Prose is full of words that are also names, so a plain word counts only if
it was a parameter or a callee of this project, or is set off as code.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import field
from typing import TYPE_CHECKING

from icn.anchors.regions import Region
from icn.code.index import graph
from icn.languages.record import FUNCTION_KINDS
from icn.recall.problems.subgraph import Problem, Subgraph
from icn.recall.wording import one_line
from icn.records import dataclass
from icn.regexes import regex

if TYPE_CHECKING:
    from tree_sitter import Node

KIND = "comment_rot"

_MOST_SYMBOLS = 300
_NAME = regex(r"[^\W\d]\w*")
_NUMBER = regex(r"\d+(?:\.\d+)?")
_HINTS = ("type", "type_annotation")  # in Python and TypeScript, where they change nothing that the code does
_SHORTEST_WORD = 4  # `a`, `to` and `key` turn up in any sentence
# Such a comment means to name what is gone.
_ABOUT_THE_PAST = regex(
    r"(?i)\b(?:removed|no longer|used to|formerly|previously|deprecated|instead of|rather than|never|don't|do not)\b"
)
_PARAMETER_TAG = regex(r"[:@]param\b")
_NOTES_OF_RELEASES = regex(r"\.\. (?:version(?:changed|added|removed)|deprecated)::")
_FOR_A_TOOL = regex(
    r"^\W*(?:(?:type|pyright|pylint|ruff|mypy|fmt|pragma|go|lint|rubocop):|noqa\b|nolint\b|eslint-|@ts-|prettier-)"
)
_MARKER = r"(?:#:?|//[/!]?|/?\*+|--)?\s*"
_NEW_PARAGRAPH = regex(rf"{_MARKER}(?:$|[-*+]\s|\d+\.\s|[:@]\w+(?![\w:]*`)|\w+(?: \(.*\))? ?:\s)")


@dataclass
class _Reading:
    """A symbol, with the comment above it."""

    terms: dict[str, str] = field(default_factory=dict)  # each name and value of its code, with its role
    comments: list[tuple[int, str]] = field(default_factory=list)  # by line


def detect(subgraph: Subgraph) -> Iterator[Problem]:
    if not (edit := subgraph.edit):
        return
    from icn.anchors.symbol_diff import counterpart  # late: every search loads the detectors

    added = [it.region for it in edit.diff.regions if it.what == "added" and it.region.place.symbol]
    # What went into a new helper or constant is still true of the symbol.
    extracted = {term for region in added[:_MOST_SYMBOLS] for term in _read(region).terms}
    told = set()
    changed = list(edit.regions.values())[:_MOST_SYMBOLS]
    # A class's docstring often lists its constructor's parameters.
    owners = [owner for it in changed if it.place.owner for owner in it.file.by_name.get(it.place.owner, ())]
    for region in dict.fromkeys([*changed, *owners]):
        before = edit.diff.by_path[region.place.path].before
        has_namesake = before and region.place.symbol and region.place.symbol in before.by_name
        if not (before and has_namesake and (earlier := counterpart(region, before))) or region.is_broken:
            continue
        was, now = _read(earlier), _read(region)
        comments = [it for it in _unedited(was, now) if not _ABOUT_THE_PAST.search(it[1])]
        remaining = {term.lower() for term in now.terms}
        for term, role in was.terms.items():
            is_gone = term.lower() not in remaining and (role == "parameter" or term not in extracted)
            for line, text in comments if is_gone else ():
                if (region.place.path, line) not in told and _names(subgraph, region, text, term, role):
                    told.add((region.place.path, line))
                    detail = (
                        f"{region.place.path}:{line} still names the {role} `{one_line(term, 60)}`, which this change "
                        f"removed from {region.place.symbol}. Update the comment."
                    )
                    yield Problem(KIND, None, detail, region.place.path, line)


def _unedited(was: _Reading, now: _Reading) -> Iterator[tuple[int, str]]:
    """The lines of the paragraphs that gained none. Whoever wrote in a paragraph has read the rest of it."""
    kept = {text for _, text in was.comments}
    for paragraph in _paragraphs(now.comments):
        if all(text in kept for _, text in paragraph):
            yield from paragraph


def _paragraphs(lines: list[tuple[int, str]]) -> list[list[tuple[int, str]]]:
    """A list item or a tag is one too. Notes of releases end a comment, and tell of the past."""
    found: list[list[tuple[int, str]]] = []
    previous, is_in_notes = -1, False
    for line, text in lines:
        goes_on, previous = line == previous + 1, line
        is_in_notes = (is_in_notes and goes_on) or bool(_NOTES_OF_RELEASES.search(text))
        if is_in_notes or _FOR_A_TOOL.match(text):
            continue
        if not (found and goes_on) or _NEW_PARAGRAPH.match(text):
            found.append([])
        found[-1].append((line, text))
    return found


def _names(subgraph: Subgraph, region: Region, comment: str, term: str, role: str) -> bool:
    if term not in comment or not re.search(rf"(?<![\w.]){(word := re.escape(term))}(?!\w|\.\d)|\.{word}\(", comment):
        return False
    is_builtin = region.file.parsed is not None and term in region.file.parsed.language.builtins
    if role == "hint" or (is_builtin and role != "parameter" and region.kind not in FUNCTION_KINDS):
        return False
    if re.search(rf"""[`'"]{word}[`'"]|(?<!\w){word}\(|param\b[^:]*?(?<!\w){word}\b|^\W*{word} ?[:(]""", comment):
        return True
    if _NUMBER.fullmatch(term):
        return term not in ("0", "1", "2")
    starts_a_sentence = term.istitle() and re.search(rf"(?:^\W*|\. ){word} ", comment)
    if len(term) < _SHORTEST_WORD or " " in term or starts_a_sentence:
        return False
    from icn.code.usages import is_distinctive  # late, as above

    if is_distinctive(term) or term.isupper() or not term.isalpha():
        return True
    if region.kind not in FUNCTION_KINDS or _PARAMETER_TAG.search(comment):  # that prose is about something else
        return False
    return role == "parameter" or (role == "callee" and not is_builtin and bool(graph.find(subgraph.ws.index, term)))


def _read(region: Region) -> _Reading:
    reading, parsed = _Reading(), region.file.parsed
    if parsed is None:
        return reading
    first, last = region.lines
    above: dict[int, str] = {}
    nodes = [(parsed.tree.root_node, "")]
    while nodes:
        node, part = nodes.pop()
        line = node.start_point[0] + 1
        if _is_comment(node):
            lines = list(enumerate(map(str.strip, parsed.text(node).rstrip().split("\n")), line))
            reading.comments += lines if first <= line <= last else []
            is_above = line < first and node.type != "string"  # a docstring belongs to what holds it
            above.update(lines if is_above and _stands_alone(parsed.source, node) else ())
        elif line > last or node.end_point[0] + 1 < first:
            continue
        elif node.child_count == 0 or node.type.endswith("string_content"):
            _add_term(reading, node, parsed.text(node), part, parsed.source)
        else:
            inner = next((word for word in ("type", "parameter") if word in node.type.rstrip("s").split("_")), part)
            inner = "hint" if part == "hint" or node.type in _HINTS else inner
            nodes += [(child, inner) for child in reversed(node.children)]
    while (first := first - 1) in above:
        reading.comments.insert(0, (first, above[first]))
    if region.kind not in FUNCTION_KINDS:  # its members answer for their own comments
        members = [it.lines for it in region.file.symbols if it.place.owner == region.place.symbol]
        reading.comments = [it for it in reading.comments if not any(a <= it[0] <= b for a, b in members)]
    return reading


def _add_term(reading: _Reading, node: Node, text: str, part: str, source: bytes) -> None:
    if not node.is_named:
        return
    if "string" in node.type or _NUMBER.fullmatch(text):
        if any(map(str.isalnum, text)) and not node.type.endswith(("start", "end")):
            reading.terms.setdefault(text.strip("\"'"), "value")
    elif _NAME.fullmatch(text):
        is_parameter = part == "parameter" and "type" not in node.type
        role = "parameter" if is_parameter else "callee" if source.startswith(b"(", node.end_byte) else "value"
        if part == "hint":
            reading.terms.setdefault(text, "hint")
        elif reading.terms.get(text, "hint") == "hint":
            reading.terms[text] = role


def _is_comment(node: Node) -> bool:
    """Or a docstring: a string that is a statement, and the first of its block."""
    if "comment" in node.type:
        return True
    if node.type != "string":
        return False
    statement = node.parent if node.parent and node.parent.type == "expression_statement" else node
    is_in_block = statement.parent is not None and statement.parent.type == "block"
    return is_in_block and statement.prev_named_sibling is None


def _stands_alone(source: bytes, comment: Node) -> bool:
    return not source[comment.start_byte - comment.start_point[1] : comment.start_byte].strip()
