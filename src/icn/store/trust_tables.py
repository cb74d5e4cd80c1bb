"""The tables of `repo.db` that hold verdicts. Everybody reads `placements` and `moves`; only this package writes."""

TABLES = [
    # The present verdict of every anchor that is not retired. An orphan keeps the place where it was last seen.
    """CREATE TABLE placements (
        checkout_id TEXT NOT NULL,
        anchor_id TEXT NOT NULL,
        memory_id TEXT NOT NULL,
        scope TEXT NOT NULL,
        status TEXT NOT NULL,
        confidence REAL NOT NULL,
        reason TEXT NOT NULL,
        path TEXT NOT NULL,
        symbol TEXT NOT NULL,
        line INTEGER NOT NULL,
        end_line INTEGER NOT NULL,
        candidates TEXT NOT NULL DEFAULT '[]', -- an orphan's nearest, best first: [{path, symbol, line, similarity}]
        home TEXT NOT NULL DEFAULT '', -- the path where it was last vouched for, to which it may come back
        PRIMARY KEY (checkout_id, anchor_id)
    )""",
    "CREATE INDEX placements_by_place ON placements (checkout_id, path, symbol)",
    "CREATE INDEX placements_by_home ON placements (checkout_id, home)",
    "CREATE INDEX placements_by_memory ON placements (memory_id, checkout_id)",
    "CREATE INDEX placements_by_status ON placements (checkout_id, status)",
    # The lowest verdict seen on a branch, and the code last seen there; see `floors.py`.
    """CREATE TABLE floors (
        checkout_id TEXT NOT NULL,
        branch TEXT NOT NULL,
        anchor_id TEXT NOT NULL,
        status TEXT NOT NULL,
        confidence REAL NOT NULL,
        reason TEXT NOT NULL,
        vouching_seq INTEGER NOT NULL,
        awaits TEXT NOT NULL,
        seen TEXT NOT NULL,
        PRIMARY KEY (checkout_id, branch, anchor_id)
    )""",
    # What each file that holds an anchor looked like when its anchors were judged.
    """CREATE TABLE judged_files (
        checkout_id TEXT NOT NULL,
        path TEXT NOT NULL,
        stamp TEXT NOT NULL,
        digest TEXT NOT NULL,
        PRIMARY KEY (checkout_id, path)
    ) WITHOUT ROWID""",
    # What the verdicts of a checkout have taken into account; see `marks.py`.
    """CREATE TABLE judged_checkouts (
        checkout_id TEXT PRIMARY KEY,
        revision INTEGER NOT NULL,
        branch TEXT NOT NULL,
        tips TEXT NOT NULL,
        vouching_seq INTEGER NOT NULL,
        generation TEXT NOT NULL,
        unindexed TEXT NOT NULL
    ) WITHOUT ROWID""",
    # Each move and rename that was followed, once, with the time and the HEAD at which it was first seen.
    """CREATE TABLE moves (
        old_path TEXT NOT NULL,
        old_symbol TEXT NOT NULL,
        new_path TEXT NOT NULL,
        new_symbol TEXT NOT NULL,
        at TEXT NOT NULL,
        head TEXT NOT NULL,
        PRIMARY KEY (new_path, new_symbol, old_path, old_symbol)
    ) WITHOUT ROWID""",
]

CHECKOUT_TABLES = ("placements", "floors", "judged_files", "judged_checkouts")  # each has a checkout_id
