"""Read infinity-mcp-server's `.infinity/memories.json`: project documents, with no anchors."""

from __future__ import annotations

from typing import Any

from icn.exchange import formats
from icn.exchange.foreign.notes import UNDATED, Moment, Note, Row
from icn.exchange.formats import Json, Refusal
from icn.store.kinds import DOCUMENT_KINDS

FOLDER = ".infinity"

_KINDS = {kind: kind for kind in DOCUMENT_KINDS} | {"guidelines": "rules"}


class _Document(Row):
    id: str
    title: str
    type: str = ""
    content: str = ""
    created_at: Moment = UNDATED


def is_store(document: Any) -> bool:
    return isinstance(document, dict) and "project_id" in document and isinstance(document.get("memories"), list)


def read(store: Json, skipped: list[str]) -> list[Note]:
    notes = []
    for number, entry in enumerate(store["memories"], 1):
        try:
            with formats.refusing():
                document = _Document.model_validate(entry)
        except Refusal as refusal:
            skipped.append(f"memory {number} of memories.json: it {refusal}")
        else:
            key, kind = f"infinity {store['project_id']} {document.id}", _KINDS.get(document.type.lower(), "note")
            notes.append(Note(key, kind, document.title, document.content, document.created_at))
    return notes
