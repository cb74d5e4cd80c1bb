"""What a release stored opens whole. Each `format-N` folder was made by that release, and is never made again."""

import json
import shutil
from pathlib import Path

import pytest

from support.exchange import by_title, icn_explore


@pytest.fixture(params=sorted(Path(__file__).parent.glob("fixtures/format-*")), ids=lambda path: path.name)
def release(request):
    return request.param


@pytest.fixture
def project(release, repo, monkeypatch):
    """The project that the knowledge is about, with the root commit that it had."""
    for name in ("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"):
        monkeypatch.setenv(name, "2026-01-01T00:00:00Z")
    shutil.copytree(release / "project", repo.root, dirs_exist_ok=True, ignore=shutil.ignore_patterns(".icn"))
    repo.commit("Start")
    return repo


def described(memory):
    links = (link for link in memory["links"] if link["kind"] != "IMPACTS")
    return memory | {
        "anchors": sorted([anchor["path"], anchor["symbol"] or ""] for anchor in memory["anchors"]),
        "history": [event["type"] for event in memory["history"]],
        "links": sorted([link["kind"], link.get("memory_id") or link["repo"]] for link in links),
    }


def assert_whole(project, release, **differences):
    expected = json.loads((release / "memories.json").read_text("utf-8"))
    listed = project.call("memory")["memories"]
    assert len([it for it in listed if "user" not in it["applies_to"]]) == len(expected)
    for memory in expected:
        found = described(project.memory(memory["id"]))
        assert {key: found[key] for key in memory} == memory | differences


def assert_the_cascade_still_runs(project):
    project.replace("shop/billing.py", "* retries", "* (retries + 1)")
    project.call("workspace")
    assert by_title(project)["Never retry a charge"]["changed_dependencies"][0]["symbol"] == "send"
    project.replace("shop/billing.py", "retries=0", "retries=1")
    assert "Never retry a charge" in project.text("memory", anchor_status="NEEDS_REVIEW")


def test_the_store_and_the_catalog(release, project, data_home):
    shutil.copytree(release / "data", data_home, dirs_exist_ok=True)
    assert_whole(project, release)
    assert_the_cascade_still_runs(project)


def test_the_personal_store(repo, data_home):
    shutil.copytree(Path(__file__).parent / "fixtures/format-2/data", data_home, dirs_exist_ok=True)
    assert "Answer briefly" in repo.text("workspace")


def test_the_shared_folder(release, project):
    shutil.copytree(release / "project/.icn", project.root / ".icn")
    assert_whole(project, release, authority="imported")
    assert_the_cascade_still_runs(project)


@pytest.mark.parametrize("name", ["knowledge.md", "knowledge.icn", "knowledge.json"])
def test_the_exports(release, project, name):
    icn_explore(project, "import", release / name)
    assert_whole(project, release, authority="imported")
    assert_the_cascade_still_runs(project)


def test_the_checkpoints_and_the_attempt_that_was_rolled_back(release, project, data_home):
    shutil.copytree(release / "data", data_home, dirs_exist_ok=True)
    shutil.unpack_archive(release / "agit.zip", project.root / ".agit")
    project.call("agit", action="restore")
    assert "wait(2 ** attempt)" in project.read("shop/billing.py")
    assert "repeats_failed_attempt" in project.text("investigate", action="change")
