"""An anchor on a function, a class or another symbol of the code graph. It is found by its dotted name."""

from __future__ import annotations

from icn.anchors.kinds import AnchorKind

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence

    from icn.anchors.changes import FileChange, Worktree
    from icn.anchors.kinds import Located
    from icn.anchors.model import CodeSnapshot
    from icn.anchors.statuses import AnchorStatus
    from icn.anchors.symbol_diff import SymbolDiff
    from icn.anchors.verdicts import Verdict


class SymbolKind(AnchorKind):
    is_symbol = True

    def twins(self, snapshot: CodeSnapshot, changes: Iterable[FileChange], tree: Worktree) -> tuple[str, ...]:
        from icn.anchors.relocation import Relocation

        return Relocation(snapshot, [snapshot], tree).twins(list(changes))

    def locate(self, snapshots: Sequence[CodeSnapshot], seen: CodeSnapshot | None, tree: Worktree) -> Verdict:
        from icn.anchors import named

        return named.locate(snapshots, seen, tree)

    def is_reached(
        self, at: Located, status: AnchorStatus, vouched: Callable[[], CodeSnapshot], diff: SymbolDiff
    ) -> bool:
        was_here = diff.removes_place(at.path, at.symbol)
        if status == "ORPHANED":
            # A fresh clone knows only where it was vouched for, and it may have moved before the change.
            return was_here or (bool(diff.gone) and diff.removes_code(vouched()))
        overlaps = (self.covers(at, *lines) for lines in diff.lines_at(at.path, at.symbol))
        # A syntax error hides it without orphaning it.
        return any(overlaps) or (status != "ACTIVE" and (was_here or diff.changes_context(at.path, at.symbol)))


KIND = SymbolKind("symbol")
