"""Where the memories lie in the files that an editor has open, as those files are saved.

An editor asks all the time, so a checkout is opened again only when something that a verdict rests on has changed.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from icn.anchors.kinds import kind_of
from icn.errors import IcnError
from icn.exchange import team
from icn.recall.claim_lines import diffs_behind
from icn.recall.wording import anchor_place
from icn.repo import gitdir
from icn.repo.catalog import Catalog
from icn.repo.checkout import Checkout
from icn.repo.identity import find_root
from icn.repo.settings import FILE_NAME
from icn.store import checks, log, memories, personal, scopes, verdicts
from icn.store.connection import Store
from icn.store.memories import Memory
from icn.tools.session import EXPECTED_FAILURES, Call, Caller, explain
from icn.workspace import Workspace
from icn.worktree.source import read_text
from icn.worktree.stamps import UNKNOWN, stored_stamp

PERSON = Caller(authority="human")


@dataclass(frozen=True, slots=True)
class Mark:
    """One place of a memory. Without lines, it is on the whole file."""

    memory: Memory
    how: Literal["anchor", "scope", "violation"]
    lines: tuple[int, int] | None = None
    symbol: str = ""
    reason: str = ""  # why the code there is in doubt
    diffs: str = ""  # all that a verification would vouch for, here or elsewhere


@dataclass(frozen=True, slots=True)
class MarkedFile:
    root: Path
    path: str
    text: str
    marks: list[Mark]


class Reader:
    """For one thread."""

    def __init__(self) -> None:
        self._roots: dict[Path, Path] = {}
        self._checkouts: dict[Path, Checkout] = {}
        self._last: dict[Path, tuple[object, dict[Path, MarkedFile]]] = {}

    def read(self, files: Iterable[Path]) -> tuple[dict[Path, MarkedFile], set[str]]:
        """Those of the files that lie in a project, and what went wrong. One broken project does not hide the rest."""
        by_root, found, failures = defaultdict(list), {}, set()
        for file in files:
            try:
                if root := self._root_of(file.parent):
                    by_root[root].append(file)
            except EXPECTED_FAILURES as error:
                failures.add(str(explain(error)))
        for root, inside in by_root.items():
            try:
                found.update(self._read(root, {file.relative_to(root).as_posix(): file for file in inside}))
            except EXPECTED_FAILURES as error:
                self._checkouts.pop(root, None)
                failures.add(str(explain(error)))
        return found, failures

    def _root_of(self, folder: Path) -> Path | None:
        """A loose file that someone opens must not make its folder a project."""
        if folder not in self._roots:
            with Catalog() as catalog:
                known = next(filter(None, map(catalog.checkout_at, (folder, *folder.parents))), None)
            try:
                root = find_root(folder, known.path if known else "")
            except IcnError:
                return None
            if not (known or gitdir.git_folder(str(root)) or (root / ".icn").is_dir()):
                return None
            self._roots[folder] = root
        return self._roots[folder]

    def _read(self, root: Path, files: dict[str, Path]) -> dict[Path, MarkedFile]:
        if root not in self._checkouts:
            self._checkouts[root] = Call(str(root)).checkout
            self._last.pop(root, None)
        state = _state(self._checkouts[root], files)  # taken first, so that a write during the reading is not missed
        if root not in self._last or self._last[root][0] != state:
            call = Call(str(root), caller=PERSON)

            def read() -> dict[Path, MarkedFile]:
                holders = call.with_personal(call.open(wait=False))
                return {
                    file: MarkedFile(root, path, read_text(root, path), [*_marks(holders, path)])
                    for path, file in files.items()
                }

            self._last[root] = state, call.carry_out(read)
            self._checkouts[root] = call.checkout
        return self._last[root][1]


def _state(checkout: Checkout, paths: Iterable[str]) -> object:
    """The logs, HEAD, the shared files, and the stamps of manifests and of what is open, anchored or depended on."""
    with closing(Store(checkout.repo_id, checkout.id)) as store:
        logs = [log.latest_seq(store), memories.count(store), memories.count(store, live=True)]
        watched = {*paths, *verdicts.judged_files(store, None), *scopes.last_followed(store).manifests, FILE_NAME}
    if personal.exists():
        with closing(personal.open_store()) as store:
            logs.append(log.latest_seq(store))
    stamps = {path: stored_stamp(str(checkout.root), path) for path in watched}
    if UNKNOWN in stamps.values():
        return object()  # equal to no other, since a file that was just written can change again under the same stamp
    return logs, set(paths), stamps, team.file_names(checkout.root), gitdir.head_stamp(str(checkout.root))


def _marks(holders: list[Workspace], path: str) -> Iterator[Mark]:
    for ws in holders:
        for memory in memories.live_in_files(ws.store, [path]):
            diffs = "\n".join(f"{anchor_place(place)}\n{diff}" for place, diff in diffs_behind(ws, memory))
            for anchor in (anchor for anchor in memory.anchors if anchor.path == path):
                # The lines at which an orphan was last seen hold other code now.
                is_placed = anchor.status != "ORPHANED" and not kind_of(anchor.scope).is_whole_file
                lines = (anchor.line, anchor.end_line) if is_placed else None
                reason = "" if anchor.status == "ACTIVE" else anchor.reason
                yield Mark(memory, "anchor", lines, anchor.symbol, reason, diffs)
        for memory in memories.load_live(ws.store, checks.violated_in(ws.store, [path])):
            yield from (Mark(memory, "violation", (line, line)) for at, line in memory.violations if at == path)
        for memory in memories.load_live(ws.store, scopes.on_files(ws.store, str(ws.checkout.root), [path])):
            yield Mark(memory, "scope")
