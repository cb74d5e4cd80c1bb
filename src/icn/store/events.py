"""What an event is: the unit that is logged, exported and shared. This is a stored format: add, never change.

An event is a list of facts, each about one memory. Facts only ever add up, so stores that hold the same events
agree whatever order they came in. Text is redacted as an event is made or read, so no caller can forget to.
"""

from __future__ import annotations

import hashlib
import json
import secrets
from collections.abc import Collection, Iterator
from dataclasses import asdict, replace
from datetime import UTC, datetime
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, field_validator, model_validator

from icn.anchors.model import CodeSnapshot
from icn.anchors.redaction import redact_source
from icn.redact import redact
from icn.store.kinds import KINDS, SEVERITIES

Authority = Literal["agent", "human", "imported", "harvested"]
EventType = Literal["record", "verify", "correct", "supersede", "resolve", "guard", "reanchor"]
LinkKind = Literal["CAUSED_BY", "GUARDED_BY", "SUPERSEDES", "RELATED_TO"]
ContractKind = Literal["PROVIDES_CONTRACT", "CONSUMES_CONTRACT", "MIRRORS", "RELATED_TO"]

PAST_TENSE = {
    "record": "recorded",
    "verify": "verified",
    "correct": "corrected",
    "supersede": "superseded",
    "resolve": "resolved",
    "guard": "guarded",
    "reanchor": "reanchored",
}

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
    return new_id("f", json.dumps(asdict(snapshot), sort_keys=True))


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


Id = Annotated[str, Field(pattern=r"^[a-z0-9][a-z0-9_-]{0,63}$")]
Text = Annotated[str, AfterValidator(redact)]
Severity = Annotated[str, _one_of(*SEVERITIES)]


class Fact(BaseModel):
    model_config = ConfigDict(frozen=True)

    memory_id: Id


class NewMemory(Fact):
    kind: Annotated[str, _one_of(*KINDS)]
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


class Unanchoring(Fact):
    anchor_id: Id


class Correction(Fact):
    title: Text
    body: Text
    severity: Severity


class Link(Fact):
    kind: LinkKind
    target: Id


class Retirement(Fact):
    status: Literal["SUPERSEDED", "RESOLVED"]


class Contract(Fact):
    repo: Text
    entity: Text
    kind: ContractKind


_FACT_LISTS = ("memories", "vouchings", "unanchorings", "corrections", "links", "retirements", "contracts")


class Event(BaseModel):
    id: Id = Field(default_factory=lambda: new_id("e"))
    type: EventType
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
    forms: dict[Id, CodeSnapshot] = {}  # the snapshots, under their stored name; once each, however often vouched

    @field_validator("forms")
    @classmethod
    def _check_snapshots(cls, snapshots: dict[str, CodeSnapshot]) -> dict[str, CodeSnapshot]:
        for snapshot in snapshots.values():
            parts = snapshot.path.replace("\\", "/").split("/")
            if {"", ".."} & set(parts) or "\0" in snapshot.path or parts[0].endswith(":"):
                raise ValueError(f"the path {snapshot.path!r} leads outside the repository")
        return {
            key: replace(snapshot, source=redact_source(snapshot.path, snapshot.source))
            for key, snapshot in snapshots.items()
        }

    @model_validator(mode="after")
    def _check_vouchings(self) -> Event:
        if missing := {vouching.form_id for vouching in self.vouchings} - self.forms.keys():
            raise ValueError(f"the form {min(missing)} is vouched for but missing")
        return self

    def facts(self) -> Iterator[Fact]:
        for name in _FACT_LISTS:
            yield from getattr(self, name)

    @property
    def memory_ids(self) -> set[str]:
        return {fact.memory_id for fact in self.facts()}

    def vouch(self, memory_id: str, snapshot: CodeSnapshot, anchor_id: str = "") -> None:
        """Vouch for a snapshot on one of the memory's anchors, or on a new one."""
        key = form_id(snapshot)
        self.forms[key] = snapshot
        anchor_id = anchor_id or new_id("a", f"{self.id} {memory_id} {key}")
        self.vouchings.append(Vouching(memory_id=memory_id, anchor_id=anchor_id, form_id=key))

    def about(self, memory_ids: Collection[str]) -> Event:
        """The same event, with only the facts about these memories."""
        kept = {name: [fact for fact in getattr(self, name) if fact.memory_id in memory_ids] for name in _FACT_LISTS}
        snapshots = {vouching.form_id: self.forms[vouching.form_id] for vouching in kept["vouchings"]}
        return self.model_copy(update={**kept, "forms": snapshots})

    def joined(self, rest: Event) -> Event:
        """This part of an event together with another part of it."""
        facts = {name: [*getattr(self, name), *getattr(rest, name)] for name in _FACT_LISTS}
        return self.model_copy(update={**facts, "forms": rest.forms | self.forms})
