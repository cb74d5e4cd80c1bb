"""`investigate` search: the code for a task, the knowledge on it, and what is wrong there."""

from __future__ import annotations

from collections.abc import Iterable

from icn.code.model import Symbol
from icn.errors import IcnError
from icn.recall.search import investigations
from icn.recall.search.answer import CAPSULES, Answer, answer
from icn.recall.search.investigations import Investigation, Place
from icn.recall.search.query import Query, read_query
from icn.tools.investigate import capsule_view as view
from icn.tools.investigate.answers import AnswerView
from icn.tools.investigate.crossing import Crossings
from icn.tools.investigate.findings import Findings
from icn.tools.investigate.outline import Outline
from icn.tools.investigate.roots import open_asked
from icn.tools.reply import Reply
from icn.tools.requests import InvestigateRequest
from icn.tools.session import Call

_FEWEST_CAPSULES = 4  # from each of several repositories
_FURTHER_KEPT = 20


def search(call: Call, request: InvestigateRequest) -> Reply:
    text = " ".join(filter(None, [request.symbol.strip(), request.query.strip()]))
    if not text:
        raise IcnError('The query is empty. Give a task, a question, a name or an error: investigate(query="…").')
    query = read_query(text, request.intent or None)
    workspaces = open_asked(call, request)
    count = max(_FEWEST_CAPSULES, CAPSULES // len(workspaces))
    answers = sorted((answer(ws, query, request.depth, count) for ws in workspaces), key=lambda found: -found.strength)
    investigation = _investigation(query, answers)
    investigations.save(call.checkout, investigation)

    outline = Outline(call.page(request.budget))
    outline.add(f"investigation {investigation.id}, intent {query.intent}", view.HEADING)
    corrections = {word: guess for found in answers for word, guess in found.corrections.items()}
    if corrections:
        guesses = ", ".join(f"{guess}* for {word!r}" for word, guess in corrections.items())
        outline.add(f"Some words have no hit. Searched {guesses}.", view.CAPSULE)
    if not any(found.capsules or found.memories for found in answers):
        outline.add("No code or memory matches. Try other words, a symbol's name or a path.", view.HEADING)
    views, findings = [], Findings(outline)
    for found in answers:
        views.append(written := AnswerView(outline, found, titled=len(answers) > 1))
        for capsule in found.capsules:
            written.write_capsule(capsule)
        written.write_loose_memories()
        if request.find_problems:
            findings.write(written.memories, [capsule.symbol for capsule in found.capsules], written.title)
    crossings = Crossings(call, outline, query)
    for found in answers if request.cross_repos else ():
        crossings.write(found)
    outline.omit("weaker matches", len(investigation.further))
    text = outline.render('action="expand" with this investigation_id gives more, and source')

    for written in views:
        written.memories.note_use()
    contracts = crossings.json()
    loose = [memory for written in views for memory in written.loose_json()]
    data = {
        "investigation_id": investigation.id,
        "intent": query.intent,
        "corrections": corrections,
        "capsules": [written.capsule_json(capsule) for written in views for capsule in written.shown_capsules()],
        "memories": [*{m["id"]: m for m in loose + [m for side in contracts for m in side["memories"]]}.values()],
        "contracts": contracts,
        "problems": findings.json(),
        "left_out": outline.left_out(),
    }
    return Reply(data, text)


def _investigation(query: Query, answers: list[Answer]) -> Investigation:
    def places(found: Answer, symbols: Iterable[Symbol]) -> list[Place]:
        root = str(found.ws.checkout.root)
        return [Place(root=root, path=s.path, symbol=s.name, line=s.line, end_line=s.end_line) for s in symbols]

    return Investigation(
        intent=query.intent,
        roots=[str(found.ws.checkout.root) for found in answers],
        shown=[place for found in answers for place in places(found, (c.symbol for c in found.capsules))],
        further=[p for found in answers for p in places(found, (h.symbol for h in found.further[:_FURTHER_KEPT]))],
        memories={str(found.ws.checkout.root): [item.memory.id for item in found.memories] for found in answers},
    )
