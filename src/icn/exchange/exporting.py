"""Write the knowledge in the form that a file's name asks for."""

from __future__ import annotations

import json
from collections.abc import Collection
from pathlib import Path

from icn.errors import IcnError
from icn.exchange import bundle, graph, markdown
from icn.workspace import Workspace

FORMS = (".md", ".icn", ".json")


def form_of(path: Path) -> str:
    if path.suffix.lower() not in FORMS:
        raise IcnError(f"Cannot tell the form from the name {path.name!r}. End it in one of {', '.join(FORMS)}.")
    return path.suffix.lower()


def export(ws: Workspace, form: str, only: Collection[str] | None = None, *, include_deleted: bool = False) -> bytes:
    """With `only`, it says nothing about any other memory."""
    data = graph.build(ws, only, include_deleted=include_deleted)
    if form == ".md":
        return markdown.render(data).encode()
    raw = json.dumps(data, ensure_ascii=False, separators=(",", ":"))
    return raw.encode() if form == ".json" else bundle.pack(markdown.render(data), raw)
