"""Tell functions of one name apart by the declared types of their parameters.

An overload is only ruled out by a type that cannot fit, or by another that takes exactly the types given. Whatever is
not known leaves several, and so an uncertain call.
"""

from __future__ import annotations

from collections.abc import Callable

from icn.code import facts as f
from icn.code.chains import Chains
from icn.code.resolution.project import Project
from icn.code.resolution.values import UNKNOWN, Place, Value, Values
from icn.languages.record import Language, names

_TOP_TYPES = names("Object object Any dynamic")
# Library types that a string, a number or an enum has without saying so.
_WIDE_TYPES = _TOP_TYPES | names("CharSequence Number Enum Record ValueType Type IEnumerable IFormattable IConvertible")


def _is_sure(argument: Value, parameter: Value) -> bool:
    """Of an argument that may pass."""
    return argument == parameter or argument.tag == parameter.tag == "instance"


class Overloads:
    def __init__(
        self,
        project: Project,
        language: Language,
        evaluate: Callable[[str, Chains], Values],
        plain: Callable[[Value], Values],
        lineage: Callable[[Place], tuple[tuple[Place, ...], bool]],
    ) -> None:
        self._project = project
        self._evaluate = evaluate
        self._plain = plain
        self._lineage = lineage
        self._wide = _WIDE_TYPES | language.empty_bases
        self._groups = {name: group for group in language.final_types for name in group.split()}

    def type_of(self, path: str, chains: Chains) -> Value:
        """An instance of one of the project's classes, a collection of them, a named outside type, or UNKNOWN."""
        values = [held for value in self._evaluate(path, chains) for held in self._plain(value) if held.tag != "symbol"]
        if len(values) != 1:
            return UNKNOWN
        value = values[0]
        if (
            value.tag == "instance"
            and (self._project.entry(value.path, value.key, f.SYMBOL) or (0, "type"))[1] == "type"
        ):
            return UNKNOWN  # an alias, or a class with no name
        is_known = value.tag in ("instance", "sequence", "mapping") or (value.tag == "outside" and value.key)
        return value._replace(exact=False) if is_known else UNKNOWN

    def replaces(self, nearer: Value, inherited: Value) -> bool:
        """Whether a method overrides another of its name. A type variable stands for any type."""
        pairs = zip(self._parameters(nearer), self._parameters(inherited), strict=False)
        return all(
            own == base or UNKNOWN in (own, base) or own.tag == base.tag == "sequence" or self._is_variable(base, own)
            for own, base in pairs
        )

    def choose(self, candidates: Values, given: Values) -> Values:
        """The overloads that a call with arguments of these types may mean."""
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
        narrow = [value for value in fitting if any(declared[value][at].key not in _TOP_TYPES for at in deciding)]
        is_sure = all(given[at].tag == declared[value][at].tag == "instance" for value in narrow for at in deciding)
        return tuple(exact or (narrow if is_sure and narrow else fitting)) or candidates

    def _parameters(self, function: Value) -> Values:
        declared = self._project.entry(function.path, function.key, f.PARAMETERS) or ()
        return tuple(self.type_of(function.path, chains) for chains in declared)

    def _most_arguments(self, function: Value) -> int:
        entry = self._project.entry(function.path, function.key, f.SYMBOL)
        return f.SymbolFacts(*entry).most_arguments if entry else f.MANY_ARGUMENTS

    def _is_variable(self, base: Value, own: Value) -> bool:
        """A bounded type variable is read as its bound, so a narrower parameter is taken to fill one."""
        return own.tag == base.tag == "instance" and self._may_pass(own, base)

    def _may_pass(self, argument: Value, parameter: Value) -> bool:
        if UNKNOWN in (argument, parameter) or argument == parameter:
            return True
        ancestors, is_open = self._lineage((argument.path, argument.key)) if argument.tag == "instance" else ((), True)
        if parameter.tag == "instance":
            return (parameter.path, parameter.key) in ancestors
        group = self._groups.get(argument.key) if argument.tag == "outside" else None
        if parameter.tag == "outside" and parameter.key in self._groups:
            return group == self._groups[parameter.key]
        return parameter.key in self._wide or (is_open and group is None)
