"""Keep a JSON reply within what a client will take.

A client cuts or refuses a longer one, and half an object is no JSON. So the reply is cut here, keeps all its keys,
and says in its notes what was cut.
"""

from __future__ import annotations

import json
from bisect import bisect_right
from typing import Any, NamedTuple

MOST_CHARACTERS = 100_000  # 25,000 tokens
_SHORTEST_TEXT = 400  # ids, paths and titles stay whole
_MOST_NAMED = 8


class _Caps(NamedTuple):
    entry_text: int  # characters of a text inside a list
    entries: int  # of a list
    text: int  # characters of any other text


def bounded_json(data: dict[str, Any], room: int) -> str:
    """Cuts long texts inside lists; if that is too little, the other texts; and then the ends of the longest lists."""
    if len(whole := json.dumps(data)) <= room:
        return whole
    caps = _Caps(room, room, room)
    for field, least in (("entry_text", _SHORTEST_TEXT), ("text", room // 8), ("entries", 1), ("text", _SHORTEST_TEXT)):
        choices = [caps._replace(**{field: cap}) for cap in _steps(least, getattr(caps, field))]
        fitting = bisect_right(choices, room, key=lambda choice: len(_dump(data, choice)))
        caps = choices[max(0, fitting - 1)]
        if fitting:
            break
    return _dump(data, caps)


def _steps(least: int, most: int) -> list[int]:
    steps = [least]
    while steps[-1] < most:
        steps.append(steps[-1] + steps[-1] // 20 + 1)
    return steps


def _dump(data: dict[str, Any], caps: _Caps) -> str:
    cut: set[str] = set()
    kept = _capped(data, caps, "", cut)
    note = f"Cut to fit: {', '.join(sorted(cut)[:_MOST_NAMED])}. The `icn` command with --json gives it whole."
    return json.dumps({**kept, "notes": [*kept["notes"], note], "cut": sorted(cut)})


def _capped(value: Any, caps: _Caps, place: str, cut: set[str]) -> Any:
    if isinstance(value, dict):
        return {key: _capped(item, caps, f"{place}.{key}".lstrip("."), cut) for key, item in value.items()}
    if isinstance(value, list | tuple):
        if len(value) > caps.entries:
            cut.add(place)
        return [_capped(item, caps, f"{place}[]", cut) for item in value[: caps.entries]]
    if isinstance(value, str) and len(value) > (most := caps.entry_text if "[]" in place else caps.text):
        cut.add(place)
        return f"{value[:most]}…"
    return value
