import pytest

from icn.errors import IcnError


def expand(repo, query, **arguments):
    earlier = repo.call("investigate", query=query)["investigation_id"]
    return repo.call("investigate", action="expand", investigation_id=earlier, **arguments)


def test_it_adds_source_and_bodies(shop):
    shop.remember("Never retry", "charge", reasoning="The bank bills twice.")
    capsule = expand(shop, "charge")["capsules"][0]
    assert capsule["source"].startswith("def charge(amount, retries):") and capsule["source"].endswith("reply.receipt")
    assert "bills twice" in capsule["memories"][0]["body"]


@pytest.mark.parametrize(
    ("focus", "symbol"), [("Invoice.total", "Invoice.total"), ("refund", "refund"), ("net and tax", "Invoice.total")]
)
def test_a_focus_is_a_result_any_reference_or_words(shop, focus, symbol):
    assert expand(shop, "total", focus=focus)["capsules"][0]["symbol"] == symbol


def test_it_shows_the_code_as_it_is_now(shop):
    earlier = shop.call("investigate", query="receipt")["investigation_id"]
    shop.write({"shop/gateway.py": "\n\n\ndef charge(amount):\n    return amount\n"})
    (capsule,) = shop.call("investigate", action="expand", investigation_id=earlier)["capsules"]
    assert (capsule["line"], capsule["source"]) == (4, "def charge(amount):\n    return amount")


def test_long_source_is_cut_and_counted(repo):
    repo.write({"a.py": "def long():\n" + "    step()\n" * 999})
    reply = expand(repo, "long", budget=300)
    assert reply["capsules"][0]["source"].count("\n") + 1 + reply["left_out"]["source lines"] == 1000


def test_source_is_redacted(repo):
    repo.write({"a.py": f"def login():\n    return 'ghp_{'a1B2' * 9}'\n"})
    assert "[REDACTED:" in expand(repo, "login")["capsules"][0]["source"]


@pytest.mark.parametrize(
    ("wanted", "message"), [("", "Give investigation_id"), ("i00000000", "Search"), ("../x", "id")]
)
def test_an_unknown_id_says_what_to_do(shop, wanted, message):
    with pytest.raises(IcnError, match=message):
        shop.call("investigate", action="expand", investigation_id=wanted)


def test_a_focus_that_matches_nothing_names_what_would(shop):
    with pytest.raises(IcnError, match=r"Nothing matches the focus 'zzzz'.*refund"):
        expand(shop, "refund", focus="zzzz")


def test_a_symbol_that_has_gone_since_is_named(shop):
    asked = {"action": "expand", "investigation_id": shop.call("investigate", query="checkout")["investigation_id"]}
    assert shop.call("investigate", **asked)["notes"] == []
    shop.replace("shop/cart.py", "def checkout", "def pay")
    assert "since that search: shop/cart.py::Cart.checkout." in shop.text("investigate", **asked)
