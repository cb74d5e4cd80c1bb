"""How the lines that write a name look in a reply, the same in every action."""

from __future__ import annotations

from typing import Any

from icn.code.usages import Usage
from icn.recall.wording import one_line
from icn.tools.views import symbol_json

_MOST_LINES = 5


def usage_text(usage: Usage) -> str:
    lines = ",".join(map(str, usage.lines[:_MOST_LINES])) + ",…" * (len(usage.lines) > _MOST_LINES)
    return f"{usage.symbol.path}:{lines} {one_line(usage.symbol.name, 80) or '(top level)'}"


def usage_json(usage: Usage) -> dict[str, Any]:
    return symbol_json(usage.symbol) | {"lines": usage.lines[:_MOST_LINES]}
