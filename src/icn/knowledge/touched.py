"""Name the symbols that a change to a file touched.

A lesson about a change belongs on the functions that changed, not on the class or the file around them, where
it would be shown for every edit and go stale with the first.
"""

from __future__ import annotations

from icn.code.model import Symbol
from icn.code.parsing import ParsedFile
from icn.worktree.line_diffs import Hunk, split_lines


def touched_symbols(kept: ParsedFile, other: ParsedFile | None, hunks: list[Hunk]) -> list[Symbol]:
    """The symbols of `kept` that differ in the `other` text; `hunks` lead from the first to the second.

    For a symbol that only the other text has, it is the one around it, if nothing else in that was touched.
    """
    symbols = [definition.symbol for definition in kept.definitions]
    found = _holding(kept, [line for hunk in hunks for line in hunk.changed_lines("-")])
    if other:
        added = _holding(other, [line for hunk in hunks for line in hunk.changed_lines("+")])
        found += filter(None, (_counterpart(symbol, symbols) for symbol in added))
    outer = {symbol.name.rpartition(".")[0] for symbol in found}
    return sorted({symbol for symbol in found if symbol.name not in outer}, key=lambda symbol: symbol.line)


def _holding(parsed: ParsedFile, lines: list[int]) -> list[Symbol]:
    texts = split_lines(parsed.source.decode())
    innermost: dict[int, Symbol] = {}
    for definition in parsed.definitions:
        innermost |= dict.fromkeys(range(definition.symbol.line, definition.symbol.end_line + 1), definition.symbol)
    return list({innermost[line] for line in lines if line in innermost and texts[line - 1].strip()})


def _counterpart(symbol: Symbol, symbols: list[Symbol]) -> Symbol | None:
    name = symbol.name
    while name:
        if namesakes := [candidate for candidate in symbols if candidate.name == name]:
            return min(namesakes, key=lambda it: (it.signature != symbol.signature, abs(it.line - symbol.line)))
        name = name.rpartition(".")[0]
    return None
