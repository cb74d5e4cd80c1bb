"""One line of `icn doctor`: what was checked, what was found, and how to mend it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Finding:
    """ICN is ready when every finding is `ok`. A `warning` is ok, but its `fix` is still worth showing."""

    ok: bool
    label: str
    detail: str
    fix: str = ""
    warning: bool = False
