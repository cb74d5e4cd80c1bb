"""What one call works on: a checkout, its repository's store and its own code index."""

from __future__ import annotations

from dataclasses import dataclass

from icn.code.index.code_index import CodeIndex
from icn.repo.checkout import Checkout
from icn.store.connection import Store


@dataclass(frozen=True, eq=False)
class Workspace:
    checkout: Checkout
    store: Store
    index: CodeIndex
