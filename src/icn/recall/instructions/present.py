"""Whether the working tree has what a rule file names. Any doubt counts as yes.

It asks the files and not the index, which a briefing at a session's start does not wait for. A symbol is there while
any code writes its name outside a comment, and the file that did so last time is asked first.
"""

from __future__ import annotations

import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Callable
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path

from icn import git
from icn.code.paths import is_document_path
from icn.recall.instructions.definitions import can_define, defined_in, package_keys
from icn.recall.instructions.mentions import Mention
from icn.recall.instructions.past import Past, words_in
from icn.repo.checkout import Checkout
from icn.worktree.source import is_binary, read_source
from icn.worktree.sparse import LeftOut

_COMMENT_LINE = re.compile(rb"^[ \t]*(?:# |//|/?\*+ |-- ).*", re.MULTILINE)


class Present:
    def __init__(self, checkout: Checkout, listed: set[str], past: Past) -> None:
        self._root = checkout.root
        self._past = past
        self._paths = listed.difference(it for it in past.uncommitted_deletions if not os.path.lexists(self._root / it))

    def lacking(self, mentions: list[Mention]) -> list[Mention]:
        left_out = LeftOut(self._root)
        if any(path in left_out for path in left_out.blobs):  # any name may be in a file that is not on the disk
            mentions = [it for it in mentions if it.kind == "path"]
        unwritten = self._unwritten({it.name for it in mentions if it.kind == "symbol"})
        is_lacking: dict[str, Callable[[Mention], bool]] = {
            "path": self._lacks_path,
            "symbol": lambda it: it.name in unwritten,
            "script": lambda it: it.name not in self._scripts,
            "make target": lambda it: not any(fnmatchcase(it.name, target) for target in self._targets),
        }
        return [mention for mention in mentions if is_lacking[mention.kind](mention)]

    def ignored(self, paths: list[str]) -> set[str]:
        """Such a file is now generated, or each developer's own."""
        options = {"ok": (0, 1, 128), "env": {"GIT_LITERAL_PATHSPECS": "0"}}
        asked = b"".join(os.fsencode(f"{path}\0") for path in paths)
        command = ("check-ignore", "-z", "--no-index", "--stdin")
        return set(git.fields(self._root, *command, stdin=asked, **options)) if paths else set()

    def only_namesake(self, path: str) -> str:
        """Of a file. Folders share names by chance."""
        namesakes = self._by_name.get(posixpath.basename(path), ())
        return next(iter(namesakes)) if len(namesakes) == 1 else ""

    @cached_property
    def _by_name(self) -> dict[str, set[str]]:
        """Files and folders."""
        found: dict[str, set[str]] = defaultdict(set)
        for path in self._paths:
            while path and path not in found[name := posixpath.basename(path)]:
                found[name].add(path)
                path = posixpath.dirname(path)
        return found

    def _lacks_path(self, mention: Mention) -> bool:
        if any(_holds_something(self._root / reading) for reading in mention.readings):
            return False
        ending = mention.readings[0]
        namesakes = self._by_name.get(posixpath.basename(ending), ())
        return not any(path in mention.readings or path.endswith(f"/{ending}") for path in namesakes)

    @cached_property
    def _scripts(self) -> set[str]:
        """`pnpm vitest` also runs a dependency's program."""
        manifests = (self._read(path) for path in self._paths if can_define("script", path))
        return {key for data in manifests for key in package_keys(data, "scripts", "devDependencies", "bin")}

    @cached_property
    def _targets(self) -> set[str]:
        files = (path for path in self._paths if can_define("make target", path))
        return {it.replace("%", "*") for path in files for it in defined_in("make target", path, self._read(path))}

    def _unwritten(self, names: set[str]) -> set[str]:
        witnesses = self._past.witnesses
        wanted = {name.encode() for name in names if not self._past.never_had(name)}
        likely = dict.fromkeys(witnesses[name] for name in names if name in witnesses)
        others = (path for path in self._paths if not _only_talks(path))
        for path in (*likely, *sorted(others, key=lambda path: not can_define("symbol", path))):
            if not wanted or self._past.is_late:
                return set()
            if path in self._paths and not is_binary(data := self._read(path)):
                found = wanted.intersection(words_in(data))
                found = found and found.intersection(words_in(_COMMENT_LINE.sub(b"", data)))
                witnesses.update((name.decode(), path) for name in found)
                wanted -= found
        return {name.decode() for name in wanted}

    def _read(self, path: str) -> bytes:
        return read_source(self._root, path) or b""


def _holds_something(path: Path) -> bool:
    """An empty folder is what a deletion left behind, and no clone has it."""
    return any(files for _, _, files in os.walk(path)) if os.path.isdir(path) else os.path.lexists(path)


def _only_talks(path: str) -> bool:
    return is_document_path(path) or path.startswith(".icn/") or path.endswith((".mdc", "rules", "CONTRIBUTING"))
