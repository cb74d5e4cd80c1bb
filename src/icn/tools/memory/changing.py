"""The `memory` actions that change a memory. Each answers with how the memories read afterwards."""

from __future__ import annotations

from collections.abc import Callable

from icn.code.model import Unresolved
from icn.errors import IcnError
from icn.knowledge import lifecycle, recording, rescoping, scoping
from icn.knowledge.mentions import tests_named
from icn.recall.wording import check_outcome, memory_line
from icn.store import memories
from icn.store.memories import Memory
from icn.tools.memory import shapes
from icn.tools.reply import Reply
from icn.tools.requests import MemoryRequest
from icn.tools.session import Call
from icn.tools.views import memory_json
from icn.trust.targets import find_target
from icn.workspace import Workspace


def verify(call: Call, request: MemoryRequest) -> Reply[shapes.Changed]:
    call.require_present()
    ws = call.open(wait=False)
    checked = _several(call, ws, request.memory_id)
    for holder, held in checked.items():
        lifecycle.verify(holder, held, request.reason, call.caller.authority)
    ids = [memory.id for held in checked.values() for memory in held]
    return _reply(call, ws, "Verified against the code as it is now:", ids, _with_outcome)


def _with_outcome(memory: Memory) -> str:
    return memory_line(memory) + (f"\n  {check_outcome(memory.check)}" if memory.check else "")


def resolve(call: Call, request: MemoryRequest) -> Reply[shapes.Changed]:
    ws = call.open(wait=False)
    done = _several(call, ws, request.memory_id)
    for holder, held in done.items():
        lifecycle.resolve(holder, held, request.reason, call.caller.authority)
    return _reply(call, ws, "No longer live, and kept as history:", [it.id for held in done.values() for it in held])


def correct(call: Call, request: MemoryRequest) -> Reply[shapes.Changed]:
    ws = call.holder_of(call.open(wait=False), request.memory_id)
    memory = memories.get(ws.store, request.memory_id)
    body = request.body.strip() if request.severity else _body(request, "the whole corrected text")
    lifecycle.correct(ws, memory, body, request.severity, request.reason, call.caller.authority)
    return _reply(call, ws, "Corrected. The old text is in its history, and correcting does not verify:", [memory.id])


def supersede(call: Call, request: MemoryRequest) -> Reply[shapes.Changed]:
    ws = call.holder_of(call.open(wait=False), request.memory_id)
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
    holder = call.holder_of(ws, request.memory_id)
    memory = memories.get(holder.store, request.memory_id)
    if request.applies_to:
        return _to_scopes(call, ws, holder, memory, request)
    if holder is not ws and request.symbol:
        raise IcnError(f'{memory.id} is personal, so it has no anchors. First give it applies_to=["repo"].')
    if not request.symbol:
        return _reply(call, ws, "Where its code is now (give symbol to pin it elsewhere):", [memory.id])
    target = find_target(ws.index, request.symbol)
    if isinstance(target, Unresolved):
        raise IcnError(str(target))
    lifecycle.pin(ws, memory, target, request.reason, call.caller.authority)
    title = 'Pinned. Unless it is ACTIVE, check that it holds there, then memory(action="verify"):'
    return _reply(call, ws, title, [memory.id])


def _to_scopes(
    call: Call, ws: Workspace, holder: Workspace, memory: Memory, request: MemoryRequest
) -> Reply[shapes.Changed]:
    if request.symbol:
        raise IcnError("Give symbol or applies_to, not both. To have both, set the scopes first. Nothing changed.")
    scopes = scoping.read_scopes(ws, request.applies_to)
    if scopes.refused:
        raise IcnError(f"{' '.join(map(str, scopes.refused))} Nothing changed.")
    call.notes += map(str, scopes.unmatched)
    target = call.personal(ws) if scoping.is_personal(scopes.entries) else ws
    rescoping.rescope(holder, target, memory, scopes.entries, request.reason, call.caller.authority)
    return _reply(call, ws, "It now has these scopes and no anchor, so no edit will flag it:", [memory.id])


def unscope(call: Call, request: MemoryRequest) -> Reply[shapes.Changed]:
    ws = call.open(wait=False)
    holder = call.holder_of(ws, request.memory_id)
    memory = memories.get(holder.store, request.memory_id)
    if not request.applies_to:
        raise IcnError("unscope needs applies_to: the scopes to drop. Nothing changed.")
    rescoping.drop_scopes(holder, memory, request.applies_to, request.reason, call.caller.authority)
    return _reply(call, ws, "It no longer applies there, and stays live in its other places:", [memory.id])


def _several(call: Call, ws: Workspace, ids: str) -> dict[Workspace, list[Memory]]:
    """By the workspace that holds them: the repository's, or the personal one."""
    found: dict[Workspace, dict[str, Memory]] = {}
    for one in ids.replace(",", " ").split() or [""]:
        holder = call.holder_of(ws, one)
        memory = memories.get(holder.store, one)
        found.setdefault(holder, {})[memory.id] = memory
    return {holder: list(held.values()) for holder, held in found.items()}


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


def _reply(
    call: Call, ws: Workspace, title: str, ids: list[str], line: Callable[[Memory], str] = memory_line
) -> Reply[shapes.Changed]:
    changed = [memories.get(call.holder_of(ws, id_).store, id_) for id_ in ids]
    page = call.page()
    page.section(title, [*map(line, changed)], noun="memories")
    return Reply({"memory": memory_json(changed[0]), "memories": [*map(memory_json, changed)]}, page.render())
