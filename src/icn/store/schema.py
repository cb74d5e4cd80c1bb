"""The format of `repo.db`.

`events` is the truth; the tables after it are projections, written in the same transaction. Facts may arrive
in any order, a correction before its memory, so there are no foreign keys. A released migration is never edited.
"""

from __future__ import annotations

_KNOWLEDGE_TABLES = [
    "CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL)",
    """CREATE TABLE events (
        seq INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE, type TEXT NOT NULL, at TEXT NOT NULL,
        authority TEXT NOT NULL, origin TEXT NOT NULL, data TEXT NOT NULL)""",
    "CREATE TABLE erased (memory_id TEXT PRIMARY KEY)",
    # A memory as it reads now: its text, severity, authority and origin are those of its latest version.
    """CREATE TABLE memories (
        seq INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, event_id TEXT NOT NULL, parent_id TEXT NOT NULL,
        kind TEXT NOT NULL, title TEXT NOT NULL, body TEXT NOT NULL, severity TEXT NOT NULL, status TEXT NOT NULL,
        authority TEXT NOT NULL, origin TEXT NOT NULL, created_at TEXT NOT NULL, updated_at TEXT NOT NULL,
        unresolved TEXT NOT NULL, claim_key TEXT NOT NULL)""",
    "CREATE INDEX memories_by_claim ON memories (claim_key)",
    "CREATE INDEX memories_by_parent ON memories (parent_id)",
    "CREATE INDEX memories_by_kind ON memories (kind, status, severity)",
    # The rowid is memories.seq, and the text is split into words.
    "CREATE VIRTUAL TABLE memory_text USING fts5(title, body, tokenize = 'porter unicode61')",
    """CREATE TABLE versions (
        memory_id TEXT NOT NULL, at TEXT NOT NULL, digest TEXT NOT NULL, title TEXT NOT NULL, body TEXT NOT NULL,
        severity TEXT NOT NULL, authority TEXT NOT NULL, origin TEXT NOT NULL, PRIMARY KEY (memory_id, at, digest))""",
    "CREATE TABLE retirements (memory_id TEXT NOT NULL, status TEXT NOT NULL, PRIMARY KEY (memory_id, status))",
    # Every event that says something about a memory.
    """CREATE TABLE history (
        memory_id TEXT NOT NULL, event_id TEXT NOT NULL, type TEXT NOT NULL, at TEXT NOT NULL,
        authority TEXT NOT NULL, origin TEXT NOT NULL, reason TEXT NOT NULL, PRIMARY KEY (memory_id, event_id))""",
    """CREATE TABLE anchors (
        id TEXT PRIMARY KEY, memory_id TEXT NOT NULL, event_id TEXT NOT NULL, retired INTEGER NOT NULL DEFAULT 0)""",
    "CREATE INDEX anchors_by_memory ON anchors (memory_id)",
    "CREATE TABLE forms (id TEXT PRIMARY KEY, data TEXT NOT NULL)",
    """CREATE TABLE vouchings (
        seq INTEGER PRIMARY KEY AUTOINCREMENT, anchor_id TEXT NOT NULL, form_id TEXT NOT NULL,
        event_id TEXT NOT NULL, at TEXT NOT NULL, UNIQUE (anchor_id, form_id, at))""",
    """CREATE TABLE links (
        source TEXT NOT NULL, kind TEXT NOT NULL, target TEXT NOT NULL, PRIMARY KEY (source, kind, target))""",
    "CREATE INDEX links_by_target ON links (target)",
    "CREATE TABLE attempts (memory_id TEXT PRIMARY KEY, diff TEXT NOT NULL)",
    """CREATE TABLE contracts (
        memory_id TEXT NOT NULL, repo TEXT NOT NULL, entity TEXT NOT NULL, kind TEXT NOT NULL,
        PRIMARY KEY (memory_id, repo, entity, kind))""",
    # Private to this machine, and not part of the log.
    "CREATE TABLE uses (memory_id TEXT PRIMARY KEY, lift REAL NOT NULL, at REAL NOT NULL)",
    # The files of `.icn/` that were read or written, on any branch: a row for each memory that one is about.
    """CREATE TABLE shared_files (
        name TEXT NOT NULL, event_id TEXT NOT NULL, memory_id TEXT NOT NULL, PRIMARY KEY (name, memory_id))""",
    "CREATE TABLE resume_points (checkout_id TEXT PRIMARY KEY, data TEXT NOT NULL)",
]
_VERDICT_TABLES = [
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
    # The lowest verdict seen on a branch, and the code last seen there; see `trust/ratchet.py`.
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
    # What the verdicts of a checkout have taken into account.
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
# Code that is gone is remembered here, so that deleting a cache does not forget it.
_SYMBOL_HISTORY_TABLES = [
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
_SCOPE_TABLES = [
    # Each memory's latest scopes; `latest` is the time and the id of their event.
    """CREATE TABLE scopings (
        memory_id TEXT PRIMARY KEY, latest TEXT NOT NULL, entries TEXT NOT NULL, versions TEXT NOT NULL,
        head TEXT NOT NULL) WITHOUT ROWID""",
    """CREATE TABLE scope_keys (
        kind TEXT NOT NULL, key TEXT NOT NULL, memory_id TEXT NOT NULL, PRIMARY KEY (kind, key, memory_id)
    ) WITHOUT ROWID""",
    # What has become of them in a checkout; see `Scoped.now`.
    """CREATE TABLE scopes_here (
        checkout_id TEXT NOT NULL, memory_id TEXT NOT NULL, now TEXT NOT NULL, PRIMARY KEY (memory_id, checkout_id)
    ) WITHOUT ROWID""",
    # Private to this machine: the branch that a memory was recorded on, with digests of its uncommitted lines.
    """CREATE TABLE recorded_on (
        memory_id TEXT PRIMARY KEY, branch TEXT NOT NULL, head TEXT NOT NULL, lines TEXT NOT NULL) WITHOUT ROWID""",
    # The memories whose branch's work has not come to a checkout.
    """CREATE TABLE unarrived (
        checkout_id TEXT NOT NULL, memory_id TEXT NOT NULL, branch TEXT NOT NULL, PRIMARY KEY (memory_id, checkout_id)
    ) WITHOUT ROWID""",
]
_CHECK_TABLES = [
    # Each memory's latest patterns; `version` is the time and the id of their event.
    """CREATE TABLE checks (
        memory_id TEXT PRIMARY KEY, version TEXT NOT NULL, forbid TEXT NOT NULL, require TEXT NOT NULL,
        tolerated TEXT NOT NULL)""",
    # `findings` is what each file gave, so that only a file that changes is searched again.
    """CREATE TABLE check_verdicts (
        checkout_id TEXT NOT NULL, memory_id TEXT NOT NULL, version TEXT NOT NULL, verdict TEXT NOT NULL,
        findings TEXT NOT NULL, PRIMARY KEY (checkout_id, memory_id))""",
    """CREATE TABLE checked_files (
        checkout_id TEXT NOT NULL, path TEXT NOT NULL, stamp TEXT NOT NULL, PRIMARY KEY (checkout_id, path)
    ) WITHOUT ROWID""",
    "CREATE TABLE checked_checkouts (checkout_id TEXT PRIMARY KEY, revision INTEGER NOT NULL, state TEXT NOT NULL)",
]
_DEPENDENCY_TABLES = [
    # What an anchor leaned on at each vouching, when its own code had this `content`. A dependency is a row of
    # `anchors` too, with its snapshot and its verdict; an empty id says that there was none.
    """CREATE TABLE dependencies (
        memory_id TEXT NOT NULL, anchor_id TEXT NOT NULL, at TEXT NOT NULL, dependency_id TEXT NOT NULL,
        content TEXT NOT NULL, PRIMARY KEY (memory_id, anchor_id, at, dependency_id)) WITHOUT ROWID""",
    "CREATE INDEX dependencies_by_id ON dependencies (dependency_id)",
    "ALTER TABLE placements ADD COLUMN matched TEXT NOT NULL DEFAULT ''",
]
MIGRATIONS = [
    [*_KNOWLEDGE_TABLES, *_VERDICT_TABLES, *_SYMBOL_HISTORY_TABLES],
    [
        *_SCOPE_TABLES,
        *_DEPENDENCY_TABLES,
        *_CHECK_TABLES,
    ],
]

# Those that have a checkout_id.
CHECKOUT_TABLES = (
    "resume_points", "placements", "floors", "judged_files", "judged_checkouts",
    "tombstones", "dated_edges", "past_marks", "scopes_here", "unarrived",
    "check_verdicts", "checked_files", "checked_checkouts",
)  # fmt: skip
