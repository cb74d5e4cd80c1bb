"""The memories that come with some files by their scopes, from a repository's store or from the personal one."""

from __future__ import annotations

from collections.abc import Iterable

from icn.store import memories, scopes
from icn.store.memories import Memory
from icn.workspace import Workspace


def scoped_on(holder: Workspace, paths: Iterable[str]) -> list[Memory]:
    return memories.load_live(holder.store, scopes.on_files(holder.store, str(holder.checkout.root), paths))
