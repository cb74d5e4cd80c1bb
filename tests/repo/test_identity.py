import os
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from icn.errors import IcnError
from icn.repo.evidence import normalise_remote
from icn.repo.identity import resolve_checkout
from support.repos import Repo

REMOTE = "https://example.com/team/shop.git"


def repo_id(repo):
    return resolve_checkout(repo.root).repo_id


@pytest.fixture
def known(repo):
    repo.write({"a.py": "def a():\n    return 1\n"}).commit("First")
    repo.write({"b.py": "def b():\n    return 2\n"}).commit("Second")
    repo.git("remote", "add", "origin", REMOTE)
    repo.id = repo_id(repo)
    return repo


def clone_as(known, path, url, *options):
    known.git("clone", "-q", *options, known.root.as_uri(), str(path))
    clone = Repo(path)
    clone.git("remote", "set-url", "origin", url)
    return clone


@pytest.mark.parametrize(
    "url",
    [
        "https://example.com/team/shop.git",
        "https://user:p@ss@example.com/Team/Shop/",
        "git@example.com:team/shop.git",
        "ssh://git@EXAMPLE.com:22/team/shop",
        "https://example.com/team/shop.git?access_token=abc",
    ],
)
def test_spellings_of_a_remote_agree(url):
    assert normalise_remote(url) == "example.com/team/shop"


@pytest.mark.parametrize("url", ["/srv/shop.git", "../shop", "file:///srv/shop", r"C:\code\shop", "shop"])
def test_a_local_path_is_no_remote(url):
    assert normalise_remote(url) == ""


def test_any_path_inside_names_the_checkout(known):
    known.write({"deep/er/c.py": ""})
    assert resolve_checkout(known.root / "deep" / "er" / "c.py").root == known.root


def test_a_moved_clone_is_the_same_checkout_even_with_a_new_remote(known, tmp_path):
    before = resolve_checkout(known.root)
    moved = Repo(known.root.rename(tmp_path / "moved"))
    moved.git("remote", "set-url", "origin", "https://elsewhere.example/new/name")
    after = resolve_checkout(moved.root)
    assert (after.id, after.repo_id) == (before.id, before.repo_id)


def test_a_known_checkout_keeps_its_repository_through_rewritten_history(known):
    known.git("checkout", "-q", "--orphan", "fresh")
    known.commit("New root")
    known.git("branch", "-D", "main")
    known.git("remote", "set-url", "origin", "https://elsewhere.example/new/name")
    assert repo_id(known) == known.id


def test_second_clones_and_worktrees_share_the_repository(known, tmp_path):
    known.git("worktree", "add", "-q", str(tmp_path / "tree"))
    others = [
        clone_as(known, tmp_path / "ssh", "git@example.com:team/shop"),
        clone_as(known, tmp_path / "shallow", REMOTE, "--depth=1"),
        known.clone(tmp_path / "local"),
        Repo(tmp_path / "tree"),
        Repo(shutil.copytree(known.root, tmp_path / "copy")),
    ]
    checkouts = [resolve_checkout(other.root) for other in others]
    assert {checkout.repo_id for checkout in checkouts} == {known.id}
    assert len({checkout.id for checkout in checkouts}) == len(others)


def test_a_full_clone_joins_a_shallow_one_seen_first(repo, tmp_path):
    repo.commit("First")
    repo.commit("Second")
    shallow = repo_id(clone_as(repo, tmp_path / "shallow", REMOTE, "--depth=1"))
    assert repo_id(clone_as(repo, tmp_path / "full", REMOTE)) == shallow


def test_a_remote_that_was_set_while_icn_was_not_looking_is_known(known, tmp_path):
    known.git("remote", "set-url", "origin", "https://new.example/shop")
    assert repo_id(clone_as(known, tmp_path / "second", "https://new.example/shop")) == known.id


def test_a_fork_is_separate_and_names_its_relative(known, tmp_path):
    reply = clone_as(known, tmp_path / "fork", "https://example.com/other/shop").call("workspace")
    assert reply["repo_id"] != known.id
    assert known.id in reply["notes"][0] and "import" in reply["notes"][0]


def test_a_project_id_joins_a_fork_but_not_a_stranger(known, tmp_path):
    known.write({".icn.toml": 'project_id = "shop"\n'}).commit()
    assert repo_id(known) == known.id
    assert repo_id(clone_as(known, tmp_path / "fork", "https://example.com/other/shop")) == known.id
    stranger = Repo.create(tmp_path / "stranger").write({".icn.toml": 'project_id = "shop"\n'})
    stranger.commit("Unrelated")
    assert repo_id(stranger) != known.id
    assert "same project id" in stranger.text("workspace")


def test_another_project_at_the_same_path_does_not_inherit(known, tmp_path):
    known.root.rename(tmp_path / "away")
    newcomer = Repo.create(known.root)
    newcomer.commit("Unrelated")
    assert repo_id(newcomer) != known.id
    assert repo_id(Repo(tmp_path / "away")) == known.id


def test_knowledge_survives_the_arrival_of_git(tmp_path):
    folder = Repo(tmp_path / "plain").write({"a.py": "def a():\n    return 1\n"})
    memory_id = folder.remember("a stays pure", "a")
    folder.git("init", "-q")
    assert folder.memory(memory_id)["anchor_status"] == "ACTIVE"
    folder.commit()
    assert folder.memory(memory_id)["anchor_status"] == "ACTIVE"
    assert folder.clone(tmp_path / "second").memory(memory_id)["anchor_status"] == "ACTIVE"


@pytest.mark.parametrize("place", [Path.home, lambda: Path(Path.home().anchor)])
def test_home_and_a_drives_root_are_refused(place):
    with pytest.raises(IcnError, match="not a project"):
        resolve_checkout(place())


def test_a_project_below_a_home_that_is_under_git_is_its_own(tmp_path):
    Repo(Path.home()).git("init", "-q")
    project = Repo(Path.home() / "project").write({"a.py": "def a():\n    return 1\n"})
    assert project.call("workspace")["index"]["symbols"] == 1
    assert resolve_checkout(project.root).root == project.root


def test_credentials_are_never_stored(repo, data_home):
    repo.commit()
    repo.git("remote", "add", "origin", "https://me:hunter2secret@example.com/team/shop.git")
    repo.call("workspace")
    assert not [path for path in data_home.rglob("*") if path.is_file() and b"hunter2secret" in path.read_bytes()]


def test_an_inherited_git_dir_is_ignored(known, tmp_path, monkeypatch):
    other = Repo.create(tmp_path / "other")
    other.commit("Unrelated")
    monkeypatch.setenv("GIT_DIR", str(known.root / ".git"))
    assert repo_id(other) != known.id


@pytest.mark.skipif(os.name == "nt", reason="the planted commands are shell scripts")
def test_opening_runs_nothing_from_the_repository(known, tmp_path):
    proof = tmp_path / "ran"
    known.write({".gitattributes": "*.py filter=a=b diff=trap\n"}).commit()
    for key in ("core.fsmonitor", "filter.a=b.clean", "diff.trap.textconv", "diff.external"):
        known.git("config", key, f"touch '{proof}'; cat")
    known.remember("a is one", "a")
    known.write({"a.py": "def a():\n    return 3\n"})
    known.call("workspace")
    known.call("investigate", action="change")
    known.call("investigate", action="history", symbol="a")
    assert not proof.exists()


@pytest.mark.parametrize("options", [(), ("--depth=1",)])
@pytest.mark.parametrize("remote", [REMOTE, None])
def test_a_local_clone_that_is_opened_before_its_source_shares_with_it(repo, tmp_path, options, remote):
    repo.commit("First")
    repo.commit("Second")
    if remote:
        repo.git("remote", "add", "origin", remote)
    clone = clone_as(repo, tmp_path / "a clone", repo.root.as_uri(), *options)
    assert repo_id(clone) == repo_id(repo)


def test_clones_of_a_bare_repository_agree_and_it_is_itself_refused(known, tmp_path):
    bare = known.clone(tmp_path / "the hub.git", "--bare")
    bare.git("remote", "remove", "origin")
    bare.git("worktree", "add", "-q", str(tmp_path / "tree"), "main")
    shallow = clone_as(bare, tmp_path / "shallow", bare.root.as_uri(), "--depth=1")
    assert repo_id(shallow) == repo_id(Repo(tmp_path / "tree")) == known.id
    with pytest.raises(IcnError, match="bare repository"):
        resolve_checkout(bare.root / "hooks")


def test_a_fork_cloned_over_its_relative_is_separate_and_the_same_project_cloned_again_is_not(known, tmp_path):
    source = Repo(known.root.rename(tmp_path / "away"))
    again = clone_as(source, known.root, REMOTE)
    assert repo_id(again) == known.id
    again.root.rename(tmp_path / "away too")
    assert repo_id(clone_as(source, known.root, "https://example.com/other/shop")) != known.id


def test_a_clone_of_any_remote_of_a_known_checkout_joins_it(known, tmp_path):
    upstream = "https://example.com/upstream/shop"
    known.git("remote", "add", "upstream", upstream)
    assert repo_id(known) == known.id
    assert repo_id(clone_as(known, tmp_path / "upstream", upstream)) == known.id


def test_a_checkout_that_git_cannot_read_does_not_stop_its_fork(known, tmp_path):
    fork = clone_as(known, tmp_path / "fork", "https://example.com/other/shop")
    (known.root / ".git" / "config").write_text("[broken")
    assert repo_id(fork) != known.id


def test_a_new_project_that_gets_a_deleted_ones_inode_does_not_inherit(tmp_path):
    project = Repo(tmp_path).write({"a.py": ""})
    project.git("init", "-q", "-b", "main", "--template=")
    project.commit("First")
    first = repo_id(project)
    (tmp_path / ".git" / "config").rename(tmp_path / "old config")
    (tmp_path / ".git" / "refs" / "heads" / "main").unlink()
    project.git("init", "-q", "--template=")
    project.commit("Unrelated")
    assert repo_id(project) != first


def test_a_submodule_is_a_repository_of_its_own(known, tmp_path):
    library = Repo.create(tmp_path / "library").write({"lib.py": "def helper():\n    return 1\n"})
    library.commit()
    known.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", str(library.root), "vendor")
    assert repo_id(Repo(known.root / "vendor")) == repo_id(library) != known.id
    assert known.memory(known.remember("Stays pure", "helper"))["anchors"][0]["path"] == "vendor/lib.py"


def test_many_first_openings_at_once_agree(tmp_path):
    folder = Repo(tmp_path).write({"a.py": "def a():\n    return 1\n"})
    with ThreadPoolExecutor(6) as pool:
        ids = set(pool.map(lambda number: folder.remember(f"Finding {number}", "a"), range(6)))
    assert {memory["id"] for memory in folder.call("memory")["memories"]} == ids
    assert folder.call("workspace", action="list")["total"] == 1


def test_git_that_arrives_in_a_folder_above_names_the_knowledge_below(tmp_path):
    inner = Repo(tmp_path / "src").write({"a.py": ""})
    inner_id = repo_id(inner)
    Repo(tmp_path).git("init", "-q")
    assert f"--repo-id {inner_id}" in inner.text("workspace")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow neither")
def test_a_working_directory_that_is_not_text_or_is_gone_is_named(tmp_path, monkeypatch):
    folder = tmp_path / os.fsdecode(b"caf\xe9")
    folder.mkdir()
    monkeypatch.chdir(folder)
    with pytest.raises(IcnError, match="not UTF-8"):
        resolve_checkout(".")
    folder.rmdir()
    with pytest.raises(IcnError, match="working directory is gone"):
        resolve_checkout(".")
