"""Comments that caution whoever edits or calls the code, as warnings on that code.

A comment is seen only by someone who reads those lines; a warning also reaches whoever changes a caller. Most
comments that say "don't" only describe the next line, so the wording has to be that of a caution.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from icn.anchors.model import Form
from icn.anchors.pieces import Piece, SourceFile
from icn.anchors.spans import Span
from icn.code.languages import language_name
from icn.code.parsing import ParsedFile
from icn.exchange.harvest.finding import Finding
from icn.exchange.harvest.present import Present, is_own_code
from icn.knowledge.claims import HEADLINE_CHARACTERS

LEAST_WORDS = 5
MOST_COPIES = 3  # more is boilerplate
LONGEST_SYMBOL = 150  # lines; in a longer one, the comment is anchored to the lines after it
SPAN_LINES = 5

_CUE = re.compile(
    r"WARNING|IMPORTANT|CAUTION|DANGER|SECURITY|(?i:must|do not|don't|never|careful|beware|safe|sync|matters)"
)
_CAUTION = re.compile(
    r"""\b(?:WARNING|IMPORTANT|CAUTION|DANGER|SECURITY)[:!] | \b(?:MUST|NEVER|DO\ NOT)\b
    | (?i: ^(?:warning|important|caution|beware|be\ careful)\b[:,!]
        | (?:^|[,;:(-]\ ?|\b(?:so|please)\ )(?:do\ not|don't|never)\ (?:ever\ )?
            (?:remove|delete|change|reorder|move|rename|inline|simplify|replace|touch)\ (?:this|these|the\ order)\b
        | \bmust\ (?:not|never|only|always)\ (?:be\ )?(?:call|invok|modif|mutat|chang|block|hold|held|us|reus|free)\w*
        | \bmust\ (?:be\ (?:called|invoked|set|done|run|the)|happen|come|run|go)
            \ (?:\w+\ ){0,2}?\W?(?:before|after|first|last|under|while)\b
        | \bmust\ (?:hold|be\ holding)\ .{0,40}(?:lock|mutex|mu\b) | \b(?:lock|mutex)\ must\ be\ held
        | \b(?:keep|must|should|needs?\ to)\b.{0,40}\bin\ sync\ with\b
        | \border(?:ing)?\ (?:\w+\ ){0,4}?(?:matters|is\ (?:important|significant|critical))
        | ^(?:note|nb|n\.b\.|hack|xxx|safety)\b.{0,60}\b(?:must|never|do\ not|don't)\b
        | ^(?:do\ not|don't|never)\ (?:remove|delete|change|reorder|use|call|cache|retry|log|replace)\b.*
            (?:[:;]|\ -|\b(?:because|otherwise|or\ else|since|will|would|breaks?)\b)
        | ^never\ (?!mind|reached|happens|returns|used)
        | \bnot\ (?:thread|goroutine|concurrency)[-\ ]safe | \bnot\ safe\ (?:for|to)\b )""",
    re.VERBOSE,
)
_NOT_A_LESSON = re.compile(r"(?i:copyright|licen[sc]e|generated|\btodo\b|\bfixme\b|experimental|subject to change)")
_MARKERS = re.compile(r"^\s*(?:/\*+!?|//+!?|#+:?|\*+(?!/))|\*+/\s*$", re.MULTILINE)
_SENTENCE_END = re.compile(r"(?<!\be\.g)(?<!\bi\.e)(?<=[\w)`'\"])[.!?]\s+(?=[A-Z`@])")


@dataclass(slots=True)
class _Comment:
    line: int
    end_line: int
    text: str
    is_trailing: bool


def find_comments(present: Present) -> Iterator[Finding]:
    copies: defaultdict[tuple[str, str], list[tuple[str, Form]]] = defaultdict(list)
    for path in present.paths:
        if not (is_own_code(path) and language_name(path) and _CUE.search(text := present.text(path))):
            continue
        file = SourceFile(path, text.encode())
        for comment in _comments(file.parsed) if file.parsed else ():
            if caution := _caution(comment.text):
                copies[caution, comment.text].append((f"{path}:{comment.line}", _subject(file, comment).form()))
    for (caution, text), places in copies.items():
        if len(places) <= MOST_COPIES:
            forms = tuple(dict.fromkeys(form for _, form in places))
            yield Finding("comment", text.casefold(), caution, text, f"comment at {places[0][0]}", forms)


def _comments(parsed: ParsedFile) -> list[_Comment]:
    """Those with a cue in them. The line comments of one block are one comment."""
    comments: list[_Comment] = []
    for marker in re.finditer(rb"//|/\*|#", parsed.source):
        node = parsed.tree.root_node.named_descendant_for_byte_range(marker.start(), marker.end())
        if not node or "comment" not in node.type or node.start_byte != marker.start():
            continue
        (row, column), text = node.start_point, parsed.text(node).rstrip()
        is_trailing = bool(parsed.source[node.start_byte - column : node.start_byte].strip())
        comment = _Comment(row + 1, row + 1 + text.count("\n"), _MARKERS.sub("", text), is_trailing)
        if comments and comments[-1].end_line == row and not is_trailing and not comments[-1].is_trailing:
            comments[-1].end_line = comment.end_line
            comments[-1].text += f" {comment.text}"
        else:
            comments.append(comment)
    cued = [comment for comment in comments if _CUE.search(comment.text)]
    for comment in cued:
        comment.text = " ".join(comment.text.split())
    return cued


def _caution(text: str) -> str:
    """The comment from its cautioning sentence on, if it has one; all of it if it is short."""
    if len(text.split()) < LEAST_WORDS or _NOT_A_LESSON.search(text):
        return ""
    starts = [0, *(end.end() for end in _SENTENCE_END.finditer(text))]
    for start, end in zip(starts, [*starts[1:], len(text)], strict=True):
        if _CAUTION.search(text[start:end]):
            return text if len(text) <= HEADLINE_CHARACTERS else text[start:]
    return ""


def _subject(file: SourceFile, comment: _Comment) -> Piece:
    """The definition that the comment stands on, or the one that it stands in, or else the lines after it."""
    below = [piece for piece in file.symbols if piece.lines[0] == comment.end_line + 1 and not comment.is_trailing]
    around = [piece for piece in file.symbols if piece.lines[0] <= comment.line <= piece.lines[1]]
    if below:
        return below[0]
    if around and around[-1].lines[1] - around[-1].lines[0] < LONGEST_SYMBOL:
        return around[-1]
    return Span(file, comment.line, min(comment.end_line + SPAN_LINES, file.whole.lines[1]))
