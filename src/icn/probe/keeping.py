"""Turn the calls that a trace saw into calls between symbols, and keep them.

A file that was written while the command ran is left out: its lines may no longer be those that ran.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache

from icn.code.index import graph
from icn.code.index.observed import ObservedCall
from icn.code.model import Symbol
from icn.probe.tracing import Code, TracedCall
from icn.trust.observations import fingerprints_in
from icn.workspace import Workspace


def keep(ws: Workspace, traced: Iterable[TracedCall], started_ns: int) -> int:
    """Returns how many pairs of caller and callee there were."""

    @cache
    def symbols_in(path: str) -> list[Symbol]:
        module = graph.module_of(ws.index, path)
        if module is None or (ws.checkout.root / path).stat().st_ctime_ns > started_ns:
            return []
        return [module, *graph.symbols_in(ws.index, path)]

    @cache
    def holder(code: Code) -> Symbol | None:
        """A lambda or a comprehension is part of the symbol around it."""
        if not (symbols := symbols_in(code.path)):
            return None
        return (code.name != "<module>" and graph.innermost(symbols[1:], code.line)) or symbols[0]

    def itself(code: Code | None) -> Symbol | None:
        symbol = holder(code) if code else None
        return symbol if symbol and code and symbol.short_name == code.name else None

    calls = []
    for call in traced:
        caller, callee, test = holder(call.caller), itself(call.callee), itself(call.test)
        if caller and callee:
            test = test if test and test.kind == "test" else None
            calls.append(ObservedCall(caller, callee, test, call.line, call.is_direct))
    if calls:
        ws.index.observed.keep(calls, lambda path: fingerprints_in(ws, path))
    return len({(call.caller, call.callee) for call in calls})
