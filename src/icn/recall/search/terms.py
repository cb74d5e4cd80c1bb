"""Turn a question's words into full-text terms, forgiving what has no hit.

A word is tried as it is, then as a prefix, and only then as a typo. Code and memories are asked together, so that a
word which one of them knows is never "corrected" into noise for the other.
The prompt hook imports this: keep it light.
"""

from __future__ import annotations

import math

from icn.db import FullText, by_stem
from icn.recall.search.abbreviations import other_form
from icn.records import NamedTuple

TYPE_CHECKING = False
if TYPE_CHECKING:
    from icn.recall.search.query import Query

MOST_TERMS = 48
_FEW_WORDS = 3  # in so short a question, each word may also be the start of a longer one
_PREFIX_SHARE = 0.3
_OTHER_FORM_SHARE = 0.5
_LEADING_TERMS = 5
_OTHER_TERMS_SHARE = 0.15
_MOST_TYPOS = 4
_SHORTEST_TYPO = 4
_LONGEST_ENDING = 4  # that stemming takes off a word


class Term(NamedTuple):
    word: str
    is_prefix: bool
    weight: float  # from the question
    rarity: float  # among files and memories
    corrects: str = ""  # the word that was asked for, if this is a guess at its spelling
    is_echo: bool = False  # the prefix or the other form of a word that is a term already

    @property
    def match(self) -> str:
        return f'"{self.word}"*' if self.is_prefix else f'"{self.word}"'

    @property
    def importance(self) -> float:
        return self.weight * self.rarity


def rarity(hits: int, rows: int) -> float:
    """The inverse document frequency, in the form that stays above zero in a small repository."""
    return math.log(1 + (max(rows - hits, 0) + 0.5) / (hits + 0.5))


def leading_importance(terms: list[Term], others_share: float = _OTHER_TERMS_SHARE) -> float:
    """What it takes to cover a question, however long: its most important terms, and a little of the rest."""
    importances = [term.importance for term in terms if not term.is_echo]
    return sum(importances[:_LEADING_TERMS]) + others_share * sum(importances[_LEADING_TERMS:]) or 1


def plain_terms(words: dict[str, float], table: FullText) -> list[Term]:
    """With no guesses, and with the words that nothing holds."""
    rows = table.size()
    terms = [
        Term(same[0], False, max(words[word] for word in same), rarity(table.count(f'"{same[0]}"'), rows))
        for same in by_stem(list(words)).values()
    ]
    return sorted(terms, key=lambda term: -term.importance)


def choose_terms(query: Query, tables: list[FullText]) -> list[Term]:
    """The most important first. Words with one stem are one term, and words that nothing holds are left out."""
    rows = sum(table.size() for table in tables)

    def hits(match: str) -> int:
        return sum(table.count(match) for table in tables)

    terms, typos = [], 0
    groups = by_stem(list(query.words))
    for stem, words in groups.items():
        word, weight = words[0], max(query.words[word] for word in words)
        forgiven = not query.headline.isdisjoint(words) and (len(word) > 2 or not word.isascii())
        exact = hits(f'"{word}"')
        begun = hits(f'"{word}"*') if forgiven and (not exact or len(groups) <= _FEW_WORDS) else 0
        if exact:
            terms.append(Term(word, False, weight, rarity(exact, rows)))
        if begun:
            share = _PREFIX_SHARE if exact else 1
            terms.append(Term(word, True, weight * share, rarity(begun, rows), is_echo=bool(exact)))
        other = other_form(word) if forgiven else ""
        if spelt := other and other not in query.words and hits(f'"{other}"'):
            is_echo = bool(exact or begun)
            terms.append(Term(other, False, weight * _OTHER_FORM_SHARE, rarity(exact + spelt, rows), "", is_echo))
        if forgiven and not (exact or begun or spelt) and typos < _MOST_TYPOS and _may_be_typo(word, query):
            typos += 1
            if guess := _nearest(word, stem, tables):
                terms.append(Term(guess, True, weight, rarity(hits(f'"{guess}"*'), rows), corrects=word))
    return sorted(terms, key=lambda term: -term.importance)[:MOST_TERMS]


def _may_be_typo(word: str, query: Query) -> bool:
    """Not the joined form of an identifier: its parts are terms of their own."""
    joined = any(word.startswith(part) and word != part for part in query.headline)
    return len(word) >= _SHORTEST_TYPO and word.isalpha() and not joined


def _nearest(word: str, stem: str, tables: list[FullText]) -> str:
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    known = [other for table in tables for other in table.stems_from(stem[0]) if len(other) >= _SHORTEST_TYPO]
    for spelling, edits in ((stem, 1), (word, 1), (word, 2 if len(word) > 7 else 1)):
        if found := process.extractOne(spelling, known, scorer=OSA.distance, score_cutoff=edits):
            return found[0]
    # Half an ending, as in "authenticat", is longer than the stem that the table holds.
    begun = [other for other in known if word.startswith(other) and len(other) >= max(5, len(word) - _LONGEST_ENDING)]
    return max(begun, key=len, default="")
