"""Redact source code, and spare its names.

`password=OLD_V1` looks like a secret and is a variable. Were it redacted, changing it would pass for no change.
"""

from __future__ import annotations

import re
from functools import lru_cache
from typing import TYPE_CHECKING

from icn.languages import language_name, path_for_excerpt
from icn.redact import redact

if TYPE_CHECKING:
    from collections.abc import Sequence

    from icn.code.parsing import ParsedFile

_MARK = re.compile(r"\[REDACTED:(\w+)\]")
_OF_NO_ISSUER = ("password", "secret", "token", "jwt")  # the other marks name one
_POWER = re.compile(r"[sr]k_(?:live|test)|xox[a-z]")  # how a token says what it may do, which no rotation changes


def redact_source(path: str, text: str) -> str:
    """`text` is the file or a part of it. It is parsed alone, so that every clone spares the same names."""

    def is_name(whole: str, at: int) -> bool:
        parsed, byte = _parsed(path, whole), len(whole[:at].encode(errors="replace"))
        if parsed is None or (node := parsed.tree.root_node.descendant_for_byte_range(byte, byte + 1)) is None:
            return False
        return node.type.endswith("identifier") or node.type in parsed.language.syntax.other_names

    return redact(text, is_name)


def hidden_values(text: str, redacted: str, asides: Sequence[tuple[int, int]] = ()) -> list[str]:
    """What redaction took out of the text, but for the tokens of known issuers, which may be rotated freely.

    Nor what lies wholly in one of the `asides`, which are ranges of bytes.
    """
    first, *rest = _MARK.split(redacted)
    values, at = [], len(first)
    for number, (kind, kept) in enumerate(zip(rest[::2], rest[1::2], strict=True), 1):
        kept = kept.lstrip("\n") if kind == "private_key" else kept
        end = len(text) - len(kept) if 2 * number == len(rest) else text.find(kept, at + 1)
        if end < 0:
            return [text]
        is_aws_secret = end - at == 40 and "aws_key" in rest[: 2 * number : 2][-2:]
        if not (asides and _is_within(asides, text, at, end)):
            if kind in _OF_NO_ISSUER and not is_aws_secret:
                values.append(text[at:end])
            elif power := _POWER.match(text, at):
                values.append(power[0])
        at = end + len(kept)
    return values


def _is_within(byte_ranges: Sequence[tuple[int, int]], text: str, at: int, end: int) -> bool:
    first, last = (len(text[:offset].encode(errors="replace")) for offset in (at, end))
    return any(start <= first and last <= stop for start, stop in byte_ranges)


@lru_cache(maxsize=1)
def _parsed(path: str, text: str) -> ParsedFile | None:
    from icn.code.parsing import parse  # late: reading an event seldom needs a parser

    return parse(path_for_excerpt(path) if language_name(path) else path, text.encode(errors="replace"))
