"""Reads stay possible and true where the data folder cannot be written, and a write says why it cannot."""

import json
import os
import shutil
import subprocess
from contextlib import contextmanager

import pytest

from support.server import Server, installed

resource = pytest.importorskip("resource", reason="needs POSIX limits")


@contextmanager
def unwritable(how, data_home):
    """Gives a function that runs `icn` under that hardship."""
    prefix, options = [], {}
    if how == "disk is full":
        options["preexec_fn"] = lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))
    else:
        if os.geteuid() == 0:
            prefix = ["setpriv", "--bounding-set=-dac_override,-dac_read_search,-fowner"]
            if not shutil.which("setpriv") or subprocess.run([*prefix, "true"]).returncode:
                pytest.skip("root ignores file modes, and cannot give that up here")
        subprocess.run(["chmod", "-R", "a-w", data_home], check=True)

    def icn(repo, *args, program="icn", stdin=""):
        command = [*prefix, installed(program), *args]
        environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}
        return subprocess.run(
            command, cwd=repo.root, input=stdin, capture_output=True, encoding="utf-8", env=environment, **options
        )

    try:
        yield icn
    finally:
        subprocess.run(["chmod", "-R", "u+w", data_home], check=True)


def answer(done):
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize("how", ["disk is full", "read-only for this process"])
def test_reads_see_todays_code_and_a_write_names_the_cause(shop, data_home, how):
    rule = shop.remember("Never charge twice", "charge", kind="invariant")
    shop.replace("shop/gateway.py", "timeout=30", "timeout=60").write(
        {"shop/new.py": "def charge_later():\n    pass\n"}
    )
    read = {"hook_event_name": "PreToolUse", "session_id": "s", "cwd": str(shop.root), "tool_name": "Read"}
    read["tool_input"] = {"file_path": str(shop.root / "shop/gateway.py")}
    with unwritable(how, data_home) as icn:
        found = answer(icn(shop, "investigate", "charge"))
        assert "charge_later" in found and rule in found and "NEEDS_REVIEW" in found
        if how != "disk is full":
            answer(icn(shop, "export", "-o", "known.md", program="icn-explore"))
            assert "Never charge twice" in shop.read("known.md")
        assert rule in answer(icn(shop, "hook", "--debug", stdin=json.dumps(read)))
        refused = icn(shop, "record", "During")
        assert refused.returncode == 1 and how in refused.stderr
        if how != "disk is full":
            assert how in icn(shop, "workspace", "reindex").stderr
            assert how in answer(icn(shop, "doctor"))
    assert [memory["id"] for memory in shop.call("memory")["memories"]] == [rule]


@pytest.mark.parametrize("how", ["disk is full", "read-only for this process"])
def test_what_a_killed_server_left_in_the_log_is_read(shop, data_home, how):
    keep_open = (
        "import sqlite3, sys; c = sqlite3.connect(sys.argv[1]); c.execute('PRAGMA user_version'); print(); input()"
    )
    store = next(data_home.rglob("repo.db"))
    command = [installed("python"), "-uc", keep_open, store]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        holder.stdout.readline()
        with Server(shop.root) as server:
            rule = server.call("record", summary="Only in the log")["primary_memory"]
        holder.kill()
    assert os.path.getsize(f"{store}-wal")
    with unwritable(how, data_home) as icn:
        assert rule in answer(icn(shop, "memory", "list"))


def test_a_new_worktree_in_a_sandbox_gets_stored_and_shared_memories(shop, data_home, tmp_path, monkeypatch):
    stored = shop.remember("Never charge twice", "charge")
    teammate = shop.clone(tmp_path / "teammate")
    with monkeypatch.context() as patch:
        patch.setenv("INFINITE_CODE_HOME", str(tmp_path / "their data"))
        shared = teammate.remember("A charge is in cents", "charge")
        subprocess.run([installed("icn"), "share", "--all"], cwd=teammate.root, check=True, capture_output=True)
    shop.git("worktree", "add", "-q", str(tmp_path / "tree"))
    shutil.copytree(teammate.root / ".icn", tmp_path / "tree/.icn")
    tree = type(shop)(tmp_path / "tree")
    with unwritable("read-only", data_home) as icn:
        found = answer(icn(tree, "investigate", "charge"))
        assert stored in found and shared in found and "shop/gateway.py" in found
        assert "2" in answer(icn(tree, "workspace"))


@pytest.mark.parametrize("lost", ["the file", "its folder"])
def test_a_vanished_store_is_reported_until_its_mark_is_deleted(shop, data_home, lost):
    shop.remember("Anything")
    store = next(data_home.rglob("repo.db"))
    store.unlink() if lost == "the file" else shutil.rmtree(store.parent)
    for _ in range(2):
        assert "vanished" in shop.call("workspace")["notes"][0]
    store.with_name("repo.db.vanished").unlink()
    assert shop.call("workspace")["notes"] == []
