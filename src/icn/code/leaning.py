"""Choose the code that some lines lean on: a change there may well make a claim about them false."""

from __future__ import annotations

from icn.code.index import graph
from icn.code.index.code_index import CodeIndex
from icn.code.model import Symbol
from icn.languages.record import CLASS_KINDS


def leaned_on(index: CodeIndex, path: str, name: str, line: int, end_line: int) -> list[Symbol]:
    own = graph.symbol_at(index, path, line, name)
    callees = graph.callees(index, own) if own else []
    return [it.symbol for it in callees if it.certain and it.symbol.kind not in CLASS_KINDS]
