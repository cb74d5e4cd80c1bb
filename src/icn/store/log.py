"""Append events to the log and project them, in one transaction.

Each event is applied at most once and each fact is idempotent, so an import can be repeated, and events can
arrive in any order or in overlapping parts. Nothing about an erased memory gets back in.
"""

from __future__ import annotations

import hashlib
import json
import sqlite3
from collections.abc import Iterable, Iterator
from dataclasses import asdict

from icn.code.words import split_words
from icn.db import transaction
from icn.knowledge.claims import claim_key
from icn.store.events import Correction, Event, NewMemory, form_id


def append(db: sqlite3.Connection, event: Event) -> set[str]:
    """Returns the memories about which the event was news. The rest of an event that came in part is added to it."""
    with transaction(db):
        memory_ids = {memory_id for memory_id in event.memory_ids if _is_news(db, event.id, memory_id)}
        if not memory_ids:
            return memory_ids
        event = event.about(memory_ids)
        earlier = db.execute("SELECT data FROM events WHERE id = ?", (event.id,)).fetchone()
        whole = Event.model_validate_json(earlier["data"]).joined(event) if earlier else event
        db.execute(
            """INSERT INTO events (id, type, at, authority, origin, data) VALUES (?, ?, ?, ?, ?, ?)
               ON CONFLICT (id) DO UPDATE SET data = excluded.data""",
            (event.id, event.type, event.at, event.authority, event.origin, serialise(whole)),
        )
        _project_texts(db, event)
        _project_anchors(db, event)
        _project_relations(db, event)
        for memory_id in {fact.memory_id for fact in (*event.memories, *event.corrections, *event.retirements)}:
            _settle(db, memory_id)
    return memory_ids


def read_events(db: sqlite3.Connection, memory_ids: Iterable[str] | None = None) -> Iterator[Event]:
    """The whole log, or the events that say something about these memories, in the order they were applied."""
    if memory_ids is None:
        rows = db.execute("SELECT data FROM events ORDER BY seq")
    else:
        rows = db.execute(
            """SELECT data FROM events WHERE id IN
               (SELECT event_id FROM history WHERE memory_id IN (SELECT value FROM json_each(?))) ORDER BY seq""",
            (json.dumps(list(memory_ids)),),
        )
    return (Event.model_validate_json(row["data"]) for row in rows.fetchall())


def serialise(event: Event) -> str:
    return event.model_dump_json(exclude={name for name, value in event if not value})


def _is_news(db: sqlite3.Connection, event_id: str, memory_id: str) -> bool:
    known = """SELECT 1 FROM history WHERE memory_id = :memory AND event_id = :event
               UNION ALL SELECT 1 FROM erased WHERE memory_id = :memory"""
    return db.execute(known, {"memory": memory_id, "event": event_id}).fetchone() is None


def _project_texts(db: sqlite3.Connection, event: Event) -> None:
    for memory in event.memories:
        added = db.execute(
            """INSERT OR IGNORE INTO memories VALUES
               (NULL, ?, ?, ?, ?, '', '', '', '', '', '', ?, '', ?, '')""",
            (memory.memory_id, event.id, memory.parent_id, memory.kind, event.at, json.dumps(memory.unresolved)),
        ).rowcount
        if added:  # a second "first version" must not be a way to rewrite a memory
            _add_version(db, event, memory)
        if memory.diff:
            db.execute(
                "INSERT OR IGNORE INTO attempts (memory_id, diff) VALUES (?, ?)", (memory.memory_id, memory.diff)
            )
    for correction in event.corrections:
        _add_version(db, event, correction)
    db.executemany(
        "INSERT OR IGNORE INTO retirements VALUES (?, ?)", [(fact.memory_id, fact.status) for fact in event.retirements]
    )
    db.executemany(
        "INSERT INTO history VALUES (?, ?, ?, ?, ?, ?, ?)",
        [
            (id_, event.id, event.type, event.at, event.authority, event.origin, event.reason)
            for id_ in event.memory_ids
        ],
    )


def _add_version(db: sqlite3.Connection, event: Event, text: NewMemory | Correction) -> None:
    digest = hashlib.sha256(json.dumps([text.title, text.body, text.severity]).encode()).hexdigest()[:16]
    db.execute(
        "INSERT OR IGNORE INTO versions VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        (text.memory_id, event.at, digest, text.title, text.body, text.severity, event.authority, event.origin),
    )


def _project_anchors(db: sqlite3.Connection, event: Event) -> None:
    # Keyed by what they hold, not by what the event calls them: a file from outside cannot swap a known snapshot.
    stored_ids = {key: form_id(snapshot) for key, snapshot in event.forms.items()}
    db.executemany(
        "INSERT OR IGNORE INTO forms VALUES (?, ?)",
        [(stored_ids[key], json.dumps(asdict(snapshot))) for key, snapshot in event.forms.items()],
    )
    db.executemany(
        "INSERT OR IGNORE INTO anchors (id, memory_id, event_id) VALUES (?, ?, ?)",
        [(fact.anchor_id, fact.memory_id, event.id) for fact in event.vouchings + event.unanchorings],
    )
    db.executemany(
        "INSERT OR IGNORE INTO vouchings (anchor_id, form_id, event_id, at) VALUES (?, ?, ?, ?)",
        [(fact.anchor_id, stored_ids[fact.form_id], event.id, event.at) for fact in event.vouchings],
    )
    for fact in event.unanchorings:
        db.execute("UPDATE anchors SET retired = 1 WHERE id = ?", (fact.anchor_id,))
        db.execute("DELETE FROM main.placements WHERE anchor_id = ?", (fact.anchor_id,))


def _project_relations(db: sqlite3.Connection, event: Event) -> None:
    db.executemany(
        "INSERT OR IGNORE INTO links VALUES (?, ?, ?)",
        [(fact.memory_id, fact.kind, fact.target) for fact in event.links],
    )
    db.executemany(
        "INSERT OR IGNORE INTO contracts VALUES (?, ?, ?, ?)",
        [(fact.memory_id, fact.repo, fact.entity, fact.kind) for fact in event.contracts],
    )


def _settle(db: sqlite3.Connection, memory_id: str) -> None:
    """Work out how a memory reads from all the facts about it, so that their order makes no difference."""
    memory = db.execute("SELECT seq, kind FROM memories WHERE id = ?", (memory_id,)).fetchone()
    if memory is None:
        return
    latest = db.execute(
        "SELECT * FROM versions WHERE memory_id = ? ORDER BY at DESC, digest DESC LIMIT 1", (memory_id,)
    ).fetchone()
    (status,) = db.execute("SELECT max(status) FROM retirements WHERE memory_id = ?", (memory_id,)).fetchone()
    db.execute(
        """UPDATE memories SET title = :title, body = :body, severity = :severity, authority = :authority,
           origin = :origin, updated_at = :at, status = :status, claim_key = :key WHERE id = :memory_id""",
        {**latest, "status": status or "ACTIVE", "key": claim_key(memory["kind"], latest["title"], latest["body"])},
    )
    db.execute("DELETE FROM memory_text WHERE rowid = ?", (memory["seq"],))
    db.execute(
        "INSERT INTO memory_text (rowid, title, body) VALUES (?, ?, ?)",
        (memory["seq"], split_words(latest["title"]), split_words(latest["body"])),
    )
