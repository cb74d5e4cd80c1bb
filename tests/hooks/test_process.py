"""The real `icn hook` process: it exits 0 on anything, and stays light."""

import json
import os
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

HOOK = [sys.executable, "-m", "icn", "hook"]


def run(stdin, command=HOOK):
    stdin = stdin if isinstance(stdin, bytes) else json.dumps(stdin).encode()
    done = subprocess.run(command, input=stdin, capture_output=True, timeout=30)
    assert done.returncode == 0
    return done


@pytest.fixture
def read(agent):
    return agent.payload("PreToolUse", tool_name="Read", tool_input={"file_path": "billing.py"})


@pytest.mark.parametrize(
    "stdin",
    [
        b"",
        b"\xff\x00 not json",
        b"[" * 100_000,
        [],
        {"hook_event_name": "beforeReadFile", "file_path": "a.py"},
        {"hook_event_name": "PreToolUse", "tool_name": "Read", "tool_input": "a.py", "cwd": 3, "session_id": None},
        {"hook_event_name": "PostToolUse", "tool_name": "Edit", "tool_input": {"file_path": "\0"}},
        {"hook_event_name": "SessionStart", "cwd": "/no/such/folder"},
    ],
    ids=range(8),
)
def test_anything_unknown_is_met_with_silence(stdin):
    done = run(stdin, [*HOOK, "--unknown"])
    assert done.stdout == done.stderr == b""


def test_input_that_never_ends_is_not_waited_for():
    with subprocess.Popen(HOOK, stdin=subprocess.PIPE) as hook:
        assert hook.wait(timeout=30) == 0


def test_a_read_imports_nothing_heavy(shop, rule, read):
    done = run(b"\xef\xbb\xbf" + json.dumps(read).encode(), [sys.executable, "-X", "importtime", *HOOK[1:]])
    imported = {
        line.rpartition("|")[2].strip() for line in done.stderr.decode().partition("icn.launch")[2].splitlines()
    }

    assert list(json.loads(done.stdout)) == ["hookSpecificOutput"] and rule in done.stdout.decode()
    assert "sqlite3" in imported
    assert not imported & {"mcp", "pydantic", "click", "tree_sitter", "subprocess", "dataclasses"}


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_an_edit_is_parsed_in_a_fork_and_not_in_a_second_interpreter(shop, rule, read):
    shop.replace("billing.py", "0", "1")
    tell = "sys.addaudithook(lambda event, _: event == 'os.fork' and os.write(2, b'forked'))"
    done = run(read, [sys.executable, "-c", f"import os, sys, icn.hooks.main as hook; {tell}; hook.main()"])
    assert b"NEEDS_REVIEW" in done.stdout and done.stderr == b"forked"


def test_the_data_folder_can_be_pinned(rule, read, data_home, monkeypatch):
    monkeypatch.delenv("INFINITE_CODE_HOME")
    assert run(read).stdout == b""
    assert rule.encode() in run(read, [*HOOK, "--data", str(data_home)]).stdout


def test_a_writer_holds_up_neither_the_answer_nor_the_verdict(shop, rule, read, data_home):
    shop.replace("billing.py", "0", "1")
    with closing(sqlite3.connect(next(data_home.rglob("repo.db")))) as writer:
        writer.execute("BEGIN EXCLUSIVE")
        assert b"NEEDS_REVIEW" in run(read).stdout


@pytest.mark.parametrize("name", ["repo.db", "catalog.db"])
def test_a_damaged_store_is_left_untouched(rule, read, data_home, name):
    store = next(data_home.rglob(name))
    store.write_bytes(b"damaged" * 1000)

    done = run(read)
    assert done.stdout == done.stderr == b""
    assert store.read_bytes() == b"damaged" * 1000
