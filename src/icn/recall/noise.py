"""Find the anchors that are flagged too often, and the finer references that could take their place.

It only advises. A claim that names one member may be about all of them, so no anchor is narrowed by guesswork.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache

from icn import git
from icn.anchors.kinds import all_kinds, kind_of
from icn.anchors.regions import Region, SourceFile
from icn.languages.record import FUNCTION_KINDS
from icn.store import memories, vouchings
from icn.store.memories import Memory
from icn.store.placements import Placement
from icn.workspace import Workspace
from icn.worktree.history import History
from icn.worktree.source import read_source

RECENT_COMMITS = 100
_MANY_CHANGES = 5
_MANY_VERIFICATIONS = 3
_MOST_REVISIONS_READ = 15
_MOST_ANCHORS = 10
_MOST_FINER = 3


@dataclass(frozen=True, slots=True)
class Noisy:
    memory: Memory
    anchor: Placement
    reason: str
    finer: list[str]  # references inside it
    is_named: bool  # the claim names them; otherwise they are only examples


def from_history(ws: Workspace, recorded: Iterable[Memory]) -> list[Noisy]:
    """Those on a whole file, class, table or the like that many recent commits changed."""
    history, file_at = History(str(ws.checkout.root)), cache(SourceFile)

    @cache
    def changes(region: Region) -> str:
        path, kind = region.place.path, kind_of(region.scope)
        commits = history.recent_edits(path, RECENT_COMMITS)
        if len(commits) < _MANY_CHANGES or kind.is_whole_file:
            return str(len(commits)) if len(commits) >= _MANY_CHANGES else ""
        read = commits[:_MOST_REVISIONS_READ]
        data = git.read_objects(ws.checkout.root, [f"{commit}{side}:{path}" for commit in read for side in ("^", "")])

        def text(revision: str) -> list[str]:
            file = file_at(path, data.get(f"{revision}:{path}", b""))
            return [it.text for it in kind.regions_named(file, region.place.symbol)]

        count = sum(text(commit) != text(f"{commit}^") for commit in read)
        return "" if count < _MANY_CHANGES else f"{'at least ' * (read != commits)}{count}"

    anchored = [(memory, anchor) for memory in recorded for anchor in memory.anchors]
    return [
        _advised(memory, anchor, region, f"changed in {count} of the last {RECENT_COMMITS} commits")
        for memory, anchor, region in _with_regions(ws, anchored[:_MOST_ANCHORS])
        if _is_a_whole(region) and (count := changes(region))
    ]


def from_verifications(ws: Workspace) -> list[Noisy]:
    """Those that changed again and again while their memory stayed true.

    A function or a value is usually the right place for its rule, so that is questioned only beside one more flag.
    """
    counts = vouchings.most_verified(ws.store, _MANY_VERIFICATIONS, _MOST_ANCHORS)
    times = {anchor_id: count for _, anchor_id, count in counts}
    verified = memories.load(ws.store, list(dict.fromkeys(memory_id for memory_id, _, _ in counts)))
    anchored = [(memory, anchor) for memory in verified for anchor in memory.anchors if anchor.anchor_id in times]
    return [
        _advised(memory, anchor, region, f"was verified after each of {times[anchor.anchor_id]} changes")
        for memory, anchor, region in _with_regions(ws, anchored)
        if _is_a_whole(region) or anchor.status != "ACTIVE"
    ]


def _with_regions(
    ws: Workspace, anchored: list[tuple[Memory, Placement]]
) -> Iterator[tuple[Memory, Placement, Region]]:
    file_of = cache(lambda path: SourceFile(path, read_source(ws.checkout.root, path) or b""))
    for memory, anchor in anchored:
        kind = kind_of(anchor.scope)
        if kind.is_named and anchor.status != "ORPHANED":
            for region in kind.regions_named(file_of(anchor.path), anchor.symbol)[:1]:
                yield memory, anchor, region


def _is_a_whole(region: Region) -> bool:
    return not region.place.symbol or (region.kind not in FUNCTION_KINDS and bool(_inside(region)))


def _inside(region: Region) -> list[Region]:
    first, last = region.lines
    prefix = f"{region.place.symbol}." if region.place.symbol else ""
    return [
        it
        for kind in all_kinds().values()
        for it in kind.regions_in(region.file)
        if it.place.symbol.startswith(prefix) or (first < it.lines[0] <= it.lines[1] <= last and it.kind == "section")
        if not it.place.short_name.isdigit()
    ]


def _advised(memory: Memory, anchor: Placement, region: Region, reason: str) -> Noisy:
    claim = f" {_spaced(f'{memory.title} {memory.body}')} "
    inside = _inside(region)
    named = [it for it in inside if (name := _spaced(it.place.short_name)) and f" {name} " in claim]
    named.sort(key=lambda it: (-len(it.place.short_name), it.lines[1] - it.lines[0]))
    examples = inside if _is_a_whole(region) else []
    finer = list(dict.fromkeys(str(it.place) for it in named or examples))[:_MOST_FINER]
    return Noisy(memory, anchor, reason, finer, bool(named))


def _spaced(text: str) -> str:
    return " ".join(re.findall(r"\w+", text.lower()))
