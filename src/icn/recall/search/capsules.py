"""Put around a symbol what its editor must know: its memories, the rules near it, its callers and its tests.

A rule on a caller or a callee binds a change too, and nobody knows to ask for it.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import field, replace
from typing import NamedTuple

from icn.anchors.kinds import kind_of
from icn.code.index import graph
from icn.code.model import Neighbour, Symbol
from icn.recall.coverage import TESTS_COMPARED, guards, named_first
from icn.recall.scoped import scoped_on
from icn.recall.search.code import Hit
from icn.recall.search.intent import Intent
from icn.recall.search.knowledge import Recalled, recall
from icn.records import dataclass
from icn.store import placements, scopes
from icn.store.kinds import RULE_KINDS
from icn.store.placements import Anchored
from icn.workspace import Workspace

BY_SCOPE = "by its scope"
MOST_CRITICAL_RULES = 40  # under one capsule
_MOST_IN_A_CAPSULE = 24  # of the other memories
_MOST_IN_A_DOSSIER = 250
_WIDEST_RING = 300  # symbols looked at for each step beyond the direct callers and callees
_DEEPEST = 6


@dataclass
class Capsule:
    hit: Hit
    callers: list[Neighbour]
    unresolved_calls: int  # sites that use its name and may be further callers
    tests: list[Neighbour] = field(default_factory=list)
    memories: list[Recalled] = field(default_factory=list)  # best first
    unloaded: dict[str, bool] = field(default_factory=dict)  # further ones, and whether each is a critical rule

    @property
    def symbol(self) -> Symbol:
        return self.hit.symbol


class _Tie(NamedTuple):
    found: Anchored
    via: str
    distance: int


@dataclass(frozen=True)
class Surroundings:
    """Builds the capsules of one question."""

    ws: Workspace
    intent: Intent
    depth: int
    matches: Mapping[str, float] = field(default_factory=dict)
    words: frozenset[str] = frozenset()

    def capsule(self, hit: Hit, *, tests: int, test_depth: int = 2, members: bool = False) -> Capsule:
        """With `members`, all that is known about the code inside it; otherwise only the rules on members or keys."""
        index, symbol = self.ws.index, hit.symbol
        capsule = Capsule(hit, [], 0)
        if symbol.name:
            capsule.callers = graph.callers(index, symbol)
            capsule.unresolved_calls = graph.unresolved_calls(index, symbol.short_name)
            capsule.tests = self._tests(capsule, tests, test_depth) if tests else []
        if placements.any_exist(self.ws.store) or scopes.any_exist(self.ws.store):
            self._attach_memories(capsule, members)
            if tests and capsule.memories:
                guarding = dict.fromkeys(self._guards(capsule))
                others = [test for test in capsule.tests if test.symbol not in guarding]
                observed = {test.symbol for test in capsule.tests if test.observed}
                guards = (Neighbour(test, True, test.line, test in observed) for test in guarding)
                capsule.tests = [*guards, *others][:tests]
        return capsule

    def _tests(self, capsule: Capsule, count: int, depth: int) -> list[Neighbour]:
        direct = {caller.symbol: caller for caller in capsule.callers if caller.symbol.kind == "test"}
        tests = list(direct.values())
        if len(tests) < count:
            tests = graph.tests_reaching(self.ws.index, capsule.symbol, depth, TESTS_COMPARED)
        return sorted(named_first(tests, capsule.symbol, self.words), key=lambda it: it.symbol not in direct)[:count]

    def _attach_memories(self, capsule: Capsule, members: bool) -> None:
        """Only those that have a chance of being shown are loaded. The others are counted."""
        ties: dict[str, _Tie] = {}
        for tie in sorted(
            [*self._own(capsule.symbol, members), *self._scoped(capsule.symbol), *self._nearby(capsule)],
            key=self._promise,
        ):
            ties.setdefault(tie.found.memory_id, tie)
        critical = [memory_id for memory_id, tie in ties.items() if _is_critical_rule(tie.found)]
        others = [memory_id for memory_id, tie in ties.items() if not _is_critical_rule(tie.found)]
        chosen = critical[:MOST_CRITICAL_RULES] + others[: _MOST_IN_A_DOSSIER if members else _MOST_IN_A_CAPSULE]
        for memory_id, item in recall(self.ws, chosen, self.matches, self.intent).items():
            capsule.memories.append(replace(item, via=ties[memory_id].via, distance=ties[memory_id].distance))
        capsule.memories.sort(key=lambda item: item.order)
        capsule.unloaded = {key: _is_critical_rule(ties[key].found) for key in critical + others if key not in chosen}

    def _guards(self, capsule: Capsule) -> Iterator[Symbol]:
        """The tests that its memories name. They may reach it by ways that no call shows."""
        for guard in guards(self.ws, [item.memory for item in capsule.memories if not item.distance]):
            for anchor in guard.anchors:
                test = graph.symbol_at(self.ws.index, anchor.path, anchor.line)
                if test and test.is_test and test != capsule.symbol:
                    yield test

    def _promise(self, tie: _Tie) -> tuple[int, float, int, str]:
        return tie.distance, -self.matches.get(tie.found.memory_id, 0), -tie.found.weight, tie.via

    def _own(self, symbol: Symbol, members: bool) -> Iterator[_Tie]:
        for found in placements.on_code(self.ws.store, [symbol]):
            tie = _relation(found, symbol.name)
            if members or not tie.distance or (symbol.kind != "module" and tie.found.is_rule):
                yield tie

    def _scoped(self, symbol: Symbol) -> Iterator[_Tie]:
        """A scope holds the whole file, as an anchor on the file would."""
        for it in scoped_on(self.ws, [symbol.path]):
            found = Anchored(0, it.id, it.kind, it.severity, it.authority, it.title, "file", "", 0, 0, "ACTIVE")
            yield _Tie(found, BY_SCOPE, 0)

    def _nearby(self, capsule: Capsule) -> Iterator[_Tie]:
        """A callee counts as nearer than a caller: there are few, and an edit here decides how they are used."""
        symbol = capsule.symbol
        if not self.depth or not (symbol.name or symbol.kind == "module"):
            return
        for role, direct in (("caller", capsule.callers), ("callee", graph.callees(self.ws.index, symbol))):
            ring, seen = [neighbour.symbol for neighbour in direct], {symbol.id}
            guessed = {neighbour.symbol.id for neighbour in direct if not neighbour.certain}
            for calls in range(1, min(self.depth, _DEEPEST) + 1):
                if calls > 1:
                    ring = self._next_ring([other for other in ring if other.id not in guessed], role, seen)
                seen.update(other.id for other in ring)
                for holder, found in rules_on(self.ws, [other for other in ring if other.name]):
                    is_guess = holder.id in guessed
                    via = f"on a {'possible ' * is_guess}{role}" + (f", {calls} calls away" if calls > 1 else "")
                    yield _Tie(found, via, 2 * calls - (role == "callee") + is_guess)
        yield from (_Tie(found, "on a possible callee", 2) for found in self._critical_on_unlisted(symbol))

    def _critical_on_unlisted(self, symbol: Symbol) -> Iterator[Anchored]:
        """What may run and is not listed among the callees: a function that is passed on, or one of many overrides."""
        index = self.ws.index
        passed = [it.symbol for it in graph.passed_on_by(index, symbol)]
        for unlisted, found in rules_on(self.ws, [*passed, *graph.overrides_of_callees(index, symbol)]):
            if _is_critical_rule(found) and any(it.symbol == symbol for it in graph.callers(index, unlisted)):
                yield found

    def _next_ring(self, ring: list[Symbol], role: str, seen: set[int]) -> list[Symbol]:
        """Through certain calls alone, and not into tests: a guess at a guess is noise."""
        found: dict[int, Symbol] = {}
        for call in graph.production_calls(
            self.ws.index, [it for it in ring if not it.is_test], inward=role == "caller"
        ):
            found[call.symbol.id] = call.symbol
            if len(found) == _WIDEST_RING:
                break
        return [found[other] for other in sorted(found.keys() - seen)]


def rules_on(ws: Workspace, symbols: Sequence[Symbol]) -> list[tuple[Symbol, Anchored]]:
    """The live rules on these very symbols, or on spans inside them."""
    found = placements.on_code(ws.store, symbols, own=True, kinds=RULE_KINDS)
    return [(symbols[it.number], it) for it in found if not kind_of(it.scope).is_whole_file]


def _is_critical_rule(found: Anchored) -> bool:
    return found.is_rule and found.severity == "critical"


def _relation(found: Anchored, own: str) -> _Tie:
    """How an anchor that shares lines with the symbol bears on it."""
    kind = kind_of(found.scope)
    if kind.is_whole_file:
        return _Tie(found, "on its file" if own else "", 0)
    if not kind.is_named:
        return _Tie(found, "on lines in it", 0)
    if found.symbol == own:
        return _Tie(found, "", 0)
    return _Tie(found, f"on {found.symbol}", 0) if own.startswith(f"{found.symbol}.") else _Tie(found, "inside it", 1)
