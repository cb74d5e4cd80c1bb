"""The few memories that clearly match a user's prompt.

Nobody asked for them, so a near miss is only noise. A memory must sit on code that the prompt names, or share
several of its telling words, or with a model its meaning.
"""

from __future__ import annotations

import math
import re
from collections import Counter

from icn.hooks.checkouts import OpenCheckouts
from icn.hooks.message import Message
from icn.meaning import model
from icn.recall.search.memory_match import fit_memories
from icn.recall.search.telling_words import telling_words, weigh_words
from icn.recall.search.terms import plain_terms
from icn.store import memories, placements
from icn.store.kinds import PASSING_KINDS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from icn.clients.adapter import HookEvent
    from icn.hooks.session_state import SessionState
    from icn.store.connection import Store

MOST_MEMORIES = 3
_MOST_CHARACTERS = 4000
_MOST_WORDS = 100
_MOST_CANDIDATES = 30
_FEWEST_TITLE_WORDS = 2
_LEAST_COVERAGE = 0.05  # only spares the work on memories that stand no chance
_WHOLE_TITLE = 0.4  # the closeness of a prompt that has all of a title, however long it is
# The more memories there are, the closer one comes by chance. Chosen on 2,000 of Hadoop's bug reports.
_CLEAR_AMONG_FEW = 0.2
_CLEAR_IN_A_CROWD = 0.405
_CROWDED = 1500
# In a crowd, the runners-up show what chance gives: more as the crowd grows, and where all are on one subject.
_RUNNER_UP = 10
_SHARE_OF_RUNNER_UP = 0.6
_LEAD = 0.26
# A name that is no ordinary word: in backticks, called, or with a dot, a slash, an underscore or a hump.
_CODE_NAME = re.compile(r"`([\w./:-]+)|(\w+)\(|(\w+(?:[./:_-]+\w+)+|\b\w*[a-z][A-Z]\w*)")


def recall_for_prompt(event: HookEvent, state: SessionState) -> str:
    prompt = event.prompt[:_MOST_CHARACTERS]
    message = Message(state)
    with OpenCheckouts(event.cwd, state) as checkouts:
        if checkout := checkouts.here:
            checkout.catch_up()
            if model.working():
                from icn.meaning.progress import start_if_behind

                start_if_behind(checkout.store)
            scores = _by_words(checkout.store, prompt) + _by_names(checkout.store, prompt)
            found = checkout.memories_for(event.client, dict(scores.most_common(_MOST_CANDIDATES)))
            best = sorted(found, key=lambda memory: -scores[memory.id])[:MOST_MEMORIES]
            message.add("Recorded earlier, and close to this request:", checkout.store, best)
    return message.text


def _by_names(store: Store, prompt: str) -> Counter[str]:
    names = {part for found in _CODE_NAME.findall(prompt) for part in "".join(found).split("::") if part}
    if not names:
        return Counter()
    endings = tuple(f"{separator}{name}" for name in names for separator in "./")
    scores: Counter[str] = Counter()
    for it in placements.live(store):
        score = 3 * f".{it.symbol}".endswith(endings) + f"/{it.path}".endswith(endings)
        if score > scores[it.memory_id] and it.kind not in PASSING_KINDS:
            scores[it.memory_id] = score
    return scores


def _by_words(store: Store, prompt: str) -> Counter[str]:
    """Scores below 1, so that a memory on code that is named comes first."""
    first, _, rest = prompt.strip().partition("\n")
    terms = plain_terms(weigh_words(telling_words(first), rest), memories.words(store))[:_MOST_WORDS]
    fits = [fit for fit in fit_memories(store, prompt, terms, _LEAST_COVERAGE) if fit.memory.is_live]
    by_words, in_meaning = _least_clear(memories.count(store, live=True), [fit.closeness for fit in fits])
    scores = {}
    for fit in fits:
        score = max(fit.closeness, _WHOLE_TITLE * fit.title_share)
        has_the_words = score >= by_words and fit.title_words >= _FEWEST_TITLE_WORDS
        if has_the_words or (fit.is_near and score >= in_meaning):
            scores[fit.memory.id] = score
    return Counter(scores)


def _least_clear(count: int, closest: list[float]) -> tuple[float, float]:
    """The closeness that is more than chance: for words alone, and for a memory that is also near in meaning.

    `closest` has the closeness of each memory that fits, in order.
    """
    least = _CLEAR_AMONG_FEW + (_CLEAR_IN_A_CROWD - _CLEAR_AMONG_FEW) * min(math.log(1 + count, _CROWDED), 1)
    if count < _CROWDED:
        return least, least
    ahead = _LEAD + _SHARE_OF_RUNNER_UP * (closest[_RUNNER_UP - 1] if len(closest) >= _RUNNER_UP else 0)
    return max(least, ahead), ahead
