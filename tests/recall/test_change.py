import json

import pytest

from icn.errors import IcnError
from support.repos import Repo
from support.shop import SHOP


def change(repo, **arguments):
    return repo.call("investigate", action="change", **arguments)


def changed(repo, **arguments):
    return {(it["change"], it["symbol"]) for it in change(repo, **arguments)["symbols"]}


def touched(repo, **arguments):
    return {memory["id"]: memory["anchor_status"] for memory in change(repo, **arguments)["memories"]}


def test_an_edit_gives_its_symbol_its_knowledge_and_its_tests(shop):
    on_method, on_class = shop.remember("Skip empty lines", "Cart.total"), shop.remember("One per customer", "Cart")
    on_file = shop.remember("No I/O here", files=["shop/cart.py"])
    shop.remember("It charges once", "Cart.checkout")
    shop.replace("shop/cart.py", "count > 0", "count >= 0")
    reply = change(shop)
    assert reply["symbols"] == [
        {"path": "shop/cart.py", "symbol": "Cart.total", "line": 5, "end_line": 6, "change": "changed"}
    ]
    assert touched(shop) == dict.fromkeys([on_method, on_class, on_file], "NEEDS_REVIEW")
    assert [test["symbol"] for test in reply["tests"]] == ["test_empty_cart_is_free"]


def test_additions_removals_and_renames_are_told_apart(shop):
    shop.replace("shop/gateway.py", "def refund", "def pay_back").replace("shop/cart.py", "import charge", "import *")
    shop.write({"shop/invoice.py": None, "shop/tax.py": "def vat(net):\n    return net / 5\n", "README.md": "Shop\n"})
    assert changed(shop) == {
        ("renamed", "pay_back"),
        ("removed", "Invoice"),
        ("removed", "Invoice.total"),
        ("added", "vat"),
    }
    text = shop.text("investigate", action="change")
    assert {"- added README.md", "- changed shop/cart.py"} < set(text.splitlines())


def test_a_renamed_recursive_function_is_renamed_as_its_anchor_says(repo):
    source = "def depth(node):\n    below = [depth(it) for it in node.children]\n    return 1 + max(below, default=0)\n"
    repo.write({"tree.py": source}).commit()
    memory = repo.remember("A leaf has depth 1", "depth")
    repo.write({"tree.py": source.replace("depth", "height")})
    assert repo.memory(memory)["anchors"][0]["reason"] == "renamed from tree.py::depth"
    assert changed(repo) == {("renamed", "height")}


def test_of_two_copies_only_the_one_that_the_anchor_follows_is_the_move(repo):
    source = "def charge(order):\n    total = sum(line.price for line in order)\n    return send(total, retries=0)\n"
    repo.write({"billing.py": f"{source}\n\nLIMIT = 3\n"}).commit()
    memory = repo.remember("Never retry", "charge")
    repo.write({"billing.py": "LIMIT = 3\n", "pay.py": source, "other.py": source.replace("charge", "bill")})
    assert repo.memory(memory)["anchors"][0]["path"] == "pay.py"
    assert changed(repo) == {("moved", "charge"), ("added", "bill")}


def test_formatting_and_line_ends_change_no_symbol(shop):
    shop.remember("Never retry", "charge")
    shop.replace("shop/gateway.py", '"/charge", ', "'/charge',  # the new API\n        ")
    shop.write({"shop/cart.py": b"\xef\xbb\xbf" + shop.read("shop/cart.py").replace("\n", "\r\n").encode()})
    assert (changed(shop), touched(shop)) == (set(), {})
    assert "only comments or formatting changed, in 1 file" in shop.text("investigate", action="change")


def test_what_was_stale_before_is_not_this_changes_doing(shop):
    rule = shop.remember("Never retry", "charge", kind="invariant")
    shop.replace("shop/gateway.py", "timeout=30", "timeout=60").commit()
    shop.replace("shop/gateway.py", '"/refund"', '"/undo"')
    assert touched(shop) == {}
    assert touched(shop, base="HEAD~1") == {rule: "NEEDS_REVIEW"}


def test_a_span_is_touched_only_by_an_edit_of_its_lines(repo):
    repo.write({"limits.conf": "".join(f"limit_{n} = {n}\n" for n in range(9))}).commit()
    memory = repo.remember("These two go together", files=["limits.conf:3-4"])
    repo.replace("limits.conf", "limit_0 = 0\n", "")
    assert touched(repo) == {}
    repo.replace("limits.conf", "= 3", "= 30")
    assert list(touched(repo)) == [memory]
    repo.commit()
    repo.replace("limits.conf", "= 8", "= 80")
    assert touched(repo) == {}


def test_a_syntax_error_does_not_hide_the_rule(shop):
    rule = shop.remember("Never retry", "charge", kind="invariant")
    shop.replace("shop/gateway.py", "def charge(amount, retries):", "def charge(amount, retries")
    assert touched(shop) == {rule: "NEEDS_REVIEW"}


@pytest.mark.parametrize("hiding", ["excluded", "generated", "oversized"])
def test_a_file_that_leaves_the_index_does_not_take_its_rule_along(shop, hiding):
    rule = shop.remember("Never retry", "charge", kind="invariant")
    top = {"generated": "# @generated\n", "oversized": "\n" * 2_200_000}.get(hiding, "")
    shop.write({"shop/gateway.py": top + shop.read("shop/gateway.py").replace("30", "60")})
    shop.write({".icn.toml": 'exclude = ["shop/gateway.py"]\n'} if hiding == "excluded" else {})
    assert touched(shop) == {rule: "NEEDS_REVIEW"}


def test_rules_on_what_the_change_calls_are_shown_apart(shop):
    rule = shop.remember("Never pass retries", "charge", kind="invariant")
    shop.replace("shop/cart.py", "retries=0", "retries=3")
    reply = change(shop)
    assert ([memory["id"] for memory in reply["callee_rules"]], reply["memories"]) == ([rule], [])


def test_later_work_on_the_base_is_no_part_of_the_change(shop):
    shop.git("branch", "feature")
    shop.replace("shop/gateway.py", "timeout=30", "timeout=60").commit()
    shop.git("switch", "-q", "feature")
    shop.replace("shop/cart.py", "count > 0", "count >= 0").commit()
    assert changed(shop, base="main") == {("changed", "Cart.total")}


def test_before_the_first_commit_everything_is_new(repo):
    assert ("added", "charge") in changed(repo.write(SHOP))
    with pytest.raises(IcnError, match="has none yet"):
        change(repo, base="main")


@pytest.mark.parametrize(
    ("base", "message"),
    [("nowhere", "names no commit"), ("HEAD:shop", "names no commit"), ("--output=x", "starts with a dash")],
)
def test_a_bad_base_is_named(shop, base, message):
    with pytest.raises(IcnError, match=message):
        change(shop, base=base)
    assert shop.git("status", "--porcelain") == ""


def test_without_git_there_is_no_base(tmp_path):
    with pytest.raises(IcnError, match="not a git repository"):
        change(Repo(tmp_path / "plain").write(SHOP))


def test_a_symbol_with_3000_callers_and_200_memories_gives_bounded_replies(repo):
    callers = "from hub import hub\n" + "".join(f"def caller_{n}():\n    return hub({n})\n" for n in range(3000))
    repo.write({"hub.py": "def hub(x):\n    return x + 1\n"}).commit()
    repo.remember("Hub", "hub", warnings=[f"Trap {n}: {'mind the gap ' * 15}" for n in range(199)])
    critical = repo.remember("Never block", "hub", kind="invariant", severity="critical")
    repo.write({"callers.py": callers}).replace("hub.py", "x + 1", "x + 2")
    for action in ("why", "change", "history"):
        for budget in (9000, 300):
            text = repo.text("investigate", action=action, symbol="hub", budget=budget)
            assert len(text) <= 4 * budget
            assert action == "history" or (critical in text and "Left out:" in text)
        assert len(json.dumps(repo.call("investigate", action=action, symbol="hub"))) < 80_000


def test_tests_that_are_named_after_the_symbol_come_first(shop):
    others = "".join(f"def test_case_{number}():\n    charge(1, 0)\n" for number in range(25))
    own = "def test_charge_gives_a_receipt():\n    charge(1, 0)\n"
    shop.write({"tests/test_all.py": f"from shop.gateway import charge\n{others}{own}"}).commit()
    shop.replace("shop/gateway.py", "timeout=30", "timeout=5")
    for reply in (change(shop), shop.call("investigate", action="why", symbol="charge")):
        assert reply["tests"][0]["symbol"] == "test_charge_gives_a_receipt"
