"""Compare what two claims say: the same, nearly the same, or the opposite.

Only claims that are the same to the letter are ever merged. Likeness is just pointed out, since "always retry"
and "never retry" are very alike.
"""

from __future__ import annotations

import hashlib
import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

Relation = Literal["duplicate", "contradiction"]

HEADLINE_CHARACTERS = 240
# Shares of the words in either claim that are in both. One differing word in five is often another subject
# ("the read timeout is 5", "the write timeout is 9"), so a contradiction needs more than that.
_CONTRADICTION_OVERLAP = 0.75
_DUPLICATE_OVERLAP = 0.7
_WORD = re.compile(r"\d+(?:\.\d+)?|[\u3040-\u30ff\u3400-\u9fff]|[^\W\d]\w*")
_NEGATIONS = frozenset(
    re.findall(r"\w+", "not never no cannot without avoid forbidden disallowed prohibited disable disabled unsafe 不")
)
_FILLER = frozenset(
    re.findall(
        r"\w+",
        """a an the is are be been was were do does did must should shall can may will would always ever to of in on
        at for with it its this that and we you has have need needs allowed enable enabled safe here any""",
    )
)


def headline(text: str) -> str:
    """The text on one line, cut at a word if it is long."""
    line = " ".join(text.split())
    if len(line) <= HEADLINE_CHARACTERS:
        return line
    cut = line[: HEADLINE_CHARACTERS - 1]
    return (cut.rpartition(" ")[0] if " " in cut[HEADLINE_CHARACTERS // 2 :] else cut) + "…"


def claim_key(kind: str, title: str, body: str) -> str:
    """Equal for claims that differ only in letter case, spacing or a closing full stop."""
    parts = (" ".join(part.casefold().split()).rstrip(".") for part in (kind, title, body))
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()[:20]


def relation(first: str, second: str) -> Relation | None:
    a, b = _gist(first), _gist(second)
    overlap = len(a.words & b.words) / max(len(a.words | b.words), 1)
    opposed = a.negated != b.negated or bool(a.numbers - b.numbers and b.numbers - a.numbers)
    if opposed:
        return "contradiction" if overlap >= _CONTRADICTION_OVERLAP else None
    return "duplicate" if overlap >= _DUPLICATE_OVERLAP else None


@dataclass(frozen=True, slots=True)
class _Gist:
    words: frozenset[str]
    numbers: frozenset[str]
    negated: bool


@lru_cache(maxsize=4096)
def _gist(text: str) -> _Gist:
    spelt_out = re.sub(r"\b(?:can|won)['\u2019]t|n['\u2019]t\b", " not", text.casefold())
    words = _WORD.findall(spelt_out)
    numbers = frozenset(word for word in words if word[0].isdigit())
    stems = (
        re.sub(r"(?<=\w{3})(?:ing|ied|ies|ed|es|s|e|y)$", "", w) for w in set(words) - numbers - _NEGATIONS - _FILLER
    )
    return _Gist(frozenset(stems), numbers, sum(word in _NEGATIONS for word in words) % 2 == 1)
