"""Decide whether a change may pass, and find the knowledge that it adds to `.icn/`.

A change can also pass by retiring or deleting the rule that it breaks, so those are listed for the reviewer too.
A violated rule fails whatever changed: it is known to be broken, where a stale one is only in doubt.
"""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from icn import git
from icn.exchange import sharing, team
from icn.recall import evidence, junit
from icn.recall.change import Impact, impact_of, is_unverified
from icn.recall.differences import KNOWLEDGE_FOLDER
from icn.recall.problems import violated_rule
from icn.recall.wording import as_commands, check_step, counted, next_steps, one_line
from icn.store import checks, memories, shared
from icn.store.events import PAST_TENSE
from icn.store.kinds import SEVERITIES
from icn.store.memories import Memory
from icn.tools.session import Call
from icn.workspace import Workspace
from icn.worktree.sparse import LeftOut


@dataclass(frozen=True, slots=True)
class Addition:
    memory: Memory
    verbs: tuple[str, ...]  # what the change's files do to it, in order
    is_unexplained: bool  # one of them verifies it and gives no reason

    @property
    def deeds(self) -> str:
        marked = {"verified": "verified (no reason given)"} if self.is_unexplained else {}
        return ", ".join(marked.get(verb, verb) for verb in self.verbs)


@dataclass(frozen=True, slots=True)
class Check:
    root: str
    notes: list[str]
    impact: Impact
    added: list[Addition]
    fail_on: str  # a severity; empty to report only
    failing: list[Memory]
    violated: list[Memory]  # by their checks or their guarding tests, of any severity
    excused: list[tuple[Memory, str]]  # unverified rules, each with the evidence that lets it pass

    @property
    def conclusion(self) -> str:
        if self.failing:
            rules = counted(len(self.failing), "rule")
            state = " or ".join(sorted({"violated" if it.violations else "unverified" for it in self.failing}))
            return f"FAILED: this change leaves {rules} of {self.fail_on} severity or above {state}."
        if self.fail_on and self.excused:
            return f"PASSED: every rule of {self.fail_on} severity or above is verified or has evidence."
        if self.fail_on:
            return f"PASSED: this change leaves no rule of {self.fail_on} severity or above unverified."
        return "Reported only: --fail-on SEVERITY makes an unverified rule fail the check."

    @property
    def advice(self) -> str:
        steps = next_steps(self.failing, is_due=True)
        share = "`icn share` and a commit of .icn/ bring what you settle to the team."
        return as_commands("\n".join([*steps, share])) if steps else ""


def run_check(call: Call, base: str, fail_on: str, *, reports: Sequence[str] = (), dependencies: bool = False) -> Check:
    """`reports` are the paths of JUnit reports. With `dependencies`, a rule whose dependency changed is unverified."""
    call.require_present()
    team.require_fetched(call.checkout.root)
    cases = [case for path in reports for case in junit.read_report(path)]
    ws = call.open()
    impact = impact_of(ws, base)
    added = _additions(ws, impact)
    concerned = {it.id: it for it in (*impact.memories, *(new.memory for new in added if "recorded" in new.verbs))}
    least = SEVERITIES.index(fail_on) if fail_on else len(SEVERITIES)
    tested = evidence.Tested()
    if reports:
        tested = evidence.judge_guards(ws, junit.Results(ws.index, cases), impact.differences)
        evidence.keep_passed(ws, tested.passed)
        impact = _with_failed_guards(impact, tested.violated)
    impact = replace(impact, problems=[replace(it, detail=as_commands(it.detail)) for it in impact.problems])
    violated = {it.id: it for it in (*violated_rule.violated(ws), *tested.violated)}
    doubted = [*filter(is_unverified, concerned.values()), *(impact.dependents if dependencies else ())]
    unverified = [it for it in {it.id: it for it in doubted}.values() if it.is_rule and it.id not in violated]
    excuses = evidence.evidence_for(unverified, tested.passed)
    failing = [it for it in (*violated.values(), *unverified) if it.weight >= least and it.id not in excuses]
    notes = [*filter(None, [impact.differences.base.note]), *_warnings(ws, impact), *call.notes]
    notes += _unworkable_checks(ws)
    if tested.not_run:
        notes.append(f"Not every guarding test of {', '.join(tested.not_run[:5])} ran in these test reports.")
    excused = [(it, excuses[it.id]) for it in unverified if it.id in excuses]
    return Check(call.shown_root, notes, impact, added, fail_on, failing, list(violated.values()), excused)


def _with_failed_guards(impact: Impact, violated: list[Memory]) -> Impact:
    by_id = {memory.id: memory for memory in violated}
    others = [it for it in impact.problems if not (it.kind == violated_rule.KIND and it.memory_id in by_id)]
    touched = [by_id.get(memory.id, memory) for memory in impact.memories]
    return replace(impact, memories=touched, problems=[*map(violated_rule.problem_of, violated), *others])


def _unworkable_checks(ws: Workspace) -> Iterator[str]:
    for memory_id, check in checks.not_holding(ws.store).items():
        if check.status == checks.UNKNOWN:
            yield f"The check of {memory_id} is UNKNOWN ({one_line(check.reason)}). {check_step(check)}"


def _additions(ws: Workspace, impact: Impact) -> list[Addition]:
    names = [path.removeprefix(f"{team.FOLDER}/") for path in _new_files(ws, impact)]
    verbs: defaultdict[str, dict[str, None]] = defaultdict(dict)
    unexplained = set()
    for memory_id, event_type, is_its_first, reason in shared.told_in(ws.store, names):
        verb = "recorded" if is_its_first else "linked" if event_type == "record" else PAST_TENSE[event_type]
        verbs[memory_id][verb] = None
        if event_type == "verify" and not reason.strip():
            unexplained.add(memory_id)
    added = [Addition(it, tuple(verbs[it.id]), it.id in unexplained) for it in memories.load(ws.store, verbs)]
    return sorted(added, key=lambda it: (it.memory.is_live, not it.memory.is_rule, -it.memory.weight))


def _new_files(ws: Workspace, impact: Impact) -> list[str]:
    paths, commit = impact.differences.knowledge_paths, impact.differences.base.commit
    listing = ("ls-tree", "-r", "-z", "--name-only", commit, "--", team.FOLDER)
    old = set(git.fields(ws.checkout.root, *listing)) if paths and commit else set()
    return sorted({*paths} - old - _deleted_files(ws, impact))


def _deleted_files(ws: Workspace, impact: Impact) -> set[str]:
    root = ws.checkout.root
    left_out = LeftOut(root, KNOWLEDGE_FOLDER)
    return {it for it in impact.differences.knowledge_paths if not (os.path.lexists(root / it) or it in left_out)}


def _warnings(ws: Workspace, impact: Impact) -> Iterator[str]:
    """Mostly about what would make this check pass here and fail on another machine."""
    root = ws.checkout.root
    if deleted := _deleted_files(ws, impact):
        yield f"This change deletes {counted(len(deleted), 'file')} from .icn/, so a new clone will know less."
    if not team.file_names(root):
        yield "There is no shared knowledge in .icn/, so only this machine's was checked. `icn share` writes it."
        return
    touched = {memory.id for memory in impact.concerned}
    if touched and (unshared := touched & {id_ for event in sharing.updates(ws) for id_ in event.memory_ids}):
        yield f"What was done here to {', '.join(sorted(unshared)[:5])} is not in .icn/ yet. Run `icn share`."
    if git.run(root, "ls-files", "--others", "--", team.FOLDER):
        yield "Some files in .icn/ count here, but git does not track them yet. Run `git add .icn`."
