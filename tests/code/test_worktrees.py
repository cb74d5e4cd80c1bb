"""A new worktree's index starts from another checkout's, and goes when its worktree does."""

import errno
import shutil

import pytest

from icn.code.index import reading, schema
from icn.repo.identity import resolve_checkout
from support.graphs import content, fresh_content
from support.repos import Repo

FILES = {
    "ledger.py": "def settle(order):\n    return order\n",
    "orders.py": "from ledger import settle\n\n\ndef close(order):\n    return settle(order)\n",
    "old.py": "def retired():\n    pass\n",
    **{f"parts/p{n}.py": f"def part{n}():\n    return {n}\n" for n in range(40)},
}


@pytest.fixture
def parsed(monkeypatch):
    """The paths that the index has handed to a worker."""
    paths, run = [], reading.bounded.run

    def noting(function, *args, content):
        paths.extend([args[0].path] if function is reading._read_content else [])
        return run(function, *args, content=content)

    monkeypatch.setattr(reading.bounded, "run", noting)
    return paths


@pytest.fixture
def worktree(repo, tmp_path):
    repo.write(FILES)
    repo.commit()
    repo.call("workspace")
    repo.git("worktree", "add", "-q", str(tmp_path / "task"))
    return Repo(tmp_path / "task")


def indexed(checkout):
    with checkout.session() as call:
        return content(call.open().index)


def test_only_what_differs_is_parsed_and_the_index_equals_a_fresh_one(repo, worktree, parsed):
    repo.write({"draft.py": "def uncommitted():\n    pass\n"})
    before = indexed(repo)
    worktree.write({"ledger.py": "def pay(order):\n    return order\n", "old.py": None, "new.py": "import orders\n"})
    parsed.clear()
    seeded = indexed(worktree)
    assert parsed == ["ledger.py", "new.py"]
    assert seeded == fresh_content(worktree.root)
    assert indexed(repo) == before


def test_what_differs_from_the_other_checkout_is_no_change_here(repo, worktree):
    with repo.session() as call:
        theirs = call.open().index.generation
    worktree.write({"old.py": None})
    with worktree.session() as call:
        index = call.open().index
        assert index.changed_since(theirs) is None
        assert index.changed_since(f"{index.generation.partition(':')[0]}:0") is None


def test_reindex_reads_every_file_again(worktree, parsed):
    worktree.call("workspace", action="reindex")
    assert sorted(parsed) == sorted(FILES)


@pytest.mark.parametrize("kept_bytes", [0, 100, 30_000])
def test_a_damaged_index_is_not_passed_on(repo, worktree, kept_bytes):
    database = resolve_checkout(repo.root).cache / schema.FILE_NAME
    data = database.read_bytes()
    database.write_bytes(data[:kept_bytes] + b"\xff" * (len(data) - kept_bytes))
    assert indexed(worktree) == fresh_content(worktree.root)


def test_a_worktree_that_cannot_write_its_index_starts_from_one_too(worktree, parsed, monkeypatch):
    folder, connect = resolve_checkout(worktree.root).cache, schema.connect

    def refuse(*_):
        raise OSError(errno.EROFS, "Read-only file system")

    monkeypatch.setattr("os.link", refuse)
    monkeypatch.setattr(schema, "connect", lambda where: refuse() if where == folder else connect(where))
    worktree.write({"new.py": "def added():\n    pass\n"})
    parsed.clear()
    assert worktree.call("workspace")["index"]["symbols"] == 44
    assert parsed == ["new.py"]


def test_the_index_of_a_worktree_that_is_gone_is_removed_and_its_memories_are_not(repo, worktree):
    memory_id = worktree.remember("Settling is final", "settle")
    worktree.call("workspace")
    cache = resolve_checkout(worktree.root).cache
    repo.call("workspace")
    assert (cache / schema.FILE_NAME).exists()
    shutil.rmtree(worktree.root)
    assert repo.memory(memory_id)["anchor_status"] == "ACTIVE"
    assert not cache.exists()
