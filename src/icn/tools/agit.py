"""The `agit` tool: checkpoints of the working tree.

Whatever else goes wrong, a reply to a rollback names its undo checkpoint and every file that was not put back.
"""

from __future__ import annotations

import sqlite3
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from datetime import UTC, datetime
from typing import Any

from icn.agit.checkpoints import Checkpoints, Rollback, open_checkpoints
from icn.agit.lesson import record_attempt
from icn.agit.snapshot import Change
from icn.agit.store import Checkpoint
from icn.errors import IcnError
from icn.knowledge.attempts import as_text
from icn.limits import KB, MB
from icn.repo.paths import inside
from icn.tools.reply import Page, Reply, clip, counted, one_line
from icn.tools.requests import AgitRequest
from icn.tools.session import Call
from icn.tools.views import memory_json, memory_line

_MOST_LISTED = 50
_MOST_LOGGED = 200
_LONGEST_LINE = 400
_LONGEST_MESSAGE = 4000


def status(call: Call, request: AgitRequest) -> Reply:
    checkpoints = _open(call)
    branch, last = checkpoints.store.branch(), checkpoints.last()
    difference = checkpoints.since(last, _paths(call, request))
    page = call.page()
    data: dict[str, Any] = {"branch": branch, "last": _checkpoint_json(last) if last else None}
    if undo := checkpoints.interrupted():
        page.line(f"A rollback was cut short. Repeat it, or go back with {_undo_call('restore', undo)}.")
        data["interrupted"] = undo.short_id
    if last:
        page.line(f"On {branch}. Last checkpoint: {_checkpoint_line(last)}")
        listed = _list_changes(page, difference.changes, "changed since")
    else:
        files = counted(len(difference.changes), "file")
        page.line(f'No checkpoint yet. agit(action="commit", message="...") would save {files}.')
        listed = _list_changes(Page(), difference.changes, "")
    left_out = _list_reasons(page, "Not in checkpoints:", "left_out", difference.new.notably_left_out)
    return _reply(page, data, listed, left_out, _disk_use(page, checkpoints))


def diff(call: Call, request: AgitRequest) -> Reply:
    checkpoints = _open(call)
    since = checkpoints.named(request.target) if request.target else checkpoints.last()
    difference = checkpoints.since(since, _paths(call, request))
    page = call.page()
    page.line(f"Since {_checkpoint_line(since)}" if since else "No checkpoint yet, so every file is new.")
    listed = _list_changes(page, difference.changes, "changed")
    text = checkpoints.diff_since(since, difference, [change["path"] for change in listed["changes"]])
    return _reply_with_text(page, "diff", text, {"target": since.short_id if since else None}, listed)


def commit(call: Call, request: AgitRequest) -> Reply:
    checkpoints = _open(call)
    message = request.message.strip() or request.reason.strip() or "Checkpoint"
    checkpoint, difference = checkpoints.commit(message, _paths(call, request))
    page, branch = call.page(), checkpoints.store.branch()
    page.line(f"Saved on {branch}: {_checkpoint_line(checkpoint)}")
    listed = _list_changes(page, difference.changes, "changed since the one before", limit=10)
    left_out = _list_reasons(page, "Not saved:", "left_out", difference.new.notably_left_out)
    data = {"commit": checkpoint.short_id, "branch": branch}
    return _reply(page, data, listed, left_out, _disk_use(page, checkpoints))


def log(call: Call, request: AgitRequest) -> Reply:
    checkpoints = _open(call)
    start = request.target or request.branch
    tip = checkpoints.named(start) if start else checkpoints.last()
    limit = min(request.limit, _MOST_LOGGED)
    history = checkpoints.store.history(tip, limit + 1, _paths(call, request)) if tip else []
    commits, undos = history[:limit], checkpoints.store.undos(limit)
    page, branch = call.page(), checkpoints.store.branch()
    page.line(f"Checkpoints of {one_line(start or branch)}, newest first:" if commits else "No checkpoint yet.")
    page.section("", [f"  {_checkpoint_line(commit)}" for commit in commits], noun="checkpoints")
    if len(history) > limit:
        page.line(f'Older ones: agit(action="log", target="{history[limit].short_id}").')
    page.section("Saved before rollbacks (undo):", [f"  {_checkpoint_line(undo)}" for undo in undos], priority=1)
    data = {"branch": branch, "commits": [*map(_checkpoint_json, commits)], "undos": [*map(_checkpoint_json, undos)]}
    return _reply(page, data)


def branches(call: Call, request: AgitRequest) -> Reply:
    store = _open(call).store
    current = store.branch()
    tips = sorted(store.branches().items(), key=lambda item: (item[0] != current, -item[1].at))
    page = call.page()
    page.line(f"On {current}." if tips else f"On {current}, which has no checkpoint yet.")
    lines = [f"{'*' if name == current else ' '} {name}  {_checkpoint_line(tip)}" for name, tip in tips]
    page.section("", lines, noun="branches", limit=_MOST_LOGGED)
    listed = [{"name": name, **_checkpoint_json(tip)} for name, tip in tips[:_MOST_LOGGED]]
    return _reply(page, {"branch": current, "branches": listed})


def show(call: Call, request: AgitRequest) -> Reply:
    """A checkpoint and what it changed; or, when `paths` names one file, that file as it was then."""
    checkpoints, paths = _open(call), _paths(call, request)
    checkpoint = checkpoints.named(request.target or request.branch)
    parent = checkpoints.named(checkpoint.parent) if checkpoint.parent else None
    difference = checkpoints.between(parent, checkpoint, paths)
    page, data = call.page(), _checkpoint_json(checkpoint, _LONGEST_MESSAGE)
    page.line(f"{checkpoint.short_id} {data['at']}\n{data['message']}")
    if len(paths) == 1 and paths[0] in difference.new.files:
        ((path, content),) = checkpoints.store.contents(difference.new, paths)
        text = as_text(content)
        page.line(f"{path} as it was then" + (f" is binary or large ({_size(len(content))})." if text is None else ":"))
        return _reply_with_text(page, "content", text or "", data)
    listed = _list_changes(page, difference.changes, "changed")
    text = checkpoints.store.diff(parent, checkpoint, [change["path"] for change in listed["changes"]])
    return _reply_with_text(page, "diff", text, data, listed)


def restore(call: Call, request: AgitRequest) -> Reply:
    checkpoints = _open(call)
    rollback = checkpoints.restore(request.target or request.branch, _paths(call, request))
    return _rolled_back(call, request, checkpoints, rollback, "Restored")


def reset(call: Call, request: AgitRequest) -> Reply:
    _refuse_paths(request)
    checkpoints = _open(call)
    rollback = checkpoints.reset(request.target, hard=request.hard)
    done = "Reset the branch and the files to" if request.hard else "Reset the branch (for the files, pass hard) to"
    return _rolled_back(call, request, checkpoints, rollback, done)


def switch(call: Call, request: AgitRequest) -> Reply:
    _refuse_paths(request)
    branch = request.branch or ("" if request.create else request.target)
    if not branch:
        raise IcnError('switch needs branch. agit(action="branches") lists them; create=True starts a new one.')
    if request.branch and request.target and not request.create:
        raise IcnError("switch takes a target only with create=True. To move a branch, switch to it and reset.")
    checkpoints = _open(call)
    rollback = checkpoints.start_branch(branch, request.target) if request.create else checkpoints.switch(branch)
    return _rolled_back(call, request, checkpoints, rollback, f"Switched to {branch} at")


def _open(call: Call) -> Checkpoints:
    call.require_present()
    return call.enter_context(open_checkpoints(call.checkout.root, call.checkout.is_git))


def _paths(call: Call, request: AgitRequest) -> list[str]:
    if not all(path.strip() for path in request.paths):
        raise IcnError("paths holds an empty path. Name a file or folder, or leave paths out for the whole tree.")
    paths = [inside(call.checkout.root, path) for path in request.paths]
    return [] if "." in paths else paths


def _refuse_paths(request: AgitRequest) -> None:
    if request.paths:
        raise IcnError(f'{request.action} takes the whole tree. For some paths, use agit(action="restore", paths=…).')


def _rolled_back(call: Call, request: AgitRequest, checkpoints: Checkpoints, rollback: Rollback, done: str) -> Reply:
    lesson, learned = _learn(call, request, checkpoints, rollback)
    page = call.page()
    page.line(f"{done} {_checkpoint_line(rollback.target)}")
    listed = _list_changes(page, rollback.outcome.changed, "changed")
    skipped = _list_reasons(page, "NOT put back, and left as they are:", "skipped", rollback.outcome.skipped)
    page.line(f"What was there is saved. Undo: {_undo_call(request.action, rollback.undo)}")
    if lesson:
        page.line(lesson)
    data = {"undo": rollback.undo.short_id, "target": rollback.target.short_id, "branch": checkpoints.store.branch()}
    return _reply(page, data, listed, skipped, learned)


def _learn(
    call: Call, request: AgitRequest, checkpoints: Checkpoints, rollback: Rollback
) -> tuple[str, dict[str, Any]]:
    if not request.reason.strip():
        advice = "If this was an attempt that failed, record it; a reason on a rollback does that, with the diff."
        return advice if rollback.discarded.changes and request.action != "switch" else "", {}
    try:
        ws = call.open(wait=False)
        memory = record_attempt(ws, checkpoints.store, rollback, request.reason.strip(), call.caller.authority)
    except (IcnError, OSError, sqlite3.Error) as error:
        call.notes.append(f"The files were rolled back, but the reason was NOT recorded: {error}")
        return "", {}
    return f"Remembered: {memory_line(memory)}", {"memory": memory_json(memory)}


def _undo_call(action: str, undo: Checkpoint) -> str:
    if action == "reset":
        return f'agit(action="reset", hard=True, target="{undo.short_id}")'
    return f'agit(action="restore", target="{undo.short_id}")'


def _list_changes(page: Page, changes: Sequence[Change], what: str, limit: int = _MOST_LISTED) -> dict[str, Any]:
    page.line(f"{counted(len(changes), 'file')} {what}:" if changes else f"No file {what}.")
    lines = [f"  {change.kind} {one_line(change.path)}" for change in changes[:limit]]
    page.section("", lines, noun="files", total=len(changes), priority=2)
    return {"changes": [asdict(change) for change in changes[:_MOST_LISTED]], "changed": len(changes)}


def _list_reasons(page: Page, title: str, key: str, reasons: Mapping[str, str]) -> dict[str, Any]:
    first = list(reasons.items())[:_MOST_LISTED]
    lines = [f"  {one_line(path)} ({reason})" for path, reason in first]
    page.section(title, lines, noun="more such files", total=len(reasons), priority=3)
    return {key: [{"path": path, "reason": reason} for path, reason in first], f"{key}_total": len(reasons)}


def _disk_use(page: Page, checkpoints: Checkpoints) -> dict[str, Any]:
    used = checkpoints.store.disk_bytes()
    page.line(f"Checkpoints take {_size(used)} in .agit/.")
    return {"disk_bytes": used}


def _reply(page: Page, *parts: dict[str, Any]) -> Reply:
    return Reply({key: value for part in parts for key, value in part.items()}, page.render())


def _reply_with_text(page: Page, key: str, text: str, *parts: dict[str, Any]) -> Reply:
    """A reply that ends in as much of a long text as fits; the JSON form is cut at the same line."""
    lines = text.split("\n") if text else []
    fitting = [clip(line, _LONGEST_LINE) for line in lines[: page.budget]]
    section = page.section("", fitting, noun="lines", more="name fewer paths", total=len(lines))
    rendered = page.render()
    shown = {key: "\n".join(fitting[: section.shown]), "truncated": fitting[: section.shown] != lines}
    return Reply({key: value for part in (*parts, shown) for key, value in part.items()}, rendered)


def _checkpoint_json(checkpoint: Checkpoint, longest: int = _LONGEST_LINE) -> dict[str, Any]:
    at = datetime.fromtimestamp(checkpoint.at, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    return {"commit": checkpoint.short_id, "at": at, "message": clip(checkpoint.message, longest)}


def _checkpoint_line(checkpoint: Checkpoint) -> str:
    at = datetime.fromtimestamp(checkpoint.at).strftime("%Y-%m-%d %H:%M")
    return f"{checkpoint.short_id} {at} {one_line(checkpoint.message, 160)}"


def _size(size: int) -> str:
    return f"{size / MB:,.1f} MB" if size >= MB else f"{size / KB:,.0f} KB"
