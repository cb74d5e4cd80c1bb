import time
from functools import partial

import pytest

from icn import git
from icn.code.index.scanning import Scanner
from icn.worktree import listing


def test_a_file_counts_though_git_and_the_disk_spell_it_differently(repo, monkeypatch):
    repo.write({"Caf\u00e9.py": "", ".gitignore": "*.py\n"}).git("add", "-f", "Caf\u00e9.py")
    (repo.root / "Caf\u00e9.py").unlink()
    repo.write({"cafe\u0301.py": "", "ignored.py": ""})
    monkeypatch.setattr(listing, "_FOLDS_NAMES", True)
    assert sorted(listing.list_files(repo.root, ()).files) == [".gitignore", "cafe\u0301.py"]


def files_for_a_new_process(repo, cache, exclude=()):
    time.sleep(0.06)  # so that the stamps are believed
    return Scanner(repo.root, exclude, cache).files()


def test_a_new_process_checks_the_saved_listing_and_does_not_ask_git(repo, tmp_path, monkeypatch):
    repo.write({"a/one.py": "", "a/two.py": ""}).commit()
    files_for_a_new_process(repo, tmp_path)
    monkeypatch.setattr(git, "working_paths", lambda _: pytest.fail("git was asked"))
    assert files_for_a_new_process(repo, tmp_path) == ["a/one.py", "a/two.py"]


def test_a_saved_listing_is_not_believed_once_anything_behind_it_has_changed(repo, tmp_path):
    files = partial(files_for_a_new_process, repo, tmp_path)
    repo.write({"a/one.py": ""}).commit()
    assert files() == ["a/one.py"]
    repo.write({"a/two.py": ""})
    assert files() == ["a/one.py", "a/two.py"]
    assert files(("one.py",)) == ["a/two.py"]
    assert files() == ["a/one.py", "a/two.py"]
    (tmp_path / "ignored").write_text("two.py\n")
    repo.git("config", "--global", "core.excludesFile", str(tmp_path / "ignored"))
    assert files() == ["a/one.py"]
    saved = tmp_path / "listing"
    saved.write_bytes(saved.read_bytes().replace(b"one.py", b"two.py"))
    assert files() == ["a/one.py"]
