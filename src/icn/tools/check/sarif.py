"""The check as SARIF 2.1.0, so that a code host shows each finding on the line that it concerns.

A SARIF message reads `[…](…)` as a link and `{0}` as a placeholder, so stored text is escaped.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote

from icn import __version__
from icn.recall.change import is_unverified
from icn.recall.problems import DETECTOR_FAILED, Problem, staleness
from icn.recall.wording import one_line, printable
from icn.store.memories import Memory
from icn.tools.check.gate import Check

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_ADDED = "knowledge_added"
# These are reported from the memories themselves: a detector's findings are capped, and no failing rule may be cut.
_OF_MEMORIES = (staleness.STALE, staleness.HISTORICAL)

Json = dict[str, Any]


def as_sarif(check: Check) -> str:
    results = list(_results(check))
    rules = [
        {"id": kind, "shortDescription": {"text": kind.replace("_", " ").capitalize()}}
        for kind in sorted({result["ruleId"] for result in results})
    ]
    notes = [*check.notes, *(it.detail for it in check.impact.problems if it.kind == DETECTOR_FAILED)]
    notifications = [{"level": "note", "message": _message(note)} for note in notes]
    run = {
        "tool": {"driver": {"name": "ICN", "version": __version__, "rules": rules}},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notifications}],
        "results": results,
    }
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2)


def _results(check: Check) -> Iterator[Json]:
    impact, failing = check.impact, {memory.id for memory in check.failing}
    touched = {memory.id: memory for memory in (*check.failing, *impact.memories)}
    for memory in filter(is_unverified, touched.values()):
        anchor = next(anchor for anchor in memory.anchors if anchor.status == memory.anchor_status)
        kind = staleness.HISTORICAL if anchor.status == "ORPHANED" else staleness.STALE
        detail = f"{_claim(memory)} ({anchor.status}: {anchor.reason}). Verify, supersede or resolve {memory.id}."
        level = "error" if memory.id in failing else "warning" if memory.is_rule else "note"
        yield _result(Problem(kind, memory.id, detail, anchor.path, anchor.line), level, memory)
    for problem in impact.problems:
        if problem.kind not in (*_OF_MEMORIES, DETECTOR_FAILED):
            yield _result(problem, "warning", touched.get(problem.memory_id or ""))
    for added in check.added:
        detail = f"This change {', '.join(added.verbs)} {added.memory.id}, {_claim(added.memory)}"
        if added.memory.anchors:  # a code host refuses a result that has no place
            yield _result(Problem(_ADDED, added.memory.id, detail), "note", added.memory)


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
        "message": _message(problem.detail),
        "locations": [location] if path else [],
        "properties": {"memory_id": problem.memory_id},
    }


def _message(text: str) -> Json:
    plain = printable(one_line(text, 1000))
    return {"text": re.sub(r"[{}]", r"\g<0>\g<0>", re.sub(r"[\\\[\]]", r"\\\g<0>", plain))}
