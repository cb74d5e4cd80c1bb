"""Note the code that a rule or a decision leans on, as it is when someone vouches for it.

A vouching that came without, from an earlier release or while the index was being built, gets its dependencies later
from its commit. Those are not logged, since every clone can work them out.
"""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from functools import cache

from icn.anchors.kinds import kind_of
from icn.anchors.matching import match, pick
from icn.anchors.model import CodeSnapshot
from icn.anchors.regions import Region, SourceFile
from icn.code.leaning import leaned_on
from icn.code.model import Symbol
from icn.store import dependencies, log, shared, vouchings
from icn.store.dependencies import Unnoted
from icn.store.events import Event, dependency_id
from icn.store.kinds import GOVERNING_KINDS
from icn.trust.refresh import refresh
from icn.trust.vouching import files_for_vouching, snapshot_of
from icn.workspace import Workspace

_CAUGHT_UP_TO = "dependencies_seq"  # in `meta`: the last vouching that was looked at
_MOST_AT_A_CALL = 200  # vouchings, so that the first call after an upgrade still answers soon


def note(ws: Workspace, event: Event, kinds: dict[str, str]) -> None:
    """Add their dependencies to the event's vouchings. `kinds` has the kind of each memory."""
    if not ws.index.ready or event.authority == "harvested":
        return

    @cache
    def snapshots_under(vouched: CodeSnapshot) -> list[CodeSnapshot]:
        symbols = _symbols_under(ws, vouched.scope, vouched.path, vouched.symbol, vouched.line, vouched.end_line)
        return [_shared_snapshot(ws, region) for region in _regions(ws, symbols)]

    for vouching in event.vouchings:
        if kinds[vouching.memory_id] in GOVERNING_KINDS:
            own = [event.forms[it.form_id] for it in event.vouchings if it.memory_id == vouching.memory_id]
            found = snapshots_under(event.forms[vouching.form_id])
            event.lean(vouching, [it for it in found if not any(_holds(anchor, it) for anchor in own)])


def carry_over(ws: Workspace, event: Event, anchor_ids: Iterable[str]) -> None:
    """Give the event's one vouching the dependencies of these anchors as they were: pinning settles no doubt."""
    (vouching,) = event.vouchings
    ids = [it for anchor_id in anchor_ids for it in dependencies.last_noted(ws.store, vouching.memory_id, anchor_id)]
    if ids:
        event.lean(vouching, [vouchings.last(ws.store, it).snapshot for it in ids])


def catch_up(ws: Workspace) -> None:
    """Call it once the index and the verdicts are current."""
    done, latest = int(shared.state(ws.store, _CAUGHT_UP_TO) or 0), vouchings.latest_seq(ws.store)
    if done == latest or not ws.index.ready:
        return
    unnoted = dependencies.unnoted(ws.store, done, _MOST_AT_A_CALL)
    past = _Past(ws)
    found = [(it, past.dependencies_of(it)) for it in unnoted]

    def save() -> None:
        for it, snapshots in found:
            content = CodeSnapshot.from_json(it.data).content
            log.project_dependencies(ws.store, it.memory_id, it.anchor_id, it.at, content, snapshots)
        shared.set_state(ws.store, _CAUGHT_UP_TO, str(unnoted[-1].seq if len(unnoted) == _MOST_AT_A_CALL else latest))

    if ws.store.write_if_free(save) and found:
        refresh(ws)


def _symbols_under(ws: Workspace, scope: str, path: str, name: str, line: int, end_line: int) -> list[Symbol]:
    """A whole file leans on so much that its flags would say nothing."""
    return [] if kind_of(scope).is_whole_file else leaned_on(ws.index, path, name, line, end_line)


def _regions(ws: Workspace, symbols: Iterable[Symbol]) -> Iterator[Region]:
    for symbol in symbols:
        file = files_for_vouching(ws).file(symbol.path)
        if regions := file and file.by_name.get(symbol.name):
            yield min(regions, key=lambda region: abs(region.lines[0] - symbol.line))


def _shared_snapshot(ws: Workspace, region: Region) -> CodeSnapshot:
    known = vouchings.of_anchors(ws.store, [dependency_id(region.snapshot())])
    return known[0].snapshot if known else snapshot_of(ws, region)


def _holds(anchor: CodeSnapshot, dependency: CodeSnapshot) -> bool:
    """A change there is the memory's own."""
    is_inside = not anchor.symbol or f"{dependency.symbol}.".startswith(f"{anchor.symbol}.")
    return anchor.path == dependency.path and kind_of(anchor.scope).is_named and is_inside


class _Past:
    """Today's graph says what a vouching leaned on, and git what that code was then. In doubt it is as today."""

    def __init__(self, ws: Workspace) -> None:
        self._ws = ws
        self._history = files_for_vouching(ws).history
        self._file_at = cache(self._read)

    def dependencies_of(self, it: Unnoted) -> list[CodeSnapshot]:
        vouched = CodeSnapshot.from_json(it.data)
        if not vouched.content:  # nobody saw any code
            return []
        symbols = _symbols_under(self._ws, vouched.scope, it.path, it.symbol, it.line, it.end_line)
        found = (self._as_it_was(region, vouched, it.at) for region in _regions(self._ws, symbols))
        return [*filter(None, found)]

    def _as_it_was(self, region: Region, vouched: CodeSnapshot, at: str) -> CodeSnapshot | None:
        path, now = region.place.path, region.snapshot()
        old_file = None if self._is_untouched(path, at) else self._file_at(self._commit_of(vouched), path)
        old = old_file and pick(now, old_file, files_for_vouching(self._ws))
        if not old or match(now, old):
            return _shared_snapshot(self._ws, region)
        return replace(old.snapshot(), commit=self._commit_of(vouched))

    def _commit_of(self, vouched: CodeSnapshot) -> str:
        """Empty if it is not at hand. Work that was not committed yet is in the file's next commit."""

        def has_it(commit: str) -> bool:
            file = self._file_at(commit, vouched.path)
            named = file.by_name.get(vouched.symbol, []) if file else []
            return any(match(vouched, it) or (bool(vouched.source) and vouched.source in it.text) for it in named)

        if not self._history.has(vouched.commit):
            return ""
        if has_it(vouched.commit):
            return vouched.commit
        following = self._history.next_edit(vouched.commit, vouched.path)
        return following if has_it(following) else ""

    def _is_untouched(self, path: str, since: str) -> bool:
        with suppress(OSError):
            return os.stat(self._ws.checkout.root / path).st_mtime <= datetime.fromisoformat(since).timestamp()
        return False

    def _read(self, commit: str, path: str) -> SourceFile | None:
        data = self._history.read(commit, [path]).get(path) if commit else None
        return None if data is None else SourceFile(path, data)
