"""A reply, and the page that keeps its text within a budget.

A reply that is too long is cut by the client at an arbitrary place, and the agent never learns what it missed.
A page drops its least important entries instead, and ends by saying what it left out and how to get it. An entry is
never shown without the entry that it stands under, so a rule always appears with its code.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Generic, TypeVar

from icn.recall.wording import clip, printable, tally
from icn.records import dataclass

CHARACTERS_PER_TOKEN = 4
DEFAULT_BUDGET = 9000  # tokens: clients cut a result in the middle above about 40,000 characters
_ROOM_FOR_ADVICE = 1000  # tokens; in a smaller budget, advice would push out a rule
_MOST_IDS = 8

_Shape_co = TypeVar("_Shape_co", bound=Mapping[str, object], covariant=True)


@dataclass(frozen=True, slots=True)
class Reply(Generic[_Shape_co]):
    data: _Shape_co  # the JSON form, one of `shapes`; `root` and `notes` are added to every reply
    text: str


@dataclass(eq=False, slots=True)
class Entry:
    text: str
    priority: int
    noun: str = ""  # what it counts as when it is left out; empty if it is not worth a mention
    count: int = 1
    parent: Entry | None = None
    more: str = ""  # how to get it, when it is left out
    place: int = 0  # in its section
    is_title: bool = False  # shown only above something
    shown: bool = False  # known once the page is rendered


@dataclass(frozen=True, slots=True)
class Section:
    entries: list[Entry]

    @property
    def shown(self) -> int:
        """How many, from the first on, the rendered page has."""
        return sum(entry.shown for entry in self.entries)


class Page:
    """The lowest priority is cut first; among equals, the end of the longest section; and then the last written."""

    def __init__(self, budget: int = DEFAULT_BUDGET) -> None:
        self.budget = budget
        self._entries: list[Entry] = []
        self._omitted: Counter[tuple[str, str]] = Counter()  # by noun, and by how to get them
        self._vital: dict[str, Entry | None] = {}

    def line(
        self, text: str, priority: int = 100, *, noun: str = "", count: int = 1, under: Entry | None = None
    ) -> Entry:
        self._entries.append(entry := Entry(text, priority, noun, count, under))
        self.keep(under, priority)
        return entry

    def title(self, text: str, *, under: Entry | None = None) -> Entry:
        self._entries.append(entry := Entry(text, 0, parent=under, is_title=True))
        return entry

    def section(
        self,
        title: str,
        lines: Sequence[str],
        *,
        noun: str = "",
        more: str = "",
        limit: int | None = None,
        total: int = 0,
        priority: int = 0,
        under: Entry | None = None,
    ) -> Section:
        """Entries, best first; one may span lines. With none to show, the title is left out too.

        Those beyond `limit` or the budget are counted at the end as "3 <noun> (<more>)". `total` is for a caller
        that passes only the first of many.
        """
        above = self.title(title, under=under) if title else under
        entries = [Entry(text, priority, noun, 1, above, more, place) for place, text in enumerate(lines[:limit])]
        self._entries += entries
        self.omit(noun, max(total, len(lines)) - len(entries), more)
        return Section(entries)

    def keep(self, entry: Entry | None, priority: int) -> None:
        """Cut it no sooner than entries of this priority."""
        while entry:
            entry.priority = max(entry.priority, priority)
            entry = entry.parent

    def omit(self, noun: str, count: int = 1, more: str = "") -> None:
        self._omitted[noun, more] += max(count, 0)

    def name_if_cut(self, memory_id: str, entry: Entry | None) -> None:
        """A critical rule that does not fit still leaves its id."""
        self._vital.setdefault(memory_id, entry)

    def left_out(self) -> dict[str, int]:
        return {noun: count for (noun, _), count in self._left_out().items()}

    def render(self, advice: str = "") -> str:
        """`advice` says how to get what was left out, for the entries that do not say so themselves."""
        advice = "raise budget" if advice and self.budget < _ROOM_FOR_ADVICE else advice
        room = self.budget * CHARACTERS_PER_TOKEN
        kept = sorted((it for it in self._entries if not it.is_title), key=lambda it: (-it.priority, it.place))
        if len(text := self._text(kept, advice)) > room:
            fewest, most = 1, len(kept) - 1
            while fewest < most:
                middle = (fewest + most + 1) // 2
                fits = len(self._text(kept[:middle], advice)) <= room
                fewest, most = (middle, most) if fits else (fewest, middle - 1)
            text = self._text(kept[:fewest], advice)
        return printable(clip(text, room))

    def _left_out(self) -> dict[tuple[str, str], int]:
        counts = self._omitted.copy()
        for entry in self._entries:
            if not entry.shown:
                counts[entry.noun, entry.more] += entry.count
        return {(noun, more): count for (noun, more), count in counts.items() if noun and count}

    def _text(self, kept: list[Entry], advice: str) -> str:
        for entry in self._entries:
            entry.shown = False
        for entry in kept:
            above: Entry | None = entry
            while above and not above.shown:
                above.shown, above = True, above.parent
        lines = [entry.text for entry in self._entries if entry.shown]
        ways: dict[str, list[str]] = {}
        for (noun, more), count in self._left_out().items():
            ways.setdefault(more or advice, []).append(tally(count, noun))
        if omissions := [", ".join(counts) + f" ({way})" * bool(way) for way, counts in ways.items()]:
            lines.append(f"Left out: {'; '.join(omissions)}.")
        if ids := [memory_id for memory_id, entry in self._vital.items() if not (entry and entry.shown)]:
            lines[-1] += f" Critical, for memory get: {' '.join(ids[:_MOST_IDS])}{' …' * (len(ids) > _MOST_IDS)}"
        return "\n".join(lines)
