"""Compare what two claims say: the same, nearly the same, or the opposite.

Only claims that are the same to the letter are ever merged. Likeness is just pointed out, since "always retry"
and "never retry" are very alike.
"""

from __future__ import annotations

import re
from functools import lru_cache
from typing import Literal

from icn.records import dataclass
from icn.regexes import regex

Relation = Literal["duplicate", "contradiction"]

HEADLINE_CHARACTERS = 240
# Shares of the words in either claim that are in both.
_CONTRADICTION_OVERLAP = 0.75
_DUPLICATE_OVERLAP = 0.7
_WORD = regex(r"\d+(?:\.\d+)?|[\u3040-\u30ff\u3400-\u9fff]|[^\W\d]\w*")
_REASON = regex(r"[;:.] | [-(]+ ?|[\u2013\u2014]|,? (?:because|since|otherwise) |, (?:so|or|as|it|they|the|which) ")
# Numbers that name a subject: what holds in "step 1" says nothing of "step 2".
_LABEL = regex(r"(?:#|\b(?:bug|case|incident|issue|note|phase|rule|step|ticket|version|python) #?)(\d[\d.]*\b)")
_DURATION = regex(r"\b(\d+(?:\.\d+)?)[ -]?(ms|millisecond|s|sec|second|min|minute|h|hour|day)s?\b")
_SECONDS = {"ms": 0.001, "millisecond": 0.001, "min": 60, "minute": 60, "h": 3600, "hour": 3600, "day": 86400}
_NUMBERS = dict(
    re.findall(
        r"(\w+)=(\w+)", "zero=0 one=1 once=1 two=2 twice=2 three=3 four=4 five=5 six=6 seven=7 eight=8 nine=9 ten=10"
    )
)
# Each is read as "not" the other.
_OPPOSITES = dict(
    re.findall(
        r"(\w+)=(\w+)",
        """after=before negative=positive descending=ascending false=true optional=required immutable=mutable
        async=sync asynchronous=synchronous asynchronously=synchronously exclusive=inclusive uppercase=lowercase
        insensitive=sensitive unsigned=signed unsorted=sorted unordered=ordered""",
    )
)
_NEGATIONS = frozenset(
    re.findall(
        r"\w+", "not never no non cannot without avoid forbidden disallowed prohibited disable disabled unsafe 不"
    )
)
_FILLER = frozenset(
    re.findall(
        r"\w+",
        """a an the is are be been was were do does did must should shall can may will would always ever to of in on
        at for with it its this that and we you has have need needs allowed enable enabled safe here any now longer
        anymore currently still actually really please make sure ensure remember set stay stays remain remains times""",
    )
)


def headline(text: str) -> str:
    """The text on one line, cut at a word if it is long."""
    line = " ".join(text.split())
    if len(line) <= HEADLINE_CHARACTERS:
        return line
    cut = line[: HEADLINE_CHARACTERS - 1]
    return (cut.rpartition(" ")[0] if " " in cut[HEADLINE_CHARACTERS // 2 :] else cut) + "…"


def relation(first: str, second: str) -> Relation | None:
    """A claim's reason often has a "not" of its own, so the opening clauses are compared before the whole texts."""
    (opening_a, a), (opening_b, b) = _read(first), _read(second)
    if a.labels != b.labels:
        return None
    if opening_a.opposes(opening_b):
        return "contradiction" if opening_a.has_subject_of(opening_b) or a.contradicts(b) else None
    adds_a_reason = opening_a.words == opening_b.words and (a == opening_a) != (b == opening_b)
    if adds_a_reason:
        return "duplicate"
    if a.opposes(b):
        return "contradiction" if a.has_subject_of(b) else None
    return "duplicate" if a.overlap(b) >= _DUPLICATE_OVERLAP else None


def is_near_copy(first: str, second: str) -> bool:
    """A duplicate that may stand for the other: it has no word in the place of another, such as another subject."""
    a, b = _read(first)[1].words, _read(second)[1].words
    return (a <= b or b <= a) and relation(first, second) == "duplicate"


def may_agree(first: str, second: str) -> bool:
    """For claims that a model finds alike. It hardly sees a "not", another number, or one word swapped for another."""
    a, b = _read(first)[1], _read(second)[1]
    is_swapped = len(a.words - b.words) == len(b.words - a.words) == 1
    return a.labels == b.labels and not a.opposes(b) and not is_swapped


def share_a_word(first: str, second: str) -> bool:
    """One that says something, unlike "must" or "the"."""
    return bool(_read(first)[1].words & _read(second)[1].words)


@dataclass(frozen=True, slots=True)
class _Gist:
    words: frozenset[str]
    numbers: frozenset[str]
    labels: tuple[str, ...]
    negated: bool
    later: frozenset[str]  # the words that follow "before"

    def overlap(self, other: _Gist) -> float:
        return len(self.words & other.words) / max(len(self.words | other.words), 1)

    def opposes(self, other: _Gist) -> bool:
        is_reordered = bool(self.later and other.later and not self.later & other.later) and self.words == other.words
        has_other_number = bool(self.numbers - other.numbers and other.numbers - self.numbers)
        return (self.negated != other.negated) != is_reordered or has_other_number

    def has_subject_of(self, other: _Gist) -> bool:
        """One word in the place of another is often another subject: "the read timeout", "the write timeout"."""
        return (self.words <= other.words or other.words <= self.words) and self.overlap(
            other
        ) >= _CONTRADICTION_OVERLAP

    def contradicts(self, other: _Gist) -> bool:
        return self.opposes(other) and self.has_subject_of(other)


@lru_cache(maxsize=4096)
def _read(claim: str) -> tuple[_Gist, _Gist]:
    """Of its opening clause, which is more than a heading such as "Warning:", and of all of it."""
    whole = _gist(claim)
    openings = (_gist(claim[: reason.start()]) for reason in _REASON.finditer(claim))
    return next((opening for opening in openings if len(opening.words) + len(opening.numbers) > 1), whole), whole


def _gist(text: str) -> _Gist:
    text = re.sub(r"\b(?:can|won)['\u2019]t|n['\u2019]t\b", " not", text.casefold())
    text = re.sub(r"(?<=\d)[,_](?=\d{3}\b)|['\u2019]s\b", "", text)
    text = _WORD.sub(
        lambda word: f"not {_OPPOSITES[word[0]]}" if word[0] in _OPPOSITES else _NUMBERS.get(word[0], word[0]), text
    )
    text = _DURATION.sub(lambda span: f"{float(span[1]) * _SECONDS.get(span[2], 1):.10g}", text)
    words = _WORD.findall(text)
    return _Gist(
        words=_stems(words),
        numbers=frozenset(word for word in words if word[0].isdigit()),
        labels=tuple(_LABEL.findall(text)),
        negated=sum(word in _NEGATIONS for word in words) % 2 == 1,
        later=_stems(words[words.index("before") + 1 :] if "before" in words else []),
    )


def _stems(words: list[str]) -> frozenset[str]:
    telling = (word for word in set(words) - _NEGATIONS - _FILLER if not word[0].isdigit())
    stems = (re.sub(r"(?<=\w{3})(?:ying|ing|ied|ies|ed|es|(?<!s)s|e|y)$", "", word) for word in telling)
    return frozenset(re.sub(r"(\w)\1$", r"\1", stem) for stem in stems)  # "logged" is "log"
