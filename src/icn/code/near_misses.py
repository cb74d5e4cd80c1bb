"""What to offer in place of a misspelt name."""

from __future__ import annotations

from collections.abc import Mapping

MOST_CANDIDATES = 8
_NEAR_MISS = 72  # out of 100


def nearest(wanted: str, choices: Mapping[str, str]) -> list[str]:
    """The keys whose values are spelt most like it."""
    from rapidfuzz import fuzz, process

    best = process.extract(wanted[:200], choices, scorer=fuzz.ratio, processor=str.lower, score_cutoff=_NEAR_MISS)
    return [key for _, _, key in best]
