import pytest

from icn.errors import IcnError


def why(repo, symbol, **arguments):
    return repo.call("investigate", action="why", symbol=symbol, **arguments)


def ids(memories):
    return [memory["id"] for memory in memories]


@pytest.fixture
def story(shop):
    """Four events, of which only the last is on `charge`."""
    decision = shop.remember("Retry every request", "Cart.checkout", kind="decision")
    bug = shop.remember(
        "Customers were billed twice", kind="incident", caused_by=[decision], reasoning="A reply was lost."
    )
    attempt = shop.remember("Deduplicating by amount", "refund", kind="failed_attempt", caused_by=[bug])
    rule = shop.remember(
        "Never retry a charge", "charge", kind="invariant", caused_by=[attempt], tests=["test_empty_cart_is_free"]
    )
    shop.remember("Refunds timed out", "refund", kind="bug_fix")
    return [decision, bug, attempt, rule]


def test_the_chain_runs_from_the_first_cause_to_the_rule(shop, story):
    reply = why(shop, "charge")
    assert ids(reply["chain"]) == story
    assert reply["chain"][1]["caused_by"] == [story[0]]
    assert set(ids(reply["may_reintroduce"])) == set(story[1:3])
    assert [test["symbol"] for test in reply["tests"]] == ["test_empty_cart_is_free"]
    text = shop.text("investigate", action="why", symbol="charge")
    assert "A reply was lost." in text
    assert sorted(story, key=text.index) == story


def test_what_a_decision_led_to_is_told_but_would_not_come_back_without_it(shop, story):
    reply = why(shop, "Cart.checkout")
    assert ids(reply["chain"]) == story
    assert reply["may_reintroduce"] == []


def test_one_event_is_told_from_what_went_wrong_to_what_must_hold(shop):
    claims = {"invariants": ["No retries"], "decisions": ["Use keys"], "failed_attempts": ["Locks"], "bugs": ["Twice"]}
    shop.remember("Fix double billing", "charge", "refund", warnings=["refund is slow"], **claims)
    titles = [memory["title"] for memory in why(shop, "charge")["chain"]]
    assert titles == ["Fix double billing", "Twice", "Locks", "Use keys", "No retries"]


def test_a_superseded_memory_stays_in_the_story_and_is_marked(shop):
    old = shop.remember("Retry twice", "charge", kind="decision")
    shop.call("memory", action="supersede", memory_id=old, body="Do not retry")
    assert [memory["status"] for memory in why(shop, "charge")["chain"]] == ["SUPERSEDED", "ACTIVE"]


def test_a_class_tells_of_its_members_and_not_of_their_namesakes(shop):
    own = shop.remember("Skip empty lines", "Cart.total")
    shop.remember("Tax comes last", "Invoice.total")
    assert ids(why(shop, "Cart")["chain"]) == [own]


def test_a_deleted_symbol_answers_from_its_tombstone(shop, story):
    shop.write({"shop/gateway.py": "def refund(receipt):\n    return None\n"})
    assert why(shop, "charge")["removed_in"] is None
    commit = shop.commit("Stop charging")
    reply = why(shop, "shop/gateway.py::charge")
    assert (reply["deleted"], reply["removed_in"], ids(reply["chain"])) == (True, commit, story)
    assert [caller["symbol"] for caller in reply["past_callers"]] == ["Cart.checkout"]


def test_an_old_name_leads_to_the_renamed_symbol(shop, story):
    shop.replace("shop/gateway.py", "def charge", "def bill")
    reply = why(shop, "charge")
    assert (reply["symbol"], reply["deleted"], ids(reply["chain"])) == ("bill", False, story)


def test_with_nothing_recorded_it_points_to_history(shop):
    assert 'action="history"' in shop.text("investigate", action="why", symbol="charge")


@pytest.mark.parametrize("action", ["why", "history"])
@pytest.mark.parametrize(
    ("symbol", "message"), [("", "Give symbol"), ("total", "ambiguous.*Cart.total"), ("chargee", "no symbol.*::charge")]
)
def test_a_bad_reference_is_never_guessed(shop, action, symbol, message):
    with pytest.raises(IcnError, match=message):
        shop.call("investigate", action=action, symbol=symbol)


def test_a_syntax_error_is_not_a_deletion(shop):
    shop.replace("shop/gateway.py", "def charge(", "charge(")
    with pytest.raises(IcnError, match="does not parse just now"):
        why(shop, "charge")


def test_two_deleted_namesakes_are_ambiguous(shop):
    shop.write({"shop/cart.py": None, "shop/invoice.py": None})
    with pytest.raises(IcnError, match=r"2 deleted symbols.*Invoice\.total"):
        why(shop, "total")
