"""An export as bytes, in the format that a file's ending asks for, and the way back from a bundle.

A bundle is a ZIP file of the Markdown and the graph. It is read in memory and never unpacked. One with a member that
leads outside it, or that is over the size limit, is refused all the same: ICN did not write it.
"""

from __future__ import annotations

import io
import json
import stat
import zipfile
import zlib
from collections.abc import Collection
from pathlib import Path, PureWindowsPath

from icn.errors import IcnError
from icn.exchange import formats, graph, markdown
from icn.exchange.formats import ForeignFile, Refusal
from icn.workspace import Workspace

ENDINGS = (".md", ".icn", ".json")

_MARKDOWN, _GRAPH = "knowledge.md", "graph.json"


def ending_of(path: Path) -> str:
    if path.suffix.lower() not in ENDINGS:
        raise IcnError(f"Cannot tell the format from the name {path.name!r}. End it in one of {', '.join(ENDINGS)}.")
    return path.suffix.lower()


def export(ws: Workspace, ending: str, only: Collection[str] | None = None, *, include_deleted: bool = False) -> bytes:
    """With `only`, it says nothing about any other memory."""
    data = graph.build(ws, only, include_deleted=include_deleted)
    if ending == ".md":
        return markdown.render(data).encode()
    raw = json.dumps(data, ensure_ascii=False, separators=(",", ":"))
    if ending == ".json":
        return raw.encode()
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(_MARKDOWN, markdown.render(data))
        archive.writestr(_GRAPH, raw)
    return content.getvalue()


def is_bundle(content: bytes) -> bool:
    return content.startswith((b"PK\3\4", b"PK\5\6"))


def markdown_in(content: bytes) -> bytes:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            members = archive.infolist()
            _check(members)
            if damaged := archive.testzip():
                raise Refusal(f"has a damaged member, {damaged!r}")
            # Zipping the unpacked folder again puts the members one level down.
            found = [member for member in members if PureWindowsPath(member.filename).name.lower() == _MARKDOWN]
            if not found:
                raise ForeignFile(f"is not a bundle that ICN wrote: it has no {_MARKDOWN}")
            with archive.open(found[0]) as member:
                return member.read(found[0].file_size)  # with no size, it would inflate past a false one
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:  # RuntimeError: it has a password
        raise Refusal(f"is cut short or damaged ({error})") from error


def _check(members: list[zipfile.ZipInfo]) -> None:
    formats.check_size(sum(member.file_size for member in members))
    for member in members:
        path = PureWindowsPath(member.filename)  # which knows both slashes, and drives
        if path.anchor or ".." in path.parts or stat.S_ISLNK(member.external_attr >> 16):
            raise Refusal(f"has a member that leads outside it, {member.filename!r}")
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # the others inflate unbounded
            raise Refusal(f"has a member that is not stored or deflated, {member.filename!r}")
