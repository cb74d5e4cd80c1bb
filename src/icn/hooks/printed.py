"""Tell from what a search printed which lines of which files the agent has now seen.

An agent that finds code with `grep -A` may edit it without ever reading the file. Only the output says what was
found, and it comes with or without paths, line numbers and headings, or as a diff.
"""

from __future__ import annotations

import os
import re
from collections import Counter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from icn.clients.adapter import Stages

_MOST_LINES = 3000
_MOST_FILES = 25
_MOST_SEPARATORS = 8  # in a line, at which a path may end


def printed_code(output: str, searched: list[str]) -> list[tuple[str, Stages]]:
    """`searched` are the files that were named, and the folders that printed paths start from."""
    paths = _Paths([path for path in searched if os.path.isdir(path)])
    current = [path for path in dict.fromkeys(searched) if os.path.isfile(path)][:_MOST_FILES]
    numbers: dict[str, set[int]] = {}
    texts: dict[str, Counter[str]] = {}
    in_diff = False
    for line in output.splitlines()[:_MOST_LINES]:
        in_diff = in_diff or line.startswith("diff --git ")
        if in_diff and line.startswith("+++ "):
            current = paths.named(line[6:].rstrip("\t"))
        elif not in_diff and (heading := paths.named(line)):
            current = heading
        else:
            files, rest = ([], line[1:]) if in_diff else paths.split(line)
            files = files or current
            numbered = re.match(r"(\d+)[:-]", rest) if len(files) == 1 and not in_diff else None
            for path in files:
                if numbered:
                    numbers.setdefault(path, set()).add(int(numbered[1]))
                elif text := re.sub(r"^\d+[:-]", "", rest).strip():
                    texts.setdefault(path, Counter())[text] += 1
    seen = list(dict.fromkeys([*numbers, *texts]))[:_MOST_FILES]
    lines = {path: {*numbers.get(path, ()), *_lines_with(path, texts.get(path))} for path in seen}
    return [(path, [[slice(line - 1, line) for line in found]]) for path, found in lines.items() if found]


class _Paths:
    def __init__(self, folders: list[str]) -> None:
        self._folders = list(dict.fromkeys(folders))
        self._known: dict[str, list[str]] = {}

    def named(self, text: str) -> list[str]:
        """The one file of this name, or none."""
        if text not in self._known:
            paths = (os.path.join(folder, text) for folder in self._folders if text[:1].strip())
            self._known[text] = [path for path in paths if os.path.isfile(path)][:1]
        return self._known[text]

    def split(self, line: str) -> tuple[list[str], str]:
        """The file that a line starts with, perhaps behind a revision, and the rest of the line."""
        for start in dict.fromkeys((0, line.find(":") + 1)):
            ends = [found.start() for found in re.finditer("[:-]", line[start : start + 300])]
            for end in ends[:_MOST_SEPARATORS]:
                if files := self.named(line[start : start + end]):
                    return files, line[start + end + 1 :]
        return [], line


def _lines_with(path: str, printed: Counter[str] | None) -> list[int]:
    """A text that the file has more often than it was printed, such as a closing brace, says nothing of where."""
    if not printed:
        return []
    from icn.worktree.source import read_text

    lines = [line.strip() for line in read_text(*os.path.split(os.path.realpath(path))).split("\n")]
    held = Counter(lines)
    return [number for number, line in enumerate(lines, 1) if printed[line] >= held[line]]
