"""Add to a repository's answer the personal memories that match or apply, which its own store cannot know of."""

from __future__ import annotations

from dataclasses import replace

from icn.recall.search.answer import Answer
from icn.recall.search.capsules import BY_SCOPE
from icn.recall.search.intent import Intent
from icn.recall.search.knowledge import recall
from icn.recall.search.query import Query
from icn.recall.search.retrieval import Search
from icn.recall.search.retrievers import lexical
from icn.recall.search.weakness import sureness
from icn.store import scopes
from icn.workspace import Workspace


def add_personal(found: Answer, personal: Workspace, query: Query) -> None:
    search = Search.begin(personal, query)
    search.matches = matches = lexical.memories(search)
    known = [*found.memories, *recall(personal, matches, matches, query.intent).values()]
    found.memories = sorted(known, key=lambda item: item.order)
    found.strength = max(found.strength, sureness(search, []))


def add_scoped(found: Answer, personal: Workspace, intent: Intent) -> None:
    """Under each capsule, those whose scopes hold its file."""
    for capsule in found.capsules:
        ids = scopes.on_files(personal.store, str(found.ws.checkout.root), [capsule.symbol.path])
        capsule.memories += (replace(it, via=BY_SCOPE) for it in recall(personal, ids, {}, intent).values())
        capsule.memories.sort(key=lambda item: item.order)
    attached = {item.memory.id for capsule in found.capsules for item in capsule.memories if not item.distance}
    found.memories = [item for item in found.memories if item.memory.id not in attached]
