"""A rule says to go through a symbol, and code outside the tests calls what that symbol wraps.

A wrapper also calls helpers that anyone may use. So what it wraps is the callee that the rule names, else one whose
name is akin to the wrapper's or the rule's words, else the last thing that it calls, if few others call that.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from icn.anchors.fingerprints import words_of
from icn.code import graph
from icn.code.languages.record import CLASS_KINDS
from icn.code.model import Symbol
from icn.knowledge.kinds import RULE_KINDS
from icn.knowledge.memories import Memory
from icn.recall.problems.subgraph import Problem, Subgraph, call_sites, is_within

KIND = "bypassed_wrapper"

BINDING_KINDS = (*RULE_KINDS, "convention", "decision")

_NAME = r"(?:the |a )?(?P<name>[\w$]+(?:(?:\.|::)[\w$]+)*)"
_ROUTES = (
    re.compile(rf"\b(?P<cue>through|via|use|using|call|only from) (?={_NAME})", re.I),
    re.compile(rf"\b(?:never|not|n't) (?P<cue>bypass|go around) {_NAME}", re.I),
    re.compile(rf"{_NAME} (?:is|must be) the (?P<cue>only|single|sole) (?:way|entry|place|path|caller|gateway)", re.I),
)
_OBLIGES = re.compile(
    r"\b(?:must|always|only|all|every|should|never|directly|instead|rather|go(?:es)? through)\b", re.I
)
_FORBIDS = re.compile(
    r"(?:\b(?:never|not|no|avoid)\b|n't)(?!.*(?:[;:,.] |\b(?:except|unless|without|only|but)\b))", re.I
)
_ITSELF = ("this", "it", "here")
_COMMON_HELPER = frozenset(["log", "logger", "debug", "trace", "warn", "print", "format", "error", "exception", "now"])
_VAGUE = frozenset(["get", "set", "is", "to", "do", "all", "go", "the", "a", "of", "for", "in", "use", "call", "new"])
_FEW_CALLERS = 3
_MOST_MEMBERS = 20


def detect(subgraph: Subgraph) -> Iterator[Problem]:
    reported = set()
    for rule in subgraph.with_nearby:
        for wrapper, is_explicit in _wrappers(subgraph, rule):
            callees = _callees(subgraph, wrapper)
            for wrapped in _wrapped(subgraph, rule, wrapper, callees, guess=is_explicit):
                callers = [
                    it
                    for it in subgraph.production_callers(wrapped)
                    if not is_within(it.symbol, wrapper)
                    and it.symbol not in callees
                    and subgraph.concerns(rule, it.symbol)
                ]
                if callers and wrapped not in reported:
                    reported.add(wrapped)
                    detail = (
                        f"{wrapped.name} is called directly by {call_sites(callers)}, though the rule says to go "
                        f"through {wrapper.reference}. Call that instead, or correct the rule."
                    )
                    yield Problem(KIND, rule.id, detail, callers[0].symbol.path, callers[0].site_line)


def _wrappers(subgraph: Subgraph, rule: Memory) -> Iterator[tuple[Symbol, bool]]:
    """Each with whether the words can only mean a wrapper: "always call validate first" names none."""
    text = rule.title.replace("`", "")
    if rule.kind not in BINDING_KINDS or not re.search(f"{_OBLIGES.pattern}|bypass|around|single|sole", text, re.I):
        return
    for found in (found for route in _ROUTES for found in route.finditer(text)):
        if _FORBIDS.search(text[: found.start()]):
            continue
        name, own = found["name"].replace("::", "."), [symbol for _, symbol in subgraph.anchored(rule)]
        named = [symbol for symbol in own if name.lower() in _ITSELF or f".{name}".endswith(f".{symbol.short_name}")]
        named = named or [symbol for symbol in graph.find(subgraph.ws.index, name) if not symbol.is_test]
        if len(named) == 1:
            yield named[0], found["cue"].lower() != "call" or "directly" in text


def _callees(subgraph: Subgraph, wrapper: Symbol) -> list[Symbol]:
    """In the order of their calls."""
    index = subgraph.ws.index
    members = graph.children(index, wrapper)[:_MOST_MEMBERS] if wrapper.kind in CLASS_KINDS else []
    calls = [it for part in (wrapper, *members) for it in graph.callees(index, part) if it.certain]
    in_order = sorted(calls, key=lambda it: it.site_line)
    return [it.symbol for it in in_order if not is_within(it.symbol, wrapper)]


def _wrapped(subgraph: Subgraph, rule: Memory, wrapper: Symbol, callees: list[Symbol], *, guess: bool) -> list[Symbol]:
    said = set(re.findall(r"[\w$]+", rule.title))
    named = [it for it in callees if it.short_name in said]
    if named or not guess:
        return named if guess or re.search("instead|rather|never|not", rule.title, re.I) else []
    functions = [it for it in callees if it.kind not in CLASS_KINDS and not words_of(it.short_name) & _COMMON_HELPER]
    for topic in (wrapper.short_name, rule.title):
        if akin := [it for it in functions if _stems(it.short_name) & _stems(topic)]:
            return akin[-1:]
    return [it for it in functions[-1:] if len(subgraph.production_callers(it)) <= 1 + _FEW_CALLERS]


def _stems(text: str) -> set[str]:
    return {word.removesuffix("s") for word in words_of(text) - _VAGUE}
