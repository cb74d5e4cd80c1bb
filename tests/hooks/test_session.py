import os
import subprocess
import sys

from icn.hooks import session_state
from icn.hooks.message import FRAME, MOST_CHARACTERS
from support.agent import Agent
from support.repos import Repo


def test_sessions_and_subagents_start_with_a_bounded_briefing(shop, agent, rule):
    shop.remember("Summary", "refund", decisions=[f"Decision {letter} " + "long " * 60 for letter in "abcdefghij"])
    told = agent.send("SessionStart", source="startup")

    assert told.startswith(FRAME) and rule in told and len(told) <= MOST_CHARACTERS
    assert rule in Agent(shop, agent_id="helper").send("SubagentStart")
    assert rule in agent.read("billing.py")


def test_a_new_repository_is_offered_a_harvest_and_is_not_indexed(agent, data_home):
    assert "icn harvest" in agent.send("SessionStart")
    assert not list(data_home.glob("cache/repos/**/*.db"))


def test_a_folder_that_is_no_project_is_left_alone(tmp_path, data_home):
    assert Agent(Repo(tmp_path)).send("SessionStart") == ""
    assert not data_home.exists()


def test_a_fresh_clone_on_another_machine_starts_with_the_teams_knowledge(shop, rule, tmp_path, monkeypatch):
    subprocess.run([sys.executable, "-m", "icn", "share", "--all"], cwd=shop.root, check=True, capture_output=True)
    shop.commit()
    monkeypatch.setenv("INFINITE_CODE_HOME", str(tmp_path / "elsewhere"))
    agent = Agent(shop.clone(tmp_path / "clone"))

    assert rule in agent.send("SessionStart")
    assert "ACTIVE, imported from .icn/" in agent.read("billing.py")


def test_one_reminder_after_real_edits(agent):
    agent.send("SessionStart")
    agent.shell("pytest")
    assert agent.send("Stop") == ""

    agent.edit("notes.py", "hello", "bye")
    assert agent.send("Stop", stop_hook_active=True) == ""
    assert "record" in agent.send("Stop")
    assert agent.send("Stop") == ""


def test_a_scripts_edit_earns_the_reminder_and_a_record_spares_it(shop, agent):
    other = Agent(shop, "other")
    for each in (agent, other):
        each.send("SessionStart")
    for each in (agent, other):
        each.shell("python rewrite.py", lambda: shop.write({"new.py": "x = 1\n"}))

    assert "record" in other.send("Stop")
    shop.remember("x is one")
    assert agent.send("Stop") == ""


def test_the_next_session_hears_where_this_one_ended(shop, agent):
    agent.send("SessionStart")
    agent.edit("billing.py", "negated", "reversed")
    assert agent.send("SessionEnd") == ""

    assert "on main, changed: billing.py::refund\n" in Agent(shop, "next").send("SessionStart")


def test_session_state_is_bounded_and_holds_no_text(shop, rule, data_home, monkeypatch):
    monkeypatch.setattr(session_state, "KEEP_SESSIONS", 3)
    folder = data_home / "cache/sessions"
    Agent(shop, "old").read("billing.py")
    os.utime(folder / "old", (0, 0))
    Agent(shop, "../../new").read("billing.py")
    assert len(list(folder.iterdir())) == 1

    for number in range(5):
        Agent(shop, f"s{number}").read("billing.py")
    assert len(list(folder.iterdir())) == 3
    assert {path.stat().st_size for path in folder.glob("*/*")} == {0}
