"""The kinds of anchor. Each file of this folder holds one, as `KIND`, and nothing else lists them.

Code elsewhere asks the kind and never tests its name, so a new kind cannot be forgotten in some corner. The stored
and JSON key for that name is `scope`. Hooks import this folder, so a kind imports its machinery only when it runs.
"""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence
    from typing import Protocol

    from icn.anchors.changes import FileChange, Worktree
    from icn.anchors.model import CodeSnapshot
    from icn.anchors.regions import Region, SourceFile
    from icn.anchors.statuses import AnchorStatus
    from icn.anchors.symbol_diff import Difference, SymbolDiff
    from icn.anchors.verdicts import Verdict
    from icn.code.model import Target, Unresolved

    class Located(Protocol):
        """A placement or a snapshot."""

        @property
        def path(self) -> str: ...
        @property
        def symbol(self) -> str: ...
        @property
        def line(self) -> int: ...
        @property
        def end_line(self) -> int: ...


class AnchorKind:
    """The base of all kinds. By itself it stands for one that only a newer ICN knows: shown, and never trusted."""

    is_symbol = False  # it is on a symbol of the code graph
    is_whole_file = False
    is_named = True  # its path and name say which code it is; otherwise only its lines do

    def __init__(self, name: str) -> None:
        self.name = name

    def label(self, at: Located) -> str:
        """Its place in a line of a reply."""
        return f"{at.path}:{at.line} {at.symbol}".rstrip()

    def describe(self, at: Located) -> str:
        """What it is on, in a sentence."""
        return f"{at.path}::{at.symbol}" if at.symbol else at.path

    def covers(self, at: Located, first: int, last: int) -> bool:
        """Whether it is about any of these lines of its file."""
        return at.line <= last and at.end_line >= first

    def watched(self, at: Located, vouched: CodeSnapshot) -> tuple[str, str]:
        """The files whose change calls for a new verdict: where it is, and where it may come back to."""
        return at.path, vouched.path

    def read_reference(self, file: SourceFile, name: str) -> Target | Unresolved | None:
        """What `path::name` means to this kind. It is asked only about what the code graph has no symbol for."""
        return None

    def capture(self, file: SourceFile, target: Target) -> Region:
        """The region that a target of this kind names."""
        from icn.errors import IcnError

        region = self.region_at(file, target.symbol.name if target.symbol else "", target.line)
        if region is None:
            raise IcnError(f"{target.path} changed while it was being read. Try again.")
        return region

    def region_at(self, file: SourceFile, name: str, line: int) -> Region | None:
        """Of those with this name, the one that starts nearest the line."""
        return min(self.regions_named(file, name), key=lambda region: abs(region.lines[0] - line), default=None)

    def regions_in(self, file: SourceFile) -> Sequence[Region]:
        """All that a reference of this kind could name in the file."""
        return file.symbols if self.is_symbol else ()

    def regions_named(self, file: SourceFile, name: str) -> Sequence[Region]:
        return file.known_as(name)

    def counterpart(self, region: Region, other: SourceFile) -> Region | None:
        """The region of the same name in another version of its file. Namesakes are told apart."""
        from icn.anchors.symbol_diff import counterpart

        return counterpart(region, other)

    def may_be_hidden(self, file: SourceFile) -> bool:
        """Whether a syntax error may keep its regions from being found."""
        return file.has_errors

    def changed_parts(self, before: SourceFile, after: SourceFile) -> Sequence[Difference]:
        """What differs between two versions of a file, and is no symbol."""
        return ()

    def twins(self, snapshot: CodeSnapshot, changes: Iterable[FileChange], tree: Worktree) -> tuple[str, ...]:
        """References to whatever in these files could one day be taken for it."""
        return ()

    def locate(self, snapshots: Sequence[CodeSnapshot], seen: CodeSnapshot | None, tree: Worktree) -> Verdict:
        """Its steps of the cascade; see `cascade.judge`."""
        from icn.anchors import verdicts

        return verdicts.too_new()

    def may_be_in(
        self, last: CodeSnapshot, snapshots: Sequence[CodeSnapshot], paths: Iterable[str], tree: Worktree
    ) -> bool:
        """Whether an edit of these files calls for a new search for an orphan."""
        from icn.anchors.relocation import Relocation

        return any(map(Relocation(last, snapshots, tree).may_be_in, filter(None, map(tree.file, paths))))

    def is_reached(
        self, at: Located, status: AnchorStatus, vouched: Callable[[], CodeSnapshot], diff: SymbolDiff
    ) -> bool:
        """Whether a change reached its code. `vouched` costs a query."""
        return at.path in diff.by_path


_KINDS: dict[str, AnchorKind] = {}


def all_kinds() -> dict[str, AnchorKind]:
    if not _KINDS:
        files = sorted(name for folder in __path__ for name in os.listdir(folder))
        names = (name[:-3] for name in files if name.endswith(".py") and name[0].isalpha())
        kinds = [__import__(f"{__name__}.{name}", fromlist=["KIND"]).KIND for name in names]
        _KINDS.update({kind.name: kind for kind in kinds})
    return _KINDS


def kind_of(name: str) -> AnchorKind:
    return all_kinds().get(name) or AnchorKind(name)
