"""The one way to open a workspace, for tools and hooks: take in what a pull brought, refresh, judge the anchors.

It is here because team sync comes first. Nothing that opens a workspace can answer from yesterday's code.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial

from icn.code.index.code_index import CodeIndex
from icn.errors import IcnError
from icn.exchange import team
from icn.exchange.harvest.following import follow_rule_files
from icn.languages import ChosenSuffixes
from icn.repo import caches
from icn.repo.checkout import Checkout
from icn.repo.identity import resolve_checkout
from icn.repo.settings import FILE_NAME
from icn.store import dependencies, vouchings
from icn.store.connection import Store
from icn.trust.branches import judge_arrivals
from icn.trust.refresh import refresh
from icn.workspace import Workspace


@contextmanager
def open_workspace(
    where: Checkout | str,
    refresh_index: Callable[[CodeIndex], None] | None = None,
    notes: list[str] | None = None,
    *,
    check: bool = False,
    leave_no_trace: bool = False,
) -> Iterator[Workspace]:
    """Without `refresh_index`, the index is left exactly as it is: a hook would exit in the middle of indexing.

    What team sync has to say is added to `notes`. With `check`, the whole store is first read for damage. With
    `leave_no_trace`, what is found in the working tree goes to a copy of the store.
    """
    checkout = where if isinstance(where, Checkout) else resolve_checkout(where)
    siblings = partial(caches.sibling_index_folders, checkout)
    index = CodeIndex(checkout.root, checkout.index_folder, checkout.settings.exclude, siblings)
    suffixes = ChosenSuffixes.checked(checkout.settings.languages, str(checkout.root / FILE_NAME))
    with suffixes, closing(index), closing(Store(checkout.repo_id, checkout.id)) as store:
        if check:
            store.check()
        ws = Workspace(checkout, store, index)
        if checkout.reachable:
            synced = team.sync(ws)
            if notes is not None:
                notes += synced
            if leave_no_trace:
                store.leave_file(IcnError("This command only reads."))
            if refresh_index:
                refresh_index(index)
                if index.exists:  # only now, since it may have started from an abandoned one
                    caches.remove_abandoned(checkout)
            refresh(ws)
            if dependencies.noted_up_to(store) != vouchings.latest_seq(store) and index.ready:
                from icn.trust.dependencies import catch_up  # late: it brings the whole extractor

                catch_up(ws)
            judge_arrivals(ws)
            follow_rule_files(ws)
        yield ws
