import pytest

from icn.agit import store
from icn.agit.checkpoints import last_checkpoint
from icn.errors import IcnError
from support.repos import Repo
from support.trees import contents


@pytest.fixture
def project(repo):
    repo.write({"a.py": "A = 1\n", "lib/b.py": "B = 1\n"}).commit()
    return repo


def agit(repo, action, **arguments):
    return repo.call("agit", action=action, **arguments)


def changes(reply):
    return {change["path"]: change["kind"] for change in reply["changes"]}


def test_status_and_diff_show_what_changed_since_the_last_commit(project):
    assert "No checkpoint yet" in project.text("agit")
    agit(project, "commit", message="Start")
    project.write({"a.py": "A = 2\n", "lib/b.py": None, "c.py": "C = 1\n"})

    assert changes(agit(project, "status")) == {"a.py": "modified", "c.py": "added", "lib/b.py": "deleted"}
    diff = agit(project, "diff")["diff"]
    assert all(line in diff for line in ("-A = 1", "+A = 2", "-B = 1", "+C = 1"))
    assert "C = 1" not in project.text("agit", action="diff", paths="a.py")


def test_restore_goes_to_the_last_commit_and_its_undo_comes_back(project):
    agit(project, "commit")
    saved = contents(project.root)
    project.write({"a.py": "A = 2\n", "lib/b.py": None, "new/c.py": "C = 1\n"})
    edited = contents(project.root)

    undo = agit(project, "restore")["undo"]
    assert contents(project.root) == saved
    assert not (project.root / "new").exists()
    assert agit(project, "restore")["changed"] == 0, "an undo checkpoint is not the last commit"

    agit(project, "restore", target=undo)
    assert contents(project.root) == edited


def test_restore_with_paths_leaves_the_rest(project):
    agit(project, "commit")
    project.write({"a.py": "A = 2\n", "lib/b.py": "B = 2\n", "lib/c.py": ""})
    assert changes(agit(project, "restore", paths=str(project.root / "lib"))) == {
        "lib/b.py": "modified",
        "lib/c.py": "deleted",
    }
    assert project.read("a.py") == "A = 2\n"


def test_restoring_a_commit_of_some_paths_deletes_none_of_the_others(project):
    agit(project, "commit", paths="a.py")
    project.write({"a.py": "A = 2\n"})
    assert changes(agit(project, "restore")) == {"a.py": "modified"}


def test_reset_moves_the_branch_and_only_hard_touches_files(project):
    first = agit(project, "commit", message="First")["commit"]
    second = agit(project.write({"a.py": "A = 2\n"}), "commit", message="Second")["commit"]

    undo = agit(project, "reset", target=first)["undo"]
    assert [entry["commit"] for entry in agit(project, "log")["commits"]] == [first]
    assert project.read("a.py") == "A = 2\n"

    agit(project, "reset", hard=True)
    assert project.read("a.py") == "A = 1\n"

    agit(project, "reset", hard=True, target=undo)
    assert project.read("a.py") == "A = 2\n"
    assert second in [entry["commit"] for entry in agit(project, "log")["commits"]]


def test_branches_keep_their_own_files(project):
    project.write({"a.py": "A = 2\n"})
    agit(project, "switch", branch="try/cache", create=True)
    assert project.read("a.py") == "A = 2\n"
    agit(project.write({"a.py": "A = 3\n"}), "commit")

    undo = agit(project.write({"a.py": "A = 4\n"}), "switch", branch="main")["undo"]
    assert project.read("a.py") == "A = 2\n"
    assert [branch["name"] for branch in agit(project, "branches")["branches"]] == ["main", "try/cache"]
    assert agit(project, "show", target=undo, paths="a.py")["content"] == "A = 4\n"

    agit(project, "switch", branch="try/cache")
    assert project.read("a.py") == "A = 3\n"


def test_a_branch_can_have_a_name_that_the_store_uses(project):
    agit(project, "switch", branch="newest", create=True)
    tip = agit(project, "commit")["commit"]
    agit(project, "switch", branch="main")
    assert agit(project, "show", branch="newest")["commit"] == tip


def test_log_and_show(project):
    first = agit(project, "commit", message="First")["commit"]
    agit(project.write({"a.py": "A = 2\n"}), "commit", message="Second: with a colon\n\nAnd a body.")

    assert [entry["message"][:6] for entry in agit(project, "log")["commits"]] == ["Second", "First"]
    assert f'target="{first}"' in project.text("agit", action="log", limit=1)
    assert [entry["commit"] for entry in agit(project, "log", paths="lib")["commits"]] == [first]
    shown = project.text("agit", action="show")
    assert "And a body." in shown and "+A = 2" in shown and "manifest" not in shown
    assert "+B = 1" in agit(project, "show", target="HEAD~1")["diff"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"action": "restore", "target": "--all"}, "No checkpoint or branch is named"),
        ({"action": "show", "target": "^HEAD"}, "No checkpoint or branch is named"),
        ({"action": "restore", "paths": "a.pyy"}, "spelling"),
        ({"action": "restore", "paths": "../elsewhere"}, "outside"),
        ({"action": "restore", "paths": ".git/config"}, "spelling"),
        ({"action": "reset", "paths": "a.py", "hard": True}, "whole tree"),
        ({"action": "reset", "branch": "other", "hard": True}, "switch first"),
        ({"action": "commit", "branch": "other"}, "switch first"),
        ({"action": "switch"}, "needs branch"),
        ({"action": "switch", "branch": "nowhere"}, "create=True"),
        ({"action": "switch", "branch": "main", "create": True}, "exists"),
        ({"action": "switch", "branch": "main/x", "create": True}, "main"),
        ({"action": "switch", "branch": "-f", "create": True}, "cannot name a branch"),
        ({"action": "switch", "branch": "../x", "create": True}, "cannot name a branch"),
    ],
)
def test_a_bad_request_names_its_cause_and_changes_nothing(project, arguments, cause):
    agit(project, "commit")
    project.write({"a.py": "A = 2\n"})
    with pytest.raises(IcnError, match=cause):
        project.call("agit", **arguments)
    assert project.read("a.py") == "A = 2\n"


def test_restore_before_any_commit_says_what_to_do(project):
    with pytest.raises(IcnError, match="no checkpoint yet"):
        agit(project, "restore")


def test_a_folder_without_git_honours_its_ignore_file(tmp_path):
    folder = Repo(tmp_path / "plain").write({"a.py": "A = 1\n", ".gitignore": "*.log\n", "run.log": "1"})
    agit(folder, "commit")
    agit(folder.write({"a.py": "A = 2\n", "run.log": "2"}), "restore")
    assert (folder.read("a.py"), folder.read("run.log")) == ("A = 1\n", "2")
    assert not (folder.root / ".git").exists()


def test_a_huge_diff_is_cut_and_says_so(project):
    agit(project, "commit")
    project.write({"big.txt": "".join(f"line {n}\n" for n in range(50_000))})
    text = project.text("agit", action="diff")
    assert len(text) <= 36_000 and "name fewer paths" in text
    assert agit(project, "diff")["truncated"]


def test_the_last_message_is_at_hand_redacted_and_reading_it_creates_nothing(project):
    assert last_checkpoint(project.root, True) is None
    assert not (project.root / ".agit").exists()
    agit(project, "commit", message="Halfway; key AKIA" + "A" * 16)
    agit(project, "restore")
    assert last_checkpoint(project.root, True).message == "Halfway; key [REDACTED:aws_key]"


def test_loose_objects_are_packed_and_everything_is_still_there(project, monkeypatch):
    monkeypatch.setattr(store, "PACK_AT_LOOSE_OBJECTS", 1)
    agit(project, "commit")
    undo = agit(project.write({"a.py": "A = 2\n"}), "restore")["undo"]
    assert agit(project, "commit")["disk_bytes"] > 0
    assert not list((project.root / ".agit/objects").glob("??/*"))
    assert [entry["commit"] for entry in agit(project, "log")["undos"]] == [undo]
    assert agit(project, "show", target=undo, paths="a.py")["content"] == "A = 2\n"


def test_no_reply_suggests_that_saved_files_were_left_out(project):
    assert "Left out" not in project.write({f"{n}.txt": "" for n in range(60)}).text("agit", action="commit")


def test_the_undo_of_some_paths_names_them_unless_more_had_to_go(project):
    agit(project, "commit")
    assert 'paths=["a.py"])' in project.write({"a.py": "A = 2\n"}).text("agit", action="restore", paths="a.py")
    project.write({"lib/b.py": None})
    (project.root / "lib").rmdir()
    text = project.write({"lib": "now a file"}).text("agit", action="restore", paths="lib/b.py")
    assert "removed lib" in text and "brought back lib/b.py" in text and "paths=" not in text


def test_a_switch_says_when_it_sets_uncommitted_work_aside(project):
    agit(project, "switch", branch="try", create=True)
    agit(project.write({"a.py": "A = 2\n"}), "commit")
    assert "Uncommitted" not in project.text("agit", action="switch", branch="main")
    assert "Uncommitted changes to 1 file " in project.write({"c.py": ""}).text("agit", action="switch", branch="try")


def test_going_back_past_a_commit_of_the_users_git_is_pointed_out(project):
    agit(project, "commit")
    assert "HEAD has moved" not in project.write({"a.py": "A = 2\n"}).text("agit")
    project.commit()
    assert "HEAD has moved" in project.text("agit")
    assert "HEAD has moved" in project.text("agit", action="restore")


def test_a_rollback_names_the_files_that_it_cannot_take_back(project):
    agit(project.write({".env": "A=1"}), "commit")
    assert "so as they were: .env." in project.write({".env": "A=2"}).text("agit", action="restore")
