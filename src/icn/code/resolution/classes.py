"""The members of a class: its own, those that other blocks and files add to it, and those that it inherits."""

from __future__ import annotations

from collections.abc import Callable
from itertools import count
from typing import NamedTuple

from icn.code import facts as f
from icn.code.chains import Chains
from icn.code.paths import home_first
from icn.code.resolution.overloads import Overloads
from icn.code.resolution.project import Project
from icn.code.resolution.values import UNKNOWN, Place, Value, Values, distinct
from icn.languages.record import Language

_LONGEST_LINEAGE = 64


class Lineage(NamedTuple):
    classes: tuple[Place, ...]  # in the order that members are looked up, the class itself first
    leaves_repository: bool  # some base is a library's, which may well have the member


class Classes:
    def __init__(
        self,
        project: Project,
        language: Language,
        evaluate: Callable[[str, Chains], Values],
        plain: Callable[[Value], Values],
    ) -> None:
        self._project = project
        self._language = language
        self._evaluate = evaluate
        self._plain = plain
        self.overloads = Overloads(project, language, evaluate, plain, self.lineage)

    def member(self, place: Place, name: str, *, inherited_only: bool = False) -> Values:
        """Nothing if no class of the lineage has it."""
        if not self._language.overloads:
            if not inherited_only and (own := self.own_member(place, name)):
                return own  # without asking for the bases, which may be named through this very class
            return self._project.remember(self._nearest, self.lineage(place).classes[1:], name)
        found: list[Value] = []
        for ancestor in self.lineage(place).classes[inherited_only:]:
            values = self.own_member(ancestor, name)
            # An overload of a base class stays callable, unless a nearer one takes the same arguments.
            found += [value for value in values if not any(self.hides(nearer, value) for nearer in found)]
        return distinct(found)

    def _nearest(self, classes: tuple[Place, ...], name: str) -> Values:
        return next(filter(None, (self.own_member(place, name) for place in classes)), ())

    def hides(self, nearer: Value, inherited: Value) -> bool:
        if "symbol" not in (nearer.tag, inherited.tag):
            return True
        if self._language.labels:
            own, base = (self._project.entry(value.path, value.key, f.LABELS) for value in (nearer, inherited))
            return None not in (own, base) and own.replace(f.OPTIONAL_LABEL, "") == base.replace(f.OPTIONAL_LABEL, "")
        same_count = nearer.tag == inherited.tag and self._arguments(nearer) == self._arguments(inherited)
        return same_count and self.overloads.replaces(nearer, inherited)

    def own_member(self, place: Place, name: str) -> Values:
        found: list[Value] = []
        for path, key in self.holders(place, name):
            chains = self._project.entry(path, key, name)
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
            distinct([plain for value in self._evaluate(path, base) for plain in self._plain(value)])
            for path, key in self.holders(place, f.BASES)
            for base in self._project.entry(path, key, f.BASES) or ()
        ]

    def holders(self, place: Place, name: str) -> list[Place]:
        if self._language.self_sends:
            return self._project.remember(self._reopenings, place[1].partition("\n")[0], name)
        return self._project.remember(self._parts, place)

    def _reopenings(self, dotted: str, name: str) -> list[Place]:
        """The blocks, in any file, that give this member to the class of this full name."""
        places: list[Place] = []
        for owner in (dotted, f.EXTENSION + dotted):
            for path in home_first(self._project.declaring(self._language.family, owner, name), name):
                places.append((path, owner))
                for number in count(1):
                    if not self._project.entry(path, f"{owner}\n{number}", f.SYMBOL):
                        break
                    places.append((path, f"{owner}\n{number}"))
                if name[:1].isupper():  # a nested class is one class, however often it is opened
                    return [place for place in places if self._project.entry(*place, name)][:1]
        return places

    def _arguments(self, value: Value) -> tuple[int, ...]:
        counts = tuple((self._project.entry(value.path, value.key, f.SYMBOL) or ())[3:])
        return counts[1:]  # an override need not repeat the defaults

    def _lineage(self, place: Place) -> Lineage:
        bases = [value for base in self.bases(place) for value in base]
        known = [(base.path, base.key) for base in bases if base.tag == "symbol" and (base.path, base.key) != place]
        lineages = [self.lineage(base) for base in known]
        # Depth first, with a shared base after all that derive from it: Python's order, for all but odd hierarchies.
        visited = [ancestor for lineage in lineages for ancestor in lineage.classes]
        ancestors = list(dict.fromkeys(reversed(visited)))[::-1]
        outside = any(base.tag in ("outside", "namespace") for base in bases) or any(
            item.leaves_repository for item in lineages
        )
        return Lineage((place, *ancestors[:_LONGEST_LINEAGE]), outside)

    def _parts(self, place: Place) -> list[Place]:
        """The class's definition, its other definitions if classes are open, and the blocks that extend it."""
        project, family = self._project, self._language.family
        path, key = place
        dotted = key.partition("\n")[0]
        parts = [place]
        if self._language.open_classes:
            top = dotted.partition(".")[0]
            namespaces = project.entry(path, "", f.NAMESPACES) or ()
            for other in dict.fromkeys(
                [path, *(p for space in namespaces for p in project.declaring(family, space, top))]
            ):
                for number in count():
                    same = f"{dotted}\n{number}" if number else dotted
                    if not project.entry(other, same, f.SYMBOL):
                        break
                    parts.append((other, same))
        name = dotted.rpartition(".")[2]
        for other in project.declaring(family, f.EXTENSION, name):
            for extension in project.entry(other, f.EXTENSION, name) or ():
                extended = self._evaluate(other, project.entry(other, extension, f.EXTENDS))
                if any((value.path, value.key) in parts for value in extended):
                    parts.append((other, extension))
        return list(dict.fromkeys(parts))
