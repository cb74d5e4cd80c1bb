"""Open the checkouts that one question is put to. Among several, one that fails is reported and the others answer."""

from __future__ import annotations

import sqlite3
from collections.abc import Sequence

from icn.errors import IcnError
from icn.tools.failures import explain
from icn.tools.requests import InvestigateRequest
from icn.tools.session import Call
from icn.workspace import Workspace

MOST_ROOTS = 20


def open_asked(call: Call, request: InvestigateRequest) -> list[Workspace]:
    """The call's own checkout; or those of `roots`, and its own too if it was named."""
    own = [str(call.checkout.root)] if request.repo_id else [request.root] * bool(request.root)
    workspaces = open_roots(call, [*own, *request.roots]) if request.roots else [call.open()]
    for ws in workspaces:
        note_if_indexing(call, ws)
    return workspaces


def open_roots(call: Call, roots: Sequence[str]) -> list[Workspace]:
    """The first that opens becomes the call's own."""
    if len(roots) > MOST_ROOTS:
        raise IcnError(f"roots has {len(roots)} entries, over the limit of {MOST_ROOTS}. Search them in groups.")
    opened: dict[str, Workspace] = {}
    failures = []
    for root in dict.fromkeys(roots):
        other = call.enter_context(Call(root, caller=call.caller))
        try:
            if other.checkout.id not in opened:
                opened[other.checkout.id] = other.open()
                call.notes += [f"{other.shown_root}: {note}" if len(roots) > 1 else note for note in other.notes]
        except (IcnError, sqlite3.Error, OSError) as error:
            reason = error if isinstance(error, IcnError) else explain(error, other)
            failures.append(f"{root} was not searched. {reason}")
    if not opened:
        raise IcnError(" ".join(failures[:3]))
    call.notes[:0] = failures
    workspaces = list(opened.values())
    call.checkout = workspaces[0].checkout
    return workspaces


def note_if_indexing(call: Call, ws: Workspace) -> None:
    if ws.checkout.reachable and not ws.checkout.archived and not ws.index.ready:
        call.notes.append(
            f"{ws.checkout.root} is still being indexed, so code and callers are incomplete; memories are not. "
            "Ask again shortly."
        )
