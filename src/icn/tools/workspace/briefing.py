"""The briefing as text and as JSON, each within its budget however much is known."""

from __future__ import annotations

import json
from typing import Any, cast

from icn.recall.briefing import BROUGHT_BY_A_HOOK, ESSENTIAL, Briefing, Headlines, standing
from icn.recall.wording import DEPENDENT, LEAD, REVIEW, UNVERIFIED, anchor_place, counted, memory_line, one_line, some
from icn.store.memories import Memory
from icn.tools.problems import problem_json, write_problems
from icn.tools.reply import CHARACTERS_PER_TOKEN, Page
from icn.tools.views import headline_json
from icn.tools.workspace import shapes

BRIEFING_BUDGET = 1200
_TITLE_CHARACTERS = 150
_ESSENTIAL_CHARACTERS = 240
_MOST_FILES = 8
_MOST_COPIES = 8
_MOST_PROBLEMS = 3
_HOW_TO_START = (
    "Nothing is recorded here yet. investigate(query=…) finds code; record(summary=…, symbols=[…]) keeps what you "
    "learn. `icn harvest` draws first knowledge from rule files, reverts, fixes and comments (`--preview` looks first)."
)


def write_briefing(page: Page, briefing: Briefing) -> None:
    if not briefing.live:
        _write_start(page, briefing)
    shown: set[str] = set()

    def headlines(title: str, group: Headlines, noun: str = "", more: str = "", *, yields: bool = False) -> None:
        fresh = [memory for memory in group.memories if memory.id not in shown]
        total = group.total - (len(group.memories) - len(fresh))
        shown.update(id_ for memory in fresh for id_ in (memory.id, *group.copies.get(memory.id, ())))
        lines = [_line(memory, len(group.copies.get(memory.id, ()))) for memory in fresh]
        section = page.section(f"{title}:", lines, noun=noun, more=more, total=total)
        for memory, entry in zip(fresh, section.entries, strict=True):
            entry.priority = 2 * standing(memory) + (not yields or standing(memory) == ESSENTIAL)

    # Among those of one standing, a tight budget shortens each list in turn and empties none.
    headlines("Applies everywhere", briefing.everywhere, "standing instructions", 'memory(action="list")')
    headlines("Rules", briefing.rules, "rules", "investigate finds those on your code")
    headlines("Critical", briefing.critical, "critical memories")
    headlines("Tried and rejected", briefing.rejected, "failed attempts", 'memory(kind="failed_attempt")')
    headlines(UNVERIFIED, briefing.unverified)
    headlines(DEPENDENT, briefing.dependent)
    headlines("Decisions and conventions", briefing.decisions, "decisions", 'memory(kind="decision")', yields=True)
    headlines("Documents", briefing.documents, "documents", yields=True)
    doubts = {"Unverified": briefing.unverified.total, DEPENDENT: briefing.dependent.total}
    if counts := [f"{label}: {count:,}." for label, count in doubts.items() if count]:
        page.line(" ".join([*counts, LEAD, REVIEW]))
    write_problems(page, briefing.stale_instructions, more="`icn check`", limit=_MOST_PROBLEMS, priority=5)
    if briefing.concentrated:
        page.line(f"Most knowledge is in: {_tally(briefing.concentrated)}", priority=6)
    page.section("Where we were:", _whereabouts(briefing), priority=8)


def briefing_json(briefing: Briefing) -> shapes.Briefing:
    groups = {
        name: getattr(briefing, name)
        for name in ("everywhere", "rules", "rejected", "unverified", "decisions", "documents")
    }
    stale, dependent = briefing.unverified, briefing.dependent
    groups["unverified"] = Headlines(stale.memories + dependent.memories, stale.total + dependent.total, stale.copies)
    data: shapes.Briefing = {
        "totals": {"memories": briefing.live}
        | {name: group.total + sum(map(len, group.copies.values())) for name, group in groups.items()},
        "checkpoint_note": _headline(briefing.note) if briefing.note else None,
        "checkpoint": one_line(briefing.checkpoint, _TITLE_CHARACTERS) or None,
        "resume_point": None,
        "start": None if briefing.live else _HOW_TO_START,
        "everywhere": _headlines(briefing.everywhere),
        "rules": _headlines(briefing.rules) + _headlines(briefing.critical),
        "rejected": _headlines(briefing.rejected),
        "unverified": _headlines(groups["unverified"]),
        "decisions": _headlines(briefing.decisions),
        "documents": _headlines(briefing.documents),
        "concentrated": [{"path": path, "memories": count} for path, count in briefing.concentrated],
        "folders": [{"path": path, "files": count} for path, count in briefing.folders],
        "problems": [*map(problem_json, briefing.stale_instructions[: 2 * _MOST_PROBLEMS])],
        "uncommitted": briefing.uncommitted[:_MOST_FILES],
    }
    if at := briefing.resume_point:
        data["resume_point"] = {"branch": at.branch, "files": at.files[:3], "symbols": at.symbols[:3], "at": at.at}
    lists = [value for value in data.values() if isinstance(value, list)]
    standings = {it.id: standing(it) for group in (*groups.values(), briefing.critical) for it in group.memories}

    def surplus(entries: list[Any]) -> tuple[int, int]:
        last = entries[-1]
        return -standings.get(last.get("id", "") if isinstance(last, dict) else "", BROUGHT_BY_A_HOOK), len(entries)

    while len(json.dumps(data)) > BRIEFING_BUDGET * CHARACTERS_PER_TOKEN and any(lists):
        max(filter(None, reversed(lists)), key=surplus).pop()
    return data


def _write_start(page: Page, briefing: Briefing) -> None:
    if briefing.folders:
        page.line(f"Source files by folder: {_tally(briefing.folders)}", priority=3)
    page.line(_HOW_TO_START)


def _whereabouts(briefing: Briefing) -> list[str]:
    lines = [_line(briefing.note)] if briefing.note else []
    if briefing.checkpoint:
        lines.append(f"Last agit checkpoint: {one_line(briefing.checkpoint, _TITLE_CHARACTERS)}")
    if (point := briefing.resume_point) and (point.symbols or point.files):
        lines.append(
            f"The last session, on {point.branch or 'no branch'}, changed: {_some(point.symbols or point.files)}"
        )
    if briefing.uncommitted:
        lines.append(f"{counted(len(briefing.uncommitted), 'uncommitted file')}: {_some(briefing.uncommitted)}")
    return lines


def _line(memory: Memory, copies: int = 0) -> str:
    """Nothing else will tell the rest of what has no anchor and is essential."""
    is_whole = standing(memory) == ESSENTIAL and not memory.anchors
    line = memory_line(memory, most_places=1, title_characters=_ESSENTIAL_CHARACTERS if is_whole else _TITLE_CHARACTERS)
    return line + f" (and {counted(copies, 'near copy', 'near copies')})" * bool(copies)


def _headlines(group: Headlines) -> list[shapes.Briefed]:
    found = [*map(_headline, group.memories)]
    for headline in found:
        if copies := group.copies.get(headline["id"]):
            headline["copies"] = copies[:_MOST_COPIES]
    return found


def _headline(memory: Memory) -> shapes.Briefed:
    place = next(map(anchor_place, memory.anchors), "")
    title = one_line(memory.title, _TITLE_CHARACTERS)
    data = cast(shapes.Briefed, {**headline_json(memory), "title": title, "place": place})
    if memory.other_branch:
        data["other_branch"] = memory.other_branch
    return data


def _tally(counts: list[tuple[str, int]]) -> str:
    return one_line(", ".join(f"{name} ({count})" for name, count in counts), 400)


def _some(names: list[str]) -> str:
    return one_line(some(names, _MOST_FILES), 400)
