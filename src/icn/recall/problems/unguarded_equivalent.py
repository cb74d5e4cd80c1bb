"""A copy of governed code that lacks its rule: the trap is there too, with no warning on it.

Skeletons are not indexed, so only a few likely symbols of about the same length are read, each parsed by itself.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from icn.anchors import fingerprints
from icn.code import graph
from icn.code.languages import language_name
from icn.code.model import Symbol
from icn.code.source import decode, read_source
from icn.knowledge import memories
from icn.knowledge.memories import Memory, Placement
from icn.recall.problems.subgraph import Problem, Subgraph

KIND = "unguarded_equivalent"

_LEAST_LINES = 3
_LEAST_OPERANDS = 10  # names and literals; smaller functions share a skeleton by accident
_MOST_GOVERNED = 3
_MOST_GOVERNED_IN_A_CHANGE = 30
_MOST_READ = 8
_RARE = 20  # a source of candidates that gives more than this says nothing

_ALIKE = f"""SELECT {graph.COLUMNS} FROM {graph.SYMBOLS} WHERE s.kind = :kind AND NOT s.is_test
             AND s.end_line - s.line BETWEEN :shortest AND :longest AND {{}} LIMIT {_RARE + 1}"""
_LIKELY = (
    "s.short_name = :name",
    "s.id IN (SELECT b.source FROM edges a JOIN edges b USING (target, kind) WHERE a.source = :id LIMIT 200)",
    "s.id IN (SELECT b.source FROM open_calls a JOIN open_calls b USING (name) WHERE a.source = :id LIMIT 200)",
    "s.id BETWEEN :id - 50 AND :id + 50",  # around it in its file
    "1",
)


def detect(subgraph: Subgraph) -> Iterator[Problem]:
    most = _MOST_GOVERNED_IN_A_CHANGE if subgraph.edit else _MOST_GOVERNED
    for rule, anchor, governed in islice(_governed(subgraph), most):
        node = memories.last_vouched(subgraph.ws.db, anchor.anchor_id).node
        candidates = [it for it in _candidates(subgraph, governed) if subgraph.concerns(rule, it)][:_MOST_READ]
        skeleton = _skeleton(subgraph, governed, node) if candidates else None
        for twin in candidates if skeleton else ():
            if _skeleton(subgraph, twin, node) == skeleton and not _has_rule(subgraph, twin):
                detail = (
                    f"{twin.path}:{twin.line} {twin.name} has the same structure as {governed.reference}, but not its "
                    "rule. If the rule holds there too, record it there."
                )
                yield Problem(KIND, rule.id, detail, twin.path, twin.line)
                break


def _governed(subgraph: Subgraph) -> Iterator[tuple[Memory, Placement, Symbol]]:
    seen = set()
    for rule in subgraph.with_nearby:
        for anchor, symbol in subgraph.anchored(rule) if rule.is_rule else ():
            is_sizeable = symbol.kind in ("function", "method") and symbol.end_line - symbol.line + 1 >= _LEAST_LINES
            if is_sizeable and symbol not in seen and not symbol.is_test:
                seen.add(symbol)
                yield rule, anchor, symbol


def _candidates(subgraph: Subgraph, governed: Symbol) -> list[Symbol]:
    """Nearest in length first. Comments and docstrings can make a copy longer or shorter."""
    length = governed.end_line - governed.line
    shortest, longest = length // 2, length * 3 // 2 + 2
    found = [it for it in subgraph.symbols if shortest <= it.end_line - it.line <= longest and not it.is_test]
    values = {"kind": governed.kind, "id": governed.id, "name": governed.short_name}
    for condition in _LIKELY:
        query = _ALIKE.format(condition)
        rows = subgraph.ws.index.db.execute(query, values | {"shortest": shortest, "longest": longest}).fetchall()
        found += map(graph.to_symbol, rows if len(rows) <= _RARE else [])
    alike = [it for it in dict.fromkeys(found) if it != governed and _outline(it) == _outline(governed)]
    return sorted(alike, key=lambda it: abs(it.end_line - it.line - length))


def _outline(symbol: Symbol) -> tuple[object, ...]:
    parameters = symbol.signature.replace(" ", "").replace(",)", ")").count(",")
    return symbol.kind, language_name(symbol.path), parameters


def _skeleton(subgraph: Subgraph, symbol: Symbol, node: str) -> str | None:
    lines = decode(read_source(subgraph.ws.checkout.root, symbol.path) or b"").split("\n", symbol.end_line)
    return _skeleton_of(symbol.path, "\n".join(lines[symbol.line - 1 : symbol.end_line]), node)


@lru_cache(maxsize=1024)
def _skeleton_of(path: str, text: str, node: str) -> str | None:
    fingerprint = fingerprints.of_source(path, text, node)
    return fingerprint.skeleton if len(fingerprint.tokens.operands) >= _LEAST_OPERANDS else None


def _has_rule(subgraph: Subgraph, symbol: Symbol) -> bool:
    """Any rule: one in other words may well be the same rule."""
    return any(memory.is_rule for memory in memories.live_on(subgraph.ws, symbol))
