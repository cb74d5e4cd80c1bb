"""Keep a rollback as a failed attempt, so that the next agent does not make the same change again.

It is anchored to the code as the rollback left it, since that is the code that someone will want to change.
"""

from __future__ import annotations

from icn import limits
from icn.agit.checkpoints import Rollback
from icn.agit.snapshot import Snapshot
from icn.agit.store import CheckpointStore
from icn.anchors.regions import SourceFile
from icn.anchors.symbol_diff import touched_in
from icn.code.model import Symbol, Target
from icn.knowledge.attempts import as_text, diff_of, is_accompanying
from icn.knowledge.recording import Draft, record
from icn.store.events import Authority
from icn.store.memories import Memory
from icn.workspace import Workspace
from icn.worktree import line_diffs
from icn.worktree.source import read_source

MOST_FILES = 100
MOST_ANCHORS = 20
_FILES_NAMED = 10


def record_attempt(
    ws: Workspace, store: CheckpointStore, rollback: Rollback, reason: str, authority: Authority
) -> Memory:
    discarded = rollback.discarded
    # A name with a line break or bytes that are not UTF-8 cannot stand in a diff.
    paths = sorted((change.path for change in discarded.changes if change.path.isprintable()), key=is_accompanying)
    before, after = (_texts(store, snapshot, paths[:MOST_FILES]) for snapshot in (discarded.old, discarded.new))
    versions = {path: (before[path], after[path]) for path in paths if path in before and path in after}
    files = ", ".join(paths[:_FILES_NAMED]) + (" and more" if len(paths) > _FILES_NAMED else "")
    story = f"(Rolled back {files or 'no file'}; the discarded work is in checkpoint {rollback.undo.short_id}.)"
    draft = Draft(
        reason,
        "failed_attempt",
        reasoning=f"{reason}\n\n{story}",
        targets=_targets(ws, versions)[:MOST_ANCHORS],
        diff=diff_of(versions),
        authority=authority,
    )
    return record(ws, draft).memories[0]


def _texts(store: CheckpointStore, snapshot: Snapshot, paths: list[str]) -> dict[str, str]:
    """Of those files that a diff can show; an absent one is empty."""
    entries = {path: snapshot.files[path] for path in paths if path in snapshot.files}
    small = [path for path, entry in entries.items() if entry.size <= limits.SOURCE_FILE_BYTES and not entry.is_link]
    texts = {path: text for path, content in store.contents(snapshot, small) if (text := as_text(content)) is not None}
    return texts | {path: "" for path in paths if path not in entries}


def _targets(ws: Workspace, versions: dict[str, tuple[str, str]]) -> list[Target]:
    """The symbols touched, or else the files; tests and documents only when there is nothing else."""
    symbols, files = [], []
    for path, (before, after) in versions.items():
        now = as_text(read_source(ws.checkout.root, path) or b"")
        if not now:
            continue
        files.append(Target("file", path, 1, len(line_diffs.split_lines(now))))
        # After a reset that is not hard, the files still hold the attempt.
        other = before if now == after else after
        for region in touched_in(SourceFile(path, now.encode()), SourceFile(path, other.encode())):
            symbol = Symbol(path, region.place.symbol, region.kind, *region.lines)
            symbols.append(Target(region.scope, path, *region.lines, symbol))
    essential = ([target for target in targets if not is_accompanying(target.path)] for targets in (symbols, files))
    return next(filter(None, essential), symbols or files)
