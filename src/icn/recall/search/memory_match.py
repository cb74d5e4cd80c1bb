"""How well each memory fits some words, for search and for the prompt hook alike. Keep its imports light.

Both measures are shares of the question, not ranks: otherwise the best of three irrelevant notes would look like an
answer. `coverage` only asks whether a word is there, so one word finds a long document. But a long memory has most
words by chance, so `closeness` decides the order. With a model, nearness in meaning counts towards both.
"""

from __future__ import annotations

from collections import Counter, defaultdict

from icn.meaning import model
from icn.recall.search.telling_words import FIRST_LINE_WEIGHT, numbers_in, telling_words
from icn.recall.search.terms import Term, leading_importance, rarity
from icn.records import NamedTuple
from icn.store import memories

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from icn.meaning.nearness import Nearness
    from icn.store.connection import Store

# What a term is worth to the coverage, against 1 for the very word in the title.
IN_BODY = 0.7
AS_PREFIX = 0.85
_SHORTEST_PREFIX = 4

# The closeness. Chosen on Hadoop's duplicate bug reports, from the middle of a range of values that did equally well.
_FIELDS = (3.0, 1.0)  # BM25 weights of the title and the body
_IN_TITLE_SHARE = 0.25  # of a term's worth, that only the title can earn
_CLOSE_AS_PREFIX = 0.4
_TITLE_ASKED_SHARE = 0.3  # of the whole, that depends on how much of the title the question has
_FEWEST_ROWS = 200  # among fewer memories, a word that one has would seem common beside a word that none has

# With a model.
_MEANING_SHARE = 0.6  # of the closeness
_NEAR_BY_CHANCE = 0.15  # of any two texts on software; less this, nearness is on the scale of closeness
_NEAR_IN_MEANING = 0.35  # from here on, a memory needs none of the words
_MOST_NEAR = 40


class Fit(NamedTuple):
    memory: memories.Matched
    coverage: float
    closeness: float
    title_words: int  # that the question has
    title_share: float  # of the title's words
    is_near: bool = False  # in meaning


def fit_memories(store: Store, question: str, terms: Sequence[Term], least: float) -> list[Fit]:
    """Those with at least this coverage, live or not, the closest first. `terms` has the most important first."""
    numbers = numbers_in(question.strip().partition("\n")[0])
    terms = [term for term in terms if not term.is_echo]
    tally = _Tally(store)
    for term in [*terms, *(Term(number, False, FIRST_LINE_WEIGHT, 0) for number in numbers)]:
        tally.add(term)
    whole = leading_importance(terms)
    rows = {row for row, held in tally.covered.items() if held / whole >= least}
    nearness = _nearness(store, question)
    if nearness:
        near = [memory_id for memory_id, it in nearness.best(_MOST_NEAR).items() if it >= _NEAR_IN_MEANING]
        rows.update(memory.seq for memory in memories.load(store, near))
    fits = []
    for memory in memories.matched(store, rows):
        shared = tally.title_words[memory.seq]
        share = min(1, shared / max(1, len({*telling_words(memory.title), *numbers_in(memory.title)})))
        closeness = tally.close[memory.seq] / (tally.most_close or 1) * (1 - _TITLE_ASKED_SHARE * (1 - share))
        fit = Fit(memory, min(1, tally.covered[memory.seq] / whole), closeness, shared, share)
        fits.append(_with_meaning(fit, nearness.of(memory.id)) if nearness and memory.is_live else fit)
    fits = [fit for fit in fits if fit.coverage >= least]
    return sorted(fits, key=lambda fit: (-fit.closeness, fit.memory.severity != "critical"))


def _nearness(store: Store, question: str) -> Nearness[str] | None:
    if not (chosen := model.working()):
        return None
    from icn.meaning.nearness import to_memories

    return to_memories(chosen, store, question)


def _with_meaning(fit: Fit, nearness: float | None) -> Fit:
    """One whose vector is still to be made goes by its words."""
    if nearness is None:
        return fit
    is_near = nearness >= _NEAR_IN_MEANING
    closeness = (1 - _MEANING_SHARE) * fit.closeness + _MEANING_SHARE * max(0, nearness - _NEAR_BY_CHANCE)
    return fit._replace(coverage=max(fit.coverage, nearness * is_near), closeness=closeness, is_near=is_near)


class _Tally:
    """What the terms so far give each row."""

    def __init__(self, store: Store) -> None:
        self._table = memories.words(store)
        self._rows = self._table.size()
        self.covered: defaultdict[int, float] = defaultdict(float)
        self.close: defaultdict[int, float] = defaultdict(float)
        self.most_close = 0.0
        self.title_words: Counter[int] = Counter()

    def add(self, term: Term) -> None:
        table = self._table
        # Prose bends a word further than the stemmer follows: "expire" should find "expiry".
        is_bent = len(term.word) >= _SHORTEST_PREFIX and not term.word.isdigit()
        loose = term._replace(is_prefix=term.is_prefix or is_bent).match
        exact, hits = set(table.rows(term.match)), table.count(loose)
        in_title = set(table.rows(f"title: {loose}")) if hits else set()
        worth = term.weight * rarity(len(exact) or hits, max(self._rows, _FEWEST_ROWS))
        self.most_close += worth
        self.title_words.update(in_title & exact)
        importance = term.importance
        for row, frequency in table.frequencies(loose, _FIELDS, hits, self._rows):
            is_exact, is_in_title = row in exact, row in in_title
            self.covered[row] += importance * (1 if is_exact else AS_PREFIX) * (1 if is_in_title else IN_BODY)
            form = 1 if is_exact else _CLOSE_AS_PREFIX
            self.close[row] += worth * form * ((1 - _IN_TITLE_SHARE) * frequency + _IN_TITLE_SHARE * is_in_title)
