"""A teammate's retirement of a memory, met off the trunk, holds only where its file is until a trunk has that.

Otherwise a look at a pull request would retire rules on every branch, and for good, though it is never merged.
Worktrees share a store, so each keeps its own list of these, and none changes what another reads.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from icn.store import branches, checks, shared, verdicts
from icn.store.connection import Store
from icn.store.shared import Unmerged
from icn.trust.branches import TRUNKS
from icn.workspace import Workspace

if TYPE_CHECKING:
    from icn.store.events import Event

_WAIT_FOR_WRITER_S = 1.0


def note(ws: Workspace, name: str, event: Event) -> None:
    """For a file whose event was news. Call it in the transaction that takes it in."""
    store, checkout = ws.store, ws.checkout
    if not (event.retirements and checkout.is_git) or checkout.branch in TRUNKS:
        return
    from icn.store import log

    statuses = {it.memory_id: it.status for it in event.retirements}
    successors = [it.memory_id for it in event.memories]
    shared.set_unmerged(store, shared.unmerged(store) | {name: Unmerged(event.id, statuses, successors)})
    log.retire_again(store, statuses)
    if checkout.branch and checkout.head:
        branches.note(store, successors, branches.Work(checkout.branch, checkout.head, "{}"))


def follow_checkout(ws: Workspace, file_names: Callable[[], set[str]]) -> None:
    """Costs one query while there are none."""
    store = ws.store
    if not (unmerged := shared.unmerged(store)):
        return
    present = file_names()
    merged = present if ws.checkout.branch in TRUNKS else set()

    def apply() -> None:
        with store.transaction(wait_s=_WAIT_FOR_WRITER_S):
            _make_lasting(store, merged)
            before, now = shared.retired_here(store), _retired_among(store, present)
            shared.set_retired_here(store, now)
            if revived := before.keys() - now.keys():  # nobody looked for their matches or their lost code meanwhile
                checks.forget_verdicts(store, revived)
                verdicts.judge_again(store)

    if not merged.isdisjoint(unmerged) or _retired_among(store, present) != shared.retired_here(store):
        store.derive(apply)
    store.show_retired_here()


def _make_lasting(store: Store, names: set[str]) -> None:
    unmerged = shared.unmerged(store)
    if merged := [unmerged.pop(name) for name in names & unmerged.keys()]:
        from icn.store import log

        shared.set_unmerged(store, unmerged)
        log.retire_again(store, {memory_id for it in merged for memory_id in it.statuses})
        branches.forget(store, [memory_id for it in merged for memory_id in it.successors])


def _retired_among(store: Store, present: set[str]) -> dict[str, str]:
    """The statuses that hold with these files. A memory that was both shared and retired on a branch stays retired."""
    retired = [
        pair
        for name, it in shared.unmerged(store).items()
        if name in present or present.isdisjoint(shared.files_about(store, it.statuses))
        for pair in it.statuses.items()
    ]
    return dict(sorted(retired))
