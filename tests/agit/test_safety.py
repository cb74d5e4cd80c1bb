"""What checkpoints promise about the user's files and the user's git, one hazard at a time."""

import os
import shutil
import sys
import time

import pytest

from icn import limits
from icn.agit import overwrite
from icn.agit.checkpoints import open_checkpoints
from icn.errors import IcnError
from support.repos import Repo
from support.trees import contents, needs_posix


def commit(repo):
    with open_checkpoints(repo.root, True) as checkpoints:
        return checkpoints.commit("Checkpoint")[1].new


def restore(repo, target=None, *paths):
    with open_checkpoints(repo.root, True) as checkpoints:
        return checkpoints.restore(target, paths)


@needs_posix
def test_line_ends_filters_and_hooks_change_nothing_and_never_run(repo, tmp_path):
    ran = tmp_path / "ran"
    repo.write({".gitattributes": "* text=auto eol=lf ident filter=spy diff=spy\n"}).commit()
    for key in ("filter.spy.clean", "filter.spy.smudge", "diff.spy.textconv", "core.fsmonitor"):
        repo.git("config", "--global", key, f"touch '{ran}'; cat")
    repo.git("config", "--global", "core.autocrlf", "true")
    repo.git("config", "--global", "core.hooksPath", str(tmp_path))
    (tmp_path / "reference-transaction").write_text(f"#!/bin/sh\ntouch '{ran}'\n")
    (tmp_path / "reference-transaction").chmod(0o755)
    repo.write({"crlf.txt": b"a\r\n$Id$\r\n", "mixed.txt": b"a\r\nb\n"})
    saved = contents(repo.root)

    commit(repo)
    repo.write({"crlf.txt": b"a\n$Id$\n", "mixed.txt": None}).call("agit", action="diff")
    restore(repo)

    assert contents(repo.root) == saved
    assert not ran.exists()


def test_inherited_git_variables_steer_nothing(repo, tmp_path, monkeypatch):
    other = Repo.create(tmp_path / "other").write({"theirs": "1"})
    other.commit()
    repo.write({"a": "1"}).commit()
    before = [contents(place.root / ".git") for place in (repo, other)]
    with monkeypatch.context() as patch:
        for name, place in [("DIR", ""), ("INDEX_FILE", "index"), ("OBJECT_DIRECTORY", "objects"), ("WORK_TREE", "..")]:
            patch.setenv(f"GIT_{name}", str(other.root / ".git" / place))
        assert list(commit(repo).files) == ["a"]
        restore(repo.write({"a": "2"}))
    assert repo.read("a") == "1"
    assert [contents(place.root / ".git") for place in (repo, other)] == before


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse some of these names")
def test_odd_names_and_exact_modes(repo):
    names = ["a b", "é/ü.txt", "-rf", "new\nline", 'q"uo\\te', ":(top)*", "git~1", ".GIT/x", os.fsdecode(b"\xff")]
    repo.write(dict.fromkeys(names, "1"))
    for name, mode in zip(names, [0o600, 0o755, 0o444, 0o750], strict=False):
        (repo.root / name).chmod(mode)
    saved = contents(repo.root)
    commit(repo)
    repo.write(dict.fromkeys(names[1:], None))
    (repo.root / "a b").chmod(0o644)

    assert repo.call("agit", action="diff")["changed"] == len(names)
    repo.text("agit", action="restore", paths=["-rf", ":(top)*"])
    assert set(contents(repo.root)) == {"a b", "-rf", ":(top)*"}
    repo.text("agit", action="restore", reason="Odd names").encode()
    assert contents(repo.root) == saved


def test_rolling_back_the_ignore_file_loses_nothing_that_it_hid(repo):
    commit(repo.write({"a": "1", "notes": "old"}))
    repo.write({".gitignore": "data/\nnotes\n", "data/x": "precious", "notes": "new"})
    edited = contents(repo.root)

    first = restore(repo)
    assert (repo.read("data/x"), repo.read("notes")) == ("precious", "old")
    restore(repo, first.undo.id)
    assert contents(repo.root) == edited

    restore(repo)
    restore(repo, restore(repo).undo.id)  # the second restore sees data/x, since nothing hides it now
    assert repo.read("data/x") == "precious"


def test_what_a_checkpoint_ignored_is_not_deleted_once_it_is_visible(repo):
    commit(repo.write({".gitignore": "build/\n*.log\n", "build/x": "1", "logs/a.log": "1"}))
    restore(repo.write({".gitignore": "", "logs/new.py": ""}))
    assert set(contents(repo.root)) == {".gitignore", "build/x", "logs/a.log"}


def test_huge_secret_and_nested_files_are_listed_and_left_alone(repo):
    commit(repo.write({"grows": "small", "vendor/a": "mine", "key.txt": "none yet"}))
    repo.write({".env": "A=1", ".env.example": "A=", "id_rsa": "k", "key.txt": "-----BEGIN RSA PRIVATE KEY-----\n"})
    os.truncate(repo.root / "grows", limits.CHECKPOINT_FILE_BYTES + 1)
    Repo(repo.root / "vendor").write({"a": "theirs"}).git("init", "-q")

    listed = {entry["path"]: entry["reason"] for entry in repo.call("agit")["left_out"]}
    assert listed == {"grows": "larger than 50 MB", "vendor": "nested repository"} | dict.fromkeys(
        [".env", "id_rsa", "key.txt"], "likely secret"
    )
    reply = repo.call("agit", action="restore")
    assert {entry["path"] for entry in reply["skipped"]} == {"grows", "key.txt", "vendor/a"}
    assert reply["changes"] == [{"path": ".env.example", "kind": "deleted"}]
    assert (repo.root / "grows").stat().st_size == limits.CHECKPOINT_FILE_BYTES + 1


def test_a_file_of_exactly_the_limit_is_saved(repo, monkeypatch):
    monkeypatch.setattr(limits, "CHECKPOINT_FILE_BYTES", 4)
    assert list(commit(repo.write({"at": "1234", "past": "12345"})).files) == ["at"]


def test_shared_knowledge_is_not_rolled_back(repo):
    commit(repo.write({"a": "1"}))
    restore(repo.write({".icn/event.md": "learned"}))
    assert repo.read(".icn/event.md") == "learned"


@needs_posix
@pytest.mark.parametrize("ignored", [False, True])
def test_nothing_is_read_or_written_through_a_link(repo, tmp_path, ignored):
    outside = Repo(tmp_path / "outside").write({"a": "theirs", "hard": "theirs"})
    repo.write({"dir/a": "mine", "file": "mine", "hard": "mine"}).commit()
    saved = contents(repo.root)
    commit(repo)
    shutil.rmtree(repo.root / "dir")
    repo.write({"file": None, "hard": None, ".git/info/exclude": "dir\nfile\n" if ignored else ""})
    (repo.root / "dir").symlink_to(outside.root)
    (repo.root / "file").symlink_to(outside.root / "a")
    os.link(outside.root / "hard", repo.root / "hard")
    linked, theirs = contents(repo.root), contents(outside.root)

    with pytest.raises(IcnError, match="outside"):
        repo.call("agit", action="restore", paths="dir/a")
    rollback = restore(repo)
    assert contents(repo.root) == saved
    assert set(rollback.discarded.new.files) == {"dir", "file", "hard"}
    restore(repo, rollback.undo.id)
    assert (contents(repo.root), contents(outside.root)) == (linked, theirs)


def test_a_folder_makes_way_for_a_file_only_if_all_of_it_can_be_saved(repo):
    commit(repo.write({".gitignore": "*.log\n", "x": "file", "y": "file"}))
    rollback = restore(repo.write({"x": None, "x/run.log": "only copy", "y": None, "y/.env": "secret"}))
    assert list(rollback.outcome.skipped) == ["y"]
    assert (repo.read("x"), repo.read("y/.env")) == ("file", "secret")
    restore(repo, rollback.undo.id)
    assert repo.read("x/run.log") == "only copy"


def test_a_file_edited_while_a_rollback_runs_is_left_alone(repo, monkeypatch):
    commit(repo.write({"a": "1"}))
    stage = overwrite._stage
    monkeypatch.setattr(overwrite, "_stage", lambda *args: (repo.write({"a": "3"}), stage(*args))[1])
    assert restore(repo.write({"a": "2"})).outcome.skipped == {"a": "changed while the action ran"}
    assert repo.read("a") == "3"


@needs_posix
def test_an_edit_that_keeps_size_and_time_is_seen(repo, monkeypatch):
    monkeypatch.setattr("icn.worktree.stamps._FINE_TICK_NS", 0)
    os.utime(repo.write({"a": "1"}).root / "a", (0, 0))
    time.sleep(0.02)
    commit(repo)
    os.utime(repo.write({"a": "2"}).root / "a", (0, 0))
    restore(repo)
    assert repo.read("a") == "1"


def test_a_full_disk_changes_no_file(repo, monkeypatch):
    commit(repo.write({"a": "1", "b": "1"}))
    edited = contents(repo.write({"a": "2", "b": "2", "c": "2"}).root)

    def full(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(overwrite, "_stage", full)
    with pytest.raises(IcnError, match="No space left"):
        restore(repo)
    assert contents(repo.root) == edited


def test_an_agit_folder_that_came_with_a_clone_is_refused(repo, tmp_path):
    commit(repo.write({"a": "1"}))
    repo.git("add", "-f", ".agit")
    repo.commit()
    clone = repo.clone(tmp_path / "clone")
    with pytest.raises(IcnError, match="not made by ICN on this machine"):
        clone.call("agit")
    assert clone.git("status", "--porcelain", "--ignored") == ""


def test_an_agit_folder_from_another_machine_is_refused_but_a_moved_checkout_keeps_its_own(repo, tmp_path, monkeypatch):
    commit(repo.write({"a": "1"}))
    moved = Repo(repo.root.rename(tmp_path / "moved"))
    restore(moved.write({"a": "2"}))
    assert moved.read("a") == "1"

    monkeypatch.setenv("INFINITE_CODE_HOME", str(tmp_path / "another-machine"))
    with pytest.raises(IcnError, match="not made by ICN on this machine"):
        commit(moved)


@needs_posix
def test_an_agit_link_is_refused(repo, tmp_path):
    (tmp_path / "outside").mkdir()
    (repo.root / ".agit").symlink_to(tmp_path / "outside")
    with pytest.raises(IcnError, match="not made by ICN"):
        commit(repo)
    assert not list((tmp_path / "outside").iterdir())


def test_a_linked_worktree_has_checkpoints_of_its_own(repo, tmp_path):
    repo.write({"a": "1"}).commit()
    repo.git("worktree", "add", "-q", str(tmp_path / "linked"))
    linked = Repo(tmp_path / "linked")
    assert list(commit(linked).files) == ["a"]
    assert not (repo.root / ".agit").exists()
    assert linked.git("status", "--porcelain") == ""


@needs_posix
def test_a_link_that_cannot_be_made_does_not_stop_the_rest(repo, monkeypatch):
    def refuse(*_):
        raise PermissionError("A required privilege is not held by the client")

    (repo.write({"file": "mine"}).root / "link").symlink_to("file")
    commit(repo)
    repo.write({"file": "changed", "link": None}).write({"link": "now a file"})
    monkeypatch.setattr("pathlib.Path.symlink_to", refuse)
    assert list(restore(repo).outcome.skipped) == ["link"]
    assert (repo.read("file"), repo.read("link")) == ("mine", "now a file")
