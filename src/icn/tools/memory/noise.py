"""How `record` and `review` tell of anchors that are flagged too often."""

from __future__ import annotations

import json

from icn.anchors.kinds import kind_of
from icn.recall.noise import Noisy
from icn.recall.wording import one_line
from icn.tools.memory import shapes
from icn.tools.reply import Page

_HEADING = (
    "Noisy anchors: any edit there flags the memory. If it is not about the whole, "
    'use memory(action="reanchor", memory_id=…) with symbol, or with applies_to, which never goes stale:'
)


def write_noisy(page: Page, found: list[Noisy]) -> list[shapes.Noisy]:
    page.section(_HEADING, [*map(_line, found)], noun="noisy anchors", priority=1)
    return [
        {
            "memory_id": it.memory.id,
            "anchor": _place(it),
            "reason": it.reason,
            "finer": it.finer,
            "applies_to": _scopes(it),
        }
        for it in found
    ]


def _line(noisy: Noisy) -> str:
    finer = (
        f" {'It names' if noisy.is_named else 'Finer, for example'}: {', '.join(noisy.finer)}." if noisy.finer else ""
    )
    scopes = json.dumps(_scopes(noisy), ensure_ascii=False)
    return one_line(
        f"- [{noisy.memory.id}] {_place(noisy)} {noisy.reason}.{finer} As a scope: applies_to={scopes}", 800
    )


def _place(noisy: Noisy) -> str:
    return kind_of(noisy.anchor.scope).describe(noisy.anchor)


def _scopes(noisy: Noisy) -> list[str]:
    return [noisy.anchor.path]
