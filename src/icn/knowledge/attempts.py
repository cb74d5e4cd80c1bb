"""Notice when the working tree brings back a change that was rolled back or reverted.

This is the mistake that ICN exists to prevent: doing again what is known to fail. The edit hook calls it, so
git and the comparison are imported only once the store holds an attempt that concerns the edited files.
"""

from __future__ import annotations

import os

from icn import limits
from icn.code.paths import is_document_path, is_test_path
from icn.languages import language_name
from icn.records import NamedTuple
from icn.store import memories
from icn.worktree.source import decode, is_binary, read_source

TYPE_CHECKING = False  # `typing` costs a hook several milliseconds
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping

    from icn.knowledge.resemblance import Patch
    from icn.store.connection import Store
    from icn.worktree.line_diffs import Hunk

RECENT_ATTEMPTS = 20  # so many of the latest recorded ones are looked for in every file, not only in their own
# How much of an attempt on several files has to be back: this share of its changed lines, or so many of them.
LEAST_SHARE = 0.4
ENOUGH_LINES = 10


class Repeat(NamedTuple):
    """A failed attempt that is back, and the place where most of it is."""

    memory_id: str
    title: str
    path: str
    line: int
    likeness: float

    @property
    def detail(self) -> str:
        return (
            f"The change at {self.path}:{self.line} repeats one that was tried and undone "
            f"({self.likeness:.0%} alike): {self.title.rstrip('.')}."
        )


def repeats(store: Store, root: str, paths: Iterable[str], base: str = "HEAD") -> list[Repeat]:
    """The live failed attempts that these files repeat by how they differ from `base`, a commit id or HEAD."""
    paths = list(paths)
    attempts = memories.attempts_near(store, paths, RECENT_ATTEMPTS) if paths else []
    return find_repeats(attempts, _versions(root, paths, base)) if attempts else []


def find_repeats(attempts: Iterable[tuple[str, str, str]], versions: Mapping[str, tuple[str, str]]) -> list[Repeat]:
    """Compare attempts (id, title, diff) with the text of some files before and after a change. Likest first."""
    from icn.knowledge import resemblance
    from icn.worktree import line_diffs

    edits = {
        path: resemblance.Patch(line_diffs.compare(before, after), is_code=bool(language_name(path)))
        for path, (before, after) in versions.items()
        if before != after
    }
    found = []
    for memory_id, title, diff in attempts:
        parts = _essential(line_diffs.parse(diff))
        hits = [hit for path, hunks in parts.items() if (hit := _find_part(path, hunks, edits, versions))]
        if hits and sum(hit[0] for hit in hits) >= min(LEAST_SHARE * sum(map(_size, parts.values())), ENOUGH_LINES):
            _, likeness, path, line = max(hits)
            found.append(Repeat(memory_id, title, path, line, likeness))
    return sorted(found, key=lambda repeat: -repeat.likeness)


def diff_of(versions: Mapping[str, tuple[str, str]]) -> str:
    """What a failed attempt stores: a redacted diff of these files, with as many hunks as fit in one text field."""
    from icn.redact import redact
    from icn.worktree import line_diffs

    sections, room = [], limits.TEXT_FIELD_BYTES
    for path in sorted(versions, key=lambda path: (is_accompanying(path), sum(map(len, versions[path])), path)):
        # Redact whole texts: a hunk may hold only the middle of a key.
        before, after = map(redact, versions[path])
        hunks = line_diffs.compare(before, after)
        while hunks and len(line_diffs.render(path, hunks).encode(errors="replace")) > room:
            hunks = hunks[: len(hunks) // 2]
        if hunks:
            sections.append(line_diffs.render(path, hunks).encode(errors="replace"))
            room -= len(sections[-1])
    return b"".join(sections).decode()


def as_text(content: bytes) -> str | None:
    """None for what no diff is made of: binary and oversized files."""
    return None if len(content) > limits.SOURCE_FILE_BYTES or is_binary(content) else decode(content)


def is_accompanying(path: str) -> bool:
    """Tests and documents go with a change without being it, and are often kept when it is undone."""
    return is_test_path(path) or is_document_path(path)


def _essential(parts: dict[str, list[Hunk]]) -> dict[str, list[Hunk]]:
    return {path: hunks for path, hunks in parts.items() if not is_accompanying(path)} or parts


def _find_part(
    path: str, hunks: list[Hunk], edits: Mapping[str, Patch], versions: Mapping[str, tuple[str, str]]
) -> tuple[int, float, str, int] | None:
    """The size of this part of an attempt, its likeness and its place, if any edit repeats it."""
    from icn.knowledge.resemblance import Patch, likeness

    attempt = Patch(hunks, is_code=bool(language_name(path)))
    for edited in sorted(edits, key=lambda edited: edited != path):
        hit = likeness(attempt, edits[edited], elsewhere=edited != path)
        if hit and not _is_as_it_was(hunks, *versions[edited]):
            return _size(hunks), hit[0], edited, hit[1]
    return None


def _is_as_it_was(hunks: list[Hunk], base: str, now: str) -> bool:
    """The attempt began from uncommitted lines, and they stand untouched: any likeness was there before it."""
    starts = ["\n".join(hunk.side(" -")) for hunk in hunks]
    if hunks[0].lines[0][0] != " " and not now.startswith(starts[0]):
        return False
    if hunks[-1].lines[-1][0] != " " and not now.removesuffix("\n").endswith(starts[-1]):
        return False
    return all(start in now for start in starts) and not all(start in base for start in starts)


def _size(hunks: list[Hunk]) -> int:
    return sum(1 for hunk in hunks for line in hunk.side("-+") if line.strip())


def _versions(root: str, paths: list[str], base: str) -> dict[str, tuple[str, str]]:
    from pathlib import Path

    from icn import git

    try:
        committed = git.read_files(Path(root), base, paths)
    except git.GitError:
        committed = {}  # no git here: every line is new
    versions = {}
    for path in paths:
        now = read_source(Path(root), path) if os.path.lexists(os.path.join(root, path)) else b""
        before, after = as_text(committed.get(path, b"")), None if now is None else as_text(now)
        if before is not None and after is not None:
            versions[path] = (before, after)
    return versions
