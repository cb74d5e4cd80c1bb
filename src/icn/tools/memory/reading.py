"""`memory` list and get."""

from __future__ import annotations

from itertools import islice

from icn.code.index import graph
from icn.code.model import Symbol
from icn.errors import IcnError
from icn.recall.claim_lines import diffs_behind
from icn.recall.wording import anchor_place, clip, counted, memory_line, one_line, some
from icn.store import activity, history, kinds, links, listing, memories
from icn.store.memories import Memory
from icn.tools.memory import shapes
from icn.tools.reply import Page, Reply
from icn.tools.requests import MemoryRequest
from icn.tools.session import Call
from icn.tools.views import memory_json, symbol_json, symbol_place
from icn.workspace import Workspace

_MOST_LISTED = 1000
_MOST_OF_EACH = 20  # anchors, links and past events in the text of `get`
_MOST_IMPACTED = 5
_DIFF_LINES, _DIFF_WIDTH = 120, 200
_MOST_IN_JSON = 200
_BODY_CHARACTERS = 28_000  # a page of a long document, which leaves room for the rest of the reply


def list_memories(call: Call, request: MemoryRequest) -> Reply[shapes.Listing]:
    ws = call.open(wait=False)
    wanted = listing.Filter(_kinds(request.kind), request.status, request.anchor_status.split(), request.query)
    found: list[Memory] = []
    total = 0
    for holder in reversed(call.with_personal(ws)):  # the few personal ones first
        room = min(request.limit, _MOST_LISTED) - len(found)
        more, count = listing.select(holder.store, wanted, room, max(request.offset - total, 0))
        found, total = found + more, total + count
    page = call.page()
    page.line(counted(total, "memory", "memories") + (f", from number {request.offset + 1}" if request.offset else ""))
    page.section(
        "",
        [*map(memory_line, found)],
        noun="memories",
        more="raise offset by the number shown, or filter by kind, status, anchor_status or query",
        total=total - request.offset,
    )
    data: shapes.Listing = {
        "memories": [*map(memory_json, found)],
        "total": total,
        "limit": request.limit,
        "offset": request.offset,
    }
    return Reply(data, page.render())


def get(call: Call, request: MemoryRequest) -> Reply[shapes.Got]:
    ws = call.holder_of(call.open(wait=False), request.memory_id)
    memory = memories.get(ws.store, request.memory_id)
    activity.note_use(ws.store, [memory.id], activity.OPENED)
    events = [_event_json(entry, memory) for entry in history.of_memory(ws.store, memory.id)]
    connections = links.connections(ws.store, memory.id)[:_MOST_IN_JSON]
    others = {other.id: other for other in memories.load(ws.store, [link.memory_id for link in connections])}
    linked = [(link.kind, others[link.memory_id]) for link in connections if link.memory_id in others]
    contracts, impacted = links.contracts(ws.store, [memory.id]), _impacted(ws, memory)
    diff = memories.discarded_diff(ws.store, memory.id)
    changes = list(islice(diffs_behind(ws, memory, _DIFF_LINES), _MOST_OF_EACH))

    page = call.page()
    page.line(memory_line(memory, place=False, context=True))
    _add_body(page, memory, request.offset)
    anchors = [f"- {at.status} {anchor_place(at)}" + (f": {at.reason}" if at.reason else "") for at in memory.anchors]
    anchors += [f"- its dependency {anchor_place(at)}: {at.reason}" for at in memory.changed_dependencies]
    anchors += [f"- did not resolve when recorded: {one_line(reference)}" for reference in memory.unresolved]
    page.section(
        "Scopes:", [f"- {entry}" for entry in memory.applies_to], noun="scopes", limit=_MOST_OF_EACH, priority=2
    )
    page.section("Anchors:", anchors, noun="anchors", more='format="json"', limit=_MOST_OF_EACH, priority=2)
    changed = [clip(line, _DIFF_WIDTH) for at, text in changes for line in (anchor_place(at), *text.splitlines())]
    page.section(
        "Changed since it was recorded or verified:",
        changed,
        noun="lines of changes",
        more='format="json"',
        limit=_DIFF_LINES,
        priority=1,
    )
    link_lines = [f"- {kind} {memory_line(other, place=False)}" for kind, other in linked]
    link_lines += [f"- {it.kind} {one_line(it.repo)} {one_line(it.entity)}" for it in contracts]
    link_lines += [f"- IMPACTS {some(map(symbol_place, impacted), _MOST_IMPACTED)}"] * bool(impacted)
    page.section("Links:", link_lines, noun="links", more='format="json"', limit=_MOST_OF_EACH, priority=1)
    past = [*map(_history_line, reversed(events))]
    page.section("History:", past, noun="earlier events", more='format="json"', limit=_MOST_OF_EACH)
    page.section(
        "Discarded diff:", diff.splitlines(), noun="diff lines", more='format="json"', limit=_DIFF_LINES, priority=-1
    )
    detail: shapes.Detail = {
        **memory_json(memory),
        "body": memory.body,
        "history": events[-_MOST_IN_JSON:],
        "links": [
            *(shapes.MemoryLink(kind=kind, memory_id=other.id, title=other.title) for kind, other in linked),
            *(shapes.ContractLink(kind=it.kind, repo=it.repo, entity=it.entity) for it in contracts),
            *(shapes.CallerLink({"kind": "IMPACTS", **symbol_json(symbol)}) for symbol in impacted[:_MOST_IN_JSON]),
        ],
        "unresolved": memory.unresolved,
        "changes": [{"path": at.path, "symbol": at.symbol or None, "diff": text} for at, text in changes],
    }
    return Reply({"memory": shapes.AttemptDetail({**detail, "diff": diff}) if diff else detail}, page.render())


def _kinds(given: str) -> list[str]:
    spelt = given.strip().lower().replace("-", "_")
    kind = (kinds.KIND_OF_FIELD | kinds.KIND_ALIASES).get(spelt, spelt)
    if kind and kind not in kinds.KINDS:
        raise IcnError(f"Unknown kind {clip(given, 60)!r}. Known: {', '.join(kinds.KINDS)}.")
    return [kind] if kind else []


def _add_body(page: Page, memory: Memory, offset: int) -> None:
    if memory.body == memory.title:
        return
    end = offset + _BODY_CHARACTERS
    page.line(memory.body[offset:end], priority=50)
    if end < len(memory.body):
        page.line(f"[{len(memory.body) - end:,} more characters: get it again with offset={end}]")


def _event_json(entry: history.Entry, memory: Memory) -> shapes.Event:
    """An event that gave the memory a text carries that text."""
    is_outdated = bool(entry.body) and entry.body != memory.body
    event: shapes.Event = {"type": entry.type, "at": entry.at, "authority": entry.authority, "outdated": is_outdated}
    for key in ("origin", "reason", "title", "body"):
        if value := getattr(entry, key):
            event[key] = value
    return event


def _history_line(entry: shapes.Event) -> str:
    line = f"- {entry['at'][:10]} {entry['type']} by {entry['authority']}"
    line += f" from {one_line(entry['origin'], 80)}" if "origin" in entry else ""
    line += f": {one_line(entry['reason'])}" if "reason" in entry else ""
    return line + (f" (it then said: {one_line(entry['body'])})" if entry["outdated"] else "")


def _impacted(ws: Workspace, memory: Memory) -> list[Symbol]:
    """A rule binds the direct callers of its symbols. Derived now, so that it is never out of date."""
    if not memory.is_rule or not ws.index.ready:
        return []
    held = [anchor for anchor in memory.anchors if anchor.symbol and anchor.status != "ORPHANED"]
    symbols = (
        symbol
        for anchor in held
        for symbol in graph.symbols_in(ws.index, anchor.path)
        if (symbol.name, symbol.line) == (anchor.symbol, anchor.line)
    )
    callers = {caller.symbol for symbol in symbols for caller in graph.callers(ws.index, symbol) if caller.certain}
    return sorted(callers, key=lambda caller: (caller.is_test, caller.path, caller.line))
