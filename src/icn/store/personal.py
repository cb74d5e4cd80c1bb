"""The personal store: the memories with the scope `user`, which every repository shows.

It is a `repo.db` of its own, so nothing that shares or exports a repository can reach it.
"""

from __future__ import annotations

import os

from icn.repo import folders
from icn.store.connection import Store


def exists() -> bool:
    return os.path.exists(folders.store_path(folders.PERSONAL))


def open_store() -> Store:
    """Makes it if need be."""
    os.makedirs(folders.store_folder(folders.PERSONAL), mode=0o700, exist_ok=True)
    return Store(folders.PERSONAL)
