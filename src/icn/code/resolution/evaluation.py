"""Follow a chain across files, to the definitions that it may be.

What cannot be followed is UNKNOWN, and what leaves the repository is OUTSIDE. The difference keeps `certain` honest:
only an unknown callee is counted as unresolved and matched by name.
"""

from __future__ import annotations

from icn.code import chains as c
from icn.code import facts as f
from icn.code.chains import Chain, Chains
from icn.code.resolution.classes import Classes
from icn.code.resolution.modules import Modules
from icn.code.resolution.project import OUTSIDE, UNKNOWN, Address, Project, Value, Values, distinct
from icn.languages.record import CLASS_KINDS, FUNCTION_KINDS, VALUE_KINDS, Language


class Evaluator:
    """For the files of one language. `lookups` has the variants."""

    classes_type = Classes
    modules_type = Modules

    def __init__(self, project: Project, language: Language) -> None:
        self.project = project
        self.language = language
        self.classes = self.classes_type(project, language, self.evaluate_all, self._held)
        self.modules = self.modules_type(project, language, self.evaluate_all, self.member)

    def evaluate_all(self, path: str, chains: Chains) -> Values:
        if len(chains) == 1:
            return self.evaluate(path, chains[0])
        return distinct([value for chain in chains for value in self.evaluate(path, chain)])

    def evaluate(self, path: str, chain: Chain) -> Values:
        return self.project.remember(self.follow, path, chain)

    def owners(self, path: str, key: f.Key) -> Values:
        """The class that a definition or an extension stands for."""
        extended = self.project.fact(path, key, f.EXTENDS)
        return self.evaluate_all(path, extended) if extended else (Value("symbol", path, key),)

    def plain(self, value: Value) -> Values:
        """What a constant holds, or a module exports as a whole; any other value as it is."""
        if value.tag == "module" or self.project.kind(value) in VALUE_KINDS:
            return self.project.remember(self._plain, value)
        return (value,)

    def member(self, value: Value, name: str) -> Values:
        return self.project.remember(self._step_or_added if self.language.extends_outside else self._step, value, name)

    def suited(self, values: Values, *, called: bool) -> Values:
        """Of a field and the methods that share its name, those that this use can mean."""
        if len(values) < 2 or not self.language.overloads:
            return values
        fields = tuple(v for v in values if v.tag != "symbol" or self.project.kind(v) in VALUE_KINDS)
        if called:
            return tuple(value for value in values if value == UNKNOWN or value not in fields) or values
        return fields or tuple(value for value in values if self.project.kind(value) in CLASS_KINDS) or values

    def _held(self, path: str, chains: Chains) -> list[Value]:
        return [held for value in self.evaluate_all(path, chains) for held in self.plain(value)]

    def _plain(self, value: Value) -> Values:
        if value.tag == "module":
            chains = self.project.bound(value.path, f.FILE, "=") or self.project.bound(value.path, f.FILE, "default")
        else:
            chains = self.project.fact(value.path, value.key, f.VALUE)
        held = self.evaluate_all(value.path, chains) if chains else (UNKNOWN,)
        return distinct([final for inner in held for final in ((UNKNOWN,) if inner == value else self.plain(inner))])

    def follow(self, path: str, chain: Chain) -> Values:
        """As `evaluate`, for a chain that will not be asked for again."""
        root = chain[0]
        if len(chain) > (3 if root == c.WITHIN else 2 if root in (c.DEFINED, c.IMPORT, c.FREE) else 1):
            values = self.project.remember(self.follow, path, chain[:-1])
            if len(values) == 1:
                return self.member(values[0], chain[-1])
            values = self.suited(values, called=chain[-1] == c.CALL)
            return distinct([result for value in values for result in self.member(value, chain[-1])])
        if root == c.DEFINED:
            return (Value("symbol", path, chain[1]),)
        if root == c.IMPORT:
            return (self.modules.imported(path, chain[1]),)
        if root == c.FREE:
            return self.modules.free_name(path, chain[1])
        if root == c.WITHIN:
            return self._within(path, chain[1], chain[2])
        return {c.BUILTIN: (OUTSIDE,), c.NOTHING: ()}.get(chain, (UNKNOWN,))

    def _within(self, path: str, key: str, name: str) -> Values:
        """A bare name inside a class: a member of it or of a class around it, or else a name of the file."""
        outside = False
        while key:
            extended = self.project.fact(path, key, f.EXTENDS) or self.project.fact(
                path, f.extension_key(key), f.EXTENDS
            )
            for owner in self.evaluate_all(path, extended) if extended else (Value("symbol", path, key),):
                own = owner.address if owner.tag == "symbol" else Address(path, key)
                if found := self.classes.member(own, name):
                    # The name of the class, or of a base, means that class and not its constructors.
                    lineage = self.classes.lineage(own).classes if "" in self.language.constructors else ()
                    named = tuple(Value("symbol", *base) for base in lineage if base.key.rpartition(".")[2] == name)
                    return named[:1] or self._bare_member(found, name)
                outside = outside or self.classes.lineage(own).leaves_repository
            key = f.outer_key(key)
        found = self.modules.file_name(path, name) or self.modules.free_name(path, name)
        return (OUTSIDE,) if found == (UNKNOWN,) and outside and not self.language.extends_outside else found

    def _bare_member(self, found: Values, name: str) -> Values:
        """What a name with no receiver means, given the members that have it."""
        return self._through_properties(found)

    def _step_or_added(self, value: Value, step: str) -> Values:
        """With the methods that the project adds to types that it does not define."""
        found = self._step(value, step)
        if (
            not c.is_name(step)
            or value.tag in ("unknown", "tuple")
            or step in self.language.builtins
            or any(result.path or result.item for result in found)
        ):
            return found
        added: list[Value] = []
        for path, key in self.project.filed_under(self.language.family, f.ADDED_BY, step):
            owners = self.evaluate_all(path, self.project.fact(path, key, f.EXTENDS))
            if not any(self.project.kind(owner) in CLASS_KINDS for owner in owners):
                methods = self.evaluate_all(path, self.project.bound(path, key, step) or ())
                if value.tag == "outside" and value.key and value.key == f.extended_name(key):
                    return methods
                added += methods
        if not added or any(self.project.kind(method) in FUNCTION_KINDS for method in found):
            return found
        return self._added_elsewhere(added)

    def _added_elsewhere(self, methods: list[Value]) -> Values:
        """What a call may mean, given the methods of its name on outside types that its receiver may not have."""
        return (UNKNOWN,)

    def _step(self, value: Value, step: str) -> Values:
        tag = value.tag
        if step in c.PLACES:
            return (Value("tuple", key=step[1], item=value),)
        if tag == "unknown":
            return (UNKNOWN,)
        if tag == "outside":  # what an outside function returns may well be the repository's
            return (UNKNOWN,) if step in (c.CALL, c.INDEX, c.EACH) else (OUTSIDE,)
        if step in (c.SEQUENCE, c.MAPPING):
            return (Value("sequence" if step == c.SEQUENCE else "mapping", item=value),)
        if value.item is not None:
            return self._collection_step(value, value.item, step)
        if c.is_name(step):
            return (
                self.modules.member(value, step) if tag in ("module", "namespace") else self._object_member(value, step)
            )
        if step == c.INSTANCE and self.project.kind(value) in VALUE_KINDS and self.plain(value) == (UNKNOWN,):
            return (value,)  # `this` in an object literal
        plain = self.plain(value)
        if plain != (value,):
            return distinct([result for inner in plain for result in self.member(inner, step)])
        return self._symbol_step(value, step) if tag == "symbol" else self._instance_step(value, step)

    def _collection_step(self, value: Value, item: Value, step: str) -> Values:
        if value.tag == "tuple" and step != c.INSTANCE:
            return (item,) if step == value.key else () if f"<{step}>" in c.PLACES else (UNKNOWN,)
        if value.tag in ("item", "view"):
            return (UNKNOWN if step != c.CALL else item if value.tag == "item" else Value("sequence", item=item),)
        if step == c.INSTANCE:
            return (value,)
        if step == c.INDEX or (step in (c.EACH, c.ENTER) and value.tag == "sequence"):
            return (item,)
        if step in self.language.item_methods or step in self.language.view_methods:
            return (Value("item" if step in self.language.item_methods else "view", item=item),)
        return (OUTSIDE if c.is_name(step) else UNKNOWN,)

    def _object_member(self, value: Value, name: str) -> Values:
        address = value.address
        if found := self.classes.member(address, name, inherited_only=value.tag == "super"):
            return self._through_properties(found)
        kind = self.project.kind(value)
        if kind in VALUE_KINDS:
            return distinct([result for inner in self.plain(value) for result in self.member(inner, name)])
        if kind in CLASS_KINDS and name == self.language.new_method:
            return (value,)
        if kind in FUNCTION_KINDS:
            return (value,) if name in self.language.invoke_methods else (UNKNOWN,)
        return (OUTSIDE if self.classes.lineage(address).leaves_repository else UNKNOWN,)

    def _through_properties(self, values: Values) -> Values:
        results: list[Value] = []
        for value in values:
            symbol = self.project.definition(value) if value.tag == "symbol" else None
            results += self.member(value, c.CALL) if symbol and symbol.is_property else (value,)
        return distinct(results)

    def _symbol_step(self, value: Value, step: str) -> Values:
        if step == c.SUPER:
            return (value._replace(tag="super"),)
        if step in (c.CLASS, c.INDEX):  # `Store[int]` is still the class
            return (value if step == c.CLASS or self.project.kind(value) in CLASS_KINDS else UNKNOWN,)
        if step in (c.INSTANCE, c.NEW) or (step == c.CALL and self.project.kind(value) in CLASS_KINDS):
            return (Value("instance", value.path, value.key, exact=step != c.INSTANCE),)
        returns = self.project.fact(value.path, value.key, f.RETURNS) if step == c.CALL else ()
        return (self.evaluate_all(value.path, returns) if returns else ()) or (UNKNOWN,)

    def _instance_step(self, value: Value, step: str) -> Values:
        if step in (c.INSTANCE, c.CLASS):
            return (value,)
        method = {c.CALL: self.language.call_method, c.ENTER: self.language.enter_method}.get(step)
        if not method:
            return (value,) if step == c.ENTER else (UNKNOWN,)
        results = distinct([result for found in self.member(value, method) for result in self.member(found, c.CALL)])
        if step == c.ENTER and len(results) == 1 and results[0].tag == "instance":
            # `return self` in a base class gives the object that was entered, not an instance of the base.
            lineage = self.classes.lineage(value.address)
            return (value,) if results[0].address in lineage.classes else results
        return results
