"""An anchor on a run of lines. It has no name, so it is found by its text."""

from __future__ import annotations

from icn.anchors.kinds import AnchorKind

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence

    from icn.anchors.changes import FileChange, Worktree
    from icn.anchors.kinds import Located
    from icn.anchors.model import CodeSnapshot
    from icn.anchors.regions import Region, SourceFile
    from icn.anchors.statuses import AnchorStatus
    from icn.anchors.symbol_diff import SymbolDiff
    from icn.anchors.verdicts import Verdict
    from icn.code.model import Target


class SpanKind(AnchorKind):
    is_named = False

    def label(self, at: Located) -> str:
        return f"{at.path}:{at.line}-{at.end_line}"

    def describe(self, at: Located) -> str:
        return f"lines in {at.path}"

    def capture(self, file: SourceFile, target: Target) -> Region:
        from icn.anchors.spans import Span
        from icn.errors import IcnError

        span, lines = Span(file, target.line, target.end_line), f"{target.line}-{target.end_line} of {target.path}"
        if not span.text.strip():
            raise IcnError(f"Lines {lines} are blank.")
        if span.is_lost_among_copies:
            raise IcnError(f"Lines {lines} have too many copies above them to be told apart. Give more lines.")
        return span

    def twins(self, snapshot: CodeSnapshot, changes: Iterable[FileChange], tree: Worktree) -> tuple[str, ...]:
        from icn.anchors.spans import holds

        others = (change.after for change in changes if change.after and change.path != snapshot.path)
        return tuple(file.path for file in others if holds(snapshot, file))

    def locate(self, snapshots: Sequence[CodeSnapshot], seen: CodeSnapshot | None, tree: Worktree) -> Verdict:
        from icn.anchors import spans

        return spans.locate(snapshots, seen, tree)

    def is_reached(
        self, at: Located, status: AnchorStatus, vouched: Callable[[], CodeSnapshot], diff: SymbolDiff
    ) -> bool:
        if (change := diff.by_path.get(at.path)) is None:
            return False
        before = _bare(change.before.whole.text if change.before else "")
        if status != "ACTIVE" and _bare(vouched().source) in before:
            return True
        lines = (change.after.whole.text if change.after else "").split("\n")[at.line - 1 : at.end_line]
        return status != "ORPHANED" and _bare("\n".join(lines)) not in before


def _bare(text: str) -> str:
    """So that one text is in another only as whole lines, however they are indented."""
    return "".join(f"\n{line.strip()}" for line in text.split("\n") if line.strip()) + "\n"


KIND = SpanKind("span")
