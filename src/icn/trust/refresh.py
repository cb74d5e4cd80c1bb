"""Bring a checkout's verdicts up to date with its working tree, paying only for what changed.

The index is only a shortcut. While it is cold, stale or deleted, the anchored files themselves are looked at, so
no memory is ever shown ACTIVE unchecked.
"""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import replace

from icn import git
from icn.anchors.kinds import kind_of
from icn.trust.anchors import Anchor
from icn.trust.files import Files
from icn.trust.judging import Pass, StatusChange
from icn.trust.marks import read_mark
from icn.trust.saving import judge_and_save
from icn.workspace import Workspace

_MOST_FILES_SIFTED = 50  # past this, looking for every orphan afresh is no dearer


def refresh(ws: Workspace, *, everything: bool = False, index_is_stale: bool = False) -> list[StatusChange]:
    """With `everything`, each anchor is judged again whether or not anything seems to have changed.

    A caller that has not just refreshed the index must say so. Long searches and orphans then wait for the next call.
    """
    if not ws.checkout.reachable:
        return []
    return judge_and_save(ws.db, lambda: _run_pass(ws, everything, index_is_stale))


def files_of(ws: Workspace) -> Files:
    if ws.checkout.archived and ws.checkout.is_git:  # its index no longer learns of new files
        return Files(str(ws.checkout.root), lambda: sorted(git.working_paths(ws.checkout.root)))
    return Files(str(ws.checkout.root), ws.index.files)


def _run_pass(ws: Workspace, everything: bool, index_is_stale: bool) -> Pass | None:
    mark = read_mark(ws.db, ws.checkout.id)
    (latest,) = ws.db.execute("SELECT max(seq) FROM vouchings").fetchone()
    if latest is None:
        return None
    generation = "" if index_is_stale or ws.checkout.archived or not ws.index.ready else ws.index.generation
    files = Files(str(ws.checkout.root), None) if index_is_stale else files_of(ws)
    done = Pass(ws.db, ws.checkout.id, ws.checkout.branch, mark, files)
    same_tree = bool(generation) and generation == mark.generation and done.branch == mark.branch and not everything
    done.look_at(mark.unindexed if same_tree else None)
    vouched = ws.db.execute("SELECT anchor_id FROM vouchings WHERE seq > ?", (0 if everything else mark.vouching_seq,))
    anchor_ids = {row[0] for row in vouched}
    if not (same_tree or index_is_stale):
        touched = ws.index.changed_since(mark.generation) if generation else None
        anchor_ids.update(_orphans_to_seek(done, touched))
        done.mark = replace(done.mark, generation=generation)
    done.run(anchor_ids)
    done.mark = replace(done.mark, vouching_seq=latest)

    if done.changed or done.outcomes or done.put_off or not (generation or index_is_stale):
        # A file that was just judged may have changed again since the index saw it, so the next call looks once more.
        done.mark = replace(done.mark, unindexed=None)
    elif generation and not (same_tree and mark.unindexed is not None):
        done.mark = replace(done.mark, unindexed=_unindexed(ws))
    return done


def _unindexed(ws: Workspace) -> list[str]:
    rows = ws.db.execute("SELECT path FROM judged_files WHERE checkout_id = ?", (ws.checkout.id,))
    return sorted({row[0] for row in rows}.difference(ws.index.files()))


def _orphans_to_seek(done: Pass, touched: set[str] | None) -> Iterator[str]:
    rows = done.db.execute(
        """SELECT anchor_id FROM main.placements p JOIN memories m ON m.id = p.memory_id
           WHERE p.checkout_id = ? AND p.status = 'ORPHANED' AND +m.status = 'ACTIVE'""",
        (done.checkout_id,),
    )
    orphan_ids = [row[0] for row in rows]
    if touched is None or len(touched) > _MOST_FILES_SIFTED:
        yield from orphan_ids
    elif touched:
        yield from (orphan.id for orphan in done.load(orphan_ids) if _may_concern(orphan, touched, done.files))


def _may_concern(orphan: Anchor, touched: set[str], files: Files) -> bool:
    assert orphan.placement
    if any(candidate["path"] in touched for candidate in json.loads(orphan.placement["candidates"])):
        return True
    last = orphan.last_known
    return kind_of(last.scope).may_be_in(last, orphan.snapshots, touched, files)
