"""The definitions that one call site may run. A callee is certain only when the site can mean nothing else."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from icn.code import chains as c
from icn.code import facts as f
from icn.code.chains import Chain, Chains
from icn.code.resolution.evaluation import Evaluator
from icn.code.resolution.project import OUTSIDE, UNKNOWN, Address, Value, Values
from icn.languages.record import CLASS_KINDS, FUNCTION_KINDS, VALUE_KINDS


@dataclass(slots=True)
class Callee:
    id: int
    path: str
    certain: bool


@dataclass(slots=True)
class Callees:
    targets: list[Callee]
    is_open: bool  # it may run something else, which can only be matched by name


OPEN = Callees([], True)


class CalleeFinder:
    """For the files of one language."""

    def __init__(self, evaluator: Evaluator) -> None:
        self.evaluator = evaluator
        self._project = evaluator.project
        self._language = evaluator.language
        self._overloads = evaluator.classes.overloads

    def callees(self, path: str, chains: Chains, arguments: f.Arguments) -> Callees:
        if len(chains) != 1:
            values = self.evaluator.evaluate_all(path, chains)
        elif chains[0][0] == c.UNKNOWN[0]:
            return OPEN
        else:
            values = self.evaluator.follow(path, chains[0])
        if values and isinstance(arguments, tuple):
            values = self._typed_callees(path, chains[0], values, arguments)
        if len(values) > 1 or (values and isinstance(arguments, str)):  # labels may rule out even a lone function
            values = self.evaluator.suited(values, called=True)
            values = self._overloads.fitting(path, values, self._after_receiver(path, chains[0], values[0], arguments))
        # Only the types of arguments are read in the caller's file; without them, all files share the answer.
        return self._project.remember(self._callees, "" if isinstance(arguments, int) else path, values, arguments)

    def declared_receiver(self, path: str, chain: Chain) -> int | None:
        """The class of a method call's receiver, if the object may be of a subclass."""
        if chain[0] == c.WITHIN and len(chain) == 3:
            owners = self.evaluator.owners(path, chain[1])
            return self._project.id_of(owners[0] if owners else Value("symbol", path, chain[1])) or None
        if len(chain) < 3 or not c.is_name(chain[-1]):
            return None
        return self._project.remember(self._open_instance, path, chain[:-1])

    def _open_instance(self, path: str, chain: Chain) -> int | None:
        for receiver in self.evaluator.evaluate(path, chain):
            if receiver.tag == "instance" and not receiver.exact:
                return self._project.id_of(receiver) or None
        return None

    def _callees(self, path: str, values: Values, arguments: f.Arguments) -> Callees:
        targets = [
            Callee(symbol_id, target.path, sure and len(values) == 1)
            for value in values
            for target, sure in self._run_by(path, value, arguments)
            if (symbol_id := self._project.id_of(target))
        ]
        if not targets:
            return Callees([], not values or any(value.tag in ("unknown", "module") for value in values))
        return Callees(targets, self._language.structural and self._is_abstract(values[0]))

    def _typed_callees(self, path: str, chain: Chain, values: Values, arguments: f.Arguments) -> Values:
        if chain[::2] != (c.DEFINED, c.INSTANCE):  # but for `this(...)`, it is a field that holds a function
            values = tuple(OUTSIDE if value.tag == "instance" else value for value in values)
        symbol = self._project.definition(values[0]) if self._project.kind(values[0]) in FUNCTION_KINDS else None
        given = self._after_receiver(path, chain, values[0], arguments)
        if symbol and len(values) == 1 and not isinstance(given, int) and len(given) > symbol.most_arguments:
            return (UNKNOWN,)  # an overload that is not in sight
        return values

    def _is_abstract(self, method: Value) -> bool:
        """Any type with a method of this name may be behind the interface."""
        owner = f.outer_key(method.key)
        return bool(owner) and self._project.kind(method._replace(key=owner)) == "interface"

    def _after_receiver(self, path: str, chain: Chain, method: Value, arguments: f.Arguments) -> f.Arguments:
        """Without the first, if an extension method is called as the static method that it is."""
        if isinstance(arguments, int) or not self._project.fact(method.path, method.key, f.RECEIVES):
            return arguments
        is_bare = len(chain) <= (3 if chain[0] == c.WITHIN else 2) and chain[0] != c.BUILTIN[0]
        receivers = () if is_bare or len(chain) < 2 else self.evaluator.evaluate(path, chain[:-1])
        if is_bare or (receivers and self._project.kind(receivers[0]) in CLASS_KINDS):
            return arguments[1:]
        return arguments

    def _run_by(self, path: str, value: Value, arguments: f.Arguments) -> Iterator[tuple[Value, bool]]:
        """The definitions that calling a value runs."""
        evaluator = self.evaluator
        kind = self._project.kind(value)
        if kind:
            yield value, True
        found: Values = ()
        if kind in VALUE_KINDS or value.tag == "module":
            held = evaluator.plain(value)
            yield from (
                (target, sure and len(held) == 1)
                for inner in held
                for target, sure in self._run_by(path, inner, arguments)
            )
        elif value.tag == "instance" and self._language.call_method:
            found = evaluator.classes.member(value.address, self._language.call_method)
        elif kind in CLASS_KINDS or value.tag == "super" or (value.tag == "instance" and self._language.overloads):
            found = self._constructors(value.address, inherited_only=value.tag == "super")
            symbol = self._project.definition(value)
            if found and kind and symbol and symbol.most_arguments < f.MANY_ARGUMENTS:
                found += (value,)  # the class's own header is a constructor too
        found = self._overloads.fitting(path, found, arguments)
        yield from ((target, len(found) == 1) for target in found if target.tag == "symbol")

    def _constructors(self, address: Address, *, inherited_only: bool) -> Values:
        classes = self.evaluator.classes
        for name in self._language.constructors:
            for ancestor in classes.lineage(address).classes[inherited_only:]:
                if found := classes.own_member(ancestor, name or f.short_name(ancestor.key)):
                    return found
        return ()
