"""The arguments of the five tools. The MCP schemas and the command line's flags are both made from these.

The names are public: add, never rename. A field marked `exclude` is for the command line alone.
"""

from typing import Any, Literal

from icn.store.links import ContractKind
from icn.tools.arguments import REQUIRED, Arguments, Field

Severity = Literal["", "low", "medium", "high", "critical"]
Kind = Literal[
    "note", "invariant", "warning", "failed_attempt", "decision", "contract", "security", "performance",
    "bug_history", "bug_fix", "incident", "migration", "convention", "rationale", "test_evidence", "refactor",
    "investigation", "checkpoint", "design_doc", "project_overview", "implementation_plan", "progress_tracker",
    "test_plan", "instructions", "rules", "analysis",
]  # fmt: skip


def _about(description: str, default: object = "", **limits: Any) -> Any:
    return Field(default, description, **limits)


class Request(Arguments):
    root: str = _about("In the checkout. Default: cwd.")
    format: Literal["text", "json"] = "text"


class StoreRequest(Request):
    repo_id: str = _about("If root is gone.")


class WorkspaceRequest(StoreRequest):
    action: Literal[
        "open", "status", "list", "reindex", "health", "reconcile", "archive", "detach", "forget_checkout", "purge"
    ] = "open"
    confirm: bool = _about("Required by purge.", False)
    memory_id: str = _about("purge: erase this one memory, not the repository.", exclude=True)


class InvestigateRequest(StoreRequest):
    action: Literal["search", "why", "expand", "verify", "symbol", "change", "history"] = "search"
    query: str = _about("A task, a question or a bug report.")
    intent: Literal["", "locate", "understand", "modify", "debug", "audit"] = ""
    symbol: str = _about("name, Class.member, path::Class.member, path::key or path:line.")
    budget: int = _about("Ceiling in tokens. Default 9000.", 9000, ge=50)
    depth: int = _about("Show rules this many calls away.", 2, ge=0)
    find_problems: bool = _about("Default true.", True)
    cross_repos: bool = _about("Follow recorded contracts.", False)
    roots: list[str] = _about("Search several checkouts.", [])
    investigation_id: str = _about("expand: from an earlier search.")
    focus: str = _about("expand: a symbol, path or words.")
    base: str = _about("change: a revision. Default HEAD.", "HEAD")

    def __init__(self, arguments: Any) -> None:
        super().__init__(arguments)
        if self.roots and self.action not in ("search", "symbol", "expand"):
            raise ValueError(f"{self.action} looks at one checkout. Give it as root, and leave out roots.")


class ContractWith(Arguments):
    repo: str
    entity: str = ""
    kind: ContractKind = "RELATED_TO"

    def __init__(self, given: Any, prefix: str = "") -> None:
        super().__init__({"repo": given} if isinstance(given, str) else given, prefix)


class RecordRequest(Request):
    summary: str = _about("The claim, in one sentence.", REQUIRED)
    kind: Kind = _about("Default note. checkpoint: a resume point.", "note")
    reasoning: str = _about("Why, and the evidence; or a document's body.")
    severity: Severity = ""
    symbols: list[str] = _about(
        "The finest that fits: name, path::Class.method, Class.field, MAP.key, path:line, pyproject.toml::tool.key, "
        "README.md::Heading. An entry that names some is anchored to those alone.",
        [],
    )
    files: list[str] = _about("path or path:first-last.", [])
    applies_to: list[str] = _about(
        "Scopes: a .gitignore pattern (render/, **/*.go, !vendor/), command:go mod tidy, package:requests (files "
        "importing it), repo (every briefing) or user (personal: all repositories, never shared).",
        [],
    )
    forbid: str = _about(
        "An ast-grep pattern, such as float($$$). A new match in applies_to, symbols or files (with none: anywhere) "
        "violates the summary."
    )
    require: str = _about("An ast-grep pattern that each symbol, and each file in applies_to, must contain.")
    invariants: list[str] = _about("What must stay true.", [])
    warnings: list[str] = _about("Traps for whoever edits this.", [])
    failed_attempts: list[str] = _about("What was tried, and why it failed.", [])
    decisions: list[str] = _about("", [])
    contracts: list[str] = _about("", [])
    security: list[str] = _about("", [])
    performance: list[str] = _about("", [])
    bugs: list[str] = _about("Quote the error text.", [])
    migrations: list[str] = _about("", [])
    conventions: list[str] = _about("", [])
    rationale: list[str] = _about("", [])
    tests: list[str] = _about("Tests that guard this call's rules.", [])
    caused_by: list[str] = _about("Memory ids.", [])
    contracts_with: list[ContractWith] = _about("Code in other repositories.", [])


class MemoryRequest(StoreRequest):
    action: Literal[
        "list", "get", "verify", "guard", "correct", "supersede", "resolve", "reanchor", "unscope", "review"
    ] = "list"
    memory_id: str = _about("verify, resolve: several, joined by commas.")
    body: str = _about("correct, supersede: the new text. guard: the test.")
    reason: str = _about("What you checked, or why.")
    severity: Severity = ""
    symbol: str = _about("reanchor: the code to pin it to.")
    applies_to: list[str] = _about("reanchor: scopes to replace its anchors and scopes. unscope: those to drop.", [])
    kind: str = ""
    status: Literal["", "ACTIVE", "SUPERSEDED", "RESOLVED"] = ""
    anchor_status: Literal["", "ACTIVE", "NEEDS_REVIEW", "DRIFTED", "ORPHANED", "UNANCHORED"] = ""
    query: str = _about("list: words to match.")
    limit: int = _about("", 50, ge=1)
    offset: int = _about("", 0, ge=0, lt=2**31)


class AgitRequest(Request):
    action: Literal["status", "diff", "commit", "log", "branches", "switch", "restore", "reset", "show"] = "status"
    message: str = ""
    paths: list[str] = _about("", [])
    target: str = _about("A checkpoint. Default: the last commit.")
    branch: str = _about("For switch.")
    create: bool = _about("switch: make the branch.", False)
    hard: bool = _about("reset: the files too.", False)
    reason: str = _about("Why the work is rolled back.")
    limit: int = _about("", 20, ge=1, lt=2**31)
