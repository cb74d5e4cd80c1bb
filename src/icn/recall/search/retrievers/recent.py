"""Lift the files that were committed lately. It finds no candidates of its own, so it brings in no stranger."""

from __future__ import annotations

from functools import lru_cache
from pathlib import Path

from icn import git
from icn.recall.search.retrieval import Candidates, Search

WEIGHTS = {"recent": 0.03}

_RECENT_COMMITS = 20
_MOST_FILES_IN_A_COMMIT = 40  # a sweep over more says nothing about any of them
_GIT_TIMEOUT_S = 5


def memories(search: Search) -> dict[str, float]:
    return {}


def code(search: Search) -> Candidates:
    checkout = search.ws.checkout
    recent = _recent_files(checkout.root, checkout.head) if checkout.reachable and checkout.head else {}
    return Candidates((), lambda symbols: [{"recent": recent.get(symbol.path, 0)} for symbol in symbols])


@lru_cache(maxsize=16)
def _recent_files(root: Path, head: str) -> dict[str, float]:
    """1 for the files of the newest commit, falling towards 0."""
    options = (
        f"-{_RECENT_COMMITS}",
        "--min-parents=1",
        "--no-merges",
        "--no-renames",
        "--name-only",
        "-z",
        "--format=%x01",
    )
    try:
        log = git.text(root, "log", *options, head, "--", timeout=_GIT_TIMEOUT_S)
    except git.GitError:  # such as a partial clone that lacks the trees; no answer is worth losing for this
        return {}
    recent: dict[str, float] = {}
    for age, commit in enumerate(log.split("\x01")[1:]):
        paths = commit.strip("\0\n").split("\0")
        if len(paths) <= _MOST_FILES_IN_A_COMMIT:
            recent = dict.fromkeys(paths, 1 - age / _RECENT_COMMITS) | recent
    return recent
