"""What a reference means, for every tool that takes one.

The code graph knows symbols, files and lines, and a kind of anchor may read more. Asking only the graph would let
`record` anchor to a reference that `why` cannot find.
"""

from __future__ import annotations

from icn.anchors.kinds import all_kinds
from icn.anchors.regions import SourceFile
from icn.code.index import graph
from icn.code.index.code_index import CodeIndex
from icn.code.model import Target, Unresolved
from icn.code.references import MOST_CANDIDATES, resolve_reference
from icn.worktree.source import read_source


def find_target(index: CodeIndex, reference: str) -> Target | Unresolved:
    found = resolve_reference(index, reference)
    if isinstance(found, Target) or found.is_ambiguous:
        return found
    head, separator, name = reference.strip().strip("`").partition("::")
    if separator:
        paths = [file.path] if isinstance(file := resolve_reference(index, head), Target) else []
    else:  # it may name something inside a symbol
        name, paths = head, sorted({symbol.path for symbol in graph.find(index, head.partition(".")[0])})
    files = [SourceFile(path, read_source(index.root, path) or b"") for path in paths]
    targets = [it for file in files for kind in all_kinds().values() if (it := kind.read_reference(file, name))]
    if len(targets) > 1:
        choices = tuple(f"{target.path}::{name}" for target in targets[:MOST_CANDIDATES])
        return Unresolved(reference, f"is ambiguous: it has {len(targets)} matches", choices)
    return targets[0] if targets else found
