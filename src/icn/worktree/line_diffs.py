"""A change to one file as hunks of lines, and the unified diff in which a failed attempt stores it.

Both an old attempt and today's edit are cut into hunks by the same function, so the two can be compared.
The edit hook imports this, so it does without dataclasses and typing.
"""

from __future__ import annotations

import difflib
import re

CONTEXT_LINES = 3
# difflib takes about lines x changed lines steps. Past this (a second or so), the file counts as rewritten.
_MOST_STEPS = 10_000_000
_NO_FILE = "/dev/null"
_FILE_HEADER = re.compile(r"^--- .*\n\+\+\+ .*\n(?=@@ )", re.MULTILINE)
_HUNK_HEADER = re.compile(r"^@@ -(\d+),\d+ \+(\d+),\d+ @@\n", re.MULTILINE)


class Hunk:
    """Lines that start with " ", "-" or "+", and the 1-based line where they begin on each side."""

    def __init__(self, old_line: int, new_line: int, lines: list[str]) -> None:
        self.old_line = old_line
        self.new_line = new_line
        self.lines = lines

    def side(self, marks: str) -> list[str]:
        """The lines with one of these marks: " -" is the text before the change, " +" the text after it."""
        return [line[1:] for line in self.lines if line[0] in marks]

    def changed_lines(self, mark: str) -> list[int]:
        """The numbers of the removed lines in the old text ("-"), or of the added ones in the new ("+")."""
        kept = (line for line in self.lines if line[0] in (" ", mark))
        first = self.old_line if mark == "-" else self.new_line
        return [number for number, line in enumerate(kept, first) if line[0] == mark]


def split_lines(text: str) -> list[str]:
    return text.removesuffix("\n").split("\n") if text else []


def is_telling(line: str) -> bool:
    """Whether a line can mark a place, unlike `}` or `else:`."""
    return len(line.split()) > 1 or len(line.strip()) > len("} else {")


def compare(before: str, after: str) -> list[Hunk]:
    old, new = split_lines(before), split_lines(after)
    start = max(_common_length(old, new) - CONTEXT_LINES, 0)
    tail = max(_common_length(old[start:][::-1], new[start:][::-1]) - 2 * CONTEXT_LINES, 0)
    old, new = old[start : len(old) - tail], new[start : len(new) - tail]
    if min(len(old), len(new)) * len(set(old) ^ set(new)) > _MOST_STEPS:
        return [Hunk(start + 1, start + 1, _marked("-", old) + _marked("+", new))]
    hunks = []
    for group in difflib.SequenceMatcher(None, old, new).get_grouped_opcodes(CONTEXT_LINES):
        lines = []
        for tag, a, a_end, b, b_end in group:
            if tag == "equal":
                lines += _marked(" ", old[a:a_end])
            else:
                lines += _marked("-", old[a:a_end]) + _marked("+", new[b:b_end])
        hunks.append(Hunk(start + group[0][1] + 1, start + group[0][3] + 1, lines))
    return hunks


def render(path: str, hunks: list[Hunk]) -> str:
    old, new = (any(hunk.side(marks) for hunk in hunks) for marks in (" -", " +"))
    lines = [f"--- {f'a/{path}' if old else _NO_FILE}", f"+++ {f'b/{path}' if new else _NO_FILE}"]
    for hunk in hunks:
        lines.append(f"@@ -{_range(hunk.old_line, hunk.side(' -'))} +{_range(hunk.new_line, hunk.side(' +'))} @@")
        lines += hunk.lines
    return "\n".join(lines) + "\n"


def parse(diff: str) -> dict[str, list[Hunk]]:
    """The hunks of each path. It reads what `render` writes, and skips whatever else a shared file may hold."""
    patches = {}
    for header, body in zip(_FILE_HEADER.findall(diff), _FILE_HEADER.split(diff)[1:], strict=True):
        old, new = (line[4:] for line in header.split("\n")[:2])
        parts = _HUNK_HEADER.split(body)[1:]
        hunks = [
            Hunk(int(old_line[:9]), int(new_line[:9]), [line for line in text.split("\n") if line])
            for old_line, new_line, text in zip(parts[::3], parts[1::3], parts[2::3], strict=True)
            if text.strip()
        ]
        if hunks:
            patches[(old if new == _NO_FILE else new)[2:]] = hunks
    return patches


def _common_length(old: list[str], new: list[str]) -> int:
    pairs = enumerate(zip(old, new, strict=False))
    return next((index for index, (a, b) in pairs if a != b), min(len(old), len(new)))


def _marked(mark: str, lines: list[str]) -> list[str]:
    return [mark + line for line in lines]


def _range(first: int, lines: list[str]) -> str:
    return f"{first if lines else first - 1},{len(lines)}"
