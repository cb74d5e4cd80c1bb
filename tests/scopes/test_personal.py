import pytest
from click.testing import CliRunner

from icn.cli.check import command as check
from icn.cli.share import command as share
from icn.errors import IcnError
from icn.exchange import exporting
from support.agent import Agent
from support.repos import HUMAN, Repo

HABIT = "Answer in British spelling"


@pytest.fixture
def habit(site):
    return site.call("record", HUMAN, summary=HABIT, applies_to=["user"])["primary_memory"]


@pytest.fixture
def other(tmp_path):
    return Repo.create(tmp_path / "other").write({"main.py": "x = 1\n"})


def run_share(*arguments):
    return CliRunner().invoke(share, [*map(str, arguments)], catch_exceptions=False).output


def test_it_is_briefed_found_and_changed_from_any_repository(habit, other):
    assert HABIT in other.text("workspace") and HABIT in Agent(other).send("SessionStart")
    assert HABIT in other.text("investigate", query="which spelling, British?")
    assert not other.call("investigate", query="British spelling")["weak_match"]
    assert [memory["id"] for memory in other.call("memory")["memories"]] == [habit]
    other.call("memory", HUMAN, action="correct", memory_id=habit, body="Answer in Welsh")
    assert other.memory(habit)["title"] == "Answer in Welsh"
    other.call("memory", HUMAN, action="resolve", memory_id=f"{habit},{other.remember('A note')}")
    assert "Welsh" not in other.text("workspace")


def test_it_never_enters_the_shared_folder_or_an_export(site, habit):
    run_share("--always", "--root", site.root)
    site.remember("Use tabs", "draw_page", applies_to=["user"])
    run_share("--all", "--root", site.root)
    assert not (site.root / ".icn").exists()
    with site.session() as call:
        assert HABIT.encode() not in exporting.export(call.open(), ".json")


def test_it_syncs_both_ways_through_a_folder(site, habit, tmp_path, monkeypatch, data_home):
    dotfiles = tmp_path / "dotfiles"
    assert "Wrote 1 personal memory" in run_share("--personal", dotfiles)
    monkeypatch.setenv("INFINITE_CODE_HOME", str(tmp_path / "laptop"))
    assert "Took in 1 personal memory" in run_share("--personal", dotfiles)
    assert site.memory(habit)["authority"] == "human"
    site.call("memory", HUMAN, action="resolve", memory_id=habit)
    run_share("--personal", dotfiles)
    monkeypatch.setenv("INFINITE_CODE_HOME", str(data_home))
    assert "Wrote 0" in run_share("--personal", dotfiles) and site.memory(habit)["status"] == "RESOLVED"


def test_an_agent_cannot_make_a_humans_public_but_the_human_can_erase_it(site, habit):
    with pytest.raises(IcnError, match="alone decides"):
        site.call("memory", action="reanchor", memory_id=habit, applies_to=["repo"])
    site.call("workspace", HUMAN, action="purge", memory_id=habit, confirm=True)
    assert site.call("memory")["total"] == 0


def test_reanchor_moves_a_memory_between_the_stores(site, other):
    memory_id = site.remember(HABIT, "draw_page")
    for scope in ("user", "repo", "user"):
        assert (
            site.call("memory", action="reanchor", memory_id=memory_id, applies_to=[scope])["memory"]["anchors"] == []
        )
        assert HABIT in site.text("workspace") and site.call("memory")["total"] == 1
        assert (HABIT in other.text("workspace")) is (scope == "user")


def test_with_a_pattern_it_comes_with_the_files_that_match(site, habit):
    tabs = site.remember("Indent with tabs", kind="convention", applies_to=["user", "render/"])
    site.write({path: site.read(path) + "LIMIT = 1\n" for path in ("render/page.py", "internal/json/codec.py")})
    search = site.call("investigate", query="draw_page")
    for asked in (
        {"query": "draw_page"},
        {"action": "expand", "investigation_id": search["investigation_id"]},
        {"action": "symbol", "symbol": "draw_page"},
        {"action": "why", "symbol": "draw_page"},
        {"action": "change"},
    ):
        text = site.text("investigate", **asked)
        assert text.count(tabs) == 1 and habit not in text and tabs in site.text("investigate", format="json", **asked)
    assert not any(tabs in site.text("investigate", action=it, symbol="encode") for it in ("symbol", "why"))
    assert tabs not in CliRunner().invoke(check, ["--root", str(site.root)], catch_exceptions=False).output
