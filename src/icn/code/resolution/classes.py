"""The members of a class: its own, those that other blocks and files add to it, and those that it inherits."""

from __future__ import annotations

from collections.abc import Callable

from icn.code import facts as f
from icn.code.chains import Chains
from icn.code.resolution.overloads import Lineage, overloads_of
from icn.code.resolution.project import UNKNOWN, Place, Project, Value, Values, distinct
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

    def member(self, place: Place, name: str, *, inherited_only: bool = False) -> Values:
        """Nothing if no class of the lineage has it."""
        if not self._language.overloads:
            if not inherited_only and (own := self.own_member(place, name)):
                return own  # without asking for the bases, which may be named through this very class
            return self._project.remember(self._nearest, self.lineage(place).classes[1:], name)
        found: list[Value] = []
        for ancestor in self.lineage(place).classes[inherited_only:]:
            values = self._project.remember(self.own_member, ancestor, name)
            # An overload of a base class stays callable, unless a nearer one takes the same arguments.
            found += [value for value in values if not any(self.overloads.hides(nearer, value) for nearer in found)]
        return distinct(found)

    def own_member(self, place: Place, name: str) -> Values:
        found: list[Value] = []
        for path, key in self._holders(place, name):
            chains = self._project.bound(path, key, name)
            if chains is not None:
                found += self._evaluate(path, chains) or (UNKNOWN,)
        if len(found) > 1 and self._language.overloads and UNKNOWN in found:
            # A field of an unknown type casts no doubt on a call of the method that shares its name.
            found = [value._replace(key=name) if value == UNKNOWN else value for value in found]
        return distinct(found) if len(found) > 1 else tuple(found)

    def lineage(self, place: Place) -> Lineage:
        return self._project.remember(self._lineage, place)

    def bases(self, place: Place) -> list[Values]:
        """What each direct base may be."""
        return [
            distinct(self._held(path, base))
            for path, key in self._holders(place, f.BASES.name)
            for base in self._project.fact(path, key, f.BASES)
        ]

    def fitted_interfaces(self, place: Place) -> list[Place]:
        """Those that a type fits without saying so, or a method only called through one would have no callers.

        Methods are compared by name and number of parameters, so a fit is likely, never certain. Each interface is
        filed under one of its methods, so only those that stand a chance are compared.
        """
        project, family = self._project, self._language.family
        own = project.remember(self._methods, place)
        candidates = [other for name, _ in sorted(own) for other in project.filed_under(family, f.INTERFACES, name)]
        return [other for other in candidates if other != place and project.remember(self._methods, other) <= own]

    def _methods(self, place: Place) -> set[tuple[str, int]]:
        parts = [part for ancestor in self.lineage(place).classes for part in self._holders(ancestor, f.METHODS.name)]
        return {method for path, key in parts for method in self._project.fact(path, key, f.METHODS)}

    def _nearest(self, classes: tuple[Place, ...], name: str) -> Values:
        return next(filter(None, (self.own_member(place, name) for place in classes)), ())

    def _lineage(self, place: Place) -> Lineage:
        bases = [value for base in self.bases(place) for value in base]
        lineages = [self.lineage(base.place) for base in bases if base.tag == "symbol" and base.place != place]
        # Depth first, with a shared base after all that derive from it: Python's order, for all but odd hierarchies.
        visited = [ancestor for lineage in lineages for ancestor in lineage.classes]
        ancestors = list(dict.fromkeys(reversed(visited)))[::-1]
        outside = any(base.tag in ("outside", "namespace") for base in bases) or any(
            item.leaves_repository for item in lineages
        )
        return Lineage((place, *ancestors[:_LONGEST_LINEAGE]), outside)

    def _holders(self, place: Place, name: str) -> list[Place]:
        """The blocks that may give the class this member or fact."""
        return self._project.remember(self._parts, place)

    def _parts(self, place: Place) -> list[Place]:
        """The class's definition, its other definitions if classes are open, and the blocks that extend it."""
        project, family = self._project, self._language.family
        dotted = f.dotted_name(place.key)
        parts = [place]
        if self._language.open_classes:
            top = dotted.partition(".")[0]
            namespaces = project.fact(place.path, f.FILE, f.NAMESPACES)
            others = (path for namespace in namespaces for path in project.declaring(family, namespace, top))
            for path in dict.fromkeys([place.path, *others]):
                parts += self._repeats(path, dotted, 0)
        for extension in project.filed_under(family, f.EXTENSIONS, f.short_name(place.key)):
            extended = self._evaluate(extension.path, project.fact(extension.path, extension.key, f.EXTENDS))
            if any(value.place in parts for value in extended):
                parts.append(extension)
        return list(dict.fromkeys(parts))

    def _repeats(self, path: str, dotted: str, first: int) -> list[Place]:
        """A file's definitions of one name."""
        places: list[Place] = []
        while self._project.symbol(path, key := f.key_of(dotted, first + len(places))):
            places.append(Place(path, key))
        return places
