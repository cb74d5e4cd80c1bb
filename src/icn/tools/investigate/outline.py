"""A page of nested entries, such as a capsule with its rules, cut to the budget one entry at a time.

An entry is never shown without the entry that it stands under, so a rule always appears with its code.
"""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass

from icn.tools.reply import Page, Section


@dataclass(frozen=True, slots=True)
class Entry:
    section: Section
    noun: str  # what it counts as when it is left out; empty if it is not worth a mention
    count: int
    parent: Entry | None

    @property
    def shown(self) -> bool:
        """Final once the outline is rendered."""
        return bool(self.section.shown)


class Outline:
    def __init__(self, page: Page) -> None:
        self.page = page
        self._entries: list[Entry] = []
        self._omitted: Counter[str] = Counter()

    def add(self, text: str, priority: int, *, noun: str = "", count: int = 1, under: Entry | None = None) -> Entry:
        """The lowest priority is cut first, and among equals the last."""
        entry = Entry(self.page.section("", [text], priority=priority), noun, count, under)
        self.keep(under, priority)
        self._entries.append(entry)
        return entry

    def keep(self, entry: Entry | None, priority: int) -> None:
        """Cut it no sooner than entries of this priority."""
        while entry:
            entry.section.priority = max(entry.section.priority, priority)
            entry = entry.parent

    def omit(self, noun: str, count: int = 1) -> None:
        self._omitted[noun] += max(count, 0)

    def left_out(self) -> Counter[str]:
        left_out = self._omitted.copy()
        for entry in self._entries:
            if entry.noun and not entry.shown:
                left_out[entry.noun] += entry.count
        return +left_out

    def render(self, advice: str) -> str:
        """The count of what was left out takes room too, so it renders until that count stands still."""
        tally = self.page.section("", [])
        while True:
            text = self.page.render()
            summary = ", ".join(f"{count} {noun}" for noun, count in self.left_out().items())
            if summary == (f"{tally.total} {tally.noun}" if tally.total else ""):
                return text
            count, _, tally.noun = summary.partition(" ")
            tally.total, tally.more = int(count), advice
