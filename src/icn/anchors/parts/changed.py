"""Which parts of a file an edit changed, added or removed, so that a report names the key and not just its file."""

from __future__ import annotations

from icn.anchors.parts.outline import Outline, Part
from icn.anchors.symbol_diff import Difference


def changed_parts(before: Outline, after: Outline) -> list[Difference]:
    """The innermost that changed, and the outermost that came or went. An item of a list counts as its list."""
    if before.error or after.error:
        return []
    came, went = _only_in(after, before), _only_in(before, after)
    changed = [
        part
        for route, parts in after.by_route.items()
        if (earlier := before.by_route.get(route)) and not route.endswith("[]")
        for part in _differing(parts, earlier)
    ]
    holders = {part.trail[:end] for part in (*came, *went, *changed) for end in range(len(part.trail))}
    found = [
        *(Difference("changed", part) for part in changed if part.trail not in holders),
        *(Difference("added", part) for part in came),
        *(Difference("removed", part) for part in went),
    ]
    return sorted(found, key=lambda it: it.region.lines)


def _only_in(outline: Outline, other: Outline) -> list[Part]:
    parts = [part for part in outline.parts if part.route not in other.by_route and not part.route.endswith("[]")]
    trails = {part.trail for part in parts}
    return [part for part in parts if not any(part.trail[:end] in trails for end in range(len(part.trail)))]


def _differing(parts: list[Part], earlier: list[Part]) -> list[Part]:
    """Of those on one route. An insertion renumbers the others, and changes none of them."""
    old = {(part.fingerprint.content, *part.hidden) for part in earlier}
    return [part for part in parts if (part.fingerprint.content, *part.hidden) not in old]
