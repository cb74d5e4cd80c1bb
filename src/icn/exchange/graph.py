"""Build the graph that every export and the explorer are made from. docs/sharing.md has the format.

It is the one way out, so it is where source code, diffs and this machine's paths are left behind.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import replace

from icn.exchange import formats
from icn.exchange.code_graph import CodeGraph, edge
from icn.exchange.formats import Json
from icn.store import log, memories
from icn.store.events import PAST_TENSE, Event
from icn.store.memories import Memory, Placement
from icn.workspace import Workspace


def build(ws: Workspace, only: Collection[str] | None = None, *, include_deleted: bool = False) -> Json:
    """With `only`, it says nothing about any other memory."""
    ids = [row[0] for row in ws.db.execute("SELECT id FROM memories ORDER BY created_at, seq")]
    known = {memory.id: memory for memory in memories.load(ws, ids if only is None else [i for i in ids if i in only])}
    events = [event if only is None else event.about(only) for event in log.read_events(ws.db, only)]
    code, histories = CodeGraph(ws, include_deleted=include_deleted), _histories(events, known)
    nodes = [_node(memory, code, known) | {"history": histories[memory.id]} for memory in known.values()]
    for node in nodes:
        contracts = ws.db.execute("SELECT repo, entity, kind FROM contracts WHERE memory_id = ?", (node["id"],))
        node["contracts"] = [dict(row) for row in contracts]
    places = {anchor.anchor_id: anchor for memory in known.values() for anchor in memory.anchors}
    portable = [formats.event_data(_portable(event, places)) for event in events]
    edges = [*_edges_to_code(known, code), *_links(ws, known)]
    checkout = ws.checkout
    return formats.header(formats.GRAPH) | {
        "repository": {"name": code.nodes[0]["name"], "branch": checkout.branch, "commit": checkout.head or ""},
        "nodes": code.nodes + formats.without_machine_paths(nodes, checkout.root),
        "edges": code.edges + edges,
        "events": formats.without_machine_paths(portable, checkout.root),
    }


def _node(memory: Memory, code: CodeGraph, known: dict[str, Memory]) -> Json:
    same_fields = ("kind", "body", "severity", "status", "anchor_status", "authority", "origin", "created_at")
    anchor_fields = ("path", "symbol", "line", "end_line", "status", "confidence", "reason")
    return {
        "id": memory.id,
        "type": "memory",
        "name": memory.title,
        **{name: getattr(memory, name) for name in same_fields},
        "context": memory.context if memory.parent_id in known else "",
        "unresolved": list(memory.unresolved),
        "anchors": [
            {"id": anchor.anchor_id, "node": code.node_of(anchor)}
            | {name: getattr(anchor, name) for name in anchor_fields}
            for anchor in memory.anchors
        ],
    }


def _edges_to_code(known: dict[str, Memory], code: CodeGraph) -> Iterator[Json]:
    for memory in known.values():
        targets = dict.fromkeys(filter(None, map(code.node_of, memory.anchors)))
        yield from (edge("ANCHORED_TO", memory.id, target) for target in targets)
        if memory.is_rule and memory.is_live:
            callers = dict.fromkeys(caller for target in targets for caller in code.callers[target])
            yield from (edge("IMPACTS", memory.id, caller) for caller in callers if caller not in targets)


def _links(ws: Workspace, known: dict[str, Memory]) -> Iterator[Json]:
    rows = ws.db.execute(
        "SELECT kind, source, target FROM links UNION SELECT 'RECORDED_UNDER', id, parent_id FROM memories"
    )
    return (edge(kind, source, target) for kind, source, target in rows if source in known and target in known)


def _histories(events: list[Event], known: dict[str, Memory]) -> dict[str, list[Json]]:
    """Each step has its reason, and the text that it gave the memory if that has been corrected since."""
    histories = defaultdict(list)
    for event in sorted(events, key=lambda event: event.at):
        texts = {fact.memory_id: fact.body for fact in formats.versions_in(event)}
        created = {fact.memory_id for fact in event.memories}
        for memory_id in event.memory_ids & known.keys():
            earlier = texts.get(memory_id) not in (None, known[memory_id].body)
            text = "\n".join(filter(None, [event.reason, f"It then read: {texts[memory_id]}" if earlier else ""]))
            what = "recorded" if memory_id in created else PAST_TENSE[event.type]
            histories[memory_id].append({"at": event.at, "what": what, "text": text})
    return {memory_id: steps if len(steps) > 1 else [] for memory_id, steps in histories.items()}


def _portable(event: Event, places: dict[str, Placement]) -> Event:
    """Without source and diffs. A reader then cannot follow a move, so each anchor names where its code is now."""
    bare = [memory.model_copy(update={"diff": ""}) for memory in event.memories]
    portable = event.model_copy(update={"memories": bare, "vouchings": [], "forms": {}})
    for vouching in event.vouchings:
        snapshot = replace(event.forms[vouching.form_id], source="")
        if now := places.get(vouching.anchor_id):
            snapshot = replace(snapshot, path=now.path, symbol=now.symbol, line=now.line, end_line=now.end_line)
        portable.vouch(vouching.memory_id, snapshot, vouching.anchor_id)
    return portable
