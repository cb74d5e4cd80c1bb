"""The few memories that clearly match a user's prompt.

Nobody asked for them, so a near miss is only noise. A memory must sit on code that the prompt names, or share
several of its telling words.
"""

from __future__ import annotations

import json
import re
from collections import Counter

from icn.code.words import split_words
from icn.hooks.checkouts import Store, Stores
from icn.hooks.message import Message
from icn.store.kinds import PASSING_KINDS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from icn.clients.adapter import HookEvent
    from icn.hooks.session_state import SessionState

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
    with Stores(event.cwd, state) as stores:
        if store := stores.here:
            store.catch_up()
            scores = _by_words(store, prompt) + _by_names(store, prompt)
            notes = store.notes(memory_id for memory_id, _ in scores.most_common(_MOST_CANDIDATES))
            best = sorted(notes, key=lambda note: -scores[note.id])[:MOST_MEMORIES]
            message.add("Recorded earlier, and close to this request:", best)
    return message.text


def _by_names(store: Store, prompt: str) -> Counter[str]:
    names = {part for found in _CODE_NAME.findall(prompt) for part in "".join(found).split("::")}
    if not names:
        return Counter()
    endings = tuple(f"{separator}{name}" for name in names for separator in "./")
    rows = store.db.execute(
        """SELECT memory_id, path, symbol FROM placements p CROSS JOIN memories m ON m.id = memory_id
           WHERE checkout_id = ? AND m.status = 'ACTIVE' AND kind NOT IN (SELECT value FROM json_each(?))""",
        (store.checkout_id, json.dumps(PASSING_KINDS)),
    )
    scores: Counter[str] = Counter()
    for memory_id, path, symbol in rows:
        score = 3 * f".{symbol}".endswith(endings) + f"/{path}".endswith(endings)
        scores[memory_id] = max(scores[memory_id], score)
    return +scores


def _by_words(store: Store, prompt: str) -> Counter[str]:
    words = _telling_words(prompt)[:_MOST_WORDS]
    (total,) = store.db.execute("SELECT count(*) FROM memories").fetchone()
    common = max(_COMMON_AT, total // 20)
    shared: Counter[int] = Counter()
    for word in words:
        query = "SELECT rowid FROM memory_text WHERE memory_text MATCH ? LIMIT ?"
        rows = store.db.execute(query, (f'title: "{word}"', common + 1)).fetchall()
        shared.update(row[0] for row in rows if len(rows) <= common)
    rows = store.db.execute(
        "SELECT seq, id, title FROM memories WHERE status = 'ACTIVE' AND seq IN (SELECT value FROM json_each(?))",
        (json.dumps([seq for seq, count in shared.items() if count >= 2]),),
    ).fetchall()
    # Two words in common are chance when both texts are long.
    return Counter(
        {id_: shared[seq] for seq, id_, title in rows if 3 * shared[seq] >= min(len(words), len(_telling_words(title)))}
    )


def _telling_words(text: str) -> list[str]:
    words = dict.fromkeys(re.findall(r"[^\W_]+", split_words(text).lower()))
    return [
        word for word in words if word not in _FILLER and not word.isdigit() and (len(word) > 2 or not word.isascii())
    ]
