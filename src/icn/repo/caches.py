"""The caches of a repository's other checkouts: a new index starts from one, and those of gone checkouts are removed.

Agents make a worktree for each task, and each would otherwise leave an index behind for good.
"""

from __future__ import annotations

from pathlib import Path

from icn.repo.catalog import Catalog
from icn.repo.checkout import Checkout


def sibling_index_folders(checkout: Checkout) -> list[Path]:
    return [cache / checkout.index_folder.relative_to(checkout.cache) for cache in _other_caches(checkout)]


def remove_abandoned(checkout: Checkout) -> None:
    """For a checkout that is present, so a repository keeps its last index. One on a drive that is away stays too."""
    if caches := _other_caches(checkout):  # listed first: a checkout is in the catalog before it has a cache
        with Catalog() as catalog:
            in_use = {it.id for it in catalog.checkouts(checkout.repo_id) if it.state != "MISSING"}
        for cache in caches:
            if cache.name not in in_use:
                from shutil import rmtree

                rmtree(cache, ignore_errors=True)


def _other_caches(checkout: Checkout) -> list[Path]:
    try:
        return [cache for cache in checkout.cache.parent.iterdir() if cache.name != checkout.id]
    except OSError:
        return []
