"""The check as text for a terminal or a log, and as JSON. Both are `investigate`'s change, with the verdict added."""

from __future__ import annotations

import json

from icn.recall.wording import memory_line, one_line
from icn.tools.check.gate import HOW_TO_PASS, Check
from icn.tools.investigate.change import write_change
from icn.tools.reply import Page
from icn.tools.views import memory_json

_MOST_LISTED = 50
_JSON_BUDGET = 250_000  # tokens; a program reads it, so next to nothing is left out


def as_text(check: Check) -> str:
    page = Page()
    page.line(f"root: {check.root}")
    page.section("", [f"Note: {one_line(note, 400)}" for note in check.notes], noun="notes", limit=10, priority=90)
    write_change(page, check.impact, more="--format json")
    added = [f"- {', '.join(it.verbs)} {memory_line(it.memory)}" for it in check.added]
    page.section("Knowledge in this change:", added, noun="additions", more="--format json", limit=_MOST_LISTED)
    lines = [page.render(), check.conclusion]
    if check.failing:
        ids = [memory.id for memory in check.failing[:_MOST_LISTED]]
        lines += [f"  {','.join(ids)}{',…' * (len(ids) < len(check.failing))}", HOW_TO_PASS]
    return "\n".join(lines)


def as_json(check: Check) -> str:
    page = Page(_JSON_BUDGET)
    data = write_change(page, check.impact)
    page.render()
    return json.dumps(
        {
            "root": check.root,
            "notes": check.notes,
            **data(),
            "added": [{**memory_json(it.memory), "events": it.verbs} for it in check.added],
            "fail_on": check.fail_on or None,
            "failing": [memory.id for memory in check.failing],
            "passed": not check.failing,
        }
    )
