"""The memories on other code that a symbol or a change could go against, though it holds none of their anchors."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice

from icn.anchors.regions import Region
from icn.code.index import graph
from icn.code.model import Symbol
from icn.recall.problems.deprecated_with_callers import DEPRECATION
from icn.recall.problems.routes import BINDING_KINDS, routes_in
from icn.recall.problems.subgraph import Nearby
from icn.store import memories
from icn.store.memories import Memory
from icn.workspace import Workspace

_MOST_CO_CALLERS = 30  # of one callee; what more code calls is not wrapped by any of it
_MOST_CALLEES = 12  # of one symbol, outside a change
_CALLED = re.compile(r"\w+(?=[.(]|::)")


def of(ws: Workspace, symbol: Symbol) -> Nearby:
    """What it calls, the deprecations and routes on that and its other callers, and the orphans that it may house."""
    if symbol.is_test or not symbol.name:
        return Nearby()
    callees = [it.symbol for it in graph.callees(ws.index, symbol) if it.certain][:_MOST_CALLEES]
    co_callers = [caller for callee in callees for caller in _few_callers(ws, callee)]
    titles = _titles_on(ws, _with_owners([*callees, *co_callers]))
    binding = [id_ for id_, title in titles.items() if routes_in(title) or DEPRECATION.search(title)]
    return Nearby(callees, _live(ws, [*binding, *_orphans_near(ws, symbol)]))


def live_on(ws: Workspace, symbols: Iterable[Symbol]) -> list[Memory]:
    """Weightiest first."""
    return _live(ws, [*_titles_on(ws, {(symbol.path, symbol.name) for symbol in symbols})])


def routes_around(ws: Workspace, changed: Mapping[Symbol, Region], callees: Sequence[Symbol]) -> list[Memory]:
    """Rules that order a route: on other callers of what the change calls, or naming something that it calls."""
    co_callers = [caller for callee in callees for caller in _few_callers(ws, callee)]
    beside = _titles_on(ws, _with_owners(co_callers))
    called = {name for symbol, region in changed.items() if not symbol.is_test for name in _CALLED.findall(region.text)}
    names = {caller.short_name for caller in co_callers} | called
    rows = ws.db.execute(f"SELECT id, title FROM memories WHERE kind IN {BINDING_KINDS} AND status = 'ACTIVE'")
    related = ((id_, title) for id_, title in rows if id_ in beside or not names.isdisjoint(re.findall(r"\w+", title)))
    return sorted(_live(ws, [id_ for id_, title in related if routes_in(title)]), key=lambda it: it.id not in beside)


def _few_callers(ws: Workspace, callee: Symbol) -> list[Symbol]:
    callers = [*islice(graph.production_calls(ws.index, [callee], inward=True), _MOST_CO_CALLERS + 1)]
    return [it.symbol for it in callers] if len(callers) <= _MOST_CO_CALLERS else []


def _orphans_near(ws: Workspace, symbol: Symbol) -> list[str]:
    rows = ws.db.execute(
        """SELECT memory_id FROM placements, json_each(candidates) WHERE checkout_id = ? AND status = 'ORPHANED'
           AND json_extract(value, '$.path') = ? AND json_extract(value, '$.symbol') = ?""",
        (ws.checkout.id, symbol.path, symbol.name),
    )
    return [row[0] for row in rows]


def _with_owners(symbols: Iterable[Symbol]) -> set[tuple[str, str]]:
    return {(it.path, name) for it in symbols for name in (it.name, it.name.rpartition(".")[0])}


def _titles_on(ws: Workspace, places: set[tuple[str, str]]) -> dict[str, str]:
    """By memory id."""
    rows = ws.db.execute(
        """SELECT m.id, m.title FROM json_each(?) CROSS JOIN placements p ON checkout_id = ?
           AND p.path = json_extract(value, '$[0]') AND symbol = json_extract(value, '$[1]')
           CROSS JOIN memories m ON m.id = p.memory_id WHERE scope = 'symbol' AND p.status != 'ORPHANED'""",
        (json.dumps(sorted(places)), ws.checkout.id),
    )
    return dict(rows.fetchall())


def _live(ws: Workspace, ids: list[str]) -> list[Memory]:
    return sorted((memory for memory in memories.load(ws, ids) if memory.is_live), key=lambda memory: -memory.weight)
