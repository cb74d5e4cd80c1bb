"""Real processes that are killed, short of disk, or given too much."""

import json
import os
import random
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from icn import limits
from icn.code.index import schema
from support.aimed_kills import STEPS
from support.server import Server, ToolError, installed, run_icn
from support.storm import storm

resource = pytest.importorskip("resource", reason="needs POSIX signals and limits")


@pytest.mark.skipif(not shutil.which("ps"), reason="needs ps to look for orphans")
def test_eight_servers_that_are_killed_lose_nothing(repo):
    outcome = storm(repo, servers=8, kills=6, files=40, seed=1)
    assert outcome.kills == 6 and outcome.acknowledged
    assert (outcome.lost, outcome.errors, outcome.survivors) == ([], [], [])
    assert set(outcome.integrity) == {"ok"}
    assert outcome.largest_wal < 16 * limits.MB


@pytest.mark.parametrize("step", STEPS)
def test_a_kill_at_the_worst_moment_loses_nothing(tmp_path, step):
    STEPS[step](tmp_path.resolve(), random.Random(1))  # asserts as it goes


def assert_whole(shop, data_home, ids):
    for path in data_home.rglob("*.db"):
        with closing(sqlite3.connect(path)) as db:
            assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    assert {memory["id"] for memory in shop.call("memory", limit=1000)["memories"]} == set(ids)


def test_a_full_disk_is_a_clear_error_and_damages_nothing(shop, data_home):
    def no_file_may_grow():
        resource.setrlimit(resource.RLIMIT_FSIZE, (limits.MB, limits.MB))

    kept = []
    with Server(shop.root, preexec_fn=no_file_may_grow) as server:
        with pytest.raises(ToolError, match="disk is full"):
            for number in range(200):
                reply = server.call("record", summary=f"Number {number}", reasoning=os.urandom(20_000).hex())
                kept.append(reply["primary_memory"])
        assert server.call("memory")["total"] == len(kept) > 0
    assert_whole(shop, data_home, kept)


def test_a_read_only_data_folder_is_a_clear_error_and_damages_nothing(shop, data_home):
    as_plain_user = ["setpriv", "--bounding-set=-dac_override,-dac_read_search,-fowner"] if os.geteuid() == 0 else []
    if as_plain_user and (not shutil.which("setpriv") or subprocess.run([*as_plain_user, "true"]).returncode):
        pytest.skip("root ignores file modes, and cannot give that up here")
    kept = shop.remember("Before", "charge")
    subprocess.run(["chmod", "-R", "a-w", data_home], check=True)
    try:
        command = [*as_plain_user, installed("icn"), "record", "During"]
        done = subprocess.run(command, cwd=shop.root, capture_output=True, text=True)
    finally:
        subprocess.run(["chmod", "-R", "u+w", data_home], check=True)
    assert done.returncode == 1 and "read-only" in done.stderr and "Traceback" not in done.stderr
    assert_whole(shop, data_home, [kept])


def capped():
    resource.setrlimit(resource.RLIMIT_CPU, (120, 120))
    if sys.platform == "linux":
        resource.setrlimit(resource.RLIMIT_DATA, (1024 * limits.MB, 1024 * limits.MB))


def test_each_limit_holds_at_its_value_and_refuses_just_past_it(shop):
    def source(name, size):
        head = f"def {name}():\n    return 1\n"
        return (head + "# a comment line\n" * (size // 16))[: size - 1] + "\n"

    shop.write(
        {
            "fits.py": source("fits", limits.SOURCE_FILE_BYTES),
            "oversized.py": source("oversized", limits.SOURCE_FILE_BYTES + 1),
            "nested.py": "def nested():\n    return " + "(\n" * 20_000 + "1" + "\n)" * 20_000 + "\n",
        }
    )
    with open(shop.root / "huge.bin", "wb") as huge:
        huge.truncate(limits.CHECKPOINT_FILE_BYTES + 1)
    text = ("word " * limits.TEXT_FIELD_BYTES)[: limits.TEXT_FIELD_BYTES]
    claims = [f"Claim {number}" for number in range(limits.CLAIMS_PER_CALL)]
    with Server(shop.root, preexec_fn=capped) as server:
        server.open()
        assert "oversized.py" in server.call("workspace", action="status")["skipped_files"]
        assert not server.call("record", summary=text, symbols=["fits", "nested"], warnings=claims)["unresolved"]
        assert len(server.text("investigate", query=text)) <= 36_000
        assert "huge.bin" in json.dumps(server.call("agit", action="commit", message="All that fits"))
        for tool, arguments, limit in [
            ("record", {"summary": "x", "reasoning": text + "x"}, "reasoning .* 100 KB"),
            ("record", {"summary": "x", "warnings": [text + "x"]}, "warnings.0 .* 100 KB"),
            ("record", {"summary": "x", "warnings": claims, "bugs": ["One more"]}, "limit of 200"),
            ("investigate", {"query": text + "x"}, "query .* 100 KB"),
        ]:
            with pytest.raises(ToolError, match=limit):
                server.call(tool, **arguments)


def test_a_command_that_trips_over_a_damaged_index_works_the_next_time(shop, data_home):
    shop.replace("shop/gateway.py", "timeout=30", "timeout=5")
    shop.call("workspace")
    (index,) = data_home.rglob(schema.FILE_NAME)
    with closing(sqlite3.connect(index)) as db:
        db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        ((size,),) = db.execute("PRAGMA page_size")
        ((page,),) = db.execute("SELECT rootpage FROM sqlite_master WHERE name = 'open_calls_by_name'")
    with index.open("r+b") as file:
        file.seek((page - 1) * size)
        file.write(b"\x55" * size)
    assert "No memory was lost" in run_icn("check", cwd=shop.root).stderr
    assert run_icn("check", cwd=shop.root).returncode == 0
