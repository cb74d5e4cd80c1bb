"""What a way to find candidates is. The ways themselves are in `retrievers/`, and ranking knows none of them."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import field
from typing import Protocol

from icn.code.index.searching import Words
from icn.code.model import Symbol
from icn.recall.search.query import Query
from icn.recall.search.terms import Term, choose_terms
from icn.records import dataclass
from icn.store.memories import Memory, words
from icn.workspace import Workspace


@dataclass(slots=True)
class Search:
    """One question to one repository, and what has been found so far. Memories are found before code."""

    ws: Workspace
    query: Query
    terms: list[Term]
    matches: dict[str, float] = field(default_factory=dict)  # by memory id, the best that any retriever gave
    memories: list[Memory] = field(default_factory=list)  # those of `matches`
    symbols: set[int] = field(default_factory=set)  # the ids that earlier retrievers gave
    has_meant_memory: bool = False  # one is near in meaning or on named code, so it needs none of the words

    @classmethod
    def begin(cls, ws: Workspace, query: Query) -> Search:
        return cls(ws, query, choose_terms(query, [Words(ws.index, by_file=True), words(ws.store)]))


@dataclass(frozen=True, slots=True)
class Candidates:
    symbols: Collection[int]  # ids
    # Given every retriever's candidates, this one's signals for each, from 0 to 1.
    signals: Callable[[Sequence[Symbol]], list[dict[str, float]]]
    files: Collection[str] = ()  # that are candidates as a whole


class Retriever(Protocol):
    WEIGHTS: Mapping[str, float]  # of its signals

    def memories(self, search: Search) -> Mapping[str, float]:
        """Live memories by id, each with a match from 0 to 1."""

    def code(self, search: Search) -> Candidates: ...
