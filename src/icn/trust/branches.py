"""Whose floors apply after the checkout has changed its branch.

A new or renamed branch takes over the floors of the one it came from, or `git switch -c` would restore trust. A
branch that was there already has its own. Each detached commit stands alone, so a bisect leaves no trace.
"""

from __future__ import annotations

import sqlite3
from dataclasses import dataclass
from typing import TYPE_CHECKING

from icn.trust.marks import Mark

if TYPE_CHECKING:
    from icn.trust.files import Files

DETACHED = ":"  # before a commit; no branch's name has one


@dataclass(frozen=True, slots=True)
class Switch:
    donors: tuple[str, ...] = ()  # branches whose floors this one takes over
    ended: tuple[str, ...] = ()  # branches that have floors and are no more
    parted: bool = False  # this one lacks some of the commits of the last


def branch_key(branch: str, files: Files) -> str:
    return branch or (f"{DETACHED}{files.history.head}" if files.history.head else "")


def switch(db: sqlite3.Connection, checkout_id: str, mark: Mark, key: str, files: Files) -> Switch:
    if not mark.revision or key == mark.branch:
        return Switch()
    history, tips = files.history, files.history.tips()
    with_floors = [
        row[0] for row in db.execute("SELECT DISTINCT branch FROM floors WHERE checkout_id = ?", (checkout_id,))
    ]
    ended = [name for name in with_floors if name != key and name not in tips]

    def leads_here(name: str) -> bool:
        tip = tips.get(name) or mark.tips.get(name) or name.partition(DETACHED)[2]
        return not tip or history.contains(tip)  # with no tip, it was before the first commit

    is_bisecting = key.startswith(DETACHED) and mark.branch.startswith(DETACHED) and history.head_is_on_a_branch()
    is_new = key not in mark.tips and not is_bisecting
    sources = [name for name in with_floors if is_new and (name == mark.branch or name in ended)]
    return Switch(tuple(filter(leads_here, sources)), tuple(ended), not leads_here(mark.branch))
