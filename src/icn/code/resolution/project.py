"""Resolution's only window on other files. It notes what each answer depended on.

That is what makes an updated index equal to a fresh one: a file is resolved again exactly when something that it
read, even indirectly or without finding it, has changed.
"""

from __future__ import annotations

import sqlite3
from collections.abc import Callable, Hashable, Iterable
from pathlib import Path
from typing import Any, TypeVar
from zlib import crc32

from icn.code import facts as f
from icn.code.index.reading import unpack
from icn.worktree.source import decode, read_source

Result = TypeVar("Result")

_File = tuple[int, int, int, f.Interface]  # id, the topic of its existence, the checksum that its entries' start from

_TOPICS_WITH_REPEATS = 24  # fewer are not worth the making of a set
_IN_PROGRESS: Any = object()
_CYCLIC: Any = object()


class Cycle(Exception):
    """An answer depends on itself. All answers that needed it are unknown, whichever was asked for first."""

    def __init__(self) -> None:
        self.topics: set[int] = set()  # read by all the answers that it has ended; each depends on them all


class Project:
    def __init__(self, db: sqlite3.Connection, root: Path) -> None:
        self._db = db
        self._root = root
        self.topics: list[int] = []  # read since it was last replaced
        self._files: dict[str, _File] = {}
        self._answers: dict[Hashable, tuple[Any, Iterable[int]]] = {}

    def remember(self, function: Callable[..., Result], *arguments: Hashable) -> Result:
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
        answer, earlier = known
        self.topics += earlier
        if answer is _CYCLIC or answer is _IN_PROGRESS:
            raise Cycle
        return answer

    @property
    def size(self) -> int:
        return len(self._answers)

    def clear(self) -> None:
        """Free it now. Its answers' keys refer back to it, and a worker seldom collects cycles."""
        self._answers.clear()
        self._files.clear()

    def exists(self, path: str) -> bool:
        return self.file_id(path) != 0

    def is_source(self, path: str) -> bool:
        """Whether the file was parsed, and so has symbols."""
        return self.entry(path, "", f.SYMBOL) is not None

    def file_id(self, path: str) -> int:
        file_id, topic, _, _ = self._files.get(path) or self._load(path)
        self.topics.append(topic)
        return file_id

    def entry(self, path: str, owner: str, name: str) -> Any:
        """One entry of a file's interface, or None."""
        _, topic, start, interface = self._files.get(path) or self._load(path)
        self.topics.append(topic)
        self.topics.append(crc32(f"{owner}\0{name}".encode(), start))  # `f.topic(path, owner, name)`, but faster
        return interface.get((owner, name))

    def own_interface(self, path: str) -> f.Interface:
        """Only for the file being resolved, which is resolved again whenever it changes."""
        return (self._files.get(path) or self._load(path))[3]

    def is_folder(self, path: str) -> bool:
        self.topics.append(f.topic("folder", path))
        inside = "SELECT 1 FROM files WHERE path > ? AND path < ? LIMIT 1"
        return not path or self._db.execute(inside, (f"{path}/", f"{path}0")).fetchone() is not None

    def named(self, file_name: str) -> list[str]:
        """The paths of all files with this name, sorted."""
        self.topics.append(f.topic("named", file_name))
        return [row[0] for row in self._db.execute("SELECT path FROM files WHERE name = ? ORDER BY path", (file_name,))]

    def declaring(self, family: str, namespace: str, name: str) -> list[str]:
        """The paths of the files that put this name in this namespace, sorted."""
        declaration = f.declaration(family, namespace, name)
        self.topics.append(f.topic("declared", declaration))
        query = "SELECT path FROM declarations d JOIN files ON id = file_id WHERE d.name = ? ORDER BY path"
        return [row[0] for row in self._db.execute(query, (declaration,))]

    def read(self, path: str) -> str:
        """The text of a file of settings, such as go.mod; "" if the index does not list it."""
        self.topics.append(f.topic("content", path))
        return decode(read_source(self._root, path) or b"") if self.exists(path) else ""

    def _load(self, path: str) -> _File:
        query = "SELECT id, data FROM files LEFT JOIN interfaces ON file_id = id WHERE path = ?"
        file_id, data = self._db.execute(query, (path.encode(errors="replace").decode(),)).fetchone() or (0, None)
        file = self._files[path] = file_id, f.topic("file", path), f.topic(path, ""), unpack(data) if data else {}
        return file
