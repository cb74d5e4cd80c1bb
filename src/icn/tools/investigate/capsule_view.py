"""How capsules look in `search`, `expand` and `symbol`, and in what order a tight budget cuts them.

The JSON is made from the entries that the text kept, so both have the same content.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from icn.code.model import Neighbour, Symbol, Target
from icn.knowledge import uses
from icn.recall.search.capsules import MOST_CRITICAL_RULES, Capsule
from icn.recall.search.knowledge import Recalled
from icn.recall.wording import counted, excerpt, memory_line, one_line
from icn.tools.investigate.outline import Entry, Outline
from icn.tools.views import memory_json, symbol_json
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


@dataclass
class MemoryLines:
    """Writes the memories of one repository, each in full once."""

    outline: Outline
    ws: Workspace
    bodies: bool = False
    _entries: dict[str, tuple[Recalled, Entry]] = field(default_factory=dict)

    def write(self, items: Sequence[Recalled], under: Entry, *, place: int, limit: int, placed: bool = False) -> None:
        """Critical rules, and `limit` of the others. With `placed`, each says where its code is."""
        room = {True: MOST_CRITICAL_RULES, False: limit}
        repeated = []
        for number, item in enumerate(items):
            critical = item.is_critical_rule
            if item.memory.id in self._entries:
                self.outline.keep(self._entries[item.memory.id][1], _priority(item, place, number))
                repeated += [f"[{item.memory.id}]"] * (not item.distance and not placed)
            elif room[critical] > 0:
                room[critical] -= 1
                text = self._text(item, placed)
                noun = "critical rules" if critical else "memories"
                entry = self.outline.add(text, _priority(item, place, number), noun=noun, under=under)
                self._entries[item.memory.id] = item, entry
                if critical:
                    self.outline.name_if_cut(item.memory.id, entry)
        if repeated:
            self.outline.add(f"  - see above: {' '.join(repeated[:_MOST_REPEATED])}", DETAIL - place, under=under)

    def count_unwritten(self, items: Iterable[Recalled], capsules: Sequence[Capsule] = ()) -> None:
        """Of these and of the capsules' memories, each once."""
        items = [*items, *(item for capsule in capsules for item in capsule.memories)]
        known = {item.memory.id: item.is_critical_rule for item in items}
        for capsule in capsules:
            known |= capsule.unloaded
        for memory_id, critical in known.items():
            if memory_id not in self._entries:
                self.outline.omit("critical rules" if critical else "memories")
                if critical:
                    self.outline.name_if_cut(memory_id, None)

    def shown(self, items: Sequence[Recalled]) -> list[Recalled]:
        return [item for item in items if item.memory.id in self._entries and self._entries[item.memory.id][1].shown]

    def json(self, items: Sequence[Recalled]) -> list[dict[str, Any]]:
        return [
            memory_json(item.memory)
            | ({"via": item.via} if item.via else {})
            | ({"body": excerpt(item.memory, _BODY_CHARACTERS)} if self.bodies else {})
            for item in self.shown(items)
        ]

    def entry(self, memory_id: str) -> Entry:
        return self._entries[memory_id][1]

    def written(self) -> list[Recalled]:
        return [item for item, _ in self._entries.values()]

    def note_use(self) -> None:
        uses.note_use(self.ws.db, [item.memory.id for item in self.shown(self.written())], uses.SHOWN)

    def _text(self, item: Recalled, placed: bool) -> str:
        placed = placed or bool(item.distance) or item.memory.anchor_status != "ACTIVE"
        line = f"  - {memory_line(item.memory, place=placed, context=self.bodies)}"
        line += f" ({item.via})" if item.via else ""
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
    return f"{'' if neighbour.certain else 'maybe '}{symbol.path}:{line} {one_line(symbol.name, 80) or '(top level)'}"


def neighbour_json(neighbour: Neighbour) -> dict[str, Any]:
    return symbol_json(neighbour.symbol) | {"certain": neighbour.certain, "call_line": neighbour.site_line}


def callers_line(capsule: Capsule, shown: Sequence[Neighbour]) -> str:
    in_tests = sum(caller.symbol.is_test for caller in capsule.callers)
    others = len(capsule.callers) - in_tests - len(shown)
    parts = [neighbour_text(caller, at_call=True) for caller in shown]
    parts += [f"{others:,} {'more' if shown else 'possible'}"] * bool(others)
    parts += [f"{in_tests:,} in tests"] * bool(in_tests)
    unresolved = counted(capsule.unresolved_calls, "unresolved call site") if capsule.unresolved_calls else ""
    return f"  callers: {'; '.join(filter(None, [', '.join(parts), unresolved]))}" if parts or unresolved else ""
