"""Is this region of code the one that was vouched for, give or take a rename?

This is the only test that leads to ACTIVE, so it goes by equality alone: however small, any other difference fails.
"""

from __future__ import annotations

from functools import lru_cache
from itertools import product
from typing import Literal

from icn.anchors import fingerprints
from icn.anchors.fingerprints import Fingerprint
from icn.anchors.model import CodeSnapshot
from icn.anchors.regions import Region

Match = Literal["same", "renamed"]


def match(snapshot: CodeSnapshot, region: Region, *, owner_renamed: bool = False) -> Match | None:
    """With `owner_renamed`, the region may name its class where the snapshot named the old one."""
    if not (snapshot.source or snapshot.content):
        return None
    if snapshot.source and snapshot.source == region.text:
        return "same"
    vouched: CodeSnapshot | Fingerprint = snapshot
    if snapshot.source and snapshot.version != region.file.version:
        vouched = recompute(snapshot, region.place.path)
    now = region.fingerprint
    if vouched.content == now.content:
        return "same"
    if region.scope == "file":
        return None
    owner_spellings = [{}, _with_old_owner(snapshot, region)] if owner_renamed else [{}]
    for name, owner in product(_name_spellings(snapshot, region), owner_spellings):
        if vouched.logic == (now.logic_with(name | owner) if name or owner else now.logic):
            return "renamed"
    return None


@lru_cache(maxsize=1024)
def recompute(snapshot: CodeSnapshot, path: str) -> Fingerprint:
    """The snapshot's fingerprint by today's rules, in the language of `path`."""
    return fingerprints.of_source(path, snapshot.source, snapshot.node, snapshot.name_bytes)


def _name_spellings(snapshot: CodeSnapshot, region: Region) -> list[dict[int, str]]:
    """The ways to put the old name back where the region calls itself."""
    old, new, now = snapshot.place.short_name, region.place.short_name, region.fingerprint
    if old == new:
        return [{}]
    is_method = region.kind in ("method", "test") and bool(region.place.owner)
    recursion = dict.fromkeys(now.mentions(new, is_method=is_method), old)
    if now.syntax.implicit_self:
        return [{}, recursion]  # either name may mean another overload
    return [] if now.mentions(old, is_method=is_method) else [recursion]


def _with_old_owner(snapshot: CodeSnapshot, region: Region) -> dict[int, str]:
    old, new = (place.owner.rpartition(".")[2] for place in (snapshot.place, region.place))
    tokens = region.fingerprint.tokens
    return {index: old for index in tokens.references if region.fingerprint.nameless[index] == new}
