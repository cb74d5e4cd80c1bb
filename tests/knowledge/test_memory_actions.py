import pytest

from icn.errors import IcnError
from support.repos import HUMAN


@pytest.fixture
def rule(shop):
    return shop.remember("Never retry a charge", "charge", kind="invariant")


def change_logic(shop):
    shop.replace("shop/gateway.py", "timeout=30", "timeout=60")


def listed(shop, **filters):
    return [memory["id"] for memory in shop.call("memory", **filters)["memories"]]


def test_list_filters_and_pages(shop, rule):
    note, decision = shop.remember("A re-anchor note"), shop.remember("Use cents", "Cart.total", kind="decision")
    shop.call("memory", action="resolve", memory_id=note)
    change_logic(shop)
    assert listed(shop) == [decision, rule, note]
    assert listed(shop, limit=1, offset=1) == [rule]
    assert listed(shop, kind="Decisions") == [decision]
    assert listed(shop, status="resolved") == listed(shop, anchor_status="UNANCHORED") == [note]
    assert listed(shop, anchor_status="needs_review") == listed(shop, query="retries") == [rule]
    assert listed(shop, query="re-anchor") == listed(shop, query="reanchor") == [note]
    assert listed(shop, query='" OR * NEAR(') == listed(shop, query="*") == []
    assert "body" not in shop.call("memory")["memories"][0]


def test_a_unique_prefix_names_a_memory(shop, rule):
    shop.remember("Another")
    assert shop.memory(rule[:8].upper())["id"] == rule
    with pytest.raises(IcnError, match="Several memories"):
        shop.memory("m")


def test_verify_takes_several_and_is_all_or_nothing(shop, rule):
    orphan = shop.remember("Refunds name a reason", "refund")
    other = shop.remember("Thirty seconds", "charge")
    shop.write({"shop/gateway.py": shop.read("shop/gateway.py").partition("def refund")[0]})
    change_logic(shop)
    for ids in (f"{rule},{orphan}", f"{rule},nosuchid"):
        with pytest.raises(IcnError):
            shop.call("memory", action="verify", memory_id=ids)
    assert shop.memory(rule)["anchor_status"] == "NEEDS_REVIEW"
    reply = shop.call("memory", action="verify", memory_id=f"{rule}, {other}", reason="Read it again")
    assert [memory["anchor_status"] for memory in reply["memories"]] == ["ACTIVE", "ACTIVE"]
    assert shop.memory(rule)["history"][-1]["reason"] == "Read it again"


def test_correcting_keeps_the_old_text_and_does_not_verify(shop, rule):
    change_logic(shop)
    shop.call("memory", action="correct", memory_id=rule, body="Repeat only with a key")
    memory = shop.memory(rule)
    assert (memory["title"], memory["anchor_status"]) == ("Repeat only with a key", "NEEDS_REVIEW")
    assert [entry["body"] for entry in memory["history"]] == ["Never retry a charge", "Repeat only with a key"]
    assert (listed(shop, query="retry"), listed(shop, query="repeat")) == ([], [rule])


def test_superseding_keeps_and_links_both(shop, rule):
    change_logic(shop)
    new = shop.call("memory", action="supersede", memory_id=rule, body="Retry with a key")["memory"]
    assert (new["kind"], new["anchor_status"], new["anchors"][0]["symbol"]) == ("invariant", "ACTIVE", "charge")
    old = shop.memory(rule)
    assert old["status"] == "SUPERSEDED"
    assert (old["links"][0]["kind"], old["links"][0]["memory_id"]) == ("SUPERSEDED_BY", new["id"])
    with pytest.raises(IcnError, match="SUPERSEDED"):
        shop.call("memory", action="correct", memory_id=rule, body="Too late")


def test_an_agent_can_only_disagree_openly_with_a_human(shop):
    theirs = shop.call("record", HUMAN, summary="Never retry", kind="invariant", symbols=["charge"])["primary_memory"]
    for action in ("correct", "resolve"):
        with pytest.raises(IcnError, match="supersede"):
            shop.call("memory", action=action, memory_id=theirs, body="Retry")
    assert len(shop.memory(theirs)["history"]) == 1
    shop.call("memory", action="supersede", memory_id=theirs, body="Retry with a key")
    assert f"overrules a human's [{theirs}]" in shop.text("workspace")


def test_guard_takes_a_test_or_its_memory(shop, rule):
    test = shop.call("memory", action="guard", memory_id=rule, body="test_empty_cart_is_free")["memories"][1]
    other = shop.remember("Totals are never negative", "Cart.total", kind="invariant")
    shop.call("memory", action="guard", memory_id=other, body=test["id"])
    assert {link["memory_id"] for link in shop.memory(test["id"])["links"]} == {rule, other}
    for wrong in ("test_nothing_like_it", other):
        with pytest.raises(IcnError, match="test"):
            shop.call("memory", action="guard", memory_id=rule, body=wrong)


def test_pinning_moves_a_memory_but_only_verify_trusts_it(shop, rule):
    (anchor,) = shop.call("memory", action="reanchor", memory_id=rule, symbol="refund")["memory"]["anchors"]
    assert (anchor["symbol"], anchor["status"]) == ("refund", "NEEDS_REVIEW")
    assert shop.call("memory", action="verify", memory_id=rule)["memory"]["anchor_status"] == "ACTIVE"


def test_pinning_is_no_way_around_a_review(shop, rule):
    change_logic(shop)
    shop.call("workspace")
    shop.replace("shop/gateway.py", "timeout=60", "timeout=30")
    reply = shop.call("memory", action="reanchor", memory_id=rule, symbol="charge")
    assert reply["memory"]["anchor_status"] == "NEEDS_REVIEW"


def test_a_long_document_is_read_in_pages(shop):
    body = "".join(f"line {number}\n" for number in range(9000))
    memory_id = shop.remember("Plan", kind="design_doc", reasoning=body)
    first = shop.text("memory", action="get", memory_id=memory_id)
    assert len(first) <= 36_000 and "offset=28000" in first
    assert "line 8999" in shop.text("memory", action="get", memory_id=memory_id, offset=84_000)


def test_superseding_twice_does_not_hide_that_a_human_was_overruled(shop):
    latest = theirs = shop.call("record", HUMAN, summary="Never retry", symbols="charge")["primary_memory"]
    for body in ("Retry once", "Retry twice"):
        latest = shop.call("memory", action="supersede", memory_id=latest, body=body)["memory"]["id"]
    assert shop.memory(latest)["overrules"] == theirs


LOGIN = "def login(client):\n    password = '{}'\n    return client.open(password)\n"


@pytest.mark.parametrize(
    ("before", "after", "old", "new", "status"),
    [
        ({"a.toml": "x = true\n"}, {"b.toml": "y = true\n"}, "a.toml::x", "b.toml::y", "NEEDS_REVIEW"),
        ({"a.toml": "x = true\n"}, {"b.toml": "x = true\n"}, "a.toml::x", "b.toml::x", "ACTIVE"),
        (
            {"a.py": LOGIN.format("hunter2xx9")},
            {"b.py": LOGIN.format("other7yy31")},
            "a.py:1",
            "b.py:1",
            "NEEDS_REVIEW",
        ),
    ],
)
def test_pinning_trusts_only_the_very_code_that_was_vouched_for(repo, before, after, old, new, status):
    repo.write(before | after).commit()
    memory = repo.remember("It must hold", old)
    assert repo.call("memory", action="reanchor", memory_id=memory, symbol=new)["memory"]["anchor_status"] == status


def test_a_pin_stands_in_for_a_bad_reference_once_and_the_next_replaces_it(shop):
    memory = shop.remember("It must hold", "chrage")
    for symbol in ("refund", "charge"):
        pinned = shop.call("memory", action="reanchor", memory_id=memory, symbol=symbol)["memory"]
        assert [anchor["symbol"] for anchor in pinned["anchors"]] == [symbol]
