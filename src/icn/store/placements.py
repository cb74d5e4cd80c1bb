"""Read where the anchors are in this checkout, and with which verdict. `verdicts.py` writes that.

`on_code` is the one answer to "which memories are on this code?". An anchor that has no verdict here is reported as
needing review, so a memory is never trusted by default.
"""

from __future__ import annotations

import json

from icn.anchors.kinds import all_kinds
from icn.anchors.statuses import BEST_TO_WORST, AnchorStatus
from icn.db import among
from icn.records import NamedTuple
from icn.store import vouchings
from icn.store.kinds import GOVERNING_KINDS, RULE_KINDS, SEVERITIES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from icn.code.model import Symbol
    from icn.store.connection import Store

NO_MEMORY = ""  # the `memory_id` of a dependency, which many memories share; see `dependencies.py`

_LIVE = """FROM placements p CROSS JOIN memories m ON m.id = p.memory_id
           WHERE p.checkout_id = :checkout AND m.status = 'ACTIVE'"""
# Nobody is asked to review a harvested memory until someone has verified it once.
IS_ADOPTED = "(m.authority != 'harvested' OR EXISTS (SELECT 1 FROM history WHERE memory_id = m.id AND type = 'verify'))"
_IS_WHOLE_FILE = f"p.scope {among(':whole_files')}"
# A span has no name, so only lines can put it inside a symbol.
_OWN = f"p.symbol IN (code.name, '') AND (p.symbol = code.name OR code.line AND NOT {_IS_WHOLE_FILE})"


class Placement(NamedTuple):
    anchor_id: str
    scope: str  # the kind of anchor
    path: str
    symbol: str
    line: int
    end_line: int
    status: AnchorStatus
    confidence: float
    reason: str


class Code(NamedTuple):
    """What `on_code` is asked about; a `Symbol` serves too. With a path alone, it is the whole file."""

    path: str
    name: str = ""
    line: int = 0  # 0 when the lines are not known
    end_line: int = 1 << 31


class Anchored(NamedTuple):
    """An anchor that `on_code` found, with enough of its memory to choose by."""

    number: int  # which of the code that was asked about
    memory_id: str
    kind: str  # of the memory
    severity: str
    authority: str
    title: str
    scope: str
    symbol: str
    line: int
    end_line: int
    status: AnchorStatus

    @property
    def is_rule(self) -> bool:
        return self.kind in RULE_KINDS

    @property
    def weight(self) -> int:
        return SEVERITIES.index(self.severity)


class Whereabouts(NamedTuple):
    memory_id: str
    anchor_id: str
    kind: str  # of the memory
    path: str
    symbol: str


class Candidate(NamedTuple):
    """Code that an orphan may have become."""

    path: str
    symbol: str
    line: int
    similarity: float


def on_code(
    store: Store,
    code: Sequence[Code | Symbol],
    *,
    own: bool = False,
    orphans: bool = False,
    retired: bool = False,
    kinds: Sequence[str] = (),
    newest: int = 0,
) -> list[Anchored]:
    """The anchors of live memories that share a line with this code: on it, inside it, or on what holds it.

    With `own`, only those on the very symbol (not an overload of it) or on a span inside it. `orphans` adds the anchors
    that were last seen there, and `retired` the memories that are no longer live. `newest` keeps that many.
    """
    if not code or not any_exist(store):
        return []
    conditions = {
        _OWN: own,
        "p.status != 'ORPHANED'": not orphans,
        "m.status = 'ACTIVE'": not retired,
        f"+m.kind {among(':kinds')}": kinds,
    }
    rows = store.run(
        f"""WITH code(number, path, name, line, end_line) AS MATERIALIZED (
                SELECT key, json_extract(value, '$[0]'), json_extract(value, '$[1]'), json_extract(value, '$[2]'),
                       json_extract(value, '$[3]') FROM json_each(:code))
            SELECT number, m.id, m.kind, m.severity, m.authority, m.title, p.scope, p.symbol, p.line, p.end_line,
                   p.status
            FROM code CROSS JOIN placements p CROSS JOIN memories m
            WHERE p.checkout_id = :checkout AND p.path = code.path AND m.id = p.memory_id
            AND (p.line <= code.end_line AND p.end_line >= code.line OR {_IS_WHOLE_FILE})
            {"".join(f" AND {condition}" for condition, wanted in conditions.items() if wanted)}
            {"ORDER BY m.seq DESC LIMIT :newest" if newest else ""}""",
        code=[(it.path, it.name, it.line, it.end_line) for it in code],
        whole_files=[name for name, kind in all_kinds().items() if kind.is_whole_file],
        kinds=kinds,
        newest=newest,
    )
    return [*map(Anchored._make, rows)]


def of_memories(store: Store, memory_ids: Iterable[str]) -> dict[str, list[Placement]]:
    rows = store.rows(
        f"""SELECT a.memory_id, a.id, p.scope, p.path, p.symbol, p.line, p.end_line, p.status, p.confidence, p.reason
            FROM anchors a LEFT JOIN placements p ON p.checkout_id = :checkout AND p.anchor_id = a.id
            WHERE a.memory_id {among(":ids")} AND NOT a.retired ORDER BY a.rowid""",
        ids=memory_ids,
    )
    found: dict[str, list[Placement]] = {}
    for row in rows:
        found.setdefault(row[0], []).append(Placement._make(row[1:]) if row[2] else _unchecked(store, row[1]))
    return found


def _unchecked(store: Store, anchor_id: str) -> Placement:
    vouched = json.loads(vouchings.last(store, anchor_id).data)
    place = (vouched[field] for field in ("scope", "path", "symbol", "line", "end_line"))
    return Placement._make((anchor_id, *place, "NEEDS_REVIEW", 0.0, "not checked against a checkout here"))


def any_exist(store: Store) -> bool:
    return store.value("SELECT 1 FROM placements LIMIT 1") is not None


def live(store: Store, *, only_orphans: bool = False) -> list[Whereabouts]:
    """Every anchor of a live memory."""
    query = f"SELECT m.id, p.anchor_id, m.kind, p.path, p.symbol {_LIVE}" + " AND p.status = 'ORPHANED'" * only_orphans
    return [*map(Whereabouts._make, store.run(query))]


def paths(store: Store) -> set[str]:
    return set(store.column("SELECT DISTINCT path FROM placements WHERE checkout_id = :checkout"))


def stale_anchor_ids(store: Store) -> list[str]:
    query = "SELECT anchor_id FROM placements WHERE checkout_id = :checkout AND status != 'ACTIVE'"
    return store.column(f"{query} AND memory_id != :none", none=NO_MEMORY)


def candidates(store: Store, anchor_id: str) -> list[Candidate]:
    """Likeliest first."""
    query = "SELECT candidates FROM placements WHERE checkout_id = :checkout AND anchor_id = :id"
    return [Candidate(**it) for it in json.loads(store.value(query, id=anchor_id) or "[]")]


def orphans_near(store: Store, path: str, symbol: str) -> list[str]:
    """Ids of the memories with an orphan that has this code among its candidates."""
    return store.column(
        """SELECT memory_id FROM placements, json_each(candidates) WHERE checkout_id = :checkout AND status = 'ORPHANED'
           AND json_extract(value, '$.path') = :path AND json_extract(value, '$.symbol') = :symbol""",
        path=path,
        symbol=symbol,
    )


def counts(store: Store) -> dict[str, int]:
    """The anchors of live memories, by status."""
    return dict.fromkeys(BEST_TO_WORST, 0) | dict(store.run(f"SELECT p.status, count(*) {_LIVE} GROUP BY p.status"))


def busiest_files(store: Store, most: int) -> list[tuple[str, int]]:
    """Each with the number of its live memories."""
    return store.rows(
        f"""SELECT path, count(DISTINCT memory_id) AS memories {_LIVE} AND p.status != 'ORPHANED'
            GROUP BY path ORDER BY memories DESC, path LIMIT :most""",
        most=most,
    )


def unverified(store: Store, *, all_harvested: bool = False) -> list[str]:
    """Ids of live memories, worst first: rules and decisions before the rest, then by severity, then by verdict."""
    where = f"{_LIVE} AND p.status != 'ACTIVE' AND {1 if all_harvested else IS_ADOPTED}"
    rows = store.rows(f"SELECT m.id, m.kind, m.severity, p.status {where} ORDER BY m.seq")
    rows.sort(
        key=lambda row: (row[1] in GOVERNING_KINDS, SEVERITIES.index(row[2]), BEST_TO_WORST.index(row[3])), reverse=True
    )
    return list(dict.fromkeys(row[0] for row in rows))


def followed(store: Store) -> list[str]:
    """Ids of the live memories that are trusted though their code was moved or renamed."""
    return store.column(f"SELECT m.id {_LIVE} GROUP BY m.seq HAVING min(p.confidence) < 1 AND min(p.status = 'ACTIVE')")
