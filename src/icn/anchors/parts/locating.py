"""The steps of the cascade for a part: at its place, in the file that its own became, and then among new parts.

A value means something only under its key. So an equal one elsewhere is trusted only if it is too rich to be equal
by accident, or if the table around it came along; and never when it went over to another table that was there.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from icn.anchors import similarity, verdicts
from icn.anchors.changes import FileChange, Worktree
from icn.anchors.model import CodeSnapshot
from icn.anchors.parts.outline import Outline, Part, fingerprint_of
from icn.anchors.verdicts import Verdict

_ALIKE_NAMES = 0.3
_MOST_WEIGHED = 200


def locate(
    kind: type[Outline], snapshots: Sequence[CodeSnapshot], seen: CodeSnapshot | None, tree: Worktree
) -> Verdict:
    last = seen or snapshots[0]
    in_place = []
    for snapshot in dict.fromkeys((last, *snapshots)):
        file = tree.file(snapshot.path) or (tree.successor(snapshot) if snapshot is last else None)
        if file and snapshot is last and kind.of(file).error:
            return verdicts.unparsable(file.path)
        if part := file and pick(snapshot, kind.of(file)):
            in_place.append((snapshot, part))
    for snapshot, part in in_place:
        if part.is_broken and snapshots[0].errors != "in it":
            return verdicts.unparsable(part.place.path, part)
        # At a place that was only seen, it may have been a guess, and then equal values prove nothing.
        was_followed = snapshot in snapshots or _is_itself(snapshots[0], part, kind, tree)
        if was_followed and not _lost_a_twin(snapshot, part) and (verdict := _intact(snapshots, part)):
            return verdict
        if snapshot is snapshots[0]:
            break  # it was edited where it is, so the old value at an earlier place is only a twin
    if not in_place:
        return _gone(kind, snapshots, last, tree)
    part = in_place[0][1]
    if _is_equal(snapshots[0], part) and part.route != snapshots[0].node:
        return verdicts.drifted(snapshots[0], part, 1)
    return verdicts.changed(snapshots[0], part)


def pick(snapshot: CodeSnapshot, outline: Outline) -> Part | None:
    """Out of those on its route. One that stood beside it is never taken for it."""
    parts = outline.by_route.get(snapshot.node or snapshot.symbol, [])
    if len(parts) <= 1 and len(snapshot.namesakes) <= 1:
        return parts[0] if parts else None

    def fit(part: Part) -> tuple[float, bool, bool]:
        return _family(snapshot, part), _is_equal(snapshot, part), part.place.symbol == snapshot.symbol

    others = set(snapshot.namesakes) - {snapshot.signature}
    return max((part for part in parts if part.signature not in others), key=fit, default=None)


def twins(kind: type[Outline], snapshot: CodeSnapshot, changes: Iterable[FileChange]) -> tuple[str, ...]:
    whole = [FileChange(it.path, None, it.after) if it.path == snapshot.path else it for it in changes]
    ranked = _ranked(snapshot, _new_parts(kind, snapshot, whole), {snapshot.path})
    return tuple(dict.fromkeys(str(part.place) for _, part in ranked if part.place != snapshot.place))[
        : similarity.MOST_TWINS
    ]


def _gone(kind: type[Outline], snapshots: Sequence[CodeSnapshot], last: CodeSnapshot, tree: Worktree) -> Verdict:
    home = tree.file(last.path) or tree.successor(last)
    if home and home.broke_since(snapshots[0]):
        return verdicts.unparsable(home.path)
    changes = tree.changes(last).net(but=lambda old: False)
    twins = {twin for snapshot in (last, *snapshots) for twin in snapshot.twins}
    new = (part for part in _new_parts(kind, last, changes) if str(part.place) not in twins)
    ranked = _ranked(last, new, {last.path, home.path if home else ""})
    scores = [score for score, _ in ranked] + [0, 0]
    if scores[0] < similarity.BAR or scores[0] - scores[1] < similarity.CLEAR_LEAD:
        return verdicts.orphaned(str(last.place), [(part, _likeness(last, part)) for _, part in ranked[:4]])
    best = ranked[0][1]
    verdict = _intact(snapshots, best) if _is_itself(snapshots[0], best, kind, tree) else None
    return verdict or verdicts.drifted(last, best, _likeness(last, best))


def _intact(snapshots: Sequence[CodeSnapshot], part: Part) -> Verdict | None:
    equal = tuple(snapshot for snapshot in snapshots if _is_equal(snapshot, part))
    if not equal:
        return None
    if any((it.path, it.node) == (part.place.path, part.route) for it in equal):
        return verdicts.unchanged(part, equal)
    if _has_its_name(equal[0], part):
        return verdicts.moved(equal[0].place, part, equal)
    return verdicts.renamed(equal[0].place, part, equal)


def _is_itself(snapshot: CodeSnapshot, part: Part, kind: type[Outline], tree: Worktree) -> bool:
    """Whether an equal value at another place can be taken for the one that was vouched for."""
    old_file = tree.file(snapshot.path)
    is_rich = not part.fingerprint.is_trivial
    came_along = _has_its_name(snapshot, part) and _family(snapshot, part) >= similarity.FAMILY_SHARE
    if part.route == snapshot.node:
        return is_rich or came_along or tree.successor(snapshot) is part.file
    owner = part.route.removesuffix(part.own_name)
    if snapshot.node.startswith(owner) and (part.kind == "section" or "." not in snapshot.node.removeprefix(owner)):
        return is_rich
    old_owner = snapshot.node.rpartition(".")[0]
    stays = old_file and (not old_owner or old_owner in kind.of(old_file).by_route or old_owner in old_file.by_name)
    return came_along and not stays


def _new_parts(kind: type[Outline], last: CodeSnapshot, changes: Iterable[FileChange]) -> Iterator[Part]:
    """Only files that have its name or some of its words are read."""
    sieve = similarity.Sieve(
        last.place.short_name, fingerprint_of(" ".join(last.source.split())) if last.source else None
    )
    for change in changes:
        if change.after and kind.reads(change.path) and (change.path == last.path or sieve.passes(change.after.utf8)):
            before = kind.of(change.before).by_route if change.before else {}
            for part in kind.of(change.after).parts:
                if part.route not in before and change.only in ("", part.place.short_name):
                    yield part


def _ranked(last: CodeSnapshot, parts: Iterable[Part], homes: set[str]) -> list[tuple[float, Part]]:
    def promise(part: Part) -> tuple[bool, bool, bool]:
        return _has_its_name(last, part), part.place.path in homes, part.place.owner == last.place.owner

    def score(part: Part) -> float:
        has_name, is_home, has_owner = promise(part)
        name = similarity.name_likeness(last.place.short_name, part.place.short_name)
        family = _family(last, part)
        body = _likeness(last, part)
        is_borne_out = (has_name and (is_home or family >= similarity.FAMILY_SHARE)) or (
            is_home and has_owner and name >= _ALIKE_NAMES
        )
        if part.fingerprint.is_trivial and not is_borne_out:
            body = 0  # `true` is everywhere
        return body + similarity.NAME_BONUS * name + similarity.SURROUNDINGS_BONUS * (is_home + has_owner + family) / 3

    scored = ((score(part), part) for part in sorted(parts, key=promise, reverse=True)[:_MOST_WEIGHED])
    return sorted((it for it in scored if it[0] >= similarity.WORTH_NAMING), key=lambda it: -it[0])


def _likeness(snapshot: CodeSnapshot, part: Part) -> float:
    if _is_equal(snapshot, part):
        return 1.0
    return similarity.body_likeness(fingerprint_of(snapshot.source), fingerprint_of(part.text))


def _is_equal(snapshot: CodeSnapshot, part: Part) -> bool:
    now = part.fingerprint
    return snapshot.source == part.text or (snapshot.content, snapshot.details) == (now.content, now.details)


def _has_its_name(snapshot: CodeSnapshot, part: Part) -> bool:
    return f".{snapshot.node}".removesuffix("[]").endswith(f".{part.own_name}")


def _family(snapshot: CodeSnapshot, part: Part) -> float:
    if snapshot.neighbours == part.neighbours:
        return 1.0
    return similarity.shared(frozenset(snapshot.neighbours), frozenset(part.neighbours))


def _lost_a_twin(snapshot: CodeSnapshot, part: Part) -> bool:
    """Of several that nothing told apart, one is gone, and it may be this one."""
    was = snapshot.namesakes.count(snapshot.signature)
    namesakes = part.outline.by_route[part.route]
    return (
        was > 1
        and len(namesakes) < len(snapshot.namesakes)
        and sum(it.signature == snapshot.signature for it in namesakes) < was
    )
