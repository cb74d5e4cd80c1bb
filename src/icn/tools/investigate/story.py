"""`investigate` why and history: how a symbol came to be so, by its memories and by its commits and moves.

Both also answer for code that is gone, and never show it as present.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from icn import git
from icn.anchors.model import Place
from icn.recall import coverage
from icn.recall.history import Commit, Step, Timeline, moves_seen, timeline_of
from icn.recall.problems import find_problems
from icn.recall.subject import Subject, find_subject
from icn.recall.why import Story, in_order, story_of
from icn.recall.wording import memory_line, one_line
from icn.store import activity, code_history
from icn.store.memories import Memory
from icn.tools.investigate import shapes
from icn.tools.problems import test_json, write_problems, write_tests
from icn.tools.reply import CHARACTERS_PER_TOKEN, Page, Reply
from icn.tools.requests import InvestigateRequest
from icn.tools.session import Call
from icn.tools.views import SHORT_COMMIT, memory_json, symbol_json, symbol_place
from icn.workspace import Workspace

_STORY_SHARE = 0.5  # of the budget
_MOST_MISHAPS = 8
_LONGEST_REASONING = 400
_LEAST_BODY = 300  # characters of a commit's body, however many commits share the budget
_COMMIT_LINE = 160
_MOST_MOVES = 20
_TRAILER = re.compile(r"^(?:[\w-]+-(?:by|id|on)|cc): .*$", re.I | re.M)
_MOST_PAST_CALLERS = 10


def why(call: Call, request: InvestigateRequest) -> Reply[shapes.Why]:
    ws = call.open()
    call.note_if_indexing(ws)
    subject = find_subject(ws, request.symbol or request.query)
    story = story_of(ws, subject, call.personal_if_any(ws))
    symbols = [] if subject.tombstone else [subject.symbol]
    own = [memory for memory in story.chain if memory.id in story.own]
    tests = coverage.tests_for(ws, symbols, story.chain)
    problems = find_problems(ws, symbols, own) if request.find_problems else []

    page = call.page(request.budget)
    about = _write_subject(page, subject)
    chain = in_order([*_fitting(story, int(page.budget * CHARACTERS_PER_TOKEN * _STORY_SHARE))])
    if not chain:
        page.line('Nothing is recorded on it. action="history" gives the commits that changed it.')
    told = page.section(
        "Oldest first:",
        [_story_entry(story, memory) for memory in chain],
        noun="memories of less weight",
        more='a larger budget, or memory(action="list")',
        total=len(story.chain),
        priority=3,
    )
    warned = page.section(
        "Its deletion may reintroduce:" if subject.tombstone else "Removing it may reintroduce:",
        [f"- {_reminder(it) if it in chain else memory_line(it)}" for it in story.may_reintroduce[:_MOST_MISHAPS]],
        noun="past failures",
        total=len(story.may_reintroduce),
        priority=2,
    )
    test_section = write_tests(page, tests, more='action="symbol"')
    problem_list = write_problems(page, problems, priority=1)
    past_callers = _write_past_callers(page, ws, subject) if subject.tombstone else []
    text = page.render()
    activity.note_use(ws.store, [memory.id for memory in chain[: told.shown]], activity.SHOWN)
    data: shapes.Why = {
        **about,
        "chain": [
            {**memory_json(it), "body": _reasoning(it), "caused_by": story.causes.get(it.id, [])}
            for it in chain[: told.shown]
        ],
        "total": len(story.chain),
        "may_reintroduce": [*map(memory_json, story.may_reintroduce[: warned.shown])],
        "tests": [*map(test_json, tests[: test_section.shown])],
        "problems": problem_list.json({memory.id for memory in chain[: told.shown]}),
        "past_callers": past_callers,
    }
    return Reply(data, text)


def _fitting(story: Story, room: int) -> Iterator[Memory]:
    """Chosen by weight before they are put in order of time, or a tight budget would always cut the newest."""
    for memory in story.chain:
        room -= len(_story_entry(story, memory))
        if room < 0 and memory is not story.chain[0]:
            return
        yield memory


def _story_entry(story: Story, memory: Memory) -> str:
    line = f"- {memory.created_at[:10]} {memory_line(memory, place=memory.id not in story.own)}"
    if causes := story.causes.get(memory.id):
        line += f" (caused by {', '.join(f'[{cause}]' for cause in causes[:3])})"
    return f"{line}\n  {reasoning}" if (reasoning := _reasoning(memory)) else line


def _reminder(memory: Memory) -> str:
    return f"[{memory.id}] {one_line(memory.title, 100)}"


def _reasoning(memory: Memory) -> str:
    return "" if memory.body.split() == memory.title.split() else one_line(memory.body, _LONGEST_REASONING)


def history(call: Call, request: InvestigateRequest) -> Reply[shapes.History]:
    call.require_present()
    ws = call.open()
    subject = find_subject(ws, request.symbol or request.query)
    timeline = timeline_of(ws, subject)
    moves = [(step.formerly, step.place, step.commit.id) for step in timeline.steps if step.formerly]
    in_commits = {place for move in moves for place in move[:2]}
    unrecorded = [move for move in moves_seen(ws, subject.place) if not in_commits.issuperset(move)][:_MOST_MOVES]

    page = call.page(request.budget)
    about = _write_subject(page, subject)
    page.section("Its memories followed it:", [f"- from {old} to {new}" for old, new in unrecorded], noun="moves")
    room = _room_for_a_body(timeline.steps, page.budget)
    entries = [_step_entry(step, room) for step in timeline.steps]
    listed = page.section("Newest first:", entries, noun="older commits", more="a larger budget", priority=1)
    past_callers = _write_past_callers(page, ws, subject)
    if remark := _remark(ws, timeline):
        page.line(remark)
    text = page.render()
    data: shapes.History = {
        **about,
        "commits": [_step_json(step, room) for step in timeline.steps[: listed.shown] if step.commit.id],
        "uncommitted": next((step.what for step in timeline.steps if not step.commit.id), None),
        "moves": [_move_json(*move) for move in (*((old, new, "") for old, new in unrecorded), *moves)],
        "past_callers": past_callers,
        "complete": not remark and listed.shown == len(timeline.steps),
    }
    return Reply(data, text)


def _remark(ws: Workspace, timeline: Timeline) -> str:
    if not ws.checkout.is_git:
        return "This folder is not a git repository, so there are no commits to show."
    if not ws.checkout.head:
        return "This repository has no commits yet."
    if timeline.is_cut and timeline.steps:
        last = timeline.steps[-1]
        return f"Left out: older commits (git log {last.commit.id[:SHORT_COMMIT] or 'HEAD'} -- {last.place.path})."
    if git.is_shallow(ws.checkout.root):
        return "This is a shallow clone, so the oldest commit may not be its origin. `git fetch --unshallow` has more."
    return "" if timeline.steps else "No commit on this branch has it."


def _room_for_a_body(steps: list[Step], budget: int) -> int:
    """A reason often comes last in a message, so only the longest bodies are cut, as far as the budget demands."""
    left = budget * CHARACTERS_PER_TOKEN - _COMMIT_LINE * (len(steps) + 2)
    lengths = sorted(len(step.commit.message) for step in steps if step.what != "reformatted")
    for place, length in enumerate(lengths):
        if length > (share := left // (len(lengths) - place)):
            return max(_LEAST_BODY, share)
        left -= length
    return max([_LEAST_BODY, *lengths])


def _step_entry(step: Step, room: int) -> str:
    what = "comments or formatting" if step.what == "reformatted" else step.what
    if step.formerly:
        what += f" from {step.formerly}" + (f", and changed ({step.likeness:.0%} alike)" if step.likeness < 1 else "")
    commit = step.commit
    if not commit.id:
        return f"- uncommitted: {what}"
    subject, body = _message(commit, room)
    line = f"- {commit.id[:SHORT_COMMIT]} {commit.date} {one_line(commit.author, 40)}, {what}: {subject}"
    return f"{line}\n  {body}" if body and step.what != "reformatted" else line


def _message(commit: Commit, room: int) -> tuple[str, str]:
    subject, _, body = commit.message.strip().partition("\n")
    return one_line(subject, 160), one_line(_TRAILER.sub("", body), room)


def _step_json(step: Step, room: int) -> shapes.Commit:
    commit = step.commit
    return {
        "commit": commit.id,
        "date": commit.date,
        "author": commit.author,
        "message": "\n\n".join(filter(None, _message(commit, room))),
        "change": step.what,
        "path": step.place.path,
        "symbol": step.place.symbol or None,
    }


def _move_json(old: Place, new: Place, commit: str) -> shapes.Move:
    return {"from": str(old), "to": str(new), "commit": commit or None}


def _write_subject(page: Page, subject: Subject) -> shapes.Subject:
    """Returns the same as JSON."""
    symbol = subject.symbol
    line = symbol_place(symbol) if symbol.name else symbol.path
    past: shapes.Past = {}
    if subject.formerly:
        line += f" (formerly {subject.formerly})"
        past["formerly"] = str(subject.formerly)
    if subject.tombstone:
        commit = subject.removed_in[:SHORT_COMMIT]
        line += f": deleted in {commit}" if commit else ": deleted from the working tree, by no commit on this branch"
        past["removed_in"] = subject.removed_in or None
    page.line(line, priority=200)
    return {**symbol_json(symbol), "deleted": subject.tombstone is not None, **past}


def _write_past_callers(page: Page, ws: Workspace, subject: Subject) -> list[shapes.PastCaller]:
    edges = [edge for edge in code_history.dated_edges(ws.store, subject.place) if edge.status == "HISTORICAL"]
    lines = [
        f"- {edge.source}" + (f" (until {edge.valid_until_commit[:SHORT_COMMIT]})" if edge.valid_until_commit else "")
        for edge in edges[:_MOST_PAST_CALLERS]
    ]
    page.section("No longer used by:", lines, noun="past callers", total=len(edges), priority=-1)
    return [
        {
            "kind": edge.kind,
            "path": edge.source.path,
            "symbol": edge.source.symbol or None,
            "status": edge.status,
            "valid_from_commit": edge.valid_from_commit or None,
            "valid_until_commit": edge.valid_until_commit or None,
        }
        for edge in edges[:_MOST_PAST_CALLERS]
    ]
