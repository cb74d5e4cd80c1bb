"""The actions of `agit`.

Whatever else goes wrong, a reply to a rollback names its undo checkpoint and every file that was not put back.
"""

from __future__ import annotations

from collections.abc import Sequence

from icn.agit.checkpoints import Checkpoints, Rollback, open_checkpoints
from icn.agit.lesson import record_attempt
from icn.agit.snapshot import is_within
from icn.errors import IcnError
from icn.knowledge.attempts import as_text
from icn.recall.wording import counted, memory_line, one_line, some
from icn.repo.paths import inside
from icn.store.memories import Memory
from icn.tools.agit import shapes, view
from icn.tools.reply import Page, Reply
from icn.tools.requests import AgitRequest
from icn.tools.session import EXPECTED_FAILURES, Call
from icn.tools.views import memory_json

_MOST_LOGGED = 200
_LONGEST_MESSAGE = 4000
_ROLLED_BACK = {"added": "brought back", "modified": "put back", "deleted": "removed"}


def status(call: Call, request: AgitRequest) -> Reply[shapes.TreeStatus]:
    checkpoints = _open(call, reading=True)
    branch, last = checkpoints.store.branch(), checkpoints.last()
    difference = checkpoints.since(last, _paths(call, request))
    page = call.page()
    if undo := checkpoints.interrupted():
        page.line(f"A rollback was cut short. Repeat it, or go back with {view.undo_call('restore', undo)}.")
    if last:
        page.line(f"On {branch}. Last checkpoint: {view.checkpoint_line(last)}")
        view.list_changes(page, difference.changes, "changed since")
        view.note_git_commits(page, difference, "a restore would also undo what git has changed since")
    else:
        files = counted(len(difference.changes), "file")
        page.line(f'No checkpoint yet. agit(action="commit", message="...") would save {files}.')
    view.list_reasons(page, "Not in checkpoints:", difference.new.notably_left_out)
    data: shapes.TreeStatus = {
        **view.tree_json(branch, difference.changes, difference.new.notably_left_out),
        "last": view.checkpoint_json(last) if last else None,
        "disk_bytes": view.disk_use(page, checkpoints),
    }
    return Reply(shapes.InterruptedStatus({**data, "interrupted": undo.short_id}) if undo else data, page.render())


def diff(call: Call, request: AgitRequest) -> Reply[shapes.DiffSince]:
    checkpoints = _open(call, reading=True)
    start = request.target or request.branch
    since = checkpoints.named(start) if start else checkpoints.last()
    difference = checkpoints.since(since, _paths(call, request))
    page = call.page()
    page.line(f"Since {view.checkpoint_line(since)}" if since else "No checkpoint yet, so every file is new.")
    listed = view.list_changes(page, difference.changes, "changed")
    text = checkpoints.diff_since(since, difference, [change["path"] for change in listed["changes"]])
    rendered, shown, is_cut = view.end_with(page, text)
    return Reply({"target": since.short_id if since else None, **listed, "diff": shown, "truncated": is_cut}, rendered)


def commit(call: Call, request: AgitRequest) -> Reply[shapes.Saved]:
    checkpoints = _open(call)
    _refuse_another_branch(request, checkpoints)
    message = request.message.strip() or request.reason.strip() or "Checkpoint"
    checkpoint, difference = checkpoints.commit(message, _paths(call, request))
    page, branch = call.page(), checkpoints.store.branch()
    page.line(f"Saved on {branch}: {view.checkpoint_line(checkpoint)}")
    if checkpoint.parent:
        view.list_changes(page, difference.changes, "changed since the one before", limit=10)
    else:
        page.line(f"It holds {counted(len(difference.changes), 'file')}.")
    view.list_reasons(page, "Not saved:", difference.new.notably_left_out)
    tree = view.tree_json(branch, difference.changes, difference.new.notably_left_out)
    return Reply({"commit": checkpoint.short_id, **tree, "disk_bytes": view.disk_use(page, checkpoints)}, page.render())


def log(call: Call, request: AgitRequest) -> Reply[shapes.Log]:
    checkpoints = _open(call, reading=True)
    start = request.target or request.branch
    tip = checkpoints.named(start) if start else checkpoints.last()
    limit = min(request.limit, _MOST_LOGGED)
    history = checkpoints.store.history(tip, limit + 1, _paths(call, request)) if tip else []
    commits, undos = history[:limit], checkpoints.store.undos(limit)
    page, branch = call.page(), checkpoints.store.branch()
    page.line(f"Checkpoints of {one_line(start or branch)}, newest first:" if commits else "No checkpoint yet.")
    page.section("", [f"  {view.checkpoint_line(commit)}" for commit in commits], noun="checkpoints")
    if len(history) > limit:
        page.line(f'Older ones: agit(action="log", target="{history[limit].short_id}").')
    page.section("Saved before rollbacks (undo):", [f"  {view.checkpoint_line(undo)}" for undo in undos], priority=1)
    data: shapes.Log = {
        "branch": branch,
        "commits": [*map(view.checkpoint_json, commits)],
        "undos": [*map(view.checkpoint_json, undos)],
    }
    return Reply(data, page.render())


def branches(call: Call, request: AgitRequest) -> Reply[shapes.Branches]:
    store = _open(call, reading=True).store
    current = store.branch()
    tips = sorted(store.branches().items(), key=lambda item: (item[0] != current, -item[1].at))
    page = call.page()
    page.line(f"On {current}." if tips else f"On {current}, which has no checkpoint yet.")
    lines = [f"{'*' if name == current else ' '} {name}  {view.checkpoint_line(tip)}" for name, tip in tips]
    page.section("", lines, noun="branches", limit=_MOST_LOGGED)
    listed: list[shapes.Branch] = [{"name": name, **view.checkpoint_json(tip)} for name, tip in tips[:_MOST_LOGGED]]
    return Reply({"branch": current, "branches": listed}, page.render())


def show(call: Call, request: AgitRequest) -> Reply[shapes.ShownDiff | shapes.ShownFile]:
    """A checkpoint and what it changed; or, when `paths` names one file, that file as it was then."""
    checkpoints, paths = _open(call, reading=True), _paths(call, request)
    checkpoint = checkpoints.named(request.target or request.branch)
    parent = checkpoints.named(checkpoint.parent) if checkpoint.parent else None
    difference = checkpoints.between(parent, checkpoint, paths)
    page, data = call.page(), view.checkpoint_json(checkpoint, _LONGEST_MESSAGE)
    page.line(f"{checkpoint.short_id} {view.local_time(checkpoint)}\n{data['message']}")
    if len(paths) == 1 and paths[0] in difference.new.files:
        ((path, content),) = checkpoints.store.contents(difference.new, paths)
        text = as_text(content)
        page.line(
            f"{path} as it was then" + (f" is binary or large ({view.size(len(content))})." if text is None else ":")
        )
        rendered, shown, is_cut = view.end_with(page, text or "")
        return Reply(shapes.ShownFile({**data, "content": shown, "truncated": is_cut}), rendered)
    listed = view.list_changes(page, difference.changes, "changed")
    text = checkpoints.store.diff(parent, checkpoint, [change["path"] for change in listed["changes"]])
    rendered, shown, is_cut = view.end_with(page, text)
    return Reply(shapes.ShownDiff({**data, **listed, "diff": shown, "truncated": is_cut}), rendered)


def restore(call: Call, request: AgitRequest) -> Reply[shapes.Rollback]:
    checkpoints, paths = _open(call), _paths(call, request)
    rollback = checkpoints.restore(request.target or request.branch, paths)
    return _rolled_back(call, request, checkpoints, rollback, "Restored", paths)


def reset(call: Call, request: AgitRequest) -> Reply[shapes.Rollback]:
    _refuse_paths(request)
    checkpoints = _open(call)
    _refuse_another_branch(request, checkpoints)
    rollback = checkpoints.reset(request.target, hard=request.hard)
    done = "Reset the branch and the files to" if request.hard else "Reset the branch (for the files, pass hard) to"
    return _rolled_back(call, request, checkpoints, rollback, done)


def switch(call: Call, request: AgitRequest) -> Reply[shapes.Rollback]:
    _refuse_paths(request)
    branch = request.branch or ("" if request.create else request.target)
    if not branch:
        raise IcnError('switch needs branch. agit(action="branches") lists them; create=True starts a new one.')
    if request.branch and request.target and not request.create:
        raise IcnError("switch takes a target only with create=True. To move a branch, switch to it and reset.")
    checkpoints = _open(call)
    rollback = checkpoints.start_branch(branch, request.target) if request.create else checkpoints.switch(branch)
    return _rolled_back(call, request, checkpoints, rollback, f"Switched to {branch} at")


def _open(call: Call, *, reading: bool = False) -> Checkpoints:
    call.require_present()
    root, is_git = call.checkout.root, call.checkout.is_git
    return call.enter_context(open_checkpoints(root, is_git, reading=reading, has_cancelled=call.caller.has_cancelled))


def _paths(call: Call, request: AgitRequest) -> list[str]:
    if not all(path.strip() for path in request.paths):
        raise IcnError("paths holds an empty path. Name a file or folder, or leave paths out for the whole tree.")
    paths = [inside(call.checkout.root, path) for path in request.paths]
    return [] if "." in paths else paths


def _refuse_paths(request: AgitRequest) -> None:
    if request.paths:
        raise IcnError(f'{request.action} takes the whole tree. For some paths, use agit(action="restore", paths=…).')


def _refuse_another_branch(request: AgitRequest, checkpoints: Checkpoints) -> None:
    if request.branch and request.branch != (current := checkpoints.store.branch()):
        raise IcnError(f"{request.action} works on the present branch, {current}. Leave out branch, or switch first.")


def _rolled_back(
    call: Call, request: AgitRequest, checkpoints: Checkpoints, rollback: Rollback, done: str, paths: Sequence[str] = ()
) -> Reply[shapes.Rollback]:
    lesson, learned = _learn(call, request, checkpoints, rollback)
    page = call.page()
    page.line(f"{done} {view.checkpoint_line(rollback.target)}")
    view.list_changes(page, rollback.outcome.changed, "changed", wording=_ROLLED_BACK)
    view.list_reasons(page, "NOT put back, and left as they are:", rollback.outcome.skipped)
    untouched = _name_untouched(page, rollback, paths)
    if rollback.outcome.changed:
        view.note_git_commits(page, rollback.discarded, "this also undid what git had changed since")
    if rollback.set_aside:
        page.line(f"Uncommitted changes to {counted(rollback.set_aside, 'file')} are now only in the undo checkpoint.")
    # A file that stood where a named path needed a folder lies outside the paths, and has to come back too.
    is_confined = all(is_within(change.path, paths) for change in rollback.outcome.changed)
    page.line(
        f"What was there is saved. Undo: {view.undo_call(request.action, rollback.undo, paths if is_confined else ())}"
    )
    if lesson:
        page.line(lesson)
    data: shapes.Rollback = {
        "undo": rollback.undo.short_id,
        "target": rollback.target.short_id,
        **view.tree_json(checkpoints.store.branch(), rollback.outcome.changed, untouched),
        "skipped": view.reasons_json(rollback.outcome.skipped),
        "skipped_total": len(rollback.outcome.skipped),
    }
    if learned:
        data = shapes.RememberedRollback({**data, "memory": memory_json(learned)})
    return Reply(data, page.render())


def _name_untouched(page: Page, rollback: Rollback, paths: Sequence[str]) -> dict[str, str]:
    """An edit to one of these outlives the rollback, which nobody would expect unless told."""
    left_out = rollback.discarded.new.notably_left_out
    reasons = {path: why for path, why in left_out.items() if is_within(path, paths)}
    if names := [one_line(path) for path in reasons if path not in rollback.outcome.skipped]:
        page.line(f"Not in checkpoints, so as they were: {some(names, view.MOST_NAMED_IN_A_LINE)}.")
    return reasons


def _learn(call: Call, request: AgitRequest, checkpoints: Checkpoints, rollback: Rollback) -> tuple[str, Memory | None]:
    if not request.reason.strip():
        advice = "If this was an attempt that failed, record it; a reason on a rollback does that, with the diff."
        return advice if rollback.discarded.changes and request.action != "switch" else "", None
    try:
        ws = call.open(wait=False)
        memory = record_attempt(ws, checkpoints.store, rollback, request.reason.strip(), call.caller.authority)
    except EXPECTED_FAILURES as error:
        call.notes.append(f"The files were rolled back, but the reason was NOT recorded: {error}")
        return "", None
    lesson = f"Remembered: {memory_line(memory)}"
    if not rollback.discarded.changes:
        lesson += '\nIt holds no diff, as nothing was rolled back. agit(action="log") lists earlier targets.'
    return lesson, memory
