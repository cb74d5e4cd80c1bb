"""Put a memory on scopes, in place of all its anchors and scopes. With or without `user`, it may change stores."""

from __future__ import annotations

from collections.abc import Sequence

from icn.errors import IcnError
from icn.knowledge.lifecycle import require_live
from icn.knowledge.scoping import scopings
from icn.store import erasing, log, shared
from icn.store.events import Authority, Event, Unanchoring
from icn.store.memories import Memory
from icn.workspace import Workspace


def rescope(ws: Workspace, memory: Memory, entries: Sequence[str], reason: str, authority: Authority) -> None:
    require_live(memory, "reanchored")
    event = Event(
        type="reanchor",
        authority=authority,
        reason=reason,
        unanchorings=[Unanchoring(memory_id=memory.id, anchor_id=anchor.anchor_id) for anchor in memory.anchors],
        scopings=scopings(ws, [memory.id], entries),
    )
    log.append(ws.store, event)


def move(source: Workspace, target: Workspace, memory: Memory, authority: Authority) -> None:
    """Its id, its texts and their history go along. What ties it to code stays behind."""
    require_live(memory, "reanchored")
    if memory.authority == "human" and authority != "human":
        raise IcnError(
            f"{memory.id} was written by a human, who alone decides whether it is personal. Nothing changed."
        )
    if memory.id in shared.memory_ids(source.store):
        raise IcnError(
            f"{memory.id} is shared in .icn/, so it cannot become personal. Nothing changed. Resolve it, and record "
            'it again with applies_to=["user"].'
        )
    with target.store.transaction():
        erasing.readmit(target.store, memory.id)
        for whole in log.read_events(source.store, [memory.id]):
            event = whole.about([memory.id])
            texts = event.model_dump(include={"id", "type", "at", "authority", "origin", "reason"})
            log.append(target.store, Event(**texts, memories=event.memories, corrections=event.corrections))
    erasing.erase(source.store, memory.id)
