"""Links between memories: the asserted ones, and the impacts that follow from the code graph.

Causality is only ever asserted. A cycle would make a story with no beginning, so it is refused.
"""

from __future__ import annotations

import sqlite3
from dataclasses import dataclass

from icn.errors import IcnError

_SEEN_FROM_TARGET = {"CAUSED_BY": "CAUSED", "GUARDED_BY": "GUARDS", "SUPERSEDES": "SUPERSEDED_BY"}


@dataclass(frozen=True, slots=True)
class Connection:
    kind: str
    memory_id: str


def connections(db: sqlite3.Connection, memory_id: str) -> list[Connection]:
    """Every link that touches the memory, named from its side."""
    outgoing = db.execute("SELECT kind, target FROM links WHERE source = ?", (memory_id,)).fetchall()
    incoming = db.execute("SELECT kind, source FROM links WHERE target = ?", (memory_id,)).fetchall()
    family = db.execute(
        """SELECT 'RECORDED_UNDER', parent_id FROM memories WHERE id = :id AND parent_id != ''
           UNION ALL SELECT 'INCLUDES', id FROM memories WHERE parent_id = :id""",
        {"id": memory_id},
    ).fetchall()
    turned = [(_SEEN_FROM_TARGET.get(kind, kind), source) for kind, source in incoming]
    return [Connection(kind, other) for kind, other in (*outgoing, *turned, *family)]


def refuse_cycle(db: sqlite3.Connection, effect: str, cause: str) -> None:
    leads_back = db.execute(
        """WITH RECURSIVE causes(id) AS (
               SELECT :cause UNION SELECT target FROM links JOIN causes ON source = id WHERE kind = 'CAUSED_BY')
           SELECT 1 FROM causes WHERE id = :effect""",
        {"cause": cause, "effect": effect},
    ).fetchone()
    if leads_back:
        raise IcnError(
            f"caused_by would make a cycle: this summary is already memory {effect}, and {cause} is it or follows "
            f"from it. Nothing was stored. Leave {cause} out of caused_by."
        )
