"""Which changed lines bear on a claim: those that hold its words.

A reviewer reads the top of a diff, and a long one is cut, so the line that matters must come first.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from icn.code.words import split_words
from icn.store.memories import Memory
from icn.store.placements import Placement
from icn.trust.vouching import diff_since_vouched
from icn.workspace import Workspace

_STEM = 5  # letters, so that "retries" finds `retried`
_COMMON = re.compile(
    "the|and|for|that|this|with|from|are|not|must|never|always|when|then|else|into|its|has|have|was|but|any|all|each|"
    "only|should|can|may|does|self|return|def|func"
)
_LINES_BEFORE = 8


def weights(memory: Memory, lines: Sequence[str]) -> list[float]:
    """For each line. A word counts for less the more of the lines hold it."""
    claim = _stems(f"{memory.title} {memory.body[:1000]}")
    held = [_stems(line[:400]) & claim for line in lines]
    counts = Counter(word for words in held for word in words)
    return [sum(1 / counts[word] for word in words) for words in held]


def claim_first(memory: Memory, diff: str, most_lines: int) -> str:
    """The same hunks, those whose changes hold the claim's words first. In a long one, that change is brought up."""
    hunks = [hunk.rstrip("\n").split("\n") for hunk in re.split(r"(?m)^(?=@@ )", diff) if hunk]
    each = iter(weights(memory, [line for hunk in hunks for line in hunk]))
    weighed = [[next(each) * (1 if line[:1] in "+-" else 0.1 * (line[:1] == " ")) for line in hunk] for hunk in hunks]
    lines: list[str] = []
    for hunk, scores in sorted(zip(hunks, weighed, strict=True), key=lambda pair: -max(pair[1])):
        start = scores.index(max(scores)) - _LINES_BEFORE
        is_buried = not lines and start > most_lines - 2 * _LINES_BEFORE
        lines += [hunk[0], f"… {start - 1} lines of diff", *hunk[start:]] if is_buried else hunk
    return "\n".join(lines)


def diffs_behind(ws: Workspace, memory: Memory, most_lines: int = 0) -> Iterator[tuple[Placement, str]]:
    """All that a verification would vouch for: its changed anchors and dependencies, each with its diff."""
    stale = (anchor for anchor in memory.anchors if anchor.status != "ACTIVE")
    for place in (*stale, *memory.changed_dependencies) if memory.is_live else ():
        if diff := diff_since_vouched(ws, place.anchor_id):
            yield place, claim_first(memory, diff, most_lines or len(diff))


def _stems(text: str) -> set[str]:
    words = re.findall(r"[^\W_]+", split_words(text).lower())
    telling = (word for word in words if not _COMMON.fullmatch(word) and (len(word) > 2 or word.isdigit()))
    return {re.sub(r"(?:ies|ied|y|e?s|ed|ing|e)$", "", word)[:_STEM] or word for word in telling}
