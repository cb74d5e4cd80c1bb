"""Read what has happened to memories, from the log's projections and so without parsing an event."""

from __future__ import annotations

from icn.records import NamedTuple

TYPE_CHECKING = False
if TYPE_CHECKING:
    from icn.store.connection import Store


class Entry(NamedTuple):
    type: str
    at: str
    authority: str
    origin: str
    reason: str
    title: str | None  # with the body, if the event gave the memory a text
    body: str | None


def of_memory(store: Store, memory_id: str) -> list[Entry]:
    """Oldest first."""
    rows = store.run(
        """SELECT h.type, h.at, h.authority, h.origin, h.reason, v.title, v.body FROM history h
           LEFT JOIN versions v ON v.memory_id = h.memory_id AND v.at = h.at WHERE h.memory_id = :id
           ORDER BY h.at, h.event_id""",
        id=memory_id,
    )
    return [*map(Entry._make, rows)]


def texts(store: Store, memory_id: str) -> list[tuple[str, str]]:
    """Each title and body that it has had."""
    return store.rows("SELECT title, body FROM versions WHERE memory_id = :id", id=memory_id)


def is_applied(store: Store, event_id: str, memory_id: str) -> bool:
    """Whether what the event says about the memory has been taken in, or never will be as it is erased."""
    query = """SELECT 1 FROM history WHERE memory_id = :memory AND event_id = :event
               UNION ALL SELECT 1 FROM erased WHERE memory_id = :memory"""
    return store.value(query, memory=memory_id, event=event_id) is not None


def known_ids(store: Store) -> set[str]:
    """Of the memories that are here or were erased."""
    return set(store.column("SELECT id FROM memories UNION SELECT memory_id FROM erased"))


def version(store: Store) -> str:
    """Changes whenever any memory does. A `seq` will not do: that of an erased event is given out again."""
    latest = store.value("SELECT id || ':' || length(data) FROM events ORDER BY seq DESC LIMIT 1")
    return f"{latest}:{store.value('SELECT count(*) FROM history')}:{store.value('SELECT count(*) FROM erased')}"


def recorded_since(store: Store, at: str) -> bool:
    """By an agent or a human."""
    query = "SELECT 1 FROM events WHERE type = 'record' AND authority IN ('agent', 'human') AND at >= :at"
    return store.value(query, at=at) is not None
