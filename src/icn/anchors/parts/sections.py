"""The sections of Markdown and reStructuredText: a heading, and all down to the next that is not below it.

Only the words count, so a wrapped paragraph is no change. Between fences of backticks, indentation counts too.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from icn.anchors.fingerprints import Fingerprint
from icn.anchors.model import Place
from icn.anchors.parts.outline import Outline, Part, Steps, fingerprint_of
from icn.anchors.regions import SourceFile
from icn.code import bounded
from icn.redact import redact
from icn.worktree.source import decode

_MARKDOWN = (".md", ".markdown", ".mdx", ".mdc")
_FRONT_MATTER = re.compile(r"\A---\n.*?\n---$", re.S | re.M)
_FENCED = re.compile(r"(^ *```.*?(?:^ *```|\Z))", re.S | re.M)
_ADORNMENT = re.compile(r"([!-/:-@\[-`{-~])\1+")
_LINK = re.compile(r"\[([^\[\]]*)\](?:\([^()]*\))?")


class _Heading(NamedTuple):
    title: str
    level: int
    start: int  # of its lines, from 0
    stop: int


class Section(Part):
    scope = kind = "section"

    def __init__(self, file: SourceFile, heading: _Heading, above: list[str], written: list[str]) -> None:
        super().__init__(file, (heading.title,), (heading.start + 1, heading.start + len(written)))
        self.titles = (*above, heading.title)
        self._written = written
        self._heading_lines = heading.stop - heading.start

    @property
    def trail(self) -> Steps:
        return self.titles

    @property
    def spellings(self) -> Iterable[str]:
        titles = [re.sub("[\"'`]", "", title).lower() for title in self.titles]
        paths = [mark.join(titles[start:]) for start in range(len(titles)) for mark in (".", "::", " > ", "/")]
        return [*(path.strip("#. ") for path in paths), re.sub(r"[^\w-]", "", titles[-1].replace(" ", "-"))]

    @cached_property
    def neighbours(self) -> tuple[str, ...]:
        return self.titles[-2:-1]

    @cached_property
    def data(self) -> bytes:
        return "\n".join(self._written).encode()

    @cached_property
    def fingerprint(self) -> Fingerprint:
        pieces = enumerate(
            _FENCED.split("\n".join(line.rstrip() for line in self.text.split("\n")[self._heading_lines :]))
        )
        return fingerprint_of(" ".join(piece if at % 2 else " ".join(piece.split()) for at, piece in pieces))


class Sections(Outline):
    @staticmethod
    def reads(path: str) -> bool:
        return path.lower().endswith((*_MARKDOWN, ".rst"))

    def read(self) -> list[Part]:
        if not self.reads(self.file.path):
            return []
        text = decode(self.file.data).replace("\r", "\n")  # Markdown ends a line there too
        lines = text.split("\n")
        path = self.file.path
        try:
            headings = bounded.run(_headings, path, text, content=bounded.parse_input(path, self.file.data))
        except bounded.Overrun as overrun:
            self.error = str(overrun)
            return []
        sections: list[Section] = []
        above: list[_Heading] = []
        for at, heading in enumerate(headings):
            above = [outer for outer in above if outer.level < heading.level]
            later = (headings[after] for after in range(at + 1, len(headings)))
            stop = next((other.start for other in later if other.level <= heading.level), len(lines))
            while not lines[stop - 1].strip():
                stop -= 1
            sections.append(Section(self.file, heading, [it.title for it in above], lines[heading.start : stop]))
            above.append(heading)
        _tell_apart(sections)
        return [*sections]


def _headings(path: str, text: str) -> list[_Heading]:
    return list(_in_markdown(text) if path.lower().endswith(_MARKDOWN) else _in_rst(text.split("\n")))


def _tell_apart(sections: list[Section]) -> None:
    """A title that repeats is named with the one above it, and if that is not enough, with a number."""
    titles, pairs = Counter(it.route for it in sections), Counter(it.titles[-2:] for it in sections)
    seen = Counter[tuple[str, ...]]()
    for section in sections:
        if titles[section.route] > 1:
            pair = section.titles[-2:]
            number = [seen[pair]] if pairs[pair] > 1 or len(pair) == 1 else []
            section.place = Place(section.place.path, ".".join(map(str, (*pair, *number))))
            seen[pair] += 1


def _in_markdown(text: str) -> Iterator[_Heading]:
    from markdown_it import MarkdownIt

    text = _FRONT_MATTER.sub(lambda found: "\n" * found[0].count("\n"), text)
    tokens = MarkdownIt().disable("inline").parse(text)
    for at, token in enumerate(tokens):
        if token.type == "heading_open" and token.level == 0 and token.map and tokens[at + 1].content:
            yield _Heading(_title(tokens[at + 1].content), int(token.tag[1]), *token.map)


def _in_rst(lines: list[str]) -> Iterator[_Heading]:
    """Its levels are the styles of underlining, in the order in which they first appear."""
    styles: dict[tuple[str, bool], int] = {}
    lines = ["", "", *map(str.rstrip, lines)]
    for at, (over, title, under) in enumerate(zip(lines, lines[1:], lines[2:], strict=False)):
        if title and _ADORNMENT.fullmatch(under) and not _ADORNMENT.fullmatch(title):
            is_overlined = over == under and not lines[at - 1]
            stands_alone = is_overlined or ((not over or _ADORNMENT.fullmatch(over)) and not title[0].isspace())
            if stands_alone and len(under) >= min(len(title), 4):
                level = styles.setdefault((under[0], is_overlined), len(styles))
                yield _Heading(_title(title), level, at - 1 - is_overlined, at + 1)


def _title(written: str) -> str:
    return redact(" ".join(re.sub(r"`|\*\*|\{#[\w-]+\}", "", _LINK.sub(r"\1", written)).split())) or "(untitled)"
