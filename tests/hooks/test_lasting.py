"""What a prompt means for good is recorded, or the agent is asked to record it."""

import pytest

from icn.hooks.lasting import ASK
from support.agent import Agent
from support.exchange import by_title


@pytest.mark.parametrize("start", ["remember: ", "  Remember:\n"])
def test_remember_is_recorded_as_it_stands_for_every_briefing(shop, agent, start):
    text = 'Deploy only from `main`, "never" on Fridays'
    told = agent.send("UserPromptSubmit", prompt=start + text)
    memory = by_title(shop)[text]
    assert (memory["applies_to"], memory["authority"]) == (["repo"], "human")
    assert f"ICN recorded this as [{memory['id']}]" in told and "Fridays" not in told
    assert text in Agent(shop, "next").send("SessionStart")


def test_it_is_kept_though_the_search_for_memories_fails(shop, agent, monkeypatch):
    monkeypatch.setattr("icn.hooks.prompt.recall_for_prompt", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        agent.send("UserPromptSubmit", prompt="remember: Deploy only from main")
    assert list(by_title(shop)) == ["Deploy only from main"]


def test_saying_it_twice_keeps_one(shop, agent):
    for _ in range(2):
        agent.send("UserPromptSubmit", prompt="remember: Deploy only from main")
    assert len(shop.call("memory", action="list")["memories"]) == 1


@pytest.mark.parametrize("prompt", ["From now on use tabs", "Fix it, and never touch that file again."])
def test_for_another_lasting_instruction_the_agent_is_asked(shop, agent, prompt):
    assert agent.send("UserPromptSubmit", prompt=prompt) == ASK
    assert by_title(shop) == {}


@pytest.mark.parametrize(
    "prompt", ["remember:", "Run the tests again", "Do you remember why?", 'Translate "from now on"', "It never ends"]
)
def test_other_prompts_get_nothing(shop, agent, prompt):
    assert agent.send("UserPromptSubmit", prompt=prompt) == ""
    assert by_title(shop) == {}
