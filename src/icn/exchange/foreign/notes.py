"""What the readers of other tools' stores produce, and how that becomes events.

Ids come from the other tool's own, so importing twice, or on two machines, gives the same memories. A note has
no fingerprint of ours, so its anchor needs review until someone verifies it.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, model_validator

from icn.anchors.model import CodeSnapshot
from icn.code.model import Symbol
from icn.exchange import formats
from icn.exchange.formats import Refusal
from icn.knowledge.claims import headline
from icn.limits import KB, TEXT_FIELD_BYTES
from icn.redact import redact
from icn.store import history, memories
from icn.store.events import (
    Correction,
    Event,
    EventType,
    Link,
    NewMemory,
    Retirement,
    Scoping,
    Unanchoring,
    new_id,
    timestamp,
)
from icn.store.kinds import default_severity
from icn.workspace import Workspace
from icn.worktree.source import decode

UNDATED = datetime.fromtimestamp(0, UTC)  # the time of the import would differ between machines


def _in_utc(moment: datetime) -> datetime:
    if not 1 < moment.year < 9999:
        raise ValueError("is out of range")
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


Moment = Annotated[datetime, AfterValidator(_in_utc)]  # pydantic reads ISO 8601, Unix seconds and milliseconds


class Row(BaseModel):
    """Unknown fields are ignored, and a null or empty one counts as absent."""

    model_config = ConfigDict(coerce_numbers_to_str=True, str_strip_whitespace=True)

    @model_validator(mode="before")
    @classmethod
    def _drop_blanks(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        return {key.lower(): value for key, value in data.items() if value not in (None, "")}


R = TypeVar("R", bound=Row)


@dataclass(frozen=True)
class Note:
    key: str  # tells it from every other note of every tool
    kind: str
    title: str
    body: str
    at: datetime
    author: str = ""
    place: CodeSnapshot | None = None
    unresolved: str = ""  # where it said it belongs, if that is not here
    related: tuple[str, ...] = ()  # keys
    supersedes: str = ""  # a key
    resolved: tuple[datetime, str] | None = None  # when, and why
    applies_to: tuple[str, ...] = ()


def place_of(symbol: Symbol) -> CodeSnapshot:
    return CodeSnapshot("symbol", symbol.path, symbol.name, symbol.kind, symbol.line, symbol.end_line)


def read_rows(path: Path, within: Path, model: type[R], skipped: list[str]) -> Iterator[R]:
    """The good lines of a JSON Lines file. A bad line, or a bad file, is added to `skipped`."""
    name = path.relative_to(within).as_posix()
    try:
        with formats.refusing():
            text = decode(formats.read_bytes(path, within))
    except Refusal as refusal:
        skipped.append(f"{name}: it {refusal}")
        return
    yield from rows_in(name, text, model, skipped)


def rows_in(name: str, text: str, model: type[R], skipped: list[str]) -> Iterator[R]:
    for number, line in enumerate(text.split("\n"), 1):
        try:
            with formats.refusing():
                if line.strip():
                    yield model.model_validate(formats.parse_json(line))
        except Refusal as refusal:
            skipped.append(f"{name}, line {number}: it {refusal}")


def events_of(ws: Workspace, notes: list[Note], source: str, skipped: list[str]) -> list[Event]:
    events: list[Event] = []
    for note in notes:
        if max(len(note.title.encode()), len(note.body.encode())) > TEXT_FIELD_BYTES:
            skipped.append(
                f"{redact(note.title)[:60]!r} in {source}: it is over the limit of {TEXT_FIELD_BYTES // KB} KB"
            )
        else:
            events += _events(ws, note, source)
    return events


def _events(ws: Workspace, note: Note, source: str) -> Iterator[Event]:
    memory_id = new_id("m", note.key)
    origin = headline(redact(f"{source}, by {note.author}" if note.author else source))

    def event(type_: EventType, seed: str = "", at: datetime = note.at, **facts: Any) -> Event:
        event_id = new_id("e", f"{type_} {note.key} {seed}")
        return Event(id=event_id, type=type_, at=timestamp(at), authority="imported", origin=origin, **facts)

    text = {"title": headline(redact(note.title)), "body": redact(note.body), "severity": default_severity(note.kind)}
    memory = NewMemory(
        memory_id=memory_id, kind=note.kind, unresolved=(note.unresolved,) * bool(note.unresolved), **text
    )
    links = [Link(memory_id=memory_id, kind="RELATED_TO", target=new_id("m", key)) for key in note.related]
    recorded = event("record", memories=[memory], links=links)
    if note.applies_to:
        recorded.scopings.append(Scoping(memory_id=memory_id, applies_to=note.applies_to))
    if note.place:
        recorded.vouch(memory_id, note.place, new_id("a", note.key))
    yield recorded

    versions = history.texts(ws.store, memory_id)
    if versions and (memory.title, memory.body) not in versions:  # edited there since the last import
        correction = Correction(memory_id=memory_id, title=memory.title, body=memory.body, severity=memory.severity)
        yield event("correct", f"{memory.title} {memory.body}", datetime.now(UTC), corrections=[correction])
    if note.place and note.place.symbol and _is_only_on_its_file(ws, memory_id):
        let_go = Unanchoring(memory_id=memory_id, anchor_id=new_id("a", note.key))
        found = event("reanchor", note.place.symbol, datetime.now(UTC), unanchorings=[let_go])
        found.vouch(memory_id, note.place)
        yield found
    if note.supersedes:
        older = new_id("m", note.supersedes)
        link = Link(memory_id=memory_id, kind="SUPERSEDES", target=older)
        yield event("supersede", older, links=[link], retirements=[Retirement(memory_id=older, status="SUPERSEDED")])
    if note.resolved:
        at, reason = note.resolved
        yield event("resolve", "", at, reason=reason, retirements=[Retirement(memory_id=memory_id, status="RESOLVED")])


def _is_only_on_its_file(ws: Workspace, memory_id: str) -> bool:
    """An earlier import did not find its function."""
    held = memories.load(ws.store, [memory_id])
    return any(it.unresolved and {anchor.scope for anchor in it.anchors} == {"file"} for it in held)
