"""What the index forgets about a checkout's code: symbols that are gone, dated edges, and the moves of anchors."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from icn.anchors.kinds import all_kinds
from icn.anchors.model import Place
from icn.db import among
from icn.store.connection import Store

Edge = tuple[str, str, str, str, str]  # kind, source path and symbol, target path and symbol
_EDGE = "kind, source_path, source_symbol, target_path, target_symbol"
_SYMBOL_KINDS = [name for name, kind in all_kinds().items() if kind.is_symbol]
_IS_SYMBOL = f"scope {among(':kinds')}"


class Tombstone(NamedTuple):
    path: str  # its last
    symbol: str
    kind: str
    line: int
    end_line: int
    alive_at: str  # HEAD at some time when the working tree still had it; empty if that is not known
    scope: str = "symbol"  # the kind of anchor that finds it by its name

    @property
    def place(self) -> Place:
        return Place(self.path, self.symbol)


class DatedEdge(NamedTuple):
    kind: str  # CALLS or INHERITS
    source: Place
    target: Place
    status: str  # ACTIVE or HISTORICAL
    valid_from_commit: str  # HEAD when it was first seen
    valid_until_commit: str  # HEAD when it was first missed
    absent_at_vouching: int  # the last vouching that was looked at without seeing it
    written_at: float  # its file's time of modification when it was first seen


class NotedUpTo(NamedTuple):
    """What the tombstones and edges have taken into account."""

    generation: str  # of the index; empty until it is first ready
    vouching_seq: int
    head: str


def tombstones(store: Store, *, with_orphans: bool = True) -> list[Tombstone]:
    """Only an orphaned anchor remembers a symbol that went before this checkout was made."""
    orphans = f"""SELECT path, symbol, 'symbol', line, end_line, '' FROM placements
                 WHERE checkout_id = :checkout AND status = 'ORPHANED' AND {_IS_SYMBOL}
                 AND memory_id != '' UNION ALL """
    query = "SELECT path, symbol, kind, line, end_line, alive_at FROM tombstones WHERE checkout_id = :checkout"
    rows = store.run(orphans * with_orphans + query, kinds=_SYMBOL_KINDS)
    by_place = {row[:2]: Tombstone(*row) for row in rows}  # a real tombstone replaces an orphan's
    return list(by_place.values())


def orphaned_parts(store: Store) -> list[Tombstone]:
    """The keys, entries and sections that are gone from under a memory. The index knows nothing of these."""
    query = f"""SELECT path, symbol, scope, line, end_line, '', scope FROM placements
                WHERE checkout_id = :checkout AND status = 'ORPHANED' AND symbol != '' AND NOT {_IS_SYMBOL}"""
    return list({row[:2]: Tombstone._make(row) for row in store.run(query, kinds=_SYMBOL_KINDS)}.values())


def dated_edges(store: Store, target: Place | None = None) -> list[DatedEdge]:
    """Those of symbols that have memories, past and present; or only those that lead to `target`."""
    rows = store.run(
        f"""SELECT {_EDGE}, status, valid_from_commit, valid_until_commit, absent_at_vouching, written_at
            FROM dated_edges WHERE checkout_id = :checkout
            {"AND target_path = :path AND target_symbol = :symbol" if target else ""}""",
        path=target and target.path,
        symbol=target and target.symbol,
    )
    return [DatedEdge(row[0], Place(*row[1:3]), Place(*row[3:5]), *row[5:]) for row in rows]


def moved_from(store: Store, place: Place) -> Place | None:
    """Where the anchors that last moved to this place came from."""
    return _last_move(store, place, "new", "old")


def moved_to(store: Store, place: Place) -> Place | None:
    """Where the anchors that last moved from this place went."""
    return _last_move(store, place, "old", "new")


def _last_move(store: Store, place: Place, known: str, other: str) -> Place | None:
    query = f"""SELECT {other}_path, {other}_symbol FROM moves WHERE {known}_path = :path AND {known}_symbol = :symbol
                ORDER BY at DESC LIMIT 1"""
    return next((Place(*row) for row in store.rows(query, path=place.path, symbol=place.symbol)), None)


def noted_up_to(store: Store) -> NotedUpTo | None:
    query = "SELECT generation, vouching_seq, head FROM past_marks WHERE checkout_id = :checkout"
    return next(map(NotedUpTo._make, store.rows(query)), None)


def called_files(store: Store) -> set[str]:
    return set(store.column("SELECT DISTINCT target_path FROM dated_edges WHERE checkout_id = :checkout"))


def active_edges(store: Store, paths: Collection[str]) -> set[Edge]:
    """Those with an end in these files."""
    query = f"""SELECT {_EDGE} FROM json_each(:paths) CROSS JOIN dated_edges
                ON checkout_id = :checkout AND {{}}_path = value WHERE status = 'ACTIVE'"""
    return {edge for end in ("source", "target") for edge in store.run(query.format(end), paths=paths)}


def anchored_symbols(store: Store, *, path: str = "", since: int = 0) -> list[tuple[str, str]]:
    """Path and name of those in one file, or else of those that were vouched for after that vouching."""
    vouched = "vouchings CROSS JOIN placements USING (anchor_id) WHERE seq > :seq"
    source = "placements WHERE path = :path" if path else vouched
    query = f"SELECT path, symbol FROM {source} AND checkout_id = :checkout AND {_IS_SYMBOL}"
    return store.rows(query, path=path, seq=since, kinds=_SYMBOL_KINDS)


def note_symbols(store: Store, gone: Iterable[Tombstone], back: Iterable[tuple[str, str]]) -> None:
    store.connection.executemany(
        "DELETE FROM tombstones WHERE checkout_id = ? AND path = ? AND symbol = ?",
        [(store.checkout_id, *place) for place in back],
    )
    store.insert("tombstones", [(store.checkout_id, *stone[:-1]) for stone in gone], replacing=True)


def note_edges(store: Store, begun: Mapping[Edge, float], ended: Iterable[Edge], head: str, absent_at: int) -> None:
    """`begun` has the time at which each was written. One that comes back is revived in place."""
    store.connection.executemany(
        """INSERT INTO dated_edges VALUES (?, ?, ?, ?, ?, ?, 'ACTIVE', ?, '', ?, ?)
           ON CONFLICT DO UPDATE SET status = 'ACTIVE', valid_until_commit = '' WHERE status != 'ACTIVE'""",
        [(store.checkout_id, *edge, head, absent_at, written_at) for edge, written_at in begun.items()],
    )
    store.connection.executemany(
        f"""UPDATE dated_edges SET status = 'HISTORICAL', valid_until_commit = ?
            WHERE checkout_id = ? AND ({_EDGE}) = (?, ?, ?, ?, ?)""",
        [(head, store.checkout_id, *edge) for edge in ended],
    )


def set_noted_up_to(store: Store, state: NotedUpTo) -> None:
    store.insert("past_marks", [(store.checkout_id, *state)], replacing=True)
