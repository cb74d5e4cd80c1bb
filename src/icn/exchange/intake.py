"""Apply an event from outside, where the same event may already have come by another way.

The log takes an event once. But an export carries no source, and an import drops the anchors that match nothing,
so a later copy can know more than the first. Without this, that would be lost for good.
"""

from __future__ import annotations

import sqlite3

from icn.store import log
from icn.store.events import Event, Vouching, new_id


def take(db: sqlite3.Connection, event: Event) -> set[str]:
    """Returns the memories about which anything was news."""
    news = log.append(db, event)
    missed = [fact for fact in event.vouchings if fact.memory_id not in news and _adds_to_anchor(db, event, fact)]
    if not missed:
        return news
    rest = Event(
        id=new_id("e", f"{event.id} {missed}"),
        type="reanchor",
        at=event.at,
        authority=event.authority,
        origin=event.origin,
        vouchings=missed,
        forms=event.forms,
    )
    return news | log.append(db, rest)


def _adds_to_anchor(db: sqlite3.Connection, event: Event, vouching: Vouching) -> bool:
    (has_source,) = db.execute(
        """SELECT max(json_extract(data, '$.source') != '') FROM vouchings JOIN forms ON forms.id = form_id
           WHERE anchor_id = ? AND at = ?""",
        (vouching.anchor_id, event.at),
    ).fetchone()
    return has_source is None or (not has_source and bool(event.forms[vouching.form_id].source))
