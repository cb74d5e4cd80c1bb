"""Note what the working tree has lost since the last call: tombstones for symbols, and an end date for edges.

The index forgets what is deleted, and may itself be deleted, so these go to `repo.db`. What comes back is revived
in place. When the store is busy nothing is written, so the next call catches up.
"""

from __future__ import annotations

import os
import time
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from icn import git
from icn.code.index import graph
from icn.code.model import Symbol
from icn.languages import language_name
from icn.repo.gitdir import modified
from icn.store import code_history, vouchings
from icn.store.code_history import Edge, NotedUpTo, Tombstone
from icn.workspace import Workspace
from icn.worktree.source import read_source
from icn.worktree.sparse import LeftOut


class _News(NamedTuple):
    vanished: Iterable[Symbol] = ()
    appeared: Iterable[tuple[str, str]] = ()
    begun: Iterable[Edge] = ()
    ended: Iterable[Edge] = ()
    absent_at_vouching: int = 0


def update(ws: Workspace) -> None:
    """Four small reads, when neither the code nor the anchors have changed."""
    if ws.checkout.archived or not ws.checkout.reachable:
        return
    old = code_history.noted_up_to(ws.store)
    if not ws.index.ready:
        if old is None:
            _save(ws, None, NotedUpTo("", 0, ws.checkout.head or ""), _News())
        return
    vouching_seq = vouchings.latest_seq(ws.store)
    generation = ws.index.generation
    if old and (old.generation, old.vouching_seq) == (generation, vouching_seq):
        return
    new = NotedUpTo(generation, vouching_seq, ws.checkout.head or "")
    since = old or NotedUpTo("", 0, new.head)
    changed = ws.index.changed_since(since.generation)
    # A rebuilt index may find calls that were there all along, so it cannot show that one is new.
    absent_at = 0 if changed is None else since.vouching_seq
    begun, ended = _edge_changes(ws, changed, absent_at) if vouching_seq else (set(), set())
    _save(ws, old, new, _News(*_symbol_changes(ws, since), begun, ended, absent_at))


def _symbol_changes(ws: Workspace, since: NotedUpTo) -> tuple[list[Symbol], list[tuple[str, str]]]:
    """Those that vanished, and the places of those that may have come back."""
    if logged := ws.index.symbols_changed_since(since.generation):
        # A file that .icn.toml or a sparse checkout now excludes has left the index, but not the project.
        left_out = cache(lambda: LeftOut(ws.checkout.root))
        is_excluded = cache(
            lambda path: not graph.module_of(ws.index, path) and (_is_on_disk(ws, path) or path in left_out())
        )
        vanished = [symbol for symbol in logged.vanished if not is_excluded(symbol.path)]
        return vanished, [(symbol.path, symbol.name) for symbol in logged.appeared]
    names_in = cache(lambda path: {symbol.name for symbol in graph.symbols_in(ws.index, path)})
    buried = code_history.tombstones(ws.store, with_orphans=False)
    return (
        [symbol for symbol in _symbols_in_changed_files(ws, since.head) if symbol.name not in names_in(symbol.path)],
        [(it.path, it.symbol) for it in buried if it.symbol in names_in(it.path)],
    )


def _is_on_disk(ws: Workspace, path: str) -> bool:
    return os.path.lexists(ws.checkout.root / path)


def _symbols_in_changed_files(ws: Workspace, commit: str) -> Iterator[Symbol]:
    """As they were at the commit. It stands in for the log of an index that was rebuilt."""
    if not (commit and ws.checkout.is_git):
        return
    root, options = ws.checkout.root, ("--name-only", "-z", "--no-renames", "--ignore-submodules=all")
    differing = git.fields(root, "diff", *options, "--diff-filter=DM", commit, "--", ok=(0, 128))
    paths = [
        path
        for path in filter(language_name, differing)
        if graph.module_of(ws.index, path) or not _is_on_disk(ws, path)
    ]
    for path, data in git.read_files(root, commit, paths).items() if paths else ():
        if data != read_source(root, path):
            from icn.anchors.regions import SourceFile  # late: it loads tree-sitter

            parsed = SourceFile(path, data).parsed
            yield from (found.symbol for found in (parsed.definitions if parsed else ()) if found.symbol.name)


def _edge_changes(ws: Workspace, changed: set[str] | None, vouching_seq: int) -> tuple[set[Edge], set[Edge]]:
    """Those that began and those that ended, with an end in a changed file or on a newly anchored symbol."""
    anchored_in = cache(lambda path: {name for _, name in code_history.anchored_symbols(ws.store, path=path)})
    if changed is None:
        changed = code_history.called_files(ws.store)
    stored = code_history.active_edges(ws.store, changed)
    now: set[Edge] = {edge for path in changed for edge in graph.certain_edges(ws.index, path)}
    begun = {edge for edge in now - stored if edge[2] in anchored_in(edge[1]) or edge[4] in anchored_in(edge[3])}
    newly_anchored: dict[str, list[str]] = {}
    for path, name in code_history.anchored_symbols(ws.store, since=vouching_seq):
        newly_anchored.setdefault(path, []).append(name)
    begun.update(edge for path, names in newly_anchored.items() for edge in graph.certain_edges(ws.index, path, names))
    return begun, stored - now


def _save(ws: Workspace, old: NotedUpTo | None, new: NotedUpTo, news: _News) -> None:
    def write() -> None:
        if code_history.noted_up_to(ws.store) != old:  # another server on this checkout was first
            return
        written_at = cache(lambda path: min(modified(str(ws.checkout.root / path)) / 1e9, time.time()))
        gone = (Tombstone(it.path, it.name, it.kind, it.line, it.end_line, (old or new).head) for it in news.vanished)
        code_history.note_symbols(ws.store, gone, news.appeared)
        begun = {edge: written_at(edge[1]) for edge in news.begun}
        code_history.note_edges(ws.store, begun, news.ended, new.head, news.absent_at_vouching)
        code_history.set_noted_up_to(ws.store, new)

    ws.store.write_if_free(write)
