"""A first index works in other processes, lets readers go on, and survives being killed or damaged."""

import os
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest
from filelock import FileLock

from icn.code.index import graph, schema, updating
from icn.code.index.code_index import CodeIndex
from icn.code.index.workers import Pool
from icn.code.worker import WorkerDied
from icn.tools.session import Caller
from support.graphs import content, fresh_content

MODULES = 160  # enough for workers to be started
INDEX_AND_HANG = """
import sys, time
from icn.code.index.code_index import CodeIndex
from icn.code.index import updating

def hang(*_):
    print("read", flush=True)
    time.sleep(600)

updating.write_resolution = hang
CodeIndex(sys.argv[1], sys.argv[2]).refresh()
"""


@pytest.fixture
def large(repo):
    text = "from m{1} import f{1}\n\n\ndef f{0}():\n    f{1}()\n"
    return repo.write({f"m{number}.py": text.format(number, (number + 1) % MODULES) for number in range(MODULES)})


def test_workers_build_the_same_index_as_one_process(large, index, monkeypatch):
    large.write({"pickle.py": "raise SystemExit('a file of the repository was run')\n"})
    monkeypatch.chdir(large.root)
    monkeypatch.setattr(updating, "_read_here", None)
    reports = []
    state = index.refresh(progress=lambda done, total: reports.append((done, total)))
    assert (state.state, state.symbols, state.edges) == ("ready", MODULES, 3 * MODULES)
    assert reports == sorted(reports)
    assert reports[-1][0] == reports[-1][1] > 0
    monkeypatch.undo()
    monkeypatch.setattr(updating, "_POOL_FROM_FILES", 10**6)
    assert content(index) == fresh_content(large.root)


def test_a_call_that_will_not_wait_says_indexing_and_the_work_goes_on(repo):
    repo.write({"a.py": "def save(): ...\n"}).commit()
    impatient = Caller(is_server=True, index_wait_s=0.05)
    with repo.session() as call:
        cache = Path(call.checkout.cache)
    cache.mkdir(parents=True, exist_ok=True)
    with FileLock(cache / "index.lock"):  # as if another server were indexing
        assert repo.call("workspace", impatient)["index"]["state"] == "indexing"
        recorded = repo.call("record", impatient, summary="Saving is atomic", symbols=["save"])
        assert recorded["memories"][0]["anchors"][0]["symbol"] == "save"
    with closing(CodeIndex(repo.root, cache)) as onlooker:
        assert eventually(lambda: onlooker.state().state == "ready")
    assert repo.call("workspace", impatient)["index"]["symbols"] == 1


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_a_killed_index_leaves_no_worker_and_is_resumed(large, index, tmp_path):
    command = [sys.executable, "-c", INDEX_AND_HANG, large.root, tmp_path / "cache"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as parent:
        assert parent.stdout.readline() == b"read\n"
        lists = Path(f"/proc/{parent.pid}/task").glob("*/children")
        workers = [pid for path in lists for pid in path.read_text().split()]
        os.kill(parent.pid, signal.SIGKILL)
    assert workers
    assert eventually(lambda: not any(map(is_running, workers)))
    assert index.state().state == "indexing"
    assert index.refresh().edges == 3 * MODULES


def test_a_worker_that_dies_is_replaced():
    with closing(Pool()) as pool:
        assert isinstance(pool.submit(os._exit, 1).exception(), WorkerDied)
        assert [future.result() for future in pool.map(abs, [-1, -2, -3])] == [1, 2, 3]


def overwrite(path):
    path.write_bytes(b"not a database" * 1000)


def cut_short(path):
    os.truncate(path, path.stat().st_size // 3)


def scramble_pages(path):
    data = path.read_bytes()
    path.write_bytes(data[:16384] + b"\x55" * (len(data) - 16384))


def run_sql(statement):
    def damage(path):
        with closing(sqlite3.connect(path, isolation_level=None)) as db:
            db.execute(statement)

    return damage


@pytest.mark.parametrize(
    "damage",
    [
        overwrite,
        cut_short,
        scramble_pages,
        Path.unlink,
        run_sql("UPDATE interfaces SET data = x'0102030405'"),
        run_sql("UPDATE stored_words SET rows = x'0102030405'"),
        run_sql("DROP TABLE status"),
        run_sql("DROP TABLE edges"),
        run_sql("PRAGMA user_version = 99"),
    ],
    ids=["overwritten", "cut", "scrambled", "deleted", "facts", "words", "no status", "no edges", "newer"],
)
def test_a_damaged_cache_rebuilds_itself(repo, index, tmp_path, damage):
    repo.write({"a.py": "def save(): ...\n", "b.py": "from a import save\nsave()\n"})
    index.refresh()
    index.close()
    damage(tmp_path / "cache" / schema.FILE_NAME)
    repo.write({"b.py": "from a import save\n\ndef run():\n    save()\n"})
    assert index.refresh().state == "ready"
    assert [item.symbol.name for item in graph.callers(index, graph.find(index, "save")[0])] == ["run"]


def misfile_a_name(path):
    """Every page stays sound, but an index of a table no longer agrees with it."""
    with closing(sqlite3.connect(path)) as db:
        ((size,),) = db.execute("PRAGMA page_size")
        ((page,),) = db.execute("SELECT rootpage FROM sqlite_master WHERE name = 'symbols_by_name'")
    data = bytearray(path.read_bytes())
    data[data.index(b"LIMIT", (page - 1) * size) + len("LIMIT")] ^= 0x40  # in the id of its row
    path.write_bytes(data)


@pytest.mark.parametrize(
    "damage",
    [
        misfile_a_name,
        run_sql("UPDATE interfaces SET data = x'0102030405'"),
        run_sql("UPDATE symbols SET signature = CAST(x'ff' AS TEXT)"),
        run_sql("DROP TABLE edges"),
    ],
    ids=["misfiled", "facts", "not text", "no edges"],
)
def test_damage_that_only_a_question_meets_is_healed(repo, damage):
    repo.write({"a.py": "LIMIT = 1\n", "b.py": "LIMIT = 2\n", "c.py": "from a import LIMIT\nprint(LIMIT)\n"})

    def ask():
        found = repo.call("investigate", action="symbol", symbol="a.py::LIMIT")
        return found["signature"], found["usages"], found["importers"]

    sound = ask()
    with repo.session() as call:
        path = call.open().index.database
    damage(path)
    assert ask() == sound


def eventually(holds):
    deadline = time.monotonic() + 60
    while not holds() and time.monotonic() < deadline:
        time.sleep(0.02)
    return holds()


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False
