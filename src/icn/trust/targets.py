"""What a reference means, for every tool that takes one.

The code graph knows symbols, files and lines, and a kind of anchor may read more. Asking only the graph would let
`record` anchor to a reference that `why` cannot find.
"""

from __future__ import annotations

import re
from dataclasses import replace

from icn.anchors.kinds import all_kinds
from icn.anchors.regions import SourceFile
from icn.code.index.code_index import CodeIndex
from icn.code.model import Target, Unresolved
from icn.code.near_misses import MOST_CANDIDATES
from icn.code.references import resolve_reference, symbols_named
from icn.worktree.source import read_source

_MOST_STEPS = 8  # of a name, among which its symbol is sought
_MOST_FILES = 50


def find_target(index: CodeIndex, reference: str) -> Target | Unresolved:
    found = resolve_reference(index, reference)
    if isinstance(found, Unresolved):
        if found.is_ambiguous:
            return found
    # The graph takes any subscript for the parameters of a test.
    elif not (_bare(reference).endswith("]") and found.symbol and found.symbol.kind != "test"):
        return found
    places = places_named(index, reference)
    answers = [it for path, name in places for it in read_in(path, read_source(index.root, path) or b"", name)]
    targets = [it for it in answers if isinstance(it, Target)]
    if len(targets) > 1:
        choices = tuple(it.symbol.reference if it.symbol else it.path for it in targets[:MOST_CANDIDATES])
        return Unresolved(reference, f"is ambiguous: it has {len(targets)} matches", choices)
    miss = next((replace(it, reference=reference) for it in answers if isinstance(it, Unresolved)), None)
    return targets[0] if targets else miss or found


def read_in(path: str, data: bytes, name: str) -> list[Target | Unresolved]:
    """What the kinds of anchor make of a name in this version of a file."""
    file = SourceFile(path, data)
    return [it for kind in all_kinds().values() if (it := kind.read_reference(file, name))]


def places_named(index: CodeIndex, reference: str) -> list[tuple[str, str]]:
    """The files to look in, each with the whole name there. With no path, it names something inside a symbol."""
    reference = _bare(reference)
    for mark in ("::", "#"):  # the second as in a link to a heading
        head, separator, name = reference.partition(mark)
        if separator and isinstance(file := resolve_reference(index, head), Target) and file.symbol is None:
            return [(file.path, name)]
    for step in reversed(list(re.finditer(r"[.\[]", reference))[:_MOST_STEPS]):
        if holders := step.start() and symbols_named(index, reference[: step.start()]):
            return sorted({(it.path, it.name + reference[step.start() :]) for it in holders})[:_MOST_FILES]
    return []


def _bare(reference: str) -> str:
    return reference.strip().strip("`")
