"""Match memories to a question, and rank them.

A match is the share of the question that a memory covers, not its rank among memories: otherwise the best of three
irrelevant notes would look like an answer.
"""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from icn.knowledge import uses
from icn.recall.search import weights
from icn.recall.search.intent import Intent
from icn.recall.search.terms import Term
from icn.store import memories
from icn.store.kinds import DOCUMENT_KINDS, PASSING_KINDS, SEVERITIES
from icn.store.memories import Memory
from icn.workspace import Workspace

MOST_MATCHES = 40
_LEADING_TERMS = 5  # a memory that holds these matches fully, however long the question
_OTHER_TERMS_SHARE = 0.15
_SHORTEST_PREFIX = 4
_FOLLOWED = 5  # best matches whose links are followed
_LESSON_KINDS = ("failed_attempt", "bug_history")
_REASON_KINDS = ("decision", "rationale", "convention", *DOCUMENT_KINDS)
_AMONG = "IN (SELECT value FROM json_each(:among))"


@dataclass(frozen=True, slots=True)
class Recalled:
    memory: Memory
    score: float
    via: str = ""  # how it bears on the code that it is shown under, when it is not anchored to that very code
    distance: int = 0  # 0 on that code, 1 inside it or on a callee, 2 on a caller, and two more for each further call

    @property
    def is_critical_rule(self) -> bool:
        return self.memory.is_rule and self.memory.severity == "critical"

    @property
    def order(self) -> tuple[bool, int, bool, float]:
        """Critical rules sort first whatever the scores, so that no amount of use lifts a note above one."""
        return not self.is_critical_rule, self.distance, self.is_critical_rule and bool(self.via), -self.score


def match_memories(ws: Workspace, terms: list[Term], least: float = weights.LEAST_MATCH) -> dict[str, float]:
    """Live memories by id, each with a match of at most 1."""
    by_row = {row: min(match, 1) for row, match in _coverage(ws, terms).items() if match >= least}
    rows = ws.db.execute(
        f"SELECT seq, id, status = 'ACTIVE', severity = 'critical' FROM memories WHERE seq {_AMONG} ORDER BY seq DESC",
        {"among": json.dumps(list(by_row))},
    ).fetchall()
    rows.sort(key=lambda row: (-by_row[row[0]], -row[3]))
    critical = [row for row in rows if row[3]]
    matches = {row[1]: by_row[row[0]] for row in rows[:MOST_MATCHES] + critical[:MOST_MATCHES] if row[2]}
    for seq, memory_id, *_ in rows[:_FOLLOWED]:
        for linked, kind in _linked(ws, memory_id):
            share = weights.SUCCESSOR_SHARE if kind == "SUPERSEDES" else weights.LINKED_SHARE
            if share * by_row[seq] >= weights.LEAST_MATCH:
                matches[linked] = max(matches.get(linked, 0), share * by_row[seq])
    return matches


def recall(ws: Workspace, ids: Iterable[str], matches: Mapping[str, float], intent: Intent) -> dict[str, Recalled]:
    """The memories by id, each with its score."""
    loaded = memories.load(ws, ids)
    lifts = uses.lifts(ws.db, [memory.id for memory in loaded])
    formula = weights.weights_for(intent)
    return {memory.id: Recalled(memory, weights.score(_signals(memory, matches, lifts), formula)) for memory in loaded}


def _signals(memory: Memory, matches: Mapping[str, float], lifts: Mapping[str, float]) -> dict[str, float]:
    return {
        "match": matches.get(memory.id, 0),
        "severity": memory.weight / (len(SEVERITIES) - 1),
        "rule": memory.is_rule,
        "lesson": memory.kind in _LESSON_KINDS,
        "reason": memory.kind in _REASON_KINDS,
        "passing": memory.kind in PASSING_KINDS,
        "unverified": memory.anchor_status not in ("ACTIVE", "UNANCHORED"),
        "harvested": memory.authority == "harvested",
        "use": lifts.get(memory.id, 0),
    }


def _coverage(ws: Workspace, terms: list[Term]) -> dict[int, float]:
    terms = [term for term in terms if not term.is_echo]
    importances = [term.importance for term in terms]
    whole = sum(importances[:_LEADING_TERMS]) + _OTHER_TERMS_SHARE * sum(importances[_LEADING_TERMS:])
    covered: defaultdict[int, float] = defaultdict(float)
    for term in terms:
        # Prose bends a word further than the stemmer follows: "expire" should find "expiry".
        loose = replace(term, is_prefix=term.is_prefix or len(term.word) >= _SHORTEST_PREFIX).match
        found = {}
        for match, share in (
            (loose, weights.IN_BODY * weights.AS_PREFIX),
            (term.match, weights.IN_BODY),
            (f"title: {loose}", weights.AS_PREFIX),
            (f"title: {term.match}", 1),
        ):
            found.update({row[0]: share for row in ws.db.execute("SELECT rowid FROM memory_text(?)", (match,))})
            if not found:
                break
        for row, share in found.items():
            covered[row] += share * term.importance / whole
    return covered


def _linked(ws: Workspace, memory_id: str) -> list[tuple[str, str]]:
    """Its live causes and effects, the claims recorded under it, and what superseded it."""
    rows = ws.db.execute(
        """WITH near(other, link) AS (
               SELECT target, kind FROM links WHERE source = :id AND kind = 'CAUSED_BY'
               UNION SELECT source, kind FROM links WHERE target = :id AND kind IN ('CAUSED_BY', 'SUPERSEDES')
               UNION SELECT id, 'INCLUDES' FROM memories WHERE parent_id = :id)
           SELECT other, link FROM near CROSS JOIN memories ON id = other WHERE status = 'ACTIVE' LIMIT :most""",
        {"id": memory_id, "most": MOST_MATCHES},
    )
    return [(other, link) for other, link in rows]
