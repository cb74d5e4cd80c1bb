"""The symbols in which the working tree differs from a commit.

It compares fingerprints, as the cascade does, so a reformatted file is not a hundred changed functions.
"""

from __future__ import annotations

import os
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from icn import git
from icn.anchors.changes import FileChange
from icn.anchors.model import Place
from icn.anchors.regions import Region, SourceFile
from icn.errors import IcnError
from icn.knowledge.attempts import is_accompanying
from icn.limits import SOURCE_FILE_BYTES
from icn.workspace import Workspace
from icn.worktree.history import History
from icn.worktree.source import decode, read_source

KNOWLEDGE_FOLDER = ".icn/"

_ANCHORED = "SELECT DISTINCT path FROM placements WHERE checkout_id = ?"
_OVERSIZED = b"\0%d bytes"  # stands for a file that is too large to read, as binary data


@dataclass(frozen=True, slots=True)
class Base:
    name: str  # as it was given
    commit: str  # empty before the first commit, when every file is new
    note: str = ""


@dataclass(frozen=True, slots=True)
class Difference:
    what: str  # changed, added, removed, moved or renamed
    region: Region  # as it is now, unless it was removed
    formerly: Region | None = None  # for one that was moved or renamed
    is_own: bool = True  # false for a class or a file that differs only by what is inside it


@dataclass
class Differences:
    base: Base
    files: list[FileChange] = field(default_factory=list)
    regions: list[Difference] = field(default_factory=list)
    knowledge_paths: list[str] = field(default_factory=list)  # in .icn/

    @property
    def listed(self) -> list[Difference]:
        """The innermost symbols, and the files that have none to show. Tests and documents come last."""
        shown = {it.region.place.path for it in self.regions if it.region.place.symbol}
        shown.update(it.formerly.place.path for it in self.regions if it.formerly)
        own = (it for it in self.regions if it.is_own and (it.region.place.symbol or it.region.place.path not in shown))
        return sorted(own, key=lambda it: (is_accompanying(it.region.place.path), not it.region.place.symbol))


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
    root, found = ws.checkout.root, Differences(base)
    paths = sorted(History(str(root)).differences(base.commit) if base.commit else git.working_paths(root))
    found.knowledge_paths = [path for path in paths if path.startswith(KNOWLEDGE_FOLDER)]
    # Excluding a file, or marking it as generated, must not hide a change under a rule.
    anchored = {row[0] for row in ws.db.execute(_ANCHORED, (ws.checkout.id,))}
    counted, skipped = {*ws.index.files(), *anchored}, {path for path, _ in ws.index.skipped_files()} - anchored
    paths = [it for it in paths if not it.startswith(KNOWLEDGE_FOLDER) and (it in counted or not (root / it).exists())]
    before = git.read_files(root, base.commit, paths) if base.commit and paths else {}
    for path in paths:
        old, new = _as_committed(before.get(path)), _as_it_is(root, path)
        if (old is None) != (new is None) or decode(old or b"") != decode(new or b""):
            was, now = (None if data is None else SourceFile(path, data) for data in (old, new))
            change = FileChange(path, was, now)
            found.files.append(change)
            found.regions += (it for it in _compare(change) if path not in skipped or not it.region.place.symbol)
    found.regions = _with_moves(found.regions)
    return found


def _as_committed(data: bytes | None) -> bytes | None:
    return data if data is None or len(data) <= SOURCE_FILE_BYTES else _OVERSIZED % len(data)


def _as_it_is(root: Path, path: str) -> bytes | None:
    """As git would store it: a link is its target's name."""
    file = root / path
    if file.is_symlink():
        return os.fsencode(os.readlink(file))
    data = read_source(root, path)
    return _OVERSIZED % file.stat().st_size if data is None and file.is_file() else data


def _compare(change: FileChange) -> Iterator[Difference]:
    holders = {name for region in (*change.added, *change.removed) for name in (region.place.owner, "")}
    changed = []
    # Innermost first: what holds a change has changed, and a class or a file is dear to fingerprint.
    for region, earlier in sorted(change.rewritten, key=lambda pair: -len(pair[0].place.symbol)):
        name = region.place.symbol
        if name in holders:
            changed.append(Difference("changed", region, is_own=_own_text(region) != _own_text(earlier)))
        elif region.fingerprint.content != earlier.fingerprint.content:
            changed.append(Difference("changed", region))
        else:
            continue
        holders.update((region.place.owner, ""))
    yield from sorted(changed, key=lambda it: it.region.lines)
    for what, regions in (("added", change.added), ("removed", change.removed)):
        yield from (Difference(what, region) for region in regions)


def _own_text(region: Region) -> list[str]:
    """Its words, without those of the symbols inside it."""
    inside = [it.lines for it in region.file.symbols if it.place.owner == region.place.symbol]
    left_out = {line for first, last in inside for line in range(first, last + 1)}
    lines = enumerate(region.text.split("\n"), region.lines[0])
    return [word for number, line in lines if number not in left_out for word in line.split()]


def _with_moves(found: list[Difference]) -> list[Difference]:
    """Code that was removed in one place and added in another, but for its name, is one difference."""
    removed = {it.region.fingerprint.logic: it for it in found if it.what == "removed" and it.region.place.symbol}
    merged, claimed = [], set[Place]()
    for it in found:
        old = removed.get(it.region.fingerprint.logic) if removed and it.what == "added" else None
        keeps_name = old is not None and old.region.place.short_name == it.region.place.short_name
        if old and (keeps_name or not it.region.fingerprint.is_trivial):
            claimed.add(old.region.place)
            it = replace(it, what="moved" if keeps_name else "renamed", formerly=old.region)
        merged.append(it)
    return [it for it in merged if not (it.what == "removed" and it.region.place in claimed)]
