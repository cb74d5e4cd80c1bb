"""The ways to look up a name that differ from the usual one. A language's record selects one by its `lookup`."""

from __future__ import annotations

from icn.code import chains as c
from icn.code import facts as f
from icn.code.paths import home_first
from icn.code.resolution.classes import Classes
from icn.code.resolution.evaluation import Evaluator
from icn.code.resolution.modules import Modules
from icn.code.resolution.project import OUTSIDE, UNKNOWN, Address, Value, Values, distinct
from icn.languages.record import FUNCTION_KINDS, Lookup


class _TypedEvaluator(Evaluator):
    """Every value has a declared type, so even an outside type is known by its name."""

    def _bare_member(self, found: Values, name: str) -> Values:
        """With `Color Color`, the name means the property or its type, whichever suits the use."""
        values, member = super()._bare_member(found, name), found[0]
        if member.tag == "symbol" and self.project.fact(*member.address, f.VALUE) == ((c.FREE, name, c.INSTANCE),):
            values += tuple(value for value in self.evaluate(member.path, (c.FREE, name)) if value.tag == "symbol")
        return values

    def _added_elsewhere(self, methods: list[Value]) -> Values:
        return distinct([*methods, UNKNOWN])

    def _symbol_step(self, value: Value, step: str) -> Values:
        if step not in (c.SUPER, c.CLASS, c.INDEX) and self.project.kind(value) in FUNCTION_KINDS:
            if step == c.INSTANCE:  # a factory that is named after a type
                return (Value("outside", key=f.dotted_name(value.key)),)
            if self.project.fact(value.path, value.key, f.RETURNS) == (c.NOTHING,):
                return ()  # whatever its overloads give
        return super()._symbol_step(value, step)

    def _instance_step(self, value: Value, step: str) -> Values:
        if value.tag == "namespace" and step in (c.INSTANCE, c.NEW):
            return (Value("outside", key=value.key.rpartition(".")[2]),)  # no file defines it, but its name is known
        if value.tag == "instance" and step in (c.CALL, c.NEW):
            return (value if step == c.NEW or self.language.separate_functions else UNKNOWN,)  # a record's accessor
        return super()._instance_step(value, step)


class _ReopenedClasses(Classes):
    def _holders(self, address: Address, name: str) -> list[Address]:
        return self._project.remember(self._reopenings, f.dotted_name(address.key), name)

    def _reopenings(self, dotted: str, name: str) -> list[Address]:
        """The blocks, in any file, that give this member to the class of this full name."""
        addresses: list[Address] = []
        project, family = self._project, self._language.family
        is_extended = project.remember(project.declaring, family, f.EXTENSIONS.name, f.short_name(dotted))
        for owner in (dotted, f.extension_key(dotted)) if is_extended else (dotted,):
            for path in home_first(project.declaring(family, owner, name), name):
                addresses += [Address(path, owner), *self._repeats(path, owner, 1)]
                if name[:1].isupper():  # a nested class is one class, however often it is opened
                    return [address for address in addresses if project.bound(*address, name)][:1]
        return addresses


class _ReopenedModules(Modules):
    def _declaring(self, namespace: str, name: str) -> list[str]:
        paths = super()._declaring(namespace, name)
        return home_first(paths, name)[:1] if name[:1].isupper() else paths


class _SelfSendEvaluator(Evaluator):
    """A class is an object with methods of its own, and any file may open it again."""

    classes_type = _ReopenedClasses
    modules_type = _ReopenedModules

    def _object_member(self, value: Value, name: str) -> Values:
        if value.tag == "symbol" and (found := self.classes.member(value.address, f.CLASS_SIDE + name)):
            return found
        if value.tag == "instance" and name == "class":
            return (Value("item", item=Value("symbol", *value.address)),)  # a method that returns the class
        if name in self.language.builtins and not self.classes.member(value.address, name):
            return (OUTSIDE,)
        return super()._object_member(value, name)


EVALUATORS: dict[Lookup, type[Evaluator]] = {
    "lexical": Evaluator,
    "implicit_this": Evaluator,
    "typed_this": _TypedEvaluator,
    "self_send": _SelfSendEvaluator,
}
