"""`investigate` verify: judge every anchor again and report. It can lower trust, and never raises it."""

from __future__ import annotations

from icn.anchors.statuses import BEST_TO_WORST
from icn.recall.wording import DEPENDENT, UNVERIFIED, anchor_place, counted, memory_line, next_steps, one_line
from icn.store import memories, placements
from icn.store.memories import Memory
from icn.tools.investigate import shapes
from icn.tools.reply import Reply
from icn.tools.requests import InvestigateRequest
from icn.tools.session import Call
from icn.tools.views import memory_json
from icn.trust.refresh import refresh

_MOST_SHOWN = 50
_MOST_ANCHORS = 3


def verify(call: Call, request: InvestigateRequest) -> Reply[shapes.Verification]:
    call.require_present()
    ws = call.open(wait=False)
    refresh(ws, everything=True)
    counts = placements.counts(ws.store)
    unverified_ids, followed_ids = placements.unverified(ws.store, all_harvested=True), placements.followed(ws.store)
    unverified, followed = (memories.load(ws.store, ids[:_MOST_SHOWN]) for ids in (unverified_ids, followed_ids))

    page = call.page(request.budget)
    tally = ", ".join(f"{counts[status]:,} {status}" for status in BEST_TO_WORST if counts[status])
    page.line(f"Checked {counted(sum(counts.values()), 'anchor')} against the working tree{tally and ': '}{tally}.")
    listed = page.section(
        f"{UNVERIFIED}:",
        [*map(_entry, unverified)],
        noun="unverified memories",
        more='memory(action="list", anchor_status=…)',
        total=len(unverified_ids),
        priority=1,
    )
    moved = page.section(
        "Followed through a move or a rename:", [*map(_entry, followed)], noun="followed", total=len(followed_ids)
    )
    leaning = [memory for memory in memories.with_changed_dependencies(ws.store) if not memory.is_stale]
    lines = [f"- {memory_line(memory)}" for memory in leaning[:_MOST_SHOWN]]
    dependents = page.section(f"{DEPENDENT}:", lines, noun="memories", total=len(leaning))
    if steps := next_steps([*unverified, *leaning], is_due=True):
        page.line(f"Next: {' '.join(steps)}")
    text = page.render()
    data: shapes.Verification = {
        "anchors": counts,
        "memories": [*map(memory_json, unverified[: listed.shown])],
        "total": len(unverified_ids),
        "dependents": [*map(memory_json, leaning[: dependents.shown])],
        "followed": [*map(memory_json, followed[: moved.shown])],
    }
    return Reply(data, text)


def _entry(memory: Memory) -> str:
    noteworthy = sorted((anchor for anchor in memory.anchors if anchor.confidence < 1), key=lambda a: a.confidence)
    lines = [f"  {anchor_place(anchor)}: {one_line(anchor.reason)}" for anchor in noteworthy[:_MOST_ANCHORS]]
    return "\n".join([f"- {memory_line(memory, place=False)}", *lines])
