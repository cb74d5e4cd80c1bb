"""`investigate` change: what the working tree changed, the knowledge that it touched, its tests and its problems."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from icn.anchors.kinds import kind_of
from icn.anchors.symbol_diff import Difference
from icn.recall.change import Impact, impact_of, is_unverified, leftovers
from icn.recall.wording import DEPENDENT, UNVERIFIED, VIOLATED, counted, memory_line, next_steps
from icn.store.memories import Memory
from icn.tools.investigate import shapes
from icn.tools.problems import test_json, write_problems, write_tests
from icn.tools.reply import Page, Reply
from icn.tools.requests import InvestigateRequest
from icn.tools.session import Call
from icn.tools.views import SHORT_COMMIT, memory_json, place_json, usage_json, usage_text

_TOKENS_PER_ENTRY = 225  # of the budget, for each entry that one list may show
_FEWEST_ENTRIES = 10
TRUSTED = "On the changed code, and still trusted"


def change(call: Call, request: InvestigateRequest) -> Reply[shapes.Change]:
    call.require_present()
    ws = call.open()
    call.note_if_indexing(ws)
    impact = impact_of(ws, request.base, with_problems=request.find_problems, personal=call.personal_if_any(ws))
    call.notes += filter(None, [impact.differences.base.note])
    page = call.page(request.budget)
    data = write_change(page, impact)
    left = leftovers(ws, impact.differences)
    lines = [f"- {name}: {usage_text(usage)}" for name, usage in left]
    title = "Old names still written (by text alone):"
    written = page.section(title, lines, noun="old names", more="a larger budget", limit=_limit(page) // 2, priority=3)
    if steps := next_steps(it for it in impact.concerned if not it.violations):  # a violation's problem has its own
        page.line(f"Next: {' '.join(steps)}", priority=4)
    text = page.render()
    shown: list[shapes.Leftover] = [{"name": name, **usage_json(usage)} for name, usage in left[: written.shown]]
    return Reply({**data(), "leftovers": shown}, text)


def write_change(
    page: Page, impact: Impact, more: str = "a larger budget", violated: Sequence[Memory] = ()
) -> Callable[[], shapes.Impact]:
    """Returns what gives the same as JSON, once the page is rendered. `violated` may go beyond the change."""
    limit = _limit(page)
    differences = impact.differences.listed
    violated = violated or [memory for memory in impact.concerned if memory.violations]
    unverified, dependents, trusted = impact.by_state(violated)
    callee_rules = [memory for memory in impact.callee_rules if memory not in impact.dependents]

    page.line(summary(impact))
    lines = [f"- {difference_line(it)}" for it in differences[:limit]]
    listed = page.section("", lines, noun="changes", more=more, total=len(differences), priority=1)
    groups = (
        (VIOLATED, violated, "violated rules", limit, 6),
        (UNVERIFIED, unverified, "unverified memories", limit, 5),
        (DEPENDENT, dependents, "memories with a changed dependency", limit, 4),
        (TRUSTED, trusted, "trusted memories", limit // 2, 2),
        ("Rules on what it calls", callee_rules, "rules on callees", limit // 4, 2),
    )
    sections = [
        page.section(
            f"{title}:", [f"- {memory_line(it)}" for it in found], noun=noun, more=more, limit=most, priority=at
        )
        for title, found, noun, most, at in groups
    ]
    problem_list = write_problems(page, impact.problems, more=more, limit=limit // 2, priority=3)
    test_list = write_tests(page, impact.tests, more=more, limit=limit // 3)

    def as_json() -> shapes.Impact:
        named = [it for it in differences[: listed.shown] if it.region.place.symbol]
        *touched, on_callees = (group[1][: section.shown] for group, section in zip(groups, sections, strict=True))
        shown = [memory for group in touched for memory in group]
        return {
            "base": impact.differences.base.commit or None,
            "files": [it.path for it in impact.differences.files[:limit]],
            "symbols": [difference_json(it) for it in named if _is_symbol(it)],
            "parts": [difference_json(it) for it in named if not _is_symbol(it)],
            "memories": [*map(memory_json, shown)],
            "callee_rules": [*map(memory_json, on_callees)],
            "tests": [*map(test_json, impact.tests[: test_list.shown])],
            "problems": problem_list.json({memory.id for memory in shown}),
            "totals": {
                "files": len(impact.differences.files),
                "symbols": sum(map(_is_symbol, differences)),
                "memories": len(impact.concerned),
                "unverified": sum(map(is_unverified, impact.memories)),
                "dependents": len(impact.dependents),
            },
        }

    return as_json


def _is_symbol(difference: Difference) -> bool:
    return kind_of(difference.region.scope).is_symbol


def _limit(page: Page) -> int:
    return max(_FEWEST_ENTRIES, page.budget // _TOKENS_PER_ENTRY)


def summary(impact: Impact) -> str:
    base, files = impact.differences.base, impact.differences.files
    since = f"Since {base.name}" + (f" ({base.commit[:SHORT_COMMIT]})" if base.name not in base.commit else "")
    since = since if base.commit else "So far"
    if not files:
        return f"{since}: no file has changed."
    symbols = sum(it.is_own and bool(it.region.place.symbol) for it in impact.differences.regions)
    if not impact.differences.regions:
        return f"{since}: only comments or formatting changed, in {counted(len(files), 'file')}."
    knowledge = counted(len(impact.concerned), "memory", "memories") if impact.concerned else "no memory"
    return f"{since}: {counted(symbols, 'symbol')} changed in {counted(len(files), 'file')}, touching {knowledge}."


def difference_line(difference: Difference) -> str:
    region = difference.region
    where = f"{region.place.path}:{region.lines[0]} {region.place.symbol}" if region.place.symbol else region.place.path
    return f"{difference.what} {where}" + (f" (was {difference.formerly.place})" if difference.formerly else "")


def difference_json(difference: Difference) -> shapes.Difference:
    place, lines = difference.region.place, difference.region.lines
    data: shapes.Difference = {**place_json(place.path, place.symbol, lines[0], lines[1]), "change": difference.what}
    formerly = difference.formerly
    return shapes.MovedDifference({**data, "formerly": str(formerly.place)}) if formerly else data
