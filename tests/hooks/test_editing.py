import pytest

from support.agent import Agent

PATCH = "*** Begin Patch\n*** Update File: billing.py\n@@ def {}(order):\n-{}\n+    pass\n*** End Patch"
CHARGE = PATCH.format("charge", "    return send(order, retries=0)")
REFUND = PATCH.format("refund", "    return send(order.negated())")


def test_an_edit_names_what_it_made_stale_once_and_again_after_verifying(shop, agent, rule):
    assert agent.edit("billing.py", "negated", "reversed") == ""
    assert agent.edit("billing.py", "retries=0)", "retries=0)  # on purpose") == ""

    told = agent.edit("billing.py", "retries=0", "retries=1")
    assert rule in told and "NEEDS_REVIEW" in told and 'action="verify"' in told
    assert agent.edit("billing.py", "retries=1", "retries=2") == ""

    shop.call("memory", action="verify", memory_id=rule, reason="Still so")
    assert rule in agent.edit("billing.py", "retries=2", "retries=3")


def test_the_verdict_of_a_hook_outlasts_undoing_the_edit(shop, agent, rule):
    agent.edit("billing.py", "retries=0", "retries=1")
    shop.replace("billing.py", "retries=1", "retries=0")
    assert shop.memory(rule)["anchor_status"] == "NEEDS_REVIEW"


@pytest.mark.parametrize("command", ["sed -i s/0/1/ billing.py", "python rewrite.py"])
def test_an_edit_through_the_shell_counts(shop, agent, rule, command):
    assert rule in agent.shell(command, lambda: shop.replace("billing.py", "0", "1"))


def test_a_patch_counts_from_a_subfolder(shop, rule):
    shop.write({"sub/x": ""}).replace("billing.py", "0", "1")
    patch = {"command": CHARGE.replace("billing", "../billing")}
    assert rule in Agent(shop, cwd=str(shop.root / "sub")).send(
        "PostToolUse", tool_name="apply_patch", tool_input=patch
    )


def test_deleting_the_file_counts_and_switching_branch_does_not(shop, agent, rule):
    shop.git("switch", "-qc", "other")
    shop.replace("billing.py", "0", "1").commit()
    shop.git("switch", "-q", "main")

    assert agent.shell("git switch other", lambda: shop.git("switch", "-q", "other")) == ""
    shop.git("switch", "-q", "main")
    assert "ORPHANED" in agent.shell("rm billing.py", lambda: shop.write({"billing.py": None}))


def test_repeating_a_rolled_back_edit_is_pointed_out(shop, agent):
    old = "    return send(order, retries=0)"
    new = "    for attempt in range(3):\n        receipt = send(order, attempt=attempt)\n    return receipt"
    shop.call("agit", action="commit", message="Before retrying")
    shop.replace("billing.py", old, new)
    shop.call("agit", action="restore", paths=["billing.py"], reason="Retrying charged twice")

    told = agent.edit("billing.py", old, new)
    assert "repeats_failed_attempt" in told and told.count("Retrying charged twice") == 1


@pytest.fixture
def guarded(shop):
    shop.write({".icn.toml": "guard = true\n"})
    return shop.remember("Never retry a charge", "charge", kind="invariant", severity="critical")


def test_guard_refuses_once_and_only_an_edit_that_touches_the_rule(agent, guarded):
    assert agent.edit("billing.py", "negated", "reversed") == ""
    refusal = agent.edit("billing.py", "retries=0", "retries=1")
    assert refusal.startswith("DENIED") and guarded in refusal
    assert "NEEDS_REVIEW" in agent.edit("billing.py", "retries=0", "retries=1")


def test_guard_follows_patches_writes_and_the_shell(shop, guarded):
    def refused(tool, **arguments):
        return Agent(shop, str(arguments)).before(tool, **arguments).startswith("DENIED")

    assert refused("apply_patch", command=CHARGE) and not refused("apply_patch", command=REFUND)
    assert refused("Write", file_path="billing.py", content=shop.read("billing.py").replace("0", "1"))
    assert not refused("Write", file_path="billing.py", content=shop.read("billing.py") + "x = 1\n")
    assert refused("Bash", command="sed -i s/0/1/ billing.py")


def test_guard_lets_through_an_agent_that_was_shown_the_rule(shop, agent, guarded):
    agent.read("billing.py")
    assert agent.before("apply_patch", command=CHARGE) == ""

    other = Agent(shop, "other")
    reply = [{"type": "text", "text": shop.text("memory", action="get", memory_id=guarded)}]
    other.send("PostToolUse", tool_name="mcp__icn__memory", tool_response=reply)
    assert other.before("apply_patch", command=CHARGE) == ""


def test_nothing_is_refused_without_guard(shop, agent, guarded):
    shop.write({".icn.toml": "guard = false\n"})
    assert agent.before("apply_patch", command=CHARGE) == ""


MOVED = "def charge(order):\n    return send(order, retries=0)\n"


def test_a_rule_follows_a_cut_and_its_later_paste(shop, rule, agent):
    assert "ORPHANED" in agent.edit("billing.py", MOVED, "")
    assert agent.edit("notes.py", "def greet", f"{MOVED}\n\ndef greet") == ""
    told = agent.edit("notes.py", "retries=0", "retries=3")
    assert rule in told and "NEEDS_REVIEW" in told and "notes.py" in told


@pytest.mark.parametrize("cut_was_seen", [False, True])
def test_a_rule_is_told_at_its_new_place_though_no_hook_saw_it_arrive(shop, rule, agent, cut_was_seen):
    (agent.edit if cut_was_seen else shop.replace)("billing.py", MOVED, "")
    shop.write({"pay.py": MOVED})
    told = Agent(shop, "later").read("pay.py")
    assert rule in told and "ACTIVE" in told and "pay.py:1" in told
