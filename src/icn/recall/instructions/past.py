"""Whether the repository once had a path, a symbol, a script or a make target, and where.

Searching all of history would stall a briefing. So it looks at a bounded part, stops when its time is up, and keeps
its answers in the checkout's cache.
"""

from __future__ import annotations

import posixpath
import re
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property

from pydantic import BaseModel

from icn import git
from icn.recall.instructions.definitions import FILES, can_define, defined_in
from icn.recall.instructions.mentions import Mention
from icn.repo.checkout import Checkout
from icn.repo.paths import write_whole

_MOST_COMMITS = 3000  # that are asked what they deleted; beyond them, only the commit that wrote a line is
_AT_A_TIME = 500
_MOST_DIFFED = 100  # commits; a name that left before these is sought in the commit that wrote its line
_MOST_VERSIONS = 30  # of files, that are parsed for one search
_MOST_DEEPER = 2  # a file name that was in more folders is a convention, and names no one file
_WORD_BYTES = bytes(byte if chr(byte).isalnum() or byte in b"_" else 32 for byte in range(128)) + b" " * 128
_PATTERNS = {"GIT_LITERAL_PATHSPECS": "0"}


class _Notes(BaseModel):
    head: str = ""
    witnesses: dict[str, str] = {}  # for a symbol, a file that wrote its name
    sought: dict[str, str] = {}  # by kind and name, the file that defined it; empty if none did
    deleted_up_to: str = ""  # the commit from which `unread` was listed
    unread: list[str] = []
    deleted: set[str] = set()
    is_cut: bool = False  # there are older commits


def words_in(data: bytes) -> list[bytes]:
    return data.translate(_WORD_BYTES).split()


class Past:
    def __init__(self, checkout: Checkout, seconds: float) -> None:
        self._root, self._head = checkout.root, checkout.head or ""
        self._file = checkout.cache / "instructions.json"
        self._deadline = time.monotonic() + seconds
        self._notes, self._saved = _Notes(), b""

    def __enter__(self) -> Past:
        with suppress(OSError, ValueError):
            self._saved = self._file.read_bytes()
            self._notes = _Notes.model_validate_json(self._saved)
        return self

    def __exit__(self, *_: object) -> None:
        self._notes.head = self._head
        with suppress(OSError, ValueError):
            if not self._saved or _Notes.model_validate_json(self._saved) != self._notes:
                self._file.parent.mkdir(parents=True, exist_ok=True)
                write_whole(self._file, self._notes.model_dump_json().encode())

    @property
    def is_late(self) -> bool:
        return time.monotonic() > self._deadline

    @property
    def witnesses(self) -> dict[str, str]:
        return self._notes.witnesses

    @cached_property
    def uncommitted_deletions(self) -> list[str]:
        options = ("--name-only", "-z", "--no-renames", "--diff-filter=D", "--ignore-submodules=all")
        return git.fields(self._root, "diff", *options, self._head, "--")

    def never_had(self, symbol: str) -> bool:
        return self._notes.head == self._head and self._notes.sought.get(f"symbol {symbol}") == ""

    def places_of(self, lacking: list[Mention]) -> dict[Mention, str]:
        """For those that it once had: the path, or the file that defined the name."""
        with suppress(git.GitError):  # out of time, or in a partial clone
            if paths := [mention for mention in lacking if mention.kind == "path"]:
                self._read_deletions()
                self._read_old_paths(paths if self._notes.is_cut else [])
        for kind in reversed(FILES):
            with suppress(git.GitError):
                self._seek(kind, [mention for mention in lacking if mention.kind == kind])
        sought = self._notes.sought
        places = {it: self._old_path(it) if it.kind == "path" else sought.get(f"{it.kind} {it.name}") for it in lacking}
        return {mention: place for mention, place in places.items() if place}

    def _ask(self, *args: str, stdin: str = "", ok: tuple[int, ...] = (0,)) -> str:
        if self.is_late:
            raise git.GitError("Out of time.")
        left = self._deadline - time.monotonic()
        return git.text(self._root, *args, stdin=stdin.encode(), ok=ok, env=_PATTERNS, timeout=left)

    def _commits(self, most: int, since: str, *paths: str) -> list[str]:
        known = ["--ignore-missing", f"^{since}"] if since else []
        return self._ask("rev-list", "--no-merges", f"-{most}", self._head, *known, "--", *paths).split()

    def _read_deletions(self) -> None:
        notes = self._notes
        if notes.deleted_up_to != self._head:
            notes.unread[:0] = self._commits(_MOST_COMMITS, notes.deleted_up_to)
            notes.deleted_up_to = self._head
            notes.is_cut |= len(notes.unread) >= _MOST_COMMITS
        while notes.unread:
            options = ("--stdin", "-r", "-z", "--no-commit-id", "--name-only", "--no-renames", "--diff-filter=D")
            listed = self._ask("diff-tree", *options, stdin="\n".join(notes.unread[:_AT_A_TIME]) + "\n")
            notes.deleted.update(filter(None, listed.split("\0")))
            del notes.unread[:_AT_A_TIME]

    def _read_old_paths(self, lacking: list[Mention]) -> None:
        notes = self._notes
        for path in sorted({mention.path for mention in lacking}):
            new = [it for it in lacking if it.path == path and f"path {it.name}" not in notes.sought]
            for commit, names in self._by_commit_of_their_line(new):
                asked = [reading for it in new if it.name in names for reading in it.readings if reading[:2] != ".."]
                lines = "".join(f"{commit}:{reading}\n" for reading in asked)
                kinds = self._ask("cat-file", "--batch-check=%(objecttype)", stdin=lines).splitlines()
                found = zip(asked, kinds, strict=False)
                notes.deleted.update(it + "/" * (kind == "tree") for it, kind in found if kind in ("blob", "tree"))
            notes.sought.update((f"path {it.name}", "") for it in new)

    @cached_property
    def _deleted(self) -> set[str]:
        """Files, and with a slash the folders that held them."""
        found = self._notes.deleted.union(self.uncommitted_deletions)
        for folder in {posixpath.dirname(path) for path in found} - {""}:
            steps = folder.split("/")
            found.update("/".join(steps[:end]) + "/" for end in range(1, len(steps) + 1))
        return found

    def _old_path(self, mention: Mention) -> str:
        exact = [path for it in mention.readings for path in (it, f"{it}/") if path in self._deleted]
        if exact or not mention.may_be_deeper:
            return next(iter(exact), "")
        deeper = [path for path in self._deleted if path.endswith(f"/{mention.readings[0]}")]
        return min(deeper) if 0 < len(deeper) <= _MOST_DEEPER else ""

    def _seek(self, kind: str, lacking: list[Mention]) -> None:
        notes = self._notes
        has_moved_on = notes.head != self._head
        for mention in lacking:  # it was there at the last look, so what was found before that is out of date
            if notes.witnesses.pop(mention.name, None):
                notes.sought.pop(f"{kind} {mention.name}", None)
        new = [it for it in lacking if f"{kind} {it.name}" not in notes.sought]
        again = [it for it in lacking if has_moved_on and notes.sought.get(f"{kind} {it.name}") == ""]
        names = {mention.name for mention in (*new, *again)}
        for path, data in self._versions(kind, names, new) if names else ():
            if kind != "symbol" or {name.encode() for name in names}.intersection(words_in(data)):
                defined = names & defined_in(kind, path, data)
                notes.sought.update((f"{kind} {name}", path) for name in defined)
                names -= defined
                if not names:
                    return
        notes.sought.update((f"{kind} {name}", "") for name in names)

    def _versions(self, kind: str, names: set[str], new: list[Mention]) -> Iterator[tuple[str, bytes]]:
        """Old files that may define some of the names, which the caller strikes off as it finds them."""
        if new:
            yield from self._holding(kind, self._head, names)
        commits = self._commits(_MOST_DIFFED, "" if new else self._notes.head, *FILES[kind] * (kind != "symbol"))
        wanted = "|".join(sorted(name.replace(".", "[.]") for name in names))
        options = ("--stdin", "-r", "-z", "--raw", "--no-renames", "--diff-filter=MD", f"-G{wanted}")
        changes = self._ask("diff-tree", *options, "--", *FILES[kind], stdin="".join(f"{it}\n" for it in commits))
        blobs = re.findall(r":\d+ \d+ (\w+) \w+ \w\0([^\0]+)", changes)
        yield from self._read(kind, dict(blobs))
        for commit, asked in self._by_commit_of_their_line([it for it in new if it.name in names and kind == "symbol"]):
            yield from self._holding(kind, commit, asked & names)

    def _by_commit_of_their_line(self, mentions: list[Mention]) -> Iterator[tuple[str, set[str]]]:
        names: dict[str, set[str]] = {}
        for path in sorted({mention.path for mention in mentions}):
            own = [mention for mention in mentions if mention.path == path]
            lines = [f"-L{line},{line}" for line in {mention.line for mention in own}]
            blame = self._ask("blame", "--incremental", *lines, "--", path, ok=(0, 128))
            for commit, first, count in re.findall(r"(?m)^(?!0{40})([0-9a-f]{40,}) \d+ (\d+) (\d+)$", blame):
                names.setdefault(commit, set()).update(it.name for it in own if 0 <= it.line - int(first) < int(count))
        return iter(names.items())

    def _holding(self, kind: str, commit: str, names: set[str]) -> Iterator[tuple[str, bytes]]:
        patterns = [f"-e{name}" for name in sorted(names)]
        found = self._ask("grep", "-lzIFw", *patterns, commit, "--", *FILES[kind], ok=(0, 1)) if names else ""
        return self._read(kind, {name: name.partition(":")[2] for name in found.split("\0") if name})

    def _read(self, kind: str, paths: dict[str, str]) -> Iterator[tuple[str, bytes]]:
        """`paths` are by the name of git's object."""
        objects = [name for name, path in paths.items() if can_define(kind, path)][:_MOST_VERSIONS]
        for name, data in git.read_objects(self._root, objects).items():
            if self.is_late:
                raise git.GitError("Out of time.")
            yield paths[name], data
