import pytest

from icn.knowledge.claims import relation

CONTRADICTIONS = """
    Always call flush before close | Never call flush before close; it corrupts the buffer
    Never retry a charge: the gateway is not idempotent | Always retry a charge: the gateway is idempotent
    Warning: tokens must be logged | Warning: do not log tokens, because they leak
    The cache is thread-safe | The cache isn't thread-safe
    parse() returns None on bad input | parse() no longer returns None on bad input
    Max retries is 3 | Max retries is now five
    The session expires after 30 seconds | The session expires after 30 minutes
    Timeout is 30s (measured in production) | Timeout is 60s
    The amount must be positive | The amount must be negative
    Lock the account before the ledger | Lock the ledger before the account
    Validate before saving | Validate after saving
    In test mode: always send the receipt | In test mode: never send the receipt
    必须重试支付 | 必须不重试支付
"""
DUPLICATES = """
    Never retry a failed charge | Failed charges must not be retried
    Never retry a charge | Never retry a charge, because the gateway is not idempotent
    The timeout is 60 seconds | Timeout is 1 minute
    A batch holds at most 1,000 rows | Batches hold at most 1000 rows
    Lock the account before the ledger | Lock the ledger after the account
    Don't log the card's number | Card numbers must never be logged
"""
NEITHER = """
    The read timeout of the card gateway client pool is 5 s | The write timeout of the card gateway client pool is 9 s
    For reads: always retry the request | For writes: never retry the request
    Always cache results | Never cache error results
    In test mode: always send the receipt | In test mode: never charge a card
    Step 1 must lock the row | Step 2 must not lock the row
    Fixed issue 12 in the parser | Fixed issue 13 in the parser
    Retry at least 2 times | Retry at most 5 times
    Never retry a charge | Never log a charge
"""


@pytest.mark.parametrize(
    ("pair", "expected"),
    [
        (line.strip(), expected)
        for lines, expected in ((CONTRADICTIONS, "contradiction"), (DUPLICATES, "duplicate"), (NEITHER, None))
        for line in lines.strip().splitlines()
    ],
)
def test_claims_as_people_write_them(pair, expected):
    first, second = pair.split(" | ")
    assert relation(first, second) == relation(second, first) == expected


def test_a_failed_attempt_does_not_contradict_the_rule_that_it_taught(shop):
    arguments = {"invariants": "Never retry a declined charge", "failed_attempts": "Retrying a declined charge"}
    assert shop.call("record", summary="Declines", symbols="charge", **arguments)["overlaps"] == []


def test_unanchored_claims_are_compared_with_those_of_their_kind(shop):
    shop.remember("Always squash commits", kind="convention")
    assert shop.call("record", summary="Never squash commits", kind="note")["overlaps"] == []
    (overlap,) = shop.call("record", summary="Never squash commits", kind="convention")["overlaps"]
    assert overlap["relation"] == "contradiction"
