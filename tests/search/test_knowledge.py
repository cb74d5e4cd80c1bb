import time
from unittest import mock

import pytest

from icn.recall.search import weights
from icn.store import activity
from support.repos import SERVER
from support.searching import found, recalled, rule

CHAIN = """
    #: chain.py
    def alpha():
        return bravo()


    def bravo():
        return charlie()


    def charlie():
        return delta()


    def delta():
        return 1
"""


def under_first(repo, query, **arguments):
    return {
        m["id"]: m.get("via") for m in repo.call("investigate", query=query, **arguments)["capsules"][0]["memories"]
    }


@pytest.mark.parametrize(("asked", "far", "role"), [("alpha", "delta", "callee"), ("delta", "alpha", "caller")])
def test_a_rule_surfaces_within_depth_and_no_further(repo, asked, far, role):
    repo.write(CHAIN)
    memory = rule(repo, "Hold the lock", far)
    assert under_first(repo, asked) == {}
    assert under_first(repo, asked, depth=3) == {memory: f"on a {role}, 3 calls away"}


def test_only_rules_surface_from_neighbours_and_none_at_depth_zero(repo):
    repo.write(CHAIN)
    memory = rule(repo, "Hold the lock", "bravo")
    repo.remember("Tidied up", "bravo")
    assert under_first(repo, "alpha") == {memory: "on a callee"}
    assert under_first(repo, "alpha", depth=0) == {}


def test_rules_on_the_class_and_the_file_bind_a_method(shop):
    on_class = rule(shop, "Amounts are whole cents", "Cart")
    on_file = shop.remember("No network here", files=["shop/cart.py"], kind="warning")
    assert under_first(shop, "Cart.total") == {on_class: "on Cart", on_file: "on its file"}


def test_a_memory_brings_code_that_shares_no_word_with_the_question(shop):
    memory = shop.remember("Duplicate billing came from the proxy", "charge", kind="bug_fix")
    assert found(shop, "duplicate billing") == ["charge"]
    assert recalled(shop, "duplicate billing") == [memory]


def test_a_match_brings_its_cause_and_its_successor(shop):
    cause = shop.remember("The bank has no idempotency keys", kind="decision")
    old = shop.remember("Duplicate billing on Fridays", kind="bug_fix", caused_by=[cause])
    assert recalled(shop, "duplicate billing") == [old, cause]
    new = shop.call("memory", action="supersede", memory_id=old, body="It was the proxy")["memory"]["id"]
    assert new in recalled(shop, "fridays") and old not in recalled(shop, "fridays")


def test_a_resolved_memory_is_not_shown(shop):
    memory = rule(shop, "Never retry a charge", "charge")
    shop.call("memory", action="resolve", memory_id=memory)
    assert recalled(shop, "retry a charge") == []


def test_a_stale_memory_is_marked_ranked_lower_and_raised_as_a_problem(shop):
    stale, fresh = (shop.remember(f"Ledger rule {name}", name, kind="invariant") for name in ("charge", "refund"))
    shop.replace("shop/gateway.py", "timeout=30", "timeout=60")
    assert recalled(shop, "ledger rule") == [fresh, stale]
    assert f"[{stale}] high invariant, NEEDS_REVIEW" in shop.text("investigate", query="ledger rule")
    for arguments in ({"query": "charge"}, {"action": "symbol", "symbol": "charge"}):
        problems = shop.call("investigate", **arguments)["problems"]
        assert ("stale_knowledge", stale) in [(problem["kind"], problem["memory_id"]) for problem in problems]
        assert shop.call("investigate", find_problems=False, **arguments)["problems"] == []


def test_a_memory_of_deleted_code_is_still_found(shop):
    memory = rule(shop, "Tax is added last", "Invoice.total")
    shop.write({"shop/invoice.py": None})
    for query in ("tax added", "Invoice.total", "what was in invoice.py?"):
        memories = shop.call("investigate", query=query)["memories"]
        assert [(m["id"], m["anchor_status"]) for m in memories] == [(memory, "ORPHANED")]


def test_a_memory_on_two_capsules_is_written_once_and_pointed_to(shop):
    memory = rule(shop, "Log every receipt", "charge", "refund")
    text = shop.text("investigate", query="receipt", find_problems=False)
    assert text.count("Log every receipt") == 1 and f"see above: [{memory}]" in text


def test_opening_lifts_a_memory_and_being_shown_hardly_does(shop):
    first, second = shop.remember("Gateway quirk one"), shop.remember("Gateway quirk two")
    for _ in range(5):
        assert recalled(shop, "two") == [second]
    shop.memory(first)
    assert recalled(shop, "quirk") == [first, second]


def test_the_lift_is_bounded_halves_and_never_passes_a_critical_rule(shop):
    note = shop.remember("Refunds settle overnight")
    critical = shop.remember("Overnight jobs hold the lock", kind="invariant", severity="critical")
    with shop.session() as call:
        store = call.open().store
        for _ in range(100):
            activity.note_use(store, [note], activity.OPENED)
        assert 0.49 < activity.lifts(store, [note])[note] <= 0.5
        assert activity.lifts(store, [note], time.time() + 45 * 86400)[note] == pytest.approx(0.25, abs=0.01)
    assert recalled(shop, "settle overnight") == [critical, note]


def test_memories_are_found_while_the_first_index_runs(repo):
    repo.write(CHAIN)
    memory = rule(repo, "Hold the lock", "bravo")
    with repo.session() as call:
        call.open(wait=False).index.rebuild()  # whatever recording has indexed
    with mock.patch("icn.code.index.code_index.CodeIndex.refresh", return_value=mock.Mock(without_edges=())):
        reply = repo.call("investigate", SERVER, query="bravo")
        dossier = repo.call("investigate", SERVER, action="symbol", symbol="bravo")
        text = repo.text("investigate", SERVER, action="symbol", symbol="bravo")
    assert "still being indexed" in reply["notes"][0]
    assert [m["id"] for m in reply["memories"]] == [m["id"] for m in dossier["memories"]] == [memory]
    assert "still being indexed" in text and "No caller was found" not in text


def test_a_name_does_not_match_the_memories_that_share_only_its_class(shop):
    shop.remember("Cart.checkout runs in a transaction")
    own = shop.remember("Cart.total skips returns")
    assert recalled(shop, "Cart.total") == [own]


def test_a_critical_rule_on_one_of_many_overrides_reaches_the_base_class_caller(repo):
    base = "class Field:\n    def parse(self): pass\n    def clean(self):\n        return self.parse()\n"
    heirs = "".join(f"class Field{n}(Field):\n    def parse(self):\n        return {n}\n" for n in range(30))
    repo.write({"fields.py": base + heirs})
    memory = rule(repo, "Never guess a time zone", "Field7.parse", severity="critical")
    assert under_first(repo, "Field.clean", budget=500) == {memory: "on a possible callee"}


def test_a_critical_rule_reaches_the_code_that_passes_its_function_on(repo):
    repo.write({"tags.py": "def clear():\n    return 1\nasync def aclear():\n    await in_thread(clear)()\n"})
    memory = rule(repo, "Never drop a pinned tag", "clear", severity="critical")
    assert under_first(repo, "aclear", budget=500) == {memory: "on a possible callee"}


def test_retired_memories_do_not_crowd_out_a_live_one(repo, monkeypatch):
    monkeypatch.setattr(weights, "MOST_MATCHES", 2)
    live = repo.remember("Whatever the hour or the load may be, the ledger export skips refunds")
    for day in ("Monday", "Tuesday"):
        repo.call("memory", action="resolve", memory_id=repo.remember(f"Ledger export {day}"))
    assert recalled(repo, "the ledger export schedule") == [live]


def test_a_memory_on_deleted_code_that_the_question_names_is_no_weak_match(repo):
    repo.write({"old.py": "def frob_widget():\n    return 1\n", "new.py": "x = 1\n"}).commit()
    memory_id = rule(repo, "Never call it twice", "frob_widget")
    repo.write({"old.py": None})
    reply = repo.call("investigate", query="frob_widget")
    assert [it["id"] for it in reply["memories"]] == [memory_id] and not reply["weak_match"]


@pytest.mark.parametrize("scope", ["repo", "user"])
def test_a_name_does_not_find_a_memory_that_has_only_half_of_it(repo, scope):
    repo.write({"a.py": "def ledger():\n    pass\n"})
    repo.remember("Each order is numbered", applies_to=[scope])
    repo.remember("Save often", applies_to=[scope])
    assert repo.call("investigate", query="Order.save")["memories"] == []


@pytest.mark.parametrize("scope", ["repo", "user"])
def test_one_word_of_a_question_about_code_finds_no_memory(repo, scope):
    repo.write({"a.py": "def export(ledger, refund, invoice, currency, answer):\n    pass\n"})
    repo.remember("Answer in British spelling", applies_to=[scope])
    assert repo.call("investigate", query="export ledger refund invoice currency answer")["memories"] == []
