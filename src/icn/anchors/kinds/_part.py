"""What the anchors on keys, entries and sections share. `anchors/parts/` does the work."""

from __future__ import annotations

from icn.anchors.kinds import AnchorKind

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence

    from icn.anchors.changes import FileChange, Worktree
    from icn.anchors.kinds import Located
    from icn.anchors.model import CodeSnapshot
    from icn.anchors.parts.outline import Outline
    from icn.anchors.regions import Region, SourceFile
    from icn.anchors.statuses import AnchorStatus
    from icn.anchors.symbol_diff import Difference, SymbolDiff
    from icn.anchors.verdicts import Verdict
    from icn.code.model import Target, Unresolved


class PartKind(AnchorKind):
    @property
    def outline(self) -> type[Outline]:
        raise NotImplementedError

    def read_reference(self, file: SourceFile, name: str) -> Target | Unresolved | None:
        from icn.anchors.parts.references import resolve

        return resolve(self.outline.of(file), self.name, name) if self.outline.reads(file.path) else None

    def capture(self, file: SourceFile, target: Target) -> Region:
        from icn.anchors.parts.outline import Part
        from icn.errors import IcnError

        part = super().capture(file, target)
        if isinstance(part, Part) and part.is_partly_read:
            lines = f"{file.path}:{part.lines[0]}-{part.lines[1]}"
            raise IcnError(f"{part.place} holds a template, in which an edit would not be seen. Give {lines} instead.")
        return part

    def regions_in(self, file: SourceFile) -> Sequence[Region]:
        return self.outline.of(file).parts

    def regions_named(self, file: SourceFile, name: str) -> Sequence[Region]:
        return self.outline.of(file).named(name)

    def counterpart(self, region: Region, other: SourceFile) -> Region | None:
        from icn.anchors.parts.locating import pick

        return pick(region.snapshot(), self.outline.of(other))

    def may_be_hidden(self, file: SourceFile) -> bool:
        return file.has_errors or bool(self.outline.of(file).error)

    def changed_parts(self, before: SourceFile, after: SourceFile) -> Sequence[Difference]:
        from icn.anchors.parts.changed import changed_parts

        return () if after.parsed else changed_parts(self.outline.of(before), self.outline.of(after))

    def twins(self, snapshot: CodeSnapshot, changes: Iterable[FileChange], tree: Worktree) -> tuple[str, ...]:
        from icn.anchors.parts import locating

        return locating.twins(self.outline, snapshot, changes)

    def locate(self, snapshots: Sequence[CodeSnapshot], seen: CodeSnapshot | None, tree: Worktree) -> Verdict:
        from icn.anchors.parts import locating

        return locating.locate(self.outline, snapshots, seen, tree)

    def may_be_in(
        self, last: CodeSnapshot, snapshots: Sequence[CodeSnapshot], paths: Iterable[str], tree: Worktree
    ) -> bool:
        files = filter(None, map(tree.file, filter(self.outline.reads, paths)))
        return any(file.has_text(last.place.short_name) for file in files)

    def is_reached(
        self, at: Located, status: AnchorStatus, vouched: Callable[[], CodeSnapshot], diff: SymbolDiff
    ) -> bool:
        if (change := diff.by_path.get(at.path)) is None:
            return False
        before, after = (self.regions_named(file, at.symbol) if file else () for file in (change.before, change.after))
        return len(before) != len(after) or any(now.differs_from(was) for was, now in zip(before, after, strict=True))
