"""Keep the catalog's copy of a repository's contracts current, or the other side would rely on one that was retired."""

from __future__ import annotations

from icn.repo.catalog import Catalog
from icn.store import links
from icn.workspace import Workspace


def publish_contracts(ws: Workspace, *, after_erasing: bool = False) -> None:
    """Copy the live cross-repository contracts into the catalog, where the other side can find them."""
    if (contracts := links.contracts(ws.store)) or after_erasing:
        with Catalog() as catalog:
            catalog.set_contracts(ws.checkout.repo_id, {it[:4] for it in contracts if it.is_live})
