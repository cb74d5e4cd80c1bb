"""What one call works on: a checkout, its repository's store and its own code index."""

from __future__ import annotations

from collections.abc import Callable

from icn.code.index.code_index import CodeIndex
from icn.records import dataclass
from icn.repo.checkout import Checkout
from icn.store.connection import Store


@dataclass(frozen=True, eq=False)
class Workspace:
    checkout: Checkout
    store: Store
    index: CodeIndex
    reader_loads: Callable[[str], bool] = lambda path: False  # whether the caller's client reads a rule file by itself
