"""What an agent should know before it starts: headlines only, and a map when nothing is known yet.

It prevents a cold start in which a rejected fix is proposed again. What applies everywhere or is critical comes
first, as nothing else will bring it in time.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Container
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from icn import git
from icn.agit.checkpoints import last_checkpoint
from icn.anchors.statuses import BEST_TO_WORST
from icn.knowledge.claims import is_near_copy
from icn.languages import language_name
from icn.recall.problems.stale_instruction import stale_instructions
from icn.recall.problems.subgraph import Problem
from icn.scopes.kinds import REPO, USER
from icn.store import branches, memories, personal, placements, scopes
from icn.store.activity import ResumePoint, last_resume_point
from icn.store.harvested import not_loaded
from icn.store.kinds import DOCUMENT_KINDS, KINDS, RULE_KINDS
from icn.store.listing import Filter, select
from icn.store.memories import Memory
from icn.workspace import Workspace

_UNVERIFIED = BEST_TO_WORST[1:]
# How soon a headline is cut: the lowest first.
ESSENTIAL, NOT_BROUGHT, BROUGHT_BY_A_HOOK, FROM_ELSEWHERE, HARVESTED_EVERYWHERE, HARVESTED = 4, 3, 2, 1, 0, -1
_LISTED_KINDS = (*RULE_KINDS, *DOCUMENT_KINDS, "failed_attempt", "decision", "convention", "checkpoint")
_UNLISTED_KINDS = tuple(kind for kind in KINDS if kind not in _LISTED_KINDS)
_MOST_CRITICAL = 20
_MOST_HARVESTED = 2  # in a list: they matter at their code, and nobody chose them to govern the repository
_MOST_EVERYWHERE = 30
_MOST_COMPARED = 60  # in a list, so that copies of one leave room for others
_MOST_UNVERIFIED = 4
_SECONDS_FOR_INSTRUCTIONS = 1.5
_MOST_PLACES = 5
_MOST_FOLDERS = 10
_DOMINANT_SHARE = 0.2  # a folder with more of the source than this is shown by its parts


@dataclass(frozen=True, slots=True)
class Headlines:
    memories: list[Memory]
    total: int  # without the copies
    copies: dict[str, list[str]]  # ids of the near copies that each stands for


@dataclass(frozen=True, slots=True)
class Briefing:
    live: int
    everywhere: Headlines
    critical: Headlines  # of the kinds that have no list of their own
    rules: Headlines
    rejected: Headlines
    decisions: Headlines
    unverified: Headlines
    dependent: Headlines  # only a dependency has changed
    documents: Headlines
    concentrated: list[tuple[str, int]]  # memories, by file
    note: Memory | None  # the last checkpoint note
    checkpoint: str  # the last agit checkpoint's id and message
    resume_point: ResumePoint | None
    uncommitted: list[str]
    folders: list[tuple[str, int]]  # source files, by folder; only while nothing is known
    stale_instructions: list[Problem]


def brief(ws: Workspace) -> Briefing:
    def candidates(kinds: tuple[str, ...] = (), statuses: tuple[str, ...] = ()) -> tuple[list[Memory], int]:
        wanted = Filter(kinds, "ACTIVE", statuses, is_adopted=bool(statuses), without_rule_files=True)
        found, total = select(ws.store, wanted, _MOST_COMPARED, by_weight=True)
        harvested = [memory.id for memory in found if memory.authority == "harvested"]
        surplus = harvested[_MOST_HARVESTED:]
        return [memory for memory in found if memory.id not in surplus], total

    checkout, live = ws.checkout, memories.count(ws.store, live=True)
    notes = memories.load(ws.store, branches.last_note(ws.store, checkout.branch))
    standing_ones = not_loaded(_everywhere(ws), ws.reader_loads)
    everywhere, (rules, rejected, decisions, documents) = _recorded_first(
        _folded(standing_ones, len(standing_ones), _MOST_EVERYWHERE),
        [
            (*candidates(RULE_KINDS), 8),
            (*candidates(("failed_attempt",)), 5),
            (*candidates(("decision", "convention")), 3),
            (*candidates(DOCUMENT_KINDS), 3),
        ],
    )
    others, _ = select(ws.store, Filter(_UNLISTED_KINDS, "ACTIVE"), _MOST_CRITICAL, by_weight=True)
    critical = [memory for memory in others if standing(memory) == ESSENTIAL and memory.severity == "critical"]
    dependent = [memory for memory in memories.with_changed_dependencies(ws.store) if not memory.is_stale]
    checkpoint = last_checkpoint(checkout.root, checkout.is_git) if checkout.reachable else None
    return Briefing(
        live=live,
        everywhere=everywhere,
        critical=_folded(critical, len(critical), _MOST_CRITICAL),
        rules=rules,
        rejected=rejected,
        decisions=decisions,
        unverified=_folded(*candidates(statuses=_UNVERIFIED), _MOST_UNVERIFIED),
        dependent=Headlines(dependent[:_MOST_UNVERIFIED], len(dependent), {}),
        documents=documents,
        concentrated=placements.busiest_files(ws.store, _MOST_PLACES),
        note=next(iter(notes), None),
        checkpoint=f"{checkpoint.short_id} {checkpoint.message}" if checkpoint else "",
        resume_point=last_resume_point(ws.store, checkout.branch),
        uncommitted=_uncommitted(ws),
        folders=_folders(ws.index.files()) if not live and checkout.reachable else [],
        stale_instructions=_stale_instructions(ws),
    )


def standing(memory: Memory) -> int:
    if memory.authority == "harvested":
        return HARVESTED_EVERYWHERE if _applies_everywhere(memory) else HARVESTED
    if memory.other_branch:
        return FROM_ELSEWHERE
    if memory.severity == "critical" or _applies_everywhere(memory):
        return ESSENTIAL
    return BROUGHT_BY_A_HOOK if memory.anchors or memory.applies_to else NOT_BROUGHT


def _applies_everywhere(memory: Memory) -> bool:
    is_unplaced = not (memory.anchors or memory.applies_to)
    return bool({REPO.name, USER.name}.intersection(memory.applies_to)) or (
        memory.kind == "instructions" and is_unplaced
    )


def _everywhere(ws: Workspace) -> list[Memory]:
    instructions = [claim.id for claim in memories.live_claims(ws.store, ["instructions"])]
    found = memories.load_live(ws.store, [*scopes.with_scope(ws.store, REPO.name), *instructions])
    if personal.exists():
        with closing(personal.open_store()) as store:
            found = memories.load_live(store, scopes.with_scope(store, USER.name)) + found
    standing_ones = (memory for memory in found if _applies_everywhere(memory) and memory.kind != "checkpoint")
    return sorted(standing_ones, key=lambda memory: (-standing(memory), -memory.weight))


def _recorded_first(
    everywhere: Headlines, lists: list[tuple[list[Memory], int, int]]
) -> tuple[Headlines, list[Headlines]]:
    """A recorded memory that its own list has no room for takes the line of a harvested rule.

    `lists` are arguments of `_folded`.
    """
    folded = [_folded(*each) for each in lists]
    lines = sum(memory.authority == "harvested" for memory in everywhere.memories)
    told = {id_ for it in (everywhere, *folded) for m in it.memories for id_ in (m.id, *it.copies.get(m.id, ()))}
    waiting = [it for found, _, _ in lists for it in found if it.id not in told and it.authority != "harvested"]
    if not (admitted := {it.id for it in sorted(waiting, key=standing, reverse=True)[:lines]}):
        return everywhere, folded
    folded = [_folded(*each, admitted) for each in lists]
    taken = sum(memory.id in admitted for it in folded for memory in it.memories)
    return replace(everywhere, memories=everywhere.memories[: len(everywhere.memories) - taken]), folded


def _folded(found: list[Memory], total: int, most: int, admitted: Container[str] = ()) -> Headlines:
    """The first `most`, and critical or `admitted` ones beyond that, each standing for its near copies."""
    kept: list[Memory] = []
    copies: dict[str, list[str]] = {}
    for memory in found:
        if original := next((it for it in kept if is_near_copy(it.title, memory.title)), None):
            copies.setdefault(original.id, []).append(memory.id)
        elif memory.id in admitted or len(kept) < (
            max(most, _MOST_CRITICAL) if standing(memory) == ESSENTIAL else most
        ):
            kept.append(memory)
    return Headlines(kept, total - sum(map(len, copies.values())), copies)


def _uncommitted(ws: Workspace) -> list[str]:
    if ws.checkout.is_git:
        with suppress(git.GitError):  # a damaged .git/index must not cost the agent its briefing
            return git.uncommitted_paths(ws.checkout.root)
    return []


def _stale_instructions(ws: Workspace) -> list[Problem]:
    with suppress(git.GitError):
        return stale_instructions(ws, _SECONDS_FOR_INSTRUCTIONS)
    return []


def _folders(paths: list[str]) -> list[tuple[str, int]]:
    sources = [PurePosixPath(path).parent.parts for path in paths if language_name(path)]
    tops = Counter(parts[:1] for parts in sources)
    is_split = {
        top: count > _DOMINANT_SHARE * len(sources) and top not in (("tests",), ("test",))
        for top, count in tops.items()
    }
    counts = Counter("/".join(parts[: 2 if is_split[parts[:1]] else 1]) or "." for parts in sources)
    return counts.most_common(_MOST_FOLDERS)
