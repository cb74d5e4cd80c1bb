"""Read which code was vouched for, and when. `log.py` writes that."""

from __future__ import annotations

from icn.db import among
from icn.records import NamedTuple

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from icn.anchors.model import CodeSnapshot
    from icn.store.connection import Store

_FORMS = "vouchings v CROSS JOIN forms f ON f.id = v.form_id"
_VOUCHED = f"SELECT a.memory_id, a.id, v.seq, v.event_id, v.at, f.data FROM anchors a CROSS JOIN {_FORMS}"
_NEWEST_FIRST = "ORDER BY v.at DESC, v.form_id"  # not by `seq`: every clone must agree


class Vouched(NamedTuple):
    memory_id: str
    anchor_id: str
    seq: int  # the order in which they came to this store
    event_id: str
    at: str
    data: str  # the snapshot, as JSON

    @property
    def snapshot(self) -> CodeSnapshot:
        from icn.anchors.model import CodeSnapshot  # late: a hook seldom needs it

        return CodeSnapshot.from_json(self.data)


def last(store: Store, anchor_id: str) -> Vouched:
    query = f"{_VOUCHED} WHERE a.id = :id AND v.anchor_id = a.id {_NEWEST_FIRST} LIMIT 1"
    return Vouched._make(store.rows(query, id=anchor_id)[0])


def of_anchors(store: Store, anchor_ids: Iterable[str]) -> list[Vouched]:
    """Of those that are not retired, newest first."""
    query = f"{_VOUCHED} WHERE a.id {among(':ids')} AND NOT a.retired AND v.anchor_id = a.id {_NEWEST_FIRST}"
    return [*map(Vouched._make, store.run(query, ids=sorted(anchor_ids)))]


def outdated(store: Store, memory_ids: Iterable[str]) -> dict[str, dict[str, str]]:
    """By memory, the code that a correction of its text was not about, with the time of the last such correction."""
    query = f"""SELECT h.memory_id, code.value, e.at FROM history h CROSS JOIN events e ON e.id = h.event_id,
                json_each(e.data, '$.corrections') fact, json_each(fact.value, '$.outdates') code
                WHERE h.memory_id {among(":ids")} AND e.type = 'correct'
                AND json_extract(fact.value, '$.memory_id') = h.memory_id ORDER BY e.at"""
    found: dict[str, dict[str, str]] = {}
    for memory_id, code, at in store.run(query, ids=sorted(memory_ids)):
        found.setdefault(memory_id, {})[code] = at
    return found


def latest_seq(store: Store, anchor_ids: Iterable[str] | None = None) -> int:
    """Among all, or those of these anchors; 0 if there is none."""
    where = "" if anchor_ids is None else f"WHERE anchor_id {among(':ids')}"
    return store.value(f"SELECT max(seq) FROM vouchings {where}", ids=anchor_ids) or 0


def anchors_since(store: Store, seq: int) -> set[str]:
    return set(store.column("SELECT anchor_id FROM vouchings WHERE seq > :seq", seq=seq))


def anchor_ids(store: Store, memory_id: str = "") -> list[str]:
    """All, or those of one memory; the retired too."""
    return store.column("SELECT id FROM anchors" + " WHERE memory_id = :id" * bool(memory_id), id=memory_id)


def most_verified(store: Store, at_least: int, most: int) -> list[tuple[str, str, int]]:
    """Memory id, anchor id and how often, for the live anchors whose code was verified in that many later forms."""
    return store.rows(
        """SELECT m.id, a.id, count(DISTINCT json_extract(f.data, '$.content')) - 1 AS times
            FROM (SELECT anchor_id FROM vouchings GROUP BY anchor_id HAVING count(*) > :at_least) often
            CROSS JOIN anchors a ON a.id = often.anchor_id CROSS JOIN memories m ON m.id = a.memory_id
            CROSS JOIN vouchings v ON v.anchor_id = a.id CROSS JOIN forms f ON f.id = v.form_id
            WHERE NOT a.retired AND m.status = 'ACTIVE'
            GROUP BY a.id HAVING times >= :at_least ORDER BY times DESC, a.id LIMIT :most""",
        at_least=at_least,
        most=most,
    )


def with_skeletons(store: Store, skeletons: Iterable[str], most: int) -> list[tuple[str, str, str]]:
    """Skeleton, memory id and anchor id of the code with these skeletons that was ever vouched for."""
    return store.rows(
        f"""SELECT DISTINCT json_extract(data, '$.skeleton') AS skeleton, memory_id, anchor_id
            FROM {_FORMS} CROSS JOIN anchors a ON a.id = anchor_id
            WHERE memory_id != '' AND skeleton {among(":skeletons")} LIMIT :most""",
        skeletons=skeletons,
        most=most,
    )
