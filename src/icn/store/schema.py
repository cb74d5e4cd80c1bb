"""The format of `repo.db`, and opening it.

`events` is the truth; the tables after it are projections, written in the same transaction. Facts may arrive
in any order, a correction before its memory, so there are no foreign keys. A released migration is never edited.
"""

from __future__ import annotations

import sqlite3

from icn import db
from icn.knowledge.past_tables import TABLES as PAST_TABLES
from icn.repo import folders
from icn.store.trust_tables import TABLES as TRUST_TABLES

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
MIGRATIONS = [[*_KNOWLEDGE_TABLES, *TRUST_TABLES, *PAST_TABLES]]


def open_store(repo_id: str) -> sqlite3.Connection:
    return db.connect(folders.store_path(repo_id), MIGRATIONS, durable=True)
