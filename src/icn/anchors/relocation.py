"""Find where a symbol or a file went, once it is gone from its place.

It looks only at code that is new, leaves a candidate to any other vanished symbol with a better claim, and
chooses only a clear winner. Whether what it finds can be trusted is for `matching` to say.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from heapq import nlargest
from itertools import islice

from icn.anchors import similarity
from icn.anchors.changes import Change, Worktree
from icn.anchors.fingerprints import Fingerprint
from icn.anchors.matching import match, recompute
from icn.anchors.model import Form, Place
from icn.anchors.namesakes import pick
from icn.anchors.pieces import Piece, SourceFile
from icn.code.languages.record import CLASS_KINDS

_INTACT_BONUS = 0.1
_RIVAL_LEAD = 0.08  # less, and two symbols that were merged into one may both follow
_DISPLACING_LEAD = 0.15  # how much more like it than like its own past an existing symbol must have become
_REPLACED_BELOW = 0.5  # likeness; what its callers now call is then its replacement, not itself
_FAMILY_SHARE = 0.5  # of its neighbours, for another class or file to count as its old one renamed
_SHORTLIST = 30
_CONSIDERED = 4
_RIVAL_WORDS = 0.4  # share of words, below which a rival of another name is not worth scoring
_MOST_TWINS = 40


@dataclass(frozen=True, slots=True)
class Candidate:
    piece: Piece
    score: float
    intact: bool


@dataclass(frozen=True, slots=True)
class _Rival:
    place: Place
    neighbours: tuple[str, ...]
    fingerprint: Fingerprint
    by_name_only: bool = False  # a twin whose code history cannot show


class Search:
    """For `last`, the latest that is known of the code, with `forms` as what was vouched for."""

    def __init__(self, last: Form, forms: Sequence[Form], tree: Worktree) -> None:
        self._last = last
        self._forms = forms
        self._tree = tree
        self._usurpers: list[Piece] = []

    def home(self) -> Piece | None:
        successor = self._tree.successor(self._last)
        for form in (self._last, *self._forms):
            if successor and form.path == self._last.path and (heir := pick(form, successor, self._tree)):
                return heir
        if not self._ranked:
            return None
        best = self._ranked[0]
        if not (best.intact or best.score >= similarity.BAR or self._is_heir(best.piece)):
            return None
        close = [
            other
            for other in self._ranked[1:]
            if other.intact == best.intact
            and other.piece.place != best.piece.place
            and best.score - other.score < similarity.CLEAR_LEAD
        ]
        if not close:
            return best.piece
        traced = [c.piece for c in (best, *close) if self._tree.history_traces(c.piece, self._last.path, needed=True)]
        if len(traced) == 1:
            return traced[0]
        return best.piece if best.intact and best.score - close[0].score > similarity.CLEAR_LEAD / 10 else None

    def is_usurper(self, piece: Piece) -> bool:
        """It has another name, and one that was in use: equal code there may be that symbol's own new body."""
        return piece.place.short_name != self._last.place.short_name and piece in self._usurpers

    def nearest(self) -> list[tuple[Piece, float]]:
        near = (candidate.piece for candidate in self._ranked if candidate.score >= similarity.WORTH_NAMING)
        return [(piece, self.likeness(piece)) for piece in near]

    def likeness(self, piece: Piece) -> float:
        """Of the bodies; of the names and surroundings when no source was kept."""
        if self._fingerprint is None:
            return similarity.setting_bonus(self._last.place, self._last.neighbours, piece)
        return similarity.body_likeness(self._fingerprint, piece.fingerprint)

    def twins(self, changes: Collection[Change]) -> tuple[str, ...]:
        """Whatever could one day be taken for it."""
        pieces = (*self._added(changes), *self._overwritten(changes))
        scored = {(self._score(piece), str(piece.place)) for piece in pieces if piece.place != self._last.place}
        alike = sorted((entry for entry in scored if entry[0] >= similarity.WORTH_NAMING), reverse=True)
        return tuple(dict.fromkeys(place for _, place in alike))[:_MOST_TWINS]

    def may_be_in(self, file: SourceFile) -> bool:
        """Whether an edit of this file calls for a new search."""
        if not (self._sieve.passes(file.data) or file.path.endswith(self._last.place.short_name)):
            return False
        if self._last.scope != "symbol":
            return True
        plausible = self._shortlist(filter(self._is_plausible, file.symbols))
        return any(self._is_heir(piece) or self._weigh(piece).score >= similarity.WORTH_NAMING for piece in plausible)

    @cached_property
    def _sieve(self) -> similarity.Sieve:
        return similarity.Sieve(self._last.place.short_name, self._fingerprint)

    @cached_property
    def _fingerprint(self) -> Fingerprint | None:
        return recompute(self._last, self._last.path) if self._last.source else None

    @cached_property
    def _changes(self) -> list[Change]:
        """The baseline may know it under a path that it has had, or under one from before it was vouched for."""
        last, changes = self._last, self._tree.changes(self._last)
        own, name = changes.files.get(last.path), last.place.short_name.encode(errors="replace")
        is_newcomer = own is None or own.before is None
        earlier_paths = {form.path for form in self._forms} - {last.path}
        return changes.net(but=lambda old: old.path in earlier_paths or (is_newcomer and name in old.data))

    @cached_property
    def _ranked(self) -> list[Candidate]:
        self._usurpers = self._overwritten(self._changes)
        added = self._shortlist(piece for piece in self._added(self._changes) if not self._is_twin(piece))
        pieces = [*added, *(piece for piece in self._usurpers if not self._is_twin(piece))]
        candidates = sorted(map(self._with_callers, map(self._weigh, pieces)), key=lambda candidate: -candidate.score)
        heirs = self._unclaimed(candidate for candidate in candidates if self._is_heir(candidate.piece))
        if heirs:  # its class or file lives on under another name; old code under a new name is then an extract
            name = self._last.place.short_name
            moved = self._unclaimed(c for c in candidates if c.intact and c.piece.place.short_name == name)
            return [candidate for candidate in candidates if candidate in heirs or candidate in moved]
        return self._unclaimed(candidate for candidate in candidates if candidate.score >= similarity.WORTH_NAMING)

    def _added(self, changes: Iterable[Change]) -> Iterator[Piece]:
        for change in changes:
            if change.after and (change.path == self._last.path or self._sieve.passes(change.after.data)):
                whole = [change.after.whole] if change.is_new_file else []
                yield from filter(self._is_plausible, whole if self._last.scope == "file" else change.added)

    def _overwritten(self, changes: Iterable[Change]) -> list[Piece]:
        """It may have taken the name of something else, as when it replaces a stub."""
        earlier = {
            piece: was
            for change in changes
            if change.before and change.after and self._sieve.passes(change.after.data)
            for piece, was in change.rewritten
            if self._is_plausible(piece)
        }
        return [piece for piece in self._shortlist(earlier) if self._displaced(earlier[piece], piece)]

    def _shortlist(self, pieces: Iterable[Piece]) -> list[Piece]:
        """The likeliest by their raw bytes, of its name and of others: fingerprinting a whole package takes minutes."""
        last = self._last

        def promise(piece: Piece) -> tuple[bool, int, bool, int]:
            place, growth = piece.place, abs(len(piece.data) - len(last.source))
            is_home = (place.path, place.owner) == (last.path, last.place.owner)
            return is_home, self._sieve.hits(piece.data), place.owner == last.place.owner, -growth

        groups: tuple[list[Piece], list[Piece]] = ([], [])
        for piece in pieces:
            groups[piece.place.short_name == last.place.short_name].append(piece)
        few = (group if len(group) <= _SHORTLIST else nlargest(_SHORTLIST, group, promise) for group in groups)
        return [piece for group in few for piece in group]

    def _is_plausible(self, piece: Piece) -> bool:
        last = self._last
        if piece.scope != last.scope or (last.kind and (piece.kind in CLASS_KINDS) != (last.kind in CLASS_KINDS)):
            return False
        return piece.place.path == last.path or self._sieve.passes(piece.data)

    def _displaced(self, earlier: Piece, piece: Piece) -> bool:
        name, likeness = self._last.place.short_name, self.likeness(piece)
        if likeness < similarity.BAR:
            return False
        if name != piece.place.short_name and name in earlier.fingerprint.leaves:
            return False  # it was inlined into a caller, which is no new home for a claim about it alone
        return likeness - similarity.body_likeness(earlier.fingerprint, piece.fingerprint) > _DISPLACING_LEAD

    def _is_twin(self, piece: Piece) -> bool:
        return str(piece.place) in self._last.twins

    def _weigh(self, piece: Piece) -> Candidate:
        if self._is_intact(piece):
            bonus = similarity.setting_bonus(self._last.place, self._last.neighbours, piece)
            return Candidate(piece, 1 + _INTACT_BONUS + bonus, intact=True)
        return Candidate(piece, self._score(piece), intact=False)

    def _with_callers(self, candidate: Candidate) -> Candidate:
        name = candidate.piece.place.short_name
        if name == self._last.place.short_name or name.encode(errors="replace") not in self._names_in_its_place:
            return candidate
        if self.likeness(candidate.piece) < _REPLACED_BELOW:
            return candidate
        return replace(candidate, score=candidate.score + similarity.CALLERS_BONUS)

    @cached_property
    def _names_in_its_place(self) -> set[bytes]:
        last = self._last
        name, source = (text.encode(errors="replace") for text in (last.place.short_name, last.source))
        own_lines = set(map(bytes.strip, source.splitlines()))
        return {new for change in self._changes for new in change.names_in_place_of(name, own_lines)}

    def _score(self, piece: Piece) -> float:
        if self._fingerprint is None:
            return self.likeness(piece)
        return similarity.score(self._last.place, self._last.neighbours, self._fingerprint, piece)

    def _is_intact(self, piece: Piece) -> bool:
        return any(match_elsewhere(form, piece, self._tree) for form in self._forms)

    def _is_heir(self, piece: Piece) -> bool:
        last = self._last
        if (
            last.scope != "symbol"
            or piece.place.short_name != last.place.short_name
            or not owner_is_gone(last, self._tree)
        ):
            return False
        family = similarity.shared(frozenset(last.neighbours), frozenset(piece.neighbours))
        return family >= _FAMILY_SHARE or bool(last.place.owner and piece.place.owner == last.place.owner)

    def _unclaimed(self, candidates: Iterable[Candidate]) -> list[Candidate]:
        free = (candidate for candidate in candidates if not any(self._yields(candidate, r) for r in self._rivals))
        return list(islice(free, _CONSIDERED))

    def _yields(self, candidate: Candidate, rival: _Rival) -> bool:
        piece = candidate.piece
        same_name = rival.place.short_name == piece.place.short_name
        words = 0 if rival.by_name_only else similarity.shared(rival.fingerprint.words, piece.fingerprint.words)
        if not same_name and words < _RIVAL_WORDS:
            return False
        claim = similarity.score(rival.place, rival.neighbours, rival.fingerprint, piece)
        if rival.fingerprint.logic == piece.fingerprint.logic:
            claim += _INTACT_BONUS
        better_named = _agreement(rival.place, piece.place) > _agreement(self._last.place, piece.place)
        return claim - candidate.score > (0 if better_named else _RIVAL_LEAD)

    @cached_property
    def _rivals(self) -> list[_Rival]:
        """The other symbols that have gone, and that resemble it."""
        own = {form.place for form in (self._last, *self._forms)}
        signatures = {form.signature for form in (self._last, *self._forms)}
        gone = self._shortlist(
            piece
            for change in self._changes
            if change.before and self._sieve.passes(change.before.data)
            for piece in change.removed
            if self._is_plausible(piece)
            and (piece.place not in own or (len(self._last.namesakes) > 1 and piece.signature not in signatures))
        )
        rivals = [_Rival(piece.place, piece.neighbours, piece.fingerprint) for piece in gone]
        known = own | {rival.place for rival in rivals}
        for path, _, symbol in (twin.partition("::") for twin in self._last.twins):
            file = self._tree.file(path)
            if self._fingerprint and Place(path, symbol) not in known and not (file and symbol in file.by_name):
                rivals.append(_Rival(Place(path, symbol), (), self._fingerprint, by_name_only=True))
        return rivals


def match_elsewhere(form: Form, piece: Piece, tree: Worktree) -> str | None:
    """As `match`, for a piece that may be at another place. A trivial body proves nothing without its name.

    A file does, as for git, unless it is empty.
    """
    other_owner = bool(form.place.owner) and form.place.owner != piece.place.owner
    found = match(form, piece, owner_renamed=other_owner and owner_is_gone(form, tree))
    if found and form.place.short_name != piece.place.short_name and piece.fingerprint.is_trivial:
        return found if piece.scope == "file" and piece.fingerprint.leaves else None
    return found


def owner_is_gone(form: Form, tree: Worktree) -> bool:
    """Nothing is left of its class, or of its file if it had no class."""
    file, owner = tree.file(form.path), form.place.owner
    return file is None or bool(owner and owner not in file.by_name and owner not in file.members)


def _agreement(old: Place, new: Place) -> int:
    same_file_name = old.path.rpartition("/")[2] == new.path.rpartition("/")[2]
    return (old.short_name == new.short_name) + (old.owner == new.owner) + same_file_name
