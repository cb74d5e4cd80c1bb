"""Find the part that a reference names. One that names several, or none, gets candidates and is never guessed."""

from __future__ import annotations

from icn.anchors.parts.outline import Outline, dotted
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
    return _miss(outline, kind, name) if outline.parts else None


def _miss(outline: Outline, kind: str, name: str) -> Unresolved | None:
    file, (owner, _, last) = outline.file, dotted(name).rpartition(".")
    parts = [part for part in outline.parts if isinstance(part.steps[-1], str)]
    inside = [part for part in parts if ".".join(map(str, part.steps[:-1])) == owner]
    members = [symbol for symbol in file.symbols if symbol.place.owner == owner]
    near = [
        *nearest(last, {str(it.place): it.place.short_name for it in (*inside, *members)}),
        *(str(it.place) for it in parts if it.own_name.lower() == last.lower()),
        *nearest(name, {str(it.place): it.place.symbol for it in parts}),
    ] or [str(it.place) for it in inside]
    if file.parsed and not (owner and (inside or (near and not name.endswith("]")))):  # `Box[T]` is a type
        return None
    sought = f"symbol or {kind}" if members else kind
    return Unresolved(name, f"names no {sought} in {file.path}", tuple(dict.fromkeys(near))[:MOST_CANDIDATES])
