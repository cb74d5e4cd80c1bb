"""How alike two regions of code are, in body, in name and in surroundings.

It only ever chooses where a memory points, never whether it is trusted.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache

from icn.anchors.fingerprints import Fingerprint, words_of
from icn.anchors.model import Place
from icn.anchors.regions import Region

# A score is the likeness of the bodies, from 0 to 1, plus these for an equal name and the same surroundings.
NAME_BONUS = 0.3
SURROUNDINGS_BONUS = 0.2
CALLERS_BONUS = 0.25  # when lines that used the old name now use this one
# Chosen on release pairs and Java commits (docs/anchors.md): below the bar, wrong homes outnumber right ones.
BAR = 0.72
CLEAR_LEAD = 0.04
WORTH_NAMING = 0.45  # as an orphan's nearest candidate, or a twin
FAMILY_SHARE = 0.5  # of its neighbours, for another class, file or table to count as its old one renamed
MOST_TWINS = 40  # that a snapshot lists
_LONGEST_COMPARED = 20_000  # tokens; the comparison is quadratic
_TELLING_WORDS = 16
_TELLING_SHARE = 0.35
_ACCESSOR = re.compile(r"^(?i:is|has|can|get|set)(?=[A-Z_])")  # all that `is_ready` and `is_admin` have in common


class Sieve:
    """A test on raw bytes that spares most files their parsing, and most symbols their fingerprint."""

    def __init__(self, name: str, fingerprint: Fingerprint | None) -> None:
        self._name = name.encode(errors="replace")
        self._words: list[bytes] | None = None
        if fingerprint:
            operands = " ".join(fingerprint.nameless[index] for index in fingerprint.tokens.operands)
            words = sorted(set(re.findall(r"[A-Za-z]{3,}", operands)), key=lambda word: (-len(word), word))
            self._words = [word.encode() for word in words[:_TELLING_WORDS]]

    def passes(self, data: bytes) -> bool:
        if self._name in data:
            return True
        return self._words is not None and self.hits(data) >= round(_TELLING_SHARE * len(self._words))

    def hits(self, data: bytes) -> int:
        return sum(map(data.__contains__, self._words or ()))


def body_likeness(old: Fingerprint, new: Fingerprint) -> float:
    if old.logic == new.logic:
        return 1.0
    return (in_order(old.leaves[:_LONGEST_COMPARED], new.leaves[:_LONGEST_COMPARED]) + shared(old.words, new.words)) / 2


def overload_likeness(old: Fingerprint, new: Fingerprint) -> float:
    return body_likeness(old, new) + in_order(old.header, new.header) / 2


def setting_bonus(old: Place, neighbours: tuple[str, ...], new: Region) -> float:
    surroundings = 1.0
    if (old.path, old.owner) != (new.place.path, new.place.owner):
        old_folder, _, old_file = old.path.rpartition("/")
        new_folder, _, new_file = new.place.path.rpartition("/")
        surroundings = (
            0.3 * name_likeness(old.owner, new.place.owner)
            + 0.2 * name_likeness(old_file.partition(".")[0], new_file.partition(".")[0])
            + 0.1 * in_order(old_folder, new_folder)
            + 0.3 * shared(frozenset(neighbours), frozenset(new.neighbours))
        )
    return NAME_BONUS * name_likeness(old.short_name, new.place.short_name) + SURROUNDINGS_BONUS * surroundings


def score(place: Place, neighbours: tuple[str, ...], old: Fingerprint, new: Region) -> float:
    body = body_likeness(old, new.fingerprint)
    if old.is_trivial:  # alike by accident, so it counts only as far as the name bears it out
        body *= 0.3 + 0.7 * name_likeness(*(_ACCESSOR.sub("", it.short_name) for it in (place, new.place)))
    return body + setting_bonus(place, neighbours, new)


@lru_cache(maxsize=4096)
def name_likeness(old: str, new: str) -> float:
    if old == new:
        return 1.0
    by_letters = 2 * in_order(old.lower().replace("_", ""), new.lower().replace("_", "")) - 1
    return 0.8 * max(shared(words_of(old), words_of(new)), by_letters)


def shared(first: frozenset[object], second: frozenset[object]) -> float:
    return 2 * len(first & second) / max(len(first) + len(second), 1)


def in_order(first: Sequence[str], second: Sequence[str]) -> float:
    from rapidfuzz.distance import Indel  # late: an edit that leaves its symbol in place never needs it

    return Indel.normalized_similarity(first, second)
