"""Kills that wait for one delicate step to begin: a migration from format 1, a share, and a restore.

Each function kills one real process and checks what is left. It returns whether the kill came before the step was
over, and raises AssertionError if anything was lost.
"""

import json
import shutil
import sqlite3
import subprocess
import time
from contextlib import closing
from pathlib import Path

from support.exchange import machine
from support.repos import Repo
from support.server import Server, installed, run_icn

FORMAT_1 = Path(__file__).parents[1] / "released/fixtures/format-1"
MOST_SECONDS_TO_BEGIN = 120


def during_a_migration(folder, chance):
    home = shutil.copytree(FORMAT_1 / "data", folder / "data")
    (store,) = home.glob("data/repos/*/repo.db")
    repo = Repo.create(folder / "project")
    with machine(home):
        with Server(repo.root) as server:
            _begin(server, "workspace", action="health")
            _kill_when(server.process, lambda: any(store.parent.glob("*.bak*")), chance.uniform(0, 0.02))
        with closing(sqlite3.connect(store)) as db:
            cut_short = db.execute("PRAGMA user_version").fetchone() == (1,)
        (health,) = repo.call("workspace", action="health")["repositories"]
        assert health["store"] == "ok", health
    with closing(sqlite3.connect(store)) as db:
        kept = {row[0] for row in db.execute("SELECT id FROM memories")}
    assert kept == {memory["id"] for memory in json.loads((FORMAT_1 / "memories.json").read_text("utf-8"))}
    return cut_short


def during_a_share(folder, chance, memories=20):
    repo = Repo.create(folder / "project")
    repo.commit()
    events = repo.root / ".icn/events"
    with machine(folder / "data"):
        recorded = {repo.remember(f"Finding {chance.random()}") for _ in range(memories)}
        command, files = [installed("icn"), "share", "--all"], chance.randrange(memories // 2)
        with subprocess.Popen(command, cwd=repo.root, stdout=subprocess.DEVNULL) as sharing:
            _kill_when(sharing, lambda: len([*events.glob("*")]) > files, 0)
        written = [json.loads(file.read_bytes()) for file in events.glob("*.json")]  # none is half there
        assert run_icn("share", "--all", cwd=repo.root).returncode == 0
    with machine(folder / "teammate"):
        assert {memory["id"] for memory in repo.call("memory", limit=memories)["memories"]} == recorded
    return len(written) < memories


def during_a_restore(folder, chance, files=100):
    repo = Repo.create(folder / "project")
    saved, work = ({f"f{n}.txt": f"{chance.random()}\n" for n in range(files)} for _ in range(2))
    with machine(folder / "data"):
        repo.write(saved).call("agit", action="commit")
        repo.write(work)
        name, unfinished = chance.choice(sorted(work)), repo.root / ".agit/unfinished"
        has_begun = chance.choice([unfinished.exists, lambda: repo.read(name) == saved[name]])
        with Server(repo.root) as server:
            _begin(server, "agit", action="restore")
            _kill_when(server.process, lambda: has_begun() or repo.read(name) == saved[name], 0)
        cut_short = unfinished.exists()
        assert all(repo.read(name) in (saved[name], work[name]) for name in work)
        (undo,) = repo.call("agit", action="log")["undos"]
        repo.call("agit", action="restore", target=undo["commit"])
    assert {name: repo.read(name) for name in work} == work
    return cut_short


STEPS = {"migration": during_a_migration, "share": during_a_share, "restore": during_a_restore}


def _begin(server, tool, **arguments):
    server.send(id="doomed", method="tools/call", params={"name": tool, "arguments": arguments})


def _kill_when(process, has_begun, delay_s):
    deadline = time.monotonic() + MOST_SECONDS_TO_BEGIN
    while not has_begun():
        assert time.monotonic() < deadline, "the step never began"
        time.sleep(0.0005)
    time.sleep(delay_s)
    process.kill()
    process.wait()
