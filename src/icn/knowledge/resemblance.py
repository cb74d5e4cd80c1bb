"""Tell whether an edit does what an earlier change did, though its names and constants differ.

A change is the runs of four tokens that it gains and loses. Locals and literals are blanked, while what is
called, the keywords and the operators are kept. The edit may do more besides, so the score is the share of the
earlier change that it contains. No grammar is needed: a hunk is seldom whole code, and the hook has no time to
load one.

A small change means something only at its place. One whose blanked form says too little (30 to 60, `a - b` to
`b - a`, one more import) is compared with just enough words put back.
"""

from __future__ import annotations

import re
from collections import Counter
from functools import cached_property, lru_cache

from icn.worktree.line_diffs import CONTEXT_LINES, Hunk, is_telling

# Chosen with benchmarks/harvest.py, on really reverted commits against ordinary ones.
RUN = 4
NAME_WEIGHT = 3  # of a run that holds a called name or an attribute; any other run counts 1
LEAST_GAINED = 0.6  # share of the gained runs: rewriting the same lines another way is no repeat
LEAST_CALLEES = 0.6  # share of the callees that it brought in: `Decimal(x)` is no repeat of `float(x)`
LEAST_OVERALL = 0.65  # share of the gained and lost runs together
LEAST_ELSEWHERE = 0.85  # the same, in a file that the attempt never touched
LEAST_MOVED_LINES = 3  # of those around a small change, to know its code again in another file
LEAST_MOVED_SHARE = 0.7
LARGE_TOKENS = 30  # a change that adds this many, with LARGE_NAMES names, is known wherever it stands
LARGE_NAMES = 3
TELLING_TOKENS = 6  # fewer blanked tokens than this say nothing by themselves

_BLANK = "_"
_KEYWORDS = frozenset(
    re.findall(
        r"\w+",
        """and as assert async await break case catch class const continue def defer del delete do elif else elsif end
        ensure enum except false False final finally fn for from fun func function global go guard if import in
        instanceof is lambda let loop match mut new nil None not null or private protected pub public raise rescue
        return select static struct super switch synchronized throw true True try typeof undefined unless unsafe until
        val var volatile when while with yield""",
    )
)
_TOKEN = re.compile(
    r"""(?P<comment>(?<!\S)(?:\#(?![\[a-z])|//|/\*|\"\"\"|''').*)
      | (?P<literal>[a-zA-Z]{0,2}(?:"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'|`[^`]*+`)|\d[\w.]*)
      | (?P<own>(?:(?<=self\.)|(?<=this\.))\w++(?!\s*\())
      | (?P<constant>_*[A-Z][A-Z\d_]++\b(?!\s*\())
      | (?P<name>(?:(?<=[.@])|(?<=->)|(?<=::))\w+|\w++(?=!?\()|[A-Z]\w+|(?:(?<=\()|(?<=,\ ))\w++(?==[^=]))
      | (?P<word>\w+)
      | (?P<sign>[=!<>]=+|&&|\|\||[^\s,;])""",
    re.VERBOSE,
)
_DEFINITION = re.compile(
    r"\b(?:def|function|func|fn|fun|class) (?:\([^)]*\) )?(\w+)|\b(?:const|let) (\w+) = (?:async )?\(.*=>"
    r"|^\s*(?:private|static) [^=(]*?(\w+)\("
)
_GUARDS = ("with", "synchronized")  # these say what a change does, whatever the lock is called
_WORD = re.compile(r"\w+")
_CALLED = re.compile(r"\b(\w++)!?\(")
_PROSE = re.compile(r"\s*[A-Za-z][a-z']*(?:,? [A-Za-z][a-z']*){4}")
_STARRED = re.compile(r"\s*\*(?:[\s/]|$)")
_LONGEST_LINE = 1000

Token = tuple[str, str]  # its kind and its text
Runs = Counter[tuple[str, ...]]


class Patch:
    """What was done to one file. What is worked out about it is kept, as each is compared with many others."""

    def __init__(self, hunks: list[Hunk], *, is_code: bool) -> None:
        self.hunks = hunks
        self.is_code = is_code

    @cached_property
    def words(self) -> set[str]:
        """Of the added lines. Rough, but much cheaper than tokens."""
        return set(_WORD.findall("\n".join(line for hunk in self.hunks for line in hunk.side("+"))))

    @cached_property
    def lines(self) -> set[str]:
        return {line.strip() for hunk in self.hunks for line in hunk.side(" -+")}

    @cached_property
    def landmarks(self) -> set[str]:
        """The lines that it was made among."""
        return {line.strip() for hunk in self.hunks for line in hunk.side(" -") if is_telling(line)}

    @cached_property
    def helpers(self) -> set[str]:
        """The functions that it added. None if it also took one away, since that may be a renaming."""
        removed, added = (_defined(self.hunks, sign) for sign in "-+")
        return added - removed if self.is_code and removed <= added else set()

    @cached_property
    def new_callees(self) -> set[str]:
        removed, added = (_tokens(self.hunks, sign, self.is_code) for sign in "-+")
        called = {name for hunk in self.hunks for line in hunk.side("+") for name in _CALLED.findall(line)}
        return {text for kind, text in {*added} - {*removed} if kind == "name" and text in called} - self.helpers

    @cached_property
    def is_large(self) -> bool:
        removed, added = (Counter(map(_blanked, _tokens(self.hunks, sign, self.is_code))) for sign in "-+")
        new = added - removed
        return new.total() >= LARGE_TOKENS and sum(map(_is_name, new)) >= LARGE_NAMES

    def with_unnamed(self, helpers: set[str]) -> Patch:
        def rename(line: str) -> str:
            return _WORD.sub(lambda word: "helper" if word[0] in helpers else word[0], line)

        hunks = [Hunk(hunk.old_line, hunk.new_line, [*map(rename, hunk.lines)]) for hunk in self.hunks]
        return Patch(hunks, is_code=self.is_code)


def likeness(attempt: Patch, edit: Patch, *, elsewhere: bool) -> tuple[float, int] | None:
    """The share of the attempt that the edit contains and the line where it does; None if that is too little."""
    if not _has_the_callees(attempt, edit):
        return None
    if not attempt.is_large:
        edit = Patch(_around(attempt, edit, elsewhere), is_code=edit.is_code)
        if not edit.hunks or not _has_the_callees(attempt, edit):
            return None
    if renamed := attempt.helpers - edit.words:  # a new function is the same function under any name
        attempt, edit = attempt.with_unnamed(renamed), edit.with_unnamed(edit.helpers - attempt.words)
    kept = _words_to_keep(attempt.hunks, attempt.is_code)
    if kept is None:
        return None
    tried = _Delta(attempt.hunks, kept, attempt.is_code)
    score = tried.share_in(_Delta(edit.hunks, kept, edit.is_code))
    if score < (LEAST_ELSEWHERE if elsewhere else LEAST_OVERALL):
        return None
    best = max(edit.hunks, key=lambda hunk: _weigh(tried.gained & _Delta([hunk], kept, edit.is_code).gained))
    return score, best.new_line + next((n for n, line in enumerate(best.lines) if line[0] != " "), 0)


def _has_the_callees(attempt: Patch, edit: Patch) -> bool:
    return len(attempt.new_callees & edit.words) >= LEAST_CALLEES * len(attempt.new_callees)


def _around(attempt: Patch, edit: Patch, elsewhere: bool) -> list[Hunk]:
    """What the edit did among the lines that stood around an attempt."""
    landmarks = attempt.landmarks
    if elsewhere and len(landmarks & edit.lines) < max(LEAST_MOVED_LINES, LEAST_MOVED_SHARE * len(landmarks)):
        return []
    if not landmarks:
        return edit.hunks
    reach = CONTEXT_LINES + max(len(hunk.side("+")) for hunk in attempt.hunks)
    return [part for hunk in edit.hunks for part in _near(hunk, landmarks, reach)] if landmarks & edit.lines else []


class _Delta:
    def __init__(self, hunks: list[Hunk], kept: frozenset[str], is_code: bool) -> None:
        before, self.after = (_runs(hunks, signs, kept, is_code) for signs in (" -", " +"))
        self.gained = self.after - before
        self.lost = before - self.after

    def share_in(self, edit: _Delta) -> float:
        gained = _weigh(self.gained & edit.gained)
        if gained < LEAST_GAINED * _weigh(self.gained):
            return 0.0
        lost = self.lost & edit.lost
        if gained:  # the attempt may have started from lines that were never committed, which the edit cannot lose
            lost |= Counter({run: n for run, n in self.lost.items() if run not in edit.after})
        return (gained + _weigh(lost)) / max(_weigh(self.gained) + _weigh(self.lost), 1)


def _words_to_keep(hunks: list[Hunk], is_code: bool) -> frozenset[str] | None:
    """The fewest locals and literals without which the change could not be told; None if it changes no code."""
    removed, added = (Counter(_tokens(hunks, sign, is_code)) for sign in "-+")
    gone, new = (Counter(map(_blanked, tokens.elements())) for tokens in (removed, added))
    gone, new = gone - new, new - gone
    shape = gone + new
    if (gone and new) or shape.total() >= TELLING_TOKENS or any(_is_name(word) or word in _GUARDS for word in shape):
        return frozenset()
    replaced = frozenset(text for kind, text in removed - added if kind == "literal")
    if replaced and not shape and any(kind == "literal" for kind, _ in added - removed):
        return replaced  # any new value in the place of the old one is a repeat
    words = frozenset(text for kind, text in removed + added if kind != "literal" or not is_code or _is_string(text))
    delta = _Delta(hunks, words, is_code)
    return words if delta.gained or delta.lost else None


def _defined(hunks: list[Hunk], sign: str) -> set[str]:
    found = (_DEFINITION.search(line, 0, _LONGEST_LINE) for hunk in hunks for line in hunk.side(sign))
    return {match[match.lastindex or 0] for match in found if match}


def _near(hunk: Hunk, landmarks: set[str], reach: int) -> list[Hunk]:
    """The hunk, if it holds a landmark. New code has no context to bound it, so it is cut down to those places."""
    found = [n for n, line in enumerate(hunk.lines) if line[1:].strip() in landmarks]
    if not found or hunk.side("-"):
        return [hunk] if found else []
    spans: list[tuple[int, int]] = []
    for n in found:
        start = spans.pop()[0] if spans and n - reach <= spans[-1][1] else max(n - reach, 0)
        spans.append((start, n + reach + 1))
    return [Hunk(hunk.old_line, hunk.new_line + start, hunk.lines[start:end]) for start, end in spans]


def _runs(hunks: list[Hunk], signs: str, kept: frozenset[str], is_code: bool) -> Runs:
    runs: Runs = Counter()
    for hunk in hunks:
        runs.update(_hunk_runs(hunk, signs, kept, is_code))
    return runs


@lru_cache(maxsize=256)
def _hunk_runs(hunk: Hunk, signs: str, kept: frozenset[str], is_code: bool) -> list[tuple[str, ...]]:
    words = [token[1] if token[1] in kept else _blanked(token) for token in _tokens([hunk], signs, is_code)]
    return list(zip(*(words[start:] for start in range(RUN)), strict=False))


def _weigh(runs: Runs) -> int:
    return sum(count * (NAME_WEIGHT if any(map(_is_name, run)) else 1) for run, count in runs.items())


def _tokens(hunks: list[Hunk], signs: str, is_code: bool) -> list[Token]:
    lines = (line for hunk in hunks for line in _outside_comments(hunk).side(signs))
    return [token for line in lines for token in _line_tokens(line, is_code)]


@lru_cache(maxsize=256)
def _outside_comments(hunk: Hunk) -> Hunk:
    """A line that starts with `* ` goes on with a block comment if one may be open, and else multiplies."""
    kept, may_be_open = [], True
    for line in hunk.lines:
        is_inside = may_be_open and bool(_STARRED.match(line, 1))
        kept += [] if is_inside else [line]
        may_be_open = "*/" not in line if is_inside else line.rfind("/*") > line.rfind("*/")
    return Hunk(hunk.old_line, hunk.new_line, kept)


@lru_cache(maxsize=20_000)
def _line_tokens(line: str, is_code: bool) -> tuple[Token, ...]:
    if is_code and _PROSE.match(line) and not re.search(r"[=(\[{]|:$", line):
        return ()  # the inside of a docstring or a comment
    tokens = []
    for found in _TOKEN.finditer(line, 0, _LONGEST_LINE):
        kind, text = found.lastgroup or "", found[0].replace("'", '"')
        if text in _KEYWORDS:
            kind = "sign"
        elif not is_code and (kind in ("word", "constant") or (_is_string(text) and line.startswith(":", found.end()))):
            kind = "name"  # in a settings file, the keys are what matters
        if kind != "comment":
            tokens.append((kind, text))
    return tuple(tokens)


def _blanked(token: Token) -> str:
    return token[1] if token[0] in ("name", "sign") else _BLANK


def _is_name(word: str) -> bool:
    return word != _BLANK and word not in _KEYWORDS and (word[0].isalnum() or word[0] in '_"')


def _is_string(text: str) -> bool:
    return text[-1] in '"`'
