"""What `trust/` keeps about a checkout: verdicts, floors, the files that it judged, and how far it has come."""

from __future__ import annotations

import json

from icn.db import among
from icn.records import NamedTuple
from icn.store.placements import Candidate, Placement
from icn.store.schema import CHECKOUT_TABLES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping

    from icn.anchors.statuses import AnchorStatus
    from icn.store.connection import Store

_COLUMNS = """anchor_id, scope, path, symbol, line, end_line, status, confidence, reason, memory_id, home, candidates,
              matched"""


class Progress(NamedTuple):
    """What the verdicts have taken into account, so that a refresh with nothing to do costs two queries."""

    revision: int  # counts saves, so that two servers never save over each other; 0 before the first
    branch: str  # as `ratchet.branch_key` gives it
    tips: dict[str, str]  # the branches that there were when a floor was last laid
    vouching_seq: int
    generation: str  # of the index, when orphans were last looked for
    # The anchored files that the index does not watch; the rest were found unchanged at that generation.
    # None when that is not known, and all must be looked at.
    unindexed: list[str] | None


class Judged(NamedTuple):
    """All that is kept of an anchor's verdict."""

    placement: Placement
    memory_id: str
    home: str  # the path where it was last vouched for, to which it may come back
    candidates: list[Candidate]
    matched: str  # the `content` of each vouched snapshot that the code equals


class StoredFloor(NamedTuple):
    status: AnchorStatus
    confidence: float
    reason: str
    vouching_seq: int
    awaits: str
    seen: str  # a snapshot as JSON, or empty


def progress(store: Store) -> Progress:
    for revision, branch, tips, seq, generation, unindexed in store.rows(
        """SELECT revision, branch, tips, vouching_seq, generation, unindexed
           FROM judged_checkouts WHERE checkout_id = :checkout"""
    ):
        return Progress(revision, branch, json.loads(tips), seq, generation, json.loads(unindexed))
    return Progress(0, "", {}, 0, "", None)


def save_progress(store: Store, it: Progress) -> None:
    row = (it.revision + 1, it.branch, json.dumps(it.tips), it.vouching_seq, it.generation, json.dumps(it.unindexed))
    store.insert("judged_checkouts", [(store.checkout_id, *row)], replacing=True)


def judge_again(store: Store) -> None:
    """Have this checkout's next refresh look at every anchor."""
    store.run("UPDATE judged_checkouts SET vouching_seq = 0, revision = revision + 1 WHERE checkout_id = :checkout")


def forget_checkout(store: Store) -> None:
    with store.transaction():
        for table in CHECKOUT_TABLES:
            store.run(f"DELETE FROM {table} WHERE checkout_id = :checkout")


def judged_files(store: Store, paths: Iterable[str] | None = None) -> dict[str, tuple[str, str]]:
    """The stamp and digest that each anchored file had when it was judged: of all, or of those among `paths`."""
    query = "SELECT path, stamp, digest FROM judged_files WHERE checkout_id = :checkout"
    rows = store.run(query if paths is None else f"{query} AND path {among(':paths')}", paths=paths)
    return {path: (stamp, digest) for path, stamp, digest in rows}


def save_judged_files(store: Store, files: Mapping[str, tuple[str, str]], maybe_vacated: Iterable[str]) -> None:
    store.insert("judged_files", [(store.checkout_id, path, *it) for path, it in files.items()], replacing=True)
    store.connection.executemany(
        """DELETE FROM judged_files WHERE checkout_id = ?1 AND path = ?2
           AND NOT EXISTS (SELECT 1 FROM main.placements WHERE checkout_id = ?1 AND path = ?2)
           AND NOT EXISTS (SELECT 1 FROM main.placements WHERE checkout_id = ?1 AND home = ?2)""",
        [(store.checkout_id, path) for path in maybe_vacated],
    )


def anchors_watching(store: Store, paths: Iterable[str]) -> list[str]:
    """Ids of those that are in these files, or may come back to them."""
    query = "SELECT anchor_id FROM main.placements WHERE checkout_id = :checkout AND"
    return store.column(f"{query} path {among(':paths')} UNION {query} home {among(':paths')}", paths=paths)


def saved(store: Store, anchor_ids: Iterable[str]) -> dict[str, Judged]:
    query = f"SELECT {_COLUMNS} FROM main.placements WHERE checkout_id = :checkout AND anchor_id {among(':ids')}"
    return {
        row[0]: Judged(
            Placement._make(row[:9]), row[9], row[10], [Candidate(**it) for it in json.loads(row[11])], row[12]
        )
        for row in store.run(query, ids=anchor_ids)
    }


def standing_anchors(store: Store, anchor_ids: Iterable[str]) -> set[str]:
    """Those that are neither retired nor erased."""
    return set(store.column(f"SELECT id FROM anchors WHERE id {among(':ids')} AND NOT retired", ids=anchor_ids))


def save(store: Store, verdicts: Iterable[Judged], table: str = "main.placements") -> None:
    rows = [
        (
            store.checkout_id,
            *it.placement,
            it.memory_id,
            it.home,
            json.dumps([c._asdict() for c in it.candidates]),
            it.matched,
        )
        for it in verdicts
    ]
    store.insert(f"{table} (checkout_id, {_COLUMNS})", rows, replacing=True)


def show_unsaved(store: Store, verdicts: Iterable[Judged]) -> None:
    """Let this store alone read them, from a temporary table that hides `placements`."""
    if not store.connection.in_transaction:
        store.run("PRAGMA temp_store = MEMORY")  # the disk may be full
    store.run("CREATE TEMP TABLE placements AS SELECT * FROM main.placements")
    store.run("CREATE UNIQUE INDEX temp.shadow_by_anchor ON placements (checkout_id, anchor_id)")
    store.run("CREATE INDEX temp.shadow_by_place ON placements (checkout_id, path, symbol)")
    store.run("CREATE INDEX temp.shadow_by_memory ON placements (memory_id)")
    save(store, verdicts, "temp.placements")


def drop_unsaved(store: Store) -> None:
    store.run("DROP TABLE IF EXISTS temp.placements")


def note_move(store: Store, old: tuple[str, str], new: tuple[str, str], at: str, head: str) -> None:
    store.insert("moves", [(*old, *new, at, head)])


def floors(store: Store, branch: str, anchor_ids: Iterable[str]) -> dict[str, StoredFloor]:
    query = f"""SELECT anchor_id, status, confidence, reason, vouching_seq, awaits, seen FROM floors
                WHERE checkout_id = :checkout AND branch = :branch AND anchor_id {among(":ids")}"""
    return {row[0]: StoredFloor._make(row[1:]) for row in store.run(query, branch=branch, ids=anchor_ids)}


def set_floor(store: Store, branch: str, anchor_id: str, floor: StoredFloor | None) -> None:
    if floor:
        store.insert("floors", [(store.checkout_id, branch, anchor_id, *floor)], replacing=True)
    else:
        query = "DELETE FROM floors WHERE checkout_id = :checkout AND branch = :branch AND anchor_id = :id"
        store.run(query, branch=branch, id=anchor_id)


def branches_with_floors(store: Store) -> list[str]:
    return store.column("SELECT DISTINCT branch FROM floors WHERE checkout_id = :checkout")


def paths_with_floors(store: Store, branches: Iterable[str]) -> set[str]:
    query = f"""SELECT path FROM floors JOIN main.placements USING (checkout_id, anchor_id)
                WHERE checkout_id = :checkout AND branch {among(":branches")}"""
    return set(store.column(query, branches=branches))


def hand_over_floors(store: Store, branch: str, donors: Iterable[str], ended: Iterable[str]) -> None:
    """The branch takes over the donors' floors where it has none, and those of the ended branches are dropped."""
    for donor in donors:
        store.run(
            """INSERT OR IGNORE INTO floors SELECT checkout_id, :branch, anchor_id, status, confidence, reason,
               vouching_seq, awaits, seen FROM floors WHERE checkout_id = :checkout AND branch = :donor""",
            branch=branch,
            donor=donor,
        )
    store.run(f"DELETE FROM floors WHERE checkout_id = :checkout AND branch {among(':ended')}", ended=ended)
