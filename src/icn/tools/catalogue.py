"""The five tools and their actions, and the one function through which every door calls them.

An action's module is imported when it is first called, so that a command pays only for its own work.
"""

from __future__ import annotations

import json
import pkgutil
import sqlite3
from collections.abc import Callable, Mapping
from typing import Any

from icn.errors import IcnError
from icn.recall.wording import printable
from icn.records import dataclass
from icn.tools import requests
from icn.tools.json_reply import MOST_CHARACTERS, bounded_json
from icn.tools.reply import DEFAULT_BUDGET, Reply
from icn.tools.session import Call, Caller, explain

_CHARACTERS_PER_ENTRY = 1000


@dataclass(frozen=True, slots=True)
class Tool:
    description: str
    request: type[requests.Request]
    actions: Mapping[str, str]  # the function behind each, as "module:name" below icn.tools
    read_only: bool = False
    # It overwrites the user's files. The others only add to ICN's own: even purge goes to a trash folder.
    destructive: bool = False


TOOLS = {
    "workspace": Tool(
        "Call first, and on changing repository. open (default) gives a briefing: rules, rejected attempts, what is "
        "unverified, where work stopped. Then investigate, work, record. The rest is upkeep: reindex (never needed "
        "after edits), archive (stop indexing), detach (drop indexes), purge (all knowledge to trash).",
        requests.WorkspaceRequest,
        {
            "open": "workspace.opening:open_workspace",
            "status": "workspace.opening:status",
            "list": "workspace.upkeep:list_repositories",
            "reindex": "workspace.opening:reindex",
            "health": "workspace.upkeep:health",
            "reconcile": "workspace.upkeep:reconcile",
            "archive": "workspace.upkeep:archive",
            "detach": "workspace.upkeep:detach",
            "forget_checkout": "workspace.upkeep:forget_checkout",
            "purge": "workspace.upkeep:purge",
        },
    ),
    "investigate": Tool(
        "Use before grep and before editing. search (default): the code for a task, with its callers, tests, rules "
        "and failed attempts; sees uncommitted edits. It matches words: use the code's own (names, error text, a "
        "trace), not a paraphrase. symbol: one symbol's callers, uses, callees, tests and memories. why: how it came "
        "to be so. history: its moves and commits. expand: more of a search, with source. change: what your edits "
        "touched or broke. verify: recheck all anchors. A memory that is NEEDS_REVIEW, DRIFTED or ORPHANED is a lead, "
        "not a fact: its code has changed.",
        requests.InvestigateRequest,
        {
            "search": "investigate.search:search",
            "why": "investigate.story:why",
            "expand": "investigate.search:expand",
            "verify": "investigate.verify:verify",
            "symbol": "investigate.symbol:symbol",
            "change": "investigate.change:change",
            "history": "investigate.story:history",
        },
        read_only=True,
    ),
    "record": Tool(
        "Keep what the code cannot say: why it is so, what must stay true and, above all, what was tried and failed. "
        "The summary and each list entry become a memory. For a claim about what some code does, give symbols or "
        "files: it follows refactors, and is flagged when that code changes. For a rule on many files or on how to "
        "work, give applies_to: it is shown there, and never flagged. If a pattern can tell a breach, add forbid or "
        "require.",
        requests.RecordRequest,
        {"record": "memory.record:record"},
    ),
    "memory": Tool(
        "Read and maintain memories. list (default), get (full text, history, links), review (unverified ones, with "
        "diffs), verify (you checked that it still holds: the only way back to ACTIVE), correct (fix its text), "
        "supersede (replace it), resolve (no longer applies), guard (name its test), reanchor, unscope.",
        requests.MemoryRequest,
        {
            "list": "memory.reading:list_memories",
            "get": "memory.reading:get",
            "verify": "memory.changing:verify",
            "guard": "memory.changing:guard",
            "correct": "memory.changing:correct",
            "supersede": "memory.changing:supersede",
            "resolve": "memory.changing:resolve",
            "reanchor": "memory.changing:reanchor",
            "unscope": "memory.changing:unscope",
            "review": "memory.review:review",
        },
    ),
    "agit": Tool(
        "Checkpoints of the working tree, apart from the user's git. commit before risky edits. restore, reset and "
        "switch save what they overwrite as undo; with a reason, they record a failed attempt. Default: status.",
        requests.AgitRequest,
        {
            "status": "agit.actions:status",
            "diff": "agit.actions:diff",
            "commit": "agit.actions:commit",
            "log": "agit.actions:log",
            "branches": "agit.actions:branches",
            "switch": "agit.actions:switch",
            "restore": "agit.actions:restore",
            "reset": "agit.actions:reset",
            "show": "agit.actions:show",
        },
        destructive=True,
    ),
}


def call(name: str, arguments: Mapping[str, Any], caller: Caller | None = None) -> str:
    """The reply, as text or as JSON. A failure that the caller can act on is an IcnError."""
    if name not in TOOLS:
        raise IcnError(f"Unknown tool {name!r}. The tools are {', '.join(TOOLS)}.")
    request = TOOLS[name].request.read(arguments)
    action: Callable[[Call, requests.Request], Reply[Mapping[str, object]]] = pkgutil.resolve_name(
        f"icn.tools.{TOOLS[name].actions[getattr(request, 'action', name)]}"
    )
    current = Call(request.root, getattr(request, "repo_id", ""), caller)
    try:
        reply = current.carry_out(lambda: action(current, request))
    except (sqlite3.Error, OSError) as error:
        raise explain(error, current) from error
    if request.format == "text":
        return "\n".join([reply.text, *map(printable, current.untold_notes())])
    data = {"root": current.shown_root, "notes": current.notes, **reply.data}
    return bounded_json(data, _room(request)) if current.caller.is_server else json.dumps(data)


def _room(request: requests.Request) -> int:
    """For JSON. Whoever asks for more, by a budget or a number of entries, gets more."""
    by_budget = MOST_CHARACTERS * getattr(request, "budget", 0) // DEFAULT_BUDGET
    return max(MOST_CHARACTERS, by_budget, _CHARACTERS_PER_ENTRY * getattr(request, "limit", 0))
