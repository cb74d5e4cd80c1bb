"""The working tree as one pass of the cascade sees it: each file read once, and compared with the past through git.

Nothing here depends on the code index or on what this machine saw before, so every clone reaches the same verdict.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import TYPE_CHECKING

from icn.anchors.changes import FileChange, TreeChanges
from icn.anchors.kinds import kind_of
from icn.anchors.matching import is_exported
from icn.anchors.model import CodeSnapshot
from icn.anchors.regions import Region, SourceFile
from icn.languages import SCRIPT_LANGUAGE, dialect_base, language_name
from icn.limits import SOURCE_FILE_BYTES
from icn.worktree import stamps
from icn.worktree.source import read_source

if TYPE_CHECKING:
    from icn.worktree.history import History
    from icn.worktree.sparse import LeftOut

_MOST_CONFIRMATIONS = 3  # a blame takes a process, and changes no verdict unless there is a tie
_MOST_FILES_IN_HASTE = 40


class TooSlow(Exception):
    """A hook has no time for this search."""


class WorktreeView:
    """`files` lists those that count. Without it the pass is in haste, and gives up on any long search."""

    def __init__(self, root: str, files: Callable[[], Iterable[str]] | None) -> None:
        self.root = root
        self.read: dict[str, tuple[str, str]] = {}  # the stamp and digest of each file that `watch` was given
        self._list_files = files
        self._files: dict[str, tuple[str, SourceFile | None]] = {}
        self._changes: dict[tuple[str | None, frozenset[str], str], TreeChanges] = {}
        self._baselines: dict[tuple[str, str, str, bool], str | None] = {}
        self._old_files: dict[tuple[str, bytes], SourceFile] = {}
        self._committed: dict[tuple[str, str], SourceFile | None] = {}
        self._confirmations = _MOST_CONFIRMATIONS if files else 0

    @cached_property
    def history(self) -> History:
        from icn.worktree.history import History  # late: most edits need no git

        return History(self.root)

    def file(self, path: str) -> SourceFile | None:
        if path not in self._files:
            stamp = stamps.stored_stamp(self.root, path)  # first, so that a write in between makes it out of date
            data = read_source(self.root, path)
            if data is None and path in self._left_out:  # no stamp shows when a pull changes such a file
                stamp, data = stamps.UNKNOWN, self._left_out.read([path]).get(path)
                data = data if data is None or len(data) <= SOURCE_FILE_BYTES else None
            self._files[path] = stamp, None if data is None else SourceFile(path, data)
        return self._files[path][1]

    def exists(self, path: str) -> bool:
        return os.path.isfile(f"{self.root}/{path}") or path in self._left_out

    def watch(self, path: str) -> None:
        if path not in self.read:
            file = self.file(path)
            self.read[path] = self._files[path][0], stamps.digest_of(file.data if file else None)

    def changes(self, snapshot: CodeSnapshot) -> TreeChanges:
        module = self._submodule_of(snapshot.path)
        baseline = None if module else self._baseline(snapshot)
        if baseline is None and not module and self.history.head:
            return self._without_history(snapshot)
        return self._since(baseline, snapshot.path, module)

    def uncommitted(self, path: str) -> TreeChanges:
        """What a snapshot's commit will not be able to tell of the files like this one."""
        module = self._submodule_of(path)
        return self._since(None if module else self.history.head or None, path, module)

    def holding_name(self, snapshot: CodeSnapshot) -> list[SourceFile]:
        """The files like its own that have its name, in their text or as theirs."""
        name, family = snapshot.place.short_name, _family(snapshot.path)
        alike = filter(None, (self.file(path) for path in sorted(self._counted) if _family(path) & family))
        return [file for file in alike if file.path.endswith(name) or name.encode(errors="replace") in file.data]

    def is_behind(self, snapshot: CodeSnapshot, region: Region) -> bool:
        """Whether the region is as it was where this branch parted from the one that vouched for the snapshot."""
        old = self.committed(self.history.fork_from(snapshot.commit), region.place.path)
        return old is not None and region.is_in(old)

    def committed(self, commit: str, path: str) -> SourceFile | None:
        if (commit, path) not in self._committed:
            data = self.history.read(commit, [path]).get(path) if self.history.has(commit) else None
            self._committed[commit, path] = None if data is None else SourceFile(path, data)
        return self._committed[commit, path]

    def successor(self, snapshot: CodeSnapshot) -> SourceFile | None:
        if self.file(snapshot.path):
            return None
        # Any comparison that saw the file go will do: a package's anchors may have hundreds of baselines.
        known = (changes for changes in self._changes.values() if snapshot.path in changes.files)
        return (next(known, None) or self.changes(snapshot)).successor(snapshot)

    def history_traces(self, region: Region, old_path: str, *, needed: bool) -> bool:
        if needed and self._list_files is None:
            raise TooSlow
        if not needed:
            self._confirmations -= 1
        return (needed or self._confirmations >= 0) and self.history.traces(region.place.path, region.lines, old_path)

    def _baseline(self, snapshot: CodeSnapshot) -> str | None:
        key = (snapshot.commit, snapshot.path, snapshot.symbol, is_exported(snapshot))
        if key not in self._baselines:
            name = snapshot.place.short_name if snapshot.symbol else ""
            baseline = self.history.baseline(snapshot.commit, snapshot.path, name)
            # An export's place may be later than its commit, and a commit that lacks it cannot tell where it went.
            if is_exported(snapshot) and not self._held(baseline, snapshot):
                commits = (self.history.head, *self.history.before_edits(snapshot.path))
                baseline = next((commit for commit in commits if self._held(commit, snapshot)), None)
            self._baselines[key] = baseline
        return self._baselines[key]

    def _held(self, commit: str | None, snapshot: CodeSnapshot) -> bool:
        data = self.history.read(commit, [snapshot.path]).get(snapshot.path) if commit else None
        old = self._change(snapshot.path, data).before
        return old is not None and (
            not snapshot.symbol or bool(kind_of(snapshot.scope).regions_named(old, snapshot.symbol))
        )

    def _since(self, commit: str | None, like: str, module: str = "") -> TreeChanges:
        family = _family(like)
        if (commit, family, module) not in self._changes:
            paths = self._counted if commit is None else self.history.differences(commit)
            paths = {path for path in paths if path.startswith(module) and _family(path) & family}
            if self._list_files is None and len(paths) > _MOST_FILES_IN_HASTE:
                raise TooSlow
            before = self.history.read(commit, sorted(paths)) if commit else {}
            files = {path: self._change(path, before.get(path)) for path in sorted(paths)}
            self._changes[commit, family, module] = TreeChanges(files)
        return self._changes[commit, family, module]

    def _without_history(self, snapshot: CodeSnapshot) -> TreeChanges:
        """For code that no commit here ever held: what is uncommitted, and the files that hold its name."""
        files = dict(self._since(self.history.head, snapshot.path).files)
        for file in self.holding_name(snapshot):
            files[file.path] = FileChange(file.path, None, file, only=snapshot.place.short_name)
        return TreeChanges(files)

    def _change(self, path: str, before: bytes | None) -> FileChange:
        after = self.file(path) if self._list_files is None or path in self._counted else None
        if before is None or len(before) > SOURCE_FILE_BYTES:
            return FileChange(path, None, after)
        return FileChange(path, self._old_files.setdefault((path, before), SourceFile(path, before)), after)

    @cached_property
    def _counted(self) -> set[str]:
        if self._list_files is None:
            raise TooSlow
        return {*self._list_files(), *self._left_out.blobs}

    @cached_property
    def _left_out(self) -> LeftOut:
        from icn.worktree.sparse import LeftOut

        return LeftOut(self.root)

    def _submodule_of(self, path: str) -> str:
        """Its folder with a slash, if the path is in one: this repository's history knows nothing of those files."""
        while path := path.rpartition("/")[0]:
            if os.path.lexists(f"{self.root}/{path}/.git"):
                return f"{path}/"
        return ""


def _family(path: str) -> frozenset[str]:
    """Files whose families overlap can hold each other's content: by language, or else by suffix or by stem."""
    language = language_name(path)
    if language:
        return frozenset([f"/{dialect_base(language)}"])
    stem, suffix = os.path.splitext(path.rpartition("/")[2].lower())
    return frozenset([stem, suffix or f"/{SCRIPT_LANGUAGE}"])
