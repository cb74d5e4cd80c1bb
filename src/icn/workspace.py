"""What one call works on: a checkout, its repository's store and its own code index."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from icn.code.index.code_index import CodeIndex
from icn.repo.checkout import Checkout
from icn.store.connection import Store


@dataclass(frozen=True, eq=False)
class Workspace:
    checkout: Checkout
    store: Store
    index: CodeIndex

    # The rest stays only until every caller is converted.
    @property
    def db(self) -> Any:
        return self.store

    def __getattr__(self, name: str) -> Any:
        return getattr(self.store, name)
