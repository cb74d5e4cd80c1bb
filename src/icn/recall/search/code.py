"""Rank code: gather the retrievers' candidates, measure the signals on them, and add those up."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import field

from icn.code.index import graph, searching
from icn.code.index.code_index import CodeIndex
from icn.code.model import Symbol
from icn.languages.record import FUNCTION_KINDS
from icn.recall.search import weights
from icn.recall.search.formula import score, weights_for
from icn.recall.search.query import Query
from icn.recall.search.retrieval import Search
from icn.recall.search.retrievers import find_code
from icn.recall.search.source_signals import Sources
from icn.records import dataclass

SHORTLIST = 60  # the hits whose source is read, and that are returned
_LEADERS = 10  # whose callees are lifted
_READ_KINDS = (*FUNCTION_KINDS, "constant", "text")  # a class would get all that its methods have
_CALLS = 1, 31  # few, and many
_LINES = 15, 150
_STATEMENTS = 1, 50


@dataclass(eq=False)
class Hit:
    symbol: Symbol  # with an empty name for a file's top level or a part of a document
    signals: dict[str, float] = field(default_factory=dict)
    score: float = 0.0


def find_candidates(search: Search) -> list[Hit]:
    """With every retriever's signals, and those of their place and shape."""
    hits = [Hit(symbol, signals) for symbol, signals in find_code(search)]
    calls = searching.count_calls(search.ws.index, [hit.symbol.id for hit in hits])
    for hit in hits:
        hit.signals["aside"] = float(search.query.sets_aside(hit.symbol))
        if hit.symbol.kind in FUNCTION_KINDS and not hit.signals["aside"]:
            # Behaviour lives in functions that do much, which BM25 holds back.
            busy = _ramp(1 + calls[hit.symbol.id], *_CALLS)
            size = _ramp(1 + hit.symbol.end_line - hit.symbol.line, *_LINES)
            hit.signals |= {"routine": 1, "calls": hit.signals["text"] * busy, "size": size}
    return hits


def _ramp(count: int, few: int, many: int) -> float:
    """From 0 to 1, on a log scale."""
    return math.log(min(max(count, few), many) / few, many / few)


def rank(index: CodeIndex, query: Query, hits: list[Hit]) -> list[Hit]:
    """The best first. The signals that cost more are measured on the leaders alone."""
    formula = weights_for(query.intent, is_report=query.is_report)
    for hit in hits:
        hit.score = score(hit.signals, formula)
    hits = _with(hits, "called", _called_by_leaders(index, _sorted(hits)), formula)
    hits = [hit for place, hit in enumerate(hits) if place < SHORTLIST or hit.signals["knowledge"]]
    for signal, by_id in _from_source(index, query, hits).items():
        hits = _with(hits, signal, by_id, formula)
    in_file: Counter[str] = Counter()
    ranked = {}
    for hit in hits:
        if hit.symbol.reference not in ranked:  # one overload, or one part of a document, stands for all
            hit.score -= weights.SAME_FILE * in_file[hit.symbol.path]
            in_file[hit.symbol.path] += 1
            ranked[hit.symbol.reference] = hit
    return _sorted(ranked.values())


def _sorted(hits: Iterable[Hit]) -> list[Hit]:
    return sorted(hits, key=lambda hit: -hit.score)


def _with(hits: list[Hit], signal: str, by_id: Mapping[int, float], formula: dict[str, float]) -> list[Hit]:
    for hit in hits:
        if value := by_id.get(hit.symbol.id):
            hit.signals[signal] = value
            hit.score += formula[signal] * value
    return _sorted(hits)


def _called_by_leaders(index: CodeIndex, hits: list[Hit]) -> dict[int, float]:
    """A report names the function that its writer called, and the fault is often one call further in."""
    called: dict[int, float] = {}
    for place, leader in enumerate(hits[:_LEADERS], 1):
        callees = [it.symbol for it in graph.callees(index, leader.symbol)]
        for callee in callees:
            if callee.short_name != leader.symbol.short_name and callee.kind in FUNCTION_KINDS:
                called[callee.id] = min(called.get(callee.id, 0) + 1 / math.sqrt(place * len(callees)), 1)
    return called


def _from_source(index: CodeIndex, query: Query, hits: list[Hit]) -> dict[str, dict[int, float]]:
    sources = Sources(index.root, [hit.symbol for hit in hits if hit.symbol.kind in _READ_KINDS])
    statements = sources.statements()
    work = {it.symbol.id: _ramp(statements[it.symbol.id], *_STATEMENTS) for it in hits if "routine" in it.signals}
    return {"phrases": sources.shared_phrases(query), "uses": sources.used_names(query), "work": work}
