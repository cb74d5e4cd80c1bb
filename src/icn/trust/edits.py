"""Judge the anchors of a few files for a hook: no code index, and no parser unless one of the files has changed.

It leaves the rest of the checkout for the next call, and leaves nothing that would make that call skip a file.
"""

from __future__ import annotations

from icn.trust.stamps import is_current

TYPE_CHECKING = False
if TYPE_CHECKING:
    import sqlite3
    from collections.abc import Sequence

    from icn.trust.judging import StatusChange


def refresh_paths(
    db: sqlite3.Connection, root: str, checkout_id: str, branch: str, paths: Sequence[str], orphans: Sequence[str] = ()
) -> list[StatusChange]:
    """Afterwards `placements` is true of these files on this connection, whose rows must be `sqlite3.Row`.

    `orphans` are the ids of anchors to look for again.
    """
    if not orphans and all(is_current(db, root, checkout_id, branch, path) for path in paths):
        return []

    from dataclasses import replace

    from icn.trust.files import Files
    from icn.trust.judging import Pass
    from icn.trust.marks import read_mark
    from icn.trust.saving import judge_and_save

    def run_pass() -> Pass:
        done = Pass(db, checkout_id, branch, read_mark(db, checkout_id), Files(root, None))
        done.look_at(paths)
        done.run(orphans)
        # An edit that is undone before the next call never shows in the index's generation.
        done.mark = replace(done.mark, unindexed=None)
        return done

    return judge_and_save(db, run_pass)
