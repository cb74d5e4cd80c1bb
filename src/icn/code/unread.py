"""Name what the graph has not read and that may hold an answer.

It prevents "no caller" from being believed while the call stands in a generated file, a template or another clone.
A file whose words are known is named only if it has those that were asked for, so that the list is worth reading.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from icn.code.index import searching
from icn.code.index.code_index import CodeIndex
from icn.code.index.searching import Gap, Words
from icn.code.paths import is_aside, is_settings_path

NESTED_CLONE = "nested clone"
_LEAST_SHARE = 0.6  # of a question's importance, that a skipped file must hold


class Unread(NamedTuple):
    path: str
    reason: str


def unread_for_name(index: CodeIndex, name: str) -> list[Unread]:
    """Where a definition or a use of the name may stand unseen."""
    gaps, match = searching.gaps(index), searching.match_of(name)
    having = set(Words(index, by_file=True).rows(match)) if match and gaps else set()
    return _listed(index, gaps, (gap for gap in gaps if gap.file_id in having))


def unread_for_question(index: CodeIndex, importances: Mapping[str, float], found: Collection[str]) -> list[Unread]:
    """`importances` is by full-text match. What search can see takes its own chance: it counts if it was `found`."""
    gaps = searching.gaps(index)
    held: Counter[int] = Counter()
    if hidden := {gap.file_id for gap in gaps if not gap.is_searched}:
        for match, importance in importances.items():
            held.update(dict.fromkeys(hidden.intersection(Words(index, by_file=True).rows(match)), importance))
    least = _LEAST_SHARE * sum(importances.values())
    shown = (gap for gap in gaps if gap.is_searched and gap.path in found and not is_settings_path(gap.path))
    return _listed(index, gaps, [*(gap for gap in gaps if held[gap.file_id] > least), *shown])


def _listed(index: CodeIndex, gaps: list[Gap], likely: Iterable[Gap]) -> list[Unread]:
    """And last what was never opened, of which nothing can be ruled out."""
    by_promise = sorted(likely, key=lambda gap: (is_aside(gap.path), is_settings_path(gap.path), gap.path))
    unopened = [gap for gap in gaps if not gap.has_words]
    clones = [Unread(folder, NESTED_CLONE) for folder in index.nested_clones()]
    return [Unread(gap.path, gap.reason) for gap in (*by_promise, *unopened)] + clones
