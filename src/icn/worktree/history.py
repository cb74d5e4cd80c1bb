"""The questions that the cascade puts to git. Where git cannot answer, the answer is "not known", never an error."""

from __future__ import annotations

import re
from functools import cached_property
from pathlib import Path

from icn import git
from icn.repo.gitdir import branch_tips, git_folder, is_partial

_COMMIT_ID = re.compile(r"[0-9a-f]{40}|[0-9a-f]{64}")
_MOST_EDITS = 10


class History:
    def __init__(self, root: str) -> None:
        self._root = Path(root)
        self._commits: dict[str, str | None] = {}
        self._listable: dict[str, bool] = {}
        self._forks: dict[str, str] = {}
        self._differences: dict[str, set[str]] = {}
        self._origins: dict[tuple[str, tuple[int, int]], dict[str, int]] = {}

    @cached_property
    def exists(self) -> bool:
        return git_folder(str(self._root)) is not None

    @property
    def head(self) -> str:
        return self._commit("HEAD") or ""

    def baseline(self, commit: str, path: str, name: str) -> str | None:
        """A commit from before the name left the file (or the file went): what is in it was there all along.

        `commit`, where it was vouched for, may be missing from this clone, after a squash or a shallow fetch.
        """
        if self.has(commit) and self._has_trees(commit):
            return commit
        if not self.head:
            return None
        held = self.read(self.head, [path]).get(path)
        if held is not None and name.encode(errors="replace") in held:
            return self.head
        pickaxe = [f"-S{name}"] if name and "\0" not in name else []
        parents = self._ask("log", "-1", "--format=%P", *pickaxe, self.head, "--", path).split()
        return parents[0] if parents and self._has_trees(parents[0]) else None

    def before_edits(self, path: str, word: str = "") -> list[str]:
        """The commit before each of the file's last few changes, newest first; or before those of lines with a word."""
        options = (f"-{_MOST_EDITS}", "--format=%P", *(("-i", f"-G{word}") if word else ()))
        lines = self._ask("log", *options, self.head, "--", path).splitlines() if self.head else []
        return [line.split()[0] for line in lines if line]

    def has(self, commit: str) -> bool:
        return bool(_COMMIT_ID.fullmatch(commit) and self._commit(commit))

    def next_edit(self, commit: str, path: str) -> str:
        """The first commit after this one, on the way to HEAD, that changed the file; empty if there is none."""
        later = self._ask("rev-list", f"{commit}..{self.head}", "--", path).split() if self.head else []
        return later[-1] if later else ""

    def next_edit_with(self, commit: str, path: str, folder: str) -> str:
        """The next edit, if it changed something in the folder too."""
        later = self.next_edit(commit, path)
        return later if later and self._ask("diff-tree", "--name-only", "-r", later, "--", folder) else ""

    def recent_edits(self, path: str, among: int) -> list[str]:
        """Those of the last so many commits that changed the file, newest first."""
        if not self.head:
            return []
        older = self._ask("rev-list", "--no-merges", f"--skip={among}", "-1", self.head).split()
        return self._ask("rev-list", "--no-merges", f"-{among}", self.head, "--not", *older, "--", path).split()

    def differences(self, commit: str) -> set[str]:
        """The paths where the working tree may differ from the commit."""
        if commit not in self._differences:
            options = ("--name-only", "-z", "--no-renames", "--ignore-submodules=all")
            self._differences[commit] = {*git.fields(self._root, "diff", *options, commit, "--"), *self.untracked}
        return self._differences[commit]

    def read(self, commit: str, paths: list[str]) -> dict[str, bytes]:
        return git.read_files(self._root, commit, paths) if paths else {}

    def traces(self, path: str, lines: tuple[int, int], old_path: str) -> bool:
        """Whether `git blame -C -M` finds most of these lines' origin in that file."""
        if not self.head or path in self.untracked:
            return False
        if (path, lines) not in self._origins:
            self._origins[path, lines] = git.line_origins(self._root, path, *lines)
        origins = self._origins[path, lines]
        return 2 * origins.get(old_path, 0) > sum(origins.values())

    def tips(self) -> dict[str, str]:
        """The commit of each local branch."""
        if (tips := branch_tips(str(self._root))) is not None:
            return tips
        lines = self._ask("for-each-ref", "--format=%(refname:lstrip=2) %(objectname)", "refs/heads").splitlines()
        return {name: commit for name, _, commit in (line.rpartition(" ") for line in lines)}

    def contains(self, commit: str) -> bool:
        """Whether HEAD is that commit or descends from it."""
        return bool(commit) and self.fork_from(commit) == commit

    def fork_from(self, commit: str) -> str:
        """The last commit that it and HEAD have in common; empty if that is not known."""
        if commit not in self._forks:
            is_askable = self.head and _COMMIT_ID.fullmatch(commit)
            self._forks[commit] = self._ask("merge-base", commit, self.head) if is_askable else ""
        return self._forks[commit]

    def head_is_on_a_branch(self) -> bool:
        return bool(self._ask("for-each-ref", "--count=1", "--contains", self.head, "refs/heads", "refs/remotes"))

    @cached_property
    def untracked(self) -> set[str]:
        return set(git.fields(self._root, "ls-files", "-z", "--others", "--exclude-standard"))

    def _has_trees(self, commit: str) -> bool:
        """A clone made with `--filter=tree:0` has commits whose lists of files it lacks."""
        if commit not in self._listable:
            self._listable[commit] = True
            try:
                if is_partial(str(self._root)):
                    git.run(self._root, "ls-tree", "-r", "-d", commit)
            except git.GitError:
                self._listable[commit] = False
        return self._listable[commit]

    def _commit(self, revision: str) -> str | None:
        if revision not in self._commits:
            self._commits[revision] = git.commit_id(self._root, revision) if self.exists else None
        return self._commits[revision]

    def _ask(self, *args: str) -> str:
        return git.text(self._root, *args, ok=(0, 1, 128, 129)) if self.exists else ""
