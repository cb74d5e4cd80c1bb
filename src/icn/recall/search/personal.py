"""Add to a repository's answer the personal memories that match, which its own store cannot know of."""

from __future__ import annotations

from icn.recall.search.answer import Answer
from icn.recall.search.knowledge import recall
from icn.recall.search.query import Query
from icn.recall.search.retrieval import Search
from icn.recall.search.retrievers.lexical import memories_matching
from icn.recall.search.terms import choose_terms
from icn.recall.search.weakness import sureness
from icn.store import memories
from icn.workspace import Workspace


def add_personal(found: Answer, personal: Workspace, query: Query) -> None:
    if not (matches := memories_matching(personal, query)):
        return
    search = Search(personal, query, choose_terms(query, [memories.words(personal.store)]))
    search.matches = matches
    known = [*found.memories, *recall(personal, matches, matches, query.intent).values()]
    found.memories = sorted(known, key=lambda item: item.order)
    found.strength = max(found.strength, sureness(search, []))
