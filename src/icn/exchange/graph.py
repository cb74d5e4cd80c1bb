"""Build the graph that every export and the explorer are made from. docs/formats.md has the format.

It is the one way out, so it is where source code, diffs and this machine's paths are left behind.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import Any

from icn import git
from icn.exchange import formats
from icn.exchange.code_graph import CodeGraph
from icn.exchange.formats import Json
from icn.exchange.graph_format import (
    AnchorEntry,
    CheckEntry,
    ContractEntry,
    Edge,
    Graph,
    HistoryStep,
    MemoryNode,
    Repository,
)
from icn.knowledge.scoping import dead_scopes
from icn.store import links, log, memories
from icn.store.checks import Check
from icn.store.events import PAST_TENSE, Event
from icn.store.memories import Memory
from icn.store.placements import Placement
from icn.workspace import Workspace


def build(ws: Workspace, only: Collection[str] | None = None, *, include_deleted: bool = False) -> Graph:
    """With `only`, it says nothing about any other memory."""
    return on_code(ws, CodeGraph(ws, include_deleted=include_deleted), only)


def on_code(ws: Workspace, code: CodeGraph, only: Collection[str] | None = None) -> Graph:
    """The code's nodes and edges come first, so that a reader who has them can take the rest."""
    ids = [id_ for id_ in memories.all_ids(ws.store) if only is None or id_ in only]
    known = {memory.id: memory for memory in memories.load(ws.store, ids)}
    events = [event if only is None else event.about(only) for event in log.read_events(ws.store, only)]
    histories = _histories(events, known)
    dead = dead_scopes(ws)
    nodes = {id_: _node(memory, code, known, histories[id_], dead.get(id_, [])) for id_, memory in known.items()}
    for it in links.contracts(ws.store, known):
        nodes[it.memory_id]["contracts"].append(ContractEntry(repo=it.repo, entity=it.entity, kind=it.kind))
    places = {anchor.anchor_id: anchor for memory in known.values() for anchor in memory.anchors}
    portable = [_portable(event, places) for event in events]
    edges = [*_edges_to_code(known, code), *_links(ws, known)]
    checkout = ws.checkout
    return {
        **formats.header(formats.GRAPH, portable),
        "repository": _repository(ws, code.nodes[0]["name"], known.values()),
        "nodes": [*code.nodes, *formats.without_machine_paths([*nodes.values()], checkout.root)],
        "edges": code.edges + edges,
        "events": formats.without_machine_paths(portable, checkout.root),
    }


def _repository(ws: Workspace, name: str, known: Collection[Memory]) -> Repository:
    checkout = ws.checkout
    repository = Repository(name=name, branch=checkout.branch, commit=checkout.head or "")
    judged = {it.path for memory in known for it in (*memory.anchors, *memory.changed_dependencies)}
    if judged and checkout.head and checkout.reachable and judged.intersection(git.uncommitted_paths(checkout.root)):
        repository["edited"] = True
    return repository


def _still_missing(memory: Memory) -> list[str]:
    """The references that named no code at first, less those that it has been anchored to since."""
    places = [f"/{it.path}::{it.symbol}" if it.symbol else f"/{it.path}" for it in memory.anchors]
    endings = {it: tuple(start + it.removesuffix("()") for start in ("/", "::", ".")) for it in memory.unresolved}
    return [it for it in memory.unresolved if not any(place.endswith(endings[it]) for place in places)]


def _node(
    memory: Memory, code: CodeGraph, known: dict[str, Memory], history: list[HistoryStep], dead: list[str]
) -> MemoryNode:
    return {
        "id": memory.id,
        "type": "memory",
        "name": memory.title,
        "kind": memory.kind,
        "body": memory.body,
        "severity": memory.severity,
        "status": memory.status,
        "anchor_status": memory.anchor_status,
        "authority": memory.authority,
        "origin": memory.origin,
        "created_at": memory.created_at,
        "context": memory.context if memory.parent_id in known else "",
        "unresolved": _still_missing(memory),
        "anchors": [_anchor(anchor, code) for anchor in memory.anchors],
        "applies_to": list(memory.applies_to),
        "dead_scopes": dead,
        "changed_packages": [
            {"package": name, "recorded": then, "now": now} for name, then, now in memory.changed_packages
        ],
        "changed_dependencies": [{"path": it.path, "symbol": it.symbol} for it in memory.changed_dependencies],
        "check": _check(memory.check) if memory.check else None,
        "history": history,
        "contracts": [],
    }


def _check(check: Check) -> CheckEntry:
    return {
        "forbid": check.forbid,
        "require": check.require,
        "status": check.status,
        "reason": check.reason,
        "violations": [f"{path}:{line}" for path, line in check.violations],
    }


def _anchor(anchor: Placement, code: CodeGraph) -> AnchorEntry:
    return {
        "id": anchor.anchor_id,
        "node": code.node_of(anchor),
        "path": anchor.path,
        "symbol": anchor.symbol,
        "line": anchor.line,
        "end_line": anchor.end_line,
        "status": anchor.status,
        "confidence": anchor.confidence,
        "reason": anchor.reason,
    }


def _edges_to_code(known: dict[str, Memory], code: CodeGraph) -> Iterator[Edge]:
    for memory in known.values():
        targets = dict.fromkeys(filter(None, map(code.node_of, memory.anchors)))
        yield from (Edge(kind="ANCHORED_TO", source=memory.id, target=target) for target in targets)
        if memory.is_rule and memory.is_live:
            callers = dict.fromkeys(caller for target in targets for caller in code.callers[target])
            yield from (
                Edge(kind="IMPACTS", source=memory.id, target=caller) for caller in callers if caller not in targets
            )


def _links(ws: Workspace, known: dict[str, Memory]) -> Iterator[Edge]:
    for kind, source, target in links.every(ws.store):
        if source in known and target in known:
            yield Edge(kind=kind, source=source, target=target)


def _histories(events: list[Event], known: dict[str, Memory]) -> dict[str, list[HistoryStep]]:
    """Each step has its reason, and the text that it gave the memory if that has been corrected since."""
    histories = defaultdict(list)
    for event in sorted(events, key=lambda event: event.at):
        texts = {fact.memory_id: fact.body for fact in formats.versions_in(event)}
        created = {fact.memory_id for fact in event.memories}
        for memory_id in event.memory_ids & known.keys():
            earlier = texts.get(memory_id) not in (None, known[memory_id].body)
            text = "\n".join(filter(None, [event.reason, f"It then read: {texts[memory_id]}" if earlier else ""]))
            what = "recorded" if memory_id in created else PAST_TENSE[event.type]
            step = HistoryStep(at=event.at, what=what, authority=event.authority, origin=event.origin, text=text)
            histories[memory_id].append(step)
    return {memory_id: steps if len(steps) > 1 else [] for memory_id, steps in histories.items()}


def _portable(event: Event, places: dict[str, Placement]) -> Json:
    """Without source and diffs. A reader then cannot follow every move, so each anchor names where its code is now."""
    portable = event.model_copy(update={"vouchings": [], "forms": dict(event.forms)})
    for vouching in event.vouchings:
        snapshot = replace(event.forms[vouching.form_id], source="")
        if now := places.get(vouching.anchor_id):
            snapshot = replace(snapshot, path=now.path, symbol=now.symbol, line=now.line, end_line=now.end_line)
        portable.vouchings.append(portable.vouching_for(vouching, snapshot))
    data: Json = _without_code(portable.about(portable.memory_ids).to_data())
    return data


def _without_code(data: Any) -> Any:
    """Only fields of these two names may hold code, so none leaves in a later ICN's facts either."""
    if isinstance(data, dict):
        return {name: _without_code(value) for name, value in data.items() if name not in ("source", "diff")}
    return [_without_code(item) for item in data] if isinstance(data, list) else data
