"""Save a pass's verdicts without making a reader wait, and without saving over another server's.

When `repo.db` cannot be written at once, the verdicts are shown to this call alone: the answer is still true, and the
next call judges again.
"""

from __future__ import annotations

import time
from collections.abc import Callable
from functools import partial

from icn.anchors.kinds import kind_of
from icn.store import verdicts
from icn.store.connection import Store
from icn.store.verdicts import StoredFloor
from icn.trust.judging import Judging, Outcome, StatusChange
from icn.trust.ratchet import NO_FLOOR
from icn.worktree.stamps import UNKNOWN

_WAIT_S = 0.2  # long enough for an ordinary commit, so that a floor is seldom lost
_ATTEMPTS = 3


class _Overtaken(Exception):
    """Another server saved its verdicts while these were made."""


def judge_and_save(store: Store, judge: Callable[[], Judging | None]) -> list[StatusChange]:
    verdicts.drop_unsaved(store)
    for _ in range(_ATTEMPTS):
        judging = judge()
        if judging is None:
            return []
        news = bool(judging.outcomes or judging.changed or judging.put_off or judging.switch.donors)
        if not (news or judging.restamped or judging.progress != judging.before):
            return []
        try:
            if store.write_if_free(partial(_save, store, judging), wait_s=_WAIT_S if news else 0):
                return judging.status_changes
        except _Overtaken:
            continue
        break
    assert judging
    if judging.outcomes:
        verdicts.show_unsaved(store, (outcome.judged for outcome in judging.outcomes))
    return judging.status_changes


def _save(store: Store, judging: Judging) -> None:
    if verdicts.progress(store).revision != judging.before.revision:
        raise _Overtaken
    verdicts.hand_over_floors(store, judging.branch, judging.switch.donors, judging.switch.ended)
    # An anchor may have been retired or erased while the pass ran.
    standing = verdicts.standing_anchors(store, (it.anchor.id for it in judging.outcomes))
    outcomes = [it for it in judging.outcomes if it.anchor.id in standing]
    verdicts.save(store, (it.judged for it in outcomes if it.judged != it.anchor.saved))
    for outcome in outcomes:
        if outcome.floor != outcome.anchor.floor:
            _save_floor(store, judging, outcome)
    _save_stamps(store, judging)
    verdicts.save_progress(store, judging.progress)


def _save_floor(store: Store, judging: Judging, outcome: Outcome) -> None:
    floor, old, now = outcome.floor, outcome.anchor.last_known, outcome.judged.placement
    seen = floor.seen.to_json() if floor.seen else ""
    stored = StoredFloor(floor.status, floor.confidence, floor.reason, floor.vouching_seq, floor.awaits, seen)
    verdicts.set_floor(store, judging.branch, now.anchor_id, None if floor == NO_FLOOR else stored)
    if floor.seen and floor.seen.place != old.place and kind_of(old.scope).is_named:
        at = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
        verdicts.note_move(store, (old.path, old.symbol), (now.path, now.symbol), at, judging.files.history.head)


def _save_stamps(store: Store, judging: Judging) -> None:
    known = verdicts.judged_files(store, {*judging.restamped, *judging.files.read})
    states = {path: (stamp, known[path][1]) for path, stamp in judging.restamped.items() if path in known}
    for path, (stamp, digest) in judging.files.read.items():
        # A file's other anchors may have been judged on other content, and then it must be looked at again.
        is_current = path in judging.changed or path not in known or known[path][1] == digest
        states[path] = (stamp, digest) if is_current else (UNKNOWN, UNKNOWN)
    verdicts.save_judged_files(store, states | dict.fromkeys(judging.put_off, (UNKNOWN, UNKNOWN)), judging.changed)
