"""What an agent should know before it starts: headlines only, and a map when nothing is known yet.

It prevents a cold start in which a rejected fix is proposed again.
"""

from __future__ import annotations

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from pathlib import PurePosixPath

from icn import git
from icn.agit.checkpoints import last_checkpoint
from icn.anchors.statuses import BEST_TO_WORST
from icn.languages import language_name
from icn.store import memories, placements
from icn.store.activity import ResumePoint, last_resume_point
from icn.store.kinds import DOCUMENT_KINDS, RULE_KINDS
from icn.store.listing import Filter, select
from icn.store.memories import Memory
from icn.workspace import Workspace

_UNVERIFIED = BEST_TO_WORST[1:]
_MOST_HARVESTED = 2  # in a list: they matter at their code, and nobody chose them to govern the repository
_MOST_PLACES = 5
_MOST_FOLDERS = 10
_DOMINANT_SHARE = 0.2  # a folder with more of the source than this is shown by its parts


@dataclass(frozen=True, slots=True)
class Headlines:
    memories: list[Memory]
    total: int


@dataclass(frozen=True, slots=True)
class Briefing:
    live: int
    rules: Headlines
    rejected: Headlines
    decisions: Headlines
    unverified: Headlines
    documents: Headlines
    concentrated: list[tuple[str, int]]  # memories, by file
    note: Memory | None  # the last checkpoint note
    checkpoint: str  # the last agit checkpoint's id and message
    resume_point: ResumePoint | None
    uncommitted: list[str]
    folders: list[tuple[str, int]]  # source files, by folder; only while nothing is known


def brief(ws: Workspace) -> Briefing:
    def headlines(most: int, kinds: tuple[str, ...] = (), statuses: tuple[str, ...] = ()) -> Headlines:
        found, total = select(ws.store, Filter(kinds, "ACTIVE", statuses), most, by_weight=True)
        surplus = [memory for memory in found if memory.authority == "harvested"][0 if statuses else _MOST_HARVESTED :]
        return Headlines([memory for memory in found if memory not in surplus], total)

    checkout, live = ws.checkout, memories.count(ws.store, live=True)
    notes, _ = select(ws.store, Filter(["checkpoint"], "ACTIVE"), 1)
    checkpoint = last_checkpoint(checkout.root, checkout.is_git) if checkout.reachable else None
    return Briefing(
        live=live,
        rules=headlines(8, RULE_KINDS),
        rejected=headlines(5, ("failed_attempt",)),
        decisions=headlines(3, ("decision", "convention")),
        unverified=headlines(4, statuses=_UNVERIFIED),
        documents=headlines(3, DOCUMENT_KINDS),
        concentrated=placements.busiest_files(ws.store, _MOST_PLACES),
        note=next(iter(notes), None),
        checkpoint=f"{checkpoint.short_id} {checkpoint.message}" if checkpoint else "",
        resume_point=last_resume_point(ws.store),
        uncommitted=_uncommitted(ws),
        folders=_folders(ws.index.files()) if not live and checkout.reachable else [],
    )


def _uncommitted(ws: Workspace) -> list[str]:
    if ws.checkout.is_git:
        with suppress(git.GitError):  # a damaged .git/index must not cost the agent its briefing
            return git.uncommitted_paths(ws.checkout.root)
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
