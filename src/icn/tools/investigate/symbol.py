"""`investigate` symbol: one symbol's dossier, to read before editing it.

Callers are a lower bound, so it counts the calls that did not resolve, and never says that nothing calls a symbol
while there are some.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from icn.code import graph
from icn.code.model import Neighbour, Symbol, Unresolved
from icn.code.references import resolve_reference
from icn.errors import IcnError
from icn.knowledge.workspace import Workspace
from icn.recall.search.answer import Answer
from icn.recall.search.capsules import Capsule, Surroundings
from icn.recall.search.code import Hit
from icn.recall.search.query import read_query
from icn.tools.investigate import capsule_view as view
from icn.tools.investigate.crossing import Crossings
from icn.tools.investigate.findings import Findings
from icn.tools.investigate.outline import Entry, Outline
from icn.tools.investigate.roots import note_if_indexing
from icn.tools.reply import Reply, counted
from icn.tools.requests import InvestigateRequest
from icn.tools.session import Call
from icn.tools.views import symbol_json

_TOKENS_PER_ENTRY = 180  # of the budget, for each entry that one list may show
_FEWEST_ENTRIES = 10
_TESTS = 12
_TEST_DEPTH = 3


@dataclass(frozen=True, slots=True)
class _List:
    key: str
    title: str
    neighbours: Sequence[Neighbour]


def symbol(call: Call, request: InvestigateRequest) -> Reply:
    reference = request.symbol or request.query
    if not reference.strip():
        raise IcnError("Give symbol: name, Class.method, path::Class.method, path:line or path.")
    ws = call.open()
    note_if_indexing(call, ws)
    target = resolve_reference(ws.index, reference)
    if isinstance(target, Unresolved):
        raise IcnError(f"{target}" + ("" if target.candidates else ' investigate(query="…") searches by words.'))
    subject = view.as_symbol(target)
    surroundings = Surroundings(ws, request.intent or "modify", request.depth)
    capsule = surroundings.capsule(Hit(subject), tests=_TESTS, test_depth=_TEST_DEPTH, members=True)
    limit = max(_FEWEST_ENTRIES, request.budget // _TOKENS_PER_ENTRY)

    outline = Outline(call.page(request.budget))
    head = outline.add(view.heading(subject), view.HEADING)
    memories = view.MemoryLines(outline, ws, bodies=request.budget >= view.ROOM_FOR_BODIES)
    memories.write(capsule.memories, head, place=0, limit=limit // 2)
    memories.count_unwritten([], [capsule])
    lists = {found.key: _write_list(outline, found, limit) for found in _lists(ws, capsule)}
    outline.omit("tests", sum(caller.symbol.kind == "test" for caller in capsule.callers) - _TESTS)
    if remark := ws.index.ready and _about_callers(capsule):
        outline.add(remark, view.CAPSULE)
    findings = Findings(outline)
    if request.find_problems:
        findings.write(memories, [subject])
    crossings = Crossings(call, outline, read_query(subject.name or subject.path, surroundings.intent))
    if request.cross_repos:
        crossings.write(Answer(ws, [capsule]))
    text = outline.render('a larger budget gives more; memory(action="list") pages through memories')
    memories.note_use()
    data: dict[str, Any] = {
        **symbol_json(subject),
        "kind": subject.kind,
        "signature": subject.signature,
        "memories": memories.json(capsule.memories),
        **{
            key: [view.neighbour_json(found) for found, entry in written if entry.shown]
            for key, written in lists.items()
        },
        "total_callers": len(capsule.callers),
        "unresolved_calls": capsule.unresolved_calls,
        "contracts": crossings.json(),
        "problems": findings.json(),
        "left_out": outline.left_out(),
    }
    return Reply(data, text)


def _lists(ws: Workspace, capsule: Capsule) -> list[_List]:
    index, subject = ws.index, capsule.symbol
    is_file = subject.kind == "file"
    node: Symbol | None = graph.module_of(index, subject.path) if is_file else subject if subject.name else None
    members = graph.children(index, node) if node else []
    return [
        _List("callers", "Callers, at the call", sorted(capsule.callers, key=lambda caller: caller.symbol.is_test)),
        _List("callees", "Callees", graph.callees(index, node) if node else []),
        _List("tests", "Tests that reach it", capsule.tests),
        _List("bases", "Extends", graph.bases(index, node) + graph.overridden(index, node) if node else []),
        _List("heirs", "Extended by", graph.subclasses(index, node) + graph.overrides(index, node) if node else []),
        _List("members", "Defines", [Neighbour(member, True, member.line) for member in members]),
        _List("importers", "Imported by", graph.importers(index, subject.path) if is_file else []),
    ]


def _write_list(outline: Outline, found: _List, limit: int) -> list[tuple[Neighbour, Entry]]:
    """A tight budget shortens all the lists alike."""
    if not found.neighbours:
        return []
    title = outline.title(f"{found.title}:")
    outline.omit(found.key, len(found.neighbours) - limit)
    at_call = found.key in ("callers", "importers")
    return [
        (n, outline.add(f"  {view.neighbour_text(n, at_call=at_call)}", view.DETAIL - i, noun=found.key, under=title))
        for i, n in enumerate(found.neighbours[:limit])
    ]


def _about_callers(capsule: Capsule) -> str:
    name = capsule.symbol.short_name
    if capsule.unresolved_calls:
        sites = counted(capsule.unresolved_calls, "unresolved call site")
        return f"{sites} of the name {name}: it may have other callers."
    if capsule.symbol.kind in ("function", "method") and not capsule.callers:
        return "No caller was found. It may still be used by reference, by a framework or from outside."
    return ""
