"""One pass over the checks: search the files that have changed, and save the verdicts with those files' stamps.

Both are saved together or not at all, so a file is never taken for searched when its findings were lost.
"""

from __future__ import annotations

import json
from functools import cache

from icn.code.patterns.searching import Searcher
from icn.store import checks, placements, scopes
from icn.trust.checks.findings import File, Findings
from icn.worktree import stamps

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Collection, Iterable, Sequence

    from icn.store.connection import Store


class CheckPass:
    """`list_files` gives the project's files. A hook's pass calls it only about a new file that has a finding."""

    def __init__(self, store: Store, root: str, list_files: Callable[[], Iterable[str]], seconds: float) -> None:
        checks.drop_unsaved(store)
        self._store, self._root = store, root
        self._before = checks.progress(store)
        self._listed = cache(lambda: set(list_files()))
        self._searcher = Searcher(seconds)
        self._stored = checks.live(store)
        ids = [it.memory_id for it in self._stored]
        anchors = placements.of_memories(store, ids)
        applies_to = {id_: it.applies_to for id_, it in scopes.of_memories(store, ids).items()}
        self._findings = [
            Findings(it.forbid, it.require, applies_to.get(id_, ()), anchors.get(id_, ()), it.findings)
            for id_, it in zip(ids, self._stored, strict=True)
        ]

    def over_all_files(self, state: str) -> None:
        """`state` names the tree and the knowledge that this pass sees."""
        known, listed = checks.checked_files(self._store), self._listed()
        wanted = listed.union(*(it.anchored for it in self._findings))
        now = {path: stamps.stored_stamp(self._root, path) for path in wanted}
        changed = {path for path, stamp in now.items() if not known.get(path) == stamp != stamps.UNKNOWN}
        changed |= self._to_retry() & wanted
        gone = known.keys() - wanted
        self._search([it for it in self._findings if it.is_whole], changed | gone, listed.__contains__)
        if unfinished := [it for it in self._findings if not it.is_whole]:
            for findings in unfinished:
                findings.start_again()
            self._search(unfinished, wanted if any(it.scopes for it in unfinished) else (), listed.__contains__)
        # A file that was just read may have changed since the index saw it, so the next call looks once more.
        is_quiet = not (changed or unfinished)
        self._save({path: now[path] for path in changed} | dict.fromkeys(gone), state if is_quiet else "")

    def over(self, paths: Sequence[str]) -> None:
        known = checks.checked_files(self._store, paths)
        now = {path: stamps.stored_stamp(self._root, path) for path in paths}

        def counts(path: str) -> bool:
            if path not in known and path in self._listed():
                known[path] = stamps.UNKNOWN
            return path in known

        self._search(self._findings, paths, counts)
        self._save({path: now[path] for path in known if path in now}, "")

    def _search(self, each: Sequence[Findings], paths: Collection[str], counts: Callable[[str], bool]) -> None:
        moved = {path for it in each for path in set(it.anchored) ^ set(it.formerly_anchored)}
        search_files(self._root, each, {*paths, *moved}, self._searcher, counts)

    def _to_retry(self) -> set[str]:
        """The files whose search was put off. Without ast-grep, another try would read them for nothing."""
        return {path for it in self._findings for path in it.put_off} if self._searcher.can_search else set()

    def _save(self, stamped: dict[str, str | None], state: str) -> None:
        store, judged = self._store, []
        for stored, findings in zip(self._stored, self._findings, strict=True):
            verdict = findings.judge(json.loads(stored.tolerated))
            if (now := checks.Stored._make((*stored[:-2], verdict, findings.to_json()))) != stored:
                judged.append(now)
        if to_retry := self._to_retry():
            stamped, state = stamped | dict.fromkeys(to_retry, stamps.UNKNOWN), ""
        saved = []

        def save() -> None:
            if checks.progress(store).revision == self._before.revision:  # else another process was first
                checks.save(store, judged, stamped, checks.Progress._make((self._before.revision + 1, state)))
                saved.append(True)

        if judged or stamped or state != self._before.state:
            store.write_if_free(save, wait_s=0.2 if judged else 0)
            if judged and not saved:
                checks.show_unsaved(store, judged)


def search_files(
    root: str, each: Sequence[Findings], paths: Iterable[str], searcher: Searcher, counts: Callable[[str], bool]
) -> None:
    for path in sorted(paths) if each else ():
        file = File(root, path, exists=stamps.stored_stamp(root, path) != stamps.MISSING)
        for findings in each:
            findings.look_at(file, searcher, counts)
