"""A rule says to go through a symbol, and code outside the tests calls what that symbol wraps.

A wrapper also calls helpers that anyone may use. So what it wraps is the callee that the rule names, else one whose
name is akin to the wrapper's or says "raw", else the call that is handed data and gives its result, if few others
make that call. The graph has no calls into libraries, so one that the rule names is sought in the text of the
answer's own symbols.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from icn.anchors.fingerprints import words_of
from icn.code.index import graph
from icn.code.model import Neighbour, Symbol
from icn.languages.record import CLASS_KINDS, FUNCTION_KINDS
from icn.recall.problems.routes import BINDING_KINDS, ITSELF, Route, forbidden_in, routes_in
from icn.recall.problems.subgraph import Problem, Subgraph, call_sites, is_within
from icn.regexes import regex
from icn.store.memories import Memory

KIND = "bypassed_wrapper"

_COMMON_HELPER = frozenset(["log", "logger", "debug", "trace", "warn", "print", "format", "error", "exception", "now"])
_VAGUE = frozenset(["get", "set", "is", "to", "do", "all", "go", "the", "a", "of", "for", "in", "use", "call", "new"])
_RAW = frozenset(["raw", "unsafe", "unchecked", "unlocked"])
_RETURNED = regex(r"\breturn (\w+)(?![\w(])")
_NO_VARIABLE = regex(r"\([\d\s,]*\)")  # among a call's arguments, once its strings are gone
_DOTTED_CALL = regex(r"(?<![\w.])(?!self\.|this\.)(\w+(?:(?:\.|::)\w+)+)\(")
_PROSE = regex(r"(?:#|//|^\s*\*\s).*|`[^`]*`|\"[^\"]*\"|'[^']*'")
_FEW_CALLERS = 4  # besides the wrapper; what more code calls directly is a helper, whatever the guess says
_MOST_MEMBERS = 20
_MOST_CHECKED = 4
_MOST_CHECKED_IN_A_CHANGE = 50


def detect(subgraph: Subgraph) -> Iterator[Problem]:
    reported = set()
    rules = [it for it in subgraph.with_nearby if it.kind in BINDING_KINDS and routes_in(it.title)]
    for rule in rules[: _MOST_CHECKED_IN_A_CHANGE if subgraph.edit else _MOST_CHECKED]:
        for wrapper, route in _wrappers(subgraph, rule):
            for name, callers in _direct_calls(subgraph, rule, wrapper, route):
                if callers and name not in reported:
                    reported.add(name)
                    detail = (
                        f"{name} is called directly by {call_sites(callers)}, though the rule says to go "
                        f"through {wrapper.reference}. Call that instead, or correct the rule."
                    )
                    yield Problem(KIND, rule.id, detail, callers[0].symbol.path, callers[0].site_line)


def _wrappers(subgraph: Subgraph, rule: Memory) -> Iterator[tuple[Symbol, Route]]:
    own = [symbol for _, symbol in subgraph.anchored(rule)]
    for route in routes_in(rule.title):
        named = [it for it in own if route.name.lower() in ITSELF or f".{route.name}".endswith(f".{it.short_name}")]
        named = named or [symbol for symbol in graph.find(subgraph.ws.index, route.name) if not symbol.is_test]
        if len(named) == 1:
            yield named[0], route


def _direct_calls(
    subgraph: Subgraph, rule: Memory, wrapper: Symbol, route: Route
) -> Iterator[tuple[str, list[Neighbour]]]:
    """Each thing that it wraps, by name, with the calls that go around the wrapper."""
    index = subgraph.ws.index
    members = graph.children(index, wrapper)[:_MOST_MEMBERS] if wrapper.kind in CLASS_KINDS else []
    calls = [it for part in (wrapper, *members) for it in subgraph.callees(part) if not is_within(it.symbol, wrapper)]
    inside = [it.symbol for it in calls]
    below = [it.symbol for part in inside[:_MOST_MEMBERS] for it in subgraph.callees(part)]
    named = [it for it in dict.fromkeys([*inside, *below]) if it != wrapper and _is_named(rule.title, it.short_name)]
    for name in forbidden_in(rule.title) if route.is_plain else ():
        found = [it for it in graph.find(index, name) if not it.is_test]
        named += found if len(found) == 1 and found[0] not in (wrapper, *named) else []
    of_libraries = _library_calls(subgraph, rule, wrapper, {it.short_name for it in named})
    yield from ((call, list(_in_text(subgraph, call, wrapper))) for call in of_libraries)
    guessed = [] if named or of_libraries else _guess(subgraph, wrapper, calls)
    if not route.is_plain:
        guessed = [it for it in guessed if _is_akin(it, wrapper) and route.name.lower() not in ITSELF]
    for wrapped in named or guessed:
        callers = [it for it in subgraph.production_callers(wrapped) if _goes_around(it.symbol, wrapper, wrapped)]
        callers = [it for it in callers if it.symbol not in inside]  # the wrapper's own helpers
        if not named and _may_only_prepare(subgraph, wrapper, wrapped):
            callers = [it for it in callers if it.symbol.path != wrapper.path]  # its siblings prepare alike
        if named or len(callers) <= _FEW_CALLERS:
            yield wrapped.name, [it for it in callers if subgraph.concerns(rule, it.symbol)]


def _is_named(claim: str, name: str) -> bool:
    """As code, or as what not to call: a rule about "every save" does not name the method `save`."""
    word = rf"(?<![\w$]){re.escape(name)}(?![\w$])"
    if not name.isalpha() or not name.islower():
        return bool(re.search(word, claim))
    before, after = r"(?:[`.]|\b(?:calls?|calling|use|of|than|not|never|raw|to) )", r"(?:[`(]| directly| may| must)"
    return bool(re.search(f"{before}{word}|{word}{after}", claim))


def _goes_around(caller: Symbol, wrapper: Symbol, wrapped: Symbol) -> bool:
    """An override that calls its base does not; nor does a method of the class that is wrapped from outside."""
    if is_within(caller, wrapper) or (caller.kind == "method" and caller.short_name == wrapped.short_name):
        return False
    return not (caller.kind == "method" and _owner(caller) == _owner(wrapped) != _owner(wrapper))


def _owner(symbol: Symbol) -> tuple[str, str]:
    return symbol.path, symbol.name.rpartition(".")[0]


def _guess(subgraph: Subgraph, wrapper: Symbol, calls: list[Neighbour]) -> list[Symbol]:
    lines = subgraph.lines_of(wrapper.path)
    returned = {name for line in subgraph.source_of(wrapper) for name in _RETURNED.findall(line)}

    def standing(call: Neighbour) -> tuple[int, ...]:
        name, text = call.symbol.short_name, lines[call.site_line - 1] if call.site_line <= len(lines) else ""
        before, _, arguments = _PROSE.sub("", text).partition(name)
        return (
            bool(words_of(name) & _RAW) or _is_akin(call.symbol, wrapper),
            not _NO_VARIABLE.match(arguments),
            bool({"return", *returned} & set(re.findall(r"\w+", before))),
            call.site_line,
            -len(before),  # the outermost
        )

    functions = [it for it in calls if it.symbol.kind in FUNCTION_KINDS and not _is_common(it.symbol.short_name)]
    return [max(functions, key=standing).symbol] if functions else []


def _may_only_prepare(subgraph: Subgraph, wrapper: Symbol, callee: Symbol) -> bool:
    """The wrapper returns the result of a later call, which the graph does not have."""
    lines = [line for _, line in _code(subgraph, wrapper)]
    last = max((at for at, line in enumerate(lines) if f"{callee.short_name}(" in line), default=len(lines))
    return not _is_akin(callee, wrapper) and any("return" in line.split() for line in lines[last + 1 :])


def _is_akin(callee: Symbol, wrapper: Symbol) -> bool:
    return bool(_stems(callee.short_name) & _stems(wrapper.short_name))


def _is_common(name: str) -> bool:
    return bool(words_of(name) & _COMMON_HELPER) or name.startswith("__")


def _stems(text: str) -> set[str]:
    return {word.removesuffix("s") for word in words_of(text) - _VAGUE}


def _library_calls(subgraph: Subgraph, rule: Memory, wrapper: Symbol, in_graph: set[str]) -> list[str]:
    """`subprocess.run` in the wrapper, for a rule that names it or speaks of "subprocess calls"."""
    title = rule.title.replace("`", "")
    calls = dict.fromkeys(call for _, line in _code(subgraph, wrapper) for call in _DOTTED_CALL.findall(line))
    return [
        call
        for call in calls
        if (parts := re.split(r"\.|::", call))[-1] not in (*in_graph, wrapper.short_name)
        and re.search(rf"(?<![\w.])(?:{re.escape(call)}\b|{parts[0]} (?:calls?|directly)\b)", title)
    ]


def _in_text(subgraph: Subgraph, call: str, wrapper: Symbol) -> Iterator[Neighbour]:
    for symbol in subgraph.symbols:
        if symbol.kind in FUNCTION_KINDS and not symbol.is_test and not is_within(symbol, wrapper):
            sites = (number for number, line in _code(subgraph, symbol) if call in _DOTTED_CALL.findall(line))
            if (site := next(sites, 0)) and symbol not in [it.symbol for it in subgraph.callees(wrapper)]:
                yield Neighbour(symbol, True, site)


def _code(subgraph: Subgraph, symbol: Symbol) -> Iterator[tuple[int, str]]:
    lines = subgraph.source_of(symbol)
    return ((number, _PROSE.sub("", line)) for number, line in enumerate(lines, symbol.line) if "(" in line)
