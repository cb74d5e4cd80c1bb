"""How capsules, their memories and their problems look in `search`, `expand` and `symbol`, and what is cut first.

The JSON is made from the entries that the text kept, so both have the same content.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import field

from icn.code.model import Neighbour, Symbol, Target
from icn.code.paths import is_aside
from icn.code.words import split_words
from icn.recall.problems import find_problems
from icn.recall.search.answer import DETAILED, Answer
from icn.recall.search.capsules import BY_SCOPE, MOST_CRITICAL_RULES, Capsule
from icn.recall.search.knowledge import Recalled
from icn.recall.wording import LEAD, REVIEW, counted, excerpt, memory_line, one_line
from icn.records import dataclass
from icn.store import activity
from icn.tools.investigate import shapes
from icn.tools.problems import ProblemList, write_problems
from icn.tools.reply import Entry, Page
from icn.tools.shapes import Problem as ProblemJson
from icn.tools.views import memory_json, symbol_json, with_certainty
from icn.workspace import Workspace

# Priorities. Each falls for every place that its capsule is below the first.
HEADING = 900
CRITICAL_RULE = 700
CAPSULE = 80
MEMORY = 76
PROBLEM = 70
DETAIL = 66
EXTRA = 30

ROOM_FOR_BODIES = 2000  # tokens; in a smaller budget a body would push out the next rule
_SIGNATURE_CHARACTERS = 110
_BODY_CHARACTERS = 600
_MOST_REPEATED = 5
_NAMELESS = {"module": "top level", "file": "whole file"}
_LOOSE_MEMORIES = 8
_MEMORIES_BY_PLACE = (10, 6, 5, 3, 3, 2)  # the last holds for all later capsules
_CALLERS_BY_PLACE = (3, 2, 2, 1)
_FEW_GUESSES = 3
_MOST_PROBLEMS = 10


@dataclass
class MemoryLines:
    """Writes the memories of one repository, each in full once, and their problems."""

    page: Page
    ws: Workspace
    bodies: bool = False
    _entries: dict[str, tuple[Recalled, Entry]] = field(default_factory=dict)
    _problems: ProblemList | None = None

    def write(self, items: Sequence[Recalled], under: Entry, *, place: int, limit: int, placed: bool = False) -> None:
        """Critical rules, and `limit` of the others. With `placed`, each says where its code is."""
        room = {True: MOST_CRITICAL_RULES, False: limit}
        repeated = []
        for number, item in enumerate(items):
            critical = item.is_critical_rule
            if item.memory.id in self._entries:
                self.page.keep(self._entries[item.memory.id][1], _priority(item, place, number))
                repeated += [f"[{item.memory.id}]"] * (not item.distance and not placed and item.via != BY_SCOPE)
            elif room[critical] > 0:
                room[critical] -= 1
                text = self._text(item, placed)
                noun = "critical rules" if critical else "memories"
                entry = self.page.line(text, _priority(item, place, number), noun=noun, under=under)
                self._entries[item.memory.id] = item, entry
                if critical:
                    self.page.name_if_cut(item.memory.id, entry)
        if repeated:
            self.page.line(f"  - see above: {' '.join(repeated[:_MOST_REPEATED])}", DETAIL - place, under=under)

    def count_unwritten(self, items: Iterable[Recalled], capsules: Sequence[Capsule] = ()) -> None:
        """Of these and of the capsules' memories, each once."""
        items = [*items, *(item for capsule in capsules for item in capsule.memories)]
        known = {item.memory.id: item.is_critical_rule for item in items}
        for capsule in capsules:
            known |= capsule.unloaded
        for memory_id, critical in known.items():
            if memory_id not in self._entries:
                self.page.omit("critical rules" if critical else "memories")
                if critical:
                    self.page.name_if_cut(memory_id, None)

    def write_problems(self, symbols: Sequence[Symbol], under: Entry | None = None) -> None:
        """Of these symbols and of the memories written so far."""
        written = [item.memory for item in self.written()]
        found = find_problems(self.ws, symbols, written)
        self._problems = write_problems(self.page, found, more="", limit=_MOST_PROBLEMS, priority=PROBLEM, under=under)
        for entry in self._problems.section.entries:
            entry.priority -= entry.place
        # Many harvested memories start stale. Nobody is asked to verify them.
        if any(memory.is_in_doubt and memory.authority != "harvested" for memory in written):
            self.page.line(f"{LEAD} {REVIEW}", DETAIL, under=under)

    def problems_json(self) -> list[ProblemJson]:
        shown = {item.memory.id for item in self.shown(self.written())}
        return self._problems.json(shown) if self._problems else []

    def shown(self, items: Sequence[Recalled]) -> list[Recalled]:
        return [item for item in items if item.memory.id in self._entries and self._entries[item.memory.id][1].shown]

    def json(self, items: Sequence[Recalled]) -> list[shapes.Recalled]:
        return [*map(self._json, self.shown(items))]

    def entry(self, memory_id: str) -> Entry:
        return self._entries[memory_id][1]

    def written(self) -> list[Recalled]:
        return [item for item, _ in self._entries.values()]

    def note_use(self) -> None:
        activity.note_use(self.ws.store, [item.memory.id for item in self.shown(self.written())], activity.SHOWN)

    def _json(self, item: Recalled) -> shapes.Recalled:
        data: shapes.Retrieval = {}
        if item.via:
            data["via"] = item.via
        if self.bodies:
            data["body"] = excerpt(item.memory, _BODY_CHARACTERS)
        return {**memory_json(item.memory), **data}

    def _text(self, item: Recalled, placed: bool) -> str:
        placed = placed or bool(item.distance) or item.memory.anchor_status != "ACTIVE"
        line = f"  - {memory_line(item.memory, place=placed, context=self.bodies)}"
        line += f" ({item.via})" if item.via not in ("", BY_SCOPE) else ""  # its labels name the scope
        body = excerpt(item.memory, _BODY_CHARACTERS) if self.bodies else ""
        return f"{line}\n    {body}" if body else line


def _priority(item: Recalled, place: int, number: int) -> int:
    if item.is_critical_rule:
        return CRITICAL_RULE - 3 * place - (item.distance if item.distance <= 2 else 100)
    return MEMORY - place - min(number, 20) - 5 * bool(item.distance)


def as_symbol(target: Target) -> Symbol:
    """A file or a span becomes a symbol with no name."""
    return target.symbol or Symbol(target.path, "", target.scope, target.line, target.end_line)


def heading(symbol: Symbol) -> str:
    """`path:first-last Class.method(parameters)`: the signature, without saying the name twice."""
    place = f"{symbol.path}:{symbol.line}" + (f"-{symbol.end_line}" if symbol.end_line > symbol.line else "")
    if not symbol.name:
        return f"{place} ({_NAMELESS.get(symbol.kind, 'text')})"
    kind = "" if symbol.kind in ("function", "method") else f"{symbol.kind} "
    rest = "" if " " in symbol.name else symbol.signature.partition(f"{symbol.short_name}(")[2]
    rest = f"({rest}" if rest else symbol.signature.partition(f" {symbol.short_name}")[2]
    rest = "" if rest.strip() == symbol.kind else rest  # Go's `type Cart struct`
    rest = f"{' ' * rest.startswith(' ')}{one_line(rest, _SIGNATURE_CHARACTERS)}"
    return f"{place} {kind}{one_line(symbol.name)}{rest}{' (deprecated)' * symbol.deprecated}"


def neighbour_text(neighbour: Neighbour, *, at_call: bool = False) -> str:
    symbol = neighbour.symbol
    line = neighbour.site_line if at_call else symbol.line
    text = f"{symbol.path}:{line} {one_line(symbol.name, 80) or '(top level)'}"
    return with_certainty(text, neighbour.certain, neighbour.observed)


def neighbour_json(neighbour: Neighbour) -> shapes.Neighbour:
    place = symbol_json(neighbour.symbol)
    data: shapes.Neighbour = {**place, "certain": neighbour.certain, "call_line": neighbour.site_line}
    return shapes.ObservedNeighbour({**data, "observed": True}) if neighbour.observed else data


def callers_line(capsule: Capsule, shown: Sequence[Neighbour]) -> str:
    in_tests = sum(caller.symbol.is_test for caller in capsule.callers)
    others = len(capsule.callers) - in_tests - len(shown)
    parts = [neighbour_text(caller, at_call=True) for caller in shown]
    parts += [f"{others:,} {'more' if shown else 'possible'}"] * bool(others)
    parts += [f"{in_tests:,} in tests"] * bool(in_tests)
    unresolved = counted(capsule.unresolved_calls, "unresolved call site") if capsule.unresolved_calls else ""
    return f"  callers: {'; '.join(filter(None, [', '.join(parts), unresolved]))}" if parts or unresolved else ""


@dataclass
class WrittenCapsule:
    capsule: Capsule
    entry: Entry
    lists: dict[str, tuple[Entry, list[Neighbour]]] = field(default_factory=dict)  # callers and tests


class AnswerView:
    def __init__(self, page: Page, answer: Answer, *, titled: bool, bodies: bool = False) -> None:
        self.answer = answer
        self.root = str(answer.ws.checkout.root)
        self.memories = MemoryLines(page, answer.ws, bodies)
        self.capsules: list[WrittenCapsule] = []
        self._page = page
        self._tests: set[frozenset[Symbol]] = set()
        self.title = page.title(f"In {self.root}:") if titled else None

    def write_capsule(self, capsule: Capsule, *, callers: int = 0) -> Entry:
        place, page = len(self.capsules), self._page
        priority = CAPSULE - 2 * place if place else CRITICAL_RULE + 1
        entry = page.line(heading(capsule.symbol), priority, noun="symbols", under=self.title)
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
        detail = (DETAIL if place < DETAILED else EXTRA) - place
        if (shown or place < DETAILED) and (line := callers_line(capsule, shown)):
            written.lists["callers"] = page.line(line, detail, under=entry), shown
        if tests := _telling(capsule, capsule.tests):
            symbols = frozenset(test.symbol for test in tests)
            listed = "as above" if symbols in self._tests else ", ".join(map(neighbour_text, tests))
            self._tests.add(symbols)
            written.lists["tests"] = page.line(f"  tests: {listed}", detail - 5, under=entry), tests
        self.capsules.append(written)
        return entry

    def write_loose_memories(self) -> None:
        loose, already = self.answer.memories, {item.memory.id for item in self.memories.written()}
        if any(item.memory.id not in already for item in loose):
            title = self._page.title("Memories that match:", under=self.title)
            self.memories.write(loose, title, place=1, limit=_LOOSE_MEMORIES, placed=True)
        self.memories.count_unwritten(loose, self.answer.capsules)

    def shown_capsules(self) -> list[WrittenCapsule]:
        return [written for written in self.capsules if written.entry.shown]

    def capsule_json(self, written: WrittenCapsule) -> shapes.Capsule:
        capsule = written.capsule
        lists = {name: [*map(neighbour_json, found)] for name, (at, found) in written.lists.items() if at.shown}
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

    def loose_json(self) -> list[shapes.Recalled]:
        under = {item.memory.id for written in self.shown_capsules() for item in written.capsule.memories}
        loose = [item for item in self.answer.memories if item.memory.id not in under]
        return [{**memory, "root": self.root} for memory in self.memories.json(loose)]


def _telling(capsule: Capsule, neighbours: list[Neighbour]) -> list[Neighbour]:
    """A match by name alone is worth its line for `bulk_create`, and is noise for `get`."""
    is_compound = " " in split_words(capsule.symbol.short_name)
    return [it for it in neighbours if it.certain or is_compound or capsule.unresolved_calls <= _FEW_GUESSES]


def _at(limits: tuple[int, ...], place: int) -> int:
    return limits[min(place, len(limits) - 1)]
