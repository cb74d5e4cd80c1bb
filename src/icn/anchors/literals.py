"""Spell a string or a number one way, so that quote style is no change and every other difference is one."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import dataclass

from icn.anchors.syntax import Syntax

_OPENING = re.compile(rb"([A-Za-z]{0,2})(\"\"\"|'''|[\"'`])")
_ESCAPE = re.compile(r"\\(.)", re.DOTALL)
_PYTHON_ESCAPE = re.compile(r"""\\(?:[\n\\'"abfnrtv]|[0-3]?[0-7]{1,2}|x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4})""")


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
        if syntax.escapes == "python":
            return "".join(letter for letter in "bt" if letter in self.prefix.lower())
        return self.prefix

    def spell(self, text: str, syntax: Syntax) -> str:
        """One stretch of text between the quotes."""
        if syntax.escapes == "python":
            if "f" in self.prefix.lower():
                text = text.replace("{{", "{").replace("}}", "}")
            if "r" in self.prefix.lower():
                return text
            return _PYTHON_ESCAPE.sub(lambda found: found[0].encode().decode("unicode_escape"), text)
        same = syntax.escapes == "same in all quotes"
        quotes = "\"'`" if same else self.quote
        text = _ESCAPE.sub(lambda found: found[1] if found[1] in quotes else found[0], text)
        return text if same or "\\" not in text else self.quote + text


def spell_number(text: str) -> str:
    with suppress(ValueError):
        return hex(int(text, 0))
    with suppress(ValueError):
        return repr(float(text))
    return text.lower()
