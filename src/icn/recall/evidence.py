"""What speaks for or against a rule without anyone reading its code: its `require` check, and its guarding tests.

Evidence lets a rule below critical pass the gate, so that a true rule does not stop every edit of its function. It
never raises an anchor's status, and a test that the change edited is no evidence.
"""

from __future__ import annotations

import json
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from icn.anchors.kinds import kind_of
from icn.recall.wording import one_line, some
from icn.store import checks, links, memories
from icn.store.kinds import GOVERNING_KINDS
from icn.store.memories import Memory
from icn.workspace import Workspace

if TYPE_CHECKING:
    from icn.anchors.symbol_diff import SymbolDiff
    from icn.code.model import Symbol
    from icn.recall.junit import Results

_MOST_NAMED = 3
_PASSED_FILE = "passed-tests.json"


@dataclass
class Tested:
    """What test reports say of the rules that have guards."""

    violated: list[Memory] = field(default_factory=list)  # each with a check that names the tests that failed
    passed: dict[str, str] = field(default_factory=dict)  # by id, in words
    not_run: list[str] = field(default_factory=list)  # ids of those with a test that was skipped or is missing


def judge_guards(ws: Workspace, results: Results, change: SymbolDiff) -> Tested:
    tested = Tested()
    for rule in memories.load_live(ws.store, links.guarded(ws.store, GOVERNING_KINDS)):
        guards = memories.load_live(ws.store, links.guards(ws.store, [rule.id]))
        anchors = [anchor for guard in guards for anchor in guard.anchors]
        each = [results.tests_in(it.path, it.line, it.end_line) if it.status != "ORPHANED" else [] for it in anchors]
        outcomes = {test: results.outcome(test) for tests in each for test in tests}
        if failed := [test for test, outcome in outcomes.items() if outcome == "failed"]:
            tested.violated.append(_with_failures(rule, failed))
        elif set(outcomes.values()) == {"passed"} and all(each) and all(guard.anchors for guard in guards):
            is_edited = any(change.lines_at(test.path, test.name) for test in outcomes) or any(
                change.lines_at(it.path, it.symbol) for it in anchors if kind_of(it.scope).is_named
            )
            if not is_edited:
                tested.passed[rule.id] = f"its guarding tests passed, unedited: {_named(outcomes)}"
        elif rule.is_in_doubt and guards:
            tested.not_run.append(rule.id)
    return tested


def _with_failures(rule: Memory, failed: list[Symbol]) -> Memory:
    own = rule.check or checks.Check("", "", checks.HOLDS, "", (), ())
    reason = ", and ".join([*[own.reason] * bool(own.violations), f"its guarding test failed: {_named(failed)}"])
    violations = (*own.violations, *((test.path, test.line) for test in failed))
    return rule._replace(check=own._replace(status=checks.VIOLATED, reason=reason, violations=violations))


def _named(tests: Iterable[Symbol]) -> str:
    return some((f"{test.path}::{one_line(test.name, 80)}" for test in tests), _MOST_NAMED)


def evidence_for(rules: Iterable[Memory], passed: dict[str, str]) -> dict[str, str]:
    """By id, in words, for those that it lets pass."""
    found = {}
    for rule in rules:
        if rule.severity != "critical" and rule.anchor_status != "ORPHANED" and not rule.violations:
            required = rule.check.require if rule.check and rule.check.status == checks.HOLDS else ""
            said = [f"its required pattern `{one_line(required, 80)}` still matches"] * bool(required)
            if text := ", and ".join(filter(None, [*said, passed.get(rule.id)])):
                found[rule.id] = text
    return found


def keep_passed(ws: Workspace, passed: dict[str, str]) -> None:
    """For `review`, until any file changes. It is cache: the gate writes nothing to the store."""
    with suppress(OSError):
        Path(ws.checkout.cache, _PASSED_FILE).write_text(json.dumps([ws.index.generation, passed]), "utf-8")


def last_passed(ws: Workspace) -> dict[str, str]:
    try:
        generation, passed = json.loads(Path(ws.checkout.cache, _PASSED_FILE).read_bytes())
    except (OSError, ValueError):
        return {}
    return dict(passed) if ws.index.ready and generation == ws.index.generation else {}
