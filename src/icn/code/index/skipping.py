"""Recognise source that nobody wrote by hand, which would bury real code in every search."""

from __future__ import annotations

import re

_MINIFIED_NAME = re.compile(r"[.-]min\.[cm]?js$", re.I)
_MINIFIED_LINE_BYTES = 500  # on average
_SAME_COMMENT = rb"(?:.|\n(?=[ \t]*(?:#|//|\*|--))){0,160}"
_GENERATED = re.compile(
    rb"^[ \t]*(?:#|//|/?\*|--).*?(?:@generated\b|<auto-?generated|\b(?:auto)?generated\b%b\bdo not (?:edit|modify)"
    rb"|\bdo not (?:edit|modify)\b%bgenerated\b)" % (_SAME_COMMENT, _SAME_COMMENT),
    re.I | re.M,
)


def reason_to_skip(path: str, data: bytes) -> str:
    """For a source file: "minified", "generated" or ""."""
    long_lines = len(data) > _MINIFIED_LINE_BYTES * (data.count(b"\n") + 2)
    # One long line of data, or of nesting, has few statements.
    if _MINIFIED_NAME.search(path) or (long_lines and data.count(b";") + data.count(b"}function") > 10):
        return "minified"
    top = data[:1500]
    return "generated" if b"generated" in top.lower() and _GENERATED.search(top) else ""
