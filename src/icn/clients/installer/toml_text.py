"""Edit one value of a TOML file and leave every other line where it was.

tomlkit alone moves comments, and puts a new table above top-level keys that follow a dotted one, which changes
their meaning. So whole lines are added and removed here, tomlkit edits only inline tables, and no result is kept
unless it parses to exactly the intended data.
"""

import copy
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import tomlkit

Key = tuple[str, ...]


@dataclass(frozen=True)
class _Statement:
    text: str
    table: Key
    name: str | None = None  # of the value that it assigns
    is_header: bool = False


class TomlDocument:
    """Raises ValueError for text that does not parse, or that cannot be edited safely. Keys must be bare."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.data: Any = tomllib.loads(text)

    def set(self, key: Key, value: object) -> None:
        """A table such as `[a.b]` goes at the end, and implies its parent. Any other value is one line."""
        statements = self._without(key)
        inside = [n for n, each in enumerate(statements) if each.table == key[:-1] and (each.name or each.is_header)]
        lines = [statement.text for statement in statements]
        if len(key) != 2 or not isinstance(value, dict):
            lines.insert(inside[-1] + 1 if inside else 0, _assignment(key[-1], value))
        else:
            lines += ["\n"] * bool(lines) + [f"[{'.'.join(key)}]\n", *(_assignment(*item) for item in value.items())]
        self._accept("".join(lines), key, value)

    def delete(self, key: Key) -> None:
        self._accept("".join(statement.text for statement in self._without(key)), key, None)

    def _without(self, key: Key) -> list[_Statement]:
        kept: list[_Statement] = []
        for statement in _statements(self.text):
            doomed = (*statement.table, statement.name)[: len(key)] == key and (statement.name or statement.is_header)
            if not doomed:
                kept.append(statement)
            elif statement.is_header and kept and kept[-1].text == "\n":
                kept.pop()
        return kept

    def _accept(self, text: str, key: Key, value: object) -> None:
        wanted = _edited(copy.deepcopy(self.data), key, value)
        if not _means(text, wanted, key):
            text = tomlkit.dumps(_edited(tomlkit.parse(self.text), key, value))
        if not _means(text, wanted, key):
            raise ValueError(f"{'.'.join(key)} cannot be changed without disturbing its neighbours")
        self.text, self.data = text.removesuffix("\n"), tomllib.loads(text)


def _means(text: str, wanted: Any, key: Key) -> bool:
    try:
        implied: dict[str, Any] = {key[0]: {}} if key[1:] else {}  # such a table vanishes with its last child
        return bool(implied | tomllib.loads(text) == wanted)
    except tomllib.TOMLDecodeError:
        return False


def _edited(data: Any, key: Key, value: object) -> Any:
    parent = data
    for part in key[:-1]:
        parent = parent.setdefault(part, {})
    if value is None:
        del parent[key[-1]]
    else:
        parent[key[-1]] = value
    return data


def _assignment(name: str, value: object) -> str:
    if isinstance(value, dict):
        table = tomlkit.inline_table()
        table.update(value)
        value = table
    return tomlkit.dumps({name: value})


def _statements(text: str) -> Iterator[_Statement]:
    """A statement is the fewest lines that parse by themselves."""
    table: Key = ()
    pending = ""
    for line in text.split("\n") if text else ():
        pending += line + "\n"
        try:
            data = tomllib.loads(pending)
        except tomllib.TOMLDecodeError:
            continue
        if pending.lstrip().startswith("["):
            table = _table_name(data)
            yield _Statement(pending, table, is_header=True)
        else:
            yield _Statement(pending, table, next(iter(data), None))
        pending = ""


def _table_name(data: Any) -> Key:
    return next(((name, *_table_name(inner)) for name, inner in data.items()), ()) if isinstance(data, dict) else ()
