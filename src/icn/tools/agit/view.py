"""How checkpoints and lists of files look in a reply. Each list is bounded, and is written to a page and as JSON."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime

from icn.agit.checkpoints import Checkpoints, SnapshotDiff
from icn.agit.snapshot import PathChange
from icn.agit.store import Checkpoint
from icn.limits import KB, MB
from icn.recall.wording import clip, counted, one_line
from icn.tools.agit import shapes
from icn.tools.reply import Page
from icn.tools.views import SHORT_COMMIT

MOST_NAMED_IN_A_LINE = 5
_MOST_LISTED = 50
_LONGEST_LINE = 400


def note_git_commits(page: Page, difference: SnapshotDiff, consequence: str) -> None:
    if difference.spans_git_commits:
        then = (difference.old.git_head or "")[:SHORT_COMMIT]
        page.line(f"Git's HEAD has moved since that checkpoint (it was {then}), so {consequence}.")


def undo_call(action: str, undo: Checkpoint, paths: Sequence[str] = ()) -> str:
    if action == "reset":
        return f'agit(action="reset", hard=True, target="{undo.short_id}")'
    named = f", paths={json.dumps(paths, ensure_ascii=False)}" if 0 < len(paths) <= MOST_NAMED_IN_A_LINE else ""
    return f'agit(action="restore", target="{undo.short_id}"{named})'


def list_changes(
    page: Page, changes: Sequence[PathChange], what: str, limit: int = _MOST_LISTED, wording: Mapping[str, str] = {}
) -> shapes.FileChanges:
    page.line(f"{counted(len(changes), 'file')} {what}:" if changes else f"No file {what}.")
    lines = [f"  {wording.get(change.kind, change.kind)} {one_line(change.path)}" for change in changes[:limit]]
    # Not "files": in a reply about checkpoints, "left out: 9 files" would read as files that were not saved.
    page.section("", lines, noun="more lines of the list of changes", total=len(changes), priority=2)
    return changes_json(changes)


def changes_json(changes: Sequence[PathChange]) -> shapes.FileChanges:
    return {"changes": [{"path": it.path, "kind": it.kind} for it in changes[:_MOST_LISTED]], "changed": len(changes)}


def list_reasons(page: Page, title: str, reasons: Mapping[str, str]) -> None:
    lines = [f"  {one_line(path)} ({reason})" for path, reason in [*reasons.items()][:_MOST_LISTED]]
    page.section(title, lines, noun="more lines of the list of reasons", total=len(reasons), priority=3)


def reasons_json(reasons: Mapping[str, str]) -> list[shapes.FileReason]:
    return [{"path": path, "reason": reason} for path, reason in [*reasons.items()][:_MOST_LISTED]]


def tree_json(branch: str, changes: Sequence[PathChange], left_out: Mapping[str, str]) -> shapes.Tree:
    listed = reasons_json(left_out)
    return {"branch": branch, **changes_json(changes), "left_out": listed, "left_out_total": len(left_out)}


def disk_use(page: Page, checkpoints: Checkpoints) -> int:
    used = checkpoints.store.disk_bytes()
    page.line(f"Checkpoints take {size(used)} in .agit/.")
    return used


def end_with(page: Page, text: str) -> tuple[str, str, bool]:
    """The page, ended with as much of a long text as fits; that much of the text; and whether it was cut."""
    lines = text.split("\n") if text else []
    fitting = [clip(line, _LONGEST_LINE) for line in lines[: page.budget]]
    section = page.section("", fitting, noun="lines", more="name fewer paths", total=len(lines))
    rendered = page.render()
    return rendered, "\n".join(fitting[: section.shown]), fitting[: section.shown] != lines


def checkpoint_json(checkpoint: Checkpoint, longest: int = _LONGEST_LINE) -> shapes.Checkpoint:
    at = datetime.fromtimestamp(checkpoint.at, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    return {"commit": checkpoint.short_id, "at": at, "message": clip(checkpoint.message, longest)}


def checkpoint_line(checkpoint: Checkpoint) -> str:
    return f"{checkpoint.short_id} {local_time(checkpoint)} {one_line(checkpoint.message, 160)}"


def local_time(checkpoint: Checkpoint) -> str:
    return datetime.fromtimestamp(checkpoint.at).strftime("%Y-%m-%d %H:%M")


def size(size: int) -> str:
    return f"{size / MB:,.1f} MB" if size >= MB else f"{size / KB:,.0f} KB"
