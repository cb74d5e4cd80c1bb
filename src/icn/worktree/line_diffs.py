"""A change to one file as hunks of lines, and the unified diff in which a failed attempt stores it.

Every comparison of lines goes through `compare`, so an old attempt and today's edit are cut into the same hunks.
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

    def side(self, signs: str) -> list[str]:
        """The lines with one of these signs: " -" is the text before the change, " +" the text after it."""
        return [line[1:] for line in self.lines if line[0] in signs]

    def changed_lines(self, sign: str) -> list[int]:
        """The numbers of the removed lines in the old text ("-"), or of the added ones in the new ("+")."""
        kept = (line for line in self.lines if line[0] in (" ", sign))
        first = self.old_line if sign == "-" else self.new_line
        return [number for number, line in enumerate(kept, first) if line[0] == sign]

    def render(self, old_start: int = 1, new_start: int = 1) -> str:
        """Numbered as if the two texts began at these lines of their files."""
        old = _range(self.old_line + old_start - 1, self.side(" -"))
        new = _range(self.new_line + new_start - 1, self.side(" +"))
        return "\n".join([f"@@ -{old} +{new} @@", *self.lines])


def split_lines(text: str) -> list[str]:
    return text.removesuffix("\n").split("\n") if text else []


def is_telling(line: str) -> bool:
    """Whether a line can mark a place, unlike `}` or `else:`."""
    return len(line.split()) > 1 or len(line.strip()) > len("} else {")


def compare(before: str, after: str, *, context: int = CONTEXT_LINES) -> list[Hunk]:
    old, new = split_lines(before), split_lines(after)
    start = max(_common_length(old, new) - context, 0)
    tail = max(_common_length(old[start:][::-1], new[start:][::-1]) - 2 * context, 0)
    old, new = old[start : len(old) - tail], new[start : len(new) - tail]
    if min(len(old), len(new)) * len(set(old) ^ set(new)) > _MOST_STEPS:
        return [Hunk(start + 1, start + 1, _signed("-", old) + _signed("+", new))]
    hunks = []
    for group in difflib.SequenceMatcher(None, old, new).get_grouped_opcodes(context):
        lines = []
        for tag, a, a_end, b, b_end in group:
            if tag == "equal":
                lines += _signed(" ", old[a:a_end])
            else:
                lines += _signed("-", old[a:a_end]) + _signed("+", new[b:b_end])
        hunks.append(Hunk(start + group[0][1] + 1, start + group[0][3] + 1, lines))
    return hunks


def touched_lines(before: str, after: str) -> set[int]:
    """The lines of the old text that are changed or removed. An insertion touches the line above it."""
    touched = set()
    for hunk in compare(before, after):
        number = hunk.old_line - 1
        for line in hunk.lines:
            number += line[0] != "+"
            if line[0] != " ":
                touched.add(number)
    return touched


def render(path: str, hunks: list[Hunk]) -> str:
    old, new = (any(hunk.side(signs) for hunk in hunks) for signs in (" -", " +"))
    lines = [f"--- {f'a/{path}' if old else _NO_FILE}", f"+++ {f'b/{path}' if new else _NO_FILE}"]
    return "\n".join([*lines, *(hunk.render() for hunk in hunks)]) + "\n"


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


def _signed(sign: str, lines: list[str]) -> list[str]:
    return [sign + line for line in lines]


def _range(first: int, lines: list[str]) -> str:
    return f"{first if lines else first - 1},{len(lines)}"
