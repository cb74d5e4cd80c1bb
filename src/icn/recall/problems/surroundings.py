"""The memories on other code that a symbol or a change could go against, though it holds none of their anchors."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice

from icn.anchors.regions import Region
from icn.code.index import graph
from icn.code.model import Symbol
from icn.recall.problems.deprecated_with_callers import DEPRECATION
from icn.recall.problems.routes import BINDING_KINDS, routes_in
from icn.recall.problems.subgraph import Nearby
from icn.store import memories, placements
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
    titles = _titles_on(ws, [*callees, *co_callers])
    binding = [id_ for id_, title in titles.items() if routes_in(title) or DEPRECATION.search(title)]
    return Nearby(
        callees, memories.load_live(ws.store, [*binding, *placements.orphans_near(ws.store, symbol.path, symbol.name)])
    )


def routes_around(ws: Workspace, changed: Mapping[Symbol, Region], callees: Sequence[Symbol]) -> list[Memory]:
    """Rules that order a route: on other callers of what the change calls, or naming something that it calls."""
    co_callers = [caller for callee in callees for caller in _few_callers(ws, callee)]
    beside = _titles_on(ws, co_callers)
    called = {name for symbol, region in changed.items() if not symbol.is_test for name in _CALLED.findall(region.text)}
    names = {caller.short_name for caller in co_callers} | called
    claims = memories.live_claims(ws.store, BINDING_KINDS)
    related = (it for it in claims if it.id in beside or not names.isdisjoint(re.findall(r"\w+", it.title)))
    routes = memories.load_live(ws.store, [it.id for it in related if routes_in(it.title)])
    return sorted(routes, key=lambda it: it.id not in beside)


def _few_callers(ws: Workspace, callee: Symbol) -> list[Symbol]:
    callers = [*islice(graph.production_calls(ws.index, [callee], inward=True), _MOST_CO_CALLERS + 1)]
    return [it.symbol for it in callers] if len(callers) <= _MOST_CO_CALLERS else []


def _titles_on(ws: Workspace, symbols: Iterable[Symbol]) -> dict[str, str]:
    """Of the memories on these symbols or on their classes, by id."""
    places = {
        placements.Code(it.path, name) for it in symbols for name in (it.name, it.name.rpartition(".")[0]) if name
    }
    return {it.memory_id: it.title for it in placements.on_code(ws.store, sorted(places), own=True)}
