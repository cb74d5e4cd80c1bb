"""A page of nested entries, such as a capsule with its rules, cut to the budget one entry at a time.

An entry is never shown without the entry that it stands under, so a rule always appears with its code.
"""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass

from icn.recall.wording import clip, printable, tally
from icn.tools.reply import CHARACTERS_PER_TOKEN, Page

_MOST_IDS = 8
_ROOM_FOR_ADVICE = 1000  # tokens; in a smaller budget, advice would push out a rule


@dataclass(eq=False, slots=True)
class Entry:
    text: str
    priority: int
    noun: str  # what it counts as when it is left out; empty if it is not worth a mention
    count: int
    parent: Entry | None
    is_title: bool = False  # shown only above something
    shown: bool = False  # known once the outline is rendered


class Outline:
    def __init__(self, page: Page) -> None:
        """It takes over the page's opening lines: the root and the notes."""
        self._room = page.budget * CHARACTERS_PER_TOKEN
        self._entries: list[Entry] = []
        self._omitted: Counter[str] = Counter()
        self._vital: dict[str, Entry | None] = {}
        for section in page.sections:
            self.omit(section.noun, section.total - section.shown)
            for line in section.lines():
                self.add(line, section.priority, noun=section.noun)

    def add(self, text: str, priority: int, *, noun: str = "", count: int = 1, under: Entry | None = None) -> Entry:
        """The lowest priority is cut first, and among equals the last."""
        self._entries.append(entry := Entry(text, priority, noun, count, under))
        self.keep(under, priority)
        return entry

    def title(self, text: str, *, under: Entry | None = None) -> Entry:
        self._entries.append(entry := Entry(text, 0, "", 0, under, is_title=True))
        return entry

    def keep(self, entry: Entry | None, priority: int) -> None:
        """Cut it no sooner than entries of this priority."""
        while entry:
            entry.priority = max(entry.priority, priority)
            entry = entry.parent

    def omit(self, noun: str, count: int = 1) -> None:
        self._omitted[noun] += max(count, 0)

    def name_if_cut(self, memory_id: str, entry: Entry | None) -> None:
        """A critical rule that does not fit still leaves its id."""
        self._vital.setdefault(memory_id, entry)

    def left_out(self) -> Counter[str]:
        left_out = self._omitted.copy()
        for entry in self._entries:
            if entry.noun and not entry.shown:
                left_out[entry.noun] += entry.count
        return +left_out

    def render(self, advice: str) -> str:
        advice = advice if self._room >= _ROOM_FOR_ADVICE * CHARACTERS_PER_TOKEN else "raise budget"
        kept = sorted((entry for entry in self._entries if not entry.is_title), key=lambda entry: -entry.priority)
        fewest, most = 1, len(kept)
        while fewest < most:
            middle = (fewest + most + 1) // 2
            fewest, most = (
                (middle, most) if len(self._text(kept[:middle], advice)) <= self._room else (fewest, middle - 1)
            )
        return printable(clip(self._text(kept[:fewest], advice), self._room))

    def _text(self, kept: list[Entry], advice: str) -> str:
        for entry in self._entries:
            entry.shown = False
        for entry in kept:
            above: Entry | None = entry
            while above and not above.shown:
                above.shown, above = True, above.parent
        lines = [entry.text for entry in self._entries if entry.shown]
        if left_out := ", ".join(tally(count, noun) for noun, count in self.left_out().items()):
            lines.append(f"Left out: {left_out} ({advice}).")
        if ids := [memory_id for memory_id, entry in self._vital.items() if not (entry and entry.shown)]:
            lines[-1] += f" Critical, for memory get: {' '.join(ids[:_MOST_IDS])}{' …' * (len(ids) > _MOST_IDS)}"
        return "\n".join(lines)
