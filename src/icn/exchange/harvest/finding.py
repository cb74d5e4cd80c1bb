"""One thing that a harvest found, and the event that stores it.

Its ids come from what was found and not from where or when, so it is never taken in twice: not on a second
run, not from a teammate's harvest, and not after someone has resolved or erased it.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from icn import limits
from icn.anchors.model import CodeSnapshot
from icn.knowledge.claims import headline
from icn.redact import redact
from icn.store.events import Event, NewMemory, Scoping, new_id, timestamp
from icn.store.harvested import CITATION, RULE_KIND

Source = Literal["revert", "fix", "comment", "decision", "rule"]

_KINDS = {
    "revert": "failed_attempt",
    "fix": "bug_history",
    "comment": "warning",
    "decision": "decision",
    "rule": RULE_KIND,
}
# Nobody has confirmed any of it, so none is weighty enough to fail `icn check` or to stop an edit.
_SEVERITY = "medium"
_LONGEST_BODY = 4 * limits.KB


@dataclass(frozen=True, slots=True)
class Finding:
    source: Source
    key: str  # the same on every machine
    title: str
    body: str
    origin: str  # the commit or the file that it cites
    snapshots: tuple[CodeSnapshot, ...]
    at: str = ""  # when it was written, if that is known
    diff: str = ""
    applies_to: tuple[str, ...] = ()
    commit: str = ""  # at which its scopes were read

    @property
    def memory_id(self) -> str:
        return new_id("m", f"harvest {self.source} {self.key}")

    @property
    def kind(self) -> str:
        return _KINDS[self.source]

    @property
    def headline(self) -> str:
        return headline(redact(self.title))

    def event(self) -> Event:
        body = redact(self.body)
        body = body if len(body) <= _LONGEST_BODY else f"{body[:_LONGEST_BODY]}…"
        memory = NewMemory(
            memory_id=self.memory_id,
            kind=self.kind,
            title=self.headline,
            body=f"{body}{CITATION}{self.origin}",
            severity=_SEVERITY,
            diff=self.diff,
        )
        event = Event(
            id=new_id("e", self.memory_id),
            type="record",
            at=self.at or timestamp(),
            authority="harvested",
            # It is shown in every listing, where the anchor already says where a comment is.
            origin="a comment" if self.source == "comment" else self.origin,
            memories=[memory],
        )
        if self.source == "rule":
            event.scopings.append(Scoping(memory_id=self.memory_id, applies_to=self.applies_to, commit=self.commit))
        # Numbered, so that teammates who harvest at different commits vouch for the same anchors.
        for number, snapshot in enumerate(self.snapshots):
            event.vouch(self.memory_id, snapshot, new_id("a", f"{self.memory_id} {number}"))
        return event
