"""Is this piece of code the one that was vouched for, give or take a rename?

This is the only test that leads to ACTIVE, so it goes by equality alone: however small, any other difference fails.
"""

from __future__ import annotations

from functools import lru_cache
from itertools import product
from typing import Literal

from icn.anchors import fingerprints
from icn.anchors.fingerprints import Fingerprint
from icn.anchors.model import Form
from icn.anchors.pieces import Piece

Match = Literal["same", "renamed"]


def match(form: Form, piece: Piece, *, owner_renamed: bool = False) -> Match | None:
    """With `owner_renamed`, the piece may name its class where the form named the old one."""
    if not (form.source or form.content):
        return None
    if form.source and form.source == piece.text:
        return "same"
    vouched: Form | Fingerprint = form
    if form.source and form.version != piece.file.version:
        vouched = recompute(form, piece.place.path)
    now = piece.fingerprint
    if vouched.content == now.content:
        return "same"
    if piece.scope == "file":
        return None
    owner_spellings = [{}, _with_old_owner(form, piece)] if owner_renamed else [{}]
    for name, owner in product(_name_spellings(form, piece), owner_spellings):
        if vouched.logic == (now.logic_with(name | owner) if name or owner else now.logic):
            return "renamed"
    return None


@lru_cache(maxsize=1024)
def recompute(form: Form, path: str) -> Fingerprint:
    """The form's fingerprint by today's rules, in the language of `path`."""
    return fingerprints.of_source(path, form.source, form.node, form.name_bytes)


def _name_spellings(form: Form, piece: Piece) -> list[dict[int, str]]:
    """The ways to put the old name back where the piece calls itself."""
    old, new, now = form.place.short_name, piece.place.short_name, piece.fingerprint
    if old == new:
        return [{}]
    is_method = piece.kind in ("method", "test") and bool(piece.place.owner)
    recursion = dict.fromkeys(now.mentions(new, is_method=is_method), old)
    if now.syntax.implicit_self:
        return [{}, recursion]  # either name may mean another overload
    return [] if now.mentions(old, is_method=is_method) else [recursion]


def _with_old_owner(form: Form, piece: Piece) -> dict[int, str]:
    old, new = (place.owner.rpartition(".")[2] for place in (form.place, piece.place))
    tokens = piece.fingerprint.tokens
    return {index: old for index in tokens.references if piece.fingerprint.nameless[index] == new}
