"""Find a pattern's matches in a text. `searching.py` runs this in a worker, since ast-grep cannot be interrupted.

ast-grep matches nothing, in silence, for a pattern that it misreads. So a pattern counts as valid only if it matches a
sample that is made from itself and has no syntax error.
"""

from __future__ import annotations

import json
import re
import zlib
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any

from ast_grep_py import SgNode, SgRoot

from icn.code.patterns.grammars import CONTEXTS, DATA_GRAMMARS, HOLE, MANY, ONE, PLAIN_TEXT, RULES, SPELLINGS

# What stands for `$$$` and for `$A` in a sample. Each grammar takes one of these pairs.
_FILLINGS = (("zz", "zz"), ("", "zz"), ("zz", "Zz"), ("", "Zz"), ("", "0"), ("", "$zz"))
_LONGEST_LINE = 400
_WITHOUT_OPTIONAL = {rf",\s*{MANY}(?=\s*[)\]}}])": "", rf"(?<=[(\[{{])\s*{MANY}\s*,": ""}
_STRING = re.compile(r"""(["'])([^"'\\]*)\1""")
_CHARACTER = re.compile(r"char(?:acter)?_literal|rune_literal")  # kinds of node


def find(pattern: str, grammar: str, text: str) -> list[tuple[int, int, str]] | None:
    """The first line, the last line and the mark of each match. None if the pattern cannot work in this grammar."""
    if rules := _rules(pattern, grammar) if grammar != PLAIN_TEXT else []:
        lines, root = text.split("\n"), _parsed(text, grammar)
        nodes = root.find_all(any=rules)
        if pattern.isalpha():  # a keyword, such as `unsafe`, is read as a name when it stands alone
            starts = {node.range().start.index for node in nodes}
            words = root.find_all(regex=f"^{pattern}$")
            nodes += [it for it in words if not it.is_named() and it.range().start.index not in starts]
        found = ((node, node.range()) for node in nodes)
        return [
            (at.start.line + 1, at.end.line + 1, _mark(node.text(), lines[at.start.line], _owner(node)))
            for node, at in found
        ]
    has_wildcard = re.search(MANY if grammar == PLAIN_TEXT else ONE + "|" + MANY, pattern)  # `$HOME` is text
    return list(_find_text(pattern, text)) if grammar in DATA_GRAMMARS and not has_wildcard else None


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
def _rules(pattern: str, grammar: str) -> list[Any]:
    if re.fullmatch(f"{MANY}|{ONE}", pattern):
        return []  # it would match everything
    for shape, rule in RULES.get(grammar, {}).items():
        if parts := re.fullmatch(shape, pattern):
            text = json.dumps(rule, ensure_ascii=False)
            for number, part in enumerate(parts.groups(), 1):
                text = text.replace(f"{HOLE}{number}", part.replace(".", "[.]"))
            return [json.loads(text)]
    return [rule for spelling in _spellings(pattern, grammar) for rule in _readings(spelling, grammar)]


def _spellings(pattern: str, grammar: str) -> list[str]:
    """ast-grep tells `'a'` from `"a"`, wants an argument for the comma in `f(a, $$$)`, and a body after a colon."""
    if grammar not in DATA_GRAMMARS:
        pattern = re.sub(r"^(?=\.\w)", "$_ON", re.sub(r":$", ": $$$", pattern))
    found = {pattern}
    for old, new in (_WITHOUT_OPTIONAL | SPELLINGS.get(grammar, {})).items():
        found |= {re.sub(old, new, it) for it in found}
    if not any(_CHARACTER.match(it.kind()) for it in _nodes(SgRoot("v = 'a';", grammar).root())):
        found |= {_STRING.sub(rf"{quote}\2{quote}", it) for it in found for quote in "'\""}
    return sorted(found)


def _readings(pattern: str, grammar: str) -> list[Any]:
    """One rule for each kind of node that the pattern can be."""
    rules: dict[str, Any] = {}
    samples = dict.fromkeys(re.sub(ONE, one, re.sub(MANY, many, pattern)).strip() for many, one in _FILLINGS)
    for context in (HOLE, *CONTEXTS[grammar]):
        before, after = context.split(HOLE)
        for sample in samples:
            root, span = SgRoot(before + sample + after, grammar).root(), (len(before), len(before + sample))
            node = _node_at(root, span, len(after))
            if node and node.kind() not in rules:
                rule: Any = {"pattern": {"context": before + pattern + after, "selector": node.kind()}}
                if _matches(node, rule):
                    rules[node.kind()] = rule
    return list(rules.values())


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
