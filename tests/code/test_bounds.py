"""No file can stop a process: whatever crashes a parser, or takes too much, is skipped by name."""

import json
import os
import re
import subprocess
import sys
import time

import psutil
import pytest

from icn import limits
from icn.code import bounded
from icn.code.parsing import parse
from icn.code.worker import Worker
from support.agent import Agent
from support.server import run_icn

CRASHES_ITS_GRAMMAR = "".join(" " * n + "if a:\n" for n in range(520)) + " " * 520 + 'x="a"\n'
ENDLESS = (re.match, "(a+)+b", "a" * 60)  # in C, so no Python code runs meanwhile


@pytest.mark.parametrize(
    ("limit", "call"),
    [
        ({}, (os.abort,)),
        ({"PARSE_CPU_S": 0.2}, ENDLESS),
        (
            {"PARSE_MEMORY_BYTES": 20 * limits.MB},
            (exec, "import time\nx = []\nwhile len(x) < 300: x.append(b'x' * 2**20); time.sleep(0.01)", {}),
        ),
    ],
    ids=["crash", "time", "memory"],
)
def test_work_that_overruns_is_refused_from_then_on_and_other_work_goes_on(monkeypatch, limit, call):
    for name, value in limit.items():
        monkeypatch.setattr(limits, name, value)
    with pytest.raises(bounded.Overrun):
        bounded.run(*call, content=b"hard")
    with pytest.raises(bounded.Overrun):
        bounded.run(os.getpid, content=b"hard")
    assert bounded.run(os.getpid, content=b"easy") != os.getpid()


def test_a_worker_that_was_killed_from_outside_costs_no_file():
    psutil.Process(bounded.run(os.getpid, content=b"")).kill()
    assert bounded.run(abs, -1, content=b"") == 1


def test_a_content_is_rehearsed_once_for_each_kind_of_parse(monkeypatch):
    calls, call, data = [], Worker.call, f"name = '{os.urandom(8).hex()}'\n".encode()
    monkeypatch.setattr(Worker, "call", lambda *args: calls.append(args) or call(*args))
    assert parse("a.py", data) and parse("b.py", data) and len(calls) == 1
    assert parse("a.py", data, graph=True) and parse("a.rb", data) and len(calls) == 3


def test_a_hard_file_is_skipped_by_name_and_its_memories_need_review_until_it_changes(shop, monkeypatch):
    rule, good = shop.remember("Never charge twice", "charge"), shop.read("shop/gateway.py")
    shop.write({"shop/gateway.py": good + CRASHES_ITS_GRAMMAR})
    edit = Agent(shop).payload("PostToolUse", tool_name="Edit", tool_input={"file_path": "shop/gateway.py"})
    hook = run_icn("hook", "--debug", cwd=shop.root, input=json.dumps(edit))
    assert (hook.returncode, rule in hook.stdout) == (0, True), hook.stderr
    with monkeypatch.context() as patch:
        patch.setattr(Worker, "call", lambda *_: pytest.fail("it was tried again"))
        assert shop.call("workspace", action="status")["skipped_files"] == {"shop/gateway.py": "unparsable"}
    assert shop.memory(rule)["anchor_status"] == "NEEDS_REVIEW"
    change = shop.text("investigate", action="change")
    assert rule in change and "removed" not in change
    assert "is skipped until it changes" in shop.text("record", summary="More", symbols=["shop/gateway.py::charge"])
    assert shop.write({"shop/gateway.py": good}).memory(rule)["anchor_status"] == "ACTIVE"


@pytest.mark.parametrize("start", ["", "import threading; threading.Timer(600, int).start()"], ids=["fork", "spawn"])
def test_a_stuck_worker_dies_with_its_parent(start):
    allowance = 600 if sys.platform == "linux" else 1  # elsewhere it is the worker's own alarm that ends it
    script = f"""{start}
import os, re
from icn import limits
from icn.code import bounded
limits.PARSE_CPU_S = {allowance}
print(bounded.run(os.getpid, content=b""), flush=True)
bounded.run(re.match, *{ENDLESS[1:]}, content=b"")
"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as parent:
        worker = psutil.Process(int(parent.stdout.readline()))
        idle = worker.cpu_times().user
        while worker.cpu_times().user < idle + 0.05:
            time.sleep(0.02)
        parent.kill()
    try:
        deadline = time.monotonic() + 30
        while worker.status() != psutil.STATUS_ZOMBIE and time.monotonic() < deadline:
            time.sleep(0.02)
        survived = worker.status() != psutil.STATUS_ZOMBIE
        worker.kill()
    except psutil.NoSuchProcess:
        survived = False
    assert not survived
