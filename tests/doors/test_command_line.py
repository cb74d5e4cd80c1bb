import json
import os

import click
import pytest

from icn.cli.console import run
from support.server import installed, run_icn


def test_a_twin_gives_the_tools_own_reply(shop):
    arguments = ["--symbol", "charge", "--warning", "Ünïcode 支払い", "--failed-attempts", "Retrying", "--json"]
    recorded = json.loads(run_icn("record", "Charging", *arguments, cwd=shop.root / "shop").stdout)
    assert [memory["authority"] for memory in recorded["memories"]] == ["agent"] * 3
    ascii_only = os.environ | {"PYTHONIOENCODING": "ascii"}
    listed = run_icn("memory", "list", "--root", str(shop.root), cwd=shop.root.parent, env=ascii_only)
    assert listed.stdout == shop.text("memory") + "\n"


def test_human_authority_can_be_claimed(shop):
    run_icn("record", "Mine", "--human", cwd=shop.root)
    assert shop.call("memory")["memories"][0]["authority"] == "human"


def test_a_failure_is_one_message_and_exit_1(shop):
    done = run_icn("memory", "get", "nosuchid", cwd=shop.root)
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr.startswith("Error: No memory has the id")


def test_a_bug_is_one_message_too(monkeypatch):
    monkeypatch.setattr("sys.argv", ["icn"])
    with pytest.raises(SystemExit, match=r"failed unexpectedly \(ZeroDivisionError"):
        run(click.Command("faulty", callback=lambda: 1 / 0), "icn")


@pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
def test_at_a_terminal_indexing_shows_progress_and_the_author_is_human(repo):
    import pty
    import subprocess

    def at_terminal(*args):
        ours, theirs = pty.openpty()
        environment = os.environ | {"TERM": "xterm"}
        subprocess.run(
            [installed("icn"), *args], cwd=repo.root, stdin=theirs, stdout=theirs, stderr=theirs, env=environment
        )
        shown = os.read(ours, 65536)
        os.close(ours), os.close(theirs)
        return shown

    repo.write({f"module{number}.py": f"def f{number}():\n    return {number}\n" for number in range(50)})
    assert b"Indexing" in at_terminal("workspace")
    assert b"human" in at_terminal("record", "Mine")


def test_doctor_ends_in_ready(shop):
    done = run_icn("doctor", cwd=shop.root)
    assert (done.returncode, done.stdout.splitlines()[-1]) == (0, "READY")


def test_doctor_names_the_fix_for_each_failure(shop):
    done = run_icn("doctor", cwd=shop.root, env=os.environ | {"PATH": ""})
    assert (done.returncode, done.stdout.splitlines()[-1]) == (1, "NOT READY")
    assert "fix: Install git" in done.stdout


def test_an_action_in_the_place_of_the_query_is_pointed_out(shop):
    assert "write --action change" in run_icn("investigate", "change", cwd=shop.root).stderr
    assert "write --action symbol" in run_icn("investigate", "symbol", "charge", cwd=shop.root).stderr
    assert run_icn("investigate", "change", "--action", "search", cwd=shop.root).stderr == ""


def test_a_search_of_unchanged_code_imports_nothing_that_only_writing_needs(shop):
    shop.remember("Never charge twice", "charge")
    for _ in range(2):
        done = run_icn("investigate", "charge", cwd=shop.root, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "Never charge twice" in done.stdout and "sqlite3" in imported
    assert not imported & {"pydantic", "mcp", "asyncio", "logging", "pathspec", "icn.code.extraction.extract"}
