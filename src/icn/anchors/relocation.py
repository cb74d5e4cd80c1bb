"""Find where a symbol or a file went, once it is gone from its place.

It looks only at code that is new, leaves a candidate to any other vanished symbol with a better claim, and
chooses only a clear winner. Whether what it finds can be trusted is for `matching` to say.

- A *twin* looks like it, and was there already when it was vouched for. It is never a candidate.
- An *intact* candidate matches a snapshot, give or take a rename.
- An *heir* has its name, in what its class or file seems to have been renamed to.
- A *usurper* is an older symbol or file whose text has become more like the sought code than like its own past.
- A *rival* is other code that has gone too, and to which a candidate may belong.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from heapq import nlargest
from itertools import islice

from icn.anchors import similarity
from icn.anchors.changes import FileChange, Worktree
from icn.anchors.fingerprints import Fingerprint
from icn.anchors.matching import is_exported, match_elsewhere, owner_is_gone, pick, recompute
from icn.anchors.model import CodeSnapshot, Place
from icn.anchors.regions import Region, SourceFile
from icn.code.paths import is_aside
from icn.languages.record import CLASS_KINDS, FIELD, VALUE_KINDS
from icn.records import dataclass

_INTACT_BONUS = 0.1
_RIVAL_LEAD = 0.08  # less, and two symbols that were merged into one may both follow
_DISPLACING_LEAD = 0.15  # how much more like it than like its own past an existing symbol must have become
_REPLACED_BELOW = 0.5  # likeness; what its callers now call is then its replacement, not itself
_SHORTLIST = 30  # candidates of its name, and as many of other names, that are fingerprinted
_CONSIDERED = 4  # of the best, among which the winner is chosen
_RIVAL_WORDS = 0.4  # share of words, below which a rival of another name is not worth scoring
_FILES_ALWAYS_SEARCHED = 8  # for twins, though the list is full
_COPY_SHARE = 0.6  # of their lines, for one file to be a copy of another rather than a part split off
_SHORT_BODY = 12  # operands
_BACKUP = re.compile(r"(?i)(?:^|[/_. -])(?:backup|bak|orig|copy|old)(?: ?\d+)?(?:$|[/.])")


@dataclass(frozen=True, slots=True)
class _Weighed:
    region: Region
    score: float
    intact: bool


@dataclass(frozen=True, slots=True)
class _Rival:
    place: Place
    neighbours: tuple[str, ...]
    fingerprint: Fingerprint
    by_name_only: bool = False  # a twin whose code history cannot show


class Relocation:
    """For `last`, the latest that is known of the code, with `snapshots` as what was vouched for."""

    def __init__(self, last: CodeSnapshot, snapshots: Sequence[CodeSnapshot], tree: Worktree) -> None:
        self._last = last
        self._snapshots = snapshots
        self._tree = tree
        self._usurpers: list[Region] = []  # found by `_ranked`

    def home(self) -> Region | None:
        """Where it is now. None if nothing is alike enough, or there is no clear winner."""
        successor = self._tree.successor(self._last)
        for snapshot in (self._last, *self._snapshots):
            if successor and snapshot.path == self._last.path and (heir := pick(snapshot, successor, self._tree)):
                return heir
        best = self._ranked[0] if self._ranked else None
        if not (best and (best.intact or best.score >= similarity.BAR or self._is_heir(best.region))):
            return self._only_namesake()
        close = [
            other
            for other in self._ranked[1:]
            if other.intact == best.intact
            and other.region.place != best.region.place
            and best.score - other.score < similarity.CLEAR_LEAD
        ]
        if not close:
            return best.region
        traced = [c.region for c in (best, *close) if self._tree.history_traces(c.region, self._last.path, needed=True)]
        if len(traced) == 1:
            return traced[0]
        return best.region if best.intact and best.score - close[0].score > similarity.CLEAR_LEAD / 10 else None

    def original_of(self, region: Region) -> Region:
        """Where code was copied and then edited, the edited one is in use, and the copy only keeps the old code.

        Not so if the edited one alone has left the source proper, as for a test's data or an example.
        """
        rivals = [pick(self._last, file, self._tree) for file in self._files_like(region.file)]
        if self._last.symbol and region.place.short_name != self._last.place.short_name:
            namesakes = (it.region for it in self._ranked if it.region.place.symbol == self._last.symbol)
            rivals += (it for it in namesakes if self.likeness(it) >= similarity.BAR)
        if not (is_aside(self._last.path) or is_aside(region.place.path)):
            rivals = [rival for rival in rivals if rival and not is_aside(rival.place.path)]
        edited = next((rival for rival in rivals if rival and not self._is_intact(rival)), None)
        return edited if edited and self._is_intact(region) else region

    def is_impostor(self, region: Region) -> bool:
        """Whether equal code there may well be other code."""
        last = self._last
        if region.place.short_name != last.place.short_name and region in self._usurpers:
            return True  # the name was in use, and this may be that symbol's own new body
        if region.place.path != last.path and self._is_backup(region.file):
            return True
        if not (last.place.owner and region.place.owner) or last.place.owner == region.place.owner:
            return False
        is_related = not set(last.neighbours).isdisjoint(region.neighbours) or last.neighbours == region.neighbours
        is_short = len(region.fingerprint.tokens.operands) <= _SHORT_BODY
        is_exact = any(match_elsewhere(it, region, self._tree) == "same" for it in self._snapshots)
        return is_short and not is_related and (not is_exact or self._are_strangers(region))

    def _are_strangers(self, region: Region) -> bool:
        """Its class lives on, and neither that nor the region's class names the other."""
        file, owners = self._tree.file(self._last.path), (self._last.place.owner, region.place.owner)
        old, new = (
            it.by_name.get(owner) if it else None for it, owner in zip((file, region.file), owners, strict=True)
        )
        old_name, new_name = (owner.rpartition(".")[2] for owner in owners)
        return bool(
            old and new and new_name not in old[0].fingerprint.leaves and old_name not in new[0].fingerprint.leaves
        )

    def _is_backup(self, file: SourceFile) -> bool:
        """By its name, or as an exact copy of the old file while that lives on without the symbol."""
        own = self._own_change
        if own and own.before and own.after and own.before.data == file.data and own.after in self._files_like(file):
            return len(file.symbols) > 1
        return bool(_BACKUP.search(file.path)) and not _BACKUP.search(self._last.path) and self._is_old_file(file)

    def _is_old_file(self, file: SourceFile) -> bool:
        own = self._own_change
        return bool(own and own.before and similarity.shared(own.before.line_set, file.line_set) >= _COPY_SHARE)

    def _files_like(self, file: SourceFile) -> list[SourceFile]:
        """If it is a copy of the old file: the others that are new or at the old path, and have most of its lines."""
        if file.path == self._last.path or not self._is_old_file(file):
            return []
        changes = self._tree.changes(self._last).files.values()
        others = (it.after for it in changes if it.after and (it.before is None or it.path == self._last.path))
        return [
            other
            for other in others
            if other.path != file.path
            if f"{other.path}::{self._last.symbol}".removesuffix("::") not in self._last.twins
            if similarity.shared(file.line_set, other.line_set) >= _COPY_SHARE
        ]

    def nearest(self) -> list[tuple[Region, float]]:
        near = (candidate.region for candidate in self._ranked if candidate.score >= similarity.WORTH_NAMING)
        return [(region, self.likeness(region)) for region in near]

    def likeness(self, region: Region) -> float:
        """Of the bodies; of the names and surroundings when no source was kept."""
        if self._fingerprint is None:
            return similarity.setting_bonus(self._last.place, self._last.neighbours, region)
        return similarity.body_likeness(self._fingerprint, region.fingerprint)

    def twins(self, changes: Collection[FileChange]) -> tuple[str, ...]:
        """Whatever could one day be taken for it."""

        def scores(regions: Iterable[Region]) -> Iterator[tuple[float, str]]:
            return ((self._score(region), str(region.place)) for region in regions if region.place != self._last.place)

        scored, close = set(scores(self._overwritten(changes))), set[str]()
        for searched, change in enumerate(sorted(changes, key=self._promise_of_twins, reverse=True)):
            is_optional = searched >= _FILES_ALWAYS_SEARCHED and not change.only
            if not (is_optional and len(close) >= similarity.MOST_TWINS):
                found = set(scores(self._added([change])))
                scored |= found
                close |= {place for score, place in found if score >= similarity.BAR}
        alike = sorted((entry for entry in scored if entry[0] >= similarity.WORTH_NAMING), reverse=True)
        return tuple(dict.fromkeys(place for _, place in alike))[: similarity.MOST_TWINS]

    def _promise_of_twins(self, change: FileChange) -> tuple[bool, int, int]:
        """By its raw bytes. Among more lookalikes than the list holds, those with its very lines must be on it."""
        if not (change.after and self._sieve.passes(change.after.utf8)):
            return change.path == self._last.path, 0, 0
        shared_lines = len(self._own_lines & change.after.line_set)
        return change.path == self._last.path, shared_lines, self._sieve.hits(change.after.utf8)

    def may_be_in(self, file: SourceFile) -> bool:
        """Whether an edit of this file calls for a new search."""
        if not (self._sieve.passes(file.utf8) or file.path.endswith(self._last.place.short_name)):
            return False
        if not self._last.symbol or (is_exported(self._last) and self._last.symbol in file.by_name):
            return True
        plausible = self._shortlist(filter(self._is_plausible, file.symbols))
        return any(
            self._is_heir(region) or self._weigh(region).score >= similarity.WORTH_NAMING for region in plausible
        )

    @cached_property
    def _sieve(self) -> similarity.Sieve:
        return similarity.Sieve(self._last.place.short_name, self._fingerprint)

    @cached_property
    def _fingerprint(self) -> Fingerprint | None:
        return recompute(self._last, self._last.path) if self._last.source else None

    @cached_property
    def _own_change(self) -> FileChange | None:
        return self._tree.changes(self._last).files.get(self._last.path)

    @cached_property
    def _changes(self) -> list[FileChange]:
        """The baseline may know it under a path that it has had, or under one from before it was vouched for."""
        last, own, changes = self._last, self._own_change, self._tree.changes(self._last)
        name = last.place.short_name
        is_newcomer = own is None or own.before is None
        earlier_paths = {snapshot.path for snapshot in self._snapshots} - {last.path}
        return changes.net(but=lambda old: old.path in earlier_paths or (is_newcomer and old.has_text(name)))

    @cached_property
    def _ranked(self) -> list[_Weighed]:
        self._usurpers = self._overwritten(self._changes)
        added = self._shortlist(region for region in self._added(self._changes) if not self._is_twin(region))
        added += [region for region in self._not_yet_renamed() if region not in added]
        regions = [*added, *(region for region in self._usurpers if not self._is_twin(region))]
        candidates = sorted(map(self._with_callers, map(self._weigh, regions)), key=lambda candidate: -candidate.score)
        heirs = self._unclaimed(candidate for candidate in candidates if self._is_heir(candidate.region))
        if heirs:  # its class or file lives on under another name; old code under a new name is then an extract
            name = self._last.place.short_name
            moved = self._unclaimed(c for c in candidates if c.intact and c.region.place.short_name == name)
            if self._last.place.owner and any(heir.region.place.owner == self._last.place.owner for heir in heirs):
                moved = [candidate for candidate in moved if candidate.region.place.owner == self._last.place.owner]
            return [candidate for candidate in candidates if candidate in heirs or candidate in moved]
        return self._unclaimed(candidate for candidate in candidates if candidate.score >= similarity.WORTH_NAMING)

    def _not_yet_renamed(self) -> list[Region]:
        """An export gives the name that its writer has now, which this checkout may not have got yet."""
        last = self._last
        file = self._tree.file(last.path) if is_exported(last) else None
        siblings = (region for region in file.symbols if region.place.owner == last.place.owner) if file else ()
        contents = {snapshot.content for snapshot in self._snapshots}
        return [region for region in siblings if region.fingerprint.content in contents]

    def _only_namesake(self) -> Region | None:
        """With no source to compare, changed code can only be known as the one new symbol of its dotted name."""
        last = self._last
        added = self._added(self._changes) if is_exported(last) and last.symbol else ()
        named = [region for region in added if region.place.symbol == last.symbol and not self._is_twin(region)]
        return named[0] if len(named) == 1 and self._unclaimed([self._weigh(named[0])]) else None

    def _added(self, changes: Iterable[FileChange]) -> Iterator[Region]:
        for change in changes:
            if change.after and (change.path == self._last.path or self._sieve.passes(change.after.utf8)):
                whole = [change.after.whole] if change.is_new_file else []
                yield from filter(self._is_plausible, change.added if self._last.symbol else whole)

    def _overwritten(self, changes: Iterable[FileChange]) -> list[Region]:
        """It may have taken the name of something else, as when it replaces a stub."""
        earlier = {
            region: was
            for change in changes
            if change.before and change.after and self._sieve.passes(change.after.utf8)
            for region, was in change.rewritten
            if self._is_plausible(region)
        }
        return [region for region in self._shortlist(earlier) if self._displaced(earlier[region], region)]

    def _shortlist(self, regions: Iterable[Region]) -> list[Region]:
        """The likeliest by their raw bytes, of its name and of others: fingerprinting a whole package takes minutes."""
        last = self._last
        owner, name = last.place.owner, last.place.short_name

        def promise(region: Region) -> tuple[bool, int, bool, int]:
            has_owner, growth = region.place.owner == owner, abs(len(region.data) - len(last.source))
            return has_owner and region.place.path == last.path, self._sieve.hits(region.data), has_owner, -growth

        groups: tuple[list[Region], list[Region]] = ([], [])
        for region in regions:
            groups[region.place.short_name == name].append(region)
        few = (group if len(group) <= _SHORTLIST else nlargest(_SHORTLIST, group, promise) for group in groups)
        return [region for group in few for region in group]

    def _is_plausible(self, region: Region) -> bool:
        last = self._last
        if region.scope != last.scope or (last.kind and (region.kind in CLASS_KINDS) != (last.kind in CLASS_KINDS)):
            return False
        if FIELD in (last.kind, region.kind) and not {last.kind, region.kind} <= VALUE_KINDS:
            return False
        return region.place.path == last.path or self._sieve.passes(region.data)

    def _displaced(self, earlier: Region, region: Region) -> bool:
        name, likeness = self._last.place.short_name, self.likeness(region)
        if likeness < similarity.BAR:
            return False
        if name != region.place.short_name and name in earlier.fingerprint.leaves:
            return False  # it was inlined into a caller, which is no new home for a claim about it alone
        return likeness - similarity.body_likeness(earlier.fingerprint, region.fingerprint) > _DISPLACING_LEAD

    def _is_twin(self, region: Region) -> bool:
        return str(region.place) in self._last.twins

    def _weigh(self, region: Region) -> _Weighed:
        if self._is_intact(region):
            bonus = similarity.setting_bonus(self._last.place, self._last.neighbours, region)
            return _Weighed(region, 1 + _INTACT_BONUS + bonus, intact=True)
        return _Weighed(region, self._score(region), intact=False)

    def _with_callers(self, candidate: _Weighed) -> _Weighed:
        name = candidate.region.place.short_name
        if name == self._last.place.short_name or name.encode(errors="replace") not in self._names_in_its_place:
            return candidate
        if self.likeness(candidate.region) < _REPLACED_BELOW:
            return candidate
        return replace(candidate, score=candidate.score + similarity.CALLERS_BONUS)

    @cached_property
    def _names_in_its_place(self) -> set[bytes]:
        name = self._last.place.short_name.encode(errors="replace")
        return {new for change in self._changes for new in change.names_in_place_of(name, self._own_lines)}

    @cached_property
    def _own_lines(self) -> set[bytes]:
        return set(map(bytes.strip, self._last.source.encode(errors="replace").splitlines()))

    def _score(self, region: Region) -> float:
        if self._fingerprint is None:
            return self.likeness(region)
        return similarity.score(self._last.place, self._last.neighbours, self._fingerprint, region)

    def _is_intact(self, region: Region) -> bool:
        return any(match_elsewhere(snapshot, region, self._tree) for snapshot in self._snapshots)

    def _is_heir(self, region: Region) -> bool:
        last = self._last
        if not last.symbol or region.place.short_name != last.place.short_name or not owner_is_gone(last, self._tree):
            return False
        family = similarity.shared(frozenset(last.neighbours), frozenset(region.neighbours))
        return family >= similarity.FAMILY_SHARE or bool(last.place.owner and region.place.owner == last.place.owner)

    def _unclaimed(self, candidates: Iterable[_Weighed]) -> list[_Weighed]:
        free = (candidate for candidate in candidates if not any(self._yields(candidate, r) for r in self._rivals))
        return list(islice(free, _CONSIDERED))

    def _yields(self, candidate: _Weighed, rival: _Rival) -> bool:
        region = candidate.region
        same_name = rival.place.short_name == region.place.short_name
        words = 0 if rival.by_name_only else similarity.shared(rival.fingerprint.words, region.fingerprint.words)
        if not same_name and words < _RIVAL_WORDS:
            return False
        claim = similarity.score(rival.place, rival.neighbours, rival.fingerprint, region)
        if rival.fingerprint.logic == region.fingerprint.logic:
            claim += _INTACT_BONUS
        better_named = _agreement(rival.place, region.place) > _agreement(self._last.place, region.place)
        return claim - candidate.score > (0 if better_named else _RIVAL_LEAD)

    @cached_property
    def _rivals(self) -> list[_Rival]:
        """The other symbols that have gone, and that resemble it."""
        own = {snapshot.place for snapshot in (self._last, *self._snapshots)}
        signatures = {snapshot.signature for snapshot in (self._last, *self._snapshots)}
        gone = self._shortlist(
            region
            for change in self._changes
            if change.before and self._sieve.passes(change.before.utf8)
            for region in change.removed
            if self._is_plausible(region)
            and (region.place not in own or (len(self._last.namesakes) > 1 and region.signature not in signatures))
        )
        rivals = [_Rival(region.place, region.neighbours, region.fingerprint) for region in gone]
        known = own | {rival.place for rival in rivals}
        for path, _, symbol in (twin.partition("::") for twin in self._last.twins):
            file = self._tree.file(path)
            if self._fingerprint and Place(path, symbol) not in known and not (file and symbol in file.by_name):
                rivals.append(_Rival(Place(path, symbol), (), self._fingerprint, by_name_only=True))
        return rivals


def _agreement(old: Place, new: Place) -> int:
    """How many of its name, its owner and its file's name are the same."""
    same_file_name = old.path.rpartition("/")[2] == new.path.rpartition("/")[2]
    return (old.short_name == new.short_name) + (old.owner == new.owner) + same_file_name
