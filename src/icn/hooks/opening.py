"""Open a whole workspace for a hook, as a tool call would, except that the code index is left exactly as it is.

Indexing would keep the agent waiting, and would be cut off when the hook exits.
"""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from icn.code.index.code_index import CodeIndex
from icn.exchange import team
from icn.repo.identity import resolve_checkout
from icn.store.schema import open_store
from icn.trust.refresh import refresh
from icn.workspace import Workspace


@contextmanager
def open_workspace(folder: str) -> Iterator[Workspace]:
    checkout = resolve_checkout(folder)
    index = CodeIndex(checkout.root, checkout.cache, checkout.settings.exclude)
    with closing(index), closing(open_store(checkout.repo_id)) as db:
        ws = Workspace(checkout, db, index)
        team.sync(ws)
        refresh(ws)
        yield ws
