"""Spell a string or a number one way, so that quote style is no change and every other difference is one."""

from __future__ import annotations

import re
import textwrap
from contextlib import suppress
from typing import TYPE_CHECKING

from icn.records import dataclass
from icn.regexes import regex

if TYPE_CHECKING:
    from icn.languages.syntax import Syntax

_OPENING = regex(rb"([A-Za-z]{0,2})(\"\"\"|'''|[\"'`])")
_ESCAPE = regex(r"\\(.)", re.DOTALL)
_BYTES_ESCAPE = regex(r"""\\(?:[\n\\'"abfnrtv]|[0-3]?[0-7]{1,2}|x[0-9a-fA-F]{2})""")
_TEXT_ESCAPE = regex(_BYTES_ESCAPE.pattern + r"|\\u[0-9a-fA-F]{4}|\\U[0-9a-fA-F]{8}|\\N\{[A-Za-z0-9 -]+\}")


@dataclass(frozen=True, slots=True)
class Quoting:
    prefix: str
    quote: str

    @classmethod
    def of(cls, source: bytes, start: int, end: int) -> Quoting:
        opening = _OPENING.match(source, start, end)
        if opening is None or not source.endswith(opening[2], opening.end(), end):
            return cls("", "")
        return cls(opening[1].decode(), opening[2].decode())

    def mark(self, syntax: Syntax) -> str:
        """What is left of the prefix once the text is spelt out."""
        if syntax.escapes == "decoded":
            return "".join(letter for letter in "bt" if letter in self.prefix.lower())
        return self.prefix

    def spell(self, text: str, syntax: Syntax) -> str:
        """One stretch of text between the quotes."""
        if syntax.escapes == "decoded":
            if "f" in self.prefix.lower():
                text = text.replace("{{", "{").replace("}}", "}")
            if "r" in self.prefix.lower():
                return text
            escape = _BYTES_ESCAPE if "b" in self.prefix.lower() else _TEXT_ESCAPE
            return escape.sub(lambda found: found[0].encode().decode("unicode_escape", "backslashreplace"), text)
        if syntax.text_blocks and self.quote == '"""':
            text = textwrap.dedent(text + self.quote)
        same = syntax.escapes == "same in all quotes"
        quotes = "\"'`" if same else self.quote
        text = _ESCAPE.sub(lambda found: found[1] if found[1] in quotes else found[0], text)
        return text if same or "\\" not in text else self.quote + text


def spell_prose(text: str) -> str:
    """As JSX shows it: space at either end counts, unless it holds a line break."""
    return re.sub(r"\s+", " ", re.sub(r"^\s*\n\s*|(?<!\s)\s*\n\s*$", "", text))


def spell_number(text: str) -> str:
    with suppress(ValueError):
        return hex(int(text, 0))
    with suppress(ValueError):
        return repr(float(text))
    return text.lower()
