"""`workspace` open, status and reindex: the state of one checkout."""

from __future__ import annotations

from icn.code.model import IndexState
from icn.meaning import progress
from icn.recall.briefing import brief
from icn.recall.wording import counted, one_line
from icn.repo import folders
from icn.repo.catalog import Catalog
from icn.store import memories, placements
from icn.tools.reply import Page, Reply
from icn.tools.requests import WorkspaceRequest
from icn.tools.session import Call
from icn.tools.workspace import shapes
from icn.tools.workspace.briefing import BRIEFING_BUDGET, briefing_json, write_briefing
from icn.workspace import Workspace

_MOST_SKIPPED = 20
_MOST_SKIPPED_IN_JSON = 200
_VECTOR_LINES = {
    "off": "",
    "building": "Vectors: building, in the background. Until then, some things are found by their words alone.",
    "ready": "Vectors: ready. Questions also match by meaning.",
}


def open_workspace(call: Call, _: WorkspaceRequest) -> Reply[shapes.Opened]:
    ws = call.open(check=True)
    briefing = brief(ws)
    if ws.checkout.relative and not briefing.live:
        call.notes.append(ws.checkout.relative)
    page = call.page(BRIEFING_BUDGET)
    data = _summarise(page, ws)
    write_briefing(page, briefing)
    return Reply({**data, "briefing": briefing_json(briefing)}, page.render())


def status(call: Call, _: WorkspaceRequest) -> Reply[shapes.Status]:
    return _status(call, call.open(check=True))


def reindex(call: Call, _: WorkspaceRequest) -> Reply[shapes.Status]:
    call.require_present()
    if call.checkout.archived:
        with Catalog() as catalog:
            catalog.set_archived(call.checkout.repo_id, False)
        call.checkout.archived = False
    return _status(call, call.open(rebuild=True))


def _status(call: Call, ws: Workspace) -> Reply[shapes.Status]:
    checkout, anchors = ws.checkout, placements.counts(ws.store)
    if checkout.relative:
        call.notes.append(checkout.relative)
    with Catalog() as catalog:
        identity = {kind: sorted(catalog.aliases(checkout.repo_id, kind)) for kind in ("project", "root", "remote")}
    page = call.page()
    data = _summarise(page, ws)
    page.line("Anchors: " + ", ".join(f"{count} {name}" for name, count in anchors.items()))
    for kind, label in (("project", "Project id"), ("root", "Root commit"), ("remote", "Remotes")):
        if identity[kind]:
            page.line(f"{label}: {', '.join(identity[kind][:10])}")
    page.line(f"Store: {folders.store_path(checkout.repo_id)}")
    skipped = dict(ws.index.skipped_files())
    page.section(
        "Skipped files:",
        [f"- {path}: {reason}" for path, reason in skipped.items()],
        noun="skipped files",
        more=f'format="json" lists up to {_MOST_SKIPPED_IN_JSON}',
        limit=_MOST_SKIPPED,
    )
    status: shapes.Status = {
        **data,
        "anchors": anchors,
        "identity": identity,
        "store": folders.store_path(checkout.repo_id),
        "skipped_files": dict([*skipped.items()][:_MOST_SKIPPED_IN_JSON]),
    }
    return Reply(status, page.render())


def _summarise(page: Page, ws: Workspace) -> shapes.Summary:
    checkout, state, live = ws.checkout, ws.index.state(), memories.count(ws.store, live=True)
    branch = f", branch {checkout.branch}" if checkout.branch else ""
    page.line(f"{checkout.name} (repo_id {checkout.repo_id}){branch}: {counted(live, 'live memory', 'live memories')}")
    is_at_rest = not checkout.reachable or checkout.archived  # no work is going on that a caller could wait for
    page.line("Index: not kept current." if is_at_rest else _index_line(state))
    vectors = progress.state(ws)
    if line := vectors.note or _VECTOR_LINES[vectors.name]:
        page.line(one_line(line, 400))
    return {
        "repo_id": checkout.repo_id,
        "name": checkout.name,
        "branch": checkout.branch,
        "checkout_state": checkout.state,
        "archived": checkout.archived,
        "memories": live,
        "index": {
            "state": "ready" if is_at_rest else state.state,
            "files": state.files,
            "symbols": state.symbols,
            "edges": state.edges,
            "skipped": sum(state.skipped.values()),
            "skipped_by_reason": state.skipped,
            "vectors": vectors.name,
        },
    }


def _index_line(state: IndexState) -> str:
    if state.state == "indexing":
        return "Index: still indexing, in the background. record and memory work meanwhile; search again shortly."
    line = f"Index: {counted(state.files, 'file')}, {counted(state.symbols, 'symbol')}, {counted(state.edges, 'edge')}"
    skipped = ", ".join(f"{count:,} {reason}" for reason, count in state.skipped.items())
    return f"{line}; skipped {skipped}" if skipped else line
