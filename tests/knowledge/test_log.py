import random
from contextlib import closing

import pytest

from icn.store import log
from icn.store.activity import HALF_LIFE_S, MAX_LIFT, OPENED, SHOWN, lifts, note_use
from icn.store.connection import Store

PROJECTIONS = [
    "SELECT id, parent_id, kind, title, body, severity, status, authority, created_at FROM memories",
    "SELECT id, memory_id, retired FROM anchors",
    "SELECT anchor_id, form_id, at FROM vouchings",
    *(f"SELECT * FROM {table}" for table in ("versions", "history", "links", "contracts", "forms")),
]


def projected(store):
    return [sorted(store.rows(query)) for query in PROJECTIONS]


@pytest.mark.parametrize("seed", range(3))
def test_any_order_of_events_and_their_parts_gives_the_same_store(shop, seed):
    reply = shop.call(
        "record", summary="Payments", symbols=["charge"], invariants=["No retry"], tests=["test_empty_cart_is_free"]
    )
    summary, rule, test = (memory["id"] for memory in reply["memories"])
    shop.call("memory", action="correct", memory_id=rule, body="No retry, ever")
    shop.call("memory", action="correct", memory_id=rule, body="No retry without a key")
    shop.call("memory", action="reanchor", memory_id=rule, symbol="refund")
    shop.call("memory", action="verify", memory_id=f"{rule},{summary}")
    shop.call("memory", action="supersede", memory_id=summary, body="Payments, again")
    shop.call("memory", action="resolve", memory_id=test)
    with shop.session() as call, closing(Store("elsewhere")) as copy:
        original = call.open().store
        events = list(log.read_events(original))
        arrivals = events + [event.about([memory_id]) for event in events for memory_id in sorted(event.memory_ids)]
        random.Random(seed).shuffle(arrivals)
        for event in arrivals:
            log.append(copy, event)
        assert projected(copy) == projected(original)
        assert {event.id: set(event.facts()) for event in log.read_events(copy)} == {
            event.id: set(event.facts()) for event in events
        }


def test_the_lift_from_use_is_bounded_and_fades():
    with closing(Store("any")) as store:
        note_use(store, ["shown"], SHOWN)
        note_use(store, ["opened"], OPENED)
        for _ in range(100):
            note_use(store, ["popular"], OPENED)
        now = lifts(store, ["shown", "opened", "popular"])
        assert 10 * now["shown"] < now["opened"] < now["popular"] <= MAX_LIFT
        at = store.value("SELECT max(at) FROM uses")
        assert lifts(store, ["popular"], at + HALF_LIFE_S)["popular"] == pytest.approx(MAX_LIFT / 2)
