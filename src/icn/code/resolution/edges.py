"""Resolve one file's calls, bases and imports into edges.

An edge is certain only when its site can mean nothing else. A call that could not be followed is kept as open,
with its name, so that callers are known to be a lower bound.
"""

from __future__ import annotations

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
from icn.code.indexing.reading import unpack
from icn.code.languages import language_for
from icn.code.languages.record import CLASS_KINDS, FUNCTION_KINDS, VALUE_KINDS, Language
from icn.code.resolution.evaluation import Evaluator
from icn.code.resolution.project import Cycle, Project
from icn.code.resolution.values import UNKNOWN, Place, Value, Values

_MOST_ANSWERS = 300_000  # remembered at once, which bounds the memory of a large repository
_GIVE_UP = (Cycle, RecursionError)


class ResolvedFile(NamedTuple):
    file_id: int
    edges: list[tuple[int, str, int, bool, int, int | None]]
    open_calls: list[tuple[int, str, bool, int, int]]
    topics: bytes


class _Callees(NamedTuple):
    targets: list[tuple[int, bool]]  # and whether each is certain
    via: int | None = None
    is_open: bool = False


class Resolver:
    """Good for as long as no file's facts change."""

    def __init__(self, db: sqlite3.Connection, root: Path) -> None:
        self._db = db
        self._root = root
        self._forget()

    def resolve(self, file_id: int) -> ResolvedFile:
        if self._project.size > _MOST_ANSWERS:
            self._forget()
        query = "SELECT path, data FROM files JOIN sites ON file_id = id WHERE id = ?"
        path, data = self._db.execute(query, (file_id,)).fetchone()
        language = language_for(path)
        assert language
        if language not in self._evaluators:
            self._evaluators[language] = Evaluator(self._project, language)
        self._project.topics = set()
        file = _FileEdges(self._evaluators[language], file_id, path)
        calls, imports = unpack(data)
        file.add_calls(calls)
        file.add_inheritance()
        file.add_imports(imports)
        edges = [(*key, *rest) for key, rest in sorted(file.edges.items())]
        open_calls = [(*key, *rest) for key, rest in sorted(file.open_calls.items())]
        return ResolvedFile(file_id, edges, open_calls, array("I", self._project.topics).tobytes())

    def _forget(self) -> None:
        self._project = Project(self._db, self._root)
        self._evaluators: dict[Language, Evaluator] = {}


def resolve_files(db: sqlite3.Connection, root: Path, file_ids: list[int]) -> Iterator[ResolvedFile]:
    return map(Resolver(db, root).resolve, file_ids)


def resolve_in_worker(database: str, root: Path, file_ids: list[int]) -> list[ResolvedFile]:
    return list(map(_worker_resolver(database, root).resolve, file_ids))


@cache
def _worker_resolver(database: str, root: Path) -> Resolver:
    return Resolver(sqlite3.connect(f"{Path(database).as_uri()}?mode=ro", uri=True, timeout=60), root)


class _FileEdges:
    def __init__(self, evaluator: Evaluator, file_id: int, path: str) -> None:
        self._evaluator = evaluator
        self._project = evaluator.project
        self._language = evaluator.language
        self._path = path
        self._module = f.symbol_id(file_id, 0)
        self._used: set[str] = set()  # the files that its edges lead to
        self.edges: dict[tuple[int, str, int], tuple[bool, int, int | None]] = {}
        self.open_calls: dict[tuple[int, str, bool], tuple[int, int]] = {}

    def add_calls(self, sites: list[f.CallSite]) -> None:
        known: dict[tuple[Chains, f.Arguments], _Callees] = {}
        for slot, line, chains, name, on_receiver, arguments, number in sites:
            callees = known.get((chains, arguments))
            if callees is None:
                try:
                    callees = self._callees(chains, arguments)
                except _GIVE_UP:
                    callees = _Callees([], is_open=True)
                known[chains, arguments] = callees
            for target, certain in callees.targets:
                self._add(self._module + slot, "CALLS", target, certain, line, callees.via)
            # Calling a parameter or a local says nothing about functions that happen to share its name.
            if callees.is_open and c.is_name(name) and (on_receiver or _is_global(chains)):
                key = self._module + slot, name, on_receiver or chains[0][0] == c.WITHIN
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
            with suppress(*_GIVE_UP):
                if name == f.SYMBOL and entry[1] in CLASS_KINDS:
                    self._add_bases(key)
                elif name == f.SYMBOL and entry[1] == "method" and not self._language.structural:
                    self._add_overrides(key, entry[0], interface)

    def _add(self, source: int, kind: str, target: int, certain: bool, line: int, via: int | None = None) -> None:
        known = self.edges.get((source, kind, target))
        if known is None or (certain, -line) > (known[0], -known[1]):
            self.edges[source, kind, target] = certain, line, via or (known and known[2])
        elif via and not known[2]:
            self.edges[source, kind, target] = known[0], known[1], via

    def _id(self, value: Value) -> int:
        symbol = self._evaluator.symbol(value) if value.path else None
        self._used.add(value.path)
        return f.symbol_id(self._project.file_id(value.path), symbol.slot) if symbol else 0

    def _callees(self, chains: Chains, arguments: f.Arguments) -> _Callees:
        if not chains or (len(chains) == 1 and chains[0][0] == c.UNKNOWN[0]):
            return _Callees([], is_open=True)
        values = self._evaluator.evaluate_all(self._path, chains)
        if len(values) > 1:
            values = self._evaluator.suited(values, called=True)
            values = self._fitting(values, self._after_receiver(chains[0], values[0], arguments))
        targets = [
            (self._id(target), sure and len(values) == 1)
            for value in values
            for target, sure in self._run_by(value, arguments)
        ]
        targets = [target for target in targets if target[0]]
        if not targets:
            return _Callees([], is_open=not values or any(value.tag in ("unknown", "module") for value in values))
        return _Callees(targets, self._receiver(chains[0]), self._language.structural and self._is_abstract(values[0]))

    def _is_abstract(self, method: Value) -> bool:
        """Any type with a method of this name may be behind the interface."""
        return (
            "." in method.key
            and self._evaluator.kind(method._replace(key=method.key.rpartition(".")[0])) == "interface"
        )

    def _after_receiver(self, chain: Chain, method: Value, arguments: f.Arguments) -> f.Arguments:
        """Without the first, if an extension method is called as the static method that it is."""
        if isinstance(arguments, int) or not self._project.entry(method.path, method.key, f.RECEIVES):
            return arguments
        is_bare = len(chain) <= (3 if chain[0] == c.WITHIN else 2) and chain[0] != c.BUILTIN[0]
        if is_bare or self._evaluator.kind(self._evaluator.evaluate(self._path, chain[:-1])[0]) in CLASS_KINDS:
            return arguments[1:]
        return arguments

    def _run_by(self, value: Value, arguments: f.Arguments) -> Iterator[tuple[Value, bool]]:
        """The definitions that calling a value runs."""
        evaluator, place = self._evaluator, (value.path, value.key)
        kind = evaluator.kind(value)
        if kind:
            yield value, True
        found: Values = ()
        if kind in VALUE_KINDS or value.tag == "module":
            held = evaluator.plain(value)
            yield from (
                (target, sure and len(held) == 1) for inner in held for target, sure in self._run_by(inner, arguments)
            )
        elif value.tag == "instance" and self._language.call_method:
            found = evaluator.classes.member(place, self._language.call_method)
        elif kind in CLASS_KINDS or value.tag == "super" or (value.tag == "instance" and self._language.overloads):
            found = self._constructors(place, inherited_only=value.tag == "super")
            symbol = evaluator.symbol(value)
            if found and kind and symbol and symbol.most_arguments < f.MANY_ARGUMENTS:
                found += (value,)  # the class's own header is a constructor too
        found = self._fitting(found, arguments)
        yield from ((target, len(found) == 1) for target in found if target.tag == "symbol")

    def _constructors(self, place: Place, *, inherited_only: bool) -> Values:
        classes = self._evaluator.classes
        for name in self._language.constructors:
            for ancestor in classes.lineage(place).classes[inherited_only:]:
                if found := classes.own_member(ancestor, name or ancestor[1].partition("\n")[0].rpartition(".")[2]):
                    return found
        return ()

    def _fitting(self, values: Values, arguments: f.Arguments) -> Values:
        """The overloads that take these arguments."""
        if len(values) < 2 or arguments == f.ANY_COUNT or not self._language.overloads:
            return values
        count = arguments if isinstance(arguments, int) else len(arguments)
        symbols = [(value, self._evaluator.symbol(value)) for value in values]
        values = tuple(v for v, s in symbols if s is None or s.fewest_arguments <= count <= s.most_arguments) or values
        if len(values) < 2 or isinstance(arguments, int) or UNKNOWN in values:
            return values
        overloads = self._evaluator.classes.overloads
        return overloads.choose(values, tuple(overloads.type_of(self._path, chains) for chains in arguments))

    def _receiver(self, chain: Chain) -> int | None:
        """The declared class of a method call's receiver, if the object may be of a subclass."""
        if chain[0] == c.WITHIN and len(chain) == 3:
            return self._id(Value("symbol", self._path, chain[1])) or None
        if len(chain) < 3 or not c.is_name(chain[-1]):
            return None
        for receiver in self._evaluator.evaluate(self._path, chain[:-1]):
            if receiver.tag == "instance" and not receiver.exact:
                return self._id(receiver) or None
        return None

    def _imported_files(self, chain: Chain) -> list[str]:
        (module,) = self._evaluator.evaluate(self._path, chain[:2])
        named = self._evaluator.evaluate(self._path, chain) if len(chain) > 2 else ()
        if module.tag == "module":
            return [value.path for value in named if value.tag == "module"] or [module.path]
        if module.tag == "namespace" and not named:  # of its many files, those that this one calls or inherits from
            return [path for path in self._used if module.key in (self._project.entry(path, "", f.NAMESPACES) or ())]
        return [value.path for value in named if value.path]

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
            for value in classes.member(place, name, inherited_only=True):
                if self._evaluator.kind(value) in FUNCTION_KINDS and (
                    not self._language.final_types or classes.hides(own, value)
                ):
                    # An anonymous class is no symbol: its base stands for it.
                    named = (self._id(Value("symbol", *ancestor)) for ancestor in classes.lineage(place).classes)
                    self._add(self._module + slot, "OVERRIDES", self._id(value), True, 0, next(filter(None, named)))


def _is_global(chains: Chains) -> bool:
    return any(chain[0] in (c.FREE, c.IMPORT, c.WITHIN) for chain in chains)
