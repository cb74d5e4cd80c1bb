"""Resolve one file's calls, bases and imports into edges.

A call that could not be followed is kept as open, with its name, so that callers are known to be a lower bound.
Only a definition that depends on itself, or is nested too deep, is given up: any other error is a fault of ICN's,
and is raised so that the index can record it.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple

from icn.code import chains as c
from icn.code import facts as f
from icn.code.chains import Chain, Chains
from icn.code.resolution.callees import OPEN, CalleeFinder, Callees
from icn.code.resolution.lookups import EVALUATORS
from icn.code.resolution.project import Address, Cycle, FactSource, Project, Value
from icn.code.resolution.uses import passed_functions, used_definitions
from icn.languages import SCRIPT_LANGUAGE, language_for, language_named
from icn.languages.record import CLASS_KINDS, FUNCTION_KINDS, Language

_MOST_ANSWERS = 300_000  # remembered at once, which bounds the memory of a large repository
_GIVE_UP = (Cycle, RecursionError)

EdgeKind = Literal["CALLS", "IMPORTS", "INHERITS", "OVERRIDES", "REFERENCES", "WRAPPED_BY"]


@dataclass(slots=True)
class ResolvedEdge:
    source: int
    kind: EdgeKind
    target: int
    certain: bool
    line: int
    via: int | None  # the declared class of a call's receivers, or its target if they have several; an override's class


@dataclass(slots=True)
class OpenCall:
    source: int
    name: str
    on_receiver: bool
    line: int
    sites: int


class Resolution(NamedTuple):
    edges: list[ResolvedEdge]
    open_calls: list[OpenCall]
    topics: set[int]  # all that it depends on


class Resolver:
    """Good for as long as no file's facts change."""

    def __init__(self, stored: FactSource, root: Path) -> None:
        self._stored = stored
        self._project = Project(stored, root)
        self._finders: dict[Language, CalleeFinder] = {}

    def resolve(self, file_id: int) -> Resolution:
        project = self._project
        if project.size > _MOST_ANSWERS:
            project.clear()
        path, sites = self._stored.sites(file_id)
        project.topics = []
        file = _FileEdges(self._finder(path), path, partial(self._stored.symbol_id, file_id))
        file.add_calls(sites.calls)
        file.add_passed(sites.passed)
        file.add_inheritance()
        file.add_wrappers()
        file.add_imports(sites.imports)  # last: it asks which files the other edges lead to
        return Resolution(list(file.edges.values()), list(file.open_calls.values()), set(project.topics))

    def used(self, path: str, site: f.UseSite) -> list[int]:
        """The ids of the symbols that it may mean."""
        self._project.topics = []
        try:
            return [*map(self._project.id_of, used_definitions(self._finder(path).evaluator, path, site.used))]
        except _GIVE_UP:
            return []

    def accessors(self, path: str, field: f.Key) -> list[str]:
        interface = self._project.own_interface(path)
        made = (it for it in interface.subjects(f.ACCESSES) if f.outer_key(it) == f.outer_key(field))
        return [f.short_name(it) for it in made if interface.get(it, f.ACCESSES) == f.short_name(field)]

    def _finder(self, path: str) -> CalleeFinder:
        language = language_for(path) or language_named(SCRIPT_LANGUAGE)
        if language not in self._finders:
            self._finders[language] = CalleeFinder(EVALUATORS[language.lookup](self._project, language))
        return self._finders[language]


class _FileEdges:
    def __init__(self, finder: CalleeFinder, path: str, id_in_file: Callable[[int], int]) -> None:
        self._finder = finder
        self._evaluator = finder.evaluator
        self._classes = finder.evaluator.classes
        self._project = finder.evaluator.project
        self._language = finder.evaluator.language
        self._path = path
        self._interface = self._project.own_interface(path)
        self._id_in_file = id_in_file  # by slot
        self._used: set[str] = set()  # the files that its edges lead to
        self.edges: dict[tuple[int, EdgeKind, int], ResolvedEdge] = {}
        self.open_calls: dict[tuple[int, str, bool], OpenCall] = {}

    def add_calls(self, sites: list[f.CallSite]) -> None:
        known: dict[tuple[Chains, f.Arguments], tuple[Callees, int | None]] = {}
        for site in sites:
            call = site.callee, site.arguments
            found = known.get(call)
            if found is None:
                found = known[call] = self._callees(site)
            callees, via = found
            for target in callees.targets:
                self._used.add(target.path)
                self._add(self._id_in_file(site.slot), "CALLS", target.id, target.certain, site.line, via)
            # Calling a parameter or a local says nothing about functions that happen to share its name.
            if callees.is_open and c.is_name(site.name) and (site.on_receiver or _is_global(site.callee)):
                self._add_open(site)

    def add_passed(self, sites: list[f.UseSite]) -> None:
        known: dict[Chains, list[int]] = {}
        for slot, used, line in sites:
            if used not in known:
                known[used] = []
                with suppress(*_GIVE_UP):
                    known[used] = [*map(self._id, passed_functions(self._evaluator, self._path, used))]
            for target in known[used]:
                if target != (source := self._id_in_file(slot)):
                    self._add(source, "REFERENCES", target, len(known[used]) == 1, line)

    def add_imports(self, sites: list[f.ImportSite]) -> None:
        for site in sites:
            with suppress(*_GIVE_UP):
                for path in self._imported_files(site.imported):
                    if path != self._path and (module := self._project.symbol_id(path, f.FILE)):
                        self._add(self._id_in_file(0), "IMPORTS", module, True, site.line)

    def add_inheritance(self) -> None:
        for key, symbol in self._interface.symbols.items():
            if symbol.kind in CLASS_KINDS:
                with suppress(*_GIVE_UP):
                    self._add_bases(Value("symbol", self._path, key))
            elif symbol.kind == "method":
                with suppress(*_GIVE_UP):
                    self._add_overrides(Value("symbol", self._path, key), self._id_in_file(symbol.slot))

    def add_wrappers(self) -> None:
        for key in self._interface.subjects(f.DECORATORS):
            wrapped = self._id_in_file(self._interface.symbols[key].slot)
            with suppress(*_GIVE_UP):
                for decorator in self._evaluator.evaluate_all(self._path, self._interface.get(key, f.DECORATORS)):
                    for inner in self._project.fact(decorator.path, decorator.key, f.WRAPPERS):
                        self._add(wrapped, "WRAPPED_BY", self._id(decorator._replace(key=inner)), False, 0)

    def _callees(self, site: f.CallSite) -> tuple[Callees, int | None]:
        try:
            callees = self._finder.callees(self._path, site.callee, site.arguments)
            return callees, self._finder.declared_receiver(self._path, site.callee[0]) if callees.targets else None
        except _GIVE_UP:
            return OPEN, None

    def _add(self, source: int, kind: EdgeKind, target: int, certain: bool, line: int, via: int | None = None) -> None:
        key = source, kind, target
        known = self.edges.get(key)
        if known is None:
            self.edges[key] = ResolvedEdge(source, kind, target, certain, line, via)
            return
        if (certain, -line) > (known.certain, -known.line):
            known.certain, known.line = certain, line
        if not known.via:
            known.via = via
        elif kind == "CALLS" and via not in (None, known.via):
            known.via = target

    def _add_open(self, site: f.CallSite) -> None:
        on_receiver = site.on_receiver or site.callee[0][0] == c.WITHIN or self._language.implicit_this
        key = self._id_in_file(site.slot), site.name, on_receiver
        if known := self.open_calls.get(key):
            known.line, known.sites = min(known.line, site.line), known.sites + site.number
        else:
            self.open_calls[key] = OpenCall(*key, site.line, site.number)

    def _id(self, value: Value) -> int:
        self._used.add(value.path)
        return self._project.id_of(value)

    def _imported_files(self, chain: Chain) -> list[str]:
        (module,) = self._evaluator.evaluate(self._path, chain[:2])
        named = self._evaluator.evaluate(self._path, chain) if len(chain) > 2 else ()
        if module.tag == "module":
            return [value.path for value in named if value.tag == "module"] or [module.path]
        if module.tag == "namespace" and not named:  # of its many files, those that this one calls or inherits from
            return [path for path in self._used if module.key in self._project.fact(path, f.FILE, f.NAMESPACES)]
        return [value.path for value in named or (module,) if value.path]

    def _add_bases(self, owner: Value) -> None:
        for base in self._classes.bases(owner.address):
            for value in base:
                if value.tag == "symbol" and value != owner and self._id(value):
                    self._add(self._id(owner), "INHERITS", self._id(value), len(base) == 1, 0)
        for fitted in self._fitted(owner):
            self._add(self._id(owner), "INHERITS", self._project.symbol_id(*fitted), False, 0)

    def _fitted(self, owner: Value) -> list[Address]:
        if not self._language.structural or self._project.kind(owner) == "interface":
            return []
        return self._project.remember(self._classes.fitted_interfaces, owner.address)

    def _add_overrides(self, method: Value, source: int) -> None:
        classes, name = self._classes, f.short_name(method.key)
        if name in self._language.constructors:
            return
        holder = self._interface.get(method.key, f.OWNER) or f.outer_key(method.key)
        if (holder, name) not in self._interface.names:
            holder = f.extension_key(holder)
        for owner in self._evaluator.owners(self._path, holder):
            if owner.tag != "symbol":
                continue
            if self._language.structural:
                replaced = tuple(value for fitted in self._fitted(owner) for value in classes.member(fitted, name))
            else:
                replaced = classes.member(owner.address, name, inherited_only=True)
            for value in replaced:
                if self._project.kind(value) in FUNCTION_KINDS and classes.overloads.hides(method, value):
                    # An anonymous class is no symbol: its base stands for it.
                    lineage = classes.lineage(owner.address).classes
                    named = (self._id(Value("symbol", *ancestor)) for ancestor in lineage)
                    self._add(source, "OVERRIDES", self._id(value), True, 0, next(filter(None, named), None))


def _is_global(chains: Chains) -> bool:
    return any(chain[0] in (c.FREE, c.IMPORT, c.WITHIN) for chain in chains)
