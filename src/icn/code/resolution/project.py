"""Resolution's only window on other files, and the values that it finds there. It notes what each answer read.

That is what makes an updated index equal to a fresh one: a file is resolved again exactly when something that it
read, even indirectly or without finding it, has changed.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple, Protocol, TypeVar, TypeVarTuple
from zlib import crc32

from icn.code import facts as f
from icn.code.chains import MAX_ALTERNATIVES, Chains
from icn.worktree.source import read_text

T = TypeVar("T")
Parameters = TypeVarTuple("Parameters")

_MOST_VALUES = 4 * MAX_ALTERNATIVES  # room for a function with many overloads
_TOPICS_WITH_REPEATS = 24  # fewer are not worth the making of a set
_IN_PROGRESS = object()
_CYCLIC = object()

Tag = Literal[
    "symbol",
    "instance",
    "super",
    "module",
    "namespace",
    "sequence",
    "mapping",
    "tuple",
    "item",  # a method of a collection that returns one item
    "view",  # one that returns a sequence of its items
    "outside",  # not the repository's
    "unknown",
]


class Address(NamedTuple):
    """Of a definition."""

    path: str
    key: f.Key


class Value(NamedTuple):
    """What a chain can turn out to be."""

    tag: Tag
    path: str = ""
    key: f.Key = ""  # or the name of a namespace or of an outside type, or the position in a tuple
    exact: bool = False  # an instance of this very class, not of a subclass
    item: Value | None = None

    @property
    def address(self) -> Address:
        return Address(self.path, self.key)


Values = tuple[Value, ...]
UNKNOWN = Value("unknown")
OUTSIDE = Value("outside")


def distinct(values: Iterable[Value]) -> Values:
    found = tuple(dict.fromkeys(values))
    return found if len(found) <= _MOST_VALUES else (UNKNOWN,)


class FactSource(Protocol):
    """What resolution needs of the index. Paths come sorted."""

    def interface(self, path: str) -> tuple[int, f.Interface]:
        """Its id, or 0 if it is not listed, and its interface."""

    def sites(self, file_id: int) -> tuple[str, f.Sites]:
        """With the file's path."""

    def is_folder(self, path: str) -> bool: ...
    def named(self, file_name: str) -> list[str]: ...
    def declaring(self, declaration: str) -> list[str]: ...
    def symbol_id(self, file_id: int, slot: int) -> int: ...


class Cycle(Exception):
    """An answer depends on itself. All answers that needed it are unknown, whichever was asked for first."""

    def __init__(self) -> None:
        self.topics: set[int] = set()  # read by all the answers that it has ended; each depends on them all


@dataclass(frozen=True, slots=True)
class _File:
    id: int
    interface: f.Interface
    topic: int  # of its existence
    checksum: int  # that the topics of its entries start from


class Project:
    def __init__(self, stored: FactSource, root: Path) -> None:
        self._stored = stored
        self._root = root
        self.topics: list[int] = []  # read since it was last replaced
        self._files: dict[str, _File] = {}
        self._answers: dict[Hashable, tuple[object, Iterable[int]]] = {}

    def remember(self, function: Callable[[*Parameters], T], *arguments: *Parameters) -> T:
        """Call a function once for these arguments, and depend on what it read each time."""
        key = (function, *arguments)
        known = self._answers.get(key)
        if known is None:
            topics, start = self.topics, len(self.topics)
            self._answers[key] = _IN_PROGRESS, ()
            try:
                answer = function(*arguments)
            except Cycle as cycle:
                cycle.topics.update(topics[start:])
                self._answers[key] = _CYCLIC, cycle.topics
                raise
            except BaseException:
                del self._answers[key]
                raise
            read = topics[start:]
            if len(read) > _TOPICS_WITH_REPEATS:
                read = topics[start:] = [*set(read)]
            self._answers[key] = answer, read
            return answer
        kept, earlier = known
        self.topics += earlier
        if kept is _CYCLIC or kept is _IN_PROGRESS:
            raise Cycle
        return kept  # type: ignore[return-value]  # this function gave it, and `cast` would be a call on every read

    @property
    def size(self) -> int:
        return len(self._answers)

    def clear(self) -> None:
        """Free it now. Its answers' keys refer back to it, and a worker seldom collects cycles."""
        self._answers.clear()
        self._files.clear()

    def exists(self, path: str) -> bool:
        file = self._files.get(path) or self._load(path)
        self.topics.append(file.topic)
        return file.id != 0

    def fact(self, path: str, subject: str, fact: f.Fact[T]) -> T:
        return self._reading(path, subject, fact.name).interface.get(subject, fact)

    def bound(self, path: str, owner: f.Key, name: str) -> Chains | None:
        """What a member or a top-level name may be; None if the file does not bind it."""
        return self._reading(path, owner, name).interface.names.get((owner, name))

    def symbol(self, path: str, key: f.Key) -> f.SymbolFacts | None:
        return self._reading(path, key, f.SYMBOL).interface.symbols.get(key)

    def symbol_id(self, path: str, key: f.Key) -> int:
        """0 if there is no such symbol."""
        file = self._reading(path, key, f.SYMBOL)
        symbol = file.interface.symbols.get(key)
        return self._stored.symbol_id(file.id, symbol.slot) if symbol else 0

    def definition(self, value: Value) -> f.SymbolFacts | None:
        """Of a symbol, or of an instance's class."""
        return self.symbol(value.path, value.key) if value.key else None

    def id_of(self, value: Value) -> int:
        """0 if it is no symbol, nor an instance of one."""
        return self.symbol_id(value.path, value.key) if value.path and value.key else 0

    def kind(self, value: Value) -> str:
        """Empty if it is no symbol."""
        if value.tag != "symbol":
            return ""
        symbol = self._reading(value.path, value.key, f.SYMBOL).interface.symbols.get(value.key)
        return symbol.kind if symbol else ""

    def own_interface(self, path: str) -> f.Interface:
        """Only for the file being resolved, which is resolved again whenever it changes."""
        return (self._files.get(path) or self._load(path)).interface

    def is_folder(self, path: str) -> bool:
        self.topics.append(f.topic("folder", path))
        return self._stored.is_folder(path)

    def named(self, file_name: str) -> list[str]:
        """The paths of all files with this name, sorted."""
        self.topics.append(f.topic("named", file_name))
        return self._stored.named(file_name)

    def declaring(self, family: str, namespace: str, name: str) -> list[str]:
        """The paths of the files that put this name in this namespace, sorted."""
        declaration = f.declaration(family, namespace, name)
        self.topics.append(f.topic("declared", declaration))
        return self._stored.declaring(declaration)

    def filed_under(self, family: str, fact: f.Fact[tuple[f.Key, ...]], name: str) -> list[Address]:
        """The definitions, in any file, that have this fact of a short name."""
        paths = self.declaring(family, fact.name, name)
        return [Address(path, key) for path in paths for key in self.fact(path, name, fact)]

    def read(self, path: str) -> str:
        """The text of a file of settings, such as go.mod; "" if the index does not list it."""
        self.topics.append(f.topic("content", path))
        if self.exists(path) and os.path.islink(self._root / path):  # an edit is seen only where it leads
            real, root = Path(os.path.realpath(self._root / path)), os.path.realpath(self._root)
            path = real.relative_to(root).as_posix() if real.is_relative_to(root) else ""
            self.topics.append(f.topic("content", path))
        return read_text(self._root, path) if self.exists(path) else ""

    def _reading(self, path: str, subject: str, name: str) -> _File:
        """The file, once it is noted that this entry of it is read."""
        file = self._files.get(path) or self._load(path)
        # The second is `f.topic(path, subject, name)`, but faster.
        self.topics += file.topic, crc32(f"{subject}\0{name}".encode(), file.checksum)
        return file

    def _load(self, path: str) -> _File:
        file = self._files[path] = _File(*self._stored.interface(path), f.topic("file", path), f.topic(path, ""))
        return file
