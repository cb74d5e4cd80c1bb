"""What one call works on: a checkout, its repository's store and its own code index."""

from __future__ import annotations

import sqlite3
from dataclasses import dataclass

from icn.code.index import CodeIndex
from icn.repo.checkout import Checkout


@dataclass
class Workspace:
    checkout: Checkout
    db: sqlite3.Connection  # repo.db
    index: CodeIndex
