"""Where one check looks, what it found in each file there, and the verdict that follows.

A check holds only if it could have failed: its pattern is valid in the code that it looks at, there is such code, and
all of it was searched. Anything less is UNKNOWN, with the reason.
"""

from __future__ import annotations

import json

from icn.anchors.kinds import kind_of
from icn.code.patterns.grammars import BY_RETRY, DATA_GRAMMARS, grammar_of, may_need_retry, telling
from icn.code.patterns.searching import INVALID, PUT_OFF, TOO_SLOW, has_ast_grep
from icn.scopes import kinds as scope_kinds
from icn.store.checks import HOLDS, NO_AST_GREP, UNKNOWN, VIOLATED
from icn.store.placements import Placement
from icn.worktree.source import decode, is_binary, read_source

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any

    from icn.code.patterns.searching import Match, Searcher

Sighting = tuple[str, int, str]  # a match's path, line and mark

# Among the tolerated, it says that the check was vouched for with retries. Any release can read it.
RETRIED: Sighting = ("", 0, BY_RETRY.strip())

_UNREADABLE = "unreadable"
_WHY_NOT_SEARCHED = {
    INVALID: "its pattern is not valid in {}",
    TOO_SLOW: "its pattern takes too long in {}",
    PUT_OFF: "{} has not been searched yet",
    _UNREADABLE: "{} is too large or cannot be read",
}
_UNDATED = "{}:{} has a match that an earlier release could not see, so it may be old: remove it, or verify the rule"
_UNENFORCED = "{}:{} lacks a match, which an earlier release could not look for: add one, or verify the rule"
_WITHOUT_RETRY = "require, without retries"  # among the valid: in every grammar in which it is valid at all
# What a match must share with a tolerated one to be taken for it, surest first: of path, text, line and owner.
_LIKENESSES = ((0, 1, 2, 3), (1, 2, 3), (0, 1, 2), (0, 1, 3), (1, 2), (0, 1))


class File:
    """Read once for all checks, and only if one looks at it."""

    def __init__(self, root: str, path: str, *, exists: bool) -> None:
        self.path = path
        self.exists = exists
        self._root = root
        self._content: tuple[str, str | None] | None = None

    @property
    def content(self) -> tuple[str, str | None]:
        """Its grammar and its text, which is None if it is binary or cannot be read."""
        if self._content is None:
            data = read_source(self._root, self.path)
            text = None if data is None or is_binary(data) else decode(data)
            self._content = grammar_of(self.path, data or b""), text
        return self._content

    def read(self, _path: str) -> str:
        return self.content[1] or ""


class Findings:
    """`stored` is what `to_json` gave earlier."""

    def __init__(
        self, forbid: str, require: str, applies_to: Sequence[str], anchors: Sequence[Placement], stored: str = ""
    ) -> None:
        self._patterns = {mode: text for mode, text in (("forbid", forbid), ("require", require)) if text}
        scopes = [it for it in applies_to if scope_kinds.kind_of(it) is not scope_kinds.COMMAND]
        self._is_personal = scope_kinds.USER.name in scopes  # no repository's matches may be kept with it
        self.scopes = [] if self._is_personal else scopes or ([] if anchors or not forbid else [scope_kinds.REPO.name])
        self._has_place = bool(scopes or anchors)
        self._anchors = anchors
        self.anchored = sorted({anchor.path for anchor in anchors if anchor.status != "ORPHANED"})
        data: dict[str, Any] = json.loads(stored or "{}")
        self.formerly_anchored: list[str] = data.get("anchored", [])
        self._aim = [self._patterns, self.scopes, *[BY_RETRY] * any(map(may_need_retry, self._patterns.values()))]
        self.is_whole: bool = data.get("aim") == self._aim  # every file has been looked at
        self._breaches: int = data.get("breaches", 0)  # how often it gained a violation
        self._violating: list[str] = data.get("violating", [])
        self._examples: dict[str, str] = data.get("examples", {})  # a file of each grammar that it looks at
        self._valid: dict[str, bool] = data.get("valid", {})  # by mode and grammar
        self._found: dict[str, dict[str, Any]] = data.get("found") or {mode: {} for mode in self._patterns}
        self._in_scope: dict[str, bool] = data.get("in_scope", {})  # of the files in `_found`

    def to_json(self) -> str:
        aim = self._aim if self.is_whole else None
        names = ("breaches", "violating", "examples", "valid", "found", "in_scope")
        return json.dumps({"aim": aim, "anchored": self.anchored, **{it: getattr(self, f"_{it}") for it in names}})

    def start_again(self) -> None:
        """The caller then has it look at every file."""
        self._examples, self._valid, self._in_scope, self.is_whole = {}, {}, {}, True
        self._found = {mode: {} for mode in self._patterns}
        self.formerly_anchored = []

    def look_at(self, file: File, searcher: Searcher, counts: Callable[[str], bool]) -> None:
        """`counts` tells whether a file is the project's, which may be dear to find out."""
        path = file.path
        for found in (self._in_scope, *self._found.values()):
            found.pop(path, None)
        in_scope = file.exists and bool(self.scopes) and scope_kinds.covers(self.scopes, path, file.read)
        is_anchored = file.exists and path in self.anchored
        grammar, text = file.content if in_scope or is_anchored else ("", None)
        if text is None and grammar in DATA_GRAMMARS and not is_anchored:  # out of reach, a picture or a dump
            self.is_whole &= path not in self._examples.values()
            return
        results = {mode: self._search(mode, grammar, text, searcher) for mode in self._patterns}
        kept = {mode: it for mode, it in results.items() if mode == "require" or it not in ([], INVALID)}
        if not (kept or grammar not in self._examples):
            return
        if is_anchored or counts(path):
            self._examples.setdefault(grammar, path)
            for mode, result in kept.items():
                self._found[mode][path], self._in_scope[path] = result, in_scope
        else:
            self.is_whole &= path not in self._examples.values()

    def _search(self, mode: str, grammar: str, text: str | None, searcher: Searcher) -> list[Match] | str:
        pattern, key = self._patterns[mode], f"{mode} {grammar}"
        if key not in self._valid:
            if (is_valid := searcher.is_valid(pattern, grammar)) is None:
                return PUT_OFF
            self._valid[key] = is_valid
            if is_valid and mode == "require" and may_need_retry(pattern):
                is_direct = bool(searcher.is_valid(pattern, grammar, retry=False))
                self._valid[_WITHOUT_RETRY] = is_direct and self._valid.get(_WITHOUT_RETRY, True)
        if not self._valid[key]:
            return INVALID
        return _UNREADABLE if text is None else searcher.search(pattern, grammar, text)

    @property
    def put_off(self) -> set[str]:
        return {path for found in self._found.values() for path, result in found.items() if result == PUT_OFF}

    @property
    def unsearched(self) -> set[str]:
        """The files of which it is not known whether they have a match."""
        return {path for found in self._found.values() for path, result in found.items() if isinstance(result, str)}

    def forbidden(self) -> list[Sighting]:
        """The matches of `forbid` where it looks."""
        return sorted(
            (path, line, mark)
            for path, result in self._found.get("forbid", {}).items()
            if not isinstance(result, str)
            for line, _, mark in result
            if self._in_scope[path] or any(_is_on(anchor, path, line) for anchor in self._anchors)
        )

    def judge(self, tolerated: Sequence[Sighting]) -> str:
        """The verdict, as the store keeps it."""
        matches = self.forbidden()
        untolerated, lacking = _not_among(matches, tolerated), self._lacking()
        new, doubts = untolerated, []
        if RETRIED not in map(tuple, tolerated):  # what only retries reveal may be older than the vouching
            new = [it for it in untolerated if not it[2].endswith(BY_RETRY)]
            doubts = [_UNDATED.format(*it) for it in untolerated if it[2].endswith(BY_RETRY)]
            if not self._valid.get(_WITHOUT_RETRY, True):
                lacking, doubts = [], doubts + [_UNENFORCED.format(*it) for it in lacking]
        violating = [*(f"{path} {mark}" for path, _, mark in new), *(f"{path} {name}" for path, _, name in lacking)]
        self._breaches += len(violating) > len(self._violating) or not set(violating) <= set(self._violating)
        self._violating = violating
        reasons = ["the forbidden pattern has a new match"] * bool(new)
        reasons += ["the required pattern is missing"] * bool(lacking)
        reason = ", and ".join(reasons) or (doubts[0] if doubts else self._doubt())
        status = VIOLATED if reasons else UNKNOWN if reason else HOLDS
        old = sorted(set(matches).difference(untolerated))
        return json.dumps([status, reason, [it[:2] for it in (*new, *lacking)], [it[:2] for it in old]])

    def _lacking(self) -> list[Sighting]:
        """The anchors and the files in scope that have no match of `require`."""
        if not (self._has_place and (found := self._found.get("require"))) or self._flaw("require"):
            return []
        searched = {path: result for path, result in found.items() if not isinstance(result, str)}
        anchors = [
            (anchor.path, anchor.line, anchor.symbol)
            for anchor in self._anchors
            if anchor.path in searched and anchor.status != "ORPHANED"
            if not any(_is_on(anchor, anchor.path, line) for line, *_ in searched[anchor.path])
        ]
        told = {path for path, *_ in anchors}
        files = [(path, 1, "") for path, it in searched.items() if not it and self._in_scope[path] and path not in told]
        return sorted([*anchors, *files])

    def _doubt(self) -> str:
        if self._is_personal:
            return "a memory with the scope user belongs to no repository, so it has no files to search"
        if gone := next((anchor for anchor in self._anchors if anchor.status == "ORPHANED"), None):
            return f"{kind_of(gone.scope).describe(gone)} is gone"
        if "require" in self._patterns and not self._has_place:
            return "require needs symbols, files or applies_to that say where"
        if self.put_off and not has_ast_grep():
            return NO_AST_GREP
        if not self.is_whole:
            return "not all of its files have been searched yet"
        if not self._examples:
            return "no text file lies in its scopes"
        if flaw := next(filter(None, map(self._flaw, self._patterns)), ""):
            return flaw
        for found in self._found.values():
            for path, result in found.items():
                is_aside = result == INVALID and path not in self.anchored and grammar_of(path) in DATA_GRAMMARS
                if isinstance(result, str) and not is_aside:
                    return _WHY_NOT_SEARCHED[result].format(path)
        return ""

    def _flaw(self, mode: str) -> str:
        """What keeps a pattern from ever matching."""
        if "[REDACTED:" in self._patterns[mode]:
            return "part of its pattern looked like a secret, and was not stored"
        grammars = telling(set(self._examples))
        if any(self._valid.get(f"{mode} {grammar}", True) for grammar in grammars) or not grammars:
            return ""
        names = " or ".join(sorted(grammar or "plain text" for grammar in grammars))
        return f"its pattern is not valid in {names}: give one whole expression, statement or definition"


def _is_on(anchor: Placement, path: str, line: int) -> bool:
    kind = kind_of(anchor.scope)
    return (
        anchor.path == path and anchor.status != "ORPHANED" and (kind.is_whole_file or kind.covers(anchor, line, line))
    )


def _not_among(matches: Sequence[Sighting], tolerated: Sequence[Sighting]) -> list[Sighting]:
    """Each tolerated match excuses one, so a copy is new. Of equals, it excuses the nearest."""
    new, spare = list(matches), list(tolerated)
    for likeness in _LIKENESSES:
        if not (new and spare):
            break
        alike: dict[tuple[str, ...], list[int]] = {}
        for number, match in enumerate(new):
            alike.setdefault(_traits(match, likeness), []).append(number)
        excused, unused = set(), []
        for old in spare:
            if numbers := alike.get(_traits(old, likeness)):
                _, nearest = min((abs(new[number][1] - old[1]), number) for number in numbers)
                numbers.remove(nearest)
                excused.add(nearest)
            else:
                unused.append(old)
        new, spare = [match for number, match in enumerate(new) if number not in excused], unused
    return new


def _traits(match: Sighting, likeness: Sequence[int]) -> tuple[str, ...]:
    traits = [match[0], *match[2].split(), "", "", ""]  # a mark from outside may have any shape
    return tuple(traits[number] for number in likeness)
