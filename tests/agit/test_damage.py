"""A rollback changes no file unless it can be undone, and unless it is still wanted."""

import os

import pytest

from icn.errors import IcnError
from icn.tools.session import Caller


def cut_short(repo, name):
    blob = repo.git("hash-object", name)
    stored = repo.root / ".agit/objects" / blob[:2] / blob[2:]
    stored.chmod(0o600)
    os.truncate(stored, stored.stat().st_size // 2)


def test_work_whose_stored_copy_is_damaged_is_stored_again_before_a_restore(repo):
    work = os.urandom(4000).hex()
    repo.write({"a.txt": "first\n"}).call("agit", action="commit")
    repo.write({"a.txt": work}).call("agit", action="diff")
    cut_short(repo, "a.txt")
    undo = repo.call("agit", action="restore")["undo"]
    assert repo.read("a.txt") == "first\n"
    repo.call("agit", action="restore", target=undo)
    assert repo.read("a.txt") == work


def test_a_damaged_checkpoint_is_not_restored(repo):
    repo.write({"a.txt": os.urandom(4000).hex(), "b.txt": "first"}).call("agit", action="commit")
    cut_short(repo, "a.txt")
    repo.write({"a.txt": "work", "b.txt": "work"})
    with pytest.raises(IcnError, match="damaged"):
        repo.call("agit", action="restore")
    assert repo.read("a.txt") == repo.read("b.txt") == "work"


@pytest.mark.parametrize("call", [{"action": "restore"}, {"action": "reset", "hard": True}])
def test_a_cancelled_call_resets_no_file(repo, call):
    repo.write({"a.txt": "first"}).call("agit", action="commit")
    repo.write({"a.txt": "work"})
    with pytest.raises(IcnError, match="cancelled"):
        repo.call("agit", Caller(has_cancelled=lambda: True), **call)
    assert repo.read("a.txt") == "work"
