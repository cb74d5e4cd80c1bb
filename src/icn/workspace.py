"""What one call works on: a checkout, its repository's store and its own code index."""

from __future__ import annotations

import sqlite3
from dataclasses import dataclass
from typing import TYPE_CHECKING

from icn.code.index.code_index import CodeIndex
from icn.repo.checkout import Checkout

if TYPE_CHECKING:
    from icn.trust.files import Files


@dataclass
class Workspace:
    checkout: Checkout
    db: sqlite3.Connection  # repo.db
    index: CodeIndex
    vouching_files: Files | None = None  # what `trust.vouching` has read in this call
