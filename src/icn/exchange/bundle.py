"""The `.icn` form: a ZIP file that holds the Markdown and the graph.

A bundle is never unpacked to disk. One with a member that would lead outside it, or that unpacks past the limit,
is refused all the same: ICN did not write it.
"""

from __future__ import annotations

import io
import stat
import zipfile
import zlib
from pathlib import PureWindowsPath

from icn.exchange import formats
from icn.exchange.formats import ForeignFile, Refusal

MARKDOWN, GRAPH = "knowledge.md", "graph.json"


def pack(markdown: str, graph: str) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(MARKDOWN, markdown)
        archive.writestr(GRAPH, graph)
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
            found = [member for member in members if PureWindowsPath(member.filename).name.lower() == MARKDOWN]
            if not found:
                raise ForeignFile(f"is not a bundle that ICN wrote: it has no {MARKDOWN}")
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
