"""Find the code that `why` and `history` are asked about, which may have been renamed or deleted since.

Those questions are often put just after a symbol has gone, when "no such symbol" is the least useful answer.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

from icn.anchors.kinds import kind_of
from icn.anchors.model import Place
from icn.anchors.regions import SourceFile
from icn.code.index import graph
from icn.code.model import Symbol, Target, Unresolved
from icn.code.near_misses import MOST_CANDIDATES
from icn.code.references import symbols_of
from icn.errors import IcnError
from icn.knowledge import tombstones
from icn.store.code_history import Tombstone, moved_to
from icn.trust.targets import find_target
from icn.workspace import Workspace
from icn.worktree.source import read_source


@dataclass(frozen=True, slots=True)
class Subject:
    symbol: Symbol  # with an empty name and the kind "file" for a whole file
    tombstone: Tombstone | None = None
    removed_in: str = ""  # a commit
    formerly: Place | None = None  # the place that was asked about, if the symbol has left it
    scope: str = "symbol"  # the kind of anchor that finds it by its name

    @property
    def place(self) -> Place:
        return Place(self.symbol.path, self.symbol.name)


def find_subject(ws: Workspace, reference: str) -> Subject:
    if not reference.strip():
        raise IcnError("Give symbol: name, Class.method, path::Class.method, path:line or path.")
    target = find_target(ws.index, reference)
    if isinstance(target, Target):
        return Subject(target.symbol, scope=target.scope) if target.symbol else Subject(_around(ws, target))
    stones = [] if target.is_ambiguous else tombstones.named(ws, reference) or tombstones.parts_in_git(ws, reference)
    found = {subject.place: subject for subject in (_followed(ws, stone) for stone in stones)}
    if len(found) > 1:
        places = tuple(str(stone.place) for stone in stones[:MOST_CANDIDATES])
        target = Unresolved(reference, f"is ambiguous: it matches {len(stones)} deleted symbols", places)
    if len(found) != 1:
        raise IcnError(f"{target}" + ("" if target.candidates else ' investigate(query="…") searches by words.'))
    (subject,) = found.values()
    if stone := subject.tombstone:
        _refuse_if_only_hidden(ws, stone)
        removed_in = tombstones.removing_commits(ws, [stone]).get(stone, "")
        return replace(subject, removed_in=removed_in)
    return subject


def _refuse_if_only_hidden(ws: Workspace, stone: Tombstone) -> None:
    file = SourceFile(stone.path, read_source(ws.checkout.root, stone.path) or b"")
    if stone.place.short_name.encode(errors="replace") in file.data and kind_of(stone.scope).may_be_hidden(file):
        raise IcnError(
            f"{stone.path} does not parse just now, which may hide {stone.symbol}. Fix the syntax error, or ask about "
            "the file."
        )


def _around(ws: Workspace, target: Target) -> Symbol:
    """The symbol that holds a span, or else the file."""
    holders = [symbol for symbol in symbols_of(ws.index, target.path) if symbol.end_line >= target.end_line]
    holder = None if kind_of(target.scope).is_whole_file else graph.innermost(holders, target.line)
    return holder or Symbol(target.path, "", "file", 1, target.end_line)


def _followed(ws: Workspace, stone: Tombstone) -> Subject:
    """Through the moves that its anchors made."""
    trail = [stone.place]
    while (place := moved_to(ws.store, trail[-1])) and place not in trail:
        trail.append(place)
        if alive := _alive_at(ws, place, stone.scope):
            return Subject(alive, formerly=stone.place, scope=stone.scope)
    last = next(iter(tombstones.named(ws, str(trail[-1]))), stone)
    symbol = Symbol(last.path, last.symbol, last.kind, last.line, last.end_line)
    return Subject(symbol, last, formerly=None if last == stone else stone.place, scope=last.scope)


def _alive_at(ws: Workspace, place: Place, scope: str) -> Symbol | None:
    if kind_of(scope).is_symbol:
        return next((symbol for symbol in symbols_of(ws.index, place.path) if symbol.name == place.symbol), None)
    target = find_target(ws.index, str(place))
    return target.symbol if isinstance(target, Target) else None
