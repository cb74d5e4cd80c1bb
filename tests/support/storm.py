"""Many real servers on one repository, while its files change and the servers are killed at random."""

import math
import os
import random
import sqlite3
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import dataclass, field
from pathlib import Path

from support.server import Server, ToolError

FUNCTIONS_PER_FILE = 8
MOST_SECONDS_BETWEEN_KILLS = 180


@dataclass
class Outcome:
    acknowledged: list = field(default_factory=list)
    errors: list = field(default_factory=list)
    calls: int = 0
    kills: int = 0
    largest_wal: int = 0
    lost: list = field(default_factory=list)
    integrity: list = field(default_factory=list)
    survivors: list = field(default_factory=list)


def module(number, version=0):
    return "".join(
        f"def task_{number}_{n}(order):\n    return task_{number}_{max(n - 1, 0)}(order) + {version}\n\n\n"
        for n in range(FUNCTIONS_PER_FILE)
    )


def storm(repo, *, servers, kills, files, seed, start=Server, seconds=math.inf):
    repo.write({f"tasks/m{number}.py": module(number) for number in range(files)}).commit()
    home, outcome = Path(os.environ["INFINITE_CODE_HOME"]), Outcome()
    serving, groups, over = {}, [], threading.Event()

    def agent(slot):
        chance = random.Random(f"{seed} {slot}")
        while not over.is_set():  # a group and no session, to which Linux would give a full share despite `nice`
            with suppress(ConnectionError), start(repo.root, process_group=0) as server:
                groups.append(server.process.pid)
                while not over.is_set():
                    serving[slot] = server.process
                    work(server, chance)

    def work(server, chance):
        symbol = f"task_{chance.randrange(files)}_{chance.randrange(FUNCTIONS_PER_FILE)}"
        try:
            reply = server.call("record", summary=f"Finding {chance.random()}", symbols=[symbol], warnings=["Careful"])
            outcome.acknowledged += [memory["id"] for memory in reply["memories"]]
            server.call("investigate", query=symbol)
            server.call("workspace", action="reindex" if chance.random() < 0.05 else "open")
            outcome.calls += 3
        except ToolError as error:
            outcome.errors.append(str(error))

    with ThreadPoolExecutor(servers) as pool:
        agents = [pool.submit(agent, slot) for slot in range(servers)]
        chance, last_kill = random.Random(seed), time.monotonic()
        end, edits = last_kill + seconds, 0
        try:
            while outcome.kills < kills and time.monotonic() < end and not any(running.done() for running in agents):
                assert time.monotonic() - last_kill < MOST_SECONDS_BETWEEN_KILLS, f"no progress: {outcome.errors[:3]}"
                time.sleep(chance.uniform(0, 0.4))
                if edits <= outcome.calls:  # or on a busy machine the servers would do nothing but index
                    number, edits = chance.randrange(files), edits + 1
                    repo.write({f"tasks/m{number}.py": module(number, chance.randrange(3))})
                outcome.largest_wal = max(outcome.largest_wal, *map(_size, home.rglob("*-wal")), 0)
                # Only while most are at work, or the kills would land on nothing but start-ups.
                alive = [process for process in list(serving.values()) if process.poll() is None]
                if len(alive) > servers // 2 and len(outcome.acknowledged) > 2 * outcome.kills:
                    victim = chance.choice(alive)
                    victim.kill()
                    victim.wait()
                    outcome.kills += 1
                    last_kill = time.monotonic()
        finally:
            over.set()
    for finished in agents:
        finished.result()
    _audit(home, groups, outcome)
    return outcome


def _audit(home, groups, outcome):
    deadline = time.monotonic() + 20
    while (left := _running_in(groups)) and time.monotonic() < deadline:
        time.sleep(0.2)
    outcome.survivors = left
    for path in home.rglob("*.db"):
        with closing(sqlite3.connect(path)) as db:
            outcome.integrity += [row[0] for row in db.execute("PRAGMA integrity_check")]
            if path.name == "repo.db":
                stored = {row[0] for row in db.execute("SELECT id FROM memories")}
                outcome.lost += sorted(set(outcome.acknowledged) - stored)


def _running_in(groups):
    listing = subprocess.check_output(["ps", "-A", "-o", "pgid=,stat=,command="], text=True)
    rows = (line.split(None, 2) for line in listing.splitlines())
    return [command for group, state, command in rows if int(group) in groups and not state.startswith("Z")]


def _size(path):
    try:
        return path.stat().st_size
    except FileNotFoundError:
        return 0
