"""The arguments of the five tools. The MCP schemas and the command line's flags are both made from these.

The names are public: add, never rename. A field marked `exclude` is for the command line alone.
"""

from __future__ import annotations

from typing import Any, Literal

from pydantic import Field

from icn.knowledge.events import ContractKind
from icn.tools.arguments import Arguments

Severity = Literal["", "low", "medium", "high", "critical"]
Kind = Literal[
    "note", "invariant", "warning", "failed_attempt", "decision", "contract", "security", "performance",
    "bug_history", "bug_fix", "incident", "migration", "convention", "rationale", "test_evidence", "refactor",
    "investigation", "checkpoint", "design_doc", "project_overview", "implementation_plan", "progress_tracker",
    "test_plan", "instructions", "rules", "analysis",
]  # fmt: skip


def _about(description: str, default: object = "", **limits: Any) -> Any:
    return Field(default, description=description, **limits)


class Request(Arguments):
    root: str = _about("Any path in the checkout. Default: the working directory.")
    format: Literal["text", "json"] = "text"


class StoreRequest(Request):
    repo_id: str = _about("Instead of root, for a repository with no checkout at hand.")


class WorkspaceRequest(StoreRequest):
    action: Literal[
        "open", "status", "list", "reindex", "health", "reconcile", "archive", "detach", "forget_checkout", "purge"
    ] = "open"
    confirm: bool = _about("Required by purge.", False)
    memory_id: str = _about("purge: erase this one memory, not the repository.", exclude=True)


class InvestigateRequest(StoreRequest):
    action: Literal["search", "why", "expand", "verify", "symbol", "change", "history"] = "search"
    query: str = _about("A task, a question or a pasted bug report.")
    intent: Literal["", "locate", "understand", "modify", "debug", "audit"] = _about("Inferred when omitted.")
    symbol: str = _about("name, Class.method, path::Class.method or path:line.")
    budget: int = _about("Ceiling in tokens. Default 9000.", 9000, ge=50)
    depth: int = _about("How many calls away a rule still surfaces. Default 2.", 2, ge=0)
    find_problems: bool = _about("Default true.", True)
    cross_repos: bool = _about("Follow recorded contracts to other repositories.", False)
    roots: list[str] = _about("Search several checkouts.", [])
    investigation_id: str = _about("expand: from an earlier search.")
    focus: str = _about("expand: a symbol, path or words.")
    base: str = _about("change: the revision to compare with. Default HEAD.", "HEAD")


class ContractWith(Arguments):
    repo: str
    entity: str = ""
    kind: ContractKind = "RELATED_TO"


class RecordRequest(Request):
    summary: str = _about("What was found or decided, in one sentence.", ...)
    kind: Kind = _about("Of the summary. Default note. checkpoint is a resume point.", "note")
    reasoning: str = _about("Why, and the evidence. For a document, its Markdown body.")
    severity: Severity = _about("Default: by kind.")
    symbols: list[str] = _about("Code to anchor to: name, Class.method, path::Class.method or path:line.", [])
    files: list[str] = _about("path or path:first-last.", [])
    invariants: list[str] = _about("What must stay true.", [])
    warnings: list[str] = _about("Traps for whoever edits this.", [])
    failed_attempts: list[str] = _about("What was tried, and why it failed.", [])
    decisions: list[str] = Field([])
    contracts: list[str] = Field([])
    security: list[str] = Field([])
    performance: list[str] = Field([])
    bugs: list[str] = _about("Quote the error text.", [])
    migrations: list[str] = Field([])
    conventions: list[str] = Field([])
    rationale: list[str] = Field([])
    tests: list[str] = _about("Tests that guard this call's rules.", [])
    caused_by: list[str] = _about("Ids of the memories that led to this.", [])
    contracts_with: list[ContractWith] = _about("Ties to code in other repositories.", [])


class MemoryRequest(StoreRequest):
    action: Literal["list", "get", "verify", "guard", "correct", "supersede", "resolve", "reanchor", "review"] = "list"
    memory_id: str = _about("An id or unique prefix. verify, resolve: several, joined by commas.")
    body: str = _about("correct, supersede: the new text. guard: a test's reference or memory id.")
    reason: str = _about("What you checked, or why.")
    severity: Severity = _about("correct, supersede: a new severity.")
    symbol: str = _about("reanchor: the code to pin it to.")
    kind: str = _about("list: only this kind.")
    status: Literal["", "ACTIVE", "SUPERSEDED", "RESOLVED"] = ""
    anchor_status: Literal["", "ACTIVE", "NEEDS_REVIEW", "DRIFTED", "ORPHANED", "UNANCHORED"] = ""
    query: str = _about("list: words to match.")
    limit: int = _about("Default 50.", 50, ge=1)
    offset: int = Field(0, ge=0, lt=2**31)


class AgitRequest(Request):
    action: Literal["status", "diff", "commit", "log", "branches", "switch", "restore", "reset", "show"] = "status"
    message: str = _about("commit: what this state is.")
    paths: list[str] = _about("Only these files or folders.", [])
    target: str = _about("A checkpoint. Default: the last commit.")
    branch: str = _about("switch: where to.")
    create: bool = _about("switch: make the branch.", False)
    hard: bool = _about("reset: the files too.", False)
    reason: str = _about("Why the work is rolled back. It is kept as a failed attempt, with its diff.")
    limit: int = _about("log: default 20.", 20, ge=1, lt=2**31)
