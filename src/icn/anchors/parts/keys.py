"""The keys of a settings file. Each is stored and compared as its value in one spelling, with keys in order."""

from __future__ import annotations

import json
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from icn.anchors.fingerprints import Fingerprint
from icn.anchors.parts.outline import Outline, Part, Steps, fingerprint_of
from icn.anchors.parts.settings import PartlyRead, reader_for
from icn.anchors.regions import SourceFile
from icn.code import bounded
from icn.redact import redact, redact_settings
from icn.worktree.source import decode

_UNPRINTABLE = 10**4300  # from here on, Python refuses to write a number in decimal


class Key(Part):
    scope = kind = "key"

    def __init__(self, file: SourceFile, steps: Steps, lines: tuple[int, int], value: Any) -> None:
        super().__init__(file, steps, lines)
        self._value = value

    @cached_property
    def data(self) -> bytes:
        """With its name, by which a password is known."""
        value = json.dumps(_by_lines(self._value), indent=2, sort_keys=True, ensure_ascii=False, default=str)
        return f'"{self.own_name}": {value}'.encode(errors="backslashreplace")

    @cached_property
    def text(self) -> str:
        return redact_settings(self.data.decode())

    @cached_property
    def fingerprint(self) -> Fingerprint:
        return fingerprint_of(self.text.partition('": ')[2])

    @property
    def is_partly_read(self) -> bool:
        return _is_partly_read(self._value)


class Keys(Outline):
    @staticmethod
    def reads(path: str) -> bool:
        return reader_for(path) is not None

    def read(self) -> list[Part]:
        path, data = self.file.path, self.file.data
        if not self.reads(path):
            return []

        def inside(value: Any, steps: Steps, around: tuple[int, int]) -> Iterator[Part]:
            items = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
            for step, item in items:
                # An escape can give half a character, which no store can hold.
                name = step.encode(errors="backslashreplace").decode() if isinstance(step, str) else step
                key = Key(self.file, (*steps, name), lines.get((*steps, step), around), item)
                yield key
                yield from inside(item, key.steps, key.lines)

        try:
            values, lines = bounded.run(_values, path, data, content=bounded.parse_input(path, data))
            return list(inside(values, (), (1, 1)))
        except (ValueError, RecursionError, bounded.Overrun) as error:
            self.error = redact(" ".join(str(error).split()))[:200]
            return []


def _values(path: str, data: bytes) -> tuple[Any, dict[Steps, tuple[int, int]]]:
    lines: dict[Steps, tuple[int, int]] = {}
    reader = reader_for(path)
    assert reader
    try:
        return reader(decode(data), lines), lines
    except ValueError as error:  # a parser's own kind may not survive the way out of a worker
        raise ValueError(str(error)) from None


def _is_partly_read(value: Any) -> bool:
    items = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return isinstance(value, PartlyRead) or any(map(_is_partly_read, items))


def _by_lines(value: Any) -> Any:
    """So that a diff shows the one line of a script that changed."""
    if isinstance(value, dict):
        return {key: _by_lines(item) for key, item in value.items()}
    if isinstance(value, list):
        return [*map(_by_lines, value)]
    if isinstance(value, int) and abs(value) >= _UNPRINTABLE:
        return hex(value)
    return {"|": value.split("\n")} if isinstance(value, str) and "\n" in value else value
