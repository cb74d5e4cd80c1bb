"""Read a question, which may be three words or a pasted bug report, into what can be looked up.

Nothing in it is syntax: only its words reach the full-text tables. Every list is capped, so that a huge paste costs
no more than a long report.
"""

from __future__ import annotations

import re
from collections import Counter
from itertools import pairwise

from icn.code.model import Symbol
from icn.code.paths import is_aside
from icn.code.words import split_words
from icn.recall.search.intent import Intent, infer_intent, operation_in_framing, tells_of_a_fault, without_framing
from icn.recall.search.telling_words import STOP_WORDS, telling_words, weigh_words
from icn.records import dataclass

PHRASE_WORDS = 4
_MOST_MENTIONS = 150
_MOST_FRAMES = 40
_LONGEST_TOKEN = 300

_ASKS_FOR_ASIDE = re.compile(r"^(?:tests?|specs?|docs?|documentation|readme|examples?|changelog)$")
_NAME_OF_A_TEST = re.compile(r"\b[Tt]est[_A-Z]")
_NOISE = re.compile(rf"<!--(?:(?!<!--).)*?-->|(?<![\w+/])[A-Za-z0-9+/]{{{_LONGEST_TOKEN},}}", re.S)
_NAME = re.compile(r"(?<!\w)[^\W\d]\w*(?:(?:\.|::|->|#)[^\W\d]\w*)*")
_SEPARATOR = re.compile(r"\.|::|->|#")
_LIKE_CODE = re.compile(r"_|[a-z][A-Z]|[A-Z]{2}[a-z]")
_PATH = re.compile(
    r"(?<![\w./\\@-])(?P<path>[\w./\\@-]*\.[A-Za-z]\w{0,9})\b"
    r"""(?:(?:", line |:line |:|\(|#L| on line )(?P<line>\d{1,7})(?::? in |, in |:in [`'])?(?P<name>(?<=[ `'])\w+)?)?"""
)


@dataclass(frozen=True, slots=True)
class Frame:
    """A place in a stack trace, or any `path:line`."""

    path: str  # as written, with forward slashes
    line: int
    name: str  # of the function, where the trace gives it


@dataclass(frozen=True, slots=True)
class Query:
    text: str
    intent: Intent
    words: dict[str, float]  # lower case, each with its weight
    headline: frozenset[str]  # the words of the first line
    names: dict[str, float]  # that could be a symbol's, dotted or not: 1 if written like code, less for a plain word
    paths: tuple[str, ...]
    frames: tuple[Frame, ...]  # innermost first
    phrases: frozenset[tuple[str, ...]]
    subject: str  # the one name or path that the whole question is about, if there is one
    is_report: bool  # it tells of a fault or a task in given code, where other questions describe the code they want
    wants_aside: bool  # it asks for tests, documents or examples

    @property
    def is_name(self) -> bool:
        """The whole question could be a symbol's name."""
        return self.subject in self.names

    @property
    def compounds(self) -> set[str]:
        """The names that have an underscore or a hump."""
        return set(filter(_LIKE_CODE.search, self.names))

    def sets_aside(self, symbol: Symbol) -> bool:
        """A test may also stand among the source, as in Rust."""
        return not self.wants_aside and (symbol.is_test or is_aside(symbol.path))


def read_query(text: str, intent: Intent | None = None) -> Query:
    text = _NOISE.sub(" ", text).strip()
    first, _, rest = text.partition("\n")
    topic = without_framing(first)
    headline = telling_words(topic) or telling_words(first) or split_words(first).lower().split()
    places = [Frame(m["path"].replace("\\", "/"), int(m["line"] or 0), m["name"] or "") for m in _PATH.finditer(text)]
    frames = [place for place in places if place.line]
    if "most recent call last" in text or any(frame.name and frame.path.endswith(".py") for frame in frames):
        frames.reverse()
    telling = [token for token in topic.split() if token.lower().strip("?") not in STOP_WORDS] or first.split()
    subject = "" if rest else " ".join(telling).strip("`'\"?()")
    intent, names = intent or infer_intent(text), _names(f"{topic}\n{rest}")
    is_fault = tells_of_a_fault(text, intent)
    is_lookup = intent == "locate" or subject in names
    # "The test runner crashes" is about the runner.
    may_want_aside = bool(subject and (is_lookup or not is_fault or _NAME_OF_A_TEST.search(text)))
    return Query(
        text,
        intent,
        weigh_words(headline, f"{operation_in_framing(first)} {rest}"),
        frozenset(headline),
        names,
        tuple(dict.fromkeys(place.path for place in places))[:_MOST_MENTIONS],
        tuple(dict.fromkeys(frames))[:_MOST_FRAMES],
        phrases_of(text),
        subject,
        not is_lookup and (is_fault or bool(rest) or 1 in names.values()),
        may_want_aside and any(map(_ASKS_FOR_ASIDE.match, headline)),
    )


def phrases_of(text: str) -> frozenset[tuple[str, ...]]:
    words = re.findall(r"\w+", text.lower())
    return frozenset(zip(*(words[start:] for start in range(PHRASE_WORDS)), strict=False))


def _names(text: str) -> dict[str, float]:
    """Each name, each of its parts and each pair of neighbouring parts."""
    names: dict[str, float] = {}
    for found in _NAME.finditer(text):
        parts = _SEPARATOR.split(found[0])
        marked = len(parts) > 1 or text[found.end() : found.end() + 1] in ("(", "`") or _LIKE_CODE.search(found[0])
        if marked or found[0].lower() not in STOP_WORDS:
            for name in (*parts, *map(".".join, pairwise(parts)), ".".join(parts)):
                names[name] = max(names.get(name, 0), 1 if marked else 0.5)
    return dict(Counter(names).most_common(_MOST_MENTIONS))
