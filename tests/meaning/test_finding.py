"""With the model, code and memories are found by questions that share no word with them."""

import pytest

from icn.hooks import prompt
from icn.meaning import enabling, progress
from support.agent import Agent
from support.searching import found, recalled
from support.server import Server

SHRINK = "make a photo smaller"
RULE = "Never retry a failed card payment, or the customer is billed twice"
IN_OTHER_WORDS = "attempt the credit transaction again when it gets declined"


def test_code_is_found_by_meaning_only_while_the_model_is_enabled(project, enabled, ready, data_home):
    ready(project)
    assert found(project, SHRINK)[0] == "thumbnail"
    assert found(project, "how far apart are locations")[0] == "gap"
    assert found(project, "charge")[0] == "charge"

    enabling.disable()
    assert found(project, SHRINK) == []
    assert project.call("workspace")["index"]["vectors"] == "off"
    assert not list(data_home.rglob("vectors-*.db"))


def test_a_stranger_s_question_is_still_a_weak_match(project, enabled, ready):
    project.remember(RULE)
    ready(project)
    reply = project.call("investigate", query="who won the football league in spring")
    assert reply["weak_match"] and not reply["memories"] and not reply["capsules"]
    assert not project.call("investigate", query=SHRINK)["weak_match"]


@pytest.mark.parametrize("scope", ["repo", "user"])
def test_a_memory_is_found_by_meaning_until_it_is_resolved(project, enabled, ready, scope):
    rule = project.remember(RULE, kind="invariant", applies_to=[scope])
    project.remember("Thumbnails are square")
    ready(project)
    assert recalled(project, IN_OTHER_WORDS) == [rule]

    project.call("memory", action="resolve", memory_id=rule, reason="The gateway is idempotent now")
    assert recalled(project, IN_OTHER_WORDS) == []


@pytest.mark.parametrize("scope", ["repo", "user"])
def test_a_memory_that_is_near_in_meaning_is_no_weak_match(repo, enabled, ready, scope):
    rule = repo.remember("Never delete customer invoices, archive them", applies_to=[scope])
    ready(repo)
    reply = repo.call("investigate", query="remove old client bills")
    assert [it["id"] for it in reply["memories"]] == [rule] and not reply["weak_match"]


def test_the_prompt_hook_goes_by_meaning(project, enabled, ready):
    rule = project.remember(RULE, "charge", kind="invariant")
    ready(project)
    assert Agent(project).send("UserPromptSubmit", prompt="Rename the helper and tidy its imports") == ""
    assert rule in Agent(project).send("UserPromptSubmit", prompt="If a credit transaction is declined, charge again")


def test_in_a_crowd_a_memory_that_is_near_in_meaning_need_only_stand_out(project, enabled, ready, monkeypatch):
    monkeypatch.setattr(prompt, "_CROWDED", 2)
    monkeypatch.setattr(prompt, "_CLEAR_IN_A_CROWD", 1)  # out of the reach of words
    rule = project.remember(RULE, "charge", kind="invariant")
    project.remember("Thumbnails are square")
    ready(project)
    assert Agent(project, "a").send("UserPromptSubmit", prompt="Rename the helper and tidy its imports") == ""
    assert rule in Agent(project, "b").send("UserPromptSubmit", prompt="Retry the payment when a card is declined")


def test_a_server_follows_edits(project, enabled, ready):
    with Server(project.root) as server:
        ready(server)
        project.write({"pictures.py": None, "mail.py": 'def notify(user):\n    """Send an email."""\n'})
        ready(server)
        assert found(server, "deliver a message to somebody's inbox")[0] == "notify"
        assert "thumbnail" not in found(server, SHRINK)


def test_answers_do_not_wait_for_vectors(project, enabled, ready):
    ready(project)
    with progress.lock(project.call("workspace")["repo_id"]):  # as a builder that never ends
        project.write({"tax.py": "def round_tax(cents):\n    return round(cents)\n"})
        rule = project.remember("Tax is rounded to whole cents")
        assert project.call("workspace")["index"]["vectors"] == "building"
        assert found(project, "round the tax")[0] == "round_tax"
        assert recalled(project, "round the tax") == [rule]
        assert found(project, SHRINK)[0] == "thumbnail"
    ready(project)


@pytest.mark.parametrize(
    ("claim", "is_duplicate"),
    [
        ("Prices must be kept as whole cents, in integers", True),
        ("Amounts are not stored as integer cents in the archive", False),
        ("Amounts are stored as integer dollars", False),
        ("Charges are logged with the order number", False),
    ],
)
def test_near_duplicates(project, enabled, ready, claim, is_duplicate):
    project.remember("Amounts are stored as integer cents", "charge")
    assert ("near duplicate" in project.text("record", summary=claim, symbols=["charge"])) == is_duplicate
    ready(project)
    assert bool(project.call("memory", action="review")["duplicates"]) == is_duplicate
