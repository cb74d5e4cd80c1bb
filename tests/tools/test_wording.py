"""One state has one wording and one next step, wherever it is told."""

import pytest

from icn.exchange.for_others import as_agents
from icn.recall import wording
from icn.tools.session import Caller
from support.agent import Agent
from support.server import run_icn

GATEWAY = "shop/gateway.py"


def under(text, heading):
    """The entries below a heading."""
    lines = text.partition(f"{heading}:\n")[2].splitlines()
    return "\n".join(lines[: next((at for at, line in enumerate(lines) if not line.startswith(("- ", "  "))), None)])


@pytest.fixture
def rules(shop):
    """One on `charge`, and one that depends on it."""
    return [shop.remember(f"Never retry {name}", name, kind="invariant") for name in ("charge", "Cart.checkout")]


def test_a_changed_anchor_and_a_changed_dependency_read_the_same_everywhere(shop, rules):
    hook = Agent(shop).edit(GATEWAY, "timeout=30", "timeout=5")
    replies = [shop.text("investigate", action=action) for action in ("change", "verify")]
    gate = run_icn("check", "--fail-on", "high", cwd=shop.root).stdout
    for text in (hook, *replies, gate):
        for rule, heading in zip(rules, (wording.UNVERIFIED, wording.DEPENDENT), strict=True):
            assert [it for it in rules if it in under(text, heading)] == [rule]
    assert all(wording.SETTLE in text for text in (hook, *replies, shop.text("memory", action="review")))
    assert "If a memory still holds, `icn memory verify`" in gate


def test_a_search_says_once_what_a_flag_means(shop, rules):
    assert wording.LEAD not in shop.text("investigate", query="charge")
    shop.replace(GATEWAY, "timeout=30", "timeout=5")
    text = shop.text("investigate", query="charge")
    assert text.count(wording.LEAD) == 1 and "stale_knowledge" not in text


def test_the_briefing_does_not_call_left_out_what_it_shows(shop):
    for claim in ("Never retry", "Amounts are cents", "Keep the receipt", "Log no card", "One per order"):
        shop.remember(claim, "charge", kind="invariant")
    shop.replace(GATEWAY, "timeout=30", "timeout=5")
    text = shop.text("workspace")
    assert text.count("NEEDS_REVIEW") == 5 and "Unverified: 5." in text and "Left out" not in text


def test_nothing_asks_to_verify_what_is_gone(shop):
    shop.remember("Refunds need a reason", "refund", kind="invariant")
    source = shop.read(GATEWAY)
    told = Agent(shop).edit(GATEWAY, source[source.index("def refund") :], "")
    replies = [shop.text("investigate", action=action) for action in ("change", "verify")]
    for text in (told, *replies, shop.text("memory", action="review")):
        assert wording.REANCHOR in text and 'action="verify"' not in text


def test_a_hook_keeps_each_memory_under_its_own_heading(shop):
    files = shop.remember("Shop code is typed", applies_to=["shop/"])
    commands = [shop.remember(f"Mind cat, {it}", applies_to=["command:cat", *it]) for it in ([], ["user"])]
    told = Agent(shop).before("Bash", command=f"cat {GATEWAY}")
    assert all(it in under(told, "for this command") for it in commands)
    assert files in under(told, "for files like this one")


def test_a_violated_rule_is_not_called_unverified(shop):
    rule = shop.remember("No floats", kind="invariant", forbid="float($$$)", applies_to=["shop/"])
    shop.replace(GATEWAY, "amount=amount", "amount=float(amount)")
    for text in (shop.text("investigate", action="change"), run_icn("check", cwd=shop.root).stdout):
        assert rule in under(text, wording.VIOLATED) and wording.UNVERIFIED not in text
        assert wording.as_commands(wording.MEND) in wording.as_commands(text)
    assert shop.call("investigate", action="change")["totals"]["unverified"] == 0


def test_a_dependencys_diff_offers_to_verify_no_memory_whose_own_code_changed(shop, rules):
    shop.replace(GATEWAY, "timeout=30", "timeout=5")
    assert f'memory_id="{rules[1]}"' in shop.text("memory", action="review")
    shop.replace("shop/cart.py", "retries=0", "retries=9")
    text = shop.text("memory", action="review")
    assert "NEEDS_REVIEW, and its dependency charge changed" in text and "memory_id=" not in text


def test_a_text_reply_says_that_sharing_failed(shop):
    assert run_icn("share", "--always", cwd=shop.root).returncode == 0
    (shop.root / ".icn").mkdir(exist_ok=True)
    (shop.root / ".icn/events").write_text("in the way")
    assert "Note: Recorded, but not shared" in shop.text("record", summary="Never retry", symbols=["charge"])


def test_verifying_a_violated_rule_says_what_it_tolerates(shop):
    rule = shop.remember("No floats", kind="invariant", forbid="float($$$)")
    shop.replace(GATEWAY, "amount=amount", "amount=float(amount)")
    assert f"Tolerated from now on: 1 match, at {GATEWAY}:2" in shop.text("memory", action="verify", memory_id=rule)


def test_get_says_where_a_changed_dependency_is(shop, rules):
    shop.replace(GATEWAY, "timeout=30", "timeout=5")
    assert f"its dependency {GATEWAY}:1 charge" in shop.text("memory", action="get", memory_id=rules[1])


@pytest.mark.parametrize(("kind", "authority"), [("failed_attempt", "agent"), ("warning", "harvested")])
def test_a_flag_that_review_does_not_queue_has_its_diff_in_get(shop, kind, authority):
    memory_id = shop.call("record", Caller(authority), summary="Slow", kind=kind, symbols=["charge"])["primary_memory"]
    assert shop.memory(memory_id)["changes"] == []
    shop.replace(GATEWAY, "timeout=30", "timeout=5")
    assert "timeout=5" not in shop.text("memory", action="review")
    assert '"get"' in shop.text("investigate", action="change")
    assert "timeout=5" in shop.text("memory", action="get", memory_id=memory_id)
    assert [(it["symbol"], "timeout=5" in it["diff"]) for it in shop.memory(memory_id)["changes"]] == [("charge", True)]


def test_reviews_first_line_counts_a_violation_on_code_that_no_rule_is_anchored_to(shop):
    shop.remember("No floats", kind="invariant", forbid="float($$$)")
    shop.replace(GATEWAY, "amount=amount", "amount=float(amount)")
    assert "to review, and 1 check that does not hold." in shop.text("memory", action="review")


def test_the_block_for_agents_tells_a_changed_dependency_from_changed_code(shop, rules):
    shop.replace(GATEWAY, "timeout=30", "timeout=5")
    with shop.session() as call:
        (block,) = as_agents(call.open(), shop.root / "AGENTS.md", None).values()
    assert b"charge (Unverified: its code" in block and b"checkout (In doubt: code that it depends on" in block


def test_a_key_that_was_found_is_not_said_to_be_in_an_unread_file(shop):
    shop.write({"app.toml": "[limits]\nburst = 4\n", "start.nu": "get burst\n"})
    unread = shop.call("investigate", action="symbol", symbol="app.toml::limits.burst")["unread"]
    assert [it["path"] for it in unread] == ["start.nu"]
