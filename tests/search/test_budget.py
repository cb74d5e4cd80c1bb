import re

import pytest

from support.repos import Repo
from support.searching import recalled, rule

CALLERS, MEMORIES = 3000, 200


@pytest.fixture(scope="module")
def crowded(tmp_path_factory):
    """`hub`, with 3,000 callers and 200 memories, edited since they were recorded."""
    folder = tmp_path_factory.mktemp("crowded")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("INFINITE_CODE_HOME", str(folder / "data"))
        repo = Repo.create(folder / "project").write({"hub.py": "def hub(value):\n    return value + 1\n"})
        for number in range(CALLERS // 100):
            path, prefix = (f"tests/test_{number}.py", "test") if number % 2 else (f"users_{number}.py", "user")
            functions = "".join(f"def {prefix}_{number}_{n}():\n    return hub({n})\n" for n in range(100))
            repo.write({path: f"from hub import hub\n{functions}"})
        repo.commit()
        for field in ("invariants", "warnings", "failed_attempts", "decisions"):
            claims = [f"Claim {n} of the {field}: {'so it goes ' * 15}" for n in range(MEMORIES // 4 - 1)]
            repo.memory_id = repo.remember(f"About the {field}", "hub", **{field: claims})
        repo.replace("hub.py", "+ 1", "+ 2")
    return repo, folder / "data"


@pytest.fixture
def hub(crowded, monkeypatch):
    repo, data = crowded
    monkeypatch.setenv("INFINITE_CODE_HOME", str(data))
    return repo


@pytest.mark.parametrize("budget", [200, 1000, 9000])
@pytest.mark.parametrize("action", ["search", "expand", "symbol", "why", "verify", "change", "history"])
def test_every_action_keeps_its_budget_and_says_what_it_left_out(hub, action, budget):
    earlier = hub.call("investigate", query="hub")["investigation_id"]
    arguments = {"action": action, "symbol": "hub", "budget": budget, "investigation_id": earlier}
    text = hub.text("investigate", **arguments)
    assert len(text) <= 4 * budget
    assert action == "history" or re.search(r"^Left out: \d", text, re.M)
    assert len(hub.text("investigate", format="json", **arguments)) < 400_000


@pytest.mark.parametrize("tool, action", [("memory", "list"), ("memory", "review"), ("workspace", "open")])
def test_the_other_tools_are_bounded_too(hub, tool, action):
    text = hub.text(tool, action=action)
    assert len(text) <= 4 * (1200 if tool == "workspace" else 9000)
    assert re.search(r"Left out: \d|\d more", text)


def test_one_memory_of_the_crowd_is_bounded(hub):
    text = hub.text("memory", action="get", memory_id=hub.memory_id)
    assert len(text) <= 36_000


def test_what_is_shown_and_what_is_left_out_add_up(hub):
    reply = hub.call("investigate", action="symbol", symbol="hub")
    assert len(reply["callers"]) + reply["left_out"]["callers"] == reply["total_callers"] == CALLERS
    assert len(reply["memories"]) + reply["left_out"]["memories"] == MEMORIES
    left_out = hub.call("investigate", query="hub")["left_out"]
    assert len(set(recalled(hub, "hub"))) + left_out["memories"] == MEMORIES


def test_the_budget_is_a_ceiling_and_not_a_target(hub):
    assert len(hub.text("investigate", query="hub")) < 4 * 2000


@pytest.mark.parametrize("asked", ["charge", "Cart.checkout"])
def test_a_critical_rule_is_the_last_thing_cut(shop, asked):
    shop.remember("Many", asked, warnings=[f"Warning {n} about {asked}: {'take care ' * 9}" for n in range(30)])
    critical = rule(shop, "Money moves once", "charge", severity="critical")
    for budget in range(100, 500, 57):
        for arguments in ({"query": asked}, {"action": "symbol", "symbol": asked}):
            text = shop.text("investigate", budget=budget, **arguments)
            assert len(text) <= 4 * budget and f"[{critical}] critical invariant" in text


def test_a_critical_rule_on_a_callee_outlasts_those_on_callers_and_the_cut_ones_are_named(shop):
    shop.write({"shop/api.py": "from shop.cart import Cart\n\n\ndef buy():\n    return Cart().checkout([])\n"})
    on_callee = rule(shop, "Money moves once", "charge", severity="critical")
    claims = [f"Secret number {n} stays here: {'really ' * 20}" for n in range(6)]
    on_caller = [m["id"] for m in shop.call("record", summary="API", symbols=["buy"], security=claims)["memories"][1:]]
    text = shop.text("investigate", query="Cart.checkout", budget=220)
    assert "Money moves once" in text and on_callee in text
    assert re.search(r"Left out: .*\d critical rules", text)
    assert all(memory_id in text for memory_id in on_caller)


def test_the_json_holds_what_the_text_holds(shop):
    shop.remember("Many", "charge", warnings=[f"Warning {n}: {'take care ' * 9}" for n in range(8)])
    for budget in (100, 200, 9000):
        arguments = {"query": "charge amount", "budget": budget, "find_problems": False}
        capsules = shop.call("investigate", **arguments)["capsules"]
        text = shop.text("investigate", **arguments)
        assert len({m["id"] for capsule in capsules for m in capsule["memories"]}) == text.count("\n  - [")
        assert len(capsules) == len(re.findall(r"^\S+\.py:\d", text, re.M))
