"""The prompt hook speaks only for a clear match, and asks for more the more memories there are."""

import pytest

from icn.hooks import prompt
from support.agent import Agent


def told(repo, text):
    return Agent(repo, text).send("UserPromptSubmit", prompt=text)


def test_a_long_prompt_that_has_a_title_in_it_brings_the_memory(shop, rule):
    rest = "Rename the widgets, repaint the sidebar, translate the footer, upgrade the bundler and tag a release."
    assert rule in told(shop, f"{rest}\nThen retry a charge if the gateway times out.")


def test_a_match_that_is_clear_among_few_may_be_chance_in_a_crowd(shop, rule, monkeypatch):
    partial = "Make the gateway retry uploads"
    assert rule in told(shop, partial)
    monkeypatch.setattr(prompt, "_CROWDED", 2)
    assert told(shop, f"{partial} soon") == ""
    assert rule in told(shop, "Can we retry a charge at the gateway?")


def test_retired_memories_make_no_crowd(shop, rule, monkeypatch):
    monkeypatch.setattr(prompt, "_CROWDED", 20)
    for number in range(20):
        shop.call("memory", action="resolve", memory_id=shop.remember(f"Widget {number} flickers"))
    assert rule in told(shop, "Make the gateway retry uploads")


def test_in_a_crowd_a_memory_must_stand_out_from_those_on_the_same_subject(shop, rule, monkeypatch):
    monkeypatch.setattr(prompt, "_CROWDED", 2)
    monkeypatch.setattr(prompt, "_RUNNER_UP", 3)
    question = "Speed up the nightly ledger export"
    assert shop.remember("The nightly ledger export skips refunds") in told(shop, question)
    for ending in ("runs on Mondays", "writes Parquet"):
        shop.remember(f"The nightly ledger export {ending}")
    assert told(shop, f"{question} please") == ""
    assert "Parquet" in told(shop, "Why the nightly ledger export writes Parquet")


@pytest.mark.parametrize("text", ["Listen on `::1` too", "Drop the `std::` prefix"])
def test_a_stray_separator_names_no_file(shop, text):
    memory_id = shop.remember("Greetings are lower case", files=["notes.py"], kind="invariant")
    assert told(shop, text) == ""
    assert memory_id in told(shop, "Tidy notes.py")
