"""Verdicts are current and cheap whatever the state of the index, the store and the history."""

import os
import shutil
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace

import pytest

from icn.anchors import fingerprints
from icn.anchors.model import CodeSnapshot
from icn.repo import folders
from icn.repo.identity import resolve_checkout
from icn.store import log, memories, vouchings
from icn.store.connection import Store
from icn.store.events import Event, NewMemory
from icn.trust import judging
from icn.trust.edits import refresh_paths
from support.trees import needs_posix

ORIGINAL = "#: a.py\ndef wait(job):  # <- memory\n    return job.result(timeout=30)\n"
EDITED = ORIGINAL.replace("30", "60")


@pytest.fixture
def story(scene, repo):
    story = scene(ORIGINAL)
    repo.call("workspace", action="open")
    return story


@pytest.fixture
def judged(monkeypatch):
    """The paths of the anchors that the cascade runs on."""
    paths, judge = [], judging.judge
    monkeypatch.setattr(
        judging, "judge", lambda snapshots, *rest: paths.append(snapshots[0].path) or judge(snapshots, *rest)
    )
    return paths


def hook(repo, *paths):
    checkout = resolve_checkout(str(repo.root))
    with closing(Store(checkout.repo_id, checkout.id)) as store:
        return refresh_paths(store, str(repo.root), checkout.branch, paths)


def add_memory(repo, snapshot):
    event = Event(type="record", authority="imported")
    event.memories.append(NewMemory(memory_id="m1", kind="note", title="From outside", body="", severity="low"))
    event.vouch("m1", snapshot)
    with repo.session() as call:
        log.append(call.open().store, event)
    return lambda: repo.memory("m1")["anchor_status"]


def vouched_snapshot(story):
    with story.repo.session() as call:
        ws = call.open()
        return vouchings.last(ws.store, memories.get(ws.store, story.id).anchors[0].anchor_id).snapshot


def test_only_the_anchors_of_an_edited_file_are_judged_again(story, repo, judged):
    repo.write({"b.py": "def other():\n    return compute(1)\n", "c.py": "def gone():\n    return spin(wheel, 2)\n"})
    for name in ("other", "gone"):
        repo.remember(f"About {name}", name)
    repo.write({"c.py": None})
    story.status()
    judged.clear()
    os.utime(repo.root / "b.py")
    story.status()
    assert judged == []
    story.become(EDITED).status()
    assert judged == ["a.py"]


@needs_posix
def test_edit_that_keeps_the_size_and_the_time_is_seen(story, repo):
    status = (repo.root / "a.py").stat()
    repo.replace("a.py", "30", "60")
    os.utime(repo.root / "a.py", ns=(status.st_atime_ns, status.st_mtime_ns))
    assert story.status() == "NEEDS_REVIEW"


def test_ignored_file_is_watched_too(story, repo):
    repo.write({"local.ini": "mode = fast\n"})
    memory_id = repo.call("record", summary="Keep it fast", files=["local.ini"])["primary_memory"]
    repo.write({".gitignore": "local.ini\n"})
    assert [repo.memory(memory_id)["anchor_status"] for _ in range(3)] == ["ACTIVE"] * 3
    repo.write({"local.ini": "mode = slow\n"})
    assert repo.memory(memory_id)["anchor_status"] == "NEEDS_REVIEW"


def test_deleting_the_cache_changes_no_verdict(story, data_home):
    story.become(EDITED).expect("NEEDS_REVIEW")
    story.become(ORIGINAL.replace("a.py", "b.py"))
    shutil.rmtree(data_home / "cache")
    story.expect("NEEDS_REVIEW b.py::wait")


def test_new_fingerprint_version_changes_no_status(story, repo, monkeypatch):
    digest = fingerprints.digest
    monkeypatch.setattr(fingerprints, "VERSION", fingerprints.VERSION + 1)
    monkeypatch.setattr(fingerprints, "digest", lambda parts: digest(["new", *parts]))
    story.become(ORIGINAL.replace("=30", " = 30")).expect("ACTIVE 1.0")
    story.become(EDITED).expect("NEEDS_REVIEW")


def test_snapshot_without_source_goes_by_its_fingerprints(story):
    status = add_memory(story.repo, replace(vouched_snapshot(story), source="", commit="f" * 40))
    story.become(ORIGINAL.replace("a.py", "b.py"))
    assert status() == "ACTIVE"
    story.become(EDITED.replace("a.py", "b.py"))
    assert status() == "NEEDS_REVIEW"


def test_snapshot_without_fingerprints_needs_review(story):
    status = add_memory(story.repo, CodeSnapshot("symbol", "a.py", "wait"))
    assert status() == "NEEDS_REVIEW"
    story.become("#: a.py\n")
    assert status() == "ORPHANED"


@pytest.mark.parametrize(("options", "commit"), [((), None), ((), "0" * 40), (("--depth=1", "--no-local"), None)])
def test_fresh_clone_tells_a_move_from_a_twin(scene, repo, tmp_path, monkeypatch, options, commit):
    twin = ORIGINAL.replace("a.py", "twin.py").replace("  # <- memory", "")
    repo.call("workspace", action="open")
    story = scene(ORIGINAL + twin)
    snapshot = vouched_snapshot(story)
    story.become(twin)
    repo.commit("Delete")
    monkeypatch.setenv("INFINITE_CODE_HOME", str(tmp_path / "teammate"))
    clone = repo.clone(tmp_path / "clone", *options)
    status = add_memory(clone, replace(snapshot, commit=commit or snapshot.commit))
    assert status() == "ORPHANED"
    clone.write(ORIGINAL.replace("a.py", "moved.py"))
    assert status() == "ACTIVE"


def test_answers_are_true_while_another_process_holds_the_write_lock(story, repo):
    with closing(sqlite3.connect(folders.store_path(resolve_checkout(str(repo.root)).repo_id))) as writer:
        writer.execute("BEGIN IMMEDIATE")
        assert story.become(EDITED).status() == "NEEDS_REVIEW"
    assert story.status() == "NEEDS_REVIEW"
    assert story.become(ORIGINAL).status() == "NEEDS_REVIEW"


def test_several_refresh_at_once(story):
    story.become(EDITED)
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(lambda _: story.status(), range(8))) == {"NEEDS_REVIEW"}
    assert story.become(ORIGINAL).status() == "NEEDS_REVIEW"


def test_what_a_hook_saw_counts_after_the_edit_is_undone(story, repo):
    story.become(EDITED)
    assert [(change.memory_id, change.after) for change in hook(repo, "a.py")] == [(story.id, "NEEDS_REVIEW")]
    assert hook(repo, "a.py") == []
    assert "reverted" in story.become(ORIGINAL).expect("NEEDS_REVIEW")["reason"]


def test_hook_on_a_new_branch_lowers_only_that_branch(story, repo):
    repo.git("switch", "-c", "feature")
    story.become(EDITED)
    hook(repo, "a.py")
    story.become(ORIGINAL)
    repo.git("switch", "main")
    story.expect("ACTIVE")
    repo.git("switch", "feature")
    story.expect("NEEDS_REVIEW")


def test_hook_follows_a_move_and_leaves_a_long_search_to_the_next_call(story, repo):
    story.become(ORIGINAL.replace("a.py", "b.py"))
    assert hook(repo, "a.py") == []
    story.become(ORIGINAL.replace("a.py", "c.py"))
    repo.write({f"many/{number}.py": "" for number in range(50)})
    assert [change.after for change in hook(repo, "b.py")] == ["NEEDS_REVIEW"]
    story.expect("ACTIVE c.py::wait")


@pytest.mark.parametrize(("edit", "unwanted"), [(False, "tree_sitter dataclasses"), (True, "rapidfuzz")])
def test_hook_imports_little(story, repo, edit, unwanted):
    checkout = resolve_checkout(str(repo.root))
    if edit:
        story.become(EDITED)
    program = """
import sys
from icn.store.connection import Store
from icn.trust.edits import refresh_paths
print(len(refresh_paths(Store(sys.argv[1], sys.argv[3]), sys.argv[2], "main", ["a.py"])), *sys.modules)
"""
    arguments = [checkout.repo_id, str(repo.root), checkout.id]
    changes, *modules = subprocess.check_output([sys.executable, "-c", program, *arguments], text=True).split()
    assert int(changes) == edit
    assert not {"pydantic", "git", "mcp", *unwanted.split()} & set(modules)
