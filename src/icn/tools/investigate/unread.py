"""How `search` and `symbol` say which unread files may hold their answer."""

from __future__ import annotations

from collections.abc import Sequence

from icn.code.unread import Unread
from icn.recall.wording import one_line, some
from icn.tools.investigate import shapes
from icn.tools.reply import Entry, Page

_MOST_IN_TEXT = 5
_MOST_IN_JSON = 50


def unread_line(unread: Sequence[Unread]) -> str:
    named = some((f"{one_line(it.path)} ({it.reason})" for it in unread), _MOST_IN_TEXT)
    return f"Not read as code, and may have more (grep there): {named}."


def write_unread(page: Page, unread: Sequence[Unread], priority: int, under: Entry | None = None) -> Entry | None:
    if not unread:
        return None
    return page.line(unread_line(unread), priority, noun="unread files", count=len(unread), under=under)


def unread_json(unread: Sequence[Unread]) -> list[shapes.Unread]:
    return [{"path": it.path, "reason": it.reason} for it in unread[:_MOST_IN_JSON]]
