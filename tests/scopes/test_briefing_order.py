import pytest

from icn.tools.session import Caller
from support.agent import Agent
from support.server import run_icn

FLOATS = {"floats.py": "def to_float(cents):\n    return cents / 100\n"}


def test_what_applies_everywhere_or_is_critical_outlasts_what_a_hook_will_bring(site, agent):
    site.remember("Run the tests with tox", applies_to=["repo"])
    site.remember("Keep the index small", "encode", kind="performance", severity="critical")
    site.remember("Nobody placed this one", kind="warning", severity="low")
    site.call("record", Caller("harvested"), summary="Harvested alarm", kind="security")
    many = [f"Claim {number} " + "and so on " * 9 for number in range(20)]
    site.remember("Much", "draw_page", warnings=many, failed_attempts=many)
    briefing = agent.send("SessionStart")
    assert briefing.index("tox") < briefing.index("Nobody placed") < briefing.index("Claim")
    assert "index small" in briefing and "Harvested alarm" not in briefing


def test_a_rule_files_rules_give_their_lines_to_recorded_memories(site):
    rules = ["Always sign each commit.", "Never force-push to a shared branch.", "Do not merge without a review."]
    site.write({"AGENTS.md": "".join(f"- {rule}\n" for rule in rules)})
    assert run_icn("harvest", cwd=site.root).returncode == 0
    decisions = ["Use Postgres", "Hold money in pence", "Dates are UTC", "Flags live in code", "Queues may repeat"]
    for decision in decisions:
        site.remember(decision, kind="decision")
    text = site.text("workspace")
    assert all(decision in text for decision in decisions)
    assert text.count("harvested") == 1 and "Left out: 2 standing instructions" in text


def test_near_copies_take_one_line_and_other_claims_their_own(site):
    copies = ["A retry must never charge twice", "Retries must not charge twice!", "Never charge twice on a retry"]
    others = [
        f"The slow upstream socket {verb} timeout comes from the shared settings file" for verb in ("read", "write")
    ]
    site.remember("Found", "draw_page", invariants=[*copies, *others])
    text = site.text("workspace")
    assert text.count("charge twice") == 1 and "(and 2 near copies)" in text and text.count("timeout") == 2


@pytest.mark.parametrize("is_committed", [False, True])
@pytest.mark.parametrize("ending", ["discarded", "merged", "squashed"])
def test_a_memory_names_its_branch_until_the_work_arrives(site, is_committed, ending):
    site.git("switch", "-qc", "spike")
    site.write(FLOATS).commit() if is_committed else site.write(FLOATS)
    memory_id = site.remember("Money is a float", kind="decision")
    assert "unmerged" not in site.text("workspace")
    site.commit()
    site.git("switch", "-q", "main")
    assert "from unmerged branch spike: Money" in site.text("workspace")
    if ending != "discarded":
        site.git("merge", "--squash" if ending == "squashed" else "--ff", "spike")
        site.commit()
    site.git("branch", "-D", "spike")
    assert ("other_branch" in site.memory(memory_id)) is (ending == "discarded")
    site.write({"floats.py": ""}).commit()
    assert ("other_branch" in site.memory(memory_id)) is (ending == "discarded")


def test_resume_points_stay_with_their_branches(site):
    for branch, path in (("one", "render/chart.py"), ("two", "render/page.py")):
        site.git("switch", "-qc", branch)
        site.remember(f"Halfway through {branch}", kind="checkpoint")
        site.replace(path, "return", "yield")
        Agent(site, branch).send("SessionEnd")
        site.commit()
    site.git("switch", "-q", "one")
    text = site.text("workspace")
    assert "Halfway through one" in text and "draw_chart" in text and "two" not in text.partition("Where we were")[2]
    site.git("switch", "-q", "main")
    assert "Where we were" not in site.text("workspace")


@pytest.mark.parametrize("how", ["record", "verify"])
def test_a_memory_that_is_confirmed_here_no_longer_names_its_branch(site, how):
    site.git("switch", "-qc", "side")
    site.write({"trial.py": "def try_it_out():\n    return 12345\n"}).commit()
    rule = site.remember("Escape every value", "encode", kind="invariant")
    site.git("switch", "-q", "main")
    assert "from unmerged branch side" in site.text("workspace")
    if how == "record":
        assert site.remember("Escape every value", "encode", kind="invariant") == rule
    else:
        site.call("memory", action="verify", memory_id=rule)
    assert "unmerged" not in site.text("workspace")
