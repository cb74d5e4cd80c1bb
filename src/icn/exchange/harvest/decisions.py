"""Architecture decision records that are in force, as decisions on the record and on the code that it names."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator

from icn.anchors.model import CodeSnapshot
from icn.anchors.regions import SourceFile
from icn.code.model import Target
from icn.code.paths import is_document_path, is_test_path
from icn.exchange.harvest.current_files import CurrentFiles
from icn.exchange.harvest.finding import Finding
from icn.trust.targets import find_target
from icn.trust.vouching import capture
from icn.workspace import Workspace

MOST_NAMES = 20
MOST_ANCHORS = 5

_RECORD = re.compile(
    r"(?:^|/)(?:adrs?|decisions?|(?:architecture[-_])?decision[-_](?:records?|log))/|(?:^|/)adr[-_]?\d", re.I
)
_NO_RECORD = re.compile(r"^(?:readme|index)\.|template\.|^template|record.architecture.decisions|use.markdown", re.I)
_HEADING = re.compile(r"^(?:[#=]{1,4} +(.+)|(\w.*)\n(?:={3,}|-{3,}|~{3,}) *)$", re.MULTILINE)
_FRONT_MATTER = re.compile(r"\A---\n.*?\n---\n", re.DOTALL)
_STATUS = re.compile(r"^[#=*_:| -]*status\W+([^\n]*)", re.IGNORECASE | re.MULTILINE)
_NOT_IN_FORCE = re.compile(r"(?:superseded|deprecated|obsolete|proposed|draft|rejected|withdrawn|replaced)", re.I)
_SUPERSEDED = re.compile(r"^\W*superseded by", re.IGNORECASE | re.MULTILINE)
_NUMBERING = re.compile(r"^(?:adr\W*)?\d+\W+", re.IGNORECASE)
_QUOTED_NAME = re.compile(r"`([\w./:-]{3,200})(?:\(\))?`")
_BARE_NAME = re.compile(r"(?<![\w./-])(?:\w+\.)?(?:[a-z]+_\w+|[a-z]+[A-Z]\w+|\w+(?=\(\)))(?![\w/-])")


def find_decisions(ws: Workspace, current: CurrentFiles) -> Iterator[Finding]:
    for path in filter(_is_record, current.paths):
        text = current.text(path)
        status = _STATUS.search(text)
        sections = _sections(_FRONT_MATTER.sub("", text))
        if not sections or _SUPERSEDED.search(text) or (status and _NOT_IN_FORCE.match(status[1])):
            continue
        title = _NUMBERING.sub("", sections[0][0])
        decided = next(
            (body for name, body in sections if re.fullmatch(r"(?i)(?:the )?decision(?: outcome)?", name)), ""
        )
        if not (decided or status) and _NUMBERING.match(posixpath.basename(path)):
            decided = sections[0][1]  # a short record is its title and a paragraph
        if decided or status:
            snapshots = (*_named_code(ws, text), SourceFile(path, text.encode()).whole.snapshot())
            key = f"{posixpath.basename(path)} {title}".casefold()
            yield Finding("decision", key, f"{title}: {decided}" if decided else title, text.strip(), path, snapshots)


def _is_record(path: str) -> bool:
    is_document = is_document_path(path) and not is_test_path(path)
    return is_document and bool(_RECORD.search(path)) and not _NO_RECORD.search(posixpath.basename(path))


def _sections(text: str) -> list[tuple[str, str]]:
    """Each heading with the text under it."""
    parts = _HEADING.split(text)[1:]
    headings = (marked or underlined for marked, underlined in zip(parts[::3], parts[1::3], strict=True))
    return [(heading.strip(" :#"), body.strip()) for heading, body in zip(headings, parts[2::3], strict=True)]


def _named_code(ws: Workspace, text: str) -> list[CodeSnapshot]:
    """What the record names in backticks or spells as code, where that is one symbol or file."""
    names = list(dict.fromkeys([*_QUOTED_NAME.findall(text), *_BARE_NAME.findall(text)]))[:MOST_NAMES]
    resolved = ((name, find_target(ws.index, name)) for name in names)
    targets = [found for name, found in resolved if isinstance(found, Target) and _is_meant(name, found)]
    return [capture(ws, target) for target in list(dict.fromkeys(targets))[:MOST_ANCHORS]]


def _is_meant(name: str, target: Target) -> bool:
    """A plain word could be any field or method, so it has to be a function's whole name."""
    if name.isalpha() and name.islower():
        return target.symbol is not None and (target.symbol.kind, target.symbol.name) == ("function", name)
    return not is_document_path(target.path)
