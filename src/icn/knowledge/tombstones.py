"""Find the symbols that a checkout has lost, as `symbol_history.py` noted them, and the commits that removed them.

The commit that removed a symbol is asked of git each time. It is usually made after the deletion is seen, and an
amend or a rebase would leave a stored one pointing at nothing.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path

from icn import git
from icn.anchors.regions import SourceFile
from icn.store import code_history
from icn.store.code_history import Tombstone
from icn.workspace import Workspace
from icn.worktree.source import decode

_MOST_REVISIONS = 200  # of one file, since it was last seen with the symbol


def named(ws: Workspace, reference: str) -> list[Tombstone]:
    """By `name`, `Class.method` or `path::Class.method`."""
    path, _, name = reference.strip().strip("`").removesuffix("()").replace("\\", "/").rpartition("::")
    path = path.removeprefix(f"{ws.checkout.root.as_posix()}/").removeprefix("./")
    in_file = [
        stone for stone in code_history.tombstones(ws.store) if not path or f"/{stone.path}".endswith(f"/{path}")
    ]
    exact = [stone for stone in in_file if path and stone.symbol == name]
    return exact or [stone for stone in in_file if f".{stone.symbol}".endswith(f".{name}")]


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
        data = read(revision)
        return stone.place.short_name in decode(data) and stone.symbol in file_of(data).by_name

    return has
