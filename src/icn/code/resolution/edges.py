"""Resolve one file's calls, bases and imports into edges.

A call that could not be followed is kept as open, with its name, so that callers are known to be a lower bound.
"""

from __future__ import annotations

import logging
import sqlite3
from array import array
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from icn.code import chains as c
from icn.code import facts as f
from icn.code.chains import Chain, Chains
from icn.code.index.reading import unpack
from icn.code.resolution.callees import OPEN, CalleeFinder, Callees
from icn.code.resolution.evaluation import Evaluator
from icn.code.resolution.project import Cycle, Project
from icn.code.resolution.structural import fitted_interfaces
from icn.code.resolution.values import Value, Values
from icn.languages import SCRIPT_LANGUAGE, language_for, language_named
from icn.languages.record import CLASS_KINDS, FUNCTION_KINDS, Language

_MOST_ANSWERS = 300_000  # remembered at once, which bounds the memory of a large repository
_GIVE_UP = (Cycle, RecursionError)


class ResolvedFile(NamedTuple):
    file_id: int
    edges: list[tuple[int, str, int, int, int, int | None]]
    open_calls: list[tuple[int, str, int, int, int]]
    topics: bytes


class Resolver:
    """Good for as long as no file's facts change."""

    def __init__(self, db: sqlite3.Connection, root: Path) -> None:
        self._db = db
        self._root = root
        self._forget()

    def resolve(self, file_id: int) -> ResolvedFile:
        if self._project.size > _MOST_ANSWERS:
            self._project.clear()
            self._forget()
        query = "SELECT path, data FROM files JOIN sites ON file_id = id WHERE id = ?"
        path, data = self._db.execute(query, (file_id,)).fetchone()
        language = language_for(path) or language_named(SCRIPT_LANGUAGE)
        if language not in self._finders:
            self._finders[language] = CalleeFinder(Evaluator(self._project, language))
        self._project.topics = []
        file = _FileEdges(self._finders[language], file_id, path)
        calls, imports = unpack(data)
        try:
            file.add_calls(calls)
            file.add_inheritance()
            if language.wrapping_decorators:
                file.add_wrappers()
            file.add_imports(imports)
        except (LookupError, TypeError, ValueError, AttributeError, StopIteration):  # one file must not stop the index
            logging.getLogger(__name__).exception("%s could not be resolved in full", path)
        edges = [key + rest for key, rest in file.edges.items()]
        open_calls = [key + rest for key, rest in file.open_calls.items()]
        return ResolvedFile(file_id, edges, open_calls, array("I", set(self._project.topics)).tobytes())

    def _forget(self) -> None:
        self._project = Project(self._db, self._root)
        self._finders: dict[Language, CalleeFinder] = {}


def resolve_files(db: sqlite3.Connection, root: Path, file_ids: list[int]) -> Iterator[ResolvedFile]:
    return map(Resolver(db, root).resolve, file_ids)


def resolve_in_worker(database: str, root: Path, file_ids: list[int]) -> list[ResolvedFile]:
    db, resolver = _worker_resolver(database, root)
    with db:
        db.execute("BEGIN")  # or every query would take and release the read lock
        return list(map(resolver.resolve, file_ids))


@cache
def _worker_resolver(database: str, root: Path) -> tuple[sqlite3.Connection, Resolver]:
    db = sqlite3.connect(f"{Path(database).as_uri()}?mode=ro", uri=True, timeout=60)
    return db, Resolver(db, root)


class _FileEdges:
    def __init__(self, finder: CalleeFinder, file_id: int, path: str) -> None:
        self._finder = finder
        self._evaluator = finder.evaluator
        self._project = finder.evaluator.project
        self._language = finder.evaluator.language
        self._path = path
        self._module = f.symbol_id(file_id, 0)
        self._used: set[str] = set()  # the files that its edges lead to
        self.edges: dict[tuple[int, str, int], tuple[int, int, int | None]] = {}
        self.open_calls: dict[tuple[int, str, int], tuple[int, int]] = {}

    def add_calls(self, sites: list[f.CallSite]) -> None:
        known: dict[tuple[Chains, f.Arguments], tuple[Callees, int | None]] = {}
        finder, path = self._finder, self._path
        for slot, line, chains, name, on_receiver, arguments, number in sites:
            found = known.get((chains, arguments))
            if found is None:
                try:
                    callees = finder.callees(path, chains, arguments)
                    found = callees, finder.declared_receiver(path, chains[0]) if callees.targets else None
                except _GIVE_UP:
                    found = OPEN, None
                known[chains, arguments] = found
            (targets, is_open), via = found
            for target, certain, home in targets:
                self._used.add(home)
                self._add(self._module + slot, "CALLS", target, certain, line, via)
            # Calling a parameter or a local says nothing about functions that happen to share its name.
            if is_open and c.is_name(name) and (on_receiver or _is_global(chains)):
                key = (
                    self._module + slot,
                    name,
                    int(on_receiver or chains[0][0] == c.WITHIN or self._language.implicit_this),
                )
                first, count = self.open_calls.get(key, (line, 0))
                self.open_calls[key] = min(first, line), count + number

    def add_imports(self, sites: list[f.ImportSite]) -> None:
        for line, chain in sites:
            with suppress(*_GIVE_UP):
                for path in self._imported_files(chain):
                    if path != self._path and self._project.is_source(path):
                        self._add(self._module, "IMPORTS", f.symbol_id(self._project.file_id(path), 0), True, line)

    def add_inheritance(self) -> None:
        interface = self._project.own_interface(self._path)
        for (key, name), entry in interface.items():
            if name != f.SYMBOL or entry[1] == "test":
                continue
            with suppress(*_GIVE_UP):
                if entry[1] in CLASS_KINDS:
                    self._add_bases(key)
                elif entry[1] == "method":
                    self._add_overrides(key, entry[0], interface)

    def add_wrappers(self) -> None:
        interface = self._project.own_interface(self._path)
        for key in [key for key, name in interface if name == f.DECORATORS]:
            with suppress(*_GIVE_UP):
                for decorator in self._evaluator.evaluate_all(self._path, interface[key, f.DECORATORS]):
                    for inner in self._project.entry(decorator.path, decorator.key, f.WRAPPERS) or ():
                        wrapper = self._id(decorator._replace(key=inner))
                        self._add(self._module + interface[key, f.SYMBOL][0], "WRAPPED_BY", wrapper, False, 0)

    def _add(self, source: int, kind: str, target: int, certain: bool, line: int, via: int | None = None) -> None:
        known = self.edges.get((source, kind, target))
        if known is None or (certain, -line) > (known[0], -known[1]):
            self.edges[source, kind, target] = int(certain), line, via or (known and known[2])
        elif via and not known[2]:
            self.edges[source, kind, target] = known[0], known[1], via

    def _id(self, value: Value) -> int:
        self._used.add(value.path)
        return self._evaluator.id_of(value)

    def _imported_files(self, chain: Chain) -> list[str]:
        (module,) = self._evaluator.evaluate(self._path, chain[:2])
        named = self._evaluator.evaluate(self._path, chain) if len(chain) > 2 else ()
        if module.tag == "module":
            return [value.path for value in named if value.tag == "module"] or [module.path]
        if module.tag == "namespace" and not named:  # of its many files, those that this one calls or inherits from
            return [path for path in self._used if module.key in (self._project.entry(path, "", f.NAMESPACES) or ())]
        return [value.path for value in named or (module,) if value.path]

    def _owners(self, key: str) -> Values:
        """The class that a definition or an extension in this file stands for."""
        extended = self._project.entry(self._path, key, f.EXTENDS)
        values = self._evaluator.evaluate_all(self._path, extended) if extended else (Value("symbol", self._path, key),)
        return tuple(value for value in values if value.tag == "symbol")

    def _add_bases(self, key: str) -> None:
        owner = Value("symbol", self._path, key)
        for base in self._evaluator.classes.bases((self._path, key)):
            for value in base:
                if value.tag == "symbol" and value != owner and self._id(value):
                    self._add(self._id(owner), "INHERITS", self._id(value), len(base) == 1, 0)
        for fitted in self._fitted(owner):
            self._add(self._id(owner), "INHERITS", self._evaluator.id_of(Value("symbol", *fitted)), False, 0)

    def _fitted(self, owner: Value) -> list[tuple[str, str]]:
        if not self._language.structural or self._evaluator.kind(owner) == "interface":
            return []
        return self._project.remember(fitted_interfaces, self._evaluator, (owner.path, owner.key))

    def _add_overrides(self, key: str, slot: int, interface: f.Interface) -> None:
        holder, _, name = key.partition("\n")[0].rpartition(".")
        if name in self._language.constructors:
            return
        holder = interface.get((key, f.OWNER), holder)
        if (holder, name) not in interface:
            holder = f.EXTENSION + holder
        classes, own = self._evaluator.classes, Value("symbol", self._path, key)
        for owner in self._owners(holder):
            place = owner.path, owner.key
            if self._language.structural:
                replaced = tuple(value for fitted in self._fitted(owner) for value in classes.member(fitted, name))
            else:
                replaced = classes.member(place, name, inherited_only=True)
            for value in replaced:
                if self._evaluator.kind(value) in FUNCTION_KINDS and (
                    not self._language.overloads or classes.hides(own, value)
                ):
                    # An anonymous class is no symbol: its base stands for it.
                    named = (self._id(Value("symbol", *ancestor)) for ancestor in classes.lineage(place).classes)
                    self._add(self._module + slot, "OVERRIDES", self._id(value), True, 0, next(filter(None, named)))


def _is_global(chains: Chains) -> bool:
    return any(chain[0] in (c.FREE, c.IMPORT, c.WITHIN) for chain in chains)
