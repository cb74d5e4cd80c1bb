"""Find a pattern's matches in a text. `searching.py` runs this in a worker, since ast-grep cannot be interrupted.

ast-grep matches nothing, in silence, for a pattern that it misreads. So a pattern counts as valid only if it matches a
sample that is made from itself and has no syntax error.

It also ends a `$$$` at the first item that fits what follows, and never tries a later one: `f($$$, $A)` misses
`f(1, 2)`. So such a gap is tried again at each length.
"""

from __future__ import annotations

import json
import re
import zlib
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import product
from typing import Any, NamedTuple

from ast_grep_py import SgNode, SgRoot

from icn.code.patterns.grammars import (
    BY_RETRY,
    CONTEXTS,
    DATA_GRAMMARS,
    GAP,
    HOLE,
    MANY,
    ONE,
    PLAIN_TEXT,
    RULES,
    SPELLINGS,
    literal_words,
)

# What stands for `$$$` and for `$A` in a sample. Each grammar takes one of these pairs.
_FILLINGS = (("zz", "zz"), ("", "zz"), ("zz", "Zz"), ("", "Zz"), ("", "0"), ("", "$zz"))
# Where `$$$;` is read as one statement, a sample with two shows it.
_STATEMENTS = rf"({MANY}\s*;)(?![^(){{}}]*\))"
_LONGEST_LINE = 400
_WITHOUT_OPTIONAL = {rf",\s*{MANY}(?=\s*[)\]}}])": "", rf"(?<=[(\[{{])\s*{MANY}\s*,": ""}
_STRING = re.compile(r"""(["'])([^"'\\]*)\1""")
_CHARACTER = re.compile(r"char(?:acter)?_literal|rune_literal")  # kinds of node


class _Reading(NamedTuple):
    rule: Any
    needs_retry: bool = False


def find(pattern: str, grammar: str, text: str, *, retry: bool = True) -> list[tuple[int, int, str]] | None:
    """The first line, the last line and the mark of each match. None if the pattern cannot work in this grammar.

    Without `retry`, that is also so if it works by retries alone.
    """
    readings = _all_readings(pattern, grammar) if grammar != PLAIN_TEXT else []
    rules = [it.rule for it in readings if not it.needs_retry]
    if rules or (readings and retry):
        lines, root = text.split("\n"), _parsed(text, grammar)
        nodes = root.find_all(any=rules) if rules else []
        if pattern.isalpha():  # a keyword, such as `unsafe`, is read as a name when it stands alone
            starts = {node.range().start.index for node in nodes}
            words = root.find_all(regex=f"^{pattern}$")
            nodes += [it for it in words if not it.is_named() and it.range().start.index not in starts]
        retried = _retried(root, readings, literal_words(pattern), nodes)
        found = ((node, node.range(), how) for each, how in ((nodes, ""), (retried, BY_RETRY)) for node in each)
        return [
            (at.start.line + 1, at.end.line + 1, _mark(node.text(), lines[at.start.line], _owner(node)) + how)
            for node, at, how in found
        ]
    has_wildcard = re.search(MANY if grammar == PLAIN_TEXT else ONE + "|" + MANY, pattern)  # `$HOME` is text
    return list(_find_text(pattern, text)) if grammar in DATA_GRAMMARS and not has_wildcard else None


def _retried(root: SgNode, readings: list[_Reading], words: list[str], known: list[SgNode]) -> Iterator[SgNode]:
    """The matches beyond those known. Only a node with all the words of the pattern is worth the tries."""
    seen = set(map(_span, known))
    for rule in (it.rule for it in readings if "pattern" in it.rule and _gaps(it.rule)):
        for node in root.find_all(kind=rule["pattern"]["selector"]):
            if _span(node) not in seen and _has_words(node, words) and _matches_at_any_length(node, rule):
                seen.add(_span(node))
                yield node


def _matches_at_any_length(node: SgNode, rule: Any) -> bool:
    context, gaps = rule["pattern"]["context"], _gaps(rule)
    later_items = (re.split(r"[)\]}]", context[gap.end() :])[0] for gap in gaps)
    for lengths in product(*(range(_longest_list(node, literal_words(items))) for items in later_items)):
        spelt = context
        for gap, length in zip(reversed(gaps), lengths, strict=True):
            spelt = spelt[: gap.start()] + "$_, " * length + spelt[gap.end() :]
        if _matches(node, {"pattern": rule["pattern"] | {"context": spelt}}):
            return True
    return False


def _gaps(rule: Any) -> list[re.Match[str]]:
    """But for a name that stands twice, which only ast-grep can compare."""
    context = rule["pattern"]["context"]
    names = re.findall(MANY, context)
    return [gap for gap in re.finditer(GAP, context) if gap[1] == "$$$" or names.count(gap[1]) == 1]


def _longest_list(node: SgNode, words: list[str]) -> int:
    """The number of its items, among those in the node that have these words."""
    lists = {_span(owner): owner for it in _nodes(node) if it.kind() == "," and (owner := it.parent())}.values()
    return max((sum(it.is_named() for it in one.children()) for one in lists if _has_words(one, words)), default=1)


def _has_words(node: SgNode, words: list[str]) -> bool:
    return all(map(node.text().lower().__contains__, words))


def _span(node: SgNode) -> tuple[int, int]:
    return node.range().start.index, node.range().end.index


def _find_text(pattern: str, text: str) -> Iterator[tuple[int, int, str]]:
    lines, line = text.split("\n"), 0
    for before in text.split(pattern)[:-1]:
        first = line + before.count("\n")
        line = first + pattern.count("\n")
        yield first + 1, line + 1, _mark(pattern, lines[first], "")


def _mark(match: str, line: str, owner: str) -> str:
    """What a match is known by wherever it moves and however it is formatted. Too short to give a secret away."""
    texts = (re.sub(r"""[\s'",;]""", "", text) for text in (match, line[:_LONGEST_LINE], owner))
    return " ".join(f"{zlib.crc32(text.encode()):08x}"[:5] for text in texts)


def _owner(node: SgNode) -> str:
    names = (outer.field("name") or outer.field("declarator") for outer in node.ancestors() if outer.field("body"))
    return next((name.text() for name in names if name), "")


@lru_cache(maxsize=1)
def _parsed(text: str, grammar: str) -> SgNode:
    return SgRoot(text, grammar).root()


@cache
def _all_readings(pattern: str, grammar: str) -> list[_Reading]:
    if re.fullmatch(f"{MANY}|{ONE}", pattern):
        return []  # it would match everything
    for shape, rule in RULES.get(grammar, {}).items():
        if parts := re.fullmatch(shape, pattern):
            text = json.dumps(rule, ensure_ascii=False)
            for number, part in enumerate(parts.groups(), 1):
                text = text.replace(f"{HOLE}{number}", part.replace(".", "[.]"))
            return [_Reading(json.loads(text))]
    readings = {spelling: _readings(spelling, grammar) for spelling in _spellings(pattern, grammar, _WITHOUT_OPTIONAL)}
    if not any(readings[spelling] for spelling in _spellings(pattern, grammar, {})):
        return []  # valid only without its `$$$`, it would miss all that this stands for
    return [reading for each in readings.values() for reading in each]


def _spellings(pattern: str, grammar: str, shortenings: dict[str, str]) -> list[str]:
    """ast-grep tells `'a'` from `"a"`, wants an argument for the comma in `f(a, $$$)`, and a body after a colon."""
    if grammar not in DATA_GRAMMARS:
        pattern = re.sub(r"^(?=\.\w)", "$_ON", re.sub(r":$", ": $$$", pattern))
    found = {pattern}
    for old, new in (shortenings | SPELLINGS.get(grammar, {})).items():
        found |= {re.sub(old, new, it) for it in found}
    if not any(_CHARACTER.match(it.kind()) for it in _nodes(SgRoot("v = 'a';", grammar).root())):
        found |= {_STRING.sub(rf"{quote}\2{quote}", it) for it in found for quote in "'\""}
    return sorted(found)


def _readings(pattern: str, grammar: str) -> list[_Reading]:
    """One for each kind of node that the pattern can be."""
    direct: dict[str, _Reading] = {}
    retried: dict[str, _Reading] = {}
    shape = re.sub(_STATEMENTS, r"\1 \1", pattern)
    samples = dict.fromkeys(re.sub(ONE, one, re.sub(MANY, many, shape)).strip() for many, one in _FILLINGS)
    for context in (HOLE, *CONTEXTS[grammar]):
        before, after = context.split(HOLE)
        for sample in samples:
            root, span = SgRoot(before + sample + after, grammar).root(), (len(before), len(before + sample))
            node = _node_at(root, span, len(after))
            if node and node.kind() not in direct:
                rule: Any = {"pattern": {"context": before + pattern + after, "selector": node.kind()}}
                if _matches(node, rule):
                    direct[node.kind()] = _Reading(rule)
                elif _matches_at_any_length(node, rule):
                    retried.setdefault(node.kind(), _Reading(rule, needs_retry=True))
    return list((retried | direct).values())


def _node_at(root: SgNode, span: tuple[int, int], slack: int) -> SgNode | None:
    """The innermost that is the sample, or the sample and the `;` that ends it. None if there is a syntax error."""
    found = None
    for node in _nodes(root):
        at = node.range()
        if node.kind() == "ERROR" or (at.start.index == at.end.index and not node.is_named() and node.kind() != "\n"):
            return None
        is_whole = at.end.index == span[1] or (slack and not node.text()[span[1] - span[0] :].strip(";\n"))
        if at.start.index == span[0] and at.end.index >= span[1] and is_whole and node.is_named():
            found = node
    return None if root.kind() == "ERROR" or not found or found.kind() == "text" else found


def _nodes(root: SgNode) -> Iterator[SgNode]:
    """All below it, outer before inner."""
    nodes = root.children()
    for node in nodes:  # grows as it goes
        yield node
        nodes += node.children()


def _matches(node: SgNode, rule: Any) -> bool:
    try:
        return node.matches(**rule)
    except RuntimeError:
        return False
