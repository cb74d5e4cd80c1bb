from icn.worktree import listing


def test_a_file_counts_though_git_and_the_disk_spell_it_differently(repo, monkeypatch):
    repo.write({"Caf\u00e9.py": "", ".gitignore": "*.py\n"}).git("add", "-f", "Caf\u00e9.py")
    (repo.root / "Caf\u00e9.py").unlink()
    repo.write({"cafe\u0301.py": "", "ignored.py": ""})
    monkeypatch.setattr(listing, "_FOLDS_NAMES", True)
    assert sorted(listing.list_files(repo.root, ()).files) == [".gitignore", "cafe\u0301.py"]
