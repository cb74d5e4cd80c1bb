"""Tell which lines are only comment, from the text alone: its readers have a symbol's lines and no tree.

It prevents a doc comment from counting for the file and not for its definition, and a product that goes on in the
next line, `* RATE`, from passing for the inside of a block comment.
"""

from __future__ import annotations

from collections.abc import Sequence

_OPEN, _CLOSE = "/*", "*/"
_DOC, _DOC_QUOTES = "@doc ", '"""'  # Elixir's, which other attributes may follow
_AFTER_DOC = ("@spec ", "@impl ", "@deprecated ")
_LONGEST_BLOCK = 300  # lines


def first_line_with_comment(lines: Sequence[str], line: int, markers: tuple[str, ...]) -> int:
    """Where the comment right above a definition starts; its own line if there is none. Lines count from 1."""
    passed = markers + _AFTER_DOC * (_DOC in markers)
    while 1 < line <= len(lines):
        above = lines[line - 2].strip()
        if _OPEN in markers and above.endswith(_CLOSE):
            opening = _block_start(lines, line - 1, _OPEN)
            if not opening or not lines[opening - 1].lstrip().startswith(_OPEN):
                break
            line = opening
        elif _DOC in markers and above == _DOC_QUOTES:
            opening = _block_start(lines, line - 2, _DOC_QUOTES)
            if not opening or not lines[opening - 1].lstrip().startswith(_DOC):
                break
            line = opening
        elif _is_line_comment(above, passed) and not above.startswith(("#!", "//!")):  # those speak of the file
            line -= 1
        else:
            break
    return line


def is_in_comment(text: str, at: int, markers: tuple[str, ...]) -> bool:
    """Whether an offset is in a comment that has its line to itself."""
    before = text[text.rfind("\n", 0, at) + 1 : at].lstrip()
    if _OPEN in markers and before.startswith((_OPEN, "*")):
        return text.rfind(_OPEN, 0, at) > text.rfind(_CLOSE, 0, at)
    return _is_line_comment(before, markers)


def _is_line_comment(line: str, markers: tuple[str, ...]) -> bool:
    return f"{line} ".startswith(markers) and not line.startswith((_OPEN, "*"))


def _block_start(lines: Sequence[str], last: int, sign: str) -> int:
    return next((line for line in range(last, max(0, last - _LONGEST_BLOCK), -1) if sign in lines[line - 1]), 0)
