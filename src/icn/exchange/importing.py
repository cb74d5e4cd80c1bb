"""Bring sources into the store, each whole or not at all, and say what came of it.

An import only adds, and leaves its anchors to the cascade. It never rewrites or resolves a memory whose present text
was written here, and a preview is the same work, rolled back, so that it cannot promise something else.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from icn.exchange.sources import Source
from icn.store import history, log, memories
from icn.store.connection import Store
from icn.store.events import Event
from icn.store.memories import Memory
from icn.trust.refresh import refresh
from icn.workspace import Workspace

_MOST_LISTED = 30


@dataclass
class Report:
    preview: bool
    added: list[Memory] = field(default_factory=list)
    updated: set[str] = field(default_factory=set)
    unchanged: set[str] = field(default_factory=set)
    held_back: set[str] = field(default_factory=set)
    skipped: list[str] = field(default_factory=list)
    refused: list[str] = field(default_factory=list)

    @property
    def changes(self) -> int:
        return len(self.added) + len(self.updated)

    def lines(self) -> Iterator[str]:
        verb = "Would import" if self.preview else "Imported"
        yield (
            f"{verb} {len(self.added)} new {'memory' if len(self.added) == 1 else 'memories'}; "
            f"{len(self.updated)} updated, {len(self.unchanged)} already here."
        )
        for memory in self.added[:_MOST_LISTED]:
            place = f" ({memory.anchors[0].symbol or memory.anchors[0].path})" if memory.anchors else ""
            yield f"  {memory.id} {memory.kind}: {' '.join(memory.title.split())[:100]}{place}"
        if len(self.added) > _MOST_LISTED:
            yield f"  and {len(self.added) - _MOST_LISTED} more"
        if self.added and not self.preview:
            statuses = Counter(memory.anchor_status for memory in self.added)
            yield "Anchors: " + ", ".join(f"{count} {status}" for status, count in statuses.most_common()) + "."
        if self.held_back:
            yield f"Left out: changes to memories that were written here ({', '.join(sorted(self.held_back))})."
        yield from (f"Skipped {reason}." for reason in self.skipped)


class _Previewed(Exception):
    """Rolls the transaction back."""


def bring_in(ws: Workspace, sources: Iterable[Source], *, preview: bool = False) -> Report:
    report, events = Report(preview), []
    for source in sources:
        if source.refusal:
            report.refused.append(f"{source.name} {source.refusal}. Nothing of it was imported.")
        else:
            report.skipped += source.skipped
            events += source.events
    try:
        with ws.store.transaction():
            added = _apply(ws.store, events, report)
            if preview:
                report.added = memories.load(ws.store, added)
                raise _Previewed
    except _Previewed:
        return report
    refresh(ws)
    report.added = memories.load(ws.store, added)
    return report


def _apply(store: Store, events: list[Event], report: Report) -> list[str]:
    """Returns the new memories."""
    authorities = memories.authorities(store)
    written_here = {id_ for id_, authority in authorities.items() if authority in ("agent", "human")}
    news: set[str] = set()
    for event in events:
        held_back = {id_ for id_ in _rewritten(event) & written_here if not history.is_applied(store, event.id, id_)}
        report.held_back |= held_back
        news |= log.take_in(store, event.about(event.memory_ids - held_back))
    report.updated = news & authorities.keys()
    report.unchanged = {id_ for event in events for id_ in event.memory_ids if id_ in authorities} - news
    return [id_ for id_ in memories.authorities(store) if id_ not in authorities]


def _rewritten(event: Event) -> set[str]:
    resolutions = [fact for fact in event.retirements if fact.status == "RESOLVED"]
    unknown = [fact for facts in event.unknown_lists().values() for fact in facts]  # which an upgrade may apply
    return {fact.memory_id for fact in (*event.corrections, *event.unanchorings, *resolutions, *unknown)}
