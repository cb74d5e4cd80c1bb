"""What an anchor vouches for, and the verdicts that it can get.

A form is stored in events and travels to teammates, so its fields are a stored format: add, never change.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

AnchorStatus = Literal["ACTIVE", "NEEDS_REVIEW", "DRIFTED", "ORPHANED"]
BEST_TO_WORST: tuple[AnchorStatus, ...] = ("ACTIVE", "NEEDS_REVIEW", "DRIFTED", "ORPHANED")


@dataclass(frozen=True, slots=True)
class Form:
    """A piece of code as it was when someone vouched for a memory about it.

    An export carries no `source`, only fingerprints. Another tool's store carries neither, so nothing matches it.
    """

    scope: Literal["symbol", "span", "file"]
    path: str
    symbol: str = ""  # dotted name; empty for files and spans
    kind: str = ""
    line: int = 1
    end_line: int = 1
    source: str = ""  # redacted
    content: str = ""  # fingerprint of structure and names
    skeleton: str = ""  # fingerprint of structure alone
    version: str = ""  # of the fingerprints and the grammar
