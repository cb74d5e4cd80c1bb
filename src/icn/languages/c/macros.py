"""Hide from the C and C++ grammars the uses of the preprocessor that they cannot parse.

Without it, `class EXPORT Store {` loses the class and all its methods, and an `#else` that opens a second brace loses
the rest of the file. Every byte keeps its place, and each rule looks only at the text around it, so that an edit
elsewhere never changes how a function is read. What is hidden still counts in a fingerprint, word by word.
"""

from __future__ import annotations

import re
from itertools import pairwise

_MACRO = rb"(?:_*[A-Z][A-Z0-9_]{2,}+|__(?!attribute|declspec|asm|extension)[a-z_]+)\b"
_ARGUMENTS = rb"(?:[ \t]*\((?:[^()]|\([^()]*\)){0,400}\))"
_ANNOTATION = (
    rb"\b(?=[A-Z_]*(?:GUARDED_BY|LOCKS?_(?:REQUIRED|EXCLUDED|FUNCTION|RETURNED)|NOEXCEPT|NOTHROW|OVERRIDE|ATTRIBUTE"
    rb"|UNUSED|DEPRECATED|NONNULL|NORETURN|_LIKE|__THROW))[A-Z0-9_]+\b"
)
_NOT_CODE = re.compile(rb"""//[^\n]*|/\*.*?(?:\*/|\Z)|"(?:\\.|[^"\\\n])+"?|""|'(?:\\.[^'\n]{0,8}|[^'\\\n])'""", re.S)
_DIRECTIVE = re.compile(rb"^[ \t]*#[ \t]*(\w*)(?:\\\n|[^\n])*", re.M)

# The first group of each is the macro.
_BLANKED = (
    re.compile(rb"\b(?:class|struct)\s+(%s%s?)\s+(?!final\b)\w+\s*(?:final\s*)?[:{]" % (_MACRO, _ARGUMENTS)),
    re.compile(rb"\)\s*(?:(?:const|noexcept|override)\s+)*(%s%s?)\s*\{" % (_MACRO, _ARGUMENTS)),
    re.compile(
        rb"(?:[)\]]|\b(?!return|else|case|goto)\w+)\s+(%s%s?)\s*(?:[;=,):]|override)" % (_ANNOTATION, _ARGUMENTS)
    ),
    re.compile(rb"\(\s*(%s)\s*\*\s*\w+\s*\)\s*\(" % _MACRO),  # `(WINAPI *callback)(`
    re.compile(rb"[(,]\s*(struct)\s+\w+\s*(?=,)"),  # `container_of(item, struct list, link)`
    re.compile(rb"(?m)^[ \t]+([A-Z_]*(?:_TRY|_CATCH)[A-Z_]*%s?)\s*\{" % _ARGUMENTS),
)
_ALONE = re.compile(rb"(?:\A|(?<=[;{}:]))\s*((?:%s%s?[ \t]*\n\s*)+)(?=[\w~}]|\Z)" % (_MACRO, _ARGUMENTS))
_KEYWORD = rb"(?:static|inline|extern|virtual|const|constexpr|explicit|friend|typedef|unsigned|struct|volatile)\b"
_TYPE = rb"(?:%s\s+){0,6}+(?!return\b|else\b|new\b)[\w:]+(?:<[^;(){}]{0,200}>)?[\s*&]+" % _KEYWORD
_START = rb"^[ \t]*(?:template *(?:<[^;{}\n]{0,200}>)? +)?(?:\[\[\w+\]\] *)?"
_QUALIFIERS = (  # `LIB_INLINE Store::Store(`, `EXPORT int open(` and `int WINAPI open(`
    re.compile(
        rb"(?<!class )(?<!struct )\b([A-Z0-9_]+_(?:INLINE|CONSTEXPR\d*|API|EXPORT))(?=(?:\s+[\w:~<>]+){1,3}\s*\()"
    ),
    re.compile(
        _START + rb"(?:%s\s+){0,6}+((?:%s%s?\s+){1,4})(?=%s[A-Za-z_])" % (_KEYWORD, _MACRO, _ARGUMENTS, _TYPE), re.M
    ),
    re.compile(rb"^[ \t]*%s(%s)(?=\s+[\w:]+\s*\()" % (_TYPE, _MACRO), re.M),
)
_DEFINER = re.compile(rb"^(?:[A-Z][A-Z0-9_]{2,}|[ \t]+(?=\w*TEST|SCENARIO)[A-Z_]{3,})(%s)\s*\{" % _ARGUMENTS, re.M)
_LOOP = re.compile(
    rb"^[ \t]+(\w*(?i:for_?each)\w*|SECTION|SUBCASE|(?:AND_)?(?:GIVEN|WHEN|THEN))%s\s*\{" % _ARGUMENTS, re.M
)
_STAND_INS = (
    (re.compile(rb"=\s*(\{\s*\})\s*[,)]"), b"0"),  # as a parameter's default
    (re.compile(rb"[<,]\s*([A-Z_]*ENABLE_IF%s)\s*>" % _ARGUMENTS), b"int"),
)
_SPACES = bytes(10 if byte == 10 else 32 for byte in range(256))


def mask(source: bytes) -> bytes:
    masked = bytearray(source)
    code = _NOT_CODE.sub(lambda match: _without_words(match[0]), source)
    directives = list(_DIRECTIVE.finditer(code))
    code = _DIRECTIVE.sub(lambda match: match[0].translate(_SPACES), code)
    rest = bytearray(code)
    for directive in directives:
        start, text = directive.start(), directive[0].rstrip()
        if directive[1] == b"define":  # a comment would end its body
            masked[start : start + len(text)] = text
        elif directive[1] in (b"if", b"elif") and b"has_include" in text.lower():
            condition = code[directive.end(1) + 2 : directive.end()]
            masked[directive.end(1) : directive.end()] = b" 1" + condition

    def write(span: tuple[int, int], text: bytes = b"") -> None:
        start, end = span
        for at in range(start, end):  # comments and directives in between stay what they are
            if rest[at] > 32 or at - start < len(text):
                masked[at] = rest[at] = text[at - start] if at - start < len(text) else 32

    for match in _DEFINER.finditer(code):  # `TEST("title", "tag") {` is read as `T ST(_______       ) {`
        name_start = match.end() - len(match[0].lstrip())
        write((name_start + 1, name_start + 2))
        if title := re.search(rb'"_*"', match[1]):
            opening = match.start(1) + match[1].index(b"(")
            write((opening + 1, match.end(1) - 1))
            write((match.start(1) + title.start(), match.start(1) + title.end()), b"_" * len(title[0]))
    for match in _LOOP.finditer(code):
        write(match.span(1), b"if")
    for match in _ALONE.finditer(bytes(rest)):
        write(match.span(1))
    for pattern in _QUALIFIERS:
        for match in pattern.finditer(bytes(rest)):  # as a qualifier, it stays inside the definition
            write(match.span(1), b"const" if re.match(rb"\w{5}", match[1]) else b"")
    for pattern, text in _STAND_INS:
        for match in pattern.finditer(code):
            write(match.span(1), text)
    for pattern in _BLANKED:
        for match in pattern.finditer(bytes(rest)):
            write(match.span(1))
    _keep_first_branches(directives, rest, masked)
    return bytes(masked)


def _without_words(text: bytes) -> bytes:
    """A comment or a literal, with nothing left in it that could pass for code."""
    if text.startswith(b"/"):
        return b"\\\n".join(line.translate(_SPACES) for line in text.split(b"\\\n"))
    return b'"' + b"_" * (len(text) - 2) + b'"'


def _keep_first_branches(directives: list[re.Match[bytes]], code: bytearray, masked: bytearray) -> None:
    """Where a conditional cuts through a statement, hide its directives and every branch but the first."""
    groups: list[list[re.Match[bytes]]] = []
    for directive in directives:
        if directive[1].startswith(b"if"):
            groups.append([directive])
        elif groups and directive[1].startswith((b"el", b"endif")):
            groups[-1].append(directive)
            if directive[1] == b"endif":
                group = groups.pop()
                branches = [code[one.end() : other.start()].strip() for one, other in pairwise(group)]
                before = code[max(group[0].start() - 400, 0) : group[0].start()].rstrip()
                after = code[directive.end() : directive.end() + 400].lstrip()
                if after.startswith(b"else") or not all(_is_whole(before, branch) for branch in branches):
                    for start, end in (group[0].span(), (group[1].start(), directive.end())):
                        masked[start:end] = code[start:end] = code[start:end].translate(_SPACES)


def _is_whole(before: bytearray, branch: bytearray) -> bool:
    is_balanced = branch.count(b"{") == branch.count(b"}") and not branch.startswith((b"}", b"else"))
    return is_balanced and (b"{" in branch or (branch[-1:] in b";" and before[-1:] in b";{}:"))
