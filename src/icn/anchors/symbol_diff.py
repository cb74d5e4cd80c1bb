"""Which regions were changed, added, removed, moved or renamed between two trees.

It compares fingerprints, so a reformatted file is not a hundred changed functions. Where code went is for the
cascade to say, so that a report of a change never disagrees with the anchors on the same code.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from icn.anchors import named
from icn.anchors.changes import FileChange, TreeChanges, Worktree, pair_namesakes
from icn.anchors.matching import match_elsewhere
from icn.anchors.model import CodeSnapshot, Place
from icn.anchors.regions import Region, SourceFile
from icn.anchors.verdicts import Verdict
from icn.languages.record import FIELD


@dataclass(frozen=True, slots=True)
class Difference:
    what: Literal["changed", "added", "removed", "moved", "renamed"]
    region: Region  # as it is now, unless it was removed
    formerly: Region | None = None  # for one that was moved or renamed
    is_own: bool = True  # false for a class or a file that differs only by what is inside it
    likeness: float = 1.0  # below 1 when it was changed as it moved, so that the link is a judgement


class SymbolDiff:
    """Of the files in `unparsed`, it tells only that they differ."""

    def __init__(self, changes: Iterable[FileChange], unparsed: Collection[str] = ()) -> None:
        self.files = list(changes)
        self.by_path = {change.path: change for change in self.files}
        self._tree = TreeChanges(self.by_path)
        self._unparsed = unparsed

    @cached_property
    def regions(self) -> list[Difference]:
        found = [
            it
            for path, change in self.by_path.items()
            for it in _compare(change)
            if path not in self._unparsed or not it.region.place.symbol
        ]
        symbols = [it for it in found if it.region.place.symbol]
        removed, added = ([it.region for it in symbols if it.what == what] for what in ("removed", "added"))
        moves = {move.region: move for move in self._moves(removed, added)} if removed and added else {}
        origins = {move.formerly for move in moves.values()}
        return [moves.get(it.region, it) for it in found if it.region not in origins]

    @property
    def touched(self) -> list[Difference]:
        """The symbols that differ by more than what is inside them."""
        return [it for it in self.regions if it.is_own and it.region.place.symbol]

    @cached_property
    def gone(self) -> list[Region]:
        """What is no longer at its place."""
        return [it.formerly or it.region for it in self.regions if it.formerly or it.what == "removed"]

    def lines_at(self, path: str, symbol: str) -> list[tuple[int, int]]:
        """Of the regions at this place that differ."""
        return self._lines.get(Place(path, symbol), [])

    def changes_context(self, path: str, symbol: str) -> bool:
        """Whether the code at this place differs by what is around it. Asking this of every symbol would be dear."""
        change = self.by_path.get(path)
        if not (change and change.after) or path in self._unparsed:
            return False
        regions = (region for region in change.after.by_name.get(symbol, ()) if region in change.earlier)
        return any(region.differs_from(change.earlier[region]) for region in regions)

    def removes_place(self, path: str, symbol: str) -> bool:
        return Place(path, symbol) in self._gone_places

    def removes_code(self, snapshot: CodeSnapshot) -> bool:
        """Whether the snapshot's code is among what is gone, at whichever place."""
        alike = (region for region in self.gone if (region.scope, region.kind) == (snapshot.scope, snapshot.kind))
        return any(match_elsewhere(snapshot, region, self._tree) for region in alike)

    @cached_property
    def _lines(self) -> dict[Place, list[tuple[int, int]]]:
        lines = defaultdict(list)
        for it in self.regions:
            if it.what != "removed":
                lines[it.region.place].append(it.region.lines)
        return lines

    @cached_property
    def _gone_places(self) -> set[Place]:
        return {region.place for region in self.gone}

    def _moves(self, removed: list[Region], added: list[Region]) -> Iterator[Difference]:
        """Only of code that is still the same. A search is dear, so it is made only where there is a choice."""
        by_shape = defaultdict(list)
        for region in added:
            by_shape[_shape(region)].append(region)
        equals = {}
        for old in removed:
            if alike := by_shape.get(_shape(old)):
                snapshot = old.snapshot()
                equals[old] = [new for new in alike if match_elsewhere(snapshot, new, self._tree)]
        claims = Counter(new for some in equals.values() for new in some)
        taken = set()
        for old, some in equals.items():
            if len(some) == 1 == claims[some[0]] and some[0].place.short_name == old.place.short_name:
                yield _move(old, some[0])
            elif some and (move := follow(old, self._tree)) and move.region in some and move.region not in taken:
                taken.add(move.region)
                yield move


def follow(region: Region, tree: Worktree, locate: Callable[..., Verdict] = named.locate) -> Difference | None:
    """Where a region went that is gone from its place, as an anchor on it would say."""
    verdict = locate([region.snapshot()], None, tree)
    if verdict.region is None or verdict.region.place == region.place:
        return None
    return _move(region, verdict.region, 1.0 if verdict.status == "ACTIVE" else verdict.confidence)


def counterpart(region: Region, other: SourceFile) -> Region | None:
    """The region of the same name in another version of its file. Overloads are told apart."""
    name = region.place.symbol
    pairs = pair_namesakes(region.file.by_name[name], other.by_name.get(name, []))
    return next((theirs for ours, theirs in pairs if ours is region), None)


def touched_in(file: SourceFile, other: SourceFile) -> list[Region]:
    """The innermost symbols of `file` whose code differs in `other`; for one that only `other` has, the one around it.

    A lesson on the class around a changed method would be shown for every edit, and go stale with the first.
    """
    differences = _compare(FileChange(file.path, other, file))
    found = [it.region for it in differences if it.what != "removed" and it.region.place.symbol]
    found = [region for region in found if region.kind != FIELD]  # nobody said that the lesson is about one field
    outer = {region.place.owner for region in found}
    return sorted((region for region in found if region.place.symbol not in outer), key=lambda region: region.lines)


def _move(old: Region, new: Region, likeness: float = 1.0) -> Difference:
    keeps_name = old.place.short_name == new.place.short_name
    return Difference("moved" if keeps_name else "renamed", new, old, likeness=likeness)


def _shape(region: Region) -> tuple[str, str]:
    """What regions must share to match."""
    return region.fingerprint.skeleton, region.place.short_name if region.fingerprint.is_trivial else ""


def _compare(change: FileChange) -> Iterator[Difference]:
    holders = {name for region in (*change.added, *change.removed) for name in (region.place.owner, "")}
    changed = []
    # Innermost first: what holds a change has changed, and a class or a file is dear to fingerprint.
    for region, earlier in sorted(change.rewritten, key=lambda pair: -len(pair[0].place.symbol)):
        name = region.place.symbol
        if name in holders:
            changed.append(Difference("changed", region, is_own=_own_text(region) != _own_text(earlier)))
        elif region.differs_from(earlier):
            changed.append(Difference("changed", region))
        else:
            continue
        holders.update((region.place.owner, ""))
    yield from sorted(changed, key=lambda it: it.region.lines)
    yield from (Difference("added", region) for region in change.added)
    yield from (Difference("removed", region) for region in change.removed)


def _own_text(region: Region) -> list[str]:
    """Its words, without those of the symbols inside it."""
    inside = [it.lines for it in region.file.symbols if it.place.owner == region.place.symbol]
    left_out = {line for first, last in inside for line in range(first, last + 1)}
    lines = enumerate(region.text.split("\n"), region.lines[0])
    return [word for number, line in lines if number not in left_out for word in line.split()]
