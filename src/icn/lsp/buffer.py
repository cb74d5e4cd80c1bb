"""A file as the editor has it, beside the saved one that ICN has judged.

Marks follow their lines through unsaved edits. Nothing is judged before it is saved, since half-typed code would cry
wolf; but a mark whose code is being edited says so, since its verdict is then about other code.
"""

from __future__ import annotations

import re
from dataclasses import dataclass

from icn.lsp.marks import Mark, MarkedFile
from icn.worktree.line_diffs import compare, split_lines


@dataclass(frozen=True, slots=True)
class Shown:
    """A mark, by the buffer's lines. They count from 1."""

    mark: Mark
    first: int
    last: int
    headline: int  # the one line that carries its diagnostic
    is_edited: bool


class Buffer:
    def __init__(self, file: MarkedFile, text: str, *, is_just_saved: bool = False) -> None:
        """`is_just_saved` settles it where the editor reads the file in another encoding than ICN does."""
        text = text.removeprefix("\ufeff").replace("\r\n", "\n")
        self.file = file
        self.lines = split_lines(text) or [""]
        self._hunks = [] if is_just_saved else compare(file.text, text, context=0)
        self.shown = [*map(self._show, file.marks)]

    @property
    def is_saved(self) -> bool:
        return not self._hunks

    def at(self, first: int, last: int) -> list[Shown]:
        """One for each memory on these lines, the narrowest first."""
        found: dict[str, Shown] = {}
        for it in sorted(self.shown, key=lambda it: (it.mark.lines is None, it.last - it.first)):
            if it.mark.lines is None or (it.first <= last and it.last >= first):
                found.setdefault(it.mark.memory.id, it)
        return list(found.values())

    def _show(self, mark: Mark) -> Shown:
        if mark.lines is None:
            return Shown(mark, 1, len(self.lines), 1, mark.how == "anchor" and not self.is_saved)
        start, end = mark.lines
        first = self._moved(start)
        last = max(first, self._moved(end))
        is_edited = any(hunk.old_line <= end and hunk.old_line + len(hunk.side("-")) > start for hunk in self._hunks)
        name = re.compile(rf"(?<![\w.@]){re.escape(mark.symbol.rpartition('.')[2])}(?!\w)")
        naming = (line for line in range(first, last + 1) if not mark.symbol or name.search(self.lines[line - 1]))
        return Shown(mark, first, last, next(naming, first), is_edited)

    def _moved(self, line: int) -> int:
        """Where a saved line is now; for one that was replaced, the nearest of those in its place."""
        moved = line
        for hunk in self._hunks:
            removed, added = len(hunk.side("-")), len(hunk.side("+"))
            if hunk.old_line + removed <= line:
                moved += added - removed
            elif hunk.old_line <= line:
                moved = hunk.new_line + min(line - hunk.old_line, max(added - 1, 0))
        return max(1, min(moved, len(self.lines)))
