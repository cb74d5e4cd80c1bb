"""What may go against a memory: another memory, the working tree, or a contract's other side."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache

from icn.knowledge.attempts import repeats
from icn.knowledge.claims import relation
from icn.recall.contracts import why_unverifiable
from icn.recall.problems.subgraph import Problem, Subgraph
from icn.recall.wording import anchor_place
from icn.store import links
from icn.store.kinds import REPORT_KINDS
from icn.store.placements import Anchored, Code, on_code

CONTRADICTION = "knowledge_conflict"
REPEATED_ATTEMPT = "repeats_failed_attempt"
UNVERIFIABLE_CONTRACT = "unverifiable_contract"

_MOST_CHECKED = 40  # memories
_MOST_COMPARED = 100  # the latest on that code
_MOST_CONTRACTS = 10  # each opens another repository's index


def contradictions(subgraph: Subgraph) -> Iterator[Problem]:
    """Two live memories on the same code that contradict each other: a reader would follow whichever came first."""

    @cache
    def claims_on(code: Code) -> list[Anchored]:
        found = on_code(subgraph.ws.store, [code], own=True, orphans=True, newest=_MOST_COMPARED)
        return [it for it in found if it.symbol == code.name and it.kind not in REPORT_KINDS]

    reported: set[str] = set()
    for memory in [memory for memory in subgraph.memories if memory.kind not in REPORT_KINDS][:_MOST_CHECKED]:
        for anchor in memory.anchors:
            for other in claims_on(Code(anchor.path, anchor.symbol, anchor.line, anchor.end_line)):
                if memory.id not in reported and relation(memory.title, other.title) == "contradiction":
                    reported |= {memory.id, other.memory_id}
                    detail = (
                        f'On {anchor_place(anchor)}, it contradicts [{other.memory_id}] "{other.title}". '
                        'Find out which holds, and memory(action="resolve") the other.'
                    )
                    yield Problem(CONTRADICTION, memory.id, detail, anchor.path, anchor.line)


def repeated_attempts(subgraph: Subgraph) -> Iterator[Problem]:
    """The working tree brings back a change that was undone, so a known failure is about to recur."""
    ws, edit = subgraph.ws, subgraph.edit
    paths, base = (edit.paths, edit.base) if edit else (_files_of(subgraph), "HEAD")
    for repeat in repeats(ws.store, str(ws.checkout.root), paths, base):
        step = 'Read why with memory(action="get") before keeping it; if the cause is gone, resolve the memory.'
        yield Problem(REPEATED_ATTEMPT, repeat.memory_id, f"{repeat.detail} {step}", repeat.path, repeat.line)


def _files_of(subgraph: Subgraph) -> list[str]:
    attempts = (memory for memory in subgraph.memories if memory.kind == "failed_attempt")
    anchored = {anchor.path for memory in attempts for anchor in memory.anchors}
    return sorted(anchored | {symbol.path for symbol in subgraph.symbols})


def unverifiable_contracts(subgraph: Subgraph) -> Iterator[Problem]:
    """A contract whose other side cannot be looked at just now, so that silence is not taken for agreement."""
    contracts = links.contracts(subgraph.ws.store, [memory.id for memory in subgraph.memories])
    sides = {(it.repo, it.entity): it.memory_id for it in sorted(contracts, reverse=True)}  # the least id stands
    for (repo, entity), memory_id in sorted(sides.items())[:_MOST_CONTRACTS]:
        if reason := why_unverifiable(repo, entity):
            detail = f"Its other side cannot be checked: {reason}. Open that repository, or check it by other means."
            yield Problem(UNVERIFIABLE_CONTRACT, memory_id, detail)
