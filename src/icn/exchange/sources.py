"""Find what there is to import in a file or a folder, and read it into events. Nothing here writes.

Each file stands or falls alone, and is known by its content rather than its name.
"""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from icn.exchange import event_files, exporting, formats, markdown
from icn.exchange.foreign import amp, infinity, markdown_notes, memway
from icn.exchange.foreign.notes import Note, events_of
from icn.exchange.formats import ForeignFile, Refusal
from icn.store.events import Event
from icn.workspace import Workspace
from icn.worktree.source import decode

_STORES = (amp.FOLDER, memway.FOLDER, infinity.FOLDER, ".icn")


@dataclass
class Source:
    """One file, or one store of another tool."""

    name: str
    events: list[Event] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)  # the parts that could not be read, and why
    refusal: Refusal | None = None


def read_path(ws: Workspace, path: Path) -> Iterator[Source]:
    path = path.resolve()
    if markdown_notes.store_of(path):
        yield _attempt(path.name, partial(_read_notes, ws, path))
        return
    if not path.is_dir():
        yield _attempt(path.name, partial(_read_file, ws, path, None))
        return
    stores = [child for child in sorted(path.iterdir()) if child.name.lower() in _STORES and child.is_dir()]
    # A project's folder stands for the stores in it and the exports beside them, not for its other files.
    for store in stores:
        yield from _read_folder(ws, store, path)
    for source in _read_folder(ws, path, path, deep=not stores):
        if not (stores and isinstance(source.refusal, ForeignFile)):
            yield source


def read_upload(ws: Workspace, name: str, content: bytes) -> Source:
    return _attempt(name, partial(_read_content, ws, content))


def _read_folder(ws: Workspace, folder: Path, within: Path, *, deep: bool = True) -> Iterator[Source]:
    def read_store(reader: Callable[[Workspace, Path, Path, list[str]], list[Note]], source: Source) -> None:
        source.events = events_of(ws, reader(ws, folder, within, source.skipped), source.name, source.skipped)

    for store in (amp, memway):
        if store.is_store(folder):
            yield _attempt(folder.name, partial(read_store, store.read_store))
            return
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        path = Path(entry.path)
        if entry.is_dir(follow_symlinks=False):
            if deep and entry.name not in (".git", ".agit", ".venv", "node_modules"):
                yield from _read_folder(ws, path, within)
        elif path.suffix.lower() in exporting.ENDINGS and not entry.is_dir():
            yield _attempt(path.relative_to(within).as_posix(), partial(_read_file, ws, path, within))


def _attempt(name: str, read: Callable[[Source], None]) -> Source:
    source = Source(name.encode(errors="replace").decode())
    try:
        with formats.refusing():
            read(source)
    except Refusal as refusal:
        source.refusal = refusal
    return source


def _read_notes(ws: Workspace, path: Path, source: Source) -> None:
    notes = markdown_notes.read_notes(ws, path, source.skipped)
    if not notes:
        raise ForeignFile("holds no note" + (f" ({source.skipped[0]})" if source.skipped else ""))
    source.events = events_of(ws, notes, source.name, source.skipped)


def _read_file(ws: Workspace, path: Path, within: Path | None, source: Source) -> None:
    if path.suffix.lower() == ".jsonl":
        source.events = events_of(ws, amp.read_file(ws, path, source.skipped), source.name, source.skipped)
    else:
        _read_content(ws, formats.read_bytes(path, within), source)


def _read_content(ws: Workspace, content: bytes, source: Source) -> None:
    text = decode(exporting.markdown_in(content) if exporting.is_bundle(content) else content)
    if not text.strip():
        raise ForeignFile("is empty")
    if source.name.lower().endswith(".jsonl"):
        notes = amp.read_text(ws, source.name, text, source.skipped)
        source.events = events_of(ws, notes, source.name, source.skipped)
        return
    document = _parse_json(text, source) if text.lstrip().startswith("{") else markdown.parse(text)
    if infinity.is_store(document):
        source.events = events_of(ws, infinity.read(document, source.skipped), source.name, source.skipped)
        return
    document = formats.check_header(document, formats.KNOWLEDGE, formats.GRAPH, formats.EVENT)
    if document["format"] == formats.EVENT:
        events = [event_files.decode(document)]
    elif isinstance(document.get("events"), list):
        events = [formats.read_event(event) for event in document["events"]]
    else:
        raise Refusal("has no list of events")
    source.events = [formats.as_outsider(event, source.name) for event in events]


def _parse_json(text: str, source: Source) -> Any:
    try:
        return formats.parse_json(text)
    except ValueError as error:
        if str(error).startswith("trailing characters"):  # the document is whole, and someone wrote below it
            source.skipped.append(f"the text after the data in {source.name}")
            return formats.parse_json(text[: json.JSONDecoder().raw_decode(text, text.index("{"))[1]])
        if '"icn-' in text or '"project_id"' in text:
            raise
        raise ForeignFile(f"is cut short, or not a file that ICN wrote ({error})") from error
