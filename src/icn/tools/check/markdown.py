"""The check as Markdown, for a job summary or a comment on a pull request.

Anyone who can open a pull request can write a memory or name a file, so all such text is escaped.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

from icn.recall.change import is_unverified
from icn.recall.problems import stale_knowledge
from icn.recall.wording import anchor_place, one_line, printable
from icn.store.memories import Memory
from icn.tools.check.gate import HOW_TO_PASS, Check
from icn.tools.investigate.change import difference_line, summary
from icn.tools.problems import test_line

_MOST_LISTED = 20  # GitHub refuses a comment of over 65,536 characters
_LONGEST = 400
# An underscore inside a word is not emphasis. `://` and `www.` would make links, and `@` would notify someone.
_SYNTAX = re.compile(r"[\\`*<>\[\]&~#$|@]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.")


def as_markdown(check: Check) -> str:
    impact = check.impact
    failing = {memory.id for memory in check.failing}
    others = [memory for memory in impact.memories if memory.id not in failing]
    problems = [it for it in impact.problems if it.kind != stale_knowledge.KIND]
    blocks = [
        "## ICN check",
        f"**{check.conclusion}**" if check.fail_on else "",
        _text(summary(impact)),
        *(f"> Note: {_text(note)}" for note in check.notes[:10]),
        _list("Rules to verify", [*map(_memory, check.failing)]),
        HOW_TO_PASS if check.failing else "",
        _list("Unverified after this change", [_memory(it) for it in others if is_unverified(it)]),
        _list(
            "Problems",
            [f"`{it.kind}`{f' `{it.memory_id}`' * bool(it.memory_id)}: {_text(it.detail)}" for it in problems],
        ),
        _list("Knowledge in this change", [f"{', '.join(it.verbs)} {_memory(it.memory)}" for it in check.added]),
        _list("On the changed code, and still trusted", [_memory(it) for it in others if not is_unverified(it)]),
        _list("Changed code", [_text(difference_line(it)) for it in impact.differences.listed]),
        _list("Tests", [f"run {_text(test_line(test))}" for test in impact.tests]),
    ]
    return "\n\n".join(filter(None, blocks))


def _list(title: str, items: Sequence[str]) -> str:
    rest = [f"and {len(items) - _MOST_LISTED:,} more (`--format json`)"] if len(items) > _MOST_LISTED else []
    return f"### {title}\n\n" + "\n".join(f"- {item}" for item in (*items[:_MOST_LISTED], *rest)) if items else ""


def _memory(memory: Memory) -> str:
    status = memory.anchor_status if memory.is_live else memory.status
    line = f"`{memory.id}` **{memory.severity} {_text(memory.kind)}, {status}**: {_text(memory.title)}"
    if worst := min(memory.anchors, key=lambda anchor: anchor.status == "ACTIVE", default=None):
        line += f" ({_text(anchor_place(worst))})"
    return line


def _text(text: str) -> str:
    return _SYNTAX.sub(r"\\\g<0>", printable(one_line(text, _LONGEST)))
