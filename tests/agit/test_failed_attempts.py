"""A rollback with a reason, from the agent's side."""

import subprocess
import sys

import pytest

from icn.knowledge.attempts import repeats
from icn.repo import folders

CACHE = """\
class Cache:
    def get(self, key):
        entry = self.entries.get(key)
        return entry.value

    def put(self, key, value):
        self.entries[key] = Entry(value)
"""
TRIED = CACHE.replace(
    "        return entry.value\n",
    "        age = time.time() - entry.created\n"
    "        if age > 30:\n            self.reload(key)\n        return entry.value\n",
)
REASON = "Reloading on read stampedes the database."


@pytest.fixture
def project(repo):
    repo.write({"cache.py": CACHE}).commit()
    repo.call("agit", action="commit")
    return repo


def repeated(repo, **arguments):
    problems = repo.call("investigate", **(arguments or {"action": "change"}))["problems"]
    return [problem["memory_id"] for problem in problems if problem["kind"] == "repeats_failed_attempt"]


def stored_diff(repo):
    with repo.session() as call:
        return call.open().store.value("SELECT diff FROM attempts")


@pytest.mark.parametrize(
    "rollback", [{"action": "restore"}, {"action": "reset", "hard": True}, {"action": "switch", "branch": "main"}]
)
def test_a_rollback_with_a_reason_is_remembered_on_the_symbols_that_it_touched(project, rollback):
    project.write({"cache.py": TRIED, "keys.py": "KEY = 'AKIA" + "A" * 16 + "'\n", "logo.png": b"\0\1"})
    memory = project.call("agit", reason=REASON, **rollback)["memory"]

    assert (memory["kind"], memory["title"], memory["anchor_status"]) == ("failed_attempt", REASON, "ACTIVE")
    assert [anchor["symbol"] for anchor in memory["anchors"]] == ["Cache.get"]
    diff = stored_diff(project)
    assert "+            self.reload(key)" in diff and "[REDACTED:aws_key]" in diff and "logo.png" not in diff


def test_it_is_known_when_it_comes_back_until_it_is_resolved(project):
    memory_id = project.write({"cache.py": TRIED}).call("agit", action="restore", reason=REASON)["memory"]["id"]
    assert repeated(project) == []
    assert repeated(project.replace("cache.py", "Entry(value)", "Entry(value, time.time())")) == []

    project.write({"cache.py": TRIED.replace("age", "elapsed").replace("30", "120").replace("\n", "\r\n")})
    assert repeated(project) == [memory_id]
    assert repeated(project, query="cache get entry") == [memory_id]

    project.call("memory", action="resolve", memory_id=memory_id, reason="There is a lock now")
    assert repeated(project) == []


def test_a_new_method_is_remembered_on_its_class_and_a_setting_on_its_file(project):
    project.write({"cache.py": CACHE + "\n    def clear(self):\n        self.entries.clear()\n"})
    memory = project.call("agit", action="restore", reason="Clearing drops pinned entries.")["memory"]
    assert [anchor["symbol"] for anchor in memory["anchors"]] == ["Cache"]

    project.write({"app.toml": "workers = 4\n"}).call("agit", action="commit")
    memory = project.write({"app.toml": "workers = 64\n"}).call("agit", action="restore", reason="No memory.")["memory"]
    assert [(anchor["path"], anchor["symbol"]) for anchor in memory["anchors"]] == [("app.toml", None)]


def test_without_a_reason_nothing_is_remembered(project):
    project.write({"cache.py": TRIED}).call("agit", action="restore")
    assert project.call("memory")["total"] == 0


def test_a_damaged_store_does_not_cost_the_undo(project):
    with open(folders.store_path(project.call("workspace", action="status")["repo_id"]), "wb") as store:
        store.write(b"not a database" * 100)
    reply = project.write({"cache.py": TRIED}).call("agit", action="restore", reason=REASON)
    assert "NOT recorded" in reply["notes"][-1]
    project.call("agit", action="restore", target=reply["undo"])
    assert project.read("cache.py") == TRIED


def test_the_hook_can_ask_about_one_file(project):
    project.write({"cache.py": TRIED}).call("agit", action="restore", reason=REASON)
    with project.session() as call:
        ws = call.open()
        project.write({"cache.py": TRIED})
        (repeat,) = repeats(ws.store, str(project.root), ["cache.py", "gone.py"])
    assert "cache.py:4" in repeat.detail and REASON in repeat.detail


def test_asking_imports_nothing_heavy():
    code = "import sys, icn.knowledge.attempts; print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"icn.git", "difflib", "dataclasses", "tree_sitter", "pydantic"} & set(modules)
