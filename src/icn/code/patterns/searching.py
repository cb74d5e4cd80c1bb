"""Search files for patterns, within a time limit that no pattern and no file can break.

A pattern may come from a teammate's file. It runs in a worker, and what was not searched is reported as such, never
as free of matches. Most files lack a word of the pattern, and cost neither a worker nor the import of ast-grep.
"""

from __future__ import annotations

import time
from importlib.machinery import PathFinder

from icn.code.patterns.grammars import literal_words

INVALID, TOO_SLOW, PUT_OFF = "invalid", "too slow", "put off"
_SHARE_OF_A_PATTERN = 0.5  # of the time, so that one slow pattern cannot starve the rest

Match = tuple[int, int, str]  # the first line, the last line, and the mark that it is known by


def has_ast_grep() -> bool:
    """It lags behind new versions of Python. Without it every search is put off, so installing it is enough."""
    return PathFinder.find_spec("ast_grep_py") is not None


class Searcher:
    def __init__(self, seconds: float) -> None:
        self.can_search = has_ast_grep()
        self._seconds = seconds if self.can_search else 0.0  # with no time, every search is put off
        self._spent: dict[str, float] = {}
        self._overran: set[str] = set()
        self._words: dict[str, list[str]] = {}
        self._lowered = "", ""

    def is_valid(self, pattern: str, grammar: str, *, retry: bool = True) -> bool | None:
        """None if there was no time to tell."""
        found = self._run(pattern, grammar, "", retry)
        return None if found == PUT_OFF else not isinstance(found, str)

    def search(self, pattern: str, grammar: str, text: str) -> list[Match] | str:
        """The matches of a valid pattern, or why they are not known."""
        if self._lowered[0] is not text:
            self._lowered = text, text.lower()
        if pattern not in self._words:
            self._words[pattern] = literal_words(pattern)
        may_match = all(word in self._lowered[1] for word in self._words[pattern])
        return self._run(pattern, grammar, text) if may_match else []

    def _run(self, pattern: str, grammar: str, text: str, retry: bool = True) -> list[Match] | str:
        from icn.code import bounded

        spent, start = self._spent.get(pattern, 0.0), time.monotonic()
        if pattern in self._overran:
            return TOO_SLOW
        if sum(self._spent.values()) >= self._seconds or spent >= _SHARE_OF_A_PATTERN * self._seconds:
            return PUT_OFF
        try:
            content = f"{pattern}\0{grammar}\0{text}".encode(errors="replace")
            found = bounded.run(_find, pattern, grammar, text, retry, content=content)
        except bounded.Overrun:
            self._overran.add(pattern)
            return TOO_SLOW
        finally:
            self._spent[pattern] = spent + time.monotonic() - start
        return INVALID if found is None else found


def _find(pattern: str, grammar: str, text: str, retry: bool) -> list[Match] | None:
    from icn.code.patterns.matching import find  # only the worker needs ast-grep

    return find(pattern, grammar, text, retry=retry)
