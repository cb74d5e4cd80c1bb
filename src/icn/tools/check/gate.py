"""Decide whether a change may pass, and find the knowledge that it adds to `.icn/`.

A change can also pass by retiring or deleting the rule that it breaks, so those are listed for the reviewer too.
"""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from icn import git
from icn.exchange import sharing, team
from icn.recall.change import Impact, impact_of, is_unverified
from icn.recall.wording import counted
from icn.store import memories, shared
from icn.store.events import PAST_TENSE
from icn.store.kinds import SEVERITIES
from icn.store.memories import Memory
from icn.tools.session import Call
from icn.workspace import Workspace


@dataclass(frozen=True, slots=True)
class Addition:
    memory: Memory
    verbs: tuple[str, ...]  # what the change's files do to it, in order


@dataclass(frozen=True, slots=True)
class Check:
    root: str
    notes: list[str]
    impact: Impact
    added: list[Addition]
    fail_on: str  # a severity; empty to report only
    failing: list[Memory]

    @property
    def conclusion(self) -> str:
        if self.failing:
            rules = counted(len(self.failing), "rule")
            return f"FAILED: this change leaves {rules} of {self.fail_on} severity or above unverified."
        if self.fail_on:
            return f"PASSED: this change leaves no rule of {self.fail_on} severity or above unverified."
        return "Reported only: --fail-on SEVERITY makes an unverified rule fail the check."


HOW_TO_PASS = (
    "`icn memory review` shows each diff. If a rule still holds, `icn memory verify ID --reason …`; if not, supersede "
    "or resolve it. Then `icn share`, and commit .icn/."
)


def run_check(call: Call, base: str, fail_on: str) -> Check:
    call.require_present()
    ws = call.open()
    impact = impact_of(ws, base)
    added = _additions(ws, impact)
    concerned = {it.id: it for it in (*impact.memories, *(new.memory for new in added if "recorded" in new.verbs))}
    least = SEVERITIES.index(fail_on) if fail_on else len(SEVERITIES)
    failing = [it for it in concerned.values() if it.is_rule and is_unverified(it) and it.weight >= least]
    notes = [*filter(None, [impact.differences.base.note]), *_warnings(ws, impact), *call.notes]
    return Check(call.shown_root, notes, impact, added, fail_on, failing)


def _additions(ws: Workspace, impact: Impact) -> list[Addition]:
    root = ws.checkout.root
    names = [path.removeprefix(f"{team.FOLDER}/") for path in _new_files(ws, impact) if os.path.lexists(root / path)]
    verbs: defaultdict[str, dict[str, None]] = defaultdict(dict)
    for memory_id, event_type, is_its_first in shared.told_in(ws.store, names):
        verb = "recorded" if is_its_first else "linked" if event_type == "record" else PAST_TENSE[event_type]
        verbs[memory_id][verb] = None
    added = [Addition(memory, tuple(verbs[memory.id])) for memory in memories.load(ws.store, verbs)]
    return sorted(added, key=lambda it: (it.memory.is_live, not it.memory.is_rule, -it.memory.weight))


def _new_files(ws: Workspace, impact: Impact) -> list[str]:
    paths, commit = impact.differences.knowledge_paths, impact.differences.base.commit
    listing = ("ls-tree", "-r", "-z", "--name-only", commit, "--", team.FOLDER)
    old = set(git.fields(ws.checkout.root, *listing)) if paths and commit else set()
    return [path for path in paths if path not in old]


def _warnings(ws: Workspace, impact: Impact) -> Iterator[str]:
    """Mostly about what would make this check pass here and fail on another machine."""
    root = ws.checkout.root
    if deleted := [path for path in impact.differences.knowledge_paths if not os.path.lexists(root / path)]:
        yield f"This change deletes {counted(len(deleted), 'file')} from .icn/, so a new clone will know less."
    if not team.file_names(root):
        yield "There is no shared knowledge in .icn/, so only this machine's was checked. `icn share` writes it."
        return
    touched = {memory.id for memory in impact.memories}
    if touched and (unshared := touched & {id_ for event in sharing.updates(ws) for id_ in event.memory_ids}):
        yield f"What was done here to {', '.join(sorted(unshared)[:5])} is not in .icn/ yet. Run `icn share`."
    if git.run(root, "ls-files", "--others", "--", team.FOLDER):
        yield "Some files in .icn/ count here, but git does not track them yet. Run `git add .icn`."
