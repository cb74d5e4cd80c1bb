"""Read a repository's commits: their messages at once, and their files only for the few worth a look."""

from __future__ import annotations

import re
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path

from icn import git
from icn.knowledge.attempts import as_text
from icn.store.events import timestamp

_LONGEST_MESSAGE = 20_000
_LATEST_TIME = 2**33
# Lines that say who and where, not why.
_BOOKKEEPING = re.compile(
    r"\W*(?:[\w-]+-(?:by|id|on|to|url):|cc\b|git-svn-id:|cherry.picked from|(?:this )?reverts commit"
    r"|revert \"|changes made to [0-9a-f]{7}"
    r"|(?:(?:fix(?:e[sd])?|close[sd]?|resolve[sd]?|refs?|see|pr|bug)\W{1,3})?(?:(?:[\w/-]*#|gh-)\d+|https?://\S+)\W*$"
    r"|-{3,}$)",
    re.IGNORECASE,
)
_TICKETS = re.compile(r"\s*\((?:(?:closes|fixes) )?#\d+\)|^\[MRG[^\]]*\]\s*", re.IGNORECASE)


@dataclass(frozen=True)
class Commit:
    id: str
    parent: str
    seconds: int  # the author's time, which a rebase or a cherry-pick keeps
    subject: str
    body: str

    @property
    def key(self) -> str:
        return f"{self.seconds} {self.subject}"

    @property
    def at(self) -> str:
        return timestamp(datetime.fromtimestamp(self.seconds, UTC))

    @property
    def citation(self) -> str:
        return f"commit {self.id[:10]} ({self.at[:10]})"

    @property
    def headline(self) -> str:
        """The subject without the number of its pull request."""
        return " ".join(_TICKETS.sub("", self.subject).split()).rstrip(".")

    @cached_property
    def prose(self) -> str:
        """The body without sign-offs and ticket numbers."""
        lines = (line.rstrip() for line in self.body.split("\n") if not _BOOKKEEPING.match(line[:200]))
        # A squashed pull request repeats its subject as its first bullet.
        told = (line for line in lines if not (line.startswith("* ") and line[2:] in self.subject))
        return re.sub(r"\n{3,}", "\n\n", "\n".join(told)).strip()


def read_history(root: Path, head: str) -> list[Commit]:
    """Newest first, without merges and without the first commit, which changed nothing."""
    log = git.text(root, "log", "-z", "--topo-order", "--no-merges", "--format=%H %P %at %s%n%b", head, "--")
    commits = []
    for record in log.split("\0")[:-1]:
        commit, parent, seconds, message = record[:_LONGEST_MESSAGE].replace("\r", "").split(" ", 3)
        subject, _, body = message.partition("\n")
        if parent:
            commits.append(Commit(commit, parent, min(int(seconds or 0), _LATEST_TIME), subject, body))
    return commits


def changed_paths(root: Path, commits: list[Commit]) -> dict[str, list[str]]:
    """By commit id."""
    asked = "".join(f"{commit.id}\n" for commit in commits).encode()
    output = iter(git.fields(root, "diff-tree", "--stdin", "-z", "-r", "--raw", "--no-renames", stdin=asked))
    paths: dict[str, list[str]] = {commit.id: [] for commit in commits}
    current: list[str] = []
    for field in output:
        if field.startswith(":"):
            current.append(next(output))
        else:
            current = paths[field]
    return paths


def versions(root: Path, commit: Commit, paths: list[str]) -> dict[str, tuple[str, str]]:
    """The text of each file before and after the commit; an absent file is empty."""
    try:
        before, after = (git.read_files(root, revision, paths) for revision in (commit.parent, commit.id))
    except git.GitError:
        return {}  # a partial clone lacks old files, and nothing is fetched
    texts = {path: (as_text(before.get(path, b"")), as_text(after.get(path, b""))) for path in paths}
    return {path: (old, new) for path, (old, new) in texts.items() if old is not None and new is not None}
