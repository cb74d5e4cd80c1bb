"""A rule file that names what the repository once had. No test here records or harvests a memory."""

import os

import pytest
from click.testing import CliRunner

from icn.cli.check import command as check
from support.agent import Agent

FILES = {
    "src/billing.py": "def charge_card(order):\n    return order\n",
    "src/old/notes.py": "def greet():\n    return 1\n",
    "package.json": '{"scripts": {"lint:all": "eslint .", "test": "jest"}}',
    "Makefile": "build:\n\ttrue\n\nrelease: build\n\ttrue\n",
}
LOSSES = {
    "src/billing.py": ("Money is in `src/billing.py`.", {"src/billing.py": None}),
    "src/old/": ("See [the notes](src/old/).", {"src/old/notes.py": None}),
    "charge_card": ("Go through `charge_card()`.", {"src/billing.py": "# Was charge_card.\ndef pay(order): ...\n"}),
    "lint:all": ("```sh\nnpm run lint:all\n```", {"package.json": '{"scripts": {"test": "jest"}}'}),
    "release": ("Run `make build release`.", {"Makefile": "build:\n\ttrue\n"}),
}


def found(repo):
    problems = repo.call("investigate", action="change")["problems"]
    return [it["detail"] for it in problems if it["kind"] == "stale_instruction"]


@pytest.mark.parametrize("name", LOSSES)
def test_what_is_gone_is_named_before_and_after_the_commit_until_it_is_back(repo, name):
    text, loss = LOSSES[name]
    repo.write(FILES | {"AGENTS.md": text}).commit()
    assert found(repo) == []
    (detail,) = found(repo.write(loss))
    assert detail.startswith("AGENTS.md:") and f"`{name}`" in detail
    repo.commit()
    assert found(repo) == [detail]
    assert found(repo.write(FILES)) == []


@pytest.mark.parametrize("name", ["src/billing.py", "src/old/"])
def test_a_path_that_left_long_ago_is_known_from_the_commit_that_named_it(repo, monkeypatch, name):
    monkeypatch.setattr("icn.recall.instructions.past._MOST_COMMITS", 1)
    text, loss = LOSSES[name]
    repo.write(FILES | {"AGENTS.md": f"{text} Not in `../other/a.py` or `src/never.py`."}).commit()
    repo.write(loss).commit()
    repo.write({"later.py": "x = 1\n"}).commit()
    (detail,) = found(repo)
    assert f"`{name}`" in detail


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege")
def test_of_a_file_and_a_link_to_it_the_file_is_named(repo):
    text, loss = LOSSES["src/billing.py"]
    repo.write(FILES | {"CLAUDE.md": text})
    (repo.root / "AGENTS.md").symlink_to("CLAUDE.md")
    repo.commit()
    (detail,) = found(repo.write(loss))
    assert detail.startswith("CLAUDE.md:1 ")


def test_the_briefing_and_the_check_say_it_and_where_the_file_went(repo):
    repo.write(FILES | {".cursor/rules/a.mdc": "---\nglobs: *.py\n---\nKeep `src/old/notes.py` short."}).commit()
    repo.git("mv", "src/old/notes.py", "src/notes.py")
    repo.commit()
    said = ".cursor/rules/a.mdc:4 names the path `src/old/notes.py`, which is gone (it may now be src/notes.py)"
    assert said in Agent(repo).send("SessionStart")
    assert said in repo.call("workspace")["briefing"]["problems"][0]["detail"]
    assert said in CliRunner().invoke(check, ["--root", str(repo.root)]).output


@pytest.mark.parametrize(
    ("text", "change"),
    [
        ("Add `src/my_feature.py`, call `do_thing()`, run `make docs` and `npm run e2e`.", {}),
        ("`src/billing.py` was removed.", {"src/billing.py": None}),
        ("Set your keys in `src/billing.py`.", {"src/billing.py": None, ".gitignore": "billing.py"}),
        ("Go through `charge_card`.", {"src/billing.py": "from bank import charge_card\n"}),
        ("Use the gateway, not `src/billing.py`.", {"src/billing.py": None}),
        ("The server answers at `/src/old` and `/notes.py`.", {"src/old/notes.py": None}),
        ("It is async now (changed from `charge_card()`).", {"src/billing.py": None}),
        ("Give it hooks, e.g. `greet`.", {"src/old/notes.py": None}),
        ("See https://example.com/src/billing.py", {"src/billing.py": None}),
    ],
    ids=[
        "never there",
        "known to be gone",
        "now ignored",
        "now a library's",
        "ruled out",
        "a route",
        "history",
        "an example",
        "an address",
    ],
)
def test_it_is_silent(repo, text, change):
    repo.write(FILES | {"AGENTS.md": text}).commit()
    repo.write(change).commit()
    assert found(repo) == []


@pytest.mark.parametrize(
    "command", [("sparse-checkout", "set", "--no-cone", "/AGENTS.md"), ("rm", "-r", "--cached", ".")]
)
def test_what_is_only_off_the_disk_or_out_of_the_index_is_not_gone(repo, command):
    repo.write(FILES | {"AGENTS.md": "\n\n".join(text for text, _ in LOSSES.values())}).commit()
    repo.git(*command)
    assert found(repo) == []
