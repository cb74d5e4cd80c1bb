"""The patterns that rules forbid or require, and what this checkout made of them. `trust/checks/` judges them.

A check that has no verdict here, or one on an earlier version of it, reads UNKNOWN: it never holds by default.
"""

from __future__ import annotations

import json

from icn.db import among
from icn.records import NamedTuple

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping

    from icn.store.connection import Store
    from icn.store.events import Event

HOLDS, VIOLATED, UNKNOWN = "HOLDS", "VIOLATED", "UNKNOWN"
NO_AST_GREP = "it needs the package ast-grep-py, which is not installed for this Python"  # a reason for UNKNOWN

_WITH_VERDICT = """checks c LEFT JOIN check_verdicts v
                   ON v.checkout_id = :checkout AND v.memory_id = c.memory_id AND v.version = c.version"""
_IS_LIVE = "EXISTS (SELECT 1 FROM memories WHERE id = c.memory_id AND +status = 'ACTIVE')"


class Check(NamedTuple):
    """As a memory carries it. Places are paths and lines."""

    forbid: str
    require: str
    status: str
    reason: str  # why it does not hold
    violations: tuple[tuple[str, int], ...]
    tolerated: tuple[tuple[str, int], ...]


class Stored(NamedTuple):
    """All that is kept of a check. The last three are JSON, and the last two empty before its first verdict."""

    memory_id: str
    version: str
    forbid: str
    require: str
    tolerated: str  # the matches that there were when it was last vouched for
    verdict: str
    findings: str


class Progress(NamedTuple):
    revision: int  # counts saves, so that two processes never save over each other
    state: str  # what the last pass over all files took into account


def project(store: Store, event: Event) -> None:
    """The latest version wins, in whichever order they come."""
    for fact in event.checks:
        store.run(
            """INSERT INTO checks VALUES (:id, :version, :forbid, :require, :tolerated) ON CONFLICT DO UPDATE
               SET version = :version, forbid = :forbid, require = :require, tolerated = :tolerated
               WHERE :version > version""",
            id=fact.memory_id,
            version=f"{event.at} {event.id}",
            forbid=fact.forbid,
            require=fact.require,
            tolerated=fact.tolerated,
        )


def any_exist(store: Store) -> bool:
    return store.value("SELECT 1 FROM checks LIMIT 1") is not None


def of_memories(store: Store, memory_ids: Iterable[str]) -> dict[str, Check]:
    query = f"SELECT c.memory_id, forbid, require, verdict FROM {_WITH_VERDICT} WHERE c.memory_id {among(':ids')}"
    rows = store.rows(query, ids=memory_ids) if any_exist(store) else []  # a hook is spared compiling the join
    return {row[0]: _read(*row[1:]) for row in rows}


def _read(forbid: str, require: str, verdict: str | None) -> Check:
    if not verdict:
        return Check._make((forbid, require, UNKNOWN, "it has not been run in this checkout", (), ()))
    status, reason, *places = json.loads(verdict)
    return Check._make((forbid, require, status, reason, *(tuple(map(tuple, each)) for each in places)))


def not_holding(store: Store) -> dict[str, Check]:
    """Of live memories, by id."""
    rows = store.run(
        f"""SELECT c.memory_id, forbid, require, verdict FROM {_WITH_VERDICT}
            WHERE json_extract(verdict, '$[0]') IS NOT '{HOLDS}' AND {_IS_LIVE}"""
    )
    return {row[0]: _read(*row[1:]) for row in rows}


def violated_in(store: Store, paths: Iterable[str]) -> dict[str, int]:
    """The live memories with a violation in these files, each with a number that rises when it gains one."""
    query = f"""SELECT c.memory_id, json_extract(findings, '$.breaches') FROM {_WITH_VERDICT} WHERE {_IS_LIVE}
                AND EXISTS (SELECT 1 FROM json_each(verdict, '$[2]')
                            WHERE json_extract(value, '$[0]') {among(":paths")})"""
    return dict(store.run(query, paths=paths))


def live(store: Store) -> list[Stored]:
    rows = store.run(
        f"""SELECT c.memory_id, c.version, forbid, require, tolerated, coalesce(verdict, ''), coalesce(findings, '')
            FROM {_WITH_VERDICT} WHERE {_IS_LIVE}"""
    )
    return [*map(Stored._make, rows)]


def tolerated(store: Store, memory_id: str) -> list[tuple[str, int, str]]:
    """The path, line and mark of each match that there was when it was last vouched for."""
    stored = store.value("SELECT tolerated FROM checks WHERE memory_id = :id", id=memory_id)
    return [*map(tuple, json.loads(stored or "[]"))]


def vouched_at(store: Store, memory_id: str) -> str:
    """The time of its latest version, or nothing."""
    return str(store.value("SELECT version FROM checks WHERE memory_id = :id", id=memory_id) or "").partition(" ")[0]


def progress(store: Store) -> Progress:
    rows = store.rows("SELECT revision, state FROM checked_checkouts WHERE checkout_id = :checkout")
    return Progress._make(rows[0] if rows else (0, ""))


def checked_files(store: Store, paths: Iterable[str] | None = None) -> dict[str, str]:
    """The stamp that each file had when it was searched: of all, or of those among `paths`."""
    query = "SELECT path, stamp FROM checked_files WHERE checkout_id = :checkout"
    return dict(store.run(query if paths is None else f"{query} AND path {among(':paths')}", paths=paths))


def save(store: Store, judged: Iterable[Stored], stamps: Mapping[str, str | None], progress: Progress) -> None:
    """A file whose stamp is None is forgotten."""
    _save_verdicts(store, judged, "main")
    kept = [(store.checkout_id, path, stamp) for path, stamp in stamps.items() if stamp is not None]
    store.insert("checked_files", kept, replacing=True)
    gone = [path for path, stamp in stamps.items() if stamp is None]
    store.run(f"DELETE FROM checked_files WHERE checkout_id = :checkout AND path {among(':gone')}", gone=gone)
    store.insert("checked_checkouts", [(store.checkout_id, *progress)], replacing=True)


def forget_verdicts(store: Store, memory_ids: Iterable[str]) -> None:
    """The next pass then searches all files for them."""
    query = f"DELETE FROM main.check_verdicts WHERE checkout_id = :checkout AND memory_id {among(':ids')}"
    store.run(query, ids=memory_ids)
    store.run("UPDATE checked_checkouts SET revision = revision + 1, state = '' WHERE checkout_id = :checkout")


def show_unsaved(store: Store, judged: Iterable[Stored]) -> None:
    """Let this store alone read them, from a temporary table that hides `check_verdicts`."""
    store.run("CREATE TEMP TABLE check_verdicts AS SELECT * FROM main.check_verdicts WHERE checkout_id = :checkout")
    store.run("CREATE UNIQUE INDEX temp.shadow_by_check ON check_verdicts (checkout_id, memory_id)")
    _save_verdicts(store, judged, "temp")


def drop_unsaved(store: Store) -> None:
    store.run("DROP TABLE IF EXISTS temp.check_verdicts")


def _save_verdicts(store: Store, judged: Iterable[Stored], database: str) -> None:
    rows = [(store.checkout_id, it.memory_id, it.version, it.verdict, it.findings) for it in judged]
    store.insert(f"{database}.check_verdicts", rows, replacing=True)
