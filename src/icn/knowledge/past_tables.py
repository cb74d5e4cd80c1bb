"""The tables of `repo.db` that remember code which is gone, so that deleting a cache does not forget it."""

TABLES = [
    # Each checkout writes its own rows, so that one worktree's branch switch cannot revive another's deletion.
    """CREATE TABLE tombstones (
        checkout_id TEXT NOT NULL,
        path TEXT NOT NULL,
        symbol TEXT NOT NULL,
        kind TEXT NOT NULL,
        line INTEGER NOT NULL,
        end_line INTEGER NOT NULL,
        alive_at TEXT NOT NULL, -- HEAD at some time when the working tree still had it
        PRIMARY KEY (checkout_id, path, symbol)
    ) WITHOUT ROWID""",
    # The CALLS and INHERITS edges of symbols that have memories.
    """CREATE TABLE dated_edges (
        checkout_id TEXT NOT NULL,
        kind TEXT NOT NULL,
        source_path TEXT NOT NULL,
        source_symbol TEXT NOT NULL,
        target_path TEXT NOT NULL,
        target_symbol TEXT NOT NULL,
        status TEXT NOT NULL, -- ACTIVE or HISTORICAL
        valid_from_commit TEXT NOT NULL, -- HEAD when it was first seen
        valid_until_commit TEXT NOT NULL, -- HEAD when it was first missed
        absent_at_vouching INTEGER NOT NULL, -- the last vouchings.seq that was looked at without seeing it
        written_at REAL NOT NULL, -- its file's time of modification when it was first seen
        PRIMARY KEY (checkout_id, target_path, target_symbol, source_path, source_symbol, kind)
    ) WITHOUT ROWID""",
    "CREATE INDEX dated_edges_by_source ON dated_edges (checkout_id, source_path, source_symbol)",
    # What the two tables above have taken into account.
    """CREATE TABLE past_marks (
        checkout_id TEXT PRIMARY KEY, generation TEXT NOT NULL, vouching_seq INTEGER NOT NULL, head TEXT NOT NULL
    ) WITHOUT ROWID""",
]

CHECKOUT_TABLES = ("tombstones", "dated_edges", "past_marks")  # each has a checkout_id
