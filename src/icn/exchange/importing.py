"""Bring sources into the store, each whole or not at all, and say what came of it.

An import only adds, and leaves its anchors to the cascade. Unless that is chosen, it changes nothing of a human's
memory, and does not rewrite or resolve one whose present text was written here. A preview is the same work, rolled
back, so that it cannot promise something else.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field

from icn.exchange.sources import Source
from icn.recall.wording import counted, one_line
from icn.store import history, log, memories, scopes
from icn.store.connection import Store
from icn.store.events import PAST_TENSE, Event
from icn.store.memories import Memory
from icn.trust.refresh import refresh
from icn.workspace import Workspace

ALL = "all"  # in place of ids, to accept every change

_MOST_LISTED = 30  # of the new memories; every change to one that is here is listed


@dataclass
class Change:
    """What the files say has happened to a memory that is here."""

    memory: Memory  # as it was before
    steps: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        it, steps = self.memory, "; ".join(dict.fromkeys(self.steps))
        return f"{it.id} {it.severity} {it.kind} ({it.authority}): {one_line(it.title, 100)} -> {steps}"


@dataclass
class Report:
    preview: bool
    added: list[Memory] = field(default_factory=list)
    updated: dict[str, Change] = field(default_factory=dict)
    unchanged: set[str] = field(default_factory=set)
    held_back: dict[str, Change] = field(default_factory=dict)
    skipped: list[str] = field(default_factory=list)
    refused: list[str] = field(default_factory=list)

    @property
    def changes(self) -> int:
        return len(self.added) + len(self.updated)

    def lines(self) -> Iterator[str]:
        verb = "Would import" if self.preview else "Imported"
        yield (
            f"{verb} {counted(len(self.added), 'new memory', 'new memories')}; "
            f"{len(self.updated)} updated, {len(self.unchanged)} already here."
        )
        for memory in self.added[:_MOST_LISTED]:
            place = f" ({memory.anchors[0].symbol or memory.anchors[0].path})" if memory.anchors else ""
            yield f"  {memory.id} {memory.kind}: {one_line(memory.title, 100)}{place}"
        if len(self.added) > _MOST_LISTED:
            yield f"  and {len(self.added) - _MOST_LISTED} more"
        if self.added and not self.preview:
            statuses = Counter(
                "with scopes alone" if it.applies_to and not it.anchors else it.anchor_status for it in self.added
            )
            yield "Anchors: " + ", ".join(f"{count} {status}" for status, count in statuses.most_common()) + "."
        if self.updated:
            yield "Would change:" if self.preview else "Changed:"
            yield from (f"  {change}" for change in self.updated.values())
        if self.held_back:
            yield f"Left out: changes to memories that were written here ({', '.join(sorted(self.held_back))})."
            yield from (f"  {change}" for change in self.held_back.values())
        yield from (f"Skipped {reason}." for reason in self.skipped)


class _Previewed(Exception):
    """Rolls the transaction back."""


def bring_in(
    ws: Workspace, sources: Iterable[Source], *, preview: bool = False, accept: Collection[str] = ()
) -> Report:
    """`accept` names the memories written here that the files may change."""
    chosen = set(memories.all_ids(ws.store) if ALL in accept else (memories.get(ws.store, it).id for it in accept))
    report, events = Report(preview), []
    for source in sources:
        if source.refusal:
            report.refused.append(f"{source.name} {source.refusal}. Nothing of it was imported.")
        else:
            report.skipped += source.skipped
            events += source.events
    try:
        with ws.store.transaction():
            added = _apply(ws.store, events, chosen, report)
            if preview:
                report.added = memories.load(ws.store, added)
                raise _Previewed
    except _Previewed:
        return report
    refresh(ws)
    report.added = memories.load(ws.store, added)
    return report


def _apply(store: Store, events: list[Event], chosen: set[str], report: Report) -> list[str]:
    """Returns the new memories."""
    authorities = memories.authorities(store)
    before = {it.id: it for it in memories.load(store, (id_ for event in events for id_ in event.memory_ids))}
    written_here = {id_ for id_ in before.keys() - chosen if authorities[id_] in ("agent", "human")}
    by_humans = {id_ for id_ in written_here if authorities[id_] == "human"}
    for event in events:
        protected = (_rewritten(store, event) & written_here) | (event.memory_ids & by_humans)
        held_back = {id_ for id_ in protected if not history.is_applied(store, event.id, id_)}
        news = log.take_in(store, event.about(event.memory_ids - held_back))
        for changes, ids in ((report.held_back, held_back), (report.updated, news & before.keys())):
            for id_ in sorted(ids):
                changes.setdefault(id_, Change(before[id_])).steps.append(_step(event, id_))
    report.unchanged = before.keys() - report.updated.keys() - report.held_back.keys()
    return [id_ for id_ in memories.authorities(store) if id_ not in authorities]


def _step(event: Event, memory_id: str) -> str:
    """Told from its facts, since an event from outside may call itself anything."""
    part = event.about({memory_id})
    successors = {link.memory_id for link in event.links if (link.kind, link.target) == ("SUPERSEDES", memory_id)}
    successor = "".join(f' by "{one_line(it.title, 100)}"' for it in event.memories if it.memory_id in successors)
    said = [
        *(f'corrected to "{one_line(it.title, 100)}" ({it.severity})' for it in part.corrections),
        *(it.status.lower() + successor for it in part.retirements),
    ]
    if part.memories:
        said.append("completed")
    elif part.unanchorings or part.vouchings:
        said.append("reanchored" if part.unanchorings or event.type == "reanchor" else "verified")
    said += ["given scopes"] * bool(part.scopings) + ["given a check"] * bool(part.checks)
    said += ["linked"] * bool(part.links)
    return f"{', '.join(said) or PAST_TENSE[event.type]} in {one_line(event.origin.partition(';')[0], 100)}"


def _rewritten(store: Store, event: Event) -> set[str]:
    resolutions = [fact for fact in event.retirements if fact.status == "RESOLVED"]
    unknown = [fact for facts in event.unknown_lists().values() for fact in facts]  # which an upgrade may apply
    ids = {fact.memory_id for fact in (*event.corrections, *event.unanchorings, *resolutions, *unknown)}
    # A verification restates the scopes and the patterns, which is no change.
    scoped = scopes.of_memories(store, [fact.memory_id for fact in event.scopings])
    entries = {id_: tuple(scope.recorded) for id_, scope in scoped.items()}
    ids.update(fact.memory_id for fact in event.scopings if fact.applies_to != entries.get(fact.memory_id, ()))
    checked = memories.load(store, [fact.memory_id for fact in event.checks])
    patterns = {it.id: (it.check.forbid, it.check.require) for it in checked if it.check}
    return ids | {
        fact.memory_id for fact in event.checks if (fact.forbid, fact.require) != patterns.get(fact.memory_id)
    }
