"""Read what ties a memory to others: asserted links, the summary that it was recorded under, and contracts.

Causality is only ever asserted. Two memories on the same code are never taken for cause and effect.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable
from typing import Literal, NamedTuple

from icn.db import among
from icn.store.connection import Store

ContractKind = Literal["PROVIDES_CONTRACT", "CONSUMES_CONTRACT", "MIRRORS", "RELATED_TO"]

_IDS = among(":ids")
_SEEN_FROM_TARGET = {"CAUSED_BY": "CAUSED", "GUARDED_BY": "GUARDS", "SUPERSEDES": "SUPERSEDED_BY"}
_MOST_FOLLOWED = 300


class LinkedMemory(NamedTuple):
    kind: str
    memory_id: str


class StoredContract(NamedTuple):
    memory_id: str
    repo: str
    entity: str
    kind: str
    is_live: bool


def exists(store: Store, source: str, kind: str, target: str) -> bool:
    query = "SELECT 1 FROM links WHERE source = :source AND kind = :kind AND target = :target"
    return store.value(query, source=source, kind=kind, target=target) is not None


def every(store: Store) -> list[tuple[str, str, str]]:
    """Kind, source and target. An end may be a memory that is not here, or empty."""
    return store.rows(
        "SELECT kind, source, target FROM links UNION SELECT 'RECORDED_UNDER', id, parent_id FROM memories"
    )


def connections(store: Store, memory_id: str) -> list[LinkedMemory]:
    """Every link that touches the memory, named from its side."""
    outgoing = store.rows("SELECT kind, target FROM links WHERE source = :id", id=memory_id)
    incoming = store.rows("SELECT kind, source FROM links WHERE target = :id", id=memory_id)
    family = store.rows(
        """SELECT 'RECORDED_UNDER', parent_id FROM memories WHERE id = :id AND parent_id != ''
           UNION ALL SELECT 'INCLUDES', id FROM memories WHERE parent_id = :id""",
        id=memory_id,
    )
    turned = [(_SEEN_FROM_TARGET.get(kind, kind), source) for kind, source in incoming]
    return [*map(LinkedMemory._make, (*outgoing, *turned, *family))]


def live_neighbours(store: Store, memory_id: str, most: int) -> list[LinkedMemory]:
    """Its causes and effects (CAUSED_BY), the claims recorded under it (INCLUDES), and its successors (SUPERSEDES)."""
    rows = store.run(
        """WITH near(other, link) AS (
               SELECT target, kind FROM links WHERE source = :id AND kind = 'CAUSED_BY'
               UNION SELECT source, kind FROM links WHERE target = :id AND kind IN ('CAUSED_BY', 'SUPERSEDES')
               UNION SELECT id, 'INCLUDES' FROM memories WHERE parent_id = :id)
           SELECT link, other FROM near CROSS JOIN memories ON id = other WHERE status = 'ACTIVE' LIMIT :most""",
        id=memory_id,
        most=most,
    )
    return [*map(LinkedMemory._make, rows)]


def guards(store: Store, ids: Iterable[str]) -> list[str]:
    """Ids of the test evidence that is linked to these memories, or was recorded under them."""
    return store.column(
        f"""SELECT target FROM links WHERE source {_IDS} AND kind = 'GUARDED_BY'
            UNION SELECT id FROM memories WHERE parent_id {_IDS} AND +kind = 'test_evidence'""",
        ids=ids,
    )


def guarded(store: Store, kinds: Iterable[str]) -> list[str]:
    """Ids of the memories that were given a guard, and of those of these kinds with test evidence under them."""
    return store.column(
        f"""SELECT source FROM links WHERE kind = 'GUARDED_BY'
            UNION SELECT rule.id FROM memories test CROSS JOIN memories rule ON rule.id = test.parent_id
            WHERE test.kind = 'test_evidence' AND +rule.kind {among(":kinds")}""",
        kinds=kinds,
    )


def causes(store: Store, ids: Iterable[str]) -> dict[str, list[str]]:
    """The direct ones, by the id of their effect."""
    found: dict[str, list[str]] = {}
    query = f"SELECT source, target FROM links WHERE source {_IDS} AND kind = 'CAUSED_BY'"
    for effect, cause in store.run(query, ids=ids):
        found.setdefault(effect, []).append(cause)
    return found


def follows_from(store: Store, effect: str, cause: str) -> bool:
    """Whether the one is the other, or was caused by it at any remove."""
    query = """WITH RECURSIVE causes(id) AS (
                   SELECT :effect UNION SELECT target FROM links JOIN causes ON source = id WHERE kind = 'CAUSED_BY')
               SELECT 1 FROM causes WHERE id = :cause"""
    return store.value(query, effect=effect, cause=cause) is not None


def leading_to(store: Store, ids: Collection[str]) -> set[str]:
    """These, their summaries, what they superseded or were caused by, and the claims recorded with such a cause."""
    found = store.column(
        f"""WITH RECURSIVE found(id) AS (
                SELECT value FROM json_each(:ids)
                UNION SELECT parent_id FROM memories JOIN found USING (id) WHERE parent_id != ''
                UNION SELECT target FROM links JOIN found ON source = id WHERE kind IN ('CAUSED_BY', 'SUPERSEDES')
                LIMIT {len(ids) + _MOST_FOLLOWED}) SELECT id FROM found""",
        ids=sorted(ids),
    )
    query = f"""SELECT id FROM memories WHERE parent_id IN
                (SELECT target FROM links WHERE source {_IDS} AND kind = 'CAUSED_BY') LIMIT {_MOST_FOLLOWED}"""
    return {*found, *store.column(query, ids=sorted(found))}


def following_from(store: Store, ids: Collection[str]) -> set[str]:
    """These, their summaries, and what any of those caused."""
    start = {*ids, *store.column(f"SELECT parent_id FROM memories WHERE id {_IDS}", ids=ids)}
    query = f"""WITH RECURSIVE found(id) AS (
                    SELECT value FROM json_each(:ids)
                    UNION SELECT source FROM links JOIN found ON target = id WHERE kind = 'CAUSED_BY'
                    LIMIT {len(start) + _MOST_FOLLOWED}) SELECT id FROM found"""
    return set(store.column(query, ids=sorted(start)))


def contracts(store: Store, ids: Iterable[str] | None = None) -> list[StoredContract]:
    """All, or those of these memories."""
    rows = store.run(
        f"""SELECT memory_id, repo, entity, c.kind, status = 'ACTIVE' FROM contracts c
            CROSS JOIN memories ON id = memory_id {"" if ids is None else f"WHERE memory_id {_IDS}"}""",
        ids=ids,
    )
    return [*map(StoredContract._make, rows)]
