"""Find the other side of a contract between repositories, whichever side recorded it.

The other repository may be unknown here, or gone. That is an answer, never a failure.
"""

from __future__ import annotations

import sqlite3
from contextlib import closing
from functools import cache

from icn.code.index.code_index import CodeIndex
from icn.code.model import Unresolved
from icn.errors import IcnError
from icn.languages import ChosenSuffixes
from icn.records import dataclass
from icn.repo.catalog import Catalog
from icn.repo.identity import checkout_of
from icn.store import links
from icn.trust.targets import find_target
from icn.workspace import Workspace


@dataclass(frozen=True, slots=True)
class Tie:
    """A live contract, as one repository sees it."""

    outgoing: bool  # recorded here; otherwise the other repository recorded it about this one
    memory_id: str  # in the store of the side that recorded it
    kind: str
    entity: str  # in the side that did not record it
    repo: str  # the other side's name
    repo_id: str  # empty when this machine does not know it


def ties(ws: Workspace) -> list[Tie]:
    own = [it for it in links.contracts(ws.store) if it.is_live]
    with Catalog() as catalog:
        named = cache(catalog.repositories_named)
        theirs = catalog.contracts_of_others(ws.checkout.repo_id)
        return [
            *(Tie(True, it.memory_id, it.kind, it.entity, it.repo, next(iter(named(it.repo)), "")) for it in own),
            *(Tie(False, *it[:5]) for it in theirs if ws.checkout.repo_id in named(it[5])),
        ]


def why_unverifiable(repo: str, entity: str) -> str:
    """Why the entity cannot be found in that repository's code just now; empty if it can."""
    with Catalog() as catalog:
        repo_ids = catalog.repositories_named(repo)
    if not repo_ids:
        return f"the repository {repo!r} has never been opened on this machine"
    try:
        checkout = checkout_of(repo_ids[0])
        if not checkout.reachable:
            return f"the repository {repo!r} is {checkout.state}"
        index = CodeIndex(checkout.root, checkout.index_folder, checkout.settings.exclude)
        with ChosenSuffixes.of(str(checkout.root)), closing(index):
            if entity and index.exists and not checkout.archived:
                index.refresh(0)
            found = find_target(index, entity) if entity else None
    except (IcnError, sqlite3.Error, OSError) as error:
        return f"the repository {repo!r} cannot be read: {error}"
    return f"in {repo!r}, {entity!r} {found.reason}" if isinstance(found, Unresolved) else ""
