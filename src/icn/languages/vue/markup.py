"""Take the code out of a component's markup: its scripts as they stand, and what its template calls.

A template's expressions are each framework's own language, so only their calls are kept, as statements on the same
lines. No template can then break the parse of a script.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator

from icn.languages.record import names

Expressions = Callable[[str], Iterable[tuple[int, str]]]  # where each starts in some markup, and its text

_ATTRIBUTES = r"""((?:\s(?:"[^"]*"|'[^']*'|[^>"'])*+)?)"""
_BLOCK = re.compile(rf"<!--.*?(?:-->|\Z)|<(script|style){_ATTRIBUTES}(?<!/)>(.*?)(?:</\1\s*>|\Z)", re.S | re.I)
_DATA_TYPE = re.compile(r"""\btype=["'](?!module|(?:text|application)/(?:java|type)script)""")
_STRING = r"""'(?:\\.|[^'\\\n])*'|"(?:\\.|[^"\\\n])*\""""
_CALL = re.compile(rf"{_STRING}|(?<![\w$.])((?:[^\W\d]|\$)[\w$]*+(?:\??\.(?:[^\W\d]|\$)[\w$]*+)*+)\(")
_NAME = re.compile(r"\s*[\w$.]+\s*")
_BRACE = re.compile(r"[{}]")
_EVENT = re.compile(r"\son:?[\w|]+=\Z")
_KEYWORDS = names(
    "async await catch class const delete do else for function if import in instanceof let new of return switch "
    "typeof var void while with yield"
)


def code_of(text: str, expressions: Expressions, receiver: str = "") -> str:
    """`receiver` is put before each name that the template calls."""
    parts, done = [], 0
    for block in _BLOCK.finditer(text):
        parts.append(_calls(text[done : block.start()], expressions, receiver))
        if (block[1] or "").lower() == "script" and not _DATA_TYPE.search(block[2]):
            parts += "\n" * block[2].count("\n"), block[3]
        else:
            parts.append("\n" * block[0].count("\n"))
        done = block.end()
    return "".join([*parts, _calls(text[done:], expressions, receiver)])


def as_handler(expression: str) -> str:
    """An event's handler that is only named is called too."""
    return f"{expression.rstrip()}()" if _NAME.fullmatch(expression) else expression


def in_braces(markup: str) -> Iterator[tuple[int, str]]:
    depth = start = 0
    for brace in _BRACE.finditer(markup):
        if brace[0] == "{":
            start, depth = start if depth else brace.end(), depth + 1
        elif depth and not (depth := depth - 1):
            expression = markup[start : brace.start()]
            is_handler = _EVENT.search(markup, max(start - 60, 0), start - 1)
            yield start, as_handler(expression) if is_handler else expression


def _calls(markup: str, expressions: Expressions, receiver: str) -> str:
    parts, done = [], 0
    for start, expression in expressions(markup):
        for call in _CALL.finditer(expression):
            if call[1] and call[1].partition(".")[0] not in _KEYWORDS:
                parts.append("\n" * markup.count("\n", done, start + call.start()) + f";{receiver}{call[1]}();")
                done = start + call.start()
    return "".join(parts) + "\n" * markup.count("\n", done)
