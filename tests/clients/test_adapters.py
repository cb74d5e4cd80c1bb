"""A client is one file: these are dropped beside the others, and nothing else is told of them."""

import json
import shlex
import subprocess
import sys

import pytest

from icn.clients.adapter import all_clients

# Unlike Claude Code in every way that a known client is: names, one file for server and hooks, flat lists, replies.
FLAT = """
import os
from icn.clients.adapter import Client, HookEvent, Layout

class Flat(Client):
    title = "Flat"
    servers_key = "mcp"
    hook_events = {"afterTool": "after_tool"}
    hook_options = {"version": 1}
    flat_hooks = True

    def project_layout(self, home, root):
        return Layout(root / "flat.json", root / "FLAT.md", root / "flat.json")

    def launch(self, program, variables):
        return {"command": [program], "environment": variables}

    def launched(self, entry):
        return entry["command"][0], entry["environment"]

    def hook_entry(self, event, command):
        return {"command": f"{command} ; exit 0"}

    def read(self, payload):
        event = HookEvent("after_tool", payload["folder"], payload["chat"])
        event.reads = [(os.path.join(event.cwd, payload["viewed"]), [])]
        return event

    def reply(self, payload, answer):
        return {"extra": answer.context}

CLIENT = Flat()
"""
SCRIPTED = """
import json
from icn.clients.adapter import Client, Layout

class Scripted(Client):
    title = "Scripted"

    def project_layout(self, home, root):
        return Layout(root / "scripted.json", root / "AGENTS.md", root / "plugins/icn.js")

    def hook_script(self, command):
        return f"run({json.dumps(command)})"

CLIENT = Scripted()
"""


@pytest.fixture
def icn(repo, tmp_path, monkeypatch):
    folder = tmp_path / "clients"
    folder.mkdir()
    (folder / "flat.py").write_text(FLAT)
    (folder / "scripted.py").write_text(SCRIPTED)
    for name in ("HOME", "USERPROFILE", "XDG_STATE_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
        monkeypatch.setenv(name, str(tmp_path / "user"))
    start = f"import icn.clients, icn.launch; icn.clients.__path__.append({str(folder)!r}); icn.launch.command()"

    def run(*arguments, stdin="", exit_code=0):
        command = [sys.executable, "-c", start, *arguments]
        done = subprocess.run(command, input=stdin, cwd=repo.root, capture_output=True, text=True)
        assert done.returncode == exit_code, done.stderr
        return done.stdout + done.stderr

    return run


def test_a_new_file_is_set_up_heard_answered_and_removed(repo, icn):
    own = '{"hooks": {"afterTool": [{"command": "say done"}]}}\n'
    repo.write({"billing.py": "def charge():\n    pass\n", "flat.json": own}).commit()
    rule = repo.remember("Never retry a charge", "charge", kind="invariant")

    icn("setup", "--client", "flat")
    settings = json.loads(repo.read("flat.json"))
    assert settings["version"] == 1 and settings["mcp"]["icn"]["command"] == ["infinite-code-next"]
    theirs, ours = (hook["command"] for hook in settings["hooks"]["afterTool"])
    assert theirs == "say done"
    assert "already set up" in icn("setup", "--client", "flat")

    payload = json.dumps({"folder": str(repo.root), "chat": "one", "viewed": "billing.py"})
    assert icn("hook", stdin=payload) == icn("hook", "--client", "unheard_of", stdin=payload) == ""
    assert rule in json.loads(icn(*shlex.split(ours.partition(";")[0])[1:], stdin=payload))["extra"]

    icn("setup", "--remove")
    assert repo.read("flat.json") == own


def test_a_hook_script_is_written_and_removed_but_never_over_the_users(repo, icn):
    icn("setup", "--client", "scripted")
    assert repo.read("plugins/icn.js") == 'run("icn hook --client scripted")\n'
    icn("setup", "--client", "scripted", "--remove")
    assert not (repo.root / "plugins").exists()

    repo.write({"plugins/icn.js": "mine()\n"})
    assert "left alone" in icn("setup", "--client", "scripted", exit_code=1)
    assert repo.read("plugins/icn.js") == "mine()\n"


def test_no_client_loads_the_installer():
    modules = ", ".join(f"icn.clients.{name}" for name in all_clients())
    script = f"import sys; before = set(sys.modules); import {modules}; print(*set(sys.modules) - before)"
    loaded = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    assert "icn.clients.codex" in loaded
    assert not loaded & {"icn.clients.installer", "pathlib", "typing", "dataclasses", "subprocess"}
