"""Redact source code, and spare its names.

`password=OLD_V1` looks like a secret and is a variable. Were it redacted, changing it would pass for no change.
"""

from __future__ import annotations

from functools import lru_cache
from typing import TYPE_CHECKING

from icn.redact import redact

if TYPE_CHECKING:
    from icn.code.parsing import ParsedFile


def redact_source(path: str, text: str) -> str:
    """`text` is the file or a part of it. It is parsed alone, so that every clone spares the same names."""

    def is_name(whole: str, at: int) -> bool:
        parsed, byte = _parsed(path, whole), len(whole[:at].encode(errors="replace"))
        if parsed is None or (node := parsed.tree.root_node.descendant_for_byte_range(byte, byte + 1)) is None:
            return False
        return node.type.endswith("identifier") or node.type in parsed.language.syntax.other_names

    return redact(text, is_name)


@lru_cache(maxsize=1)
def _parsed(path: str, text: str) -> ParsedFile | None:
    from icn.code.parsing import parse  # late: reading an event seldom needs a parser

    return parse(path, text.encode(errors="replace"))
