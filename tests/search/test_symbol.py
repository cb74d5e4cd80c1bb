import pytest

from icn.errors import IcnError
from support.searching import rule


def dossier(repo, symbol):
    return repo.call("investigate", action="symbol", symbol=symbol)


def names(neighbours):
    return [(neighbour["symbol"], neighbour["certain"]) for neighbour in neighbours]


def test_a_dossier_has_callers_callees_tests_and_memories(shop):
    own = shop.remember("Returns are skipped", "Cart.total", reasoning="They have a count below zero.")
    on_caller = rule(shop, "Charge once", "Cart.checkout")
    reply = dossier(shop, "Cart.total")
    assert (reply["path"], reply["symbol"], reply["line"], reply["end_line"]) == ("shop/cart.py", "Cart.total", 5, 6)
    assert names(reply["callers"]) == [("Cart.checkout", True), ("test_empty_cart_is_free", True)]
    assert names(reply["tests"]) == [("test_empty_cart_is_free", True)]
    assert [memory["id"] for memory in reply["memories"]] == [own, on_caller]
    assert "count below zero" in shop.text("investigate", action="symbol", symbol="Cart.total")
    assert sorted(names(dossier(shop, "Cart.checkout")["callees"])) == [("Cart.total", True), ("charge", True)]


def test_a_reply_names_the_file_whose_calls_a_fault_left_out(repo, monkeypatch):
    repo.write({"a.py": "def one(): ...\none()\n"})
    monkeypatch.setattr("icn.code.resolution.callees.CalleeFinder.callees", None)
    reply = dossier(repo, "one")
    assert reply["callers"] == []
    assert [note for note in reply["notes"] if note.endswith("lacks the calls made in a.py.")]


def test_a_recorded_guard_is_among_the_tests(shop):
    shop.remember("Refunds", "refund", invariants=["Refund once"], tests=["test_empty_cart_is_free"])
    assert names(dossier(shop, "refund")["tests"]) == [("test_empty_cart_is_free", True)]


def test_a_class_and_a_file_show_what_is_inside(shop):
    memory = shop.remember("Returns are skipped", "Cart.total")
    for reference, members in (("Cart", ["Cart.total", "Cart.checkout"]), ("shop/cart.py", ["Cart"])):
        reply = dossier(shop, reference)
        assert [member["symbol"] for member in reply["members"]] == members
        assert [(found["id"], found["via"]) for found in reply["memories"]] == [(memory, "inside it")]
    assert [importer["path"] for importer in dossier(shop, "shop/cart.py")["importers"]] == ["tests/test_cart.py"]


def test_unresolved_call_sites_are_counted(repo):
    classes = "".join(f"class Store{n}:\n    def save(self):\n        return {n}\n" for n in range(9))
    repo.write({"stores.py": classes, "use.py": "def use(a, b):\n    a.save()\n    b.save()\n"})
    assert dossier(repo, "Store1.save")["unresolved_calls"] == 2
    for arguments in ({"query": "Store1.save"}, {"action": "symbol", "symbol": "Store1.save"}):
        text = repo.text("investigate", **arguments)
        assert "2 unresolved call sites" in text and "No caller" not in text
    assert "No caller was found" in repo.text("investigate", action="symbol", symbol="use")


@pytest.mark.parametrize(
    ("symbol", "message"),
    [("", "Give symbol"), ("total", "Cart.total.*Invoice.total"), ("refnud", "::refund"), ("zzzzz", "query=")],
)
def test_a_bad_reference_is_never_guessed(shop, symbol, message):
    with pytest.raises(IcnError, match=message):
        dossier(shop, symbol)
