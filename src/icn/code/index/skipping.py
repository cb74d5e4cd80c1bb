"""Recognise source and text that nobody wrote by hand, which would bury real code in every search."""

from __future__ import annotations

import re

from icn.languages import embeds_code
from icn.regexes import regex
from icn.worktree.source import decode

_MINIFIED_NAME = regex(r"[.-]min\.[cm]?js$", re.I)
_MINIFIED_LINE_BYTES = 500  # on average
_HEADER_BYTES = 1500
_SAME_COMMENT = r"(?:.|\n(?=[ \t]*(?:#|//|\*|--))){0,160}"
_GENERATED = regex(
    r"^[ \t]*(?:#|//|/?\*|--).*?(?:@generated\b|<auto-?generated"
    rf"|\b(?:auto)?generated\b{_SAME_COMMENT}\bdo not (?:edit|modify)"
    rf"|\bdo not (?:edit|modify)\b{_SAME_COMMENT}generated\b)",
    re.I | re.M | re.ASCII,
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
    if embeds_code(path):  # among pictures and outputs, whose long lines say nothing of its code
        return ""
    long_lines = len(data) > _MINIFIED_LINE_BYTES * (data.count(b"\n") + 2)
    # One long line of data, or of nesting, has few statements.
    if _MINIFIED_NAME.search(path) or (long_lines and data.count(b";") + data.count(b"}function") > 10):
        return "minified"
    top = decode(data[:_HEADER_BYTES])
    return "generated" if "generated" in top.lower() and _GENERATED.search(top) else ""


def is_dump_name(path: str) -> bool:
    """A lock file, or a format that holds only data or keys."""
    return bool(_DUMP_NAME.search(path))


def is_bulk_data(path: str, data: bytes) -> bool:
    """For a file that is not code: whether it is more, or has longer lines, than people write."""
    if path.lower().endswith(_DATA_SUFFIXES):
        return len(data) > min(_LARGEST_SETTINGS, _MINIFIED_LINE_BYTES * (data.count(b"\n") + 10))
    return len(data) > _LARGEST_TEXT
