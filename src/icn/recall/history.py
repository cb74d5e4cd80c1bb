"""The commits that changed a symbol, followed back through its renames and moves.

`git log -L` follows lines, and loses a function that moves. This follows the symbol by name through each revision
of its file, and where the name begins, runs the cascade backwards to find what it was before.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path

from icn import git
from icn.anchors.changes import FileChange, TreeChanges
from icn.anchors.kinds import kind_of
from icn.anchors.model import CodeSnapshot, Place
from icn.anchors.regions import Region, SourceFile
from icn.anchors.symbol_diff import follow
from icn.languages import language_name
from icn.limits import SOURCE_FILE_BYTES
from icn.recall.subject import Subject
from icn.redact import redact
from icn.store import code_history
from icn.workspace import Workspace
from icn.worktree.history import History
from icn.worktree.source import read_source

MOST_STEPS = 30
_MOST_REVISIONS = 1000  # of one file
_READ_TOGETHER = 25  # commits
_LOG_FORMAT = "--format=%H%n%as%n%aN%n%B"


@dataclass(frozen=True, slots=True)
class Commit:
    id: str = ""  # empty for the working tree
    date: str = ""
    author: str = ""
    message: str = ""


@dataclass(frozen=True, slots=True)
class Step:
    commit: Commit
    what: str  # added, changed, reformatted, moved, renamed or deleted
    place: Place
    formerly: Place | None = None
    likeness: float = 1.0  # below 1 when it was changed as it moved, so that the link is a judgement


@dataclass
class Timeline:
    steps: list[Step] = field(default_factory=list)  # newest first
    is_cut: bool = False  # there may be older ones


def timeline_of(ws: Workspace, subject: Subject) -> Timeline:
    timeline = Timeline()
    if ws.checkout.head:
        for step in _Walk(ws.checkout.root, timeline).steps(subject):
            if len(timeline.steps) == MOST_STEPS:
                timeline.is_cut = True
                break
            timeline.steps.append(step)
    return timeline


def moves_seen(ws: Workspace, place: Place) -> list[tuple[Place, Place]]:
    """Those that its anchors made, newest first, from and to. No commit need hold them."""
    moves: list[tuple[Place, Place]] = []
    while (origin := code_history.moved_from(ws.store, place)) and (origin, place) not in moves:
        moves.append((origin, place))
        place = origin
    return moves


class _Walk:
    def __init__(self, root: Path, timeline: Timeline) -> None:
        self._root = root
        self._timeline = timeline
        self._file = lru_cache(maxsize=8)(SourceFile)

    def steps(self, subject: Subject) -> Iterator[Step]:
        place = subject.place
        if subject.tombstone:
            revision = f"{subject.removed_in}^" if subject.removed_in else "HEAD"
            region = self._named(revision, subject)
            if region:
                yield Step(self._log("-1", subject.removed_in)[0] if subject.removed_in else Commit(), "deleted", place)
            elif revision := subject.tombstone.alive_at:  # on another branch
                region = self._named(revision, subject)
        else:
            file = SourceFile(place.path, read_source(self._root, place.path) or b"")
            now = kind_of(subject.scope).region_at(file, place.symbol, subject.symbol.line)
            revision, region = "HEAD", None
            if now:
                step, region = self._compare(Commit(), now, self._read("HEAD", place.path))
                yield from filter(None, [step])
        while region:
            start, region = region, None
            for step, earlier in self._in_one_place(revision, start):
                yield step
                if step.formerly:
                    revision, region = f"{step.commit.id}^", earlier

    def _in_one_place(self, revision: str, region: Region) -> Iterator[tuple[Step, Region | None]]:
        """Down to the commit that put it there."""
        place, unchanged = region.place, _excerpts(region)
        for commit, old, new in self._revisions(revision, place.path):
            if kind_of(region.scope).is_symbol and all(text in old and text in new for text in unchanged):
                continue  # most commits to a file leave the symbol alone, and are not worth parsing
            if now := self._pick(new, region):
                step, earlier = self._compare(commit, now, old)
                if step:
                    yield step, earlier
                if earlier is None or earlier.place != place:
                    return
                region, unchanged = earlier, _excerpts(earlier)

    def _revisions(self, revision: str, path: str) -> Iterator[tuple[Commit, bytes, bytes]]:
        commits = self._log(f"-{_MOST_REVISIONS}", "--no-merges", "--date-order", revision, "--", path)
        for start in range(0, len(commits), _READ_TOGETHER):
            batch = commits[start : start + _READ_TOGETHER]
            data = git.read_objects(self._root, [f"{it.id}{side}:{path}" for it in batch for side in ("^", "")])
            yield from ((it, data.get(f"{it.id}^:{path}", b""), data.get(f"{it.id}:{path}", b"")) for it in batch)
        self._timeline.is_cut = len(commits) == _MOST_REVISIONS

    def _compare(self, commit: Commit, now: Region, old: bytes) -> tuple[Step | None, Region | None]:
        """What the commit did to the region, and the region before it."""
        place = now.place
        if earlier := self._pick(old, now):
            if earlier.text == now.text:
                return None, earlier
            is_same = earlier.fingerprint.content == now.fingerprint.content
            return Step(commit, "reformatted" if is_same else "changed", place), earlier
        if move := follow(now, _Backwards(self._root, commit.id), kind_of(now.scope).locate):
            return Step(commit, move.what, place, move.region.place, move.likeness), move.region
        return Step(commit, "added", place), None

    def _pick(self, data: bytes, like: Region) -> Region | None:
        if not 0 < len(data) <= SOURCE_FILE_BYTES:
            return None
        return kind_of(like.scope).counterpart(like, self._file(like.place.path, data))

    def _named(self, revision: str, subject: Subject) -> Region | None:
        path, data = subject.place.path, self._read(revision, subject.place.path)
        if not 0 < len(data) <= SOURCE_FILE_BYTES:
            return None
        return next(iter(kind_of(subject.scope).regions_named(self._file(path, data), subject.place.symbol)), None)

    def _read(self, revision: str, path: str) -> bytes:
        return git.read_files(self._root, revision, [path]).get(path, b"")

    def _log(self, *arguments: str) -> list[Commit]:
        entries = git.text(self._root, "log", "-z", "--no-follow", _LOG_FORMAT, *arguments).split("\0")
        return [Commit(*redact(entry).split("\n", 3)) for entry in entries if entry]


def _excerpts(region: Region) -> list[bytes]:
    """Its lines with those on either side, which show a lost decorator or last line; and those that name its owners."""
    lines, (first, last) = region.file.data.splitlines(keepends=True), region.lines
    after = re.match(rb"\s*.*", b"".join(lines[last : last + 10]))
    excerpts = [b"".join(lines[max(first - 2, 0) : last]) + (after[0] if after and after[0].strip() else b"\0")]
    for owner in region.file.symbols:
        if region.place.symbol.startswith(f"{owner.place.symbol}."):
            name = owner.place.short_name.encode(errors="replace")
            excerpts.append(next((line for line in lines[owner.lines[0] - 1 :] if name in line), b"\0"))
    return excerpts


class _Backwards:
    """The tree before a commit (or before the working tree's edits), shown to the cascade as what it turned into."""

    def __init__(self, root: Path, commit: str) -> None:
        self._root = root
        self._commit = commit
        self._parent = f"{commit}^" if commit else "HEAD"
        self._changes: TreeChanges | None = None

    def file(self, path: str) -> SourceFile | None:
        if self._changes and path in self._changes.files:
            return self._changes.files[path].after
        return self._files_at(self._parent, [path]).get(path)

    def exists(self, path: str) -> bool:
        return self.file(path) is not None

    def changes(self, snapshot: CodeSnapshot) -> TreeChanges:
        if self._changes is None:
            paths = [path for path in self._paths if bool(language_name(path)) == bool(language_name(snapshot.path))]
            later, earlier = self._files_at(self._commit, paths), self._files_at(self._parent, paths)
            self._changes = TreeChanges({path: FileChange(path, later.get(path), earlier.get(path)) for path in paths})
        return self._changes

    def successor(self, snapshot: CodeSnapshot) -> SourceFile | None:
        return self.changes(snapshot).successor(snapshot)

    def history_traces(self, region: Region, old_path: str, *, needed: bool) -> bool:
        return False

    @cached_property
    def _paths(self) -> list[str]:
        if not self._commit:
            return sorted(History(str(self._root)).differences("HEAD"))
        options = ("-r", "--name-only", "-z", "--no-renames", "--no-commit-id")
        return git.fields(self._root, "diff-tree", *options, self._commit)

    def _files_at(self, revision: str, paths: list[str]) -> dict[str, SourceFile]:
        if revision:
            found = git.read_files(self._root, revision, paths)
        else:
            found = {path: data for path in paths if (data := read_source(self._root, path))}
        return {path: SourceFile(path, data) for path, data in found.items() if len(data) <= SOURCE_FILE_BYTES}
