"""Which files the last commits touched. What changed lately is a little likelier to be what a question is about."""

from __future__ import annotations

from functools import lru_cache
from pathlib import Path

from icn import git
from icn.repo.checkout import Checkout

_COMMITS = 20
_MOST_FILES_IN_A_COMMIT = 40  # a sweep over more says nothing about any of them
_TIMEOUT_S = 5


def recent_files(checkout: Checkout) -> dict[str, float]:
    """1 for the files of the newest commit, falling towards 0."""
    return _recent_files(checkout.root, checkout.head) if checkout.reachable and checkout.head else {}


@lru_cache(maxsize=16)
def _recent_files(root: Path, head: str) -> dict[str, float]:
    options = (f"-{_COMMITS}", "--min-parents=1", "--no-merges", "--no-renames", "--name-only", "-z", "--format=%x01")
    try:
        log = git.text(root, "log", *options, head, "--", timeout=_TIMEOUT_S)
    except git.GitError:  # such as a partial clone that lacks the trees; no answer is worth losing for this
        return {}
    recent: dict[str, float] = {}
    for age, commit in enumerate(log.split("\x01")[1:]):
        paths = commit.strip("\0\n").split("\0")
        if len(paths) <= _MOST_FILES_IN_A_COMMIT:
            recent = dict.fromkeys(paths, 1 - age / _COMMITS) | recent
    return recent
