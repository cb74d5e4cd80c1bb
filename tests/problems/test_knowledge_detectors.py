"""The detectors that read memories and their anchors. Each has a case where it fires, and near misses."""

import shutil

import pytest

from icn.recall.problems import DETECTORS
from support.repos import Repo


def test_stale_knowledge(shop, found):
    rule = shop.remember("Never retry a charge", "charge", kind="invariant")
    shop.replace("shop/gateway.py", "    return reply", "    # Done.\n    return reply")
    assert not found("stale_knowledge", "charge")

    shop.replace("shop/gateway.py", "timeout=30", "timeout=60")
    (problem,) = found("stale_knowledge", "charge")
    assert (problem["memory_id"], problem["path"]) == (rule, "shop/gateway.py")
    assert 'action="verify"' in problem["detail"]

    shop.call("memory", action="resolve", memory_id=rule)
    assert not found("stale_knowledge", "charge")


def test_implementation_drifted_from_decision(shop, found):
    decision = shop.remember("Charge synchronously", "charge", kind="decision")
    shop.remember("The gateway is slow", "charge", kind="warning")
    shop.remember("Refund by receipt", "refund", kind="decision")
    shop.replace("shop/gateway.py", "timeout=30", "timeout=60").replace("shop/gateway.py", "refund(", "pay_back(")
    assert [problem["memory_id"] for problem in found("implementation_drifted_from_decision")] == [decision]


@pytest.mark.parametrize(
    ("first", "second", "fires"),
    [
        ("Always retry a failed charge", "Never retry a failed charge", True),
        ("The gateway timeout is 30 seconds", "The gateway timeout is 60 seconds", True),
        ("The read timeout is 30 seconds", "The write timeout is 60 seconds", False),
        ("Step 1 must be idempotent", "Step 2 must be idempotent", False),
        ("Never retry a failed charge", "Do not retry a failed charge", False),
        ("Always log a failed charge", "Never retry a failed charge", False),
    ],
)
def test_knowledge_conflict(shop, found, first, second, fires):
    ids = [shop.remember(claim, "charge", kind="invariant") for claim in (first, second)]
    problems = found("knowledge_conflict", "charge")
    assert len(problems) == fires
    assert all(id_ in f"{problem['memory_id']} {problem['detail']}" for problem in problems for id_ in ids)


def test_opposite_claims_do_not_conflict_on_other_code_or_once_one_is_superseded(shop, found):
    old = shop.remember("Always retry on failure", "charge", kind="invariant")
    shop.remember("Never retry on failure", "refund", kind="invariant")
    assert not found("knowledge_conflict", "shop/gateway.py")
    shop.call("memory", action="supersede", memory_id=old, body="Never retry on failure")
    assert not found("knowledge_conflict", "charge")


def test_two_failed_attempts_with_other_numbers_both_happened(shop, found):
    shop.remember("Tuning", "charge", failed_attempts=["A timeout of 5 s was too low", "A timeout of 9 s was too low"])
    assert not found("knowledge_conflict", "charge")


def test_historical_implementation(shop, found):
    memory = shop.remember("Tax is added last", "Invoice.total", kind="invariant")
    shop.git("mv", "shop/invoice.py", "shop/bill.py")
    assert not found("historical_implementation")

    shop.write({"shop/bill.py": None})
    (problem,) = found("historical_implementation")
    assert problem["memory_id"] == memory
    assert not found("migration_candidate")


def test_migration_candidate(repo, found):
    body = "(order):\n    reply = post('/settle', order.id, order.amount, timeout={})\n    return reply.receipt\n"
    repo.write({"pay.py": "def settle" + body.format(30)}).commit()
    memory = repo.remember("Settling is not idempotent", "settle", kind="warning")
    repo.write({"pay.py": "def unrelated(path):\n    with open(path) as file:\n        return len(file.read())\n"})
    assert not found("migration_candidate")

    repo.write({"pay.py": "def settle_card" + body.format(40) + "\n\ndef settle_cash" + body.format(50)})
    (problem,) = found("migration_candidate")
    assert problem["memory_id"] == memory
    assert 'action="reanchor", symbol="pay.py::settle_ca' in problem["detail"]
    for home in ("settle_card", "settle_cash"):
        assert f'symbol="pay.py::{home}"' in found("migration_candidate", home)[0]["detail"]


def test_boilerplate_that_stood_beside_removed_code_is_not_what_it_became(repo, found):
    serve = "fn := func(w http.ResponseWriter, r *http.Request) {{\n{}\nnext.ServeHTTP(w, r)\n}}\n"
    wrapper = "package p\n\nfunc {}(next http.Handler) http.Handler {{\n" + serve + "return http.HandlerFunc(fn)\n}}\n"
    slashes = 'if path := r.URL.Path; strings.HasSuffix(path, "/") {\nhttp.Redirect(w, r, path[:len(path)-1], 301)\n}'
    repo.write({"strip.go": wrapper.format("RedirectSlashes", slashes)}).commit()
    repo.remember("Never redirect to another host", "RedirectSlashes", kind="security")
    logs = 'for _, ip := range Peers() {\nlog.Print("from", ip)\n}'
    repo.write({"ip.go": wrapper.format("ClientIP", logs), "peer.go": wrapper.format("PeerIP", logs)}).commit()
    repo.write({"strip.go": "package p\n"})
    assert found("historical_implementation") and not found("migration_candidate")
    assert found("migration_candidate", "ClientIP"), "outside a change, nothing says which came first"


def test_unverifiable_contract(shop, found, tmp_path):
    tie = {"repo": "ledger", "entity": "book", "kind": "CONSUMES_CONTRACT"}
    memory = shop.remember("Amounts are in cents", "charge", kind="contract", contracts_with=[tie])
    (problem,) = found("unverifiable_contract", "charge")
    assert problem["memory_id"] == memory
    assert "never been opened" in problem["detail"]

    ledger = Repo.create(tmp_path / "ledger").write({"books.py": "def book(cents):\n    return cents\n"})
    ledger.commit("Open the books")
    ledger.call("workspace")
    assert not found("unverifiable_contract", "charge")

    ledger.write({"books.py": "def enter(cents):\n    return cents\n"})
    assert "'book' names no symbol" in found("unverifiable_contract", "charge")[0]["detail"]
    shutil.move(ledger.root, tmp_path / "elsewhere")
    assert "MISSING" in found("unverifiable_contract", "charge")[0]["detail"]


@pytest.mark.parametrize("action", ["search", "symbol", "why", "change"])
def test_a_detector_that_fails_costs_one_line(shop, monkeypatch, action):
    rule = shop.remember("Never retry a charge", "charge", kind="invariant")
    shop.replace("shop/gateway.py", "timeout=30", "timeout=60")
    monkeypatch.setitem(DETECTORS, "bypassed_wrapper", lambda _: 1 / 0)
    text = shop.text("investigate", action=action, symbol="charge")
    assert text.count("bypassed_wrapper was not checked (ZeroDivisionError") == 1
    assert rule in text
    assert "untested_invariant" in text


@pytest.mark.parametrize("action", ["search", "why", "change"])
def test_detectors_can_be_turned_off(shop, action):
    shop.remember("Never retry a charge", "charge", kind="invariant")
    shop.replace("shop/gateway.py", "timeout=30", "timeout=60")
    assert shop.call("investigate", action=action, symbol="charge")["problems"]
    assert not shop.call("investigate", action=action, symbol="charge", find_problems=False)["problems"]
