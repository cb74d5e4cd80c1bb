"""The check as SARIF 2.1.0, so that a code host shows each finding on the line that it concerns.

A SARIF message reads `[…](…)` as a link and `{0}` as a placeholder, so stored text is escaped.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any
from urllib.parse import quote

from icn import __version__
from icn.recall.change import is_unverified
from icn.recall.claim_lines import weights
from icn.recall.problems import DETECTOR_FAILED, Problem, staleness, violated_rule
from icn.recall.wording import as_commands, next_step, one_line, printable, worst_anchor
from icn.store.memories import Memory
from icn.tools.check.findings import DESCRIPTIONS
from icn.tools.check.gate import Check
from icn.worktree import line_diffs
from icn.worktree.source import decode

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_ADDED = "knowledge_added"
_DEPENDENCY = "changed_dependency"
# These are reported from the memories themselves: a detector's findings are capped, and no failing rule may be cut.
_OF_MEMORIES = (staleness.STALE, staleness.HISTORICAL, violated_rule.KIND)
_MOST_LINES_A_RULE = 100

Json = dict[str, Any]


def as_sarif(check: Check) -> str:
    results = list(_results(check))
    rules = [*map(_rule, sorted({result["ruleId"] for result in results}))]
    notes = [*check.notes, *(it.detail for it in check.impact.problems if it.kind == DETECTOR_FAILED)]
    notifications = [{"level": "note", "message": _message(note)} for note in notes]
    run = {
        "tool": {"driver": {"name": "ICN", "version": __version__, "rules": rules}},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notifications}],
        "results": results,
    }
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2)


def _rule(kind: str) -> Json:
    name = kind.replace("_", " ").capitalize()
    meaning, remedy = DESCRIPTIONS.get(kind, (f"{name}.", "The finding's message says what to do."))
    texts = {"shortDescription": name, "fullDescription": meaning, "help": remedy}
    return {"id": kind, **{key: {"text": text} for key, text in texts.items()}}


def _results(check: Check) -> Iterator[Json]:
    impact, failing = check.impact, {memory.id for memory in check.failing}
    touched = {memory.id: memory for memory in (*check.failing, *impact.memories)}
    excuses = {memory.id: evidence for memory, evidence in check.excused}
    for memory in check.violated:
        problem = violated_rule.problem_of(memory)
        for path, line in memory.violations[:_MOST_LINES_A_RULE]:
            if memory.check and "required" in memory.check.reason:
                line = _changed_line(check, path, line, memory)
            yield _result(
                replace(problem, path=path, line=line), "error" if memory.id in failing else "warning", memory
            )
    for memory in filter(is_unverified, touched.values()):
        anchor = worst_anchor(memory, impact.differences.by_path)
        assert anchor
        kind = staleness.HISTORICAL if anchor.status == "ORPHANED" else staleness.STALE
        detail = f"{_claim(memory)} ({anchor.status}: {anchor.reason}). {_settle(memory)}"
        level = "error" if memory.id in failing else "warning" if memory.is_rule else "note"
        if memory.id in excuses:
            level, detail = "note", f"{detail} It passes: {excuses[memory.id]}."
        line = _changed_line(check, anchor.path, anchor.line, memory)
        yield _result(Problem(kind, memory.id, detail, anchor.path, line), level, memory)
    for memory in impact.dependents:
        code = max(memory.changed_dependencies, key=lambda it: it.path in impact.differences.by_path)
        detail = f"{_claim(memory)} (its dependency {code.symbol}: {code.reason}). {_settle(memory)}"
        problem = Problem(_DEPENDENCY, memory.id, detail, code.path, _changed_line(check, code.path, code.line, memory))
        yield _result(problem, "error" if memory.id in failing else "note", memory)
    for problem in impact.problems:
        if problem.kind not in (*_OF_MEMORIES, DETECTOR_FAILED):
            about = touched.get(problem.memory_id or "")
            line = _changed_line(check, problem.path, problem.line, about)
            yield _result(replace(problem, line=line), "warning", about)
    for added in check.added:
        detail = f"This change {added.deeds} {added.memory.id}, {_claim(added.memory)}"
        if added.memory.anchors:  # a code host refuses a result that has no place
            yield _result(Problem(_ADDED, added.memory.id, detail), "note", added.memory)


def _changed_line(check: Check, path: str, line: int, memory: Memory | None) -> int:
    """For the line at which some code starts, its changed line: a code host shows a finding only on one of those."""
    diff = check.impact.differences
    ends = [it.end_line for it in (memory.anchors if memory else ()) if (it.path, it.line) == (path, line)]
    ends += [it.region.lines[1] for it in diff.touched if (it.region.place.path, it.region.lines[0]) == (path, line)]
    change = diff.by_path.get(path)
    if not (ends and change and change.before and change.after):
        return line
    changed: list[tuple[int, str]] = []
    for hunk in line_diffs.compare(decode(change.before.data), decode(change.after.data), context=0):
        if added := list(zip(hunk.changed_lines("+"), hunk.side("+"), strict=True)):
            changed += [(number, text) for number, text in added if line <= number <= ends[0] and text.strip()]
        elif line <= hunk.new_line <= ends[0] + 1:  # lines were only removed, and this one took their place
            changed.append((min(hunk.new_line, ends[0]), " ".join(hunk.side("-"))))
    scores = weights(memory, [text for _, text in changed]) if memory else [0.0] * len(changed)
    return changed[scores.index(max(scores))][0] if changed else line


def _settle(memory: Memory) -> str:
    return f"{next_step(memory, is_due=True)} Its id is {memory.id}."


def _claim(memory: Memory) -> str:
    return f"{memory.severity} {memory.kind}: {memory.title}"


def _result(problem: Problem, level: str, memory: Memory | None) -> Json:
    path, line = problem.path, problem.line
    if not path and memory and memory.anchors:
        path, line = memory.anchors[0].path, memory.anchors[0].line
    file = {"uri": quote(path, errors="surrogateescape"), "uriBaseId": "%SRCROOT%"}
    location = {"physicalLocation": {"artifactLocation": file, "region": {"startLine": max(line, 1)}}}
    return {
        "ruleId": problem.kind,
        "level": level,
        "message": _message(as_commands(problem.detail)),
        "locations": [location] if path else [],
        "properties": {"memory_id": problem.memory_id},
    }


def _message(text: str) -> Json:
    plain = printable(one_line(text, 1000))
    return {"text": re.sub(r"[{}]", r"\g<0>\g<0>", re.sub(r"[\\\[\]]", r"\\\g<0>", plain))}
