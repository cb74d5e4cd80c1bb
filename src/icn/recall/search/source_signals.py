"""The signals that need a symbol's source as it is written. Reading costs, so only the shortlist gets them.

The index holds split words with no order. By those alone, code that has "used" and "at" is as good as code that has
`usedAt`, and a wrapper under a long comment is as good as the function that does the work.
"""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from icn.code.model import Symbol
from icn.languages import language_for
from icn.recall.search.query import Query, phrases_of
from icn.worktree.source import read_text

_MOST_LINES = 300
_MOST_PHRASES = 6
_WORD = re.compile(r"\w+")


class Sources:
    """Each measure is by symbol id."""

    def __init__(self, root: Path, symbols: Sequence[Symbol]) -> None:
        self._code: dict[int, list[str]] = {}  # the lines that are not only comment
        self._whole: dict[int, str] = {}
        lines = {path: read_text(root, path).split("\n") for path in {symbol.path for symbol in symbols}}
        for symbol in symbols:
            own = lines[symbol.path][symbol.line - 1 : symbol.end_line][:_MOST_LINES]
            markers = language.line_comments if (language := language_for(symbol.path)) else ()
            self._code[symbol.id] = [line for line in own if not line.lstrip().startswith(markers)]
            self._whole[symbol.id] = " ".join(own)

    def shared_phrases(self, query: Query) -> dict[int, float]:
        """Runs of words that the question has too: a quoted message, or pasted code."""
        shared = {id_: len(query.phrases & phrases_of(text)) for id_, text in self._whole.items() if query.phrases}
        return {id_: min(count / _MOST_PHRASES, 1) for id_, count in shared.items()}

    def used_names(self, query: Query) -> dict[int, float]:
        """The question's compound names, letter for letter. One that many use counts for less."""
        names = query.compounds
        used = {id_: names.intersection(_WORD.findall(" ".join(code))) for id_, code in self._code.items() if names}
        users = Counter(name for found in used.values() for name in found)
        return {id_: min(sum(1 / math.sqrt(users[name]) for name in sorted(found)), 1) for id_, found in used.items()}

    def statements(self) -> dict[int, int]:
        """Roughly, and in any language: the lines that call or assign."""
        return {id_: sum("(" in line or "=" in line for line in code) for id_, code in self._code.items()}
