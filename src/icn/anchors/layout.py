"""Find a run of lines in a file, by its tokens or by its text. Only whole lines match: `f()` is not in `f().g()`."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property, lru_cache

from icn.anchors.fingerprints import digest, is_structure
from icn.anchors.model import CodeSnapshot
from icn.anchors.regions import SourceFile
from icn.anchors.tokens import TEXT


class Layout:
    """A file's redacted lines, and the line of each of its tokens."""

    def __init__(self, file: SourceFile) -> None:
        self._file = file
        self.lines = file.whole.text.split("\n")
        self.filled = [number for number, line in enumerate(self.lines, 1) if line.strip()]

    def filled_line(self, number: int, step: int) -> str:
        while 1 <= number <= len(self.lines) and not self.lines[number - 1].strip():
            number += step
        return self.lines[number - 1] if 1 <= number <= len(self.lines) else ""

    def run(self, first: int, last: int) -> tuple[int, str]:
        """How many tokens these lines hold, and their digest. The count is 0 where tokens cannot stand for them."""
        inside = [at for at, (_, line) in enumerate(self._leaves) if first <= line <= last]
        if inside and not (inside[0] and self._runs_on(inside[0] - 1)):
            return len(inside), self._digest(inside[0], inside[-1])
        return 0, self._text_digest(first, last)

    def runs_like(self, size: int, content: str) -> Iterator[tuple[int, int]]:
        leaves = self._leaves
        for start in range(len(leaves) - size + 1):
            end = start + size - 1
            begins_line = start == 0 or leaves[start - 1][1] < leaves[start][1]
            ends_line = end + 1 == len(leaves) or leaves[end + 1][1] > leaves[end][1]
            if begins_line and ends_line and self._digest(start, end) == content:
                yield leaves[start][1], leaves[end][1]

    def lines_like(self, snapshot: CodeSnapshot) -> Iterator[tuple[int, int]]:
        if not snapshot.source:  # an export carries only the digest
            runs = ((first, first + snapshot.end_line - snapshot.line) for first in self.filled)
            yield from (run for run in runs if self._text_digest(*run) == snapshot.content)
            return
        # Indentation is structure in YAML or a Makefile, and mere formatting before a comment.
        trim = str.strip if self._file.parsed and not snapshot.size else str.rstrip
        wanted = [trim(line) for line in snapshot.source.split("\n") if line.strip()]
        lines = [trim(self.lines[number - 1]) for number in self.filled]
        for start in range(len(lines) - len(wanted) + 1) if wanted else ():
            if lines[start] == wanted[0] and lines[start : start + len(wanted)] == wanted:
                yield self.filled[start], self.filled[start + len(wanted) - 1]

    @cached_property
    def _leaves(self) -> list[tuple[int, int]]:
        """The index and the line of each token that is not structure."""
        if self._file.parsed is None:
            return []
        fingerprint = self._file.whole.fingerprint
        line_starts = [0, *(found.end() for found in re.finditer(b"\n", fingerprint.source))]
        tokens = enumerate(zip(fingerprint.tokens.spelt, fingerprint.tokens.starts, strict=True))
        return [
            (index, bisect_right(line_starts, start)) for index, (token, start) in tokens if not is_structure(token)
        ]

    def _runs_on(self, at: int) -> bool:
        token = self._file.whole.fingerprint.tokens.spelt[self._leaves[at][0]]
        return token.startswith(TEXT) and "\n" in token.rstrip("\n")

    def _text_digest(self, first: int, last: int) -> str:
        return digest(line.rstrip() for line in self.lines[first - 1 : last] if line.strip())

    def _digest(self, start: int, end: int) -> str:
        return digest(self._file.whole.fingerprint.tokens.spelt[self._leaves[start][0] : self._leaves[end][0] + 1])


@lru_cache(maxsize=8)
def layout_of(file: SourceFile) -> Layout:
    return Layout(file)
