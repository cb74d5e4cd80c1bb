"""What one call works on: a checkout, its repository's store and its own code index."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from icn.code.index.code_index import CodeIndex
from icn.repo.checkout import Checkout
from icn.store.connection import Store

if TYPE_CHECKING:
    from icn.trust.files import Files


@dataclass
class Workspace:
    checkout: Checkout
    store: Store
    index: CodeIndex
    vouching_files: Files | None = None  # what `trust.vouching` has read in this call

    # The rest stays only until every caller is converted.
    def __post_init__(self) -> None:
        if not isinstance(self.store, Store):
            connection, self.store = self.store, Store.__new__(Store)
            vars(self.store).update(repo_id=self.checkout.repo_id, checkout_id=self.checkout.id, connection=connection)

    @property
    def db(self) -> Any:
        return self.store

    def __getattr__(self, name: str) -> Any:
        return getattr(self.store, name)
