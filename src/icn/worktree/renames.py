"""Tell what became of the files that are gone: through commits, staged moves, and moves unknown to git."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from icn import git
from icn.worktree.history import History
from icn.worktree.source import decode, read_text

_MOST_COMMITS = 500
_MOST_UNTRACKED = 300
_LEAST_SHARED = 0.5  # of their lines, for an untracked file to be a deleted one
_OPTIONS = ("-M", "--diff-filter=RD", "--name-status", "-z")


class Renames:
    def __init__(self, root: str) -> None:
        self._root = Path(root)
        self._history = History(root)
        self._since: dict[str, dict[str, str]] = {}

    def since(self, commit: str) -> dict[str, str]:
        """Each path that has gone since, with its path now; empty for one that was deleted."""
        if commit not in self._since and self._history.head:
            fork = self._history.fork_from(commit)  # not known after a squash, or in a shallow clone
            span = f"{fork}..HEAD" if fork else "HEAD"
            log = git.fields(self._root, "log", f"-{_MOST_COMMITS}", "--format=", *_OPTIONS, span, "--")
            now: dict[str, str] = {}
            for old, new in [*self._uncommitted, *_pairs(log)]:  # newest first
                now[old] = now.get(new, new)
            self._since[commit] = now
        return self._since.get(commit, {})

    @cached_property
    def _uncommitted(self) -> list[tuple[str, str]]:
        gone = dict(_pairs(git.fields(self._root, "diff", *_OPTIONS, "HEAD", "--")))
        deleted = [old for old, new in gone.items() if not new][:_MOST_UNTRACKED]
        untracked = sorted(self._history.untracked) if deleted else []
        texts = {path: set(read_text(self._root, path).splitlines()) for path in untracked[:_MOST_UNTRACKED]}
        for old, data in self._history.read("HEAD", deleted if texts else []).items():
            lines, name = set(decode(data).splitlines()), Path(old).name
            shared, _, best = max(
                (len(lines & text) / len(lines | text) if lines or text else 1, Path(path).name == name, path)
                for path, text in texts.items()
            )
            gone[old] = best if shared >= _LEAST_SHARED else ""
        return list(gone.items())


def _pairs(fields: list[str]) -> Iterator[tuple[str, str]]:
    remaining = iter(fields)
    for status in remaining:
        yield next(remaining, ""), next(remaining, "") if status.strip().startswith("R") else ""
