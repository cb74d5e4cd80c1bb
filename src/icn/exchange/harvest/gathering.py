"""Run every kind of harvest, and store what is new in one transaction."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from icn import git
from icn.errors import IcnError
from icn.exchange.harvest.comments import find_comments
from icn.exchange.harvest.commits import read_history
from icn.exchange.harvest.current_files import CurrentFiles
from icn.exchange.harvest.decisions import find_decisions
from icn.exchange.harvest.finding import Finding
from icn.exchange.harvest.fixes import find_fixes
from icn.exchange.harvest.reverts import find_reverts
from icn.exchange.harvest.rules import find_rules
from icn.store import log
from icn.store.history import known_ids
from icn.trust.refresh import refresh
from icn.workspace import Workspace


@dataclass(frozen=True, slots=True)
class Harvest:
    commits: int
    new: list[Finding]
    known: int  # findings that the store has, or had until they were erased
    notes: list[str] = field(default_factory=list)


def gather(ws: Workspace) -> Harvest:
    """Writes nothing."""
    root, head = ws.checkout.root, ws.checkout.head
    skipped = {path for path, _ in ws.index.skipped_files()}
    current = CurrentFiles(root, set(ws.index.files()) - skipped)
    history = read_history(root, head) if head else []
    notes = _gaps(ws)
    found = [*find_rules(ws, ws.index.files(), notes)]
    found += [*find_reverts(current, history), *find_fixes(current, history)] if history else []
    found += [*find_comments(current), *find_decisions(ws, current)]
    distinct = {finding.memory_id: finding for finding in found}
    known = known_ids(ws.store)
    new = [finding for memory_id, finding in distinct.items() if memory_id not in known]
    return Harvest(len(history), new, len(distinct) - len(new), notes)


def choose(ws: Workspace, harvest: Harvest, ids: Sequence[str]) -> Harvest:
    """Only those with these ids, or with ids that start so. One that was taken in before counts as known."""
    known = known_ids(ws.store)
    offered = known.union(finding.memory_id for finding in harvest.new)
    chosen = set()
    for given in ids:
        start = given.strip().strip("[]").lower()
        matching = sorted(id_ for id_ in offered if start and id_.startswith(start))
        if len(matching) != 1:
            fault = f"starts several ids ({', '.join(matching[:5])})" if matching else "is no id in the preview"
            raise IcnError(f"{given!r} {fault}. Nothing was taken in. `icn harvest --preview` lists the ids.")
        chosen.add(matching[0])
    return replace(harvest, new=[it for it in harvest.new if it.memory_id in chosen], known=len(chosen & known))


def take_in(ws: Workspace, findings: list[Finding]) -> None:
    """Last to first: where room is short the newest are told, and a team's first rules are its weightiest."""
    events = [finding.event() for finding in reversed(findings)]
    with ws.store.transaction():
        for event in events:
            log.append(ws.store, event)
    refresh(ws)


def _gaps(ws: Workspace) -> list[str]:
    if not ws.checkout.head:
        return ["There are no commits here, so only rule files, comments and decision records were read."]
    if git.is_shallow(ws.checkout.root):
        return ["This clone is shallow. For the rest of its history, run `git fetch --unshallow` and harvest again."]
    if git.text(ws.checkout.root, "config", "--get-regexp", r"^remote\..*\.promisor$", "true", ok=(0, 1)):
        return ["This is a partial clone, so commits whose files it lacks were passed over. Harvest a full clone."]
    return []
