"""What a change means for the knowledge: the memories that it touched, the rules around it, and its problems.

A memory that was stale before, on code that the change left alone, is not the change's doing and is not counted.
Otherwise one old doubt would fail every later commit, and the gate would be turned off.
"""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache

from icn.anchors.matching import match
from icn.anchors.model import Place
from icn.anchors.pieces import Piece
from icn.code import graph
from icn.code.model import Symbol
from icn.code.source import decode
from icn.knowledge import memories, patches
from icn.knowledge.memories import Memory, Placement
from icn.knowledge.workspace import Workspace
from icn.recall import coverage
from icn.recall.differences import Differences, differences_from, resolve_base
from icn.recall.problems import Edit, Problem, find_problems
from icn.recall.problems.bypassed_wrapper import BINDING_KINDS

_MOST_FOLLOWED = 300  # changed symbols whose calls are looked at
_MOST_CO_CALLERS = 30  # of one callee; what more code calls is not wrapped by any of it
_MOST_NEARBY = 300


@dataclass(frozen=True, slots=True)
class Impact:
    differences: Differences
    memories: list[Memory]  # live and touched: the unverified first, then by weight
    callee_rules: list[Memory]  # on what the changed code calls
    tests: list[coverage.Test]
    problems: list[Problem]


def impact_of(ws: Workspace, base: str, *, with_problems: bool = True) -> Impact:
    differences = differences_from(ws, resolve_base(ws, base))
    paths = [change.path for change in differences.files]
    in_files = memories.live_in_files(ws, paths)
    touched = _Touch(ws, differences).among([*in_files, *_orphans(ws)])
    symbols = _live_symbols(ws, differences)
    callees = list(
        dict.fromkeys(
            it.symbol for symbol in symbols[:_MOST_FOLLOWED] for it in graph.callees(ws.index, symbol) if it.certain
        )
    )
    touched_ids = {memory.id for memory in touched}
    on_callees = [memory for memory in _live_on(ws, callees) if memory.id not in touched_ids]
    problems = []
    if with_problems:
        around = [it for it in (*_live_on(ws, _co_callers(ws, callees)), *in_files) if it.kind in BINDING_KINDS]
        nearby = {memory.id: memory for memory in (*on_callees, *around) if memory.id not in touched_ids}
        edit = Edit(differences.base.commit or "HEAD", paths, callees, list(nearby.values())[:_MOST_NEARBY])
        problems = find_problems(ws, symbols, touched, edit)
    tests = coverage.tests_for(ws, symbols, touched)
    return Impact(differences, touched, [memory for memory in on_callees if memory.is_rule], tests, problems)


def is_unverified(memory: Memory) -> bool:
    return memory.is_live and memory.anchor_status not in ("ACTIVE", "UNANCHORED")


class _Touch:
    """Whether the change reached an anchor's code."""

    def __init__(self, ws: Workspace, differences: Differences) -> None:
        self._ws = ws
        self._files = {change.path: change for change in differences.files}
        self._lines: defaultdict[Place, list[tuple[int, int]]] = defaultdict(list)
        self._gone: list[Piece] = []
        for it in differences.pieces:
            if it.what != "removed":
                self._lines[it.piece.place].append(it.piece.lines)
            if it.what == "removed" or it.formerly:
                self._gone.append(it.formerly or it.piece)
        self._gone_places = {piece.place for piece in self._gone}

    def among(self, candidates: Iterable[Memory]) -> list[Memory]:
        touched = {memory.id: memory for memory in candidates if any(map(self._reaches, memory.anchors))}
        return sorted(touched.values(), key=lambda it: (is_unverified(it), it.weight, it.is_rule), reverse=True)

    def _reaches(self, anchor: Placement) -> bool:
        place = Place(anchor.path, anchor.symbol)
        if anchor.scope == "span":
            return self._reaches_span(anchor)
        if anchor.status == "ORPHANED":
            return place in self._gone_places or self._was_removed_elsewhere(anchor)
        overlaps = (first <= anchor.end_line and last >= anchor.line for first, last in self._lines.get(place, ()))
        if any(overlaps):
            return True
        # A syntax error hides a symbol without orphaning it, and leaves its lines out of date.
        after = self._files[anchor.path].after if anchor.path in self._files else None
        return anchor.status != "ACTIVE" and after is not None and after.has_errors and place in self._gone_places

    def _was_removed_elsewhere(self, orphan: Placement) -> bool:
        """A fresh clone knows only where it was vouched for, and it may have moved before the base."""
        if not self._gone:
            return False
        form = memories.last_vouched(self._ws.db, orphan.anchor_id)
        alike = (piece for piece in self._gone if piece.scope == form.scope and piece.kind == form.kind)
        return any(
            match(form, piece) and (piece.place.short_name == form.place.short_name or not piece.fingerprint.is_trivial)
            for piece in alike
        )

    def _reaches_span(self, anchor: Placement) -> bool:
        if (change := self._files.get(anchor.path)) is None:
            return False
        before, after = (decode(file.data) if file else "" for file in (change.before, change.after))
        if anchor.status != "ACTIVE":
            vouched = "".join(memories.last_vouched(self._ws.db, anchor.anchor_id).source.split())
            if vouched in "".join(change.before.whole.text.split() if change.before else ""):
                return True
        lines = "\n".join(patches.split_lines(after)[anchor.line - 1 : anchor.end_line])
        return anchor.status != "ORPHANED" and lines not in before


def _orphans(ws: Workspace) -> list[Memory]:
    rows = ws.db.execute(
        "SELECT memory_id FROM placements WHERE checkout_id = ? AND status = 'ORPHANED'", (ws.checkout.id,)
    )
    return [memory for memory in memories.load(ws, [row[0] for row in rows]) if memory.is_live]


def _live_symbols(ws: Workspace, differences: Differences) -> list[Symbol]:
    """Product code first. A file stands as its top level, whose calls may be the change."""

    @cache
    def symbols_in(path: str) -> dict[tuple[str, int], Symbol]:
        symbols = [*filter(None, [graph.module_of(ws.index, path)]), *graph.symbols_in(ws.index, path)]
        return {(symbol.name, symbol.line if symbol.name else 1): symbol for symbol in symbols}

    pieces = [
        it.piece for it in differences.pieces if it.what != "removed" and (it.is_own or not it.piece.place.symbol)
    ]
    found = (symbols_in(piece.place.path).get((piece.place.symbol, piece.lines[0])) for piece in pieces)
    return sorted(filter(None, found), key=lambda symbol: (symbol.is_test, not symbol.name))


def _co_callers(ws: Workspace, callees: Sequence[Symbol]) -> list[Symbol]:
    """Other code that calls the same things: a wrapper that the change goes around, or the original of a copy."""
    query = f"""SELECT {graph.COLUMNS} FROM edges e CROSS JOIN {graph.SYMBOLS} WHERE s.id = e.source AND e.target = ?
                AND e.kind = 'CALLS' AND e.certain AND NOT s.is_test LIMIT {_MOST_CO_CALLERS + 1}"""
    groups = (ws.index.db.execute(query, (callee.id,)).fetchall() for callee in callees)
    return [graph.to_symbol(row) for rows in groups if len(rows) <= _MOST_CO_CALLERS for row in rows]


def _live_on(ws: Workspace, symbols: Iterable[Symbol]) -> list[Memory]:
    """On these symbols or their classes, weightiest first."""
    places = {(it.path, name) for it in symbols for name in (it.name, it.name.rpartition(".")[0]) if name}
    rows = ws.db.execute(
        """SELECT memory_id FROM json_each(?) CROSS JOIN placements p ON checkout_id = ?
           AND p.path = json_extract(value, '$[0]') AND symbol = json_extract(value, '$[1]')
           WHERE status != 'ORPHANED'""",
        (json.dumps(sorted(places)), ws.checkout.id),
    )
    live = [memory for memory in memories.load(ws, [row[0] for row in rows]) if memory.is_live]
    return sorted(live, key=lambda memory: -memory.weight)
