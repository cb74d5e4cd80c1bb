"""Fix commits that say what went wrong, as the bug history of the functions that they mended.

Only a small fix whose lines are still there is taken: that is the code that looks needless, and gets removed.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator

from icn.anchors.model import CodeSnapshot
from icn.anchors.regions import SourceFile
from icn.exchange.harvest.commits import Commit, changed_paths, versions
from icn.exchange.harvest.current_files import CurrentFiles, is_own_code, share_in, snapshot_at, touched_regions
from icn.exchange.harvest.finding import Finding
from icn.exchange.harvest.reverts import is_revert, reverted_ids
from icn.languages import language_name
from icn.worktree import line_diffs

LEAST_WORDS = 8
LEAST_WORDS_OF_A_PLAIN_CAUSE = 5
MOST_FILES = 2
MOST_SYMBOLS = 3
MOST_CHANGED_LINES = 60
LONGEST_SYMBOL = 300  # lines; in a longer one, a fix says little about the part that someone is editing
SURVIVING_SHARE = 0.6
LEAST_IN_THE_FILE = 0.3  # of the whole fix; checked first, since parsing old files takes most of the time
MOST_PER_SYMBOL = 2

_FIX = re.compile(r"\b(?:(?:bug|hot)?fix\w*|bug|prevent\w*|avoid|work ?around|^correct)\b", re.IGNORECASE)
_CHORE = re.compile(
    r"\b(?:typos?|lint\w*|(?:java)?docs?|docstrings?|documentation|comments?|tests?|spelling|grammar|style|formatting"
    r"|refactor\w*|clean ?up|typing|type (?:hints?|annotations?)|mypy|flake8|clippy|wording|misleading|ux|whitespace"
    r"|(?:compil\w+|build|gcc) (?:warnings?|errors?)|(?:error|log|warning|exception) messages?|feat|chore|ci|perf)\b"
    r"|\((?:types|build)\)|\bwarnings? (?:in|with|on)\b|(?-i: -W\w)|\bbuild(?: break\w+|$)",
    re.IGNORECASE,
)
_ALSO_FEATURES = {"comment", "formatting", "whitespace", "style", "cleanup"}
_SLIP = re.compile(r"\b(?:when|while|during|bad|wrong) (?:a |the )?(?:rebas|merg)(?:e|ing)\W*(?:#|$)", re.IGNORECASE)
_CAUSE = re.compile(
    r"\b(?:because|caus(?:e[sd]?|ing)|otherwise|result(?:s|ed|ing) in|l(?:ed|eads?|eading) to|due to|so|since"
    r"|would|could|previously|before this|used to|the (?:problem|issue|bug) (?:is|was)|if|when|without"
    r"|instead of|needs? to|requires?|must|necessary|failed|broke|lost|threw|raised|overwrote|twice|incorrectly|wrongly"
    r"|(?:was|were|did)(?: not|n't| never| being)|(?:is|are) never|which (?:ma[dk]es?|meant?s?)|raises \w+error"
    r"|lose|already h[oe]ld\w*|made the|dropped|skipped|returned|ignored|crashed|charged)\b",
    re.IGNORECASE,
)
_PLAIN_CAUSE = re.compile(
    r"\b(?:because|otherwise|due to|caused an?|did not|(?:was|were) (?:not|never))\b", re.IGNORECASE
)
_GRAVE_HARM = re.compile(
    r"\b(?:crash\w*|panic\w*|race|deadlock\w*|leak\w*|overflow\w*|corrupt\w*|hang(?:s|ing)?|segfault\w*|regression)\b",
    re.IGNORECASE,
)
_HARM = re.compile(rf"{_GRAVE_HARM.pattern}|\b(?:wrong|incorrect|lost|double|twice|off.by.one)\b", re.IGNORECASE)
_CAUSE_IN_A_SUBJECT = re.compile(r"\b(?:because|otherwise|caused by|due to)\b", re.IGNORECASE)
_BULLET = re.compile(r"^\* ", re.MULTILINE)
_SQUASHED_BULLETS = 3


def find_fixes(current: CurrentFiles, history: list[Commit]) -> Iterator[Finding]:
    undone = reverted_ids(history)
    candidates = [commit for commit in history if commit.id not in undone and _explains_a_fix(commit)]
    paths = changed_paths(current.root, candidates)
    taken: Counter[tuple[str, str]] = Counter()
    for commit in candidates:
        code = [path for path in paths[commit.id] if is_own_code(path) and language_name(path)]
        if not 0 < len(code) <= MOST_FILES or not any(map(current.may_have, code)):
            continue
        snapshots = [
            snapshot
            for snapshot in _mended(current, commit, code)
            if taken[snapshot.path, snapshot.symbol] < MOST_PER_SYMBOL
        ]
        if snapshots:
            taken.update((snapshot.path, snapshot.symbol) for snapshot in snapshots)
            title = f"{commit.headline}. {_reason(commit)}"
            body = f"{commit.subject}\n\n{commit.prose}".strip()
            yield Finding("fix", commit.key, title, body, commit.citation, tuple(snapshots), commit.at)


def _explains_a_fix(commit: Commit) -> bool:
    if _is_chore(commit) or is_revert(commit) or len(_BULLET.findall(commit.body)) >= _SQUASHED_BULLETS:
        return False
    if _SLIP.search(commit.prose):
        return False
    if reason := _reason(commit):
        return bool(_FIX.search(commit.subject) or _GRAVE_HARM.search(f"{commit.subject} {reason}"))
    if not _FIX.search(commit.subject):
        return False
    return bool(_CAUSE_IN_A_SUBJECT.search(commit.subject) and _HARM.search(commit.subject))


def _is_chore(commit: Commit) -> bool:
    """ "Fix comment parser" is none: such a word may name the feature, and then the message tells of a failure."""
    chores = [found[0].lower() for found in _CHORE.finditer(commit.subject)]
    return bool(chores) and not (set(chores) <= _ALSO_FEATURES and re.search(r"\bbecause\b", commit.prose))


def _reason(commit: Commit) -> str:
    """The message from its first paragraph that gives a cause. A squashed commit's bullet only says what was done."""
    paragraphs = [text for text in commit.prose.split("\n\n") if not _BULLET.match(text)]
    causal = (n for n, text in enumerate(paragraphs) if _gives_a_cause(text))
    return "\n\n".join(paragraphs[next(causal, len(paragraphs)) :])


def _gives_a_cause(text: str) -> bool:
    words = len(text.split())
    return bool(
        _CAUSE.search(text)
        if words >= LEAST_WORDS
        else words >= LEAST_WORDS_OF_A_PLAIN_CAUSE and _PLAIN_CAUSE.search(text)
    )


def _mended(current: CurrentFiles, commit: Commit, paths: list[str]) -> list[CodeSnapshot]:
    """The symbols that still hold the fix, as the commit left them."""
    texts = versions(current.root, commit, paths)
    hunks = {path: line_diffs.compare(after, before) for path, (before, after) in texts.items()}
    if sum(len(hunk.side("-+")) for some in hunks.values() for hunk in some) > MOST_CHANGED_LINES:
        return []
    snapshots = []
    for path, (before, after) in texts.items():
        now = current.successor(path, after)
        lines = line_diffs.split_lines(after)
        fix = {number: lines[number - 1] for hunk in hunks[path] for number in hunk.changed_lines("-")}
        leaves_a_mark = any(map(line_diffs.is_telling, fix.values()))  # unlike a fix that only takes lines out
        if now is None or (leaves_a_mark and share_in(fix.values(), now.data.decode()) < LEAST_IN_THE_FILE):
            continue
        for region in touched_regions(SourceFile(path, after.encode()), SourceFile(path, before.encode())):
            first, last = region.lines
            own = [line for number, line in fix.items() if first <= number <= last]
            heirs = [
                heir
                for heir in now.by_name.get(region.place.symbol, [])
                if heir.lines[1] - heir.lines[0] < LONGEST_SYMBOL
            ]
            is_untouched = not leaves_a_mark and region.fingerprint.content in (it.fingerprint.content for it in heirs)
            if is_untouched or any(share_in(own, heir.data.decode()) >= SURVIVING_SHARE for heir in heirs):
                snapshots.append(snapshot_at(region, now))
    return snapshots if len(snapshots) <= MOST_SYMBOLS else []
