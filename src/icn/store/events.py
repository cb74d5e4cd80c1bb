"""What an event is: the unit that is logged, exported and shared. This is a stored format: add, never change.

An event is a list of facts, each about one memory. Facts only ever add up, so stores that hold the same events
agree whatever order they came in. Text is redacted as an event is made or read, so no caller can forget to.

What a later ICN wrote is kept though it is not understood: fields, lists of facts, and words for a type or a kind.
To add a list of facts, give `Event` a field `list[SomeFact] = []` and project it in `log`. A new field needs a default.
"""

from __future__ import annotations

import hashlib
import json
import re
import secrets
from collections.abc import Collection, Iterator
from dataclasses import replace
from datetime import UTC, datetime
from typing import Annotated, Any, Literal, Self, get_origin

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    SerializerFunctionWrapHandler,
    TypeAdapter,
    WrapSerializer,
    field_validator,
    model_validator,
)

from icn.anchors.model import SNAPSHOT_DEFAULTS, CodeSnapshot
from icn.anchors.redaction import redact_source
from icn.redact import redact
from icn.store.kinds import SEVERITIES

Authority = Literal["agent", "human", "imported", "harvested"]
EventType = Literal["record", "verify", "correct", "supersede", "resolve", "guard", "reanchor"]


class _PastTense(dict[str, str]):
    def __missing__(self, event_type: str) -> str:
        return f"changed ({event_type})"


PAST_TENSE = _PastTense(
    record="recorded",
    verify="verified",
    correct="corrected",
    supersede="superseded",
    resolve="resolved",
    guard="guarded",
    reanchor="reanchored",
)

_ID_ALPHABET = "0123456789abcdefghjkmnpqrstvwxyz"  # no letters that read as digits
_ID_LENGTH = 10  # 50 bits: among 100,000 ids, a collision has a chance of 1 in 200,000


def new_id(prefix: str, seed: str | None = None) -> str:
    """Prefix "m" for a memory, "e" for an event, "a" for an anchor. One seed gives one id on every machine."""
    noise = secrets.token_bytes(_ID_LENGTH) if seed is None else hashlib.sha256(seed.encode(errors="replace")).digest()
    return prefix + "".join(_ID_ALPHABET[byte % 32] for byte in noise[:_ID_LENGTH])


def timestamp(moment: datetime | None = None) -> str:
    """One spelling for every time, so that times sort as text."""
    return (moment or datetime.now(UTC)).astimezone(UTC).isoformat(timespec="microseconds").replace("+00:00", "Z")


def form_id(snapshot: CodeSnapshot) -> str:
    return new_id("f", json.dumps(snapshot.to_data(), sort_keys=True))


def dependency_id(snapshot: CodeSnapshot) -> str:
    """One for each version of a piece of code, whenever it was seen, however it was laid out, and in an export too."""
    it = snapshot
    version = (it.content, it.details, it.context, it.hidden, it.version, it.unknown)
    return new_id("d", json.dumps([it.scope, it.path, it.symbol, it.namesakes, it.ordinal, *version]))


def _one_of(*allowed: str) -> AfterValidator:
    def check(value: str) -> str:
        if value not in allowed:
            raise ValueError(f"must be one of {', '.join(allowed)}")
        return value

    return AfterValidator(check)


def _respell_time(value: str) -> str:
    try:
        return timestamp(datetime.fromisoformat(value))
    except OverflowError as error:
        raise ValueError("is out of range") from error


def _check_word(value: str) -> str:
    if not re.fullmatch(r"[A-Za-z][\w-]{0,39}", value, re.ASCII) or redact(value) != value:
        raise ValueError("must be one short word")
    return value


def _redacted(value: Any, name: str = "") -> Any:
    """JSON data of any shape. A text is read with its field's name, which may be all that marks it as a secret."""
    if isinstance(value, str):
        label, text = f'{name}: "', redact(value)
        labelled = redact(label + text)
        return labelled.removeprefix(label) if labelled.startswith(label) else text
    if isinstance(value, dict):
        return {redact(key): _redacted(item, key) for key, item in value.items()}
    return [_redacted(item, name) for item in value] if isinstance(value, list) else value


def _read_snapshot(data: Any) -> Any:
    if not isinstance(data, dict) or data.keys() <= SNAPSHOT_DEFAULTS.keys():
        return data
    known = {name: value for name, value in data.items() if name in SNAPSHOT_DEFAULTS}
    unknown = {name: value for name, value in data.items() if name not in known}
    return known | {"unknown": json.dumps(_redacted(unknown), sort_keys=True)}


def _write_snapshot(snapshot: CodeSnapshot, write: SerializerFunctionWrapHandler) -> Any:
    written = write(snapshot)
    return {
        name: value for name, value in snapshot.to_data().items() if name in written or name not in SNAPSHOT_DEFAULTS
    }


Id = Annotated[str, Field(pattern=r"^[a-z0-9][a-z0-9_-]{0,63}$")]
Text = Annotated[str, AfterValidator(redact)]
Word = Annotated[str, AfterValidator(_check_word)]  # from a vocabulary to which a later ICN may have added
Severity = Annotated[str, _one_of(*SEVERITIES)]
StoredSnapshot = Annotated[CodeSnapshot, BeforeValidator(_read_snapshot), WrapSerializer(_write_snapshot)]


class _Extensible(BaseModel):
    """Keeps the fields that it does not know, redacted, in `model_extra`."""

    model_config = ConfigDict(extra="allow")

    @model_validator(mode="after")
    def _keep_unknown(self) -> Self:
        if unknown := self.__pydantic_extra__:
            kept = {redact(name): self._read_unknown(name, value) for name, value in unknown.items()}
            unknown.clear()
            unknown.update(kept)
        return self

    @staticmethod
    def _read_unknown(name: str, value: Any) -> Any:
        return _redacted(value, name)


class Fact(_Extensible):
    """One that refers to a snapshot does so by a field `form_id`."""

    model_config = ConfigDict(frozen=True)

    memory_id: Id


class NewMemory(Fact):
    kind: Word
    title: Text
    body: Text
    severity: Severity
    parent_id: Id | Literal[""] = ""  # the summary that it was recorded under, which is its context
    unresolved: tuple[Text, ...] = ()  # references that named no code
    diff: Text = ""  # what a failed attempt discarded


class Vouching(Fact):
    """Someone saw that the memory holds for this snapshot of the code. An anchor begins with its first vouching."""

    anchor_id: Id
    form_id: Id


class Dependency(Fact):
    """Code that an anchor leaned on when this event vouched for it."""

    anchor_id: Id
    form_id: Id | Literal[""] = ""  # empty to say that it leaned on nothing


class Unanchoring(Fact):
    anchor_id: Id


class Correction(Fact):
    title: Text
    body: Text
    severity: Severity
    outdates: tuple[Text, ...] = ()  # keys of vouched code that the new text is not about


class Link(Fact):
    kind: Word
    target: Id


class Retirement(Fact):
    status: Literal["SUPERSEDED", "RESOLVED"]


class Contract(Fact):
    repo: Text
    entity: Text
    kind: Word


class Scoping(Fact):
    """Where the memory is shown from now on. The latest one holds."""

    applies_to: tuple[Text, ...] = ()
    versions: dict[Text, Text] = {}  # of its packages, by entry
    commit: Text = ""  # HEAD then, from which renames are followed


class Checking(Fact):
    """The patterns by which the memory checks itself from now on. The latest one holds."""

    forbid: Text = ""
    require: Text = ""
    tolerated: tuple[tuple[Text, int, Text], ...] = ()  # the path, line and mark of each match of `forbid` then


_FACTS = TypeAdapter(list[Fact])


class Event(_Extensible):
    id: Id = Field(default_factory=lambda: new_id("e"))
    type: Word
    at: Annotated[str, AfterValidator(_respell_time)] = Field(default_factory=timestamp)
    authority: Authority
    origin: Text = ""  # where it came from, if not from this machine's users
    reason: Text = ""
    memories: list[NewMemory] = []
    vouchings: list[Vouching] = []
    unanchorings: list[Unanchoring] = []
    corrections: list[Correction] = []
    links: list[Link] = []
    retirements: list[Retirement] = []
    contracts: list[Contract] = []
    scopings: list[Scoping] = []
    checks: list[Checking] = []
    dependencies: list[Dependency] = []
    forms: dict[Id, StoredSnapshot] = {}  # the snapshots, under their stored name; once each, however often vouched

    @field_validator("forms")
    @classmethod
    def _check_snapshots(cls, snapshots: dict[str, CodeSnapshot]) -> dict[str, CodeSnapshot]:
        for snapshot in snapshots.values():
            _check_word(snapshot.scope)
            parts = snapshot.path.replace("\\", "/").split("/")
            if {"", ".."} & set(parts) or "\0" in snapshot.path or parts[0].endswith(":"):
                raise ValueError(f"the path {snapshot.path!r} leads outside the repository")
        return {
            key: replace(snapshot, source=redact_source(snapshot.path, snapshot.source))
            for key, snapshot in snapshots.items()
        }

    @model_validator(mode="after")
    def _check_vouchings(self) -> Event:
        if missing := {it.form_id for it in self.vouchings + self.dependencies} - {"", *self.forms}:
            raise ValueError(f"the snapshot {min(missing)} is vouched for but missing")
        return self

    @staticmethod
    def _read_unknown(name: str, value: Any) -> Any:
        """A list of facts is known by its memory ids, so that each fact is shared and erased with its memory."""
        if isinstance(value, list) and any(isinstance(item, dict) and "memory_id" in item for item in value):
            return _FACTS.validate_python(value)
        return _redacted(value, name)

    def fact_lists(self) -> dict[str, list[Fact]]:
        return {name: getattr(self, name) for name in _FACT_LISTS} | self.unknown_lists()

    def unknown_lists(self) -> dict[str, list[Fact]]:
        lists = ((name, value) for name, value in (self.model_extra or {}).items() if isinstance(value, list))
        return {name: facts for name, facts in lists if facts and isinstance(facts[0], Fact)}

    def facts(self) -> Iterator[Fact]:
        for facts in self.fact_lists().values():
            yield from facts

    @property
    def memory_ids(self) -> set[str]:
        return {fact.memory_id for fact in self.facts()}

    def vouch(self, memory_id: str, snapshot: CodeSnapshot, anchor_id: str = "") -> None:
        """Vouch for a snapshot on one of the memory's anchors, or on a new one."""
        key = form_id(snapshot)
        self.forms[key] = snapshot
        anchor_id = anchor_id or new_id("a", f"{self.id} {memory_id} {key}")
        self.vouchings.append(Vouching(memory_id=memory_id, anchor_id=anchor_id, form_id=key))

    def lean(self, vouching: Vouching, snapshots: Collection[CodeSnapshot]) -> None:
        """Note all the code that one of its vouchings leans on."""
        keyed = {form_id(snapshot): snapshot for snapshot in snapshots}
        self.forms.update(keyed)
        for key in keyed or [""]:
            self.dependencies.append(
                Dependency(memory_id=vouching.memory_id, anchor_id=vouching.anchor_id, form_id=key)
            )

    def vouching_for(self, vouching: Vouching, snapshot: CodeSnapshot) -> Vouching:
        """The same fact for another snapshot, which this event then holds."""
        self.forms[key := form_id(snapshot)] = snapshot
        return vouching.model_copy(update={"form_id": key})

    def about(self, memory_ids: Collection[str]) -> Event:
        """The same event, with only the facts about these memories."""
        lists = self.fact_lists().items()
        kept = {name: [fact for fact in facts if fact.memory_id in memory_ids] for name, facts in lists}
        keys = (str(getattr(fact, "form_id", "")) for facts in kept.values() for fact in facts)
        part = self.model_copy(update={**kept, "forms": {key: self.forms[key] for key in keys if key in self.forms}})
        for name in kept.keys() - part.fact_lists().keys():  # an unknown list that is now empty
            (part.model_extra or {}).pop(name)
        return part

    def joined(self, rest: Event) -> Event:
        """This part of an event together with another part of it."""
        own = self.fact_lists()
        facts = {name: [*own.get(name, ()), *more] for name, more in rest.fact_lists().items()}
        unknown = (rest.model_extra or {}) | (self.model_extra or {})
        return self.model_copy(update={**unknown, **facts, "forms": rest.forms | self.forms})

    def to_data(self) -> dict[str, Any]:
        """As JSON data, without the fields that are empty, which would be most of a file."""
        return {"id": self.id, "type": self.type, "at": self.at} | self.model_dump(mode="json", exclude_defaults=True)


_FACT_LISTS = tuple(name for name, field in Event.model_fields.items() if get_origin(field.annotation) is list)
