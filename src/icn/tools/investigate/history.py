"""`investigate` history: a symbol's renames and moves, and the commits that changed it, with their messages."""

from __future__ import annotations

import re
from typing import Any

from icn import git
from icn.anchors.model import Place
from icn.recall.history import Commit, Step, Timeline, moves_seen, timeline_of
from icn.recall.subject import find_subject
from icn.recall.wording import one_line
from icn.tools.investigate.subject_view import SHORT_COMMIT, write_past_callers, write_subject
from icn.tools.reply import Reply
from icn.tools.requests import InvestigateRequest
from icn.tools.session import Call
from icn.workspace import Workspace

_LONGEST_BODY = 300
_MOST_MOVES = 20
_TRAILER = re.compile(r"^(?:[\w-]+-(?:by|id|on)|cc): .*$", re.I | re.M)


def history(call: Call, request: InvestigateRequest) -> Reply:
    call.require_present()
    ws = call.open()
    subject = find_subject(ws, request.symbol or request.query)
    timeline = timeline_of(ws, subject)
    moves = [(step.formerly, step.place, step.commit.id) for step in timeline.steps if step.formerly]
    in_commits = {place for move in moves for place in move[:2]}
    unrecorded = [move for move in moves_seen(ws, subject.place) if not in_commits.issuperset(move)][:_MOST_MOVES]

    page = call.page(request.budget)
    data = write_subject(page, subject)
    page.section("Its memories followed it:", [f"- from {old} to {new}" for old, new in unrecorded], noun="moves")
    listed = page.section(
        "Newest first:", [*map(_entry, timeline.steps)], noun="older commits", more="a larger budget", priority=1
    )
    past_callers = write_past_callers(page, ws, subject)
    if remark := _remark(ws, timeline):
        page.line(remark)
    text = page.render()
    data |= {
        "commits": [_step_json(step) for step in timeline.steps[: listed.shown] if step.commit.id],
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


def _entry(step: Step) -> str:
    what = "comments or formatting" if step.what == "reformatted" else step.what
    if step.formerly:
        what += f" from {step.formerly}" + (f", and changed ({step.likeness:.0%} alike)" if step.likeness < 1 else "")
    commit = step.commit
    if not commit.id:
        return f"- uncommitted: {what}"
    subject, body = _message(commit)
    line = f"- {commit.id[:SHORT_COMMIT]} {commit.date} {one_line(commit.author, 40)}, {what}: {subject}"
    return f"{line}\n  {body}" if body and step.what != "reformatted" else line


def _message(commit: Commit) -> tuple[str, str]:
    subject, _, body = commit.message.strip().partition("\n")
    return one_line(subject, 160), one_line(_TRAILER.sub("", body), _LONGEST_BODY)


def _step_json(step: Step) -> dict[str, Any]:
    commit = step.commit
    return {
        "commit": commit.id,
        "date": commit.date,
        "author": commit.author,
        "message": "\n\n".join(filter(None, _message(commit))),
        "change": step.what,
        "path": step.place.path,
        "symbol": step.place.symbol or None,
    }


def _move_json(old: Place, new: Place, commit: str) -> dict[str, Any]:
    return {"from": str(old), "to": str(new), "commit": commit or None}
