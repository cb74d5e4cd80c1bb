"""Find the symbols, keys, entries and sections that a checkout has lost, and the commits that removed them.

`symbol_history.py` notes the symbols as they go. The commit is asked of git each time: it is usually made after the
deletion is seen, and an amend or a rebase would leave a stored one pointing at nothing.
"""

from __future__ import annotations

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path

from icn import git
from icn.anchors.kinds import kind_of
from icn.anchors.regions import SourceFile
from icn.code.model import Target
from icn.store import code_history
from icn.store.code_history import Tombstone
from icn.trust.targets import places_named, read_in
from icn.workspace import Workspace
from icn.worktree.history import History
from icn.worktree.source import decode

_MOST_REVISIONS = 200  # of one file, since it was last seen with the symbol
_MOST_FILES = 5


def named(ws: Workspace, reference: str) -> list[Tombstone]:
    """By `name`, `Class.method` or `path::Class.method`."""
    path, _, name = reference.strip().strip("`").removesuffix("()").replace("\\", "/").rpartition("::")
    path = path.removeprefix(f"{ws.checkout.root.as_posix()}/").removeprefix("./")
    stones = [*code_history.tombstones(ws.store), *code_history.orphaned_parts(ws.store)]
    in_file = [stone for stone in stones if not path or f"/{stone.path}".endswith(f"/{path}")]
    exact = [stone for stone in in_file if path and stone.symbol == name]
    return exact or [stone for stone in in_file if f".{stone.symbol}".endswith(f".{name}")]


def parts_in_git(ws: Workspace, reference: str) -> list[Tombstone]:
    """The keys, entries and sections that a file once had under this name. Nothing notes them as they go."""
    head, separator, rest = reference.strip().partition("::")
    places = places_named(ws.index, reference) or ([(head, rest)] if separator and _may_be_deleted(ws, head) else [])
    history, found = History(str(ws.checkout.root)), []
    for path, name in places[:_MOST_FILES] if ws.checkout.reachable and history.head else ():
        word = re.findall(r"[A-Za-z]+", name)[-1:]
        for commit in (history.head, *history.before_edits(path, *word)):
            answers = read_in(path, history.read(commit, [path]).get(path, b""), name)
            if parts := [it.symbol for it in answers if isinstance(it, Target) and it.symbol]:
                found += [Tombstone(path, it.name, it.kind, it.line, it.end_line, commit, it.kind) for it in parts]
                break
    return found


def _may_be_deleted(ws: Workspace, path: str) -> bool:
    is_plain = path.isprintable() and not {"", ".", ".."} & set(path.split("/"))
    return is_plain and not os.path.lexists(ws.checkout.root / path)


def removing_commits(ws: Workspace, stones: Iterable[Tombstone]) -> dict[Tombstone, str]:
    """There is none for a deletion that is not committed, or for a symbol that only another branch has."""
    if not (ws.checkout.reachable and ws.checkout.head):
        return {}
    root, groups = ws.checkout.root, defaultdict(list)
    for stone in stones:
        groups[stone.path, stone.alive_at].append(stone)
    found = {}
    for (path, alive_at), group in groups.items():
        has = _reader(root, path)
        options = ("--format=%H", f"-{_MOST_REVISIONS}", "--ignore-missing", "HEAD", *[f"^{alive_at}"] * bool(alive_at))
        commits = git.text(root, "log", *options, "--", path).split()
        for stone in group if commits else ():
            if not has("HEAD", stone):
                removals = (it for it in commits if has(f"{it}^", stone) and not has(it, stone))
                # A merge only brings a removal in, unless both of its parents had the symbol.
                commit = next((it for it in removals if has(f"{it}^2", stone) or not _is_merge(root, it)), "")
                found[stone] = commit
    return {stone: commit for stone, commit in found.items() if commit}


def _is_merge(root: Path, commit: str) -> bool:
    return git.commit_id(root, f"{commit}^2") is not None


def _reader(root: Path, path: str) -> Callable[[str, Tombstone], bool]:
    """Says whether the file has a symbol at a revision, reading each revision once."""
    file_of = cache(lambda data: SourceFile(path, data))
    read = cache(lambda revision: git.read_files(root, revision, [path]).get(path, b""))

    def has(revision: str, stone: Tombstone) -> bool:
        data, kind = read(revision), kind_of(stone.scope)
        may_have = not kind.is_symbol or stone.place.short_name in decode(data)
        return may_have and bool(kind.regions_named(file_of(data), stone.symbol))

    return has
