"""Put around a symbol what its editor must know: its memories, the rules near it, its callers and its tests.

A rule on a caller or a callee binds a change too, and nobody knows to ask for it.
"""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from icn.code import graph
from icn.code.model import Neighbour, Symbol
from icn.knowledge.workspace import Workspace
from icn.recall.search.bridge import Anchored, memories_around, rules_on
from icn.recall.search.code import Hit, symbols_by_id
from icn.recall.search.intent import Intent
from icn.recall.search.knowledge import Recalled, recall

_MOST_LOADED = 250  # of a symbol's own memories
_MOST_NEARBY_RULES = 40
_WIDEST_RING = 300  # symbols looked at for each step beyond the direct callers and callees
_DEEPEST = 6


@dataclass
class Capsule:
    hit: Hit
    callers: list[Neighbour]
    unresolved_calls: int  # sites that use its name and may be further callers
    tests: list[Neighbour] = field(default_factory=list)
    memories: list[Recalled] = field(default_factory=list)  # best first
    memories_left_out: int = 0

    @property
    def symbol(self) -> Symbol:
        return self.hit.symbol


@dataclass(frozen=True)
class Surroundings:
    """Builds the capsules of one question."""

    ws: Workspace
    intent: Intent
    depth: int
    matches: Mapping[str, float] = field(default_factory=dict)

    def capsule(self, hit: Hit, *, tests: int, test_depth: int = 2, members: bool = False) -> Capsule:
        """With `members`, all that is known about the code inside it; otherwise only a class's members' rules."""
        index, symbol = self.ws.index, hit.symbol
        capsule = Capsule(hit, [], 0)
        if symbol.name:
            capsule.callers = graph.callers(index, symbol)
            capsule.unresolved_calls = graph.unresolved_calls(index, symbol.short_name)
            capsule.tests = graph.tests_reaching(index, symbol, test_depth, tests) if tests else []
        if self.ws.db.execute("SELECT 1 FROM placements LIMIT 1").fetchone():
            self._attach_memories(capsule, members)
        return capsule

    def _attach_memories(self, capsule: Capsule, members: bool) -> None:
        own: dict[str, tuple[str, int]] = {}
        around = [(_relation(found), found) for found in memories_around(self.ws, [capsule.symbol])]
        for (via, distance), found in sorted(around, key=lambda pair: (-pair[1].weight, pair[0][1], pair[0][0])):
            if members or capsule.symbol.name or not distance:
                own.setdefault(found.memory_id, (via, distance))
        nearby: dict[str, tuple[str, int]] = {}
        for _, distance, via, memory_id in sorted(self._nearby_rules(capsule)):
            if memory_id not in own:
                nearby.setdefault(memory_id, (via, distance))
        chosen = dict([*own.items()][:_MOST_LOADED] + [*nearby.items()][:_MOST_NEARBY_RULES])
        capsule.memories_left_out = len(own) + len(nearby) - len(chosen)
        for memory_id, item in recall(self.ws, chosen, self.matches, self.intent).items():
            via, distance = chosen[memory_id]
            if members or not distance or item.memory.is_rule:
                capsule.memories.append(replace(item, via=via, distance=distance))
        capsule.memories.sort(key=lambda item: item.order)

    def _nearby_rules(self, capsule: Capsule) -> Iterator[tuple[int, int, str, str]]:
        """As tuples that sort the weightiest and nearest first."""
        symbol = capsule.symbol
        if not symbol.name or not self.depth:
            return
        for role, direct in (("caller", capsule.callers), ("callee", graph.callees(self.ws.index, symbol))):
            ring, seen = [neighbour.symbol for neighbour in direct], {symbol.id}
            guessed = {neighbour.symbol.id for neighbour in direct if not neighbour.certain}
            for distance in range(1, min(self.depth, _DEEPEST) + 1):
                if distance > 1:
                    ring = self._next_ring([other for other in ring if other.id not in guessed], role, seen)
                seen.update(other.id for other in ring)
                for found in rules_on(self.ws, [other for other in ring if other.name]):
                    via = f"on a {'possible ' * (found.symbol.id in guessed)}{role}"
                    via += f", {distance} calls away" if distance > 1 else ""
                    yield -found.weight, distance, via, found.memory_id

    def _next_ring(self, ring: list[Symbol], role: str, seen: set[int]) -> list[Symbol]:
        """Through certain calls alone, and not into tests: a guess at a guess is noise."""
        here, there = ("target", "source") if role == "caller" else ("source", "target")
        rows = self.ws.index.db.execute(
            f"""SELECT DISTINCT e.{there} FROM json_each(?) ring CROSS JOIN edges e CROSS JOIN symbols s
                WHERE e.{here} = ring.value AND e.kind = 'CALLS' AND e.certain AND s.id = e.{there} AND NOT s.is_test
                LIMIT ?""",
            (json.dumps([symbol.id for symbol in ring if not symbol.is_test]), _WIDEST_RING),
        )
        return symbols_by_id(self.ws.index, {row[0] for row in rows} - seen)


def _relation(found: Anchored) -> tuple[str, int]:
    """How an anchor that shares lines with the symbol bears on it, and whether it is a step away."""
    own = found.symbol.name
    if found.scope == "file":
        return "on its file" if own else "", 0
    if found.scope == "span":
        return "on lines in it", 0
    if found.name == own:
        return "", 0
    return (f"on {found.name}", 0) if own.startswith(f"{found.name}.") else ("inside it", 1)
