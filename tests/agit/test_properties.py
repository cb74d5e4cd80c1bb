"""Random edits and actions, some killed halfway: the user's `.git` never changes, and no content is ever lost."""

import os
import random
import shutil
import signal
import subprocess
import sys

import pytest

from icn.agit.checkpoints import open_checkpoints
from support.trees import contents, needs_posix

pytestmark = needs_posix

PATHS = ["a", "a/b", "a/b/c", "d e", "-f", "build", "build/out", "x.log", "é/g", ".env"]
IGNORE_RULES = ["", "build\n", "*.log\n", "a/\n*.log\n", "*\n"]

# Dies at the nth step that can change the disk: before a git command, a rename, a deletion or a write.
KILLED = """
import os, pathlib, signal, sys
from icn.agit.checkpoints import open_checkpoints
steps = iter(range(int(sys.argv[2]), -1, -1))
def count(event, arguments):
    writes = event == "open" and "w" in str(arguments[1])
    if (writes or event in ("subprocess.Popen", "os.rename", "os.remove", "os.mkdir")) and not next(steps):
        os.kill(os.getpid(), signal.SIGKILL)
sys.addaudithook(count)
with open_checkpoints(pathlib.Path(sys.argv[1]), True) as checkpoints:
    eval("checkpoints." + sys.argv[3])
"""


@pytest.fixture
def project(repo):
    repo.git("config", "core.autocrlf", "true")
    repo.write({"a/b": b"tracked\r\n", "d e": "tracked"}).commit()
    return repo


def edit(repo, rng):
    for name in rng.sample(PATHS, 4):
        path = repo.root / name
        for place in [*reversed(path.relative_to(repo.root).parents[:-1]), name]:
            if (repo.root / place).is_symlink() or (repo.root / place).is_file():
                (repo.root / place).unlink()
        shutil.rmtree(path, ignore_errors=True)
        path.parent.mkdir(parents=True, exist_ok=True)
        if (choice := rng.random()) < 0.6:
            path.write_bytes(rng.randbytes(4) + rng.choice([b"\r\n", b"\n", b"\0"]))
            path.chmod(rng.choice([0o644, 0o755, 0o600]))
        elif choice < 0.8:
            path.symlink_to(rng.choice([".git", "..", "a", "nowhere"]))
    if rng.random() < 0.5:
        repo.write({".gitignore": rng.choice(IGNORE_RULES)})


def roll_back(checkpoints, rng, known):
    target = rng.choice(known)
    match rng.randrange(5):
        case 0:
            return checkpoints.restore(target)
        case 1:
            return checkpoints.restore(target, list(checkpoints.store.snapshot(checkpoints.named(target)).files)[-1:])
        case 2:
            return checkpoints.reset(target, hard=rng.random() < 0.8)
        case 3:
            return checkpoints.start_branch(f"try-{len(known)}", target)
    return checkpoints.switch(rng.choice(list(checkpoints.store.branches())))


@pytest.mark.parametrize("seed", range(4))
def test_whatever_a_rollback_overwrites_its_undo_brings_back(project, seed):
    rng = random.Random(seed)
    git_folder = contents(project.root / ".git")
    with open_checkpoints(project.root, True) as checkpoints:
        known = [checkpoints.commit("Start")[0].id]
        for _ in range(8):
            edit(project, rng)
            if rng.random() < 0.4:
                known.append(checkpoints.commit("Step")[0].id)
                continue
            before = contents(project.root)
            undo = roll_back(checkpoints, rng, known).undo
            known.append(undo.id)
            redo = checkpoints.restore(undo.id).undo
            assert before.items() <= contents(project.root).items()
            checkpoints.restore(redo.id)
    assert contents(project.root / ".git") == git_folder
    assert ".agit" not in project.git("status", "--porcelain")


def run_killed(repo, step, action):
    done = subprocess.run([sys.executable, "-c", KILLED, str(repo.root), str(step), action], capture_output=True)
    assert done.returncode in (0, -signal.SIGKILL), done.stderr.decode()
    return done.returncode != 0


def test_a_first_commit_killed_at_any_step_leaves_a_folder_that_works(project):
    git_folder = contents(project.root / ".git")
    for step in range(4, 32, 4):
        shutil.rmtree(project.root / ".agit", ignore_errors=True)
        run_killed(project, step, "commit('First')")
        with open_checkpoints(project.root, True) as checkpoints:
            assert set(checkpoints.commit("Again")[1].new.files) == {"a/b", "d e"}
    assert contents(project.root / ".git") == git_folder


def test_a_reset_killed_at_any_step_can_be_undone(project):
    git_folder = contents(project.root / ".git")
    with open_checkpoints(project.root, True) as checkpoints:
        start = checkpoints.commit("Start")[0].id
    shutil.rmtree(project.root / "a")
    project.write({"a": "now a file", "d e": "edited", "new/x": "1", "new/y": "2"})
    before, step, halfway = contents(project.root), 20, 0
    while run_killed(project, step, f"reset({start!r}, hard=True)"):
        with open_checkpoints(project.root, True) as checkpoints:
            if undo := checkpoints.interrupted():
                halfway += contents(project.root) != before
                checkpoints.restore(undo.id)
        assert contents(project.root) == before
        step += 3
    assert halfway >= 2
    assert project.read("d e") == "tracked"
    assert contents(project.root / ".git") == git_folder


def test_what_a_killed_git_left_is_cleared(project):
    project.call("agit", action="commit")
    project.write({".agit/refs/heads/main.lock": "", ".agit/refs/agit-internal/newest.lock": "", "d e": "edited"})
    project.write({".agit/objects/pack/tmp_pack_abc": "half a pack"})
    assert project.call("agit", action="commit")["changed"] == 1
    assert not (project.root / ".agit/objects/pack/tmp_pack_abc").exists()


def test_processes_that_start_together_all_get_their_commits_in(project):
    code = KILLED.replace("sys.addaudithook(count)", "")
    command = [sys.executable, "-c", code, str(project.root), "0"]
    processes = [subprocess.Popen([*command, f"commit('{n}')"], env=os.environ) for n in range(4)]
    assert [process.wait() for process in processes] == [0] * 4
    assert sorted(entry["message"] for entry in project.call("agit", action="log")["commits"]) == list("0123")
