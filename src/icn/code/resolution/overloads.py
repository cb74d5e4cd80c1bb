"""Tell functions of one name apart, in the way that the language's record selects: by count, by types or by labels.

An overload is only ruled out by what cannot fit, or by another that fits exactly. Whatever is not known leaves
several, and so an uncertain call.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from icn.code import facts as f
from icn.code.chains import Chains
from icn.code.resolution.project import UNKNOWN, Address, Project, Value, Values
from icn.languages.record import ByLabels, ByTypes, Language


class Lineage(NamedTuple):
    classes: tuple[Address, ...]  # in the order that members are looked up, the class itself first
    leaves_repository: bool  # some base is a library's, which may well have the member


def overloads_of(
    project: Project,
    language: Language,
    held: Callable[[str, Chains], list[Value]],
    lineage: Callable[[Address], Lineage],
) -> Overloads:
    match language.overloads:
        case None:
            return Overloads(project)
        case ByTypes() as types:
            return _ByTypes(project, held, lineage, types, language.empty_bases)
        case ByLabels():
            return _ByLabels(project)
        case _:
            return _ByCount(project)


class Overloads:
    """Where there are none: a name means one function at a time."""

    def __init__(self, project: Project) -> None:
        self._project = project

    def fitting(self, path: str, candidates: Values, arguments: f.Arguments) -> Values:
        """Those that a call in this file may mean."""
        return candidates

    def hides(self, nearer: Value, inherited: Value) -> bool:
        """Whether a member takes the place of a base's member of its name."""
        return True


class _ByCount(Overloads):
    def fitting(self, path: str, candidates: Values, arguments: f.Arguments) -> Values:
        if len(candidates) < 2 or arguments == f.ANY_COUNT:
            return candidates
        count = arguments if isinstance(arguments, int) else len(arguments)
        symbols = [(value, self._project.definition(value)) for value in candidates]
        taking = (value for value, s in symbols if s is None or s.fewest_arguments <= count <= s.most_arguments)
        return tuple(taking) or candidates

    def hides(self, nearer: Value, inherited: Value) -> bool:
        return "symbol" not in (nearer.tag, inherited.tag) or self._take_the_same(nearer, inherited)

    def _take_the_same(self, nearer: Value, inherited: Value) -> bool:
        """An override need not repeat the defaults, so the fewest arguments may differ."""
        if nearer.tag != inherited.tag:
            return False
        own, base = self._project.definition(nearer), self._project.definition(inherited)
        return (own and own.most_arguments) == (base and base.most_arguments)


class _ByLabels(_ByCount):
    """`open(path:)` is not `open(url:)`."""

    def fitting(self, path: str, candidates: Values, arguments: f.Arguments) -> Values:
        if not isinstance(arguments, str):
            return candidates
        labels = [(value, self._labels(value)) for value in candidates]
        return tuple(value for value, own in labels if own is None or _accepts(own, arguments)) or (UNKNOWN,)

    def _take_the_same(self, nearer: Value, inherited: Value) -> bool:
        own, base = self._labels(nearer), self._labels(inherited)
        if own is None or base is None:
            return False
        return own.replace(f.OPTIONAL_LABEL, "") == base.replace(f.OPTIONAL_LABEL, "")

    def _labels(self, function: Value) -> str | None:
        return self._project.fact(function.path, function.key, f.LABELS)


def _accepts(parameters: str, arguments: str) -> bool:
    given = arguments.split()
    taken = {0}  # how many arguments the parameters so far may have taken
    for parameter in parameters.split():
        label = parameter.rstrip(f.OPTIONAL_LABEL)
        after = {count + 1 for count in taken if given[count : count + 1] in ([label], [f.TRAILING_LABEL])}
        taken = after | taken if parameter != label else after
    return len(given) in taken


class _ByTypes(_ByCount):
    """By count, and then by the declared types of the parameters."""

    def __init__(
        self,
        project: Project,
        held: Callable[[str, Chains], list[Value]],
        lineage: Callable[[Address], Lineage],
        types: ByTypes,
        empty_bases: frozenset[str],
    ) -> None:
        super().__init__(project)
        self._held = held
        self._lineage = lineage
        self._top = types.top_types
        self._wide = types.wide_types | empty_bases
        self._groups = {name: group for group in types.closed_types for name in group.split()}

    def fitting(self, path: str, candidates: Values, arguments: f.Arguments) -> Values:
        candidates = super().fitting(path, candidates, arguments)
        if len(candidates) < 2 or not isinstance(arguments, tuple) or UNKNOWN in candidates:
            return candidates
        return self._choose(candidates, tuple(self._type_of(path, chains) for chains in arguments))

    def _take_the_same(self, nearer: Value, inherited: Value) -> bool:
        """A type variable stands for any type."""
        return super()._take_the_same(nearer, inherited) and all(
            own == base or UNKNOWN in (own, base) or own.tag == base.tag == "sequence" or self._is_variable(base, own)
            for own, base in zip(self._parameters(nearer), self._parameters(inherited), strict=False)
        )

    def _type_of(self, path: str, chains: Chains) -> Value:
        """An instance of one of the project's classes, a collection of them, a named outside type, or UNKNOWN."""
        values = [value for value in self._held(path, chains) if value.tag != "symbol"]
        if len(values) != 1:
            return UNKNOWN
        value = values[0]
        if value.tag == "instance" and self._project.kind(value._replace(tag="symbol")) in ("type", ""):
            return UNKNOWN  # an alias, or a class with no name
        is_known = value.tag in ("instance", "sequence", "mapping") or (value.tag == "outside" and value.key)
        return value._replace(exact=False) if is_known else UNKNOWN

    def _choose(self, candidates: Values, given: Values) -> Values:
        declared = {value: (*self._parameters(value), *[UNKNOWN] * len(given))[: len(given)] for value in candidates}
        fitting = [value for value in candidates if all(map(self._may_pass, given, declared[value]))]
        fixed = [value for value in fitting if self._most_arguments(value) < f.MANY_ARGUMENTS]
        if any(
            UNKNOWN not in given + declared[value] and all(map(_is_sure, given, declared[value])) for value in fixed
        ):
            fitting = fixed  # a spread is the last resort
        deciding = [at for at in range(len(given)) if len({declared[value][at] for value in fitting}) > 1]
        exact = [
            value
            for value in fitting
            if all(given[at].tag in ("instance", "outside") and given[at] == declared[value][at] for at in deciding)
        ]
        if exact and UNKNOWN not in declared[exact[0]]:  # all else being equal, no default and no spread is needed
            exact = [value for value in exact if self._most_arguments(value) == len(given)] or exact
        # A parameter that takes anything loses to one that is known to take the argument.
        narrow = [value for value in fitting if any(declared[value][at].key not in self._top for at in deciding)]
        is_sure = all(given[at].tag == declared[value][at].tag == "instance" for value in narrow for at in deciding)
        return tuple(exact or (narrow if is_sure and narrow else fitting)) or candidates

    def _parameters(self, function: Value) -> Values:
        return self._project.remember(self._declared_types, function)

    def _declared_types(self, function: Value) -> Values:
        declared = self._project.fact(function.path, function.key, f.PARAMETERS)
        return tuple(self._type_of(function.path, chains) for chains in declared)

    def _most_arguments(self, function: Value) -> int:
        symbol = self._project.symbol(function.path, function.key)
        return symbol.most_arguments if symbol else f.MANY_ARGUMENTS

    def _is_variable(self, base: Value, own: Value) -> bool:
        """A bounded type variable is read as its bound, so a narrower parameter is taken to fill one."""
        return own.tag == base.tag == "instance" and self._may_pass(own, base)

    def _may_pass(self, argument: Value, parameter: Value) -> bool:
        if UNKNOWN in (argument, parameter) or argument == parameter:
            return True
        lineage = self._lineage(argument.address) if argument.tag == "instance" else Lineage((), True)
        if parameter.tag == "instance":
            return parameter.address in lineage.classes
        group = self._groups.get(argument.key) if argument.tag == "outside" else None
        if parameter.tag == "outside" and parameter.key in self._groups:
            return group == self._groups[parameter.key]
        return parameter.key in self._wide or (lineage.leaves_repository and group is None)


def _is_sure(argument: Value, parameter: Value) -> bool:
    """Of an argument that may pass."""
    return argument == parameter or argument.tag == parameter.tag == "instance"
