"""The REFERENCES edges of a file, worked out when they are asked for.

There are several times as many as calls, and few are ever needed. So the index stores only those to functions that
are passed on, which `callers` must find from their other end.
"""

from __future__ import annotations

from collections.abc import Container, Iterator
from functools import lru_cache

from icn.code.extraction.extract import use_sites
from icn.code.facts import UseSite
from icn.code.index.code_index import CodeIndex
from icn.code.index.rows import COLUMNS, SYMBOLS, to_symbol
from icn.code.index.stored_facts import StoredFacts
from icn.code.model import Neighbour, Symbol
from icn.code.parsing import parse
from icn.code.resolution.edges import Resolver
from icn.worktree.source import read_source

_FILES_KEPT = 64


class Uses:
    """Good for as long as the index does not change."""

    def __init__(self, index: CodeIndex) -> None:
        self._index = index
        self._resolver = Resolver(StoredFacts(index._db), index.root)

    def on_lines(self, path: str, lines: Container[int]) -> Iterator[Neighbour]:
        """What these lines use, in their order."""
        query = f"SELECT {COLUMNS} FROM {SYMBOLS} WHERE s.id = ?"
        for site in _sites(path, read_source(self._index.root, path) or b""):
            targets = self._resolver.used(path, site) if site.line in lines else []
            for target in targets:
                for row in self._index._db.execute(query, (target,)).fetchall():
                    yield Neighbour(to_symbol(row), len(targets) == 1, site.line)

    def accessors_of(self, field: Symbol) -> list[str]:
        """The short names of the methods that a compiler makes for it."""
        return self._resolver.accessors(field.path, field.name)


@lru_cache(maxsize=_FILES_KEPT)
def _sites(path: str, source: bytes) -> list[UseSite]:
    parsed = parse(path, source, graph=True)
    return use_sites(parsed) if parsed else []
