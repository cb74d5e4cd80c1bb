"""What a change means for the knowledge: the memories that it touched, the rules around it, and its problems.

A memory that was stale before, on code that the change left alone, is not the change's doing and is not counted.
Otherwise one old doubt would fail every later commit, and the gate would be turned off.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache

from icn.anchors.kinds import kind_of
from icn.anchors.model import Place
from icn.anchors.regions import Region
from icn.code.index import graph
from icn.code.model import Symbol
from icn.code.usages import Usage, is_distinctive, usages_of_text
from icn.languages import family_of
from icn.languages.record import FIELD, FUNCTION_KINDS
from icn.recall import coverage
from icn.recall.differences import Differences, differences_from, resolve_base
from icn.recall.problems import Edit, Nearby, Problem, find_problems, surroundings
from icn.recall.scoped import scoped_on
from icn.store import memories, placements, vouchings
from icn.store.harvested import not_loaded
from icn.store.memories import Memory
from icn.store.placements import Placement
from icn.workspace import Workspace
from icn.worktree.source import read_text

_MOST_FOLLOWED = 300  # changed symbols whose calls are looked at
_MOST_LEFTOVER_NAMES = 20
_MOST_FILES_A_NAME = 20


@dataclass(frozen=True, slots=True)
class Impact:
    differences: Differences
    memories: list[Memory]  # live and touched: the unverified first, then by weight
    callee_rules: list[Memory]  # on what the changed code calls
    tests: list[coverage.Test]
    problems: list[Problem]
    dependents: list[Memory]  # it changed a dependency of theirs, and they are not unverified themselves

    @property
    def concerned(self) -> list[Memory]:
        return list({memory.id: memory for memory in (*self.memories, *self.dependents)}.values())

    def by_state(self, apart: Iterable[Memory]) -> tuple[list[Memory], list[Memory], list[Memory]]:
        """The unverified, those with a changed dependency, and the trusted; less those that are listed `apart`."""
        listed, dependent = ({memory.id for memory in group} for group in (apart, self.dependents))
        rest = [memory for memory in self.concerned if memory.id not in listed]
        return (
            [memory for memory in rest if is_unverified(memory)],
            [memory for memory in rest if memory.id in dependent],
            [memory for memory in rest if not is_unverified(memory) and memory.id not in dependent],
        )


def impact_of(ws: Workspace, base: str, *, with_problems: bool = True, personal: Workspace | None = None) -> Impact:
    differences = differences_from(ws, resolve_base(ws, base))
    paths = [change.path for change in differences.files]
    orphans = memories.load_live(ws.store, (it.memory_id for it in placements.live(ws.store, only_orphans=True)))
    touched = _reached(ws, differences, [*memories.live_in_files(ws.store, paths), *orphans])
    regions = _live_symbols(ws, differences)
    symbols, touched_ids = list(regions), {memory.id for memory in touched}
    followed = [symbol for symbol in symbols[:_MOST_FOLLOWED] if not symbol.is_test]
    callees = list({it.symbol: None for symbol in followed for it in graph.callees(ws.index, symbol) if it.certain})
    on_callees = [memory for memory in memories.live_on(ws.store, *callees) if memory.id not in touched_ids]
    problems = []
    if with_problems:
        routes = surroundings.routes_around(ws, {symbol: regions[symbol] for symbol in followed}, callees)
        nearby = {memory.id: memory for memory in (*on_callees, *routes) if memory.id not in touched_ids}
        edit = Edit(
            differences.base.commit or "HEAD", paths, regions, Nearby(callees, list(nearby.values())), differences
        )
        problems = find_problems(ws, symbols, touched, edit)
    in_scope = scoped_on(ws, paths) + (scoped_on(personal, paths) if personal else [])
    listed = {memory.id for memory in touched}
    touched += [
        memory for memory in not_loaded(in_scope, ws.reader_loads) if memory.id not in listed and not memory.is_stale
    ]
    tests = coverage.tests_for(ws, symbols, touched)
    unverified = {memory.id for memory in touched if is_unverified(memory)}
    dependents = [
        memory
        for memory in memories.with_changed_dependencies(ws.store)
        if memory.id not in unverified and _reaches(ws, differences, memory.changed_dependencies)
    ]
    return Impact(
        differences, touched, [memory for memory in on_callees if memory.is_rule], tests, problems, dependents
    )


def is_unverified(memory: Memory) -> bool:
    return memory.is_live and memory.is_stale


def _reaches(ws: Workspace, differences: Differences, anchors: Iterable[Placement]) -> bool:
    def is_reached(anchor: Placement) -> bool:
        return kind_of(anchor.scope).is_reached(
            anchor, anchor.status, lambda: vouchings.last(ws.store, anchor.anchor_id).snapshot, differences
        )

    return any(map(is_reached, anchors))


def _reached(ws: Workspace, differences: Differences, candidates: Iterable[Memory]) -> list[Memory]:
    reached = {memory.id: memory for memory in candidates if _reaches(ws, differences, memory.anchors)}
    return sorted(reached.values(), key=lambda it: (is_unverified(it), it.weight, it.is_rule), reverse=True)


def _live_symbols(ws: Workspace, differences: Differences) -> dict[Symbol, Region]:
    """Product code first. A file stands as its top level, whose calls may be the change."""

    @cache
    def symbols_in(path: str) -> dict[tuple[str, int], Symbol]:
        symbols = [*filter(None, [graph.module_of(ws.index, path)]), *graph.symbols_in(ws.index, path)]
        return {(symbol.name, symbol.line if symbol.name else 1): symbol for symbol in symbols}

    regions = [it.region for it in differences.regions if it.what != "removed" and it.is_own]
    found = [
        (symbol, it) for it in regions if (symbol := symbols_in(it.place.path).get((it.place.symbol, it.lines[0])))
    ]
    return dict(sorted(found, key=lambda pair: (pair[0].is_test, not pair[0].name)))


def leftovers(ws: Workspace, differences: Differences) -> list[tuple[str, Usage]]:
    """Where code still writes a name that the change renamed or removed. The graph has no edge for such a call.

    Only of names that nothing defines now, and that a local variable is unlikely to have.
    """
    gone = (it.formerly or it.region for it in differences.listed if it.formerly or it.what == "removed")
    families = {
        region.place.short_name: family_of(region.place.path)
        for region in gone
        if kind_of(region.scope).is_symbol and region.kind not in ("test", FIELD) and _is_telling(region.place)
    }
    undefined = [name for name in families if not graph.find(ws.index, name, fields=True)] if ws.index.ready else []
    return [
        (name, replace(usage, lines=lines))
        for name in undefined[:_MOST_LEFTOVER_NAMES]
        for usage in usages_of_text(ws.index, name, _MOST_FILES_A_NAME).found
        if family_of(usage.symbol.path) == families[name]
        and not _is_a_local(ws, name, usage)
        and (lines := tuple(it for it in usage.lines if not _is_told_of(differences, name, usage.symbol.path, it)))
    ]


def _is_telling(place: Place) -> bool:
    """A member such as `Close` is not: the types of libraries have it too."""
    name = place.short_name
    return is_distinctive(name.lower() if place.owner and name.istitle() else name)


def _is_a_local(ws: Workspace, name: str, usage: Usage) -> bool:
    """Whether a function's first use of the name assigns to it."""
    if usage.symbol.kind not in FUNCTION_KINDS:
        return False
    first = read_text(ws.checkout.root, usage.symbol.path).split("\n")[usage.lines[0] - 1 : usage.lines[0]]
    declared = rf"\s*(?:(?:let|var|val|const) (?:mut )?{re.escape(name)}\b|{re.escape(name)} :?= )"
    return any(re.match(declared, line) and len(re.findall(rf"\b{re.escape(name)}\b", line)) == 1 for line in first)


def _is_told_of(differences: Differences, name: str, path: str, line: int) -> bool:
    """Whether the change itself wrote the name there, in a string: a note of its removal, or a warning to its users."""
    change = differences.by_path.get(path)
    if not (change and change.after and (parsed := change.after.parsed)):
        return False
    text = b"".join(parsed.source.split(b"\n", line)[line - 1 : line])
    if change.before and text.strip() in map(bytes.strip, change.before.data.splitlines()):
        return False
    points = ((line - 1, it.start()) for it in re.finditer(re.escape(name).encode(), text))
    nodes = (parsed.tree.root_node.descendant_for_point_range(at, (at[0], at[1] + 1)) for at in points)
    return all(node is not None and ("string" in node.type or "comment" in node.type) for node in nodes)
