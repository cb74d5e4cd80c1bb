"""`investigate` search: the code for a task, the knowledge on it and what is wrong there; and expand, for more of it.

A search keeps only places, so `expand` reads the code and the memories as they are now, never as they were then.
"""

from __future__ import annotations

from collections.abc import Iterable

from icn.anchors.redaction import redact_source
from icn.code.comment_lines import first_line_with_comment
from icn.code.index import graph
from icn.code.model import Symbol, Target
from icn.code.references import symbols_of
from icn.errors import IcnError
from icn.languages import language_for, may_have_bare_values
from icn.meaning import progress
from icn.recall.search import investigations
from icn.recall.search.answer import CAPSULES, Answer, answer
from icn.recall.search.capsules import Surroundings
from icn.recall.search.code import Hit
from icn.recall.search.investigations import FoundCode, Investigation
from icn.recall.search.knowledge import recall
from icn.recall.search.personal import add_personal, add_scoped
from icn.recall.search.query import Query, read_query
from icn.recall.wording import clip, one_line
from icn.redact import redact_settings
from icn.tools.investigate import capsules as view
from icn.tools.investigate import shapes
from icn.tools.investigate.capsules import AnswerView
from icn.tools.investigate.repositories import Crossings, open_asked, open_roots
from icn.tools.investigate.unread import unread_json, write_unread
from icn.tools.reply import Entry, Page, Reply
from icn.tools.requests import InvestigateRequest
from icn.tools.session import Call
from icn.tools.views import symbol_json
from icn.trust.targets import find_target
from icn.workspace import Workspace
from icn.worktree.source import decode, is_binary, read_source

_FEWEST_CAPSULES = 4  # from each of several repositories
_FURTHER_KEPT = 20
_WITH_SOURCE = 3
_SOURCE_LINES = 240  # shared by the capsules
_LINES_PER_ENTRY = 10
_LINE_CHARACTERS = 200
_NEIGHBOURS = 6
_WEAK_MATCH = (
    "Weak match: nothing has most of these words. Try those that the code would use: a name, an error's text, a path."
)


def search(call: Call, request: InvestigateRequest) -> Reply[shapes.Search]:
    text = " ".join(filter(None, [request.symbol.strip(), request.query.strip()]))
    if not text:
        raise IcnError('The query is empty. Give a task, a question, a name or an error: investigate(query="…").')
    query = read_query(text, request.intent or None)
    workspaces = open_asked(call, request)
    count = max(_FEWEST_CAPSULES, CAPSULES // len(workspaces))
    call.notes += dict.fromkeys(filter(None, (progress.state(ws).note for ws in workspaces)))
    answers = sorted((answer(ws, query, request.depth, count) for ws in workspaces), key=lambda found: -found.strength)
    if personal := call.personal_if_any(answers[0].ws):
        add_personal(answers[0], personal, query)
        for found in answers:
            add_scoped(found, personal, query.intent)
    investigation = _investigation(query, answers)
    investigations.save(call.checkout, investigation)

    page = call.page(request.budget)
    page.line(f"investigation {investigation.id}, intent {query.intent}", view.HEADING)
    corrections = {word: guess for found in answers for word, guess in found.corrections.items()}
    if corrections:
        guesses = ", ".join(f"{guess}* for {word!r}" for word, guess in corrections.items())
        page.line(f"Some words have no hit. Searched {guesses}.", view.CAPSULE)
    is_weak = all(found.is_weak for found in answers)
    if not any(found.capsules or found.memories for found in answers):
        page.line("No code or memory matches. Try other words, a symbol's name or a path.", view.HEADING)
    elif is_weak:
        page.line(_WEAK_MATCH, view.CAPSULE)
    views = []
    for found in answers:
        views.append(written := AnswerView(page, found, titled=len(answers) > 1))
        for capsule in found.capsules:
            written.write_capsule(capsule)
        written.write_loose_memories()
        write_unread(page, found.unread, view.PROBLEM, written.title)
        if request.find_problems:
            written.memories.write_problems([capsule.symbol for capsule in found.capsules], written.title)
    crossings = Crossings(call, page, query)
    for found in answers if request.cross_repos else ():
        crossings.write(found)
    page.omit("weaker matches", len(investigation.further))
    text = page.render('action="expand" with this investigation_id gives more, and source')

    for written in views:
        written.memories.note_use()
    contracts = crossings.json()
    loose = [memory for written in views for memory in written.loose_json()]
    data: shapes.Search = {
        "investigation_id": investigation.id,
        "intent": query.intent,
        "corrections": corrections,
        "weak_match": is_weak,
        "capsules": [written.capsule_json(capsule) for written in views for capsule in written.shown_capsules()],
        "memories": [*{m["id"]: m for m in loose + [m for side in contracts for m in side["memories"]]}.values()],
        "unread": unread_json([it for found in answers for it in found.unread]),
        "contracts": contracts,
        "problems": [problem for written in views for problem in written.memories.problems_json()],
        "left_out": page.left_out(),
    }
    return Reply(data, text)


def _investigation(query: Query, answers: list[Answer]) -> Investigation:
    def places(found: Answer, symbols: Iterable[Symbol]) -> list[FoundCode]:
        root = str(found.ws.checkout.root)
        return [FoundCode(root=root, path=s.path, symbol=s.name, line=s.line, end_line=s.end_line) for s in symbols]

    return Investigation(
        intent=query.intent,
        roots=[str(found.ws.checkout.root) for found in answers],
        shown=[place for found in answers for place in places(found, (c.symbol for c in found.capsules))],
        further=[p for found in answers for p in places(found, (h.symbol for h in found.further[:_FURTHER_KEPT]))],
        memories={str(found.ws.checkout.root): [item.memory.id for item in found.memories] for found in answers},
    )


def expand(call: Call, request: InvestigateRequest) -> Reply[shapes.Expansion]:
    earlier = investigations.load(request.investigation_id)
    focus = (request.focus or request.symbol or request.query).strip()
    workspaces = open_roots(call, earlier.roots)
    answers = [_more(ws, earlier, focus, request.depth) for ws in workspaces]
    if focus and not any(found.capsules or found.memories for found in answers):
        names = ", ".join(place.symbol or place.path for place in earlier.shown[:8])
        raise IcnError(f"Nothing matches the focus {one_line(focus, 80)!r}. Leave it out, or give one of: {names}.")
    for ws, found in zip(workspaces, answers, strict=True):
        call.note_if_indexing(ws)
        if personal := call.personal_if_any(ws):
            add_scoped(found, personal, earlier.intent)
        if not focus and (gone := _gone(ws, earlier)):
            call.notes.append(f"Renamed, moved or deleted since that search: {', '.join(gone)}. Search again.")

    page = call.page(request.budget)
    page.line(f"investigation {earlier.id}" + (f", focus {one_line(focus, 80)!r}" if focus else ""), view.HEADING)
    views, sources, further = [], {}, []
    bodies = request.budget >= view.ROOM_FOR_BODIES
    lines_each = _SOURCE_LINES // max(1, sum(len(found.capsules) for found in answers))
    for found in answers:
        views.append(written := AnswerView(page, found, titled=len(answers) > 1, bodies=bodies))
        for place, capsule in enumerate(found.capsules):
            entry = written.write_capsule(capsule, callers=_NEIGHBOURS)
            sources[capsule.hit] = _write_source(page, entry, found.ws, capsule.symbol, lines_each, place)
        written.write_loose_memories()
        title = page.title("Other matches:", under=written.title)
        for hit in found.further:
            line = f"  {view.heading(hit.symbol)}"
            further.append((written.root, hit.symbol, page.line(line, view.EXTRA - 10, noun="symbols", under=title)))
    text = page.render('focus on one symbol, or read it with action="symbol"')
    for written in views:
        written.memories.note_use()
    data: shapes.Expansion = {
        "investigation_id": earlier.id,
        "intent": earlier.intent,
        "capsules": [
            {**written.capsule_json(shown), "source": _shown_source(sources[shown.capsule.hit])}
            for written in views
            for shown in written.shown_capsules()
        ],
        "memories": [memory for written in views for memory in written.loose_json()],
        "further": [{**symbol_json(symbol), "root": root} for root, symbol, entry in further if entry.shown],
        "left_out": page.left_out(),
    }
    return Reply(data, text)


def _more(ws: Workspace, earlier: Investigation, focus: str, depth: int) -> Answer:
    root = str(ws.checkout.root)
    symbols = _as_they_are_now(ws, (place for place in earlier.shown + earlier.further if place.root == root))
    if not focus:
        recalled = recall(ws, earlier.memories.get(root, []), {}, earlier.intent).values()
        found = Answer(ws, [], [item for item in recalled if item.memory.is_live])
    elif named := _named(ws, symbols, focus):
        found, symbols = Answer(ws, []), named
    else:
        found = answer(ws, read_query(focus, earlier.intent), depth=0)
        symbols = sorted((capsule.symbol for capsule in found.capsules), key=lambda symbol: symbol not in symbols)
    surroundings = Surroundings(ws, earlier.intent, depth)
    found.capsules = [surroundings.capsule(Hit(symbol), tests=_NEIGHBOURS) for symbol in symbols[:_WITH_SOURCE]]
    found.further = [Hit(symbol) for symbol in symbols[_WITH_SOURCE:]]
    return found


def _as_they_are_now(ws: Workspace, places: Iterable[FoundCode]) -> list[Symbol]:
    symbols = []
    for place in places:
        if not place.symbol:
            symbols.append(Symbol(place.path, "", "text", place.line, place.end_line))
        elif same := [symbol for symbol in symbols_of(ws.index, place.path) if symbol.name == place.symbol]:
            symbols.append(min(same, key=lambda symbol: abs(symbol.line - place.line)))
    return symbols


def _gone(ws: Workspace, earlier: Investigation) -> list[str]:
    places = (place for place in earlier.shown if place.root == str(ws.checkout.root))
    return [f"{place.path}::{place.symbol}" for place in places if not _as_they_are_now(ws, [place])]


def _named(ws: Workspace, symbols: list[Symbol], focus: str) -> list[Symbol]:
    """The search's own results come first, so a name that is ambiguous in the repository need not be here."""
    if among := [s for s in symbols if graph.is_named(s, focus) or f"/{s.path}".endswith(f"/{focus}")]:
        return among
    target = find_target(ws.index, focus)
    return [view.as_symbol(target)] if isinstance(target, Target) else []


def _write_source(
    page: Page, under: Entry, ws: Workspace, symbol: Symbol, most_lines: int, place: int
) -> list[tuple[str, Entry]]:
    """In short entries, so that a tight budget keeps the first lines."""
    first, source = _source(ws, symbol, most_lines)
    lines = [clip(line, _LINE_CHARACTERS) for line in source.splitlines()]
    page.omit("source lines", len(lines) - most_lines)
    entries = []
    for start in range(0, min(len(lines), most_lines), _LINES_PER_ENTRY):
        part = lines[start : min(start + _LINES_PER_ENTRY, most_lines)]
        numbered = "\n".join(f"{number:5}| {line}" for number, line in enumerate(part, first + start))
        priority = view.MEMORY - 2 - 3 * place - start // _LINES_PER_ENTRY
        entries.append(
            ("\n".join(part), page.line(numbered, priority, noun="source lines", count=len(part), under=under))
        )
    return entries


def _source(ws: Workspace, symbol: Symbol, most_lines: int) -> tuple[int, str]:
    """Its first line and its text, redacted, with the comment above it as far as that leaves room for the code."""
    data = read_source(ws.checkout.root, symbol.path) or b""
    text = "" if is_binary(data) else decode(data)
    # The whole file, since a passage may start in the middle of a key.
    lines = (redact_settings(text) if may_have_bare_values(symbol.path, data) else text).split("\n")
    first = symbol.line
    if symbol.name and (language := language_for(symbol.path, data)):
        room = max(most_lines // 2, most_lines - (symbol.end_line - symbol.line + 1))
        first = max(first - room, first_line_with_comment(lines, first, language.line_comments))
    return first, redact_source(symbol.path, "\n".join(lines[first - 1 : symbol.end_line]))


def _shown_source(entries: list[tuple[str, Entry]]) -> str:
    return "\n".join(source for source, entry in entries if entry.shown)
