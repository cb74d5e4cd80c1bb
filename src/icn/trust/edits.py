"""Judge the anchors of a few files for a hook: no code index, and no parser unless one of the files has changed.

It leaves the rest of the checkout for the next call, and leaves nothing that would make that call skip a file.
"""

from __future__ import annotations

from icn.store import verdicts
from icn.worktree import stamps

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from icn.store.connection import Store
    from icn.trust.judging import StatusChange


def has_switched_branch(store: Store, branch: str) -> bool:
    """Since the last verdicts. `branch` is empty when detached."""
    progress = verdicts.progress(store)
    return bool(progress.revision) and progress.branch.partition(":")[0] != branch


def changed_files(store: Store, root: str, paths: Sequence[str] | None = None) -> list[str]:
    """The anchored files that have changed since their verdicts: all, or those among `paths`."""
    judged = verdicts.judged_files(store, paths)
    return [path for path, (stamp, digest) in judged.items() if stamps.check(root, path, stamp, digest) is None]


def refresh_paths(
    store: Store, root: str, branch: str, paths: Sequence[str], orphans: Sequence[str] = ()
) -> list[StatusChange]:
    """Afterwards this store's placements are true of these files. `orphans` are ids of anchors to look for again."""
    judged_elsewhere = has_switched_branch(store, branch) and verdicts.judged_files(store, paths)
    if not (orphans or judged_elsewhere or changed_files(store, root, paths)):
        return []

    from icn.languages import ChosenSuffixes
    from icn.trust.judging import Judging
    from icn.trust.saving import judge_and_save
    from icn.trust.worktree_view import WorktreeView

    def judge() -> Judging:
        judging = Judging(store, branch, WorktreeView(root, None))
        judging.look_at(paths)
        judging.run(orphans)
        # An edit that is undone before the next call never shows in the index's generation.
        judging.progress = judging.progress._replace(unindexed=None)
        return judging

    with ChosenSuffixes.of(root):
        return judge_and_save(store, judge)
