"""Which words of a question tell something, and how much each weighs. The prompt hook imports this: keep it light."""

from __future__ import annotations

import re
from collections import Counter

from icn.code.words import split_words
from icn.languages import SUFFIXES

FIRST_LINE_WEIGHT = 2
COMMONPLACE_SHARE = 0.25
_MOST_WORDS = 200
_MOST_NUMBERS = 8

STOP_WORDS = frozenset(
    re.findall(
        r"\w+",
        """a about actually after again all also am an and another any anything are aren as at be because been before
        being both but by can cannot could currently d did didn do does doesn doing don e each eg either else etc even
        expected following for from g get gets getting had happens has have having he hello here hi how however i if in
        instead into is isn issue it its just like ll looks m may maybe me might more most much must my no nor not now
        of on once one only or other our out over please problem really reproduce s same see seems she should shouldn
        since so some something still such t than thank thanks that the their them then there these they think this
        those though through to too under until up us use used uses using ve very want was way we well were what when
        where whether which while who why will with without won would you your""",
    )
)
# Every bug report has these. They count for little, but "error handling" is still a thing to ask about.
_COMPLAINTS = frozenset(
    re.findall(
        r"\w+",
        """add allow behavior behaviour broken bug bugs cause causes correctly crash crashes crashing error errors
        example fail failed failing fails failure fix incorrect incorrectly last longer produces properly raise raises
        recent regression result results support throws traceback unexpected work working works wrong""",
    )
)
_COMMONPLACE = _COMPLAINTS.union(SUFFIXES)  # code seldom names the language that it is in


def telling_words(text: str) -> list[str]:
    return [word for word in split_words(text).lower().split() if word not in STOP_WORDS and not word.isdigit()]


def weigh_words(headline: list[str], rest: str) -> dict[str, float]:
    """The heaviest first."""
    counts, leading = Counter(headline + telling_words(rest)), set(headline)
    weights = {word: _weight(word, times, word in leading) for word, times in counts.items()}
    return dict(Counter(weights).most_common(_MOST_WORDS))


def numbers_in(line: str) -> tuple[str, ...]:
    """A version or an error code tells memories apart, though in code a number is noise."""
    return tuple(dict.fromkeys(filter(str.isdigit, split_words(line).split())))[:_MOST_NUMBERS]


def _weight(word: str, times: int, leads: bool) -> float:
    share = COMMONPLACE_SHARE if word in _COMMONPLACE else 1
    return 3 * times / (times + 2) * (FIRST_LINE_WEIGHT if leads else 1) * share
