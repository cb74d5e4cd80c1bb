"""Ask every way to find candidates, and pool what they give. Each module here is one `Retriever`."""

from __future__ import annotations

import pkgutil
from importlib import import_module
from typing import cast

from icn.code.index import searching
from icn.code.model import Symbol
from icn.recall.search.retrieval import Retriever, Search

# `lexical` is last, since it scores common words only on the code that has been found.
_NAMES = sorted((module.name for module in pkgutil.iter_modules(__path__)), key=lambda name: name == "lexical")
RETRIEVERS = tuple(cast(Retriever, import_module(f"{__name__}.{name}")) for name in _NAMES)


def find_memories(search: Search) -> dict[str, float]:
    """By id, the best match that any of them gives."""
    matches: dict[str, float] = {}
    for retriever in reversed(RETRIEVERS):  # of equal memories, those that match in words come first
        matches |= {key: max(match, matches.get(key, 0)) for key, match in retriever.memories(search).items()}
    return matches


def find_code(search: Search) -> list[tuple[Symbol, dict[str, float]]]:
    """Each candidate with the signals of all of them, whichever found it."""
    index, found = search.ws.index, []
    for retriever in RETRIEVERS:
        found.append(retriever.code(search))
        search.symbols.update(found[-1].symbols)
    files = (searching.whole_file(index, path) for candidates in found for path in candidates.files)
    symbols = searching.by_id(index, search.symbols.union(filter(None, files)))
    pooled: list[tuple[Symbol, dict[str, float]]] = [(symbol, {}) for symbol in symbols]
    for candidates in found:
        for (_, signals), own in zip(pooled, candidates.signals(symbols), strict=True):
            signals.update(own)
    return pooled
