"""The few memories that clearly match a user's prompt.

Nobody asked for them, so a near miss is only noise. A memory must sit on code that the prompt names, or share
several of its telling words.
"""

from __future__ import annotations

import re
from collections import Counter

from icn.code.words import split_words
from icn.hooks.checkouts import OpenCheckouts
from icn.hooks.message import Message
from icn.store import memories, placements
from icn.store.kinds import PASSING_KINDS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from icn.clients.adapter import HookEvent
    from icn.hooks.session_state import SessionState
    from icn.store.connection import Store

MOST_MEMORIES = 3
_MOST_CHARACTERS = 4000
_MOST_WORDS = 60
_MOST_CANDIDATES = 30
_COMMON_AT = 8  # a word in more titles than this, and in more than a twentieth of them, tells nothing
# A name that is no ordinary word: in backticks, called, or with a dot, a slash, an underscore or a hump.
_CODE_NAME = re.compile(r"`([\w./:-]+)|(\w+)\(|(\w+(?:[./:_-]+\w+)+|\b\w*[a-z][A-Z]\w*)")
_FILLER = frozenset(
    re.findall(
        r"\w+",
        """about add after all also always and any are because been before but can change code could did does doesn
        don file fix for from function get had has have help here how into its just let like look make may more must
        need never new not now only our out please run see should show some than thanks that the their them then there
        these they this too try update use used using want was way were what when where which while who why will with
        without work would yes you your""",
    )
)


def recall_for_prompt(event: HookEvent, state: SessionState) -> str:
    prompt = event.prompt[:_MOST_CHARACTERS]
    message = Message(state)
    with OpenCheckouts(event.cwd, state) as checkouts:
        if checkout := checkouts.here:
            checkout.catch_up()
            scores = _by_words(checkout.store, prompt) + _by_names(checkout.store, prompt)
            found = checkout.memories(memory_id for memory_id, _ in scores.most_common(_MOST_CANDIDATES))
            best = sorted(found, key=lambda memory: -scores[memory.id])[:MOST_MEMORIES]
            message.add("Recorded earlier, and close to this request:", checkout.store, best)
    return message.text


def _by_names(store: Store, prompt: str) -> Counter[str]:
    names = {part for found in _CODE_NAME.findall(prompt) for part in "".join(found).split("::")}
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
    words = _telling_words(prompt)[:_MOST_WORDS]
    common = max(_COMMON_AT, memories.count(store) // 20)
    shared: Counter[int] = Counter()
    for word in words:
        seqs = memories.words(store).rows(f'title: "{word}"', common + 1)
        shared.update(seqs if len(seqs) <= common else ())
    found = memories.matched(store, [seq for seq, count in shared.items() if count >= 2])
    # Two words in common are chance when both texts are long.
    close = (it for it in found if it.is_live and 3 * shared[it.seq] >= min(len(words), len(_telling_words(it.title))))
    return Counter({it.id: shared[it.seq] for it in close})


def _telling_words(text: str) -> list[str]:
    words = dict.fromkeys(re.findall(r"[^\W_]+", split_words(text).lower()))
    return [
        word for word in words if word not in _FILLER and not word.isdigit() and (len(word) > 2 or not word.isascii())
    ]
