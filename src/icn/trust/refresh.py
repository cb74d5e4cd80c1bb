"""Bring a checkout's verdicts, scopes and checks up to date with its working tree, paying only for what changed.

The index is only a shortcut. While it is cold, stale or deleted, the anchored files themselves are looked at, so
no memory is ever shown ACTIVE unchecked.
"""

from __future__ import annotations

import os

from icn import git
from icn.anchors.kinds import kind_of
from icn.store import checks, dependencies, placements, scopes, verdicts, vouchings
from icn.trust.checks.refresh import refresh_checks
from icn.trust.judging import Anchor, Judging, StatusChange
from icn.trust.saving import judge_and_save
from icn.trust.scopes import follow_scopes
from icn.trust.worktree_view import WorktreeView
from icn.workspace import Workspace

_MOST_FILES_SIFTED = 50  # past this, looking for every orphan afresh is no dearer


def refresh(ws: Workspace, *, everything: bool = False) -> list[StatusChange]:
    """With `everything`, each anchor is judged again whether or not anything seems to have changed."""
    if not ws.checkout.reachable:
        return []
    changes = judge_and_save(ws.store, lambda: _judge(ws, everything))
    if scopes.any_exist(ws.store):  # before the checks, which look where the scopes now are
        follow_scopes(ws.store, str(ws.checkout.root), ws.index.files())
    if checks.any_exist(ws.store):
        is_current = not (everything or ws.checkout.archived) and ws.index.ready
        refresh_checks(ws.store, str(ws.checkout.root), ws.index.files, ws.index.generation if is_current else "")
    return changes


def files_of(ws: Workspace) -> WorktreeView:
    root = ws.checkout.root
    if ws.checkout.archived and ws.checkout.is_git:  # its index no longer learns of new files
        return WorktreeView(str(root), lambda: sorted(git.working_paths(root)))
    return WorktreeView(str(root), ws.index.files)


def _judge(ws: Workspace, everything: bool) -> Judging | None:
    if not (latest := vouchings.latest_seq(ws.store)):
        return None
    generation = "" if ws.checkout.archived or not ws.index.ready else ws.index.generation
    judging = Judging(ws.store, ws.checkout.branch, files_of(ws))
    last = judging.before
    same_tree = bool(generation) and generation == last.generation and judging.branch == last.branch and not everything
    judging.look_at(last.unindexed if same_tree else None)
    anchor_ids = vouchings.anchors_since(ws.store, 0 if everything else last.vouching_seq)
    if not same_tree:
        touched = ws.index.changed_since(last.generation) if generation else None
        anchor_ids.update(_orphans_to_seek(judging, touched))
        judging.progress = judging.progress._replace(generation=generation)
    judging.run(anchor_ids)

    unindexed = last.unindexed
    if judging.changed or judging.outcomes or judging.put_off or not generation:
        # A file that was just judged may have changed again since the index saw it, so the next call looks once more.
        unindexed = None
    elif not same_tree or unindexed is None:
        indexed, root = set(ws.index.files()), ws.checkout.root
        judged = verdicts.judged_files(ws.store)  # the index sees a link change, but not what it leads to
        unindexed = sorted(path for path in judged if path not in indexed or os.path.islink(f"{root}/{path}"))
    judging.progress = judging.progress._replace(vouching_seq=latest, unindexed=unindexed)
    return judging


def _orphans_to_seek(judging: Judging, touched: set[str] | None) -> list[str]:
    orphan_ids = [it.anchor_id for it in placements.live(judging.store, only_orphans=True)]
    orphan_ids += [anchor_id for anchor_id, *_ in dependencies.orphans(judging.store)]
    if touched is None or len(touched) > _MOST_FILES_SIFTED:
        return orphan_ids
    return [it.id for it in judging.load(orphan_ids) if _may_concern(it, touched, judging.files)] if touched else []


def _may_concern(orphan: Anchor, touched: set[str], files: WorktreeView) -> bool:
    assert orphan.saved
    if any(candidate.path in touched for candidate in orphan.saved.candidates):
        return True
    last = orphan.last_known
    return kind_of(last.scope).may_be_in(last, orphan.snapshots, touched, files)
