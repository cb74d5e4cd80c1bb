"""`memory` review: the unverified rules and decisions with the diff behind each, then what could be tidied away.

Without a queue, stale rules pile up unread. Each entry holds what is needed to settle it without another call.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from itertools import combinations

from icn.knowledge.overlaps import relations
from icn.knowledge.scoping import dead_scopes
from icn.recall import evidence, noise
from icn.recall.claim_lines import claim_first
from icn.recall.wording import REANCHOR, SETTLE, anchor_place, check_step, clip, counted, memory_line, one_line
from icn.store import checks, memories, placements
from icn.store.events import timestamp
from icn.store.harvested import live_rules
from icn.store.kinds import GOVERNING_KINDS
from icn.store.memories import Memory
from icn.store.placements import Placement
from icn.tools.memory import shapes
from icn.tools.memory.noise import write_noisy
from icn.tools.reply import Reply
from icn.tools.requests import MemoryRequest
from icn.tools.session import Call
from icn.tools.views import anchor_json, memory_json
from icn.trust.vouching import diff_since_vouched
from icn.workspace import Workspace

_MOST_GROUPS = 100
_MOST_IN_GROUP = 20
_MOST_TO_TIDY = 10
_MOST_COMPARED = 40  # the latest memories on one region of code
_DIFF_LINES, _DIFF_WIDTH = 60, 200
_OLD_AFTER = timedelta(days=30)
_NEXT_STEP = f'{SETTLE} Ids can be joined by commas. If its code is elsewhere, "reanchor" with symbol.'


@dataclass
class _Group:
    """One region of code, and the unverified memories on it."""

    place: Placement
    members: list[tuple[Memory, Placement]] = field(default_factory=list)
    is_dependency: bool = False  # they are not on it, but depend on it


def review(call: Call, request: MemoryRequest) -> Reply[shapes.Review]:
    ws = call.open(wait=False)
    unverified = memories.load(ws.store, placements.unverified(ws.store))
    binding = [memory for memory in unverified if memory.kind in GOVERNING_KINDS]
    others = len(unverified) - len(binding)
    leaning = memories.with_changed_dependencies(ws.store)
    excuses = evidence.evidence_for([*binding, *leaning], evidence.last_passed(ws))
    groups = _with_evidence_last([*_by_code(binding), *_by_dependency(leaning)], excuses)[request.offset :]
    failing = sorted(memories.load_live(ws.store, checks.not_holding(ws.store)), key=lambda it: not it.violations)
    binding += [memory for memory in leaning if not memory.is_stale]
    queue = [_with_diffs(ws, group, excuses) for group in groups[: min(request.limit, _MOST_GROUPS)]]
    duplicates = _duplicates(ws)
    old_ids = memories.old_notes(ws.store, timestamp(datetime.now(UTC) - _OLD_AFTER))
    old_notes = memories.load(ws.store, old_ids[:_MOST_TO_TIDY])

    page = call.page()
    unheld = f", and {counted(len(failing), 'check that does', 'checks that do')} not hold" * bool(failing)
    page.line(f"{counted(len(binding), 'rule or decision', 'rules and decisions')} to review{unheld}.")
    page.section(
        "Checks that do not hold:",
        [f"- {memory_line(memory)}" for memory in failing[:_MOST_GROUPS]],
        noun="checks",
        total=len(failing),
        priority=3,
    )
    for step in dict.fromkeys(check_step(memory.check) for memory in failing if memory.check):
        page.line(step)
    shown = page.section(
        "",
        [text for text, _ in queue],
        noun="places",
        more="settle these, or raise offset by the number shown",
        total=len(groups),
        priority=2,
    )
    statuses = {memory.anchor_status for memory in binding}
    if statuses - {"ORPHANED"}:
        page.line(_NEXT_STEP)
    if "ORPHANED" in statuses:
        page.line(REANCHOR)
    if others:
        page.line(
            f'Also unverified: {counted(others, "other memory", "other memories")} (investigate(action="verify")).'
        )
    unasked = {rule.id for rule in live_rules(ws.store)}
    dead = {id_: entries for id_, entries in dead_scopes(ws).items() if id_ not in unasked}
    scoped = memories.load_live(ws.store, dead)[:_MOST_GROUPS]
    page.section(
        'Scopes that match nothing. "unscope" with applies_to drops just those; "reanchor" replaces all its places:',
        [f"- {one_line(', '.join(dead[memory.id]))}: {memory_line(memory)}" for memory in scoped],
        noun="dead scopes",
        total=len(dead),
        priority=1,
    )
    pairs = [memories.load(ws.store, pair) for pair in duplicates[:_MOST_TO_TIDY]]
    page.section(
        "Near duplicates; resolve one of each pair:",
        [f"- {memory_line(first)}\n  {memory_line(second, place=False)}" for first, second in pairs],
        noun="pairs",
        total=len(duplicates),
        priority=1,
    )
    notes = [f"- {memory.created_at[:10]} {memory_line(memory)}" for memory in old_notes]
    page.section("Old passing notes that could be resolved:", notes, noun="old notes", total=len(old_ids))
    noisy = write_noisy(page, noise.from_verifications(ws))
    text = page.render()
    listed = {memory.id: memory for group in groups[: shown.shown] for memory, _ in group.members[:_MOST_IN_GROUP]}
    data: shapes.Review = {
        "queue": [entry for _, entry in queue[: shown.shown]],
        "memories": [*map(memory_json, listed.values())],
        "total": len(binding),
        "duplicates": [[*map(memory_json, pair)] for pair in pairs],
        "noisy": noisy,
        "checks": [*map(memory_json, failing[:_MOST_GROUPS])],
        "dead_scopes": [{"memory": memory_json(memory), "scopes": dead[memory.id]} for memory in scoped],
        "old_notes": [*map(memory_json, old_notes)],
    }
    return Reply(data, text)


def _by_code(worst_first: list[Memory]) -> list[_Group]:
    groups: dict[str, _Group] = {}
    for memory in worst_first:
        for anchor in memory.anchors:
            if anchor.status != "ACTIVE":
                groups.setdefault(anchor_place(anchor), _Group(anchor)).members.append((memory, anchor))
    return list(groups.values())


def _by_dependency(weightiest_first: list[Memory]) -> list[_Group]:
    groups: dict[tuple[str, str], _Group] = {}
    for memory in weightiest_first:
        for it in memory.changed_dependencies:
            groups.setdefault((it.path, it.symbol), _Group(it, is_dependency=True)).members.append((memory, it))
    return list(groups.values())


def _with_evidence_last(groups: list[_Group], excuses: dict[str, str]) -> list[_Group]:
    for group in groups:
        group.members.sort(key=lambda member: member[0].id in excuses)
    return sorted(groups, key=lambda group: group.members[0][0].id in excuses)


def _with_diffs(ws: Workspace, group: _Group, excuses: dict[str, str]) -> tuple[str, shapes.Queued]:
    """As text and as JSON. Memories that were verified on the same code share one diff."""
    by_diff: dict[str, list[Memory]] = {}
    for memory, anchor in group.members[:_MOST_IN_GROUP]:
        diff = "" if anchor.status == "ORPHANED" else diff_since_vouched(ws, anchor.anchor_id)
        by_diff.setdefault(_bounded(claim_first(memory, diff, _DIFF_LINES)), []).append(memory)
    status = "is a dependency of these" if group.is_dependency else group.place.status
    lines = [f"{anchor_place(group.place)} {status}: {one_line(group.place.reason, 400)}"]
    for diff, sharing in by_diff.items():
        for memory in sharing:
            lines.append(f"- {memory_line(memory, place=group.is_dependency)}")
            lines += [f"  Evidence: {excuses[memory.id]}."] if memory.id in excuses else []
        lines += [f"    {line}" for line in diff.splitlines()]
    if len(group.members) > _MOST_IN_GROUP:
        lines.append(f"- and {len(group.members) - _MOST_IN_GROUP} more, shown once these are settled")
    entries: list[shapes.Doubt] = [
        {"id": it.id, "diff": diff, "evidence": excuses.get(it.id)} for diff, same in by_diff.items() for it in same
    ]
    # A verification is of the whole memory, and this diff says nothing of a change to its own code.
    if ids := ",".join(it.id for same in by_diff.values() for it in same if not it.is_stale):
        lines.append(f'  For those that still hold: memory(action="verify", memory_id="{ids}", reason=…)')
    return "\n".join(lines), {**anchor_json(group.place), "memories": entries, "dependency": group.is_dependency}


def _bounded(diff: str) -> str:
    lines = [clip(line, _DIFF_WIDTH) for line in diff.splitlines()]
    rest = [f"… {len(lines) - _DIFF_LINES} more lines of diff"] if len(lines) > _DIFF_LINES else []
    return "\n".join(lines[:_DIFF_LINES] + rest)


def _duplicates(ws: Workspace) -> list[tuple[str, str]]:
    """Among live memories on the same code, and among unanchored ones. A summary may restate its own entries."""
    groups = [claims[:_MOST_COMPARED] for claims in memories.claims_by_place(ws.store) if len(claims) > 1]
    relate = relations(ws, {id_: title for claims in groups for id_, _, title in claims})
    found = (
        (old_id, new_id)
        for claims in groups
        for (new_id, new_event, _), (old_id, old_event, _) in combinations(claims, 2)
        if new_event != old_event and relate(old_id, new_id) == "duplicate"
    )
    authorities = memories.authorities(ws.store)
    return [pair for pair in dict.fromkeys(found) if {authorities[id_] for id_ in pair} != {"harvested"}]
