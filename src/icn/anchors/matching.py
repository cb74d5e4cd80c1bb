"""Is this region of code the one that was vouched for, give or take a rename? And which of its namesakes is it?

`match` and `fits_context` are the tests that lead to ACTIVE, so they go by equality alone: any difference fails.
"""

from __future__ import annotations

from functools import lru_cache
from itertools import product
from typing import Literal

from icn.anchors import fingerprints
from icn.anchors.changes import Worktree
from icn.anchors.context import is_same_context
from icn.anchors.fingerprints import Fingerprint
from icn.anchors.model import CodeSnapshot
from icn.anchors.regions import CONTEXT_RULES, Region, SourceFile
from icn.anchors.respelling import canonical, has_same_letters
from icn.anchors.similarity import BAR, body_likeness, overload_likeness
from icn.languages import language_name
from icn.languages.details import EXPORT

Match = Literal["same", "renamed"]

_HTTP_METHODS = frozenset(("get", "head", "post", "put", "patch", "delete", "options"))


def match(snapshot: CodeSnapshot, region: Region, *, owner_renamed: bool = False) -> Match | None:
    """With `owner_renamed`, the region may name its class where the snapshot named the old one."""
    if not (snapshot.source or snapshot.content):
        return None
    region = region if snapshot.context else region.as_first_redacted
    if snapshot.source and snapshot.source == region.text:
        return "same"
    found = _match_tokens(snapshot, region, owner_renamed) or ("same" if _is_respelt(snapshot, region) else None)
    return found if found and _has_same_details(snapshot, region) else None


def has_context(snapshot: CodeSnapshot, region: Region) -> bool:
    """Whether its details and its context were noted by the rules and the grammar that read the region."""
    return snapshot.context.startswith(CONTEXT_RULES) and snapshot.version == region.file.version


def fits_context(snapshot: CodeSnapshot, region: Region) -> bool:
    return not has_context(snapshot, region) or is_same_context(snapshot.context, region.context)


def _is_respelt(snapshot: CodeSnapshot, region: Region) -> bool:
    language = region.fingerprint.language
    if not (language and language.syntax.respellings and has_same_letters(snapshot.source, region.text)):
        return False
    return canonical(recompute(snapshot, region.place.path)) == canonical(region.fingerprint)


def _has_same_details(snapshot: CodeSnapshot, region: Region) -> bool:
    vouched: CodeSnapshot | Fingerprint = snapshot
    if not has_context(snapshot, region):
        if not snapshot.source:
            return True
        vouched = recompute(snapshot, region.place.path)
    now = region.fingerprint
    has_left = snapshot.symbol and snapshot.path != region.place.path  # and must be exported to stay in use
    if vouched.details != now.details and not (has_left and vouched.details == now.details_without(EXPORT)):
        return False
    return not any(map(_is_swapped, vouched.parameters, now.parameters))


def _is_swapped(before: str, after: str) -> bool:
    """A parameter has taken another's name, so a caller that goes by names now means the other."""
    names = before.split()
    return any(new != old and new in names for old, new in zip(names, after.split(), strict=False))


def _match_tokens(snapshot: CodeSnapshot, region: Region, owner_renamed: bool) -> Match | None:
    vouched: CodeSnapshot | Fingerprint = snapshot
    if snapshot.source and snapshot.version != region.file.version:
        vouched = recompute(snapshot, region.place.path)
    now = region.fingerprint
    if vouched.content == now.content:
        return "same"
    if not region.place.symbol:
        return None
    owner_spellings = [{}, _with_old_owner(snapshot, region)] if owner_renamed else [{}]
    for name, owner in product(_name_spellings(snapshot, region), owner_spellings):
        if vouched.logic == (now.logic_with(name | owner) if name or owner else now.logic):
            return "renamed"
    return None


def match_elsewhere(snapshot: CodeSnapshot, region: Region, tree: Worktree) -> Match | None:
    """As `match`, for a region that may be at another place. A trivial body proves nothing without its name.

    A file does, as for git, unless it is empty.
    """
    other_owner = bool(snapshot.place.owner) and snapshot.place.owner != region.place.owner
    # A lone method of a type that is declared elsewhere may as well have been given to another type.
    shows_rename = other_owner and (bool(snapshot.neighbours) or region.place.owner in region.file.by_name)
    found = match(snapshot, region, owner_renamed=shows_rename and owner_is_gone(snapshot, tree))
    if found == "same" and is_exported(snapshot) and snapshot.symbol:
        return found  # its content holds the name that it was vouched for under
    is_renamed = snapshot.place.short_name != region.place.short_name and not is_in_place(snapshot, region)
    if found and is_renamed and region.fingerprint.is_trivial:
        return found if not region.place.symbol and region.fingerprint.leaves else None
    return found


def is_in_place(snapshot: CodeSnapshot, region: Region) -> bool:
    names = (region.place.symbol, region.secret_name or region.place.symbol)
    return snapshot.path == region.place.path and snapshot.symbol in names


def is_exported(snapshot: CodeSnapshot) -> bool:
    """It has fingerprints alone, and names the place that its code had at the export, not at its `commit`."""
    return bool(snapshot.content) and not snapshot.source


def owner_is_gone(snapshot: CodeSnapshot, tree: Worktree) -> bool:
    """Nothing is left of its class, or of its file if it had no class."""
    file, owner = tree.file(snapshot.path), snapshot.place.owner
    return file is None or bool(owner and owner not in file.by_name and owner not in file.members)


def recompute(snapshot: CodeSnapshot, path: str) -> Fingerprint:
    """The snapshot's fingerprint by today's rules, in the language of `path`."""
    return _recompute(snapshot, path, language_name(path))


@lru_cache(maxsize=1024)
def _recompute(snapshot: CodeSnapshot, path: str, _language: str | None) -> Fingerprint:
    """Another checkout may give the same path another language."""
    return fingerprints.of_source(path, snapshot.source, snapshot.node, snapshot.name_bytes)


def _name_spellings(snapshot: CodeSnapshot, region: Region) -> list[dict[int, str]]:
    """The ways to put the old name back where the region calls itself."""
    old, new, now = snapshot.place.short_name, region.place.short_name, region.fingerprint
    if old == new:
        return [{}]
    if {old.lower(), new.lower()} <= _HTTP_METHODS:
        return []
    is_method = region.kind in ("method", "test") and bool(region.place.owner)
    recursion = dict.fromkeys(now.mentions(new, is_method=is_method), old)
    if now.has_implicit_self:
        return [{}, recursion]  # either name may mean another overload
    return [] if now.mentions(old, is_method=is_method) else [recursion]


def _with_old_owner(snapshot: CodeSnapshot, region: Region) -> dict[int, str]:
    old, new = (place.owner.rpartition(".")[2] for place in (snapshot.place, region.place))
    tokens = region.fingerprint.tokens
    return {index: old for index in tokens.references if region.fingerprint.nameless[index] == new}


def pick(snapshot: CodeSnapshot, file: SourceFile, tree: Worktree) -> Region | None:
    """Out of those that share its dotted name: overloads, redefinitions, a getter and its setter.

    An overload that was there beside it is never taken for it, whether it was changed or deleted.
    """
    regions = file.namesakes(snapshot.symbol, snapshot.kind)
    if len(regions) <= 1 and len(snapshot.namesakes) <= 1:
        return regions[0] if regions else None
    own = snapshot.signature
    same_signature = [region for region in regions if region.signature == own]
    is_redefined = len(same_signature) > max(snapshot.namesakes.count(own), 1)
    if is_redefined and same_signature[-1].block == same_signature[-2].block:
        return same_signature[-1]  # a new definition in the same block shadows the old
    is_new = len(regions) > len(snapshot.namesakes) and regions[-1].signature not in snapshot.namesakes
    if is_new and same_signature and regions[-1].replaces(same_signature[-1]):
        return regions[-1]  # so does one with other parameters, where there are no overloads
    if own and len(same_signature) == snapshot.namesakes.count(own) > 1:
        return same_signature[snapshot.namesakes[: snapshot.ordinal].count(own)]
    eligible = [region for region in regions if region.signature == own or region.signature not in snapshot.namesakes]
    equal = [region for region in eligible if match(snapshot, region)]
    likely = [region for region in equal if fits_context(snapshot, region)] or equal or same_signature or eligible
    if len(likely) <= 1 or not snapshot.source:
        return min(likely, key=lambda region: abs(region.lines[0] - snapshot.line), default=None)
    if not same_signature:
        likely = [region for region in likely if not _was_sibling(snapshot, region, tree)] or likely
    vouched = recompute(snapshot, file.path)
    return max(likely, key=lambda region: overload_likeness(vouched, region.fingerprint))


def is_doubtful(snapshot: CodeSnapshot, region: Region, tree: Worktree) -> bool:
    """Whether the region may well be another overload, whose signature changed as this one left."""
    if len(snapshot.namesakes) < 2 or region.signature in snapshot.namesakes:
        return False
    return not is_alike(snapshot, region) or _was_sibling(snapshot, region, tree)


def is_alike(snapshot: CodeSnapshot, region: Region) -> bool:
    return not snapshot.source or body_likeness(recompute(snapshot, region.place.path), region.fingerprint) >= BAR


def _was_sibling(snapshot: CodeSnapshot, region: Region, tree: Worktree) -> bool:
    """When several signatures change at once, each overload's best fit depends on what the others were."""
    change = tree.changes(snapshot).files.get(region.place.path)
    was = change.earlier.get(region) if change else None
    return was is not None and was.signature != snapshot.signature and was.signature in snapshot.namesakes
