"""What one file says by itself, in the form that is stored and that resolution reads.

The interface is all that other files can learn of this one. It is a single dictionary, so that comparing two
versions gives exactly the entries that changed, and only the files that read one of those are resolved again.
"""

from __future__ import annotations

import zlib
from typing import Any, NamedTuple

from icn.code.chains import Chain, Chains

# (owner, name) -> chains. The owner is the key of a definition, or "" for the file. A key is the dotted name, with a
# number when it repeats. A block that extends a class defined elsewhere has the key EXTENSION + that class's name.
Interface = dict[tuple[str, str], Any]
EXTENSION = "+"

# Entries other than names.
SYMBOL = "<symbol>"  # a `SymbolFacts`, as a plain tuple
BASES = "<bases>"  # one set of alternatives for each base
RETURNS = "<returns>"
PARAMETERS = "<parameters>"  # the declared type of each
METHODS = "<methods>"  # each name and number of parameters; as an owner, the interfaces filed under a name
RECEIVES = "<receives>"  # a static method whose first argument may be written as its receiver
OWNER = "<owner>"  # of a method of an anonymous class: the key of that class
ADDED = "<added>"  # as an owner: for a method's name, the extensions that have it
DECORATORS = "<decorators>"
WRAPPERS = "<wrappers>"  # of a decorator: the keys of the inner functions that call what it decorates
VALUE = "<value>"  # of a constant
EXTENDS = "<extends>"  # the class of an extension
EVERYTHING = "<everything>"  # what `import *` and its kin open
SHARED = "<shared>"  # what a file opens for the whole of its project
NAMESPACES = "<namespaces>"  # those that the file is in; as a declaration's namespace, that one exists
LABELS = "<labels>"  # of its parameters, with spaces between
OPTIONAL_LABEL = "?"  # after the label of a parameter that has a default
TRAILING_LABEL = "{"  # of a closure after the parentheses, which fits any label
PRIVATE = "<private>"  # the namespace of the declarations that are marked so
CLASS_SIDE = "self."  # before the name of a class's own method, where an instance may have another of that name

SLOT_BITS = 20  # a symbol's id is its file's id and its slot; slot 0 is the file's top level
ANY_COUNT = -1
MANY_ARGUMENTS = 255


class SymbolFacts(NamedTuple):
    slot: int
    kind: str
    is_property: bool
    fewest_arguments: int
    most_arguments: int


# The calling symbol's slot, line, callee, name called, whether on a receiver, arguments, number of such sites.
Arguments = int | str | tuple[Chains, ...]  # how many; or their labels, or each one, where those choose an overload
CallSite = tuple[int, int, Chains, str, bool, Arguments, int]
ImportSite = tuple[int, Chain]  # line, what is imported


def symbol_id(file_id: int, slot: int) -> int:
    return file_id << SLOT_BITS | slot


def id_range(file_id: int) -> tuple[int, int]:
    return symbol_id(file_id, 0), symbol_id(file_id + 1, 0) - 1


def topic(*parts: str) -> int:
    """A number for something that resolution can depend on. A collision only resolves a file once too often."""
    return zlib.crc32("\0".join(parts).encode(errors="replace"))


def path_topics(path: str) -> set[int]:
    """What changes when a file appears or vanishes."""
    *folders, name = path.split("/")
    above = {topic("folder", "/".join(folders[:depth])) for depth in range(len(folders) + 1)}
    return above | {topic("file", path), topic("named", name)}


def declaration(family: str, namespace: str, name: str) -> str:
    """How a top-level name, or with EXTENSION for a namespace an extended class, is found without knowing its file."""
    return f"{family} {namespace} {name}"
