"""The check as text and JSON, which are `investigate`'s change with the verdict added, and as Markdown.

Anyone who can open a pull request can write a memory or name a file, so in Markdown all such text is escaped.
"""

from __future__ import annotations

import json
import re
from collections.abc import Sequence

from icn.recall.problems import staleness
from icn.recall.wording import (
    DEPENDENT,
    UNVERIFIED,
    VIOLATED,
    anchor_place,
    labels,
    memory_line,
    one_line,
    printable,
    worst_anchor,
)
from icn.store.memories import Memory
from icn.tools.check.gate import Check
from icn.tools.investigate import shapes
from icn.tools.investigate.change import TRUSTED, difference_line, summary, write_change
from icn.tools.problems import test_line
from icn.tools.reply import Page
from icn.tools.views import memory_json

_MOST_LISTED = 50
_JSON_BUDGET = 250_000  # tokens; a program reads it, so next to nothing is left out
_MOST_IN_MARKDOWN = 20  # GitHub refuses a comment of over 65,536 characters
_LONGEST = 400
# An underscore inside a word is not emphasis. `://` and `www.` would make links, and `@` would notify someone.
_SYNTAX = re.compile(r"[\\`*<>\[\]&~#$|@]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.")


def as_text(check: Check) -> str:
    page = Page()
    page.line(f"root: {check.root}")
    page.section("", [f"Note: {one_line(note, 400)}" for note in check.notes], noun="notes", limit=10, priority=90)
    write_change(page, check.impact, "--format json", check.violated)
    excused = [f"- [{memory.id}] {evidence}" for memory, evidence in check.excused]
    page.section("Passing on evidence:", excused, noun="rules", more="--format json", limit=_MOST_LISTED, priority=6)
    added = [f"- {it.deeds} {memory_line(it.memory)}" for it in check.added]
    page.section("Knowledge in this change:", added, noun="additions", more="--format json", limit=_MOST_LISTED)
    lines = [page.render(), check.conclusion]
    if check.failing:
        ids = [memory.id for memory in check.failing[:_MOST_LISTED]]
        lines += [f"  {','.join(ids)}{',…' * (len(ids) < len(check.failing))}", check.advice]
    return "\n".join(lines)


def as_json(check: Check) -> str:
    page = Page(_JSON_BUDGET)
    impact = write_change(page, check.impact)
    page.render()
    data: shapes.Check = {
        "root": check.root,
        "notes": check.notes,
        **impact(),
        "added": [{**memory_json(it.memory), "events": it.verbs} for it in check.added],
        "fail_on": check.fail_on or None,
        "failing": [memory.id for memory in check.failing],
        "violated": [*map(memory_json, check.violated)],
        "evidence": {memory.id: evidence for memory, evidence in check.excused},
        "unexplained": [it.memory.id for it in check.added if it.is_unexplained],
        "passed": not check.failing,
    }
    return json.dumps(data)


def as_markdown(check: Check) -> str:
    impact = check.impact
    unverified, dependents, trusted = impact.by_state(
        [*check.failing, *check.violated, *(it for it, _ in check.excused)]
    )
    problems = [it for it in impact.problems if it.kind not in staleness.SAID_BY_A_STATUS]
    blocks = [
        "## ICN check",
        f"**{check.conclusion}**" if check.fail_on else "",
        _escaped(summary(impact)),
        *(f"> Note: {_escaped(note)}" for note in check.notes[:10]),
        _list(VIOLATED, [*map(_markdown_memory, check.violated)]),
        _list("Rules to settle", [_markdown_memory(it) for it in check.failing if not it.violations]),
        check.advice,
        _list("Passing on evidence", [f"{_markdown_memory(it)}: {_escaped(why)}" for it, why in check.excused]),
        _list(UNVERIFIED, [*map(_markdown_memory, unverified)]),
        _list(DEPENDENT, [*map(_markdown_memory, dependents)]),
        _list(
            "Problems",
            [f"`{it.kind}`{f' `{it.memory_id}`' * bool(it.memory_id)}: {_escaped(it.detail)}" for it in problems],
        ),
        _list("Knowledge in this change", [f"{it.deeds} {_markdown_memory(it.memory)}" for it in check.added]),
        _list(TRUSTED, [*map(_markdown_memory, trusted)]),
        _list("Changed code", [_escaped(difference_line(it)) for it in impact.differences.listed]),
        _list("Tests", [_escaped(test_line(test)) for test in impact.tests]),
    ]
    return "\n\n".join(filter(None, blocks))


def _list(title: str, items: Sequence[str]) -> str:
    rest = [f"and {len(items) - _MOST_IN_MARKDOWN:,} more (`--format json`)"] if len(items) > _MOST_IN_MARKDOWN else []
    return f"### {title}\n\n" + "\n".join(f"- {item}" for item in (*items[:_MOST_IN_MARKDOWN], *rest)) if items else ""


def _markdown_memory(memory: Memory) -> str:
    line = f"`{memory.id}` **{_escaped(labels(memory))}**: {_escaped(memory.title)}"
    if worst := worst_anchor(memory):
        line += f" ({_escaped(anchor_place(worst))})"
    return line


def _escaped(text: str) -> str:
    return _SYNTAX.sub(r"\\\g<0>", printable(one_line(text, _LONGEST)))
