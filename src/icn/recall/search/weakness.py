"""Tell a weak answer from a good one. Scores are relative to the best, so a miss would look as sure as a hit."""

from __future__ import annotations

from collections.abc import Sequence

from icn.db import by_stem
from icn.recall.search.abbreviations import other_form
from icn.recall.search.code import Hit
from icn.recall.search.retrieval import Search
from icn.recall.search.terms import leading_importance

WEAK_BELOW = 0.35  # flags two in three questions that are off the topic, and one in eight that are answered well
_LEADERS = 3
_NAMED_LIKE_CODE = 0.3  # a plain word gives a smaller `mention`
_CLEARLY_MEANT = 0.6
_OUTRIGHT = ("subject", "frame", "member", "path")


def sureness(search: Search, hits: Sequence[Hit]) -> float:
    """From 0 to 1: how much of the question one of the first hits, or a memory, has in one place."""
    leaders, terms = hits[:_LEADERS], search.terms
    if any(hit.signals.get(signal) for hit in leaders for signal in _OUTRIGHT):
        return 1
    # No function has half of a long report, so as much as its leading terms weigh counts as all of it.
    stretch = sum(term.importance for term in terms if not term.is_echo) / leading_importance(terms, others_share=0)
    best = max([*(hit.signals["coverage"] * stretch for hit in leaders), *search.matches.values()], default=0)
    is_named = any(hit.signals["mention"] > _NAMED_LIKE_CODE for hit in leaders)
    is_meant = search.has_meant_memory or any(hit.signals.get("meaning", 0) >= _CLEARLY_MEANT for hit in leaders)
    return max(min(1, best) * _known_share(search) ** 2, WEAK_BELOW * (is_named or is_meant))


def _known_share(search: Search) -> float:
    """Coverage is of the terms alone, and a word that nothing holds is none. A guess at a typo counts half."""
    query = search.query
    weights = {word: weight for word, weight in query.words.items() if word in query.headline}
    known = {term.corrects or term.word: 0.5 if term.corrects else 1 for term in search.terms}
    held = 0.0
    for words in by_stem(list(weights)).values():
        share = max(known.get(form, 0) for word in words for form in (word, other_form(word)))
        held += share * sum(weights[word] for word in words)
    return held / (sum(weights.values()) or 1)
