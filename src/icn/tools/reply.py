"""A reply, and the page that keeps its text within a budget.

A reply that is too long is cut by the client at an arbitrary place, and the agent never learns what it missed.
A page drops its least important entries instead, and ends by saying what it left out and how to get it.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from icn.recall.wording import clip, printable, tally

CHARACTERS_PER_TOKEN = 4
DEFAULT_BUDGET = 9000  # tokens: clients cut a result in the middle above about 40,000 characters


@dataclass(frozen=True, slots=True)
class Reply:
    data: dict[str, Any]  # the JSON form; `root` and `notes` are added to every reply
    text: str


@dataclass
class Section:
    title: str
    entries: Sequence[str]
    noun: str
    more: str
    total: int
    priority: int
    shown: int  # final once the page is rendered

    def lines(self) -> list[str]:
        return [*filter(None, [self.title]), *self.entries[: self.shown]] if self.shown else []

    def omission(self) -> str:
        if self.shown == self.total or not self.noun:
            return ""
        return tally(self.total - self.shown, self.noun) + (f" ({self.more})" if self.more else "")


@dataclass
class Page:
    budget: int = DEFAULT_BUDGET
    sections: list[Section] = field(default_factory=list)

    def line(self, text: str, *, priority: int = 100) -> None:
        """A line that is among the last things cut."""
        self.section("", [text], priority=priority)

    def section(
        self,
        title: str,
        entries: Sequence[str],
        *,
        noun: str = "",
        more: str = "",
        limit: int | None = None,
        total: int | None = None,
        priority: int = 0,
    ) -> Section:
        """Entries, best first; one may span lines. With none to show, the title is left out too.

        Those beyond `limit` or the budget are counted at the end as "3 <noun> (<more>)". `total` is for a caller
        that passes only the first of many. The lowest priority is cut first, and among equals the longest.
        """
        shown = len(entries[:limit])
        self.sections.append(Section(title, entries, noun, more, max(total or 0, len(entries)), priority, shown))
        return self.sections[-1]

    def render(self) -> str:
        room = self.budget * CHARACTERS_PER_TOKEN
        while len(text := self._text()) > room:
            showing = [section for section in self.sections if section.shown]
            if len(showing) == 1 and showing[0].shown == 1:
                return printable(clip(text, room))
            self._cut(showing, len(text) - room)
        return printable(text)

    def _cut(self, showing: list[Section], excess: int) -> None:
        """Drop entries worth about `excess` characters, but never the very last one."""
        while excess > 0 and (len(showing) > 1 or showing[0].shown > 1):
            victim = min(reversed(showing), key=lambda section: (section.priority, -section.shown))
            victim.shown -= 1
            excess -= len(victim.entries[victim.shown]) + 1
            if not victim.shown:
                return

    def _text(self) -> str:
        lines = [line for section in self.sections for line in section.lines()]
        if omissions := [omission for section in self.sections if (omission := section.omission())]:
            lines.append(f"Left out: {'; '.join(omissions)}.")
        return "\n".join(lines)
