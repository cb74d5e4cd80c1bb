"""`[languages]` in `.icn.toml` holds wherever a checkout's files are read, and in no other checkout."""

import pytest

from icn.code.index import updating
from icn.errors import IcnError
from support.agent import Agent
from support.repos import Repo

SETTING = {".icn.toml": '[languages]\n".Rule" = "Python"\n'}
CODE = {"fare.rule": "def fare(km):\n    return km * 2\n\n\ndef quote():\n    return fare(1)\n"}


def callers(repo):
    return [it["symbol"] for it in repo.call("investigate", action="symbol", symbol="fare")["callers"]]


def symbols(repo):
    return repo.call("workspace", action="status")["index"]["symbols"]


def test_it_holds_in_workers_and_only_for_its_own_checkout(repo, tmp_path, monkeypatch):
    monkeypatch.setattr(updating, "_POOL_FROM_FILES", 1)
    other = Repo.create(tmp_path / "other").write(CODE)
    repo.write(CODE | SETTING).commit()
    assert callers(repo) == ["quote"]
    assert (symbols(other), symbols(repo)) == (0, 2)


def test_a_change_of_the_setting_reaches_files_that_did_not_change(repo):
    repo.write(CODE).commit()
    lines = repo.call("record", summary="It doubles", files=["fare.rule:1-2"])["primary_memory"]
    assert symbols(repo) == 0
    repo.write(SETTING)
    assert callers(repo) == ["quote"]
    assert repo.memory(lines)["anchor_status"] == "ACTIVE"
    repo.write({".icn.toml": ""})
    assert symbols(repo) == 0


def test_a_hook_tells_a_reformat_from_a_change(repo):
    repo.write(CODE | SETTING).commit()
    rule, agent = repo.remember("It doubles", "fare", kind="invariant"), Agent(repo)
    assert agent.edit("fare.rule", "km * 2", "km*2  # twice") == ""
    assert repo.memory(rule)["anchor_status"] == "ACTIVE"
    assert rule in agent.edit("fare.rule", "km*2", "km*3")


@pytest.mark.parametrize(
    ("setting", "error"),
    [
        ('[languages]\n".x" = "pyhton"', "'pyhton'. Use one of: astro, bash"),
        ('[languages]\n".x" = 3', "languages must be a table"),
        ('[languages]\n"src/x" = "php"', "languages must be a table"),
        ('languages = ["php"]', "languages must be a table"),
    ],
)
def test_a_bad_value_is_named(repo, setting, error):
    repo.write({".icn.toml": setting})
    with pytest.raises(IcnError, match=error):
        repo.call("workspace")
