"""Comments that caution whoever edits or calls the code, as warnings on that code.

A comment is seen only by someone who reads those lines; a warning also reaches whoever changes a caller.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from icn.anchors.model import CodeSnapshot
from icn.anchors.regions import Region, SourceFile
from icn.anchors.spans import Span
from icn.code.parsing import ParsedFile
from icn.exchange.harvest.cautions import CUE, caution_in
from icn.exchange.harvest.current_files import CurrentFiles, is_own_code
from icn.exchange.harvest.finding import Finding
from icn.languages import language_name

MOST_COPIES = 3  # more is boilerplate
LONGEST_SYMBOL = 150  # lines; in a longer one, the comment is anchored to the lines after it
SPAN_LINES = 5

_MARKERS = re.compile(r"^\s*(?:/\*+!?|//+!?|#+:?|\*+(?!/))|\*+/\s*$", re.MULTILINE)
_WARNING_IN_A_DOCSTRING = re.compile(
    rb"""(?:^|"{3})[ \t]*((?:WARNING|Warning|CAUTION|DANGER|IMPORTANT):.*?)(?=\n\s*\n|"{3}|'{3})""",
    re.MULTILINE | re.DOTALL,
)


@dataclass(slots=True)
class _Comment:
    line: int
    end_line: int
    text: str
    is_trailing: bool


def find_comments(current: CurrentFiles) -> Iterator[Finding]:
    copies: defaultdict[tuple[str, str], list[tuple[str, CodeSnapshot]]] = defaultdict(list)
    for path in current.paths:
        if not (is_own_code(path) and language_name(path) and CUE.search(text := current.text(path))):
            continue
        file = SourceFile(path, text.encode())
        for comment in _comments(file.parsed) if file.parsed else ():
            if caution := caution_in(comment.text):
                copies[caution, comment.text].append((f"{path}:{comment.line}", _subject(file, comment).snapshot()))
    for (caution, text), places in copies.items():
        if len(places) <= MOST_COPIES:
            snapshots = tuple(dict.fromkeys(snapshot for _, snapshot in places))
            yield Finding("comment", text.casefold(), caution, text, f"comment at {places[0][0]}", snapshots)


def _comments(parsed: ParsedFile) -> list[_Comment]:
    """Those with a cue in them. The line comments of one block are one comment."""
    comments: list[_Comment] = []
    openers = "|".join(map(re.escape, ("//", "/*", "#", *parsed.language.line_comments)))
    for marker in re.finditer(openers.encode(), parsed.source):
        node = parsed.tree.root_node.named_descendant_for_byte_range(marker.start(), marker.end())
        if not node or "comment" not in node.type or node.start_byte != marker.start():
            continue
        (row, column), text = node.start_point, parsed.text(node).rstrip()
        is_trailing = bool(parsed.source[node.start_byte - column : node.start_byte].strip())
        words = _MARKERS.sub("", text).removeprefix(marker[0].decode())
        comment = _Comment(row + 1, row + 1 + text.count("\n"), words, is_trailing)
        if comments and comments[-1].end_line == row and not is_trailing and not comments[-1].is_trailing:
            comments[-1].end_line = comment.end_line
            comments[-1].text += f" {comment.text}"
        else:
            comments.append(comment)
    cued = [comment for comment in (*comments, *_docstring_warnings(parsed)) if CUE.search(comment.text)]
    for comment in cued:
        comment.text = " ".join(comment.text.split())
    return cued


def _docstring_warnings(parsed: ParsedFile) -> Iterator[_Comment]:
    """Only marked paragraphs, since the rest of a docstring describes."""
    syntax = parsed.language.syntax
    for found in _WARNING_IN_A_DOCSTRING.finditer(parsed.source) if syntax.docstrings else ():
        node = parsed.tree.root_node.named_descendant_for_byte_range(*found.span(1))
        if node and node.parent and syntax.is_docstring(node.parent):
            line = parsed.source.count(b"\n", 0, found.start(1)) + 1
            yield _Comment(line, line, found[1].decode(errors="replace"), is_trailing=True)


def _subject(file: SourceFile, comment: _Comment) -> Region:
    """The definition that the comment stands on, or the one that it stands in, or else the lines after it."""
    below = [region for region in file.symbols if region.lines[0] == comment.end_line + 1 and not comment.is_trailing]
    around = [region for region in file.symbols if region.lines[0] <= comment.line <= region.lines[1]]
    if below:
        return below[0]
    if around and around[-1].lines[1] - around[-1].lines[0] < LONGEST_SYMBOL:
        return around[-1]
    return Span(file, comment.line, min(comment.end_line + SPAN_LINES, file.whole.lines[1]))
