"""Write the answers of one or several repositories on one page, under one budget."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from icn.code.model import Neighbour, Symbol
from icn.code.words import split_words
from icn.recall.search.answer import DETAILED, Answer
from icn.recall.search.capsules import Capsule
from icn.recall.search.text import is_aside
from icn.tools.investigate import capsule_view as view
from icn.tools.investigate.outline import Entry, Outline
from icn.tools.views import symbol_json

_LOOSE_MEMORIES = 8
_MEMORIES_BY_PLACE = (10, 6, 5, 3, 3, 2)  # the last holds for all later capsules
_CALLERS_BY_PLACE = (3, 2, 2, 1)
_FEW_GUESSES = 3


@dataclass
class WrittenCapsule:
    capsule: Capsule
    entry: Entry
    lists: dict[str, tuple[Entry, list[Neighbour]]] = field(default_factory=dict)  # callers and tests


class AnswerView:
    def __init__(self, outline: Outline, answer: Answer, *, titled: bool, bodies: bool = False) -> None:
        self.answer = answer
        self.root = str(answer.ws.checkout.root)
        self.memories = view.MemoryLines(outline, answer.ws, bodies)
        self.capsules: list[WrittenCapsule] = []
        self._outline = outline
        self._tests: set[frozenset[Symbol]] = set()
        self.title = outline.title(f"In {self.root}:") if titled else None

    def write_capsule(self, capsule: Capsule, *, callers: int = 0) -> Entry:
        place, outline = len(self.capsules), self._outline
        priority = view.CAPSULE - 2 * place if place else view.CRITICAL_RULE + 1
        entry = outline.add(view.heading(capsule.symbol), priority, noun="symbols", under=self.title)
        # A rule on a neighbour that has a capsule of its own is written there, unless that could cost its delivery.
        elsewhere = {item.memory.id for other in self.answer.capsules for item in other.memories if not item.distance}
        items = [i for i in capsule.memories if not i.distance or i.is_critical_rule or i.memory.id not in elsewhere]
        if place >= DETAILED:
            items = [i for i in items if not i.distance or i.memory.severity in ("high", "critical")]
        self.memories.write(items, entry, place=place, limit=_at(_MEMORIES_BY_PLACE, place))

        written = WrittenCapsule(capsule, entry)
        shown = _telling(capsule, [caller for caller in capsule.callers if not caller.symbol.is_test])
        shown.sort(key=lambda caller: (not caller.certain, is_aside(caller.symbol.path)))
        shown = shown[: callers or _at(_CALLERS_BY_PLACE, place)]
        detail = (view.DETAIL if place < DETAILED else view.EXTRA) - place
        if (shown or place < DETAILED) and (line := view.callers_line(capsule, shown)):
            written.lists["callers"] = outline.add(line, detail, under=entry), shown
        if tests := _telling(capsule, capsule.tests):
            symbols = frozenset(test.symbol for test in tests)
            listed = "as above" if symbols in self._tests else ", ".join(map(view.neighbour_text, tests))
            self._tests.add(symbols)
            written.lists["tests"] = outline.add(f"  tests: {listed}", detail - 5, under=entry), tests
        self.capsules.append(written)
        return entry

    def write_loose_memories(self) -> None:
        loose, already = self.answer.memories, {item.memory.id for item in self.memories.written()}
        if any(item.memory.id not in already for item in loose):
            title = self._outline.title("Memories that match:", under=self.title)
            self.memories.write(loose, title, place=1, limit=_LOOSE_MEMORIES, placed=True)
        self.memories.count_unwritten(loose, self.answer.capsules)

    def shown_capsules(self) -> list[WrittenCapsule]:
        return [written for written in self.capsules if written.entry.shown]

    def capsule_json(self, written: WrittenCapsule) -> dict[str, Any]:
        capsule = written.capsule
        lists = {name: [*map(view.neighbour_json, found)] for name, (at, found) in written.lists.items() if at.shown}
        return {
            "root": self.root,
            **symbol_json(capsule.symbol),
            "kind": capsule.symbol.kind,
            "signature": capsule.symbol.signature,
            "score": round(capsule.hit.score, 3),
            "signals": {name: round(value, 2) for name, value in capsule.hit.signals.items() if value},
            "memories": self.memories.json(capsule.memories),
            "callers": lists.get("callers", []),
            "total_callers": len(capsule.callers),
            "unresolved_calls": capsule.unresolved_calls,
            "tests": lists.get("tests", []),
        }

    def loose_json(self) -> list[dict[str, Any]]:
        under = {item.memory.id for written in self.shown_capsules() for item in written.capsule.memories}
        loose = [item for item in self.answer.memories if item.memory.id not in under]
        return [memory | {"root": self.root} for memory in self.memories.json(loose)]


def _telling(capsule: Capsule, neighbours: list[Neighbour]) -> list[Neighbour]:
    """A match by name alone is worth its line for `bulk_create`, and is noise for `get`."""
    is_compound = " " in split_words(capsule.symbol.short_name)
    return [it for it in neighbours if it.certain or is_compound or capsule.unresolved_calls <= _FEW_GUESSES]


def _at(limits: tuple[int, ...], place: int) -> int:
    return limits[min(place, len(limits) - 1)]
