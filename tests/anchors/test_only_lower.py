"""The cascade only lowers trust, per checkout and branch."""

import pytest

from icn.errors import IcnError
from support.cascade import Scene
from support.repos import Repo

ORIGINAL = "#: a.py\ndef wait(job):  # <- memory\n    return job.result(timeout=30)\n"
EDITED = ORIGINAL.replace("30", "60")


@pytest.fixture
def story(scene):
    return scene(ORIGINAL)


def lowered_and_reverted(story):
    story.become(EDITED).expect("NEEDS_REVIEW")
    return story.become(ORIGINAL)


def test_reverting_does_not_restore_trust_and_verifying_does(story):
    assert "reverted" in lowered_and_reverted(story).expect("NEEDS_REVIEW")["reason"]
    story.verify()
    story.expect("ACTIVE 1.0")


def test_drifted_stays_drifted_even_back_at_home(story):
    story.become(EDITED.replace("wait", "wait_for")).expect("DRIFTED a.py::wait_for")
    story.become(ORIGINAL).expect("DRIFTED a.py::wait")


def test_deleting_and_restoring_does_not_wash_a_floor_away(story):
    lowered_and_reverted(story).become("#: b.py\n").expect("ORPHANED")
    story.become(ORIGINAL).expect("NEEDS_REVIEW")


def test_an_orphan_cannot_be_verified(story):
    story.become("#: a.py\n")
    with pytest.raises(IcnError, match="ORPHANED"):
        story.verify()


def test_each_branch_has_its_own_floor_and_its_own_forms(story, repo):
    repo.git("switch", "-c", "feature")
    story.become(EDITED).expect("NEEDS_REVIEW")
    repo.commit()
    repo.git("switch", "main")
    story.expect("ACTIVE")
    repo.git("switch", "feature")
    story.become(ORIGINAL).expect("NEEDS_REVIEW")
    story.become(EDITED).verify()
    repo.git("switch", "main")
    story.expect("ACTIVE")
    repo.git("merge", "feature")
    story.expect("ACTIVE")


@pytest.mark.parametrize("command", ["switch -c new", "branch -m renamed", "switch --detach"])
def test_floor_goes_with_a_new_name_for_the_same_work(story, repo, command):
    lowered_and_reverted(story).expect("NEEDS_REVIEW")
    repo.git(*command.split())
    story.expect("NEEDS_REVIEW")


def test_branch_that_was_there_already_does_not_take_the_floor(story, repo):
    repo.git("branch", "other")
    lowered_and_reverted(story).expect("NEEDS_REVIEW")
    repo.git("switch", "other")
    story.expect("ACTIVE")
    repo.git("switch", "main")
    story.expect("NEEDS_REVIEW")


def test_bisect_leaves_no_trace(scene, repo):
    old = repo.write(EDITED).commit()
    story = scene(ORIGINAL)
    for target, status in [(old, "NEEDS_REVIEW"), (repo.git("rev-parse", "HEAD"), "ACTIVE"), ("main", "ACTIVE")]:
        repo.git("checkout", "-q", target)
        story.expect(status)


@pytest.mark.parametrize("how", ["--ff", "--no-ff", "--squash"])
def test_code_that_arrives_by_a_merge_was_not_reverted(scene, repo, how):
    repo.write(EDITED).commit()
    repo.git("switch", "-c", "feature")
    story = scene(ORIGINAL)
    repo.git("switch", "main")
    story.expect("NEEDS_REVIEW")
    repo.git("merge", how, "feature")
    story.expect("ACTIVE")
    lowered_and_reverted(story).expect("NEEDS_REVIEW")


def test_code_that_arrives_from_another_worktree_was_not_reverted(repo, tmp_path):
    repo.write(EDITED).commit()
    repo.git("worktree", "add", str(tmp_path / "task"))
    story = Scene(Repo(tmp_path / "task"), ORIGINAL, commit=False)
    assert story.status(repo) == "NEEDS_REVIEW"
    story.repo.commit()
    repo.git("merge", "task")
    assert story.status(repo) == "ACTIVE"


def test_merge_does_not_lift_the_floor_of_a_branch_that_changed_the_code_itself(story, repo):
    repo.git("branch", "feature")
    repo.commit("Main moves on")
    repo.git("switch", "feature")
    lowered_and_reverted(story)
    repo.git("merge", "main")
    story.expect("NEEDS_REVIEW")


def test_stashing_is_a_revert_and_a_verified_form_survives_it(story, repo):
    story.become(EDITED).expect("NEEDS_REVIEW")
    repo.git("stash")
    story.expect("NEEDS_REVIEW")
    repo.git("stash", "pop")
    story.verify()
    for command in (["stash"], ["stash", "pop"]):
        repo.git(*command)
        story.expect("ACTIVE")


def test_neither_recording_again_nor_reanchoring_restores_trust(story, repo):
    lowered_and_reverted(story)
    assert repo.remember("It must hold", "wait", kind="invariant") == story.id
    for pin in ("", "wait"):
        repo.call("memory", action="reanchor", memory_id=story.id, symbol=pin)
        story.expect("NEEDS_REVIEW")


def test_floor_moves_with_the_clone(story, repo, tmp_path):
    lowered_and_reverted(story)
    assert story.status(Repo(repo.root.rename(tmp_path / "moved"))) == "NEEDS_REVIEW"


def test_earlier_form_at_an_earlier_place_does_not_hide_an_edit(story):
    story.become(ORIGINAL.replace("a.py", "b.py")).verify()
    story.become(ORIGINAL + EDITED.replace("a.py", "b.py")).expect("NEEDS_REVIEW b.py::wait")


def test_worktrees_are_apart_but_a_verification_of_the_present_form_counts_in_both(story, repo, tmp_path):
    repo.git("worktree", "add", str(tmp_path / "second"))
    second = Repo(tmp_path / "second")
    lowered_and_reverted(story)
    assert story.status(second) == "ACTIVE"
    second.replace("a.py", "30", "90")
    story.verify(second)
    story.expect("NEEDS_REVIEW")
    second.replace("a.py", "90", "30")
    story.verify(second)
    story.expect("ACTIVE")


def test_switching_branches_does_not_grow_the_store(story, repo):
    repo.git("switch", "-c", "feature")
    story.become(EDITED.replace("a.py", "b.py"))
    repo.commit()

    def rows_after_a_round():
        for target in ("main", "feature", "feature~0", "main~0"):
            repo.git("checkout", "-q", target)
            story.status()
        with repo.session() as call:
            store = call.open().store
            return [store.value(f"SELECT count(*) FROM {table}") for table in ("floors", "moves", "forms")]

    assert rows_after_a_round() == rows_after_a_round()
