"""Reverted commits, as failed attempts that hold the diff that was taken out.

A change that went in again later did not fail, so it is left out: warning against code that is there, and
working, would teach agents to ignore the warning.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise

from icn.anchors.model import CodeSnapshot
from icn.anchors.regions import SourceFile
from icn.exchange.harvest.commits import Commit, changed_paths, versions
from icn.exchange.harvest.current_files import CurrentFiles, is_own_code, share_in, snapshot_at, touched_regions
from icn.exchange.harvest.finding import Finding
from icn.knowledge.attempts import diff_of
from icn.worktree import line_diffs

LEAST_WORDS = 2  # "WIP" tells nobody what was tried
LEAST_OWN_WORDS = 5  # nor does "revert bogus change", where no commit is named
LEAST_WORDS_OF_A_REASON = 4
MOST_FILES = 20
MOST_ANCHORS = 5
BACK_SHARE = 0.6  # of an attempt's own lines in today's code, for it to have gone in again
STANDING_SHARE = 0.3  # of the lines that it replaced, or else stood among, for it to be possible again

_REVERT = re.compile(
    r"(?:\[[^\]]*\]\s*|[\w./-]+:\s+|(?:fix(?:e[sd])?|refs) #\d+ -- )?"
    r"(?:revert(?:s|ed|ing)?|back(?:ed)? out)\b[:\s]*(.*)",
    re.IGNORECASE,
)
_SAYS_IT_REVERTS = re.compile(r"(?:^|\bthis (?:commit |change )?)reverts\s+(?:commit\s+)?[0-9a-f]{7,64}\b", re.I | re.M)
# A squashed pull request lists its own commits, and such a revert mostly undid another of them.
_SQUASHED_REVERT = re.compile(r"^[*-] +revert.*\n+ *this reverts .*", re.IGNORECASE | re.MULTILINE)
_REVERTED_ID = re.compile(r"(?:reverts(?:\s+commit)?|^revert\w*)\s+([0-9a-f]{7,64})\b", re.IGNORECASE)
_NO_FAILURE = re.compile(
    r"accidentally (?:commit|push|merg)|by (?:accident|mistake)|wrong branch"
    r"|prepar\w+ (?:for )?(?:the |next )?(?:release|dev)"
    r"|bump\w* (?:the )?version|version bump|typo|formatting(?! of)|whitespace|already been fixed"
    r"|no longer (?:need|necessary|required)|(?:has|with) (?:a|the) fix\b|fixed upstream",
    re.IGNORECASE,
)
_STOPGAP = re.compile(r"temporar(?!y (?:file|dir|folder|table|buffer|variable))", re.IGNORECASE)
# Undoing one of these teaches nothing, unless the message says what it broke.
_CHORE = re.compile(r"^\W*(?:chore|wip|ci|docs?|tests?|style|release|bump|build\(deps)\b|\bdebug(?:ging)?\b", re.I)


def find_reverts(current: CurrentFiles, history: list[Commit]) -> Iterator[Finding]:
    reverts = [commit for commit in history if is_revert(commit)]
    by_id = {commit.id[:7]: commit for commit in history}
    undone = {commit.id: _undone(commit, by_id) for commit in reverts}
    taken_back = {original.id for original in undone.values() if original}
    places = {commit.id: place for place, commit in enumerate(history)}
    latest = {commit.headline: places[commit.id] for commit in reversed(history)}
    paths = changed_paths(current.root, reverts)
    for commit in reverts:
        original = undone[commit.id]
        landed_again = original and latest[original.headline] < places[commit.id]
        if commit.id in taken_back or landed_again or not _tells_of_failure(commit, original):
            continue
        own = [path for path in paths[commit.id] if is_own_code(path)]
        if 0 < len(own) <= MOST_FILES and (finding := _finding(current, commit, original, own)):
            yield finding


def is_revert(commit: Commit) -> bool:
    return bool(_REVERT.match(commit.subject) or _SAYS_IT_REVERTS.search(_SQUASHED_REVERT.sub("", commit.body)))


def reverted_ids(history: list[Commit]) -> set[str]:
    """Of the commits that were undone, and not brought back by undoing that."""
    by_id = {commit.id[:7]: commit for commit in history}
    undone: set[str] = set()
    for commit in history:  # newest first
        may_undo = is_revert(commit) or _SAYS_IT_REVERTS.search(commit.body)
        if may_undo and commit.id not in undone and (original := _undone(commit, by_id)):
            undone.add(original.id)
    return undone


def _tells_of_failure(revert: Commit, original: Commit | None) -> bool:
    """Not the revert of a revert, of a stopgap or of a slip; and it says what was tried, or why that failed."""
    what = _what(revert, original)
    if _REVERT.match(what) or _STOPGAP.search(what) or _NO_FAILURE.search(f"{revert.subject} {revert.prose}"):
        return False
    if _gives_a_reason(revert):
        return True
    words = re.findall(r"(?<!\S)\W?[^\W\d]+\S*", re.sub(r"\b[0-9a-f]{7,}\b", "", what))
    least = LEAST_WORDS if _names_a_commit(revert, original) else LEAST_OWN_WORDS
    return len(words) >= least and not what.startswith("Merge ") and not _CHORE.search(what)


def _gives_a_reason(revert: Commit) -> bool:
    return len(revert.prose.split()) >= LEAST_WORDS_OF_A_REASON


def _names_a_commit(revert: Commit, original: Commit | None) -> bool:
    return bool(original) or '"' in revert.subject


def _undone(revert: Commit, by_id: dict[str, Commit]) -> Commit | None:
    named = _REVERTED_ID.search(f"{revert.subject}\n{revert.body}")
    return by_id.get(named[1][:7].lower()) if named else None


def _what(revert: Commit, original: Commit | None) -> str:
    if original:
        return original.subject
    said = _REVERT.match(revert.subject)
    return re.sub(r'^"(.+)"', r"\1", said[1]) if said else revert.subject


def _finding(current: CurrentFiles, revert: Commit, original: Commit | None, paths: list[str]) -> Finding | None:
    attempt: dict[str, tuple[str, str]] = {}
    snapshots: list[CodeSnapshot] = []
    for path, (tried, restored) in versions(current.root, revert, paths).items():
        now = current.successor(path, restored)
        attempt[now.path if now else path] = (restored, tried)
        if now and restored:
            if _is_back(restored, tried, now.data.decode()):
                return None
            snapshots += _standing_snapshots(SourceFile(path, restored.encode()), tried, now)
    if not snapshots:
        return None
    told = f"Tried and reverted: {_what(revert, original)}" if _names_a_commit(revert, original) else revert.subject
    # A subject of its own says in the fewest words what went wrong.
    why = f"Undone by: {revert.headline}. " if original and not _REVERT.match(revert.subject) else ""
    title = f"{told.rstrip('.')}. {why}{revert.prose}"
    story = [revert.subject, revert.prose]
    if original:
        story += [f"The change was {original.citation}: {original.subject}", original.prose]
    symbols = [snapshot for snapshot in snapshots if snapshot.symbol]
    anchors = tuple(dict.fromkeys(symbols or snapshots))[:MOST_ANCHORS]
    body = "\n\n".join(filter(None, story))
    return Finding("revert", revert.key, title, body, revert.citation, anchors, revert.at, diff_of(attempt))


def _is_back(restored: str, tried: str, now: str) -> bool:
    """By the lines that it added; or, if it only moved or removed lines, by which ones it made neighbours."""
    old, new = ([line.strip() for line in line_diffs.split_lines(text)] for text in (restored, tried))
    if added := set(filter(line_diffs.is_telling, new)).difference(old):
        return share_in(added, now) >= BACK_SHARE
    before, during, today = map(_neighbours, (old, new, line_diffs.split_lines(now)))
    made, parted = during - before, before - during
    return bool(made) and len(made & today) >= BACK_SHARE * len(made) and len(made & today) > len(parted & today)


def _neighbours(lines: list[str]) -> set[tuple[str, str]]:
    return set(pairwise(line.strip() for line in lines if line_diffs.is_telling(line)))


def _standing_snapshots(then: SourceFile, tried: str, now: SourceFile) -> list[CodeSnapshot]:
    """What the attempt changed and is still there to be changed again: symbols, or else the file."""
    hunks, today = line_diffs.compare(then.data.decode(), tried), now.data.decode()
    removed = [line for hunk in hunks for line in hunk.side("-") if line_diffs.is_telling(line)]
    if share_in(removed or (line for hunk in hunks for line in hunk.side(" ")), today) < STANDING_SHARE:
        return []
    other = SourceFile(then.path, tried.encode())
    regions = touched_regions(then, other)
    if not regions and then.whole.fingerprint.content == other.whole.fingerprint.content:
        return []  # only comments or layout
    standing = [region for region in regions if region.place.symbol in now.by_name] if regions else [then.whole]
    return [snapshot_at(region, now) for region in standing]
