"""Find the part that a reference names. One that names several, or none, gets candidates and is never guessed."""

from __future__ import annotations

from icn.anchors.parts.outline import Outline
from icn.code.model import Symbol, Target, Unresolved
from icn.code.near_misses import MOST_CANDIDATES, nearest


def resolve(outline: Outline, kind: str, name: str) -> Target | Unresolved | None:
    """None for a file of code that has nothing like it, where a symbol was probably meant."""
    path, found = outline.file.path, outline.named(name)
    if outline.error:
        return Unresolved(name, f"cannot be looked up, since {path} does not parse ({outline.error})")
    if len(found) == 1:
        return Target(kind, path, *found[0].lines, Symbol(path, found[0].place.symbol, kind, *found[0].lines))
    if found:
        choices = tuple(str(part.place) for part in found[:MOST_CANDIDATES])
        return Unresolved(name, f"is ambiguous: it has {len(found)} matches", choices)
    owner, _, last = name.rpartition(".")
    parts = [part for part in outline.parts if isinstance(part.steps[-1], str)]
    near = [
        *nearest(last, {str(it.place): it.place.short_name for it in parts if it.place.owner == owner}),
        *(str(it.place) for it in parts if it.own_name.lower() == last.lower()),
        *nearest(name, {str(it.place): it.place.symbol for it in parts}),
    ] or [str(it.place) for it in parts if it.place.owner == owner and (owner or not outline.file.parsed)]
    if outline.file.parsed and not (near and owner):
        return None
    return Unresolved(name, f"names no {kind} in {path}", tuple(dict.fromkeys(near))[:MOST_CANDIDATES])
