"""The members of a class: its own, those that other blocks and files add to it, and those that it inherits."""

from __future__ import annotations

from collections.abc import Callable

from icn.code import facts as f
from icn.code.chains import Chains
from icn.code.resolution.overloads import Lineage, overloads_of
from icn.code.resolution.project import UNKNOWN, Address, Project, Value, Values, distinct
from icn.languages.record import Language

_LONGEST_LINEAGE = 64


class Classes:
    def __init__(
        self,
        project: Project,
        language: Language,
        evaluate: Callable[[str, Chains], Values],
        held: Callable[[str, Chains], list[Value]],
    ) -> None:
        self._project = project
        self._language = language
        self._evaluate = evaluate
        self._held = held
        self.overloads = overloads_of(project, language, held, self.lineage)

    def member(self, address: Address, name: str, *, inherited_only: bool = False) -> Values:
        """Nothing if no class of the lineage has it."""
        if not self._language.overloads:
            if not inherited_only and (own := self.own_member(address, name)):
                return own  # without asking for the bases, which may be named through this very class
            return self._project.remember(self._nearest, self.lineage(address).classes[1:], name)
        found: list[Value] = []
        for ancestor in self.lineage(address).classes[inherited_only:]:
            values = self._project.remember(self.own_member, ancestor, name)
            # An overload of a base class stays callable, unless a nearer one takes the same arguments.
            found += [value for value in values if not any(self.overloads.hides(nearer, value) for nearer in found)]
        return distinct(found)

    def own_member(self, address: Address, name: str) -> Values:
        found: list[Value] = []
        for path, key in self._holders(address, name):
            chains = self._project.bound(path, key, name)
            if chains is not None:
                found += self._evaluate(path, chains) or (UNKNOWN,)
        if len(found) > 1 and self._language.overloads and UNKNOWN in found:
            # A field of an unknown type casts no doubt on a call of the method that shares its name.
            found = [value._replace(key=name) if value == UNKNOWN else value for value in found]
        return distinct(found) if len(found) > 1 else tuple(found)

    def lineage(self, address: Address) -> Lineage:
        return self._project.remember(self._lineage, address)

    def bases(self, address: Address) -> list[Values]:
        """What each direct base may be."""
        return [
            distinct(self._held(path, base))
            for path, key in self._holders(address, f.BASES.name)
            for base in self._project.fact(path, key, f.BASES)
        ]

    def fitted_interfaces(self, address: Address) -> list[Address]:
        """Those that a type fits without saying so, or a method only called through one would have no callers.

        Methods are compared by name and number of parameters, so a fit is likely, never certain. Each interface is
        filed under one of its methods, so only those that stand a chance are compared.
        """
        project, family = self._project, self._language.family
        own = project.remember(self._methods, address)
        candidates = [other for name, _ in sorted(own) for other in project.filed_under(family, f.INTERFACES, name)]
        return [other for other in candidates if other != address and project.remember(self._methods, other) <= own]

    def _methods(self, address: Address) -> set[tuple[str, int]]:
        parts = [part for ancestor in self.lineage(address).classes for part in self._holders(ancestor, f.METHODS.name)]
        return {method for path, key in parts for method in self._project.fact(path, key, f.METHODS)}

    def _nearest(self, classes: tuple[Address, ...], name: str) -> Values:
        return next(filter(None, (self.own_member(address, name) for address in classes)), ())

    def _lineage(self, address: Address) -> Lineage:
        bases = [value for base in self.bases(address) for value in base]
        lineages = [self.lineage(base.address) for base in bases if base.tag == "symbol" and base.address != address]
        # Depth first, with a shared base after all that derive from it: Python's order, for all but odd hierarchies.
        visited = [ancestor for lineage in lineages for ancestor in lineage.classes]
        ancestors = list(dict.fromkeys(reversed(visited)))[::-1]
        outside = any(base.tag in ("outside", "namespace") for base in bases) or any(
            item.leaves_repository for item in lineages
        )
        return Lineage((address, *ancestors[:_LONGEST_LINEAGE]), outside)

    def _holders(self, address: Address, name: str) -> list[Address]:
        """The blocks that may give the class this member or fact."""
        return self._project.remember(self._parts, address)

    def _parts(self, address: Address) -> list[Address]:
        """The class's definition, its other definitions if classes are open, and the blocks that extend it."""
        project, family = self._project, self._language.family
        dotted = f.dotted_name(address.key)
        parts = [address]
        if self._language.open_classes:
            top = dotted.partition(".")[0]
            namespaces = project.fact(address.path, f.FILE, f.NAMESPACES)
            others = (path for namespace in namespaces for path in project.declaring(family, namespace, top))
            for path in dict.fromkeys([address.path, *others]):
                parts += self._repeats(path, dotted, 0)
        for extension in project.filed_under(family, f.EXTENSIONS, f.short_name(address.key)):
            extended = self._evaluate(extension.path, project.fact(extension.path, extension.key, f.EXTENDS))
            if any(value.address in parts for value in extended):
                parts.append(extension)
        return list(dict.fromkeys(parts))

    def _repeats(self, path: str, dotted: str, first: int) -> list[Address]:
        """A file's definitions of one name."""
        addresses: list[Address] = []
        while self._project.symbol(path, key := f.key_of(dotted, first + len(addresses))):
            addresses.append(Address(path, key))
        return addresses
