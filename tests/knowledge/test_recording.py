import pytest

from icn.errors import IcnError
from icn.store.kinds import KIND_OF_FIELD


def anchored(memory):
    return sorted(anchor["symbol"] or anchor["path"] for anchor in memory["anchors"])


def test_each_entry_of_each_list_becomes_a_memory_in_context(shop):
    lists = {field: [f"An entry of {field}"] for field in KIND_OF_FIELD}
    reply = shop.call("record", summary="Fixed double charges", kind="bug_fix", reasoning="Because.", **lists)
    assert [memory["kind"] for memory in reply["memories"]] == ["bug_history", *KIND_OF_FIELD.values()]
    assert {memory["context"] for memory in reply["memories"][1:]} == {"Fixed double charges"}
    assert shop.memory(reply["primary_memory"])["body"] == "Because."


def test_a_claim_anchors_to_the_code_that_it_names_or_else_to_all(shop):
    reply = shop.call(
        "record",
        summary="Payments were reworked",
        symbols=["charge", "Cart.total", "Invoice.total"],
        files=["shop/gateway.py", "tests/test_cart.py"],
        warnings=["charge() is not idempotent", "Cart.total skips returns", "recharge nothing", "see gateway.py"],
    )
    everything = ["Cart.total", "Invoice.total", "charge", "tests/test_cart.py"]
    assert [*map(anchored, reply["memories"])] == [everything, ["charge"], ["Cart.total"], everything, ["charge"]]


@pytest.mark.parametrize(
    ("reference", "candidate"), [("total", "shop/cart.py::Cart.total"), ("chrage", "shop/gateway.py::charge")]
)
def test_a_reference_that_does_not_resolve_loses_nothing(shop, reference, candidate):
    reply = shop.call("record", summary="Mind the rounding", symbols=[reference])
    assert candidate in reply["unresolved"][0]["candidates"]
    memory = shop.memory(reply["primary_memory"])
    assert (memory["anchor_status"], memory["unresolved"]) == ("UNANCHORED", [reference])


def test_recording_works_before_any_index(repo):
    repo.write({"a.py": "def lonely():\n    return 1\n"})
    assert repo.memory(repo.remember("Stays one", "lonely"))["anchor_status"] == "ACTIVE"


def test_saying_it_again_stores_and_verifies_nothing(shop):
    first = shop.remember("Never retry", "charge", kind="warning")
    shop.replace("shop/gateway.py", "timeout=30", "timeout=60")
    assert shop.remember("never  retry.", "charge", kind="warning") == first
    assert shop.call("memory")["total"] == 1
    assert shop.memory(first)["anchor_status"] == "NEEDS_REVIEW"


def test_the_same_claim_on_other_code_or_with_other_reasons_is_kept(shop):
    ids = {
        shop.remember("Never retry", "charge"),
        shop.remember("Never retry", "refund"),
        shop.remember("Never retry", "charge", reasoning="The bank counts each one."),
    }
    assert len(ids) == 3


def test_saying_it_again_as_more_severe_raises_its_severity(shop):
    first = shop.remember("Never retry", "charge", kind="warning")
    shop.remember("Never retry", "charge", kind="warning", severity="critical")
    assert shop.memory(first)["severity"] == "critical"


@pytest.mark.parametrize(
    ("second", "relation"),
    [
        ("Never retry a failed charge 3 times", "contradiction"),
        ("Always retry a failed charge 5 times", "contradiction"),
        ("Failed charges are retried 3 times", "duplicate"),
        ("The receipt must not be logged", None),
    ],
)
def test_near_duplicates_and_contradictions_are_stored_and_pointed_out(shop, second, relation):
    shop.remember("Always retry a failed charge 3 times", "charge")
    reply = shop.call("record", summary=second, symbols=["charge"])
    assert [overlap["relation"] for overlap in reply["overlaps"]] == ([relation] if relation else [])
    assert shop.call("memory")["total"] == 2


@pytest.mark.parametrize(
    "test", ["test_empty_cart_is_free", "tests/test_cart.py::test_empty_cart_is_free", "see `test_empty_cart_is_free`."]
)
def test_a_test_guards_the_rules_of_its_event(shop, test):
    reply = shop.call("record", summary="Totals", symbols=["Cart.total"], invariants=["Empty is free"], tests=[test])
    _, rule, evidence = reply["memories"]
    assert anchored(evidence) == ["test_empty_cart_is_free"]
    links = shop.memory(rule["id"])["links"]
    assert [link["memory_id"] for link in links if link["kind"] == "GUARDED_BY"] == [evidence["id"]]


def test_a_rule_impacts_its_callers(shop):
    links = shop.memory(shop.remember("Never retry", "charge", kind="invariant"))["links"]
    assert [(link["kind"], link["symbol"]) for link in links] == [("IMPACTS", "Cart.checkout")]


def test_a_causal_cycle_or_an_unknown_cause_changes_nothing(shop):
    cause = shop.remember("The cause")
    effect = shop.remember("The effect", caused_by=[cause])
    with pytest.raises(IcnError, match="cycle"):
        shop.remember("The cause", caused_by=[effect], warnings=["Something new"])
    with pytest.raises(IcnError, match="No memory has the id"):
        shop.remember("Another", caused_by=["nosuchid"])
    assert shop.call("memory")["total"] == 2


def test_a_document_keeps_its_markdown_and_a_long_summary_its_end(shop):
    markdown = "# Plan\n\n    code\n"
    assert shop.memory(shop.remember("Plan", kind="design_doc", reasoning=markdown))["body"] == markdown
    assert "the end" in shop.memory(shop.remember("word " * 100 + "the end", reasoning="Why."))["body"]


def test_an_empty_summary_is_refused(shop):
    with pytest.raises(IcnError, match="summary is empty"):
        shop.remember("  \n")


def test_secrets_reach_no_file(shop, data_home):
    token = "ghp_" + "a1B2" * 9
    shop.write({"shop/keys.py": f"KEY = '{token}'\ndef key(other='{token}'):\n    return '{token}'\n"})
    memory_id = shop.remember(
        f"The key is {token}",
        "key",
        token,
        reasoning=token,
        warnings=[token],
        contracts_with=[{"repo": f"https://x:{token}@example.com/a", "entity": token}],
    )
    shop.call("memory", action="verify", memory_id=memory_id, reason=token)
    shop.call("memory", action="correct", memory_id=memory_id, body=f"Still {token}")
    shop.call("investigate", query=f"why {token}")
    assert shop.memory(memory_id)["title"] == "Still [REDACTED:github_token]"
    files = [path for path in data_home.rglob("*") if path.is_file()]
    assert not [path for path in files if token[4:].lower().encode() in path.read_bytes().lower()]


def test_code_that_cannot_be_read_costs_no_memory(shop, tmp_path):
    shop.write({"dump.sql": "-- a row\n" * 300_000})
    reply = shop.call("record", summary="Never edit the dump", symbols=["charge"], files=["dump.sql"])
    assert [anchor["symbol"] for anchor in reply["memories"][0]["anchors"]] == ["charge"]
    assert [miss["reference"] for miss in reply["unresolved"]] == ["dump.sql"]

    shop.root.rename(tmp_path / "elsewhere")
    reply = shop.call("record", summary="Refunds are final", symbols=["refund"])
    assert (reply["memories"][0]["anchor_status"], len(reply["unresolved"])) == ("UNANCHORED", 1)
