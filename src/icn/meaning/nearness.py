"""How near in meaning a text is to each memory and each piece of code, by the vectors that are there so far.

Nearness is the cosine, less what the model gives to any two texts: about 0 for strangers, and 1 for the same text.
A process keeps the vectors that it has read, and reads only what has been added or edited since.
"""

from __future__ import annotations

import sqlite3
import threading
from collections import defaultdict
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Generic, TypeVar

import numpy as np

from icn.meaning.encoder import Encoder, Vectors
from icn.meaning.model import QUESTION_TOKENS, TITLE_TOKENS, Model
from icn.store import history, memories, vectors
from icn.store.connection import Store

if TYPE_CHECKING:
    from icn.code.index.code_index import CodeIndex

Id = TypeVar("Id", int, str)

_MOST_TITLES_MADE = 12  # on the spot, at a few milliseconds each
_REPOSITORIES_KEPT = 4

_lock = threading.Lock()  # a server answers on several threads


class Nearness(Generic[Id]):
    """Of one text to the memories, or to the code."""

    def __init__(self, places: _Places[Id], values: Vectors) -> None:
        self._places: _Places[Id] = places
        self._values = values

    def of(self, id_: Id) -> float | None:
        """None while its vector is still to be made, and 0 if it has no text."""
        place = self._places.by_id.get(id_)
        return float(self._values[place]) if place is not None else None if id_ in self._places.keys else 0

    def best(self, count: int) -> dict[Id, float]:
        """The nearest first."""
        top = np.argpartition(-self._values, count)[:count] if count < len(self._values) else range(len(self._values))
        return dict(sorted(((self._places.ids[it], float(self._values[it])) for it in top), key=lambda it: -it[1]))


def to_memories(model: Model, store: Store, question: str) -> Nearness[str]:
    """The live ones, by their whole text. Giving the title a share of its own found fewer."""
    asked = _encoded(model, model.stamp, question, QUESTION_TOKENS)
    with _lock:
        matrix = _matrix(model, store.repo_id, "memory")
        places = _memory_places(store, matrix)
        return Nearness(places, _less_chance(model, matrix.cosines(asked)[places.rows]))


def to_code(model: Model, repo_id: str, index: CodeIndex, question: str) -> Nearness[int]:
    asked = _encoded(model, model.stamp, question, QUESTION_TOKENS)
    with _lock:
        matrix = _matrix(model, repo_id, "code")
        places = _code_keys(index.database).places(index, vectors.path_of(repo_id, model.stamp), matrix)
        return Nearness(places, _less_chance(model, matrix.cosines(asked)[places.rows]))


def between_titles(model: Model, store: Store, titles: Mapping[str, str]) -> Callable[[str, str], float]:
    """For two of these memories, by id. The first few that have no vector yet get one now; the others are strangers."""
    keys = memories.content_keys(store, titles)
    with _lock:
        matrix = _matrix(model, store.repo_id, "title")
        known = {id_: matrix.vectors[matrix.rows[key]] for id_, key in keys.items() if key in matrix.rows}
    for id_ in [id_ for id_ in titles if id_ not in known][:_MOST_TITLES_MADE]:
        known[id_] = _encoded(model, model.stamp, titles[id_], TITLE_TOKENS)
    return lambda a, b: float(_less_chance(model, known[a] @ known[b])) if a in known and b in known else 0


def _less_chance(model: Model, cosines: Vectors) -> Vectors:
    return (cosines - model.chance) / (1 - model.chance)


@lru_cache(maxsize=64)
def _encoded(model: Model, stamp: str, text: str, tokens: int) -> Vectors:
    """The stamp is here to be part of the cache's key."""
    return model.encoder().encode(text, tokens)


class _Matrix:
    """The vectors of one subject in one file."""

    def __init__(self, epoch: str = "") -> None:
        self.epoch, self.seq = epoch, 0
        self.rows: dict[str, int] = {}  # by key
        self.vectors: Vectors = np.zeros((0, 0), np.float32)

    def extend(self, added: list[tuple[int, str, bytes]]) -> None:
        if added:
            seqs, keys, packed = zip(*added, strict=True)
            self.rows.update((key, row) for row, key in enumerate(keys, len(self.vectors)))
            new = Encoder.unpack(packed)
            self.seq, self.vectors = seqs[-1], np.concatenate([self.vectors, new]) if self.seq else new

    def cosines(self, asked: Vectors) -> Vectors:
        # Not `@`: its threads would go on spinning, and take the cores from the rest of the answer.
        found: Vectors = np.einsum("ij,j->i", self.vectors, asked) if self.seq else np.zeros(0, np.float32)
        return found


@lru_cache(maxsize=_REPOSITORIES_KEPT)
def _matrices(path: Path) -> defaultdict[vectors.Subject, _Matrix]:
    return defaultdict(_Matrix)


def _matrix(model: Model, repo_id: str, subject: vectors.Subject) -> _Matrix:
    kept = _matrices(path := vectors.path_of(repo_id, model.stamp))
    with suppress(sqlite3.Error, OSError), vectors.opened(path) as file:
        if kept[subject].epoch != file.epoch:
            kept[subject] = _Matrix(file.epoch)
        kept[subject].extend(file.added_after(subject, kept[subject].seq))
    return kept[subject]


class _Places(Generic[Id]):
    """Where in a matrix each memory or symbol has its vector."""

    def __init__(self, keys: Mapping[Id, str], matrix: _Matrix, version: str) -> None:
        self.keys: Mapping[Id, str] = keys
        self.versions = version, matrix.epoch, matrix.seq
        self.ids: list[Id] = [id_ for id_, key in keys.items() if key in matrix.rows]
        self.by_id: dict[Id, int] = {id_: place for place, id_ in enumerate(self.ids)}
        self.rows = np.array([matrix.rows[keys[id_]] for id_ in self.ids], np.intp)

    def fits(self, matrix: _Matrix, version: str) -> bool:
        return self.versions == (version, matrix.epoch, matrix.seq)


_of_stores: dict[str, _Places[str]] = {}


def _memory_places(store: Store, matrix: _Matrix) -> _Places[str]:
    places, version = _of_stores.get(store.repo_id), history.version(store)
    if not (places and places.fits(matrix, version)):
        places = _of_stores[store.repo_id] = _Places(memories.content_keys(store), matrix, version)
    return places


class _CodeKeys:
    """The key of each row of one index: as the builder listed them, and from the files that have changed since."""

    def __init__(self) -> None:
        self._version = ""
        self._listing: vectors.Listing = {}
        self._places = _Places[int]({}, _Matrix(), "")

    def places(self, index: CodeIndex, path: Path, matrix: _Matrix) -> _Places[int]:
        if self._version != index.generation:
            self._catch_up(index, path)
        if not self._places.fits(matrix, self._version):
            keys = {id_: key for rows in self._listing.values() for id_, key in rows}
            self._places = _Places(keys, matrix, self._version)
        return self._places

    def _catch_up(self, index: CodeIndex, path: Path) -> None:
        from icn.meaning import texts  # late: the prompt hook has no use for the index

        if index.changed_since(self._version) is None:
            with suppress(sqlite3.Error, OSError), vectors.opened(path) as file:
                self._version, self._listing = file.listing(str(index.database))
        now, changed = index.generation, index.changed_since(self._version)
        if changed is None:
            self._version, self._listing = "", {}
        else:
            self._version, self._listing = now, self._listing | texts.of_code(index, changed)[0]


@lru_cache(maxsize=_REPOSITORIES_KEPT)
def _code_keys(database: Path) -> _CodeKeys:
    return _CodeKeys()
