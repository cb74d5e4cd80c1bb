"""The parts of one file, and which of them a name means.

A part's steps are the keys down to it. A number among them is a position in a list, which an insertion shifts, so a
part is known again by its `route`, the steps without the numbers, and by what stands beside it.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from itertools import islice

from icn.anchors.fingerprints import Fingerprint, digest
from icn.anchors.model import CodeSnapshot, Place
from icn.anchors.regions import Region, SourceFile
from icn.anchors.tokens import Tokens

Steps = tuple[str | int, ...]

_MOST_NEIGHBOURS = 6
_TOKEN = re.compile(r"\s*(?:(\w+)|\S)")
_SUBSCRIPT = re.compile(r"""\[("[^"]*"|'[^']*'|[^\[\]]+)\]""")


class Part(Region):
    outline: Outline

    def __init__(self, file: SourceFile, steps: Steps, lines: tuple[int, int]) -> None:
        super().__init__(file, ".".join(map(str, steps)))
        self.steps = steps
        self.lines = lines
        self.route = ".".join(step for step in steps if isinstance(step, str))
        if steps and isinstance(steps[-1], int):
            self.route += "[]"  # an item is not its list

    @property
    def own_name(self) -> str:
        return next((step for step in reversed(self.steps) if isinstance(step, str)), "")

    @property
    def trail(self) -> Steps:
        """It begins with the trail of each part that holds it."""
        return self.steps

    @property
    def spellings(self) -> Iterable[str]:
        """What a reference may call it besides its name, in lower case."""
        return (self.route.lower(), self.place.symbol.lower().replace('"', ""))

    @property
    def is_broken(self) -> bool:
        return False

    @property
    def is_partly_read(self) -> bool:
        """Its fingerprint lacks some of what is written, so an edit there would pass unseen."""
        return False

    @cached_property
    def neighbours(self) -> tuple[str, ...]:
        """Digests of a few keys beside it, with their values: they tell one map in a list from the next."""
        beside = self.outline.children[self.steps[:-1]] if isinstance(self.steps[-1], str) else ()
        others = islice((part for part in beside if part is not self), _MOST_NEIGHBOURS)
        return tuple(digest([part.own_name, part.fingerprint.content])[:8] for part in others)

    @cached_property
    def signature(self) -> str:  # type: ignore[override]
        return digest(self.neighbours or [self.fingerprint.content])[:8]

    def is_in(self, file: SourceFile) -> bool:
        other = self.outline.of(file).by_route.get(self.route, ())
        return any(part.fingerprint.content == self.fingerprint.content for part in other)

    def snapshot(self) -> CodeSnapshot:
        namesakes = self.outline.by_route[self.route]
        return replace(
            super().snapshot(),
            node=self.route,
            neighbours=self.neighbours,
            namesakes=tuple(part.signature for part in namesakes),
            ordinal=namesakes.index(self),
        )

    def _context_words(self) -> list[str]:
        return []


class Outline:
    """Each kind of part has its own, which reads the file."""

    error = ""  # why the file could not be read, so that nothing can be said of its parts

    def __init__(self, file: SourceFile) -> None:
        self.file = file
        self.parts = self.read()
        repeats = Counter(part.place.symbol for part in self.parts)
        for part in self.parts:
            part.outline = self
            if repeats[part.place.symbol] > 1:  # "a.b" beside a: {b}
                quoted = (f'"{step}"' if "." in str(step) else str(step) for step in part.steps)
                part.place = Place(file.path, ".".join(quoted))

    @classmethod
    def of(cls, file: SourceFile) -> Outline:
        if cls not in file.outlines:
            file.outlines[cls] = cls(file)
        outline: Outline = file.outlines[cls]
        return outline

    @staticmethod
    def reads(path: str) -> bool:
        raise NotImplementedError

    def read(self) -> list[Part]:
        raise NotImplementedError

    @cached_property
    def by_route(self) -> dict[str, list[Part]]:
        found = defaultdict(list)
        for part in self.parts:
            found[part.route].append(part)
        return dict(found)

    @cached_property
    def children(self) -> defaultdict[Steps, list[Part]]:
        """By the steps of what holds them, and in the order of their names."""
        found = defaultdict(list)
        for part in sorted(self.parts, key=lambda part: str(part.steps[-1])):
            found[part.steps[:-1]].append(part)
        return found

    def named(self, name: str) -> list[Part]:
        """Of the exact name; or else however it is quoted, subscripted or cased, and without its positions."""
        plain = dotted(name)
        for spelling in (name, plain):
            if exact := [part for part in self.parts if part.place.symbol == spelling]:
                return exact
        plain = plain.lower()
        return [part for part in self.parts if plain in part.spellings]


def dotted(name: str) -> str:
    """Without quotes, and with a dot for each subscript."""
    return re.sub("[\"'`]", "", _SUBSCRIPT.sub(r".\1", name)).strip("#. ")


def fingerprint_of(text: str) -> Fingerprint:
    """Every character counts, and the words are the operands."""
    found = list(_TOKEN.finditer(text.rstrip()))
    tokens = [token[0] for token in found]
    words = [index for index, token in enumerate(found) if token[1]]
    return Fingerprint(Tokens(tokens, tokens, [0] * len(tokens), operands=words))
