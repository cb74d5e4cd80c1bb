"""SQL: what a file creates. The grammar knows no dialect's procedures, so the code of one is compared word by word."""

import re

from icn.languages.record import Language
from icn.languages.syntax import Syntax

_QUOTED = rb"--[^\n]*|/\*.*?\*/|'[^']*'"
_NAME = rb'(?:[\w$]+|"[^"\n]+"|`[^`\n]+`|\[\w+\])'
_ROUTINE = re.compile(
    rb"%b|\bcreate(\s+(?:or\s+(?:replace|alter)\s+)?(?:definer\s*=\s*\S+\s+)?(?:constraint\s+)?"
    rb"(?:function|proc(?:edure)?|trigger)\s+(?:if\s+not\s+exists\s+)?(?:%b\.)?)(%b)" % (_QUOTED, _NAME, _NAME),
    re.I | re.S,
)
_PIECE = re.compile(rb"%b|(\$\w*\$).*?\1|(;)|\b(begin)\b|(?=\ngo\b)()" % _QUOTED, re.I | re.S)
_NEXT_STATEMENT = re.compile(rb"\n(?:go|delimiter|create|alter|drop|grant)\b|\Z", re.I)
_END = re.compile(rb"(?s:.*)\bend\b", re.I)
_PLACEHOLDER = re.compile(rb"@\w+@|\$\{[\w:.]+\}")  # which an installer or a migration tool fills in
_CLIENT_LINE = re.compile(rb"(?im)^(?:go|delimiter .*|\\.*)[ \t]*$")


def _mask(source: bytes) -> bytes:
    """A routine becomes `DROP VIEW name."…"`, with all that follows its name in the quotes."""
    source = _PLACEHOLDER.sub(lambda name: b"_" * len(name[0]), source)
    masked = bytearray(_CLIENT_LINE.sub(lambda line: b" " * len(line[0]), source))
    at = 0
    while found := _ROUTINE.search(source, at):
        at = found.end()
        if found[2] and (end := _end_of_routine(source, at)) > at + 4:
            masked[found.start(1) : end] = re.sub(rb"[^\n]", b" ", source[found.start(1) : end])
            keyword = found.start(1) + len(found[1]) - len(found[1].lstrip())
            masked[found.start() : found.start(1)], masked[keyword : keyword + 4] = b"drop  ", b"view"
            masked[found.start(2) : at] = found[2].replace(b"[", b'"').replace(b"]", b'"')
            dot = at + len(re.findall(rb"^\n*", source[at : end - 3])[0])
            quote = dot + 1 + len(re.findall(rb"^\n*", source[dot + 1 : end - 2])[0])
            masked[dot], masked[quote], masked[end - 1] = b'.""'
            if source[end : end + 1] in (b" ", b"$", b"/"):
                masked[end] = ord(";")
            at = end
    return bytes(masked)


def _end_of_routine(source: bytes, start: int) -> int:
    for piece in _PIECE.finditer(source, start):
        if piece[3] and (following := _NEXT_STATEMENT.search(source, piece.end())):
            last = _END.match(source, piece.end(), following.start())
            return last.end() if last else start
        if piece[2] or piece[4] is not None:
            return start + len(source[start : piece.start()].rstrip())
    return len(source.rstrip())


LANGUAGE = Language(
    name="sql",
    family="sql",
    grammar="sql",
    queries=("sql/query.scm",),
    syntax=Syntax(
        noise="marginalia",
        caseless="keyword_",
        # What MySQL runs, a hint, and the marks of goose, sql-migrate, dbmate and sqlc.
        directives=r"^/\*[!+](?s:.*)|^-- *(?:\+goose |\+migrate |migrate:|name: \w+ :).*",
        unparsed="drop_view/object_reference.name",
        words=r"""(?s)--[^\n]*|/\*.*?\*/|('[^']*'|"[^"]*"|\w+|[<>=!:|]+|\S)""",
        frames=(("CREATE TABLE _ (\n", "\n)"),),
    ),
    line_comments=("--", "/*", "* "),
    mask=_mask,
    test_names=r"test_",
    values={"identifier": ("name",), "object_reference": ("inner", "name")},
    call_in_text=r"(?is)\binto\s+[\w@.]+|--[^\n]*|/\*.*?\*/|'[^']*'|\b([A-Za-z_]\w*) ?\(",
    visibility="global",
)
