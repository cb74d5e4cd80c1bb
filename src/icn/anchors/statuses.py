"""The statuses that an anchor can have. Hooks import this, so it imports nothing."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    AnchorStatus = Literal["ACTIVE", "NEEDS_REVIEW", "DRIFTED", "ORPHANED"]
else:
    AnchorStatus = str

BEST_TO_WORST: tuple[AnchorStatus, ...] = ("ACTIVE", "NEEDS_REVIEW", "DRIFTED", "ORPHANED")
