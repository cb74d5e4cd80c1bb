"""The `memory` actions that change a memory. Each answers with how the memories read afterwards."""

from __future__ import annotations

from icn.code.model import Unresolved
from icn.errors import IcnError
from icn.knowledge import lifecycle, recording
from icn.knowledge.mentions import tests_named
from icn.recall.wording import memory_line
from icn.store import memories
from icn.store.memories import Memory
from icn.tools import shapes
from icn.tools.reply import Reply
from icn.tools.requests import MemoryRequest
from icn.tools.session import Call
from icn.tools.views import memory_json
from icn.trust.targets import find_target
from icn.workspace import Workspace


def verify(call: Call, request: MemoryRequest) -> Reply[shapes.Changed]:
    call.require_present()
    ws = call.open(wait=False)
    checked = _several(ws, request.memory_id)
    lifecycle.verify(ws, checked, request.reason, call.caller.authority)
    return _reply(call, ws, "Verified against the code as it is now:", [memory.id for memory in checked])


def resolve(call: Call, request: MemoryRequest) -> Reply[shapes.Changed]:
    ws = call.open(wait=False)
    done = _several(ws, request.memory_id)
    lifecycle.resolve(ws, done, request.reason, call.caller.authority)
    return _reply(call, ws, "No longer live, and kept as history:", [memory.id for memory in done])


def correct(call: Call, request: MemoryRequest) -> Reply[shapes.Changed]:
    ws = call.open(wait=False)
    memory = memories.get(ws.store, request.memory_id)
    body = request.body.strip() if request.severity else _body(request, "the whole corrected text")
    lifecycle.correct(ws, memory, body, request.severity, request.reason, call.caller.authority)
    return _reply(call, ws, "Corrected. The old text is in its history, and correcting does not verify:", [memory.id])


def supersede(call: Call, request: MemoryRequest) -> Reply[shapes.Changed]:
    ws = call.open(wait=False)
    old = memories.get(ws.store, request.memory_id)
    body = _body(request, "the claim that replaces it")
    new_id = lifecycle.supersede(ws, old, body, request.severity, request.reason, call.caller.authority)
    return _reply(call, ws, "The first supersedes the second; both are kept:", [new_id, old.id])


def guard(call: Call, request: MemoryRequest) -> Reply[shapes.Changed]:
    call.require_present()
    ws = call.open(wait=False)
    memory = memories.get(ws.store, request.memory_id)
    lifecycle.require_live(memory, "guarded")
    test = _test_memory(call, ws, _body(request, "a test's reference, or the id of a test_evidence memory"))
    lifecycle.guard(ws, memory, test, call.caller.authority)
    return _reply(call, ws, "The first is now guarded by the second:", [memory.id, test.id])


def reanchor(call: Call, request: MemoryRequest) -> Reply[shapes.Changed]:
    call.require_present()
    ws = call.open(wait=False)
    memory = memories.get(ws.store, request.memory_id)
    if not request.symbol:
        return _reply(call, ws, "Where the cascade finds it now (give symbol to pin it elsewhere):", [memory.id])
    target = find_target(ws.index, request.symbol)
    if isinstance(target, Unresolved):
        raise IcnError(str(target))
    lifecycle.pin(ws, memory, target, request.reason, call.caller.authority)
    title = 'Pinned. Unless it is ACTIVE, check that it holds there, then memory(action="verify"):'
    return _reply(call, ws, title, [memory.id])


def _several(ws: Workspace, ids: str) -> list[Memory]:
    found = [memories.get(ws.store, one) for one in ids.replace(",", " ").split() or [""]]
    return list({memory.id: memory for memory in found}.values())


def _body(request: MemoryRequest, meaning: str) -> str:
    if not request.body.strip():
        raise IcnError(f"{request.action} needs body: {meaning}. Nothing changed.")
    return request.body.strip()


def _test_memory(call: Call, ws: Workspace, given: str) -> Memory:
    if memories.ids_starting_with(ws.store, given):
        return memories.get(ws.store, given)
    tests = tests_named(ws.index, given)
    targets = [target for test in tests for target in test.targets]
    if not targets:
        why = next((str(test.unresolved) for test in tests), f"{given!r} names no test.")
        raise IcnError(f"{why} Give a test's reference, or the id of a test_evidence memory. Nothing changed.")
    draft = recording.Draft(given, "test_evidence", targets=targets, authority=call.caller.authority)
    return recording.record(ws, draft).memories[0]


def _reply(call: Call, ws: Workspace, title: str, ids: list[str]) -> Reply[shapes.Changed]:
    changed = memories.load(ws.store, ids)
    page = call.page()
    page.section(title, [*map(memory_line, changed)], noun="memories")
    return Reply({"memory": memory_json(changed[0]), "memories": [*map(memory_json, changed)]}, page.render())
