"""Work out which names are locals, and number them in order of appearance.

Two functions then read the same exactly when one is the other with its locals consistently renamed. Scopes
matter: in `len := len(x)` the second name is a callee, and changing both is no rename.
"""

from __future__ import annotations

from dataclasses import field

from icn.records import dataclass

LOCAL = "\x03"


@dataclass(slots=True, eq=False)
class Scope:
    kind: str  # functions, blocks or classes
    parent: Scope | None
    in_sight_from: dict[str, int] = field(default_factory=dict)  # each local's byte
    borrowed: set[str] = field(default_factory=set)  # names that are assigned here and belong further out

    @property
    def is_in_function(self) -> bool:
        scope: Scope | None = self
        while scope and scope.kind != "functions":
            scope = scope.parent
        return scope is not None


@dataclass(slots=True)
class Name:
    """One occurrence of a name that may be a local."""

    index: int  # of its token
    byte: int
    scope: Scope | None
    declares: bool
    eager: bool  # it is evaluated before its scope's own names exist, as a parameter's default is


class Locals:
    def __init__(self, *, hoisted: bool) -> None:
        self.names: list[Name] = []
        self.pinned: set[str] = set()  # names that keep their spelling, since a rename may change what the code does
        self._hoisted = hoisted
        self._first_in_sight: dict[str, int] = {}

    def declare(self, word: str, role: str, scope: Scope | None, byte: int, in_sight_from: int) -> Scope | None:
        """The scope that holds the new local. None if it is a member or a global after all."""
        if role == "assigners" and (holder := self._holder(word, scope, byte, anywhere=False)):
            return holder
        while role == "wide_binders" and scope and scope.kind == "blocks":
            scope = scope.parent
        if scope is None or scope.kind == "classes":
            return None
        if word in scope.borrowed:
            return self._holder(word, scope.parent, byte, anywhere=True)
        scope.in_sight_from.setdefault(word, in_sight_from)
        self._first_in_sight.setdefault(word, in_sight_from)
        return scope

    def number(self, tokens: list[str]) -> list[str]:
        """The tokens, with a number in place of each local that is free to change its name."""
        holders = {}
        for name in self.names:
            word = tokens[name.index]
            if word not in self._first_in_sight:
                continue
            anywhere = self._hoisted and not name.eager
            holder = name.scope if name.declares else self._holder(word, name.scope, name.byte, anywhere=anywhere)
            if holder:
                holders[name.index] = holder
            elif name.byte >= self._first_in_sight[word]:
                self.pinned.add(word)  # out of scope as far as the facts know; they may know too little
        numbered = list(tokens)
        numbers: dict[tuple[Scope, str], int] = {}
        for index, holder in holders.items():
            if tokens[index] not in self.pinned:
                numbered[index] = f"{LOCAL}{numbers.setdefault((holder, tokens[index]), len(numbers))}"
        return numbered

    @staticmethod
    def _holder(word: str, scope: Scope | None, byte: int, *, anywhere: bool) -> Scope | None:
        while scope:
            start = scope.in_sight_from.get(word)
            if start is not None and (anywhere or start <= byte):
                return scope
            scope = scope.parent
        return None
