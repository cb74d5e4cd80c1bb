"""What one file says by itself, in the form that is stored and that resolution reads.

The interface is all that other files can learn of this one. Comparing two versions gives exactly the entries that
changed, so only the files that read one of those are resolved again.
"""

from __future__ import annotations

import marshal
import zlib
from collections.abc import Mapping
from dataclasses import field
from typing import Any, Generic, NamedTuple, TypeVar, cast

from icn.code.chains import Chain, Chains
from icn.records import dataclass

T = TypeVar("T")

# Tells a definition from the others of its file. It is text so that it can stand in a chain, and only the functions
# below know how it is spelt.
Key = str
FILE: Key = ""
_REPEAT = "\n"
_EXTENSION = "+"


def key_of(dotted: str, repeat: int) -> Key:
    """`repeat` counts the earlier definitions of this name in the file: overloads, or blocks of one class."""
    return f"{dotted}{_REPEAT}{repeat}" if repeat else dotted


def extension_key(extended: str) -> Key:
    """Of all the blocks of a file that add to a class defined elsewhere."""
    return _EXTENSION + extended


def dotted_name(key: Key) -> str:
    return key.partition(_REPEAT)[0]


def short_name(key: Key) -> str:
    return dotted_name(key).rpartition(".")[2]


def extended_name(extension: Key) -> str:
    return short_name(extension.removeprefix(_EXTENSION))


def outer_key(key: Key) -> Key:
    return key.rpartition(".")[0]


class SymbolFacts(NamedTuple):
    slot: int  # its number in the file, which outlives edits; 0 is the top level
    kind: str
    is_property: bool = False
    fewest_arguments: int = 0
    most_arguments: int = 0


@dataclass(frozen=True, slots=True)
class Fact(Generic[T]):
    """A kind of entry in an interface, and the type of its value, which must be one that `marshal` takes."""

    name: str
    absent: T  # the value where a file has no such entry


# Of a class.
BASES: Fact[tuple[Chains, ...]] = Fact("<bases>", ())  # one set of alternatives for each base
METHODS: Fact[tuple[tuple[str, int], ...]] = Fact("<methods>", ())  # each name and number of parameters
EXTENDS: Fact[Chains] = Fact("<extends>", ())  # the class of an extension
# Of a function.
RETURNS: Fact[Chains] = Fact("<returns>", ())
PARAMETERS: Fact[tuple[Chains, ...]] = Fact("<parameters>", ())  # the declared type of each
LABELS: Fact[str | None] = Fact("<labels>", None)  # of its parameters, with spaces between
RECEIVES: Fact[bool] = Fact("<receives>", False)  # a static method whose first argument may be written as its receiver
OWNER: Fact[Key | None] = Fact("<owner>", None)  # the anonymous class that it is a method of
DECORATORS: Fact[Chains] = Fact("<decorators>", ())
WRAPPERS: Fact[tuple[Key, ...]] = Fact("<wrappers>", ())  # of a decorator: the inner functions that call what it wraps
# Of the dotted name of a method that a compiler makes.
ACCESSES: Fact[str] = Fact("<accesses>", "")  # the name of its field
# Of a constant.
VALUE: Fact[Chains] = Fact("<value>", ())
# Of the file.
EVERYTHING: Fact[Chains] = Fact("<everything>", ())  # what `import *` and its kin open
SHARED: Fact[Chains] = Fact("<shared>", ())  # what it opens for the whole of its project
NAMESPACES: Fact[tuple[str, ...]] = Fact("<namespaces>", ())  # those that it is in
# Of a short name. The file also declares that name, with the fact's name for a namespace.
EXTENSIONS: Fact[tuple[Key, ...]] = Fact("<extensions>", ())  # of the classes of this name
ADDED_BY: Fact[tuple[Key, ...]] = Fact("<added>", ())  # the extensions that have a method of this name
INTERFACES: Fact[tuple[Key, ...]] = Fact("<interfaces>", ())  # those that are filed under a method of this name

SYMBOL = "<symbol>"  # the entry's name, in the topic of a `SymbolFacts`
PRIVATE = "<private>"  # the namespace of the declarations that are marked so
CLASS_SIDE = "self."  # before the name of a class's own method, where an instance may have another of that name
OPTIONAL_LABEL = "?"  # after the label of a parameter that has a default
TRAILING_LABEL = "{"  # of a closure after the parentheses, which fits any label
ANY_COUNT = -1
MANY_ARGUMENTS = 255


@dataclass(slots=True)
class Interface:
    symbols: dict[Key, SymbolFacts] = field(default_factory=dict)
    names: dict[tuple[Key, str], Chains] = field(default_factory=dict)  # what a member or a top-level name may be
    _facts: dict[tuple[str, str], object] = field(default_factory=dict)

    def get(self, subject: str, fact: Fact[T]) -> T:
        return cast("T", self._facts.get((subject, fact.name), fact.absent))

    def has(self, subject: str, fact: Fact[T]) -> bool:
        return (subject, fact.name) in self._facts

    def subjects(self, fact: Fact[T]) -> list[str]:
        return [subject for subject, name in self._facts if name == fact.name]

    def put(self, subject: str, fact: Fact[T], value: T) -> None:
        self._facts[subject, fact.name] = value

    def add(self, subject: str, fact: Fact[tuple[T, ...]], *items: T) -> None:
        self.put(subject, fact, self.get(subject, fact) + items)

    def changed_topics(self, path: str, previous: Interface) -> set[int]:
        entries = [(key, SYMBOL) for key in _differing(self.symbols, previous.symbols)]
        entries += _differing(self.names, previous.names) + _differing(self._facts, previous._facts)
        return {topic(path, *entry) for entry in entries}

    def pack(self) -> bytes:
        return _pack(({key: tuple(symbol) for key, symbol in self.symbols.items()}, self.names, self._facts))

    @classmethod
    def unpack(cls, data: bytes | None) -> Interface:
        """An empty one for a file that has none."""
        if not data:
            return cls()
        symbols, names, facts = _unpack(data)
        return cls(dict(zip(symbols, map(SymbolFacts._make, symbols.values()), strict=True)), names, facts)


Arguments = int | str | tuple[Chains, ...]  # as the language's overloads are chosen: how many, their labels, each one


class CallSite(NamedTuple):
    """All the calls of one symbol that mean the same."""

    slot: int  # of the caller
    callee: Chains
    name: str
    on_receiver: bool
    arguments: Arguments
    line: int  # of the first
    number: int


class UseSite(NamedTuple):
    """A name that is used and not called; or, ending in `CALL`, a call that may be of a field's accessor."""

    slot: int  # of the symbol that it is in
    used: Chains
    line: int


class ImportSite(NamedTuple):
    line: int
    imported: Chain


class Sites(NamedTuple):
    """Where a file uses other code: a list for each kind of use. Only the file's own resolution reads them."""

    calls: list[CallSite]
    imports: list[ImportSite]
    passed: list[UseSite]  # what may be a function that is passed on

    def pack(self) -> bytes:
        return _pack([list(map(tuple, sites)) for sites in self])

    @classmethod
    def unpack(cls, data: bytes) -> Sites:
        calls, imports, passed = _unpack(data)
        return cls(
            list(map(CallSite._make, calls)), list(map(ImportSite._make, imports)), list(map(UseSite._make, passed))
        )


def topic(*parts: str) -> int:
    """A number for something that resolution can depend on. A collision only resolves a file once too often."""
    return zlib.crc32("\0".join(parts).encode(errors="replace"))


def path_topics(path: str) -> set[int]:
    """What changes when a file appears or vanishes."""
    *folders, name = path.split("/")
    above = {topic("folder", "/".join(folders[:depth])) for depth in range(len(folders) + 1)}
    return above | {topic("file", path), topic("named", name)}


def declaration(family: str, namespace: str, name: str) -> str:
    """How a name is found without knowing its file."""
    return f"{family} {namespace} {name}"


def _differing(new: Mapping[T, object], old: Mapping[T, object]) -> list[T]:
    return [key for key in new.keys() | old.keys() if new.get(key) != old.get(key)]


def _pack(value: Any) -> bytes:
    """With a checksum, since damaged bytes would otherwise be taken for facts, or crash the process."""
    data = marshal.dumps(value)
    return data + zlib.crc32(data).to_bytes(4)


def _unpack(data: bytes) -> Any:
    if zlib.crc32(data[:-4]).to_bytes(4) != data[-4:]:
        raise zlib.error("the index holds damaged data")
    return marshal.loads(data)
