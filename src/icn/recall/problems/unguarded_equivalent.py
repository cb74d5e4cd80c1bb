"""A copy of governed code that lacks its rule: the trap is there too, with no warning on it.

Skeletons are not indexed, so only a few likely symbols of about the same length are read.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, islice

from icn.anchors import fingerprints
from icn.code.index import searching
from icn.code.model import Symbol
from icn.knowledge.claims import share_a_word
from icn.languages import language_name
from icn.recall.problems.subgraph import Problem, Subgraph, is_vouched_rule
from icn.recall.wording import anchor_place
from icn.regexes import regex
from icn.store import memories, vouchings
from icn.store.memories import Memory
from icn.store.placements import Placement

KIND = "unguarded_equivalent"

_LEAST_LINES = 3
_LEAST_OPERANDS = 10  # names and literals; smaller functions share a skeleton by accident
_MOST_GOVERNED = 3
_MOST_GOVERNED_IN_A_CHANGE = 30
_MOST_CHANGED = 300
_MOST_VOUCHED_ALIKE = 500
_MOST_READ = 12
_MOST_TWINS = 2  # of one symbol
_RARE = 20  # a source of candidates that gives more than this says nothing

# Strings and comments are matched only to be passed over.
_LANDMARKS = regex(
    r'"""[\s\S]*?"""|/\*[\s\S]*?\*/|(?:#|//).*|"(?:\\.|[^"\\\n])*"|\'(?:\\.|[^\'\\\n])*\''
    r"|\b(if|else|for|while|return|try|raise|throw|with|switch|match)\b|(?<=\w)(\()"
)


def detect(subgraph: Subgraph) -> Iterator[Problem]:
    reported = set()
    originals = _originals_of_changed(subgraph) if subgraph.edit else _originals_of_first(subgraph)
    for rule, anchor, twin in chain(originals, _copies_of_governed(subgraph)):
        if twin not in reported and not _has_rule(subgraph, twin, rule):
            reported.add(twin)
            detail = (
                f"{twin.path}:{twin.line} {twin.name} has the same structure as {anchor_place(anchor)}, but not its "
                "rule. If the rule holds there too, record it there."
            )
            yield Problem(KIND, rule.id, detail, twin.path, twin.line)


def _originals_of_changed(subgraph: Subgraph) -> Iterator[tuple[Memory, Placement, Symbol]]:
    """A change has parsed its symbols, so their skeletons can be sought among all that were vouched for."""
    regions = subgraph.edit.regions.items() if subgraph.edit else ()
    sizeable = islice(((symbol, region) for symbol, region in regions if _is_sizeable(symbol)), _MOST_CHANGED)
    changed = {skeleton: symbol for symbol, region in sizeable if (skeleton := _telling(region.fingerprint))}
    rows = vouchings.with_skeletons(subgraph.ws.store, changed, _MOST_VOUCHED_ALIKE) if changed else []
    for skeleton, memory_id, anchor_id in rows:
        for rule in memories.load(subgraph.ws.store, [memory_id]):
            held = (it for it in rule.anchors if it.anchor_id == anchor_id and it.status == "ACTIVE")
            yield from ((rule, anchor, changed[skeleton]) for anchor in held if is_vouched_rule(rule))


def _originals_of_first(subgraph: Subgraph) -> Iterator[tuple[Memory, Placement, Symbol]]:
    """Whoever is about to edit the copy needs the warning most."""
    for copy in filter(_is_sizeable, subgraph.symbols[:1]):
        likely = _candidates(subgraph, copy)[:_MOST_READ]
        for rule, anchor, original in subgraph.governed(memories.live_on(subgraph.ws.store, *likely)):
            if original in likely and _is_sizeable(original) and _twins(subgraph, anchor, original, [copy]):
                yield rule, anchor, copy


def _copies_of_governed(subgraph: Subgraph) -> Iterator[tuple[Memory, Placement, Symbol]]:
    most = _MOST_GOVERNED_IN_A_CHANGE if subgraph.edit else _MOST_GOVERNED
    sizeable = ((rule, anchor, it) for rule, anchor, it in subgraph.governed(subgraph.memories) if _is_sizeable(it))
    for rule, anchor, governed in islice(sizeable, most):
        twins = _twins(subgraph, anchor, governed, _candidates(subgraph, governed)[:_MOST_READ])
        yield from ((rule, anchor, twin) for twin in twins[:_MOST_TWINS])


def _twins(subgraph: Subgraph, anchor: Placement, governed: Symbol, likely: list[Symbol]) -> list[Symbol]:
    sketch = _sketch(_text(subgraph, governed))
    if not (candidates := [it for it in likely if _sketch(_text(subgraph, it)) == sketch]):
        return []
    node = vouchings.last(subgraph.ws.store, anchor.anchor_id).snapshot.node
    skeleton = _skeleton(governed.path, _text(subgraph, governed), node)
    return [it for it in candidates if skeleton and _skeleton(it.path, _text(subgraph, it), node) == skeleton]


def _is_sizeable(symbol: Symbol) -> bool:
    is_function = symbol.kind in ("function", "method") and not symbol.is_test
    return is_function and symbol.end_line - symbol.line + 1 >= _LEAST_LINES


def _candidates(subgraph: Subgraph, governed: Symbol) -> list[Symbol]:
    """Nearest in length first. Comments and docstrings can make a copy longer or shorter."""
    length = governed.end_line - governed.line
    shortest, longest = length // 2, length * 3 // 2 + 2
    found = [it for it in subgraph.symbols if shortest <= it.end_line - it.line <= longest and not it.is_test]
    found += searching.alike(subgraph.ws.index, governed, shortest, longest, _RARE)
    alike = [it for it in dict.fromkeys(found) if it != governed and _outline(it) == _outline(governed)]
    return sorted(alike, key=lambda it: abs(it.end_line - it.line - length))


def _outline(symbol: Symbol) -> tuple[object, ...]:
    parameters = symbol.signature.replace(" ", "").replace(",)", ")").count(",")
    return symbol.kind, language_name(symbol.path), parameters


def _text(subgraph: Subgraph, symbol: Symbol) -> str:
    return "\n".join(subgraph.source_of(symbol))


def _sketch(text: str) -> list[str]:
    """Its keywords and calls in order. Equal skeletons have equal sketches, and a sketch needs no parser."""
    return [keyword or call for keyword, call in _LANDMARKS.findall(text) if keyword or call]


@lru_cache(maxsize=1024)
def _skeleton(path: str, text: str, node: str) -> str | None:
    return _telling(fingerprints.of_source(path, text, node))


def _telling(fingerprint: fingerprints.Fingerprint) -> str | None:
    return fingerprint.skeleton if len(fingerprint.tokens.operands) >= _LEAST_OPERANDS else None


def _has_rule(subgraph: Subgraph, symbol: Symbol, rule: Memory) -> bool:
    """One that shares a word with it may well be the same rule, put another way."""
    others = (it for it in memories.live_on(subgraph.ws.store, symbol) if it.is_rule)
    return any(it.id == rule.id or share_a_word(it.title, rule.title) for it in others)
