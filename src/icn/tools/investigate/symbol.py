"""`investigate` symbol: one symbol's dossier, to read before editing it.

Callers are a lower bound, so it counts the calls that did not resolve, and never says that nothing calls a symbol
while there are some, nor without naming the unread files that may.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from icn.anchors.kinds import kind_of
from icn.code.index import graph
from icn.code.model import Neighbour, Symbol, Target, Unresolved
from icn.code.references import member_name
from icn.code.unread import unread_for_name
from icn.code.usages import TESTS_SHARE, Usage, Usages, usages_of, usages_of_text
from icn.errors import IcnError
from icn.knowledge import tombstones
from icn.recall.search.answer import Answer
from icn.recall.search.capsules import Capsule, Surroundings
from icn.recall.search.code import Hit
from icn.recall.search.personal import add_scoped
from icn.recall.search.query import read_query
from icn.recall.wording import counted, tally
from icn.tools.investigate import capsules as view
from icn.tools.investigate import shapes
from icn.tools.investigate.repositories import Crossings, open_asked
from icn.tools.investigate.unread import unread_json, unread_line, write_unread
from icn.tools.reply import Entry, Page, Reply
from icn.tools.requests import InvestigateRequest
from icn.tools.session import Call
from icn.tools.views import symbol_json, usage_json, usage_text
from icn.trust.targets import find_target
from icn.workspace import Workspace

_TOKENS_PER_ENTRY = 180  # of the budget, for each entry that one list may show
_FEWEST_ENTRIES = 10
_TESTS = 12
_TEST_DEPTH = 3


@dataclass(frozen=True, slots=True)
class _List:
    key: str
    title: str
    neighbours: Sequence[Neighbour]


def symbol(call: Call, request: InvestigateRequest) -> Reply[shapes.Dossier]:
    reference = request.symbol or request.query
    if not reference.strip():
        raise IcnError("Give symbol: name, Class.method, path::Class.method, path:line or path.")
    limit = max(_FEWEST_ENTRIES, request.budget // _TOKENS_PER_ENTRY)
    ws, target = _find(open_asked(call, request), reference, limit)
    call.checkout = ws.checkout
    subject = view.as_symbol(target)
    surroundings = Surroundings(ws, request.intent or "modify", request.depth)
    capsule = surroundings.capsule(Hit(subject), tests=_TESTS, test_depth=_TEST_DEPTH, members=True)
    found = Answer(ws, [capsule])
    if personal := call.personal_if_any(ws):
        add_scoped(found, personal, surroundings.intent)

    page = call.page(request.budget)
    head = page.line(view.heading(subject), view.HEADING)
    memories = view.MemoryLines(page, ws, bodies=request.budget >= view.ROOM_FOR_BODIES)
    memories.write(capsule.memories, head, place=0, limit=limit // 2)
    memories.count_unwritten([], [capsule])
    lists = _write_lists(page, _lists(ws, capsule), limit)
    known = {user.symbol for user in capsule.callers} | {heir.symbol for heir, _ in lists["heirs"]}
    usages = _write_usages(page, usages_of(ws.index, subject, known, most_files=limit), limit)
    page.omit("tests", sum(caller.symbol.kind == "test" for caller in capsule.callers) - _TESTS)
    unread = unread_for_name(ws.index, subject.short_name) if subject.name else []
    if not kind_of(target.scope).is_symbol:  # a file with no grammar may still have been read for its keys
        unread = [it for it in unread if it != (subject.path, "no grammar")]
    caveat = write_unread(page, unread, view.CAPSULE)
    if remark := ws.index.ready and _about_callers(capsule):
        page.line(remark, view.CAPSULE, under=caveat)
    if request.find_problems:
        memories.write_problems([subject])
    crossings = Crossings(call, page, read_query(subject.name or subject.path, surroundings.intent))
    if request.cross_repos:
        crossings.write(found)
    text = page.render('a larger budget gives more; memory(action="list") pages through memories')
    memories.note_use()
    shown = {key: [view.neighbour_json(it) for it, entry in written if entry.shown] for key, written in lists.items()}
    data: shapes.Dossier = {
        **symbol_json(subject),
        "kind": subject.kind,
        "signature": subject.signature,
        "memories": memories.json(capsule.memories),
        "callers": shown["callers"],
        "callees": shown["callees"],
        "tests": shown["tests"],
        "bases": shown["bases"],
        "heirs": shown["heirs"],
        "members": shown["members"],
        "importers": shown["importers"],
        "usages": [usage_json(usage) for usage, entry in usages if entry.shown],
        "total_callers": len(capsule.callers),
        "unresolved_calls": capsule.unresolved_calls,
        "unread": unread_json(unread),
        "contracts": crossings.json(),
        "problems": memories.problems_json(),
        "left_out": page.left_out(),
    }
    return Reply(data, text)


def _find(workspaces: list[Workspace], reference: str, limit: int) -> tuple[Workspace, Target]:
    """In the one checkout that has it."""
    targets = [(ws, find_target(ws.index, reference)) for ws in workspaces]
    found = [(ws, target) for ws, target in targets if isinstance(target, Target)]
    if len(found) > 1:
        places = ", ".join(f"{ws.checkout.root} ({target.path}:{target.line})" for ws, target in found)
        raise IcnError(f"{reference!r} is in several roots. Give one of them as root: {places}")
    if found:
        return found[0]
    misses = {
        ws.checkout.root: _no_symbol(ws, target, max(1, limit // len(targets)))
        for ws, target in targets
        if isinstance(target, Unresolved)
    }
    raise IcnError("\n".join(f"In {root}: {miss}" if len(misses) > 1 else miss for root, miss in misses.items()))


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


def _write_lists(page: Page, lists: list[_List], limit: int) -> dict[str, list[tuple[Neighbour, Entry]]]:
    """A test that calls it is written once, among the callers."""
    written: dict[str, list[tuple[Neighbour, Entry]]] = {}
    for found in lists:
        above = {caller.symbol: entry for caller, entry in written["callers"]} if found.key == "tests" else {}
        repeated = [(test, above[test.symbol]) for test in found.neighbours if test.symbol in above]
        rest = [neighbour for neighbour in found.neighbours if neighbour.symbol not in above]
        title = "Other tests that reach it" if repeated else found.title
        written[found.key] = repeated + _write_list(page, _List(found.key, title, rest), limit)
    return written


def _write_list(page: Page, found: _List, limit: int) -> list[tuple[Neighbour, Entry]]:
    """A tight budget shortens all the lists alike."""
    if not found.neighbours:
        return []
    title = page.title(f"{found.title}:")
    page.omit(found.key, len(found.neighbours) - limit)
    at_call = found.key in ("callers", "importers")
    return [
        (n, page.line(f"  {view.neighbour_text(n, at_call=at_call)}", view.DETAIL - i, noun=found.key, under=title))
        for i, n in enumerate(found.neighbours[:limit])
    ]


def _write_usages(page: Page, usages: Usages, limit: int) -> list[tuple[Usage, Entry]]:
    title = page.title("Also named in (by text alone):")
    shown = _first(usages, limit)
    page.omit("usages", len(usages.found) - len(shown))
    page.omit("files that may name it", usages.unread_files)
    return [
        (usage, page.line(f"  {usage_text(usage)}", view.DETAIL - place, noun="usages", under=title))
        for place, usage in enumerate(shown)
    ]


def _first(usages: Usages, limit: int) -> list[Usage]:
    places = enumerate(usages.found[:limit])
    return [usage for place, usage in places if place < limit // TESTS_SHARE or not usage.symbol.is_test]


def _no_symbol(ws: Workspace, target: Unresolved, limit: int) -> str:
    """A field, a key, a string or an old name is no symbol, but whoever asks wants to know where it is written."""
    if not target.reason.startswith("names no symbol"):
        return str(target)
    lines = [str(target)]
    if tombstones.named(ws, target.reference):
        lines.append('A symbol had this name: action="history" says what became of it.')
    text = target.reference if " " in target.reference else member_name(target.reference)
    usages = usages_of_text(ws.index, text, most_files=limit)
    if shown := _first(usages, limit):
        lines += [f"The text {text!r} is in:", *(f"  {usage_text(usage)}" for usage in shown)]
        left_out = {"usages": len(usages.found) - len(shown), "files that may name it": usages.unread_files}
        if counts := ", ".join(tally(count, noun) for noun, count in left_out.items() if count):
            lines.append(f"Left out: {counts} (a larger budget gives more).")
    elif len(lines) == 1 and not target.candidates:
        lines[0] += ' investigate(query="…") searches by words.'
    if unread := unread_for_name(ws.index, text):
        lines.append(unread_line(unread))
    return "\n".join(lines)


def _about_callers(capsule: Capsule) -> str:
    name = capsule.symbol.short_name
    if capsule.unresolved_calls:
        sites = counted(capsule.unresolved_calls, "unresolved call site")
        return f"{sites} of the name {name}: it may have other callers."
    if capsule.symbol.kind in ("function", "method") and not capsule.callers:
        return "No caller was found. It may still be used by reference, by a framework or from outside."
    return ""
