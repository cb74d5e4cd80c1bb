"""Git as people have it: SHA-256, partial and sparse clones, LFS, templates, containers and old versions."""

import hashlib
import json
import os
import shutil
import sqlite3

import pytest

from icn import git
from icn.errors import IcnError
from icn.repo.gitdir import branch_tips
from icn.worktree.history import History
from support.repos import Repo
from support.server import run_icn

LEDGER = "def settle(book, due):\n    book.rows.append(due - book.paid)\n    return len(book.rows)\n"
OTHER = "def audit(book):\n    return sorted(book.rows, key=abs)\n"


@pytest.fixture
def rule(repo):
    """A shared, critical rule on `settle`."""
    repo.write({"books/ledger.py": LEDGER + OTHER, "web/page.py": "TITLE = 1\n"}).commit()
    rule = repo.remember("Never settle twice", "settle", kind="invariant", severity="critical")
    assert run_icn("share", "--all", cwd=repo.root).returncode == 0
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.commit("Share")
    return rule


@pytest.fixture
def ci_clone(repo, tmp_path, monkeypatch):
    def clone(*options):
        monkeypatch.setenv("INFINITE_CODE_HOME", str(tmp_path / "ci"))
        repo.git("clone", "-q", *options, repo.root.as_uri(), str(tmp_path / "clone"))
        return Repo(tmp_path / "clone")

    return clone


def gate(repo, *options):
    return run_icn("check", "--fail-on", "high", *options, cwd=repo.root)


def test_a_move_is_followed_in_a_sha256_repository(tmp_path):
    repo = Repo(tmp_path)
    repo.git("init", "-q", "--object-format=sha256")
    repo.write({"ledger.py": LEDGER}).commit()
    rule = repo.remember("It must hold", "settle")
    repo.git("mv", "ledger.py", "books.py")
    repo.commit()
    assert [it["path"] for it in repo.memory(rule)["anchors"]] == ["books.py"]
    assert git.line_origins(repo.root, "books.py", 1, 3) == {"ledger.py": 3}


@pytest.mark.parametrize("now", [LEDGER.replace("-", "+") + OTHER, OTHER, None], ids=["edit", "removal", "no file"])
def test_a_partial_clone_fails_the_gate_without_the_old_file(repo, rule, ci_clone, now):
    repo.write({"books/ledger.py": now}).commit()
    done = gate(ci_clone("--filter=blob:none"), "--base", "HEAD~1")
    assert (done.returncode, rule in done.stdout, "partial clone" in done.stdout) == (1, True, True), done.stderr


@pytest.mark.parametrize("left_out", ["blob:none", "tree:0"])
def test_a_partial_clone_follows_a_move_and_says_what_it_cannot_tell(repo, rule, ci_clone, left_out):
    repo.git("mv", "books/ledger.py", "books/sums.py")
    repo.replace("books/sums.py", "abs", "str").commit()
    clone = ci_clone(f"--filter={left_out}")
    assert [it["path"] for it in clone.memory(rule)["anchors"]] == ["books/sums.py"]
    for action in ("why", "symbol"):
        assert "settle" in clone.text("investigate", action=action, symbol="settle")
    if left_out == "tree:0":
        with pytest.raises(IcnError, match="partial clone"):
            clone.text("investigate", action="history", symbol="settle")
    else:
        assert "settle" in clone.text("investigate", action="history", symbol="settle")
        assert run_icn("harvest", cwd=clone.root).returncode == 0


def test_what_a_sparse_checkout_leaves_out_is_still_judged(repo, rule, ci_clone):
    clone = ci_clone()
    clone.git("sparse-checkout", "set", "--cone", "web")
    assert clone.memory(rule)["anchor_status"] == "ACTIVE"
    repo.replace("books/ledger.py", "-", "+").commit()
    clone.git("pull", "-q")
    assert gate(clone, "--base", "HEAD~1").returncode == 1
    assert clone.memory(rule)["anchor_status"] == "NEEDS_REVIEW"


def test_a_gate_that_cannot_get_the_rules_does_not_pass(rule, ci_clone):
    done = gate(ci_clone("--filter=blob:none", "--sparse"))
    assert (done.returncode, "sparse-checkout add .icn" in done.stderr) == (2, True)


def test_the_gate_saves_no_verdict(repo, rule):
    repo.replace("books/ledger.py", "-", "+")
    assert gate(repo).returncode == 1
    repo.replace("books/ledger.py", "+", "-")
    assert repo.memory(rule)["anchor_status"] == "ACTIVE"


def test_a_touched_lfs_file_is_no_change_and_an_edited_one_is(repo):
    large = b"\0weights"
    pointer = f"version https://git-lfs.github.com/spec/v1\noid sha256:{hashlib.sha256(large).hexdigest()}\nsize 8\n"
    repo.write({".gitattributes": "*.bin filter=lfs\n", "model.bin": pointer}).commit()
    for content, changed in ((large, False), (b"\0Weights", True)):
        repo.write({"model.bin": content})
        assert ("model.bin" in repo.text("investigate", action="change")) == changed
        assert git.uncommitted_paths(repo.root) == ["model.bin"] * changed


@pytest.mark.parametrize(
    "variables",
    [
        {"GIT_CONFIG_COUNT": "2", "GIT_CONFIG_KEY_0": "core.pager", "GIT_CONFIG_VALUE_0": "x"}
        | {"GIT_CONFIG_KEY_1": "Safe.Directory", "GIT_CONFIG_VALUE_1": "/my work"},
        {"GIT_CONFIG_PARAMETERS": "'core.pager'='x' 'safe.directory'='/my work'"},
    ],
)
def test_safe_directory_alone_is_taken_from_the_environment(repo, monkeypatch, variables):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    settings = git.text(repo.root, "config", "--list").split("\n")
    assert "safe.directory=/my work" in settings and "core.pager=x" not in settings


def test_projects_from_one_template_are_told_and_can_part(repo, tmp_path):
    repo.write({"ledger.py": LEDGER}).commit()
    repo.remember("Only for the first")
    second = Repo(shutil.copytree(repo.root, tmp_path / "second"))
    assert "template" in second.call("memory")["notes"][0]
    assert repo.clone(tmp_path / "clone").call("memory")["notes"] == []
    second.write({".icn.toml": 'project_id = "second"\n'})
    assert [it.call("memory")["total"] for it in (repo, second)] == [1, 0]


@pytest.mark.skipif(os.name == "nt", reason="stands in for git with a shell script")
def test_an_old_git_is_named(repo, tmp_path):
    Repo(tmp_path).write({"old/git": "#!/bin/sh\necho git version 2.25.1\n"})
    (tmp_path / "old/git").chmod(0o755)
    done = run_icn("workspace", "--json", cwd=repo.root, env=os.environ | {"PATH": str(tmp_path / "old")})
    assert done.returncode == 1 and "2.25.1, and ICN needs 2.31" in json.dumps([done.stdout, done.stderr])


def test_an_old_sqlite_is_named(repo, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 31, 1))
    with pytest.raises(IcnError, match=r"needs 3\.35"):
        repo.call("workspace")


def test_branches_are_read_as_git_lists_them_however_they_are_stored(repo, tmp_path):
    def listed():
        return dict(map(str.split, repo.git("branch", "--format=%(refname:lstrip=2) %(objectname)").splitlines()))

    repo.write({"a.py": "1"}).commit()
    repo.git("worktree", "add", "-q", "-b", "team/packed", str(tmp_path / "linked"))
    repo.git("pack-refs", "--all")
    repo.write({"a.py": "2"}).commit()
    repo.git("branch", "team/loose")
    (repo.root / ".git/refs/heads/half.lock").touch()
    assert branch_tips(str(tmp_path / "linked")) == branch_tips(str(repo.root)) == listed() and len(listed()) == 3
    repo.git("symbolic-ref", "refs/heads/alias", "refs/heads/team/loose")
    assert History(str(repo.root)).tips() == listed()
