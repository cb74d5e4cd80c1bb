"""Recognise source and text that nobody wrote by hand, which would bury real code in every search."""

from __future__ import annotations

import re

from icn.regexes import regex

_MINIFIED_NAME = regex(r"[.-]min\.[cm]?js$", re.I)
_MINIFIED_LINE_BYTES = 500  # on average
_SAME_COMMENT = rb"(?:.|\n(?=[ \t]*(?:#|//|\*|--))){0,160}"
_GENERATED = regex(
    rb"^[ \t]*(?:#|//|/?\*|--).*?(?:@generated\b|<auto-?generated|\b(?:auto)?generated\b%b\bdo not (?:edit|modify)"
    rb"|\bdo not (?:edit|modify)\b%bgenerated\b)" % (_SAME_COMMENT, _SAME_COMMENT),
    re.I | re.M,
)
_DUMP_NAME = regex(
    r"(?:[.-]lock(?:\.json|\.ya?ml|\.hcl|file)?|shrinkwrap\.json|\.resolved|(?:^|/)go(?:\.work)?\.sum|\.min\.css"
    r"|\.(?:[ct]sv|jsonl|ndjson|geojson|har|log|dump|dat|map|snap|svg|eps|pot?|xliff|xlf|pem|key|crt))$",
    re.I,
)
_DATA_SUFFIXES = (".json", ".xml", ".yaml", ".yml", ".sql", ".html", ".htm", ".css")
_LARGEST_SETTINGS = 100_000  # bytes
_LARGEST_TEXT = 500_000


def reason_to_skip(path: str, data: bytes) -> str:
    """For a source file: "minified", "generated" or ""."""
    long_lines = len(data) > _MINIFIED_LINE_BYTES * (data.count(b"\n") + 2)
    # One long line of data, or of nesting, has few statements.
    if _MINIFIED_NAME.search(path) or (long_lines and data.count(b";") + data.count(b"}function") > 10):
        return "minified"
    top = data[:1500]
    return "generated" if b"generated" in top.lower() and _GENERATED.search(top) else ""


def is_dump_name(path: str) -> bool:
    """A lock file, or a format that holds only data or keys."""
    return bool(_DUMP_NAME.search(path))


def is_bulk_data(path: str, data: bytes) -> bool:
    """For a file that is not code: whether it is more, or has longer lines, than people write."""
    if path.lower().endswith(_DATA_SUFFIXES):
        return len(data) > min(_LARGEST_SETTINGS, _MINIFIED_LINE_BYTES * (data.count(b"\n") + 10))
    return len(data) > _LARGEST_TEXT
