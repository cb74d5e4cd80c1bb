"""Read which code the memories lean on, and which of it has changed. `log.py` writes that.

Each version of a dependency is an anchor that belongs to no memory. So the one cascade follows and judges it, once
for all the memories that lean on it, and a rule that a callee made false is not trusted in silence.
"""

from __future__ import annotations

from icn.anchors.statuses import BEST_TO_WORST
from icn.db import among
from icn.records import NamedTuple
from icn.store import meta
from icn.store.kinds import GOVERNING_KINDS
from icn.store.placements import NO_MEMORY, Placement

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from icn.store.connection import Store

_NOTED_UP_TO = "dependencies_seq"  # in `meta`
_IS_CHANGED = f"p.checkout_id = :checkout AND p.status IN {BEST_TO_WORST[1:]}"
# The `+` makes SQLite start from the few that changed, and not from all dependencies.
_LEANING = f"""FROM placements p CROSS JOIN dependencies d CROSS JOIN memories m
    WHERE {_IS_CHANGED} AND +p.memory_id = '{NO_MEMORY}' AND d.dependency_id = p.anchor_id
    AND m.id = d.memory_id AND m.status = 'ACTIVE'"""


class _Noted(NamedTuple):
    """The dependencies of one vouching."""

    is_of_present_code: bool
    ids: set[str]
    changed: list[Placement]


class Unnoted(NamedTuple):
    """An anchor's latest vouching, which came without dependencies, and where the anchor is now."""

    seq: int
    memory_id: str
    anchor_id: str
    at: str
    data: str  # the snapshot, as JSON
    status: str
    path: str
    line: int
    end_line: int


def changed(store: Store, memory_ids: Iterable[str]) -> dict[str, list[Placement]]:
    """By memory; each place once. A vouching settles all earlier doubts, even while its own are still to be noted."""
    rows = store.run(
        f"""SELECT d.memory_id, d.anchor_id, d.at, instr(own.matched, d.content), d.dependency_id, p.scope, p.path,
                   p.symbol, p.line, p.end_line, p.status, p.confidence, p.reason
            FROM dependencies d CROSS JOIN anchors a ON a.id = d.anchor_id AND NOT a.retired
            LEFT JOIN placements own ON own.checkout_id = :checkout AND own.anchor_id = a.id
            LEFT JOIN placements p ON p.anchor_id = d.dependency_id AND {_IS_CHANGED}
            WHERE d.memory_id IN (
                SELECT d.memory_id FROM dependencies d CROSS JOIN placements p
                WHERE d.memory_id {among(":ids")} AND p.anchor_id = d.dependency_id AND {_IS_CHANGED})
            AND (SELECT max(at) FROM vouchings WHERE anchor_id = a.id)
                <= (SELECT max(at) FROM dependencies WHERE memory_id = d.memory_id AND anchor_id = a.id)
            ORDER BY d.at DESC, p.path, p.line""",
        ids=memory_ids,
    )
    anchors: dict[tuple[str, str], dict[str, _Noted]] = {}
    for memory_id, anchor_id, at, is_present, *dependency in rows:
        noted = anchors.setdefault((memory_id, anchor_id), {}).setdefault(at, _Noted(bool(is_present), set(), []))
        noted.ids.add(dependency[0])
        if dependency[1]:
            noted.changed.append(Placement._make(dependency))
    found: dict[str, dict[tuple[str, str], Placement]] = {}
    for (memory_id, _), newest_first in anchors.items():
        for it in _least_changed(list(newest_first.values())):
            found.setdefault(memory_id, {}).setdefault((it.path, it.symbol), it)
    return {memory_id: list(places.values()) for memory_id, places in found.items()}


def _least_changed(newest_first: list[_Noted]) -> list[Placement]:
    """Another branch may have the code of an earlier vouching. One that only noted less is no excuse."""
    latest, *earlier = [noted for noted in newest_first if noted.is_of_present_code] or newest_first[:1]
    others = (noted for noted in earlier if noted.ids - latest.ids - {""})
    return min((noted.changed for noted in (latest, *others)), key=len)


def suspects(store: Store, paths: Iterable[str] | None = None) -> list[str]:
    """Ids of the live memories that ever leaned on code that has changed, anywhere or in these files; oldest first."""
    where = "" if paths is None else f"AND (p.path {among(':paths')} OR p.home {among(':paths')})"
    return store.column(f"SELECT m.id {_LEANING} {where} GROUP BY m.seq ORDER BY m.seq", paths=paths)


def orphans(store: Store) -> list[tuple[str, str, str]]:
    """Id, path and name of the dependencies of live memories that are gone, and may turn up elsewhere."""
    return store.rows(f"SELECT DISTINCT d.dependency_id, p.path, p.symbol {_LEANING} AND p.status = 'ORPHANED'")


def paths(store: Store, memory_ids: Iterable[str]) -> list[str]:
    return store.column(
        f"""SELECT DISTINCT p.path FROM dependencies d CROSS JOIN placements p
            WHERE d.memory_id {among(":ids")} AND p.checkout_id = :checkout AND p.anchor_id = d.dependency_id""",
        ids=memory_ids,
    )


def last_noted(store: Store, memory_id: str, anchor_id: str) -> list[str]:
    """Ids of the dependencies of this anchor's latest vouching that has them noted."""
    own = "FROM dependencies WHERE memory_id = :memory AND anchor_id = :anchor"
    query = f"SELECT dependency_id {own} AND dependency_id != '' AND at = (SELECT max(at) {own})"
    return store.column(query, memory=memory_id, anchor=anchor_id)


def noted_up_to(store: Store) -> int:
    """The last vouching that was looked at for want of dependencies."""
    return int(meta.get(store, _NOTED_UP_TO) or 0)


def set_noted_up_to(store: Store, seq: int) -> None:
    meta.put(store, _NOTED_UP_TO, str(seq))


def unnoted(store: Store, after_seq: int, most: int) -> list[Unnoted]:
    """Of live rules and decisions, in the order in which they came to this store."""
    rows = store.run(
        f"""SELECT v.seq, m.id, v.anchor_id, v.at, f.data, p.status, p.path, p.line, p.end_line
            FROM vouchings v CROSS JOIN placements p CROSS JOIN memories m CROSS JOIN forms f
            WHERE v.seq > :seq AND p.checkout_id = :checkout AND p.anchor_id = v.anchor_id AND m.id = p.memory_id
            AND f.id = v.form_id AND m.status = 'ACTIVE' AND m.kind {among(":kinds")} AND m.authority != 'harvested'
            AND NOT EXISTS (SELECT 1 FROM vouchings WHERE anchor_id = v.anchor_id AND at > v.at)
            AND NOT EXISTS (SELECT 1 FROM dependencies WHERE memory_id = m.id AND anchor_id = v.anchor_id AND at = v.at)
            ORDER BY v.seq LIMIT :most""",
        seq=after_seq,
        kinds=GOVERNING_KINDS,
        most=most,
    )
    return [*map(Unnoted._make, rows)]
