"""Bring the verdicts of checks up to date, for a call or for the few files that a hook has in hand.

Hooks import this. With no check it costs one query, and with no changed file two.
"""

from __future__ import annotations

from icn.store import checks, history, verdicts
from icn.worktree import stamps

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence

    from icn.store.connection import Store

_SECONDS, _SECONDS_IN_HASTE = 30.0, 3.0  # of searching in one pass; what is left waits for the next


def refresh_checks(store: Store, root: str, list_files: Callable[[], Iterable[str]], generation: str) -> None:
    """After the anchors were judged. `generation` is the index's, or empty if it may be behind."""
    from icn.code.patterns.searching import has_ast_grep

    judged = verdicts.progress(store)
    state = generation and f"{generation} {history.version(store)} {judged.revision} {has_ast_grep()}"
    if state and state == checks.progress(store).state and not changed_files(store, root, judged.unindexed or []):
        return
    from icn.trust.checks.judging import CheckPass

    CheckPass(store, root, list_files, _SECONDS if generation else _SECONDS_IN_HASTE).over_all_files(state)


def refresh_checks_in(store: Store, root: str, paths: Sequence[str]) -> None:
    if not paths or not checks.any_exist(store):
        return
    known = checks.checked_files(store, paths)
    if changed := [path for path in paths if path not in known or _has_changed(root, path, known[path])]:
        from icn.trust.checks.judging import CheckPass

        def listed() -> list[str]:
            from icn.worktree.listing import project_files

            return project_files(root)

        CheckPass(store, root, listed, _SECONDS_IN_HASTE).over(changed)


def changed_files(store: Store, root: str, paths: Iterable[str] | None = None) -> list[str]:
    """Those that have changed since they were searched: all, or those among `paths`."""
    return [path for path, stamp in checks.checked_files(store, paths).items() if _has_changed(root, path, stamp)]


def _has_changed(root: str, path: str, stamp: str) -> bool:
    return not stamps.stored_stamp(root, path) == stamp != stamps.UNKNOWN
