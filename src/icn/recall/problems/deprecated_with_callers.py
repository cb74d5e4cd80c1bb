"""A symbol that its source or a memory calls deprecated, and that code outside the tests still calls.

A memory counts only when the symbol itself is what it deprecates, not its replacement or one of its parameters.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from icn.code.index import graph
from icn.code.model import Symbol
from icn.recall.problems.subgraph import Problem, Subgraph, call_sites, is_within

KIND = "deprecated_with_callers"

DEPRECATION = re.compile("deprecat|obsolete", re.IGNORECASE)

_WIDEST = 40  # a helper that so many symbols lead to is taken to stay
_DEPRECATED = r"(?:deprecated|obsolete)\b"
_NOUN = r"(?: (?:function|method|class|helper|api))?"
_IS = r"(?:[:,]| -| is| are| was| has been)?(?: now| being| officially| marked)?(?: as)?"


def detect(subgraph: Subgraph) -> Iterator[Problem]:
    said = {
        symbol: memory
        for memory in subgraph.with_nearby
        if DEPRECATION.search(memory.title)
        for _, symbol in subgraph.anchored(memory)
        if _deprecates(memory.title, symbol)
    }

    def is_deprecated(symbol: Symbol) -> bool:
        around = (it for it in graph.symbols_in(subgraph.ws.index, symbol.path) if is_within(symbol, it))
        return any(it.deprecated or it in said for it in around)

    def is_going(caller: Symbol) -> bool:
        """Whether it goes when the deprecated code does: it is deprecated too, or serves only such code in its file."""
        reached, serves_deprecated = [caller], False
        for step in reached:  # it grows
            if step.path == caller.path and is_deprecated(step):
                serves_deprecated = True
                continue
            ways = graph.ways_in(subgraph.ws.index, step, _WIDEST + 1) if step.name else []
            if not ways or step.path != caller.path or max(len(ways), len(reached)) > _WIDEST:
                return False
            reached += [way for way in dict.fromkeys(ways) if not way.is_test and way not in reached]
        return serves_deprecated

    own = [*subgraph.symbols, *(symbol for symbol, memory in said.items() if subgraph.concerns(memory, symbol))]
    for symbol in dict.fromkeys([*own, *subgraph.nearby.callees]):
        if not (symbol.deprecated or symbol in said):
            continue
        callers = [
            it
            for it in subgraph.production_callers(symbol)
            if (symbol in own or it.symbol in subgraph.symbols) and not is_going(it.symbol)
        ]
        if callers:
            detail = f"{symbol.reference} is deprecated, yet called by {call_sites(callers)}. Move them off it."
            memory_id = said[symbol].id if symbol in said else None
            yield Problem(KIND, memory_id, detail, callers[0].symbol.path, callers[0].site_line)


def _deprecates(claim: str, symbol: Symbol) -> bool:
    words = re.findall(r"[A-Z]?[a-z\d]+|[A-Z]+(?![a-z])", symbol.short_name) or [re.escape(symbol.short_name)]
    text, name = re.sub(r"`|\(\)", "", claim), rf"(?:[\w.]+\.)?(?:{re.escape(symbol.short_name)}|{' '.join(words)})\b"
    subject = rf"(?<!\bof )(?<!\bto )(?<!\bin )(?<![\w.]){name}(?:, it| (?:is|was) \w+ by \w+ and)?|^this|^it"
    as_object = rf"(?:^|\b(?:we|the|now) )deprecat(?:e|ed|ing):? (?:the )?{name}(?!'s| (?:arg|param|option|flag))"
    if re.search(rf"(?:{subject}){_NOUN}{_IS} {_DEPRECATED}|{as_object}", text, re.I):
        return True
    # Under the heading "Deprecated:", its name is that of the replacement, unless it is what not to use.
    rest = re.sub(rf"(?:not|n't|never|stop|no longer) (?:us|call)\w* {name}", "", text, flags=re.I)
    return bool(re.match(rf"{_DEPRECATED}(?:\W*$|\s*[:;,.-]| since| in )", text, re.I)) and not re.search(name, rest)
