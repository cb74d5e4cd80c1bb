"""Note what the working tree has lost since the last call: tombstones for symbols, and an end date for edges.

The index forgets what is deleted, and may itself be deleted, so these go to `repo.db`. What comes back is revived
in place. When the store is busy nothing is written and the mark stays, so the next call catches up.
`tombstones.py` reads it all back.
"""

from __future__ import annotations

import json
import os
import sqlite3
import time
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from icn import git
from icn.code.facts import SLOT_BITS
from icn.code.index import graph
from icn.code.model import Symbol
from icn.db import is_busy, is_unwritable, transaction
from icn.languages import language_name
from icn.repo.gitdir import modified
from icn.workspace import Workspace
from icn.worktree.source import read_source

_Place = tuple[str, str]
_Edge = tuple[str, str, str, str, str]  # kind, source path and symbol, target path and symbol
_EDGE = "kind, source_path, source_symbol, target_path, target_symbol"
_ENDS = ("source", "target")
_STORED = f"""SELECT {_EDGE} FROM json_each(:paths) CROSS JOIN dated_edges
              ON checkout_id = :checkout AND {{end}}_path = value WHERE status = 'ACTIVE'"""
_PRESENT = f"""
    SELECT e.kind, sf.path, s.name, tf.path, t.name FROM files f
    CROSS JOIN symbols own ON own.id BETWEEN f.id << {SLOT_BITS} AND ((f.id + 1) << {SLOT_BITS}) - 1
    CROSS JOIN edges e ON e.{{end}} = own.id
    CROSS JOIN symbols s ON s.id = e.source CROSS JOIN files sf ON sf.id = s.file_id
    CROSS JOIN symbols t ON t.id = e.target CROSS JOIN files tf ON tf.id = t.file_id
    WHERE f.path = :path AND (:names IS NULL OR own.name IN (SELECT value FROM json_each(:names)))
    AND +e.kind IN ('CALLS', 'INHERITS') AND e.certain"""


class _Mark(NamedTuple):
    generation: str  # of the index; empty until it is first ready
    vouching_seq: int
    head: str


class _News(NamedTuple):
    vanished: Iterable[Symbol] = ()
    appeared: Iterable[_Place] = ()
    begun: Iterable[_Edge] = ()
    ended: Iterable[_Edge] = ()
    absent_at_vouching: int = 0


def update(ws: Workspace) -> None:
    """Four small reads, when neither the code nor the anchors have changed."""
    if ws.checkout.archived or not ws.checkout.reachable:
        return
    old = _read_mark(ws)
    if not ws.index.ready:
        if old is None:
            _save(ws, None, _Mark("", 0, ws.checkout.head or ""), _News())
        return
    (vouching_seq,) = ws.db.execute("SELECT coalesce(max(seq), 0) FROM vouchings").fetchone()
    generation = ws.index.generation
    if old and (old.generation, old.vouching_seq) == (generation, vouching_seq):
        return
    new = _Mark(generation, vouching_seq, ws.checkout.head or "")
    since = old or _Mark("", 0, new.head)
    changed = ws.index.changed_since(since.generation)
    # A rebuilt index may find calls that were there all along, so it cannot show that one is new.
    absent_at = 0 if changed is None else since.vouching_seq
    begun, ended = _edge_changes(ws, changed, absent_at) if vouching_seq else (set(), set())
    _save(ws, old, new, _News(*_symbol_changes(ws, since), begun, ended, absent_at))


def _read_mark(ws: Workspace) -> _Mark | None:
    query = "SELECT generation, vouching_seq, head FROM past_marks WHERE checkout_id = ?"
    row = ws.db.execute(query, (ws.checkout.id,)).fetchone()
    return _Mark(*row) if row else None


def _symbol_changes(ws: Workspace, since: _Mark) -> tuple[list[Symbol], list[_Place]]:
    """Those that vanished, and the places of those that may have come back."""
    if logged := ws.index.symbols_changed_since(since.generation):
        # A file that .icn.toml now excludes has left the index, but not the tree.
        is_excluded = cache(lambda path: not graph.module_of(ws.index, path) and _is_on_disk(ws, path))
        vanished = [symbol for symbol in logged.vanished if not is_excluded(symbol.path)]
        return vanished, [(symbol.path, symbol.name) for symbol in logged.appeared]
    names_in = cache(lambda path: {symbol.name for symbol in graph.symbols_in(ws.index, path)})
    buried = ws.db.execute("SELECT path, symbol FROM tombstones WHERE checkout_id = ?", (ws.checkout.id,))
    return (
        [symbol for symbol in _symbols_in_changed_files(ws, since.head) if symbol.name not in names_in(symbol.path)],
        [(path, name) for path, name in buried if name in names_in(path)],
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


def _edge_changes(ws: Workspace, changed: set[str] | None, vouching_seq: int) -> tuple[set[_Edge], set[_Edge]]:
    """Those that began and those that ended, with an end in a changed file or on a newly anchored symbol."""
    checkout = ws.checkout.id

    @cache
    def anchored_in(path: str) -> set[str]:
        query = "SELECT symbol FROM placements WHERE checkout_id = ? AND path = ? AND scope = 'symbol'"
        return {row[0] for row in ws.db.execute(query, (checkout, path))}

    def present(path: str, names: str | None = None) -> set[_Edge]:
        values = {"path": path, "names": names}
        return {tuple(row) for end in _ENDS for row in ws.index.db.execute(_PRESENT.format(end=end), values)}

    if changed is None:
        known = ws.db.execute("SELECT DISTINCT target_path FROM dated_edges WHERE checkout_id = ?", (checkout,))
        changed = {row[0] for row in known}
    values = {"checkout": checkout, "paths": json.dumps(list(changed))}
    stored = {tuple(row) for end in _ENDS for row in ws.db.execute(_STORED.format(end=end), values)}
    now = {edge for path in changed for edge in present(path)}
    begun = {edge for edge in now - stored if edge[2] in anchored_in(edge[1]) or edge[4] in anchored_in(edge[3])}
    newly_anchored = ws.db.execute(
        """SELECT path, json_group_array(symbol) FROM vouchings CROSS JOIN placements USING (anchor_id)
           WHERE seq > ? AND checkout_id = ? AND scope = 'symbol' GROUP BY +path""",
        (vouching_seq, checkout),
    )
    begun.update(edge for path, names in newly_anchored.fetchall() for edge in present(path, names))
    return begun, stored - now


def _save(ws: Workspace, old: _Mark | None, new: _Mark, news: _News) -> None:
    try:
        with transaction(ws.db, wait_s=0):
            if _read_mark(ws) == old:  # or else another server on this checkout was first
                _write(ws, (old or new).head, new, news)
    except sqlite3.OperationalError as error:
        if not (is_busy(error) or is_unwritable(error)):
            raise


def _write(ws: Workspace, alive_at: str, new: _Mark, news: _News) -> None:
    db, checkout = ws.db, ws.checkout.id
    written_at = cache(lambda path: min(modified(str(ws.checkout.root / path)) / 1e9, time.time()))
    db.executemany(
        "DELETE FROM tombstones WHERE checkout_id = ? AND path = ? AND symbol = ?",
        [(checkout, *place) for place in news.appeared],
    )
    db.executemany(
        "INSERT OR REPLACE INTO tombstones VALUES (?, ?, ?, ?, ?, ?, ?)",
        [(checkout, s.path, s.name, s.kind, s.line, s.end_line, alive_at) for s in news.vanished],
    )
    db.executemany(
        """INSERT INTO dated_edges VALUES (?, ?, ?, ?, ?, ?, 'ACTIVE', ?, '', ?, ?)
           ON CONFLICT DO UPDATE SET status = 'ACTIVE', valid_until_commit = '' WHERE status != 'ACTIVE'""",
        [(checkout, *edge, new.head, news.absent_at_vouching, written_at(edge[1])) for edge in news.begun],
    )
    db.executemany(
        f"""UPDATE dated_edges SET status = 'HISTORICAL', valid_until_commit = ?
            WHERE checkout_id = ? AND ({_EDGE}) = (?, ?, ?, ?, ?)""",
        [(new.head, checkout, *edge) for edge in news.ended],
    )
    db.execute("INSERT OR REPLACE INTO past_marks VALUES (?, ?, ?, ?)", (checkout, *new))
