"""The scopes of one file, and what a name means at a point in them.

It prevents a parameter or a local from being taken for the function that it hides, and a variable that is assigned
twice from being taken for certain to be the first.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Literal

from tree_sitter import Node

from icn.code import chains as c
from icn.code.chains import Chain, Chains
from icn.code.facts import BASES, CLASS_SIDE, Interface, Key, declaration, dotted_name, short_name
from icn.languages.record import Language, Lookup

_MAX_ALIAS_DEPTH = 24
_MAX_BINDINGS_READ = 64


@dataclass(slots=True, eq=False)
class Scope:
    kind: Literal["module", "namespace", "class", "function", "value", "block"]
    start: int
    end: int
    body_start: int = 0  # before it stand decorators, defaults and annotations, which see the scope outside
    key: Key | None = None  # of its definition
    slot: int = -1  # of the symbol that calls in here belong to
    marks: frozenset[str] = frozenset()
    has_own_this: bool = False
    owner: Scope | None = None  # for a method: its class, object or extension
    extends: Binding | None = None  # for an extension: the class
    parent: Scope | None = None
    bindings: dict[str, list[Binding]] = field(default_factory=dict)  # seen by the code inside
    members: dict[str, list[Binding]] = field(default_factory=dict)  # seen only through a dot

    def outward(self) -> Iterator[Scope]:
        scope: Scope | None = self
        while scope is not None:
            yield scope
            scope = scope.parent

    def holds_throughout(self, name: str, position: int) -> bool:
        """Whether this is a function in which the name means the same from here on."""
        bindings = self.bindings.get(name)
        in_body = self.kind == "function" and position >= self.body_start
        return in_body and (not bindings or bindings[-1].effective <= position)

    def nearest(self, *kinds: str) -> Scope:
        """The innermost scope of one of these kinds, or else the module."""
        scope = self
        while scope.kind not in kinds and scope.parent is not None:
            scope = scope.parent
        return scope


@dataclass(slots=True, eq=False)
class Binding:
    chains: Chains  # as written
    scope: Scope  # where they are written
    start: int
    effective: int  # from this byte on, the name has this value
    role: Literal["value", "declared", "function", "secondary", "type_parameter"] = "value"
    bound: Chains | None = None
    in_progress: bool = False
    unread: Node | None = None  # gives `chains` when they are first needed: most locals are never called


class Scopes:
    _header_sees_members = False  # of the class that it opens

    def __init__(self, language: Language, module: Scope, inner: list[Scope], read: Callable[[Node], Chains]) -> None:
        self._read = read
        self._language = language
        self._special = language.this_names | language.super_names | language.own_class_names
        self._implicit_this = language.implicit_this
        self._depth = 0
        self._starts = [0]
        self._scopes = [module]
        current = module
        for scope in sorted(inner, key=lambda scope: (scope.start, -scope.end)):
            current = self._leave(current, scope.start)
            is_sibling = scope.key and current.key and (current.start, current.end) == (scope.start, scope.end)
            if is_sibling and current.parent:
                current = current.parent  # one statement defines both: `attr_reader :name, :size`
            scope.parent, scope.end = current, min(scope.end, current.end)
            if scope.slot < 0:
                scope.slot = current.slot
            self._starts.append(scope.start)
            self._scopes.append(scope)
            current = scope
        self._leave(current, module.end)

    def at(self, position: int) -> Scope:
        return self._scopes[bisect_right(self._starts, position) - 1]

    def release(self) -> None:
        """Scopes and bindings refer to each other, and collecting them as cycles takes a twentieth of an index."""
        for scope in self._scopes:
            scope.bindings.clear()
            scope.members.clear()

    def bind(self, chains: Chains, scope: Scope, position: int) -> Chains:
        """The chains with each root name replaced by what it means at this point."""
        if len(chains) == 1:
            return self._bind(chains[0], scope, position)
        return c.union([bound for chain in chains for bound in self._bind(chain, scope, position)])

    def value(self, binding: Binding) -> Chains:
        if binding.bound is None:
            if binding.in_progress or self._depth > _MAX_ALIAS_DEPTH:
                return (c.UNKNOWN,)
            binding.in_progress, self._depth = True, self._depth + 1
            written = binding.chains if binding.unread is None else self._read(binding.unread)
            binding.bound = self.bind(written, binding.scope, binding.start)
            binding.in_progress, self._depth = False, self._depth - 1
        return binding.bound

    def combine(self, bindings: list[Binding], position: int | None = None) -> Chains:
        """What a name with these bindings may be: at a position, or with None at any time."""
        if len(bindings) == 1:
            return self.value(bindings[0])
        bindings = bindings[-_MAX_BINDINGS_READ:]
        if declared := [binding for binding in bindings if binding.role == "declared"]:
            return self.value(declared[-1])
        bindings = [binding for binding in bindings if binding.role != "secondary"] or bindings
        chains: list[Chain] = []
        for binding in reversed(bindings):
            chains += self.value(binding)
            always_ran = position is not None and binding.scope.start <= position < binding.scope.end
            if always_ran and not (binding.role == "function" and self._language.overloads):
                break
        return c.union(chains[::-1]) if not self._language.overloads else tuple(dict.fromkeys(chains[::-1]))

    def own_class(self, scope: Scope) -> tuple[Scope | None, bool]:
        """The class that `this` belongs to here, and whether `this` is the class itself."""
        for around in scope.outward():
            if around.owner is not None:
                return around.owner, "static" in around.marks or "class_method" in around.marks
            if around.kind == "class":
                return around, False
            if around.has_own_this:  # a function with a capital is a constructor
                return (around if (around.key or "")[:1].isupper() else None), False
        return None, False

    def is_variable(self, name: str, scope: Scope) -> bool:
        """Whether the function or the class body around this scope has a variable of this name."""
        for around in scope.outward():
            if any(binding.role != "function" for binding in around.bindings.get(name, ())):
                return True
            if around.key is not None:
                break
        return False

    def class_chains(self, owner: Scope) -> Chains:
        return self.value(owner.extends) if owner.extends else ((c.DEFINED, owner.key or ""),)

    def bound_name(self, name: str, marks: frozenset[str]) -> str:
        """What a definition is looked up by."""
        return name

    def has_receiver(self, callee: Chain) -> bool:
        return len(callee) > 1

    def member_declarations(self, interface: Interface) -> list[str]:
        """By which other files find members without going through their class's own file."""
        return []

    def _bind(self, chain: Chain, scope: Scope, position: int) -> Chains:
        name = chain[0]
        if name[:1] == "<":
            return (chain,)
        steps = chain[1:]
        if name in self._special:
            return self._bind_special(name, steps, scope)
        wants_function = self._language.separate_functions and steps[:1] == (c.CALL,)
        found = self._look_up(name, scope, position, wants_function)
        if wants_function and (marker := self._language.lambda_receiver) and found[0][0] != c.DEFINED:
            receivers = [around.bindings[marker][0] for around in scope.outward() if marker in around.bindings]
            if receivers and name[:1].islower() and not receivers[0].in_progress:
                found = c.extend(self.value(receivers[0]), (name,)) + found
        return c.extend(found, steps)

    def _bind_special(self, name: str, steps: Chain, scope: Scope) -> Chains:
        owner, is_static = self.own_class(scope)
        if owner is None:
            return ((*c.UNKNOWN, *steps),)
        if name in self._language.super_names:
            is_function = name in self._language.builtins  # `super().save()`
            steps = (c.SUPER, *steps[is_function:])
        elif name in self._language.this_names and not is_static:
            steps = (c.INSTANCE, *steps)
        return c.extend(self.class_chains(owner), steps)

    def _look_up(self, name: str, start: Scope, position: int, wants_function: bool) -> Chains:
        implicit_this = self._implicit_this
        deferred = False  # inside a function that runs later, when the scope around it has bound all its names
        within: Scope | None = None
        scope: Scope | None = start
        while scope is not None:
            in_header = position < scope.body_start
            bindings = scope.bindings.get(name)
            if (
                implicit_this
                and within is None
                and (scope.owner or (scope.kind == "class" and (not in_header or self._header_sees_members)))
            ):
                within = scope.owner or scope
            if bindings and within and scope.kind == "class" and bindings[0].role == "type_parameter":
                return self.combine(bindings)
            if bindings and not (within and scope.kind in ("module", "namespace", "class")):
                if in_header or (deferred and scope.kind == "class"):
                    bindings = [binding for binding in bindings if binding.role == "type_parameter"]
                if wants_function:
                    bindings = [
                        binding
                        for binding in bindings
                        if binding.role in ("function", "secondary")
                        or (binding.chains and binding.chains[0][0] == c.IMPORT)
                        or (implicit_this and _is_definition(binding))
                    ]
                if bindings and (found := self._choose(bindings, scope, position, deferred)):
                    return found
            deferred = deferred or (scope.kind == "function" and not in_header)
            scope = scope.parent
        return ((c.WITHIN, within.key or "", name),) if within else ((c.FREE, name),)

    def _choose(self, bindings: list[Binding], scope: Scope, position: int, deferred: bool) -> Chains:
        if self._language.ordered_locals and scope.kind in ("function", "block"):
            variables = [b for b in bindings if b.role != "type_parameter" and not _is_definition(b)]
            for binding in reversed(variables):
                if binding.effective <= position and not binding.in_progress:
                    return self.value(binding) or (c.UNKNOWN,)
            others = [binding for binding in bindings if binding not in variables] if variables else bindings
            return self.combine(others, scope.end - 1) if others else ()
        if len(bindings) == 1 and (deferred or (bindings[0].effective <= position and not bindings[0].in_progress)):
            return bindings[0].bound or self.value(bindings[0]) or (c.UNKNOWN,)
        if deferred or (self._language.overloads and bindings[0].role == "function"):
            return self.combine(bindings, scope.end - 1) or (c.UNKNOWN,)
        count = bisect_right(bindings, position, key=lambda binding: binding.effective)
        earlier = [
            binding for binding in bindings[max(0, count - _MAX_BINDINGS_READ) : count] if not binding.in_progress
        ]
        if earlier:
            return self.combine(earlier, position) or (c.UNKNOWN,)
        # Hoisted, or bound in an earlier turn of a loop. But `name = name()` reads the name outside.
        later = [
            binding
            for binding in bindings[count : count + _MAX_BINDINGS_READ]
            if binding.start > position or (binding.start < position and _is_definition(binding))
        ]
        return (self.combine(later) or (c.UNKNOWN,)) if later and scope.kind != "class" else ()

    def _leave(self, scope: Scope, position: int) -> Scope:
        while scope.end <= position and scope.parent is not None:
            self._starts.append(scope.end)
            scope = scope.parent
            self._scopes.append(scope)
        return scope


class _TypedScopes(Scopes):
    _header_sees_members = True


class _SelfSendScopes(Scopes):
    """A bare name that is no variable or constant is a message to `self`."""

    def bound_name(self, name: str, marks: frozenset[str]) -> str:
        return CLASS_SIDE + name if "static" in marks else name

    def has_receiver(self, callee: Chain) -> bool:
        return True

    def member_declarations(self, interface: Interface) -> list[str]:
        """A module may be reopened in every file, so each member says where it is."""
        owned = [*interface.names, *((key, BASES.name) for key in interface.subjects(BASES))]
        return [declaration(self._language.family, dotted_name(key), name) for key, name in owned if key]

    def _bind(self, chain: Chain, scope: Scope, position: int) -> Chains:
        sent = self._send(chain[0], chain[1:], scope, position) if c.is_name(chain[0]) else ()
        return sent or super()._bind(chain, scope, position)

    def _send(self, name: str, steps: Chain, scope: Scope, position: int) -> Chains:
        """A name that stands for `self`, or for one of its methods or fields. Nothing for any other name."""
        is_called = steps[:1] == (c.CALL,)
        if not is_called and (name[:1].isupper() or self.is_variable(name, scope)):
            return ()
        if not (is_called or name.startswith("@") or name in self._language.this_names):
            steps = (c.CALL, *steps)
        owner, is_static = self.own_class(scope)
        is_local = any(name in around.bindings for around in scope.outward() if around.kind == "function")
        if owner is None or (is_local and not self.is_variable(name, scope)):
            return () if name in self._special else c.extend(self._look_up(name, scope, position, False), steps)
        method = next((around for around in scope.outward() if around.key and around.kind == "function"), None)
        own = c.extend(self.class_chains(owner), () if is_static or method is None else (c.INSTANCE,))
        if name in self._language.super_names:
            name = short_name(method.key or "") if method else name
            return c.extend(self.class_chains(owner), (c.SUPER, CLASS_SIDE * is_static + name, *steps))
        return c.extend(own, steps if name in self._language.this_names else (name, *steps))


SCOPES: dict[Lookup, type[Scopes]] = {
    "lexical": Scopes,
    "implicit_this": Scopes,
    "typed_this": _TypedScopes,
    "self_send": _SelfSendScopes,
}


def _is_definition(binding: Binding) -> bool:
    return bool(binding.chains) and binding.chains[0][0] == c.DEFINED and len(binding.chains[0]) == 2
