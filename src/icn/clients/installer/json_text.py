"""Edit one value of a JSON file and leave every other character where it was.

Loading and dumping would reformat the user's file and drop its comments. Here `delete` is the inverse of `set`.
"""

import json
import re
from dataclasses import dataclass
from typing import Any

Key = tuple[str | int, ...]

_STRING = r'"(?:[^"\\]|\\.)*"'
_COMMENT = re.compile(rf"({_STRING})|//[^\n]*|/\*.*?\*/", re.DOTALL)
_TRAILING_COMMA = re.compile(rf"({_STRING})|,(?=\s*[]}}])")
_BETWEEN = re.compile(r"[\s,:]*")
_INDENT = re.compile(r"[ \t]*")
_DECODER = json.JSONDecoder()


@dataclass(frozen=True)
class _Span:
    start: int  # of the name, in an object
    value: int
    end: int


class JsonDocument:
    """Raises ValueError for text that does not parse. `lenient` allows comments and trailing commas."""

    def __init__(self, text: str, *, lenient: bool = False) -> None:
        self._lenient = lenient
        self._load(text if text.strip() else "{}")

    def set(self, key: Key, value: object) -> None:
        """The parent must exist. The index after a list's last one appends."""
        parent = self._span(key[:-1])
        members = self._members(parent)
        if old := members.get(key[-1]):
            self._splice(old.value, old.end, self._format(value, self._line_start(old.start)))
            return
        name = f"{json.dumps(key[-1])}: " if isinstance(key[-1], str) else ""
        inner_end = len(self.text[: parent.end - 1].rstrip())
        if not members:
            outer = "\n" + self._indent(parent.start)
            lead = outer + self._step()
            self._splice(inner_end, parent.end - 1, lead + name + self._format(value, lead) + outer)
            return
        last = max(members.values(), key=lambda span: span.end)
        lead = self._line_start(last.start)
        if not lead and self._bare[last.end : inner_end] != self.text[last.end : inner_end]:
            lead = "\n"  # a line comment would swallow the new member
        member = (lead or " ") + name + self._format(value, lead)
        if "," in self._bare[last.end : parent.end]:
            self._splice(inner_end, inner_end, member + ",")
        else:
            self._splice(last.end, inner_end, "," + self.text[last.end : inner_end] + member)

    def delete(self, key: Key) -> None:
        span = self._span(key)
        start = len(self.text[: span.start].rstrip())
        following = len(self._bare) - len(self._bare[span.end :].lstrip())
        preceding = len(self._bare[: span.start].rstrip()) - 1
        if self._bare[following] == ",":
            before, after = self.text[:start], self.text[span.end : following] + self.text[following + 1 :]
        elif self._bare[preceding] == ",":
            before, after = self.text[:preceding] + self.text[preceding + 1 : start], self.text[span.end :]
        else:
            before, after = self.text[:start], self.text[span.end :]
        if self._bare[start - 1] == " " and after.partition("\n")[0].strip():
            before += self.text[start : span.start]  # or the comment before it would swallow the rest of its line
        self._load(before + after)

    def source(self, key: Key) -> str:
        span = self._span(key)
        return self.text[span.value : span.end]

    def restore(self, key: Key, source: str) -> None:
        span = self._span(key)
        self._splice(span.value, span.end, source)

    def _load(self, text: str) -> None:
        # Comments and trailing commas become spaces, so that offsets hold in all three texts.
        self.text = self._bare = self._strict = text
        if self._lenient:
            self._bare = _COMMENT.sub(_blank, text)
            self._strict = _TRAILING_COMMA.sub(_blank, self._bare)
        self.data: Any = json.loads(self._strict)

    def _splice(self, start: int, end: int, new: str) -> None:
        self._load(self.text[:start] + new + self.text[end:])

    def _span(self, key: Key) -> _Span:
        start = self._skip(0)
        span = _Span(start, start, len(self._strict.rstrip()))
        for part in key:
            span = self._members(span)[part]
        return span

    def _members(self, parent: _Span) -> dict[str | int, _Span]:
        members: dict[str | int, _Span] = {}
        start = self._skip(parent.value + 1)
        while start < parent.end - 1:
            name, value = len(members), start
            if self._strict[parent.value] == "{":
                name, name_end = _DECODER.raw_decode(self._strict, start)
                value = self._skip(name_end)
            members[name] = _Span(start, value, _DECODER.raw_decode(self._strict, value)[1])
            start = self._skip(members[name].end)
        return members

    def _skip(self, position: int) -> int:
        return next(_BETWEEN.finditer(self._strict, position)).end()

    def _indent(self, position: int) -> str:
        return next(_INDENT.finditer(self.text, self.text.rfind("\n", 0, position) + 1)).group()

    def _line_start(self, position: int) -> str:
        """The line break and indent before a member that has a line to itself, else nothing."""
        lead = "\n" + self._indent(position)
        return lead if self.text.endswith(lead, 0, position) else ""

    def _step(self) -> str:
        first = re.search(r'^([ \t]+)"', self._bare, re.MULTILINE)
        return first[1] if first else "  "

    def _format(self, value: object, lead: str) -> str:
        return json.dumps(value, indent=self._step() if lead else None, ensure_ascii=False).replace("\n", lead)


def _blank(match: re.Match[str]) -> str:
    return match[1] or re.sub(r"[^\n]", " ", match[0])
