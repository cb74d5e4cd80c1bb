"""Find what an old commit touched in the code as it is today.

A lesson is vouched for the code as its commit left it, never for today's: nobody has read it against that. So
it is ACTIVE only where the code is still the same, and elsewhere it needs review, with the diff to judge by.
Lessons whose code is gone are dropped here.
"""

from __future__ import annotations

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from icn.anchors.model import CodeSnapshot
from icn.anchors.regions import Region, SourceFile
from icn.anchors.symbol_diff import touched_in
from icn.knowledge.attempts import as_text, is_accompanying
from icn.languages import language_name
from icn.worktree import line_diffs
from icn.worktree.source import read_source

_NOT_SHIPPED = re.compile(
    r"(?:^|/)(?:_?vendor(?:ed)?|third[_-]?party|node_modules)/"
    r"|^(?:deps|external|examples?|samples?|bench\w*|testing|docs?)/|^\.|^(?:licen[sc]e|authors|change\w*|notice)$"
    r"|[.-]lock(?:\.json|\.yaml)?$|go\.sum$",
    re.IGNORECASE,
)
# A file of the same name in another folder is taken for the same file if it has this share of the old lines.
_MOVED_SHARE = 0.3
_MOST_NAMESAKES = 30


class CurrentFiles:
    def __init__(self, root: Path, paths: Iterable[str]) -> None:
        self.root = root
        self.paths = sorted(paths)
        self._by_name: defaultdict[str, list[str]] = defaultdict(list)
        for path in self.paths:
            self._by_name[posixpath.basename(path)].append(path)
        self._files: dict[str, SourceFile] = {}

    def text(self, path: str) -> str:
        return as_text(read_source(self.root, path) or b"") or ""

    def may_have(self, old_path: str) -> bool:
        return posixpath.basename(old_path) in self._by_name

    def successor(self, old_path: str, old_text: str) -> SourceFile | None:
        """The file that an old one has become."""
        namesakes = self._by_name.get(posixpath.basename(old_path), [])
        if old_path in namesakes:
            return self._file(old_path)
        if not language_name(old_path):
            return None  # every module has a pom.xml or a package.json, and they are all alike
        lines = line_diffs.split_lines(old_text)
        shares = {path: share_in(lines, self.text(path)) for path in namesakes[:_MOST_NAMESAKES]}
        best = max(shares, key=shares.__getitem__, default=None)
        return self._file(best) if best and shares[best] >= _MOVED_SHARE else None

    def _file(self, path: str) -> SourceFile:
        if path not in self._files:
            self._files[path] = SourceFile(path, self.text(path).encode())
        return self._files[path]


def is_own_code(path: str) -> bool:
    """What the project's people edit and ship: no tests, documents, examples or vendored code."""
    return path.isprintable() and not is_accompanying(path) and not _NOT_SHIPPED.search(path)


def touched_regions(then: SourceFile, other: SourceFile) -> list[Region]:
    """The symbols of an old file whose code differs in the `other` one, less its tests."""
    tests = {it.symbol.name for it in then.parsed.definitions if it.symbol.is_test} if then.parsed else set()
    return [region for region in touched_in(then, other) if region.place.symbol not in tests]


def snapshot_at(region: Region, now: SourceFile) -> CodeSnapshot:
    return replace(region.snapshot(), path=now.path)


def share_in(lines: Iterable[str], text: str) -> float:
    """How many of these lines the text has, whatever its layout and quotes. 0 if none of them says anything."""
    wanted = {_squeezed(line) for line in lines if line_diffs.is_telling(line)}
    whole = _squeezed(text)
    return sum(line in whole for line in wanted) / len(wanted) if wanted else 0.0


def _squeezed(text: str) -> str:
    return re.sub(r"[\s,;]+", "", text).replace("'", '"')
