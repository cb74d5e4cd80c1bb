"""Append events to the log and project them, in one transaction.

Each event is applied at most once and each fact is idempotent, so an import can be repeated, and events can
arrive in any order or in overlapping parts. Nothing about an erased memory gets back in.
The log also holds what only a later ICN understands, and `readers` has it projected once that ICN is running.
"""

from __future__ import annotations

import hashlib
import json
from collections.abc import Collection, Iterable, Iterator, Sequence

from icn.anchors.model import CodeSnapshot
from icn.code.words import split_words
from icn.db import among
from icn.store import checks, history, scopes, shared, vouchings
from icn.store.compatibility import completed, fits_first_format
from icn.store.connection import Store
from icn.store.events import Correction, Event, NewMemory, dependency_id, form_id
from icn.store.placements import NO_MEMORY

_JUDGE_AGAIN = "UPDATE judged_checkouts SET vouching_seq = 0, revision = revision + 1"


def append(store: Store, event: Event) -> set[str]:
    """Returns the memories about which the event was news. The rest of an event that came in part is added to it."""
    with store.transaction():
        memory_ids = {id_ for id_ in event.memory_ids if not history.is_applied(store, event.id, id_)}
        if not memory_ids:
            return memory_ids
        event = event.about(memory_ids)
        earlier = _stored(store, event.id)
        _save(store, earlier.joined(event) if earlier else event)
        _project(store, event)
    return memory_ids


def take_in(store: Store, event: Event) -> set[str]:
    """As `append`, for an event from outside, of which an earlier copy may have come with less in it."""
    with store.transaction():
        stored, news = _stored(store, event.id), set[str]()
        if stored and stored.authority in ("imported", "harvested"):
            whole = completed(stored, event.about(stored.memory_ids))
            if whole.to_data() != stored.to_data():
                news = {id_ for id_ in stored.memory_ids if whole.about({id_}) != stored.about({id_})}
                # Left beside its fuller self, a snapshot that lacks a field would still match.
                for anchor_id, snapshot_id in _vouched(stored) - _vouched(whole):
                    query = "DELETE FROM vouchings WHERE anchor_id = :anchor AND form_id = :form AND at = :at"
                    store.run(query, anchor=anchor_id, form=snapshot_id, at=stored.at)
                _save(store, whole)
                _project(store, whole)
        return news | append(store, event)


def project_again(store: Store) -> None:
    """What an earlier reader may have kept without understanding it. Call it in a transaction."""
    later = [data for data in store.column("SELECT data FROM events") if not fits_first_format(json.loads(data))]
    for data in later:
        _project(store, Event.model_validate_json(data))
    if later:
        store.run(_JUDGE_AGAIN)


def retire_again(store: Store, memory_ids: Collection[str]) -> None:
    """After a file about these memories has joined or left `shared.unmerged`. Call it in a transaction."""
    store.run(f"DELETE FROM retirements WHERE memory_id {among(':ids')}", ids=memory_ids)
    for event in read_events(store, memory_ids):
        _project_retirements(store, event)
    for memory_id in memory_ids:
        _settle(store, memory_id)


def read_events(store: Store, memory_ids: Iterable[str] | None = None) -> Iterator[Event]:
    """The whole log, or the events that say something about these memories, in the order they were applied."""
    where = "" if memory_ids is None else f"WHERE id IN (SELECT event_id FROM history WHERE memory_id {among(':ids')})"
    return map(Event.model_validate_json, store.column(f"SELECT data FROM events {where} ORDER BY seq", ids=memory_ids))


def latest_seq(store: Store) -> int:
    return store.value("SELECT max(seq) FROM events") or 0


def authored_since(store: Store, seq: int) -> dict[int, Event]:
    """The later events by an agent or a human, by `seq` and in that order."""
    query = "SELECT seq, data FROM events WHERE seq > :seq AND authority IN ('agent', 'human') ORDER BY seq"
    return {seq: Event.model_validate_json(data) for seq, data in store.rows(query, seq=seq)}


def serialise(event: Event) -> str:
    return event.model_dump_json(exclude={name for name in Event.model_fields if not getattr(event, name)})


def claim_key(kind: str, title: str, body: str) -> str:
    """Equal for claims that differ only in letter case, spacing or a closing full stop."""
    parts = (" ".join(part.casefold().split()).rstrip(".") for part in (kind, title, body))
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()[:20]


def project_dependencies(
    store: Store, memory_id: str, anchor_id: str, at: str, content: str, snapshots: Sequence[CodeSnapshot]
) -> None:
    """Those of the vouching at this time, for the code with this fingerprint."""
    by_id = {dependency_id(snapshot): snapshot for snapshot in snapshots}
    for id_, snapshot in by_id.items():
        known = vouchings.of_anchors(store, [id_])
        if not known or (snapshot.source and not any(it.snapshot.source for it in known)):  # an export has none
            store.insert("anchors", [(id_, NO_MEMORY, "", 0)])
            store.insert("forms", [(form_id(snapshot), snapshot.to_json())])
            store.insert("vouchings", [(None, id_, form_id(snapshot), "", at)])
    store.insert("dependencies", [(memory_id, anchor_id, at, id_, content) for id_ in by_id or [""]])


def _stored(store: Store, event_id: str) -> Event | None:
    data = store.value("SELECT data FROM events WHERE id = :id", id=event_id)
    return Event.model_validate_json(data) if data else None


def _save(store: Store, event: Event) -> None:
    store.connection.execute(
        """INSERT INTO events (id, type, at, authority, origin, data) VALUES (?, ?, ?, ?, ?, ?)
           ON CONFLICT (id) DO UPDATE SET data = excluded.data""",
        (event.id, event.type, event.at, event.authority, event.origin, serialise(event)),
    )


def _vouched(event: Event) -> set[tuple[str, str]]:
    return {(fact.anchor_id, form_id(event.forms[fact.form_id])) for fact in event.vouchings}


def _project(store: Store, event: Event) -> None:
    """An event may be projected again, so doing it twice must change nothing."""
    _project_texts(store, event)
    _project_retirements(store, event)
    _project_anchors(store, event)
    _project_leanings(store, event)
    _project_scopes(store, event)
    checks.project(store, event)
    store.insert("links", [(fact.memory_id, fact.kind, fact.target) for fact in event.links])
    store.insert("contracts", [(fact.memory_id, fact.repo, fact.entity, fact.kind) for fact in event.contracts])
    for memory_id in {fact.memory_id for fact in (*event.memories, *event.corrections, *event.retirements)}:
        _settle(store, memory_id)


def _project_texts(store: Store, event: Event) -> None:
    for memory in event.memories:
        added = store.connection.execute(
            "INSERT OR IGNORE INTO main.memories VALUES (NULL, ?, ?, ?, ?, '', '', '', '', '', '', ?, '', ?, '')",
            (memory.memory_id, event.id, memory.parent_id, memory.kind, event.at, json.dumps(memory.unresolved)),
        ).rowcount
        if added:  # a second "first version" must not be a way to rewrite a memory
            _add_version(store, event, memory)
    for correction in event.corrections:
        _add_version(store, event, correction)
        if correction.outdates:
            store.run(_JUDGE_AGAIN)
    store.insert("attempts", [(memory.memory_id, memory.diff) for memory in event.memories if memory.diff])
    entry = (event.id, event.type, event.at, event.authority, event.origin, event.reason)
    store.insert("history", [(memory_id, *entry) for memory_id in event.memory_ids])


def _project_retirements(store: Store, event: Event) -> None:
    if event.retirements and all(it.event_id != event.id for it in shared.unmerged(store).values()):
        store.insert("retirements", [(fact.memory_id, fact.status) for fact in event.retirements])


def _add_version(store: Store, event: Event, text: NewMemory | Correction) -> None:
    said = (text.title, text.body, text.severity)
    digest = hashlib.sha256(json.dumps(said).encode()).hexdigest()[:16]
    store.insert("versions", [(text.memory_id, event.at, digest, *said, event.authority, event.origin)])


def _project_anchors(store: Store, event: Event) -> None:
    # Keyed by what they hold, not by what the event calls them: a file from outside cannot swap a known snapshot.
    stored_ids = {it.form_id: form_id(event.forms[it.form_id]) for it in event.vouchings}
    store.insert("forms", [(stored_id, event.forms[key].to_json()) for key, stored_id in stored_ids.items()])
    store.insert("anchors", [(it.anchor_id, it.memory_id, event.id, 0) for it in event.vouchings + event.unanchorings])
    store.insert(
        "vouchings", [(None, it.anchor_id, stored_ids[it.form_id], event.id, event.at) for it in event.vouchings]
    )
    for fact in event.unanchorings:
        store.run("UPDATE anchors SET retired = 1 WHERE id = :id", id=fact.anchor_id)
        store.run("DELETE FROM main.placements WHERE anchor_id = :id", id=fact.anchor_id)


def _project_scopes(store: Store, event: Event) -> None:
    for fact in event.scopings:
        order = f"{event.at} {event.id}"
        if order > (store.value("SELECT latest FROM scopings WHERE memory_id = :id", id=fact.memory_id) or ""):
            row = (fact.memory_id, order, json.dumps(fact.applies_to), json.dumps(fact.versions), fact.commit)
            store.insert("scopings", [row], replacing=True)
            store.run("DELETE FROM scopes_here WHERE memory_id = :id", id=fact.memory_id)
        scopes.add_keys(store, fact.memory_id, fact.applies_to)


def _project_leanings(store: Store, event: Event) -> None:
    keys: dict[str, list[str]] = {}
    for fact in event.dependencies:
        keys.setdefault(fact.anchor_id, []).append(fact.form_id)
    for it in event.vouchings:
        if it.anchor_id in keys:
            snapshots = [event.forms[key] for key in keys[it.anchor_id] if key]
            content = event.forms[it.form_id].content
            project_dependencies(store, it.memory_id, it.anchor_id, event.at, content, snapshots)


def _settle(store: Store, memory_id: str) -> None:
    """Work out how a memory reads from all the facts about it, so that their order makes no difference."""
    for seq, kind, title, body, *rest in store.rows(
        """SELECT m.seq, m.kind, v.title, v.body, v.severity, v.authority, v.origin, v.at,
                  coalesce((SELECT max(status) FROM retirements WHERE memory_id = m.id), 'ACTIVE')
           FROM memories m JOIN versions v ON v.memory_id = m.id WHERE m.id = :id
           ORDER BY v.at DESC, v.digest DESC LIMIT 1""",
        id=memory_id,
    ):
        store.connection.execute(
            """UPDATE main.memories SET title = ?, body = ?, severity = ?, authority = ?, origin = ?, updated_at = ?,
               status = ?, claim_key = ? WHERE seq = ?""",
            (title, body, *rest, claim_key(kind, title, body), seq),
        )
        store.run("DELETE FROM memory_text WHERE rowid = :seq", seq=seq)
        store.insert("memory_text (rowid, title, body)", [(seq, split_words(title), split_words(body))])
