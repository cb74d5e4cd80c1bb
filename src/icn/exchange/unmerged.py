"""A teammate's retirement of a memory, met off the trunk, holds only where its file is until a trunk has that.

Otherwise a look at a pull request would retire rules on every branch, and for good, though it is never merged.
"""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

from icn.store import branches, meta, shared
from icn.store.connection import Store
from icn.trust.branches import TRUNKS
from icn.workspace import Workspace

if TYPE_CHECKING:
    from icn.store.events import Event

_KEY = "unmerged_retirements"  # in `meta`, by file name: its event, the memories retired, and whether it holds now
_WAIT_FOR_WRITER_S = 1.0

_Noted = dict[str, tuple[str, list[str], bool]]


def note(ws: Workspace, name: str, event: Event) -> None:
    """For a file whose event was news. Call it in the transaction that takes it in."""
    store, checkout = ws.store, ws.checkout
    if not (event.retirements and checkout.is_git) or checkout.branch in TRUNKS:
        return
    _save(store, {**_noted(store), name: (event.id, [it.memory_id for it in event.retirements], True)})
    if checkout.branch and checkout.head:
        successors = (it.memory_id for it in event.memories)
        branches.note(store, successors, branches.Work(checkout.branch, checkout.head, "{}"))


def follow_checkout(ws: Workspace, file_names: Callable[[], set[str]]) -> None:
    """Costs one query while there are none."""
    store = ws.store
    if not (noted := _noted(store)):
        return
    present, is_trunk = file_names(), ws.checkout.branch in TRUNKS

    def holds(name: str, memory_ids: list[str]) -> bool:
        """A memory that was both shared and retired on that branch stays retired."""
        return name in present or present.isdisjoint(shared.files_about(store, memory_ids))

    def as_here(before: _Noted) -> _Noted:
        pending = ((name, *entry) for name, entry in before.items() if not (is_trunk and name in present))
        return {name: (event_id, ids, holds(name, ids)) for name, event_id, ids, _ in pending}

    def apply() -> None:
        from icn.store import log

        before = _noted(store)
        after = as_here(before)
        turned = {id_ for name, (_, ids, held) in before.items() if held != holds(name, ids) for id_ in ids}
        log.retire_again(store, turned, without={event_id for event_id, _, held in after.values() if not held})
        _save(store, after)

    if as_here(noted) != noted:
        store.write_if_free(apply, wait_s=_WAIT_FOR_WRITER_S)


def _noted(store: Store) -> _Noted:
    return {name: tuple(entry) for name, entry in json.loads(meta.get(store, _KEY) or "{}").items()}


def _save(store: Store, noted: Mapping[str, object]) -> None:
    meta.put(store, _KEY, json.dumps(noted) if noted else None)
