"""What is new in the tree since a snapshot was vouched for, and what else has gone.

Only new code can be a symbol's new home: that is what keeps a twin that was there all along from passing for a move.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import field
from functools import cached_property
from itertools import product
from typing import Protocol

from icn.anchors.model import CodeSnapshot
from icn.anchors.regions import Region, SourceFile
from icn.anchors.similarity import in_order, overload_likeness, shared
from icn.records import dataclass

_SAME_FILE_SHARE = 0.5  # of their lines, as for git
_MOST_PAIRED = 30  # overloads whose signatures all changed; the comparison is quadratic


class Worktree(Protocol):
    """All that the cascade asks of the world."""

    def file(self, path: str) -> SourceFile | None: ...

    def exists(self, path: str) -> bool:
        """Whether there is a file, even one that cannot be read."""

    def changes(self, snapshot: CodeSnapshot) -> TreeChanges:
        """Among the files of the snapshot's kind."""

    def successor(self, snapshot: CodeSnapshot) -> SourceFile | None:
        """The file that the snapshot's file was renamed to."""

    def history_traces(self, region: Region, old_path: str, *, needed: bool) -> bool:
        """Whether blame traces the region to that path. Unless the answer is `needed`, it may not be sought."""


@dataclass(eq=False)
class FileChange:
    path: str
    before: SourceFile | None  # None when it is new, or when there is no history to ask
    after: SourceFile | None
    only: str = ""  # with no history, a short name that a region must have to count as new

    @property
    def is_new_file(self) -> bool:
        return self.before is None and self.path.endswith(self.only)

    @cached_property
    def is_edited(self) -> bool:
        return not (self.before and self.after and self.before.data == self.after.data)

    @cached_property
    def added(self) -> list[Region]:
        regions = _regions(self.after)
        return [
            region for region in regions if region not in self.earlier and self.only in ("", region.place.short_name)
        ]

    @cached_property
    def removed(self) -> list[Region]:
        kept = set(self.earlier.values())
        return [region for region in _regions(self.before) if region not in kept]

    @cached_property
    def earlier(self) -> dict[Region, Region]:
        """What each region was before, if its name was there."""
        if self.before is None or self.after is None:
            return {}
        old, new = self.before.by_name, self.after.by_name
        return {now: was for name in new if name in old for was, now in pair_namesakes(old[name], new[name])}

    @cached_property
    def rewritten(self) -> list[tuple[Region, Region]]:
        """Each region that was there with other text, and what it was."""
        return [(now, was) for now, was in self.earlier.items() if now.data != was.data]

    def names_in_place_of(self, name: bytes, own_lines: set[bytes]) -> Iterator[bytes]:
        """From each line that used the name, and is now the same but for one other name."""
        if not (self.before and self.after and name in self.before.utf8):
            return
        gone, fresh = self._lines_gone_and_fresh
        for line in gone:
            if name in line and line not in own_lines and (found := re.search(rb"\b%s\b" % re.escape(name), line)):
                start, end = line[: found.start()], line[found.end() :]
                alike = [new for new in fresh if new.startswith(start) and new.endswith(end)]
                if len(alike) == 1:
                    yield alike[0][len(start) : len(alike[0]) - len(end)]

    @cached_property
    def _lines_gone_and_fresh(self) -> tuple[frozenset[bytes], frozenset[bytes]]:
        assert self.before and self.after
        return self.before.line_set - self.after.line_set, self.after.line_set - self.before.line_set


@dataclass(eq=False)
class TreeChanges:
    """It is also a `Worktree`, of these files alone."""

    files: dict[str, FileChange]
    _successors: dict[str, SourceFile | None] = field(default_factory=dict)

    def file(self, path: str) -> SourceFile | None:
        return self.files[path].after if path in self.files else None

    def exists(self, path: str) -> bool:
        return self.file(path) is not None

    def changes(self, snapshot: CodeSnapshot) -> TreeChanges:
        return self

    def history_traces(self, region: Region, old_path: str, *, needed: bool) -> bool:
        return False

    def successor(self, snapshot: CodeSnapshot) -> SourceFile | None:
        return self._successor(snapshot.path)

    def _successor(self, path: str) -> SourceFile | None:
        """Each must be the other's clear best, or a deleted file would claim its twin's new home."""
        if path not in self._successors:
            old = self._deleted.get(path)
            new = _most_alike(old, self._created) if old else None
            self._successors[path] = new if new and _most_alike(new, self._deleted) is old else None
        return self._successors[path]

    def net(self, but: Callable[[SourceFile], bool]) -> list[FileChange]:
        """With each renamed file as one change, so that what it took along counts as neither new nor gone.

        `but` picks the old files for which that would hide the symbol that is sought.
        """
        renames = [rename for old, rename in self._renames.items() if not but(old)]
        folded = {file.path for rename in renames for file in (rename.before, rename.after) if file}
        edited = (rename for rename in renames if rename.is_edited)
        return [*(change for path, change in self.files.items() if path not in folded), *edited]

    @cached_property
    def _renames(self) -> dict[SourceFile, FileChange]:
        return {
            old: FileChange(new.path, old, new) for path, old in self._deleted.items() if (new := self._successor(path))
        }

    @cached_property
    def _deleted(self) -> dict[str, SourceFile]:
        return {path: change.before for path, change in self.files.items() if change.before and not change.after}

    @cached_property
    def _created(self) -> dict[str, SourceFile]:
        return {path: change.after for path, change in self.files.items() if change.after and not change.before}


def _most_alike(file: SourceFile, others: dict[str, SourceFile]) -> SourceFile | None:
    """By their lines, and first among those of its name. None if there is a tie."""
    name = file.path.rpartition("/")[2]
    same_name = [other for path, other in others.items() if path.endswith(f"/{name}") or path == name]
    for group in (same_name, others.values()):
        alike = [
            (share, other) for other in group if (share := shared(file.line_set, other.line_set)) >= _SAME_FILE_SHARE
        ]
        scores = {other: share + in_order(file.path, other.path) for share, other in alike}
        if scores:
            top = max(scores.values())
            best = [other for other, score in scores.items() if score == top]
            return best[0] if len(best) == 1 else None
    return None


def _regions(file: SourceFile | None) -> list[Region]:
    return [file.whole, *file.symbols] if file else []


def pair_namesakes(old: list[Region], new: list[Region]) -> Iterator[tuple[Region, Region]]:
    """Those of equal signature, and then the most alike."""
    if len(old) == len(new) == 1:
        yield old[0], new[0]
        return
    free_old, free_new = list(old), []
    for now in new:
        if was := next((region for region in free_old if region.signature == now.signature), None):
            free_old.remove(was)
            yield was, now
        else:
            free_new.append(now)
    open_pairs = product(free_old[:_MOST_PAIRED], free_new[:_MOST_PAIRED])
    for was, now in sorted(open_pairs, key=lambda pair: -overload_likeness(pair[0].fingerprint, pair[1].fingerprint)):
        if was in free_old and now in free_new:
            free_old.remove(was)
            free_new.remove(now)
            yield was, now
