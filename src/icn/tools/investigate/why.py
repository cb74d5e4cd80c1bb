"""`investigate` why: the story behind a symbol, what removing it may bring back, and the tests that would tell."""

from __future__ import annotations

from collections.abc import Iterator

from icn.knowledge import uses
from icn.recall import coverage
from icn.recall.problems import find_problems
from icn.recall.subject import find_subject
from icn.recall.why import Story, in_order, story_of
from icn.recall.wording import memory_line, one_line
from icn.store.memories import Memory
from icn.tools.investigate.roots import note_if_indexing
from icn.tools.investigate.subject_view import write_past_callers, write_subject
from icn.tools.problems import test_json, write_problems, write_tests
from icn.tools.reply import CHARACTERS_PER_TOKEN, Reply
from icn.tools.requests import InvestigateRequest
from icn.tools.session import Call
from icn.tools.views import memory_json

_STORY_SHARE = 0.5  # of the budget
_MOST_MISHAPS = 8
_LONGEST_REASONING = 400


def why(call: Call, request: InvestigateRequest) -> Reply:
    ws = call.open()
    note_if_indexing(call, ws)
    subject = find_subject(ws, request.symbol or request.query)
    story = story_of(ws, subject)
    symbols = [] if subject.tombstone else [subject.symbol]
    own = [memory for memory in story.chain if memory.id in story.own]
    tests = coverage.tests_for(ws, symbols, story.chain)
    problems = find_problems(ws, symbols, own) if request.find_problems else []

    page = call.page(request.budget)
    data = write_subject(page, subject)
    chain = in_order([*_fitting(story, int(page.budget * CHARACTERS_PER_TOKEN * _STORY_SHARE))])
    if not chain:
        page.line('Nothing is recorded on it. action="history" gives the commits that changed it.')
    told = page.section(
        "Oldest first:",
        [_entry(story, memory) for memory in chain],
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
    past_callers = write_past_callers(page, ws, subject) if subject.tombstone else []
    text = page.render()
    uses.note_use(ws.db, [memory.id for memory in chain[: told.shown]], uses.SHOWN)
    data |= {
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
        room -= len(_entry(story, memory))
        if room < 0 and memory is not story.chain[0]:
            return
        yield memory


def _entry(story: Story, memory: Memory) -> str:
    line = f"- {memory.created_at[:10]} {memory_line(memory, place=memory.id not in story.own)}"
    if causes := story.causes.get(memory.id):
        line += f" (caused by {', '.join(f'[{cause}]' for cause in causes[:3])})"
    return f"{line}\n  {reasoning}" if (reasoning := _reasoning(memory)) else line


def _reminder(memory: Memory) -> str:
    return f"[{memory.id}] {one_line(memory.title, 100)}"


def _reasoning(memory: Memory) -> str:
    return "" if memory.body.split() == memory.title.split() else one_line(memory.body, _LONGEST_REASONING)
