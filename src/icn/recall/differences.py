"""How the working tree differs from a commit: which commit that is, and which files count."""

from __future__ import annotations

import os
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from icn import git
from icn.anchors.changes import FileChange
from icn.anchors.kinds import all_kinds
from icn.anchors.model import Place
from icn.anchors.regions import SourceFile
from icn.anchors.symbol_diff import Difference, SymbolDiff
from icn.code import bounded
from icn.code.index.skipping import is_bulk_data, is_dump_name
from icn.errors import IcnError
from icn.knowledge.attempts import is_accompanying
from icn.languages import language_name
from icn.languages.record import FIELD
from icn.limits import SOURCE_FILE_BYTES
from icn.repo.gitdir import is_partial
from icn.store import placements
from icn.workspace import Workspace
from icn.worktree.history import History
from icn.worktree.source import decode, read_source
from icn.worktree.sparse import LeftOut

KNOWLEDGE_FOLDER = ".icn/"

_OVERSIZED = b"\0%d bytes"  # stands for a file that is too large to read, as binary data
_NOT_FETCHED = b"\0%s: not fetched"  # and for a version of one that a partial clone lacks


@dataclass(frozen=True, slots=True)
class Base:
    name: str  # as it was given
    commit: str  # empty before the first commit, when every file is new
    note: str = ""


class Differences(SymbolDiff):
    def __init__(self, base: Base, files: list[FileChange], unparsed: set[str], knowledge_paths: list[str]) -> None:
        self._unknown = {it.path for it in files if any(map(_is_unknown, (it.before, it.after)))}
        super().__init__(files, unparsed | {it.path for it in files if _is_unknown(it.after)})
        self.base = base
        self.knowledge_paths = knowledge_paths  # in .icn/

    def removes_place(self, path: str, symbol: str) -> bool:
        """Where one side of a file is not known, the change may have removed anything from it."""
        return path in self._unknown or super().removes_place(path, symbol)

    @cached_property
    def listed(self) -> list[Difference]:
        """The innermost symbols, keys and sections, and the files that have none to show.

        Tests and documents come late, and what only moved comes last. A type that came or went stands for its fields.
        """
        parts = [it for change in self.files for it in _changed_parts(change)]
        shown = {it.region.place.path for it in (*self.regions, *parts) if it.region.place.symbol}
        shown.update(it.formerly.place.path for it in self.regions if it.formerly)
        own = (it for it in self.regions if it.is_own and (it.region.place.symbol or it.region.place.path not in shown))
        came_or_went = {it.region.place for it in self.regions if it.what != "changed"}
        own = (
            it
            for it in own
            if it.region.kind != FIELD or Place(it.region.place.path, it.region.place.owner) not in came_or_went
        )
        return sorted(
            (*own, *parts),
            key=lambda it: (it.what == "moved", is_accompanying(it.region.place.path), not it.region.place.symbol),
        )


def _changed_parts(change: FileChange) -> list[Difference]:
    before, after = change.before, change.after
    if not (before and after) or is_dump_name(change.path) or is_bulk_data(change.path, after.data):
        return []
    return [it for kind in all_kinds().values() for it in kind.changed_parts(before, after)]


def resolve_base(ws: Workspace, name: str) -> Base:
    """Where HEAD left `name`: what a branch has gained since is no part of this change."""
    root, name = ws.checkout.root, name.strip() or "HEAD"
    if not ws.checkout.is_git:
        raise IcnError(
            f'{root} is not a git repository, so there is no base to compare with. investigate(action="verify") '
            "lists the memories whose code has changed."
        )
    if name.startswith("-"):
        raise IcnError(f"The base {name!r} starts with a dash. Give a branch, a tag or a commit, such as main.")
    if name == "HEAD":
        head = ws.checkout.head
        return Base(name, head) if head else Base(name, "", "There is no commit yet, so every file counts as new.")
    commit = git.commit_id(root, name)
    if commit is None and git.is_shallow(root):
        raise IcnError(
            f"This is a shallow clone, and it lacks the base {name!r}. Fetch the history first: "
            "`git fetch --unshallow`, or `fetch-depth: 0` for actions/checkout."
        )
    if commit is None:
        reason = "names no commit here" if ws.checkout.head else "names no commit: this repository has none yet"
        raise IcnError(
            f"The base {name!r} {reason}. Give a branch, a tag or a commit; a remote's may need `git fetch`."
        )
    fork = git.text(root, "merge-base", commit, "HEAD", ok=(0, 1, 128))
    if not fork:
        why = "This shallow clone lacks the commit where" if git.is_shallow(root) else "There is no commit where"
        return Base(name, commit, f"{why} HEAD left {name}, so later work on {name} counts as part of this change.")
    return Base(name, fork, "" if fork == commit else f"{name} has moved on; compared with where HEAD left it.")


def differences_from(ws: Workspace, base: Base) -> Differences:
    root, files = ws.checkout.root, []
    paths = sorted(History(str(root)).differences(base.commit) if base.commit else git.working_paths(root))
    knowledge_paths = [path for path in paths if path.startswith(KNOWLEDGE_FOLDER)]
    # Excluding a file, or marking it as generated, must not hide a change under a rule.
    anchored = placements.paths(ws.store)
    counted, skipped = {*ws.index.files(), *anchored}, {path for path, _ in ws.index.skipped_files()} - anchored
    paths = [it for it in paths if not it.startswith(KNOWLEDGE_FOLDER) and (it in counted or not (root / it).exists())]
    before = git.read_files(root, base.commit, paths) if base.commit and paths else {}
    if base.commit and is_partial(str(root)) and (lacking := git.unfetched(root, base.commit, {*paths} - {*before})):
        before |= dict.fromkeys(lacking, _NOT_FETCHED % b"old")
        note = f"This partial clone lacks the old text of {len(lacking)} of the files, so each counts as rewritten."
        base = replace(base, note=f"{base.note} {note}".strip())
    left_out = LeftOut(root)
    in_git = {path: _NOT_FETCHED % b"new" for path in paths if path in left_out} | left_out.read(paths)
    for path in paths:
        old = _as_committed(before.get(path))
        if old and git.is_lfs_pointer_to(old, root / path):
            continue
        new = _as_committed(in_git[path]) if path in in_git else _as_it_is(root, path)
        if (old is None) != (new is None) or decode(old or b"") != decode(new or b""):
            was, now = (None if data is None else SourceFile(path, data) for data in (old, new))
            files.append(FileChange(path, was, now))
    return Differences(base, files, skipped, knowledge_paths)


def _is_unknown(file: SourceFile | None) -> bool:
    if file is None:
        return False
    was_refused = bounded.is_refused(bounded.parse_input(language_name(file.path, file.data) or "", file.data))
    return was_refused or file.data in (_NOT_FETCHED % b"old", _NOT_FETCHED % b"new")


def _as_committed(data: bytes | None) -> bytes | None:
    return data if data is None or len(data) <= SOURCE_FILE_BYTES else _OVERSIZED % len(data)


def _as_it_is(root: Path, path: str) -> bytes | None:
    """As git would store it: a link is its target's name."""
    file = root / path
    if file.is_symlink():
        return os.fsencode(os.readlink(file))
    data = read_source(root, path)
    return _OVERSIZED % file.stat().st_size if data is None and file.is_file() else data
