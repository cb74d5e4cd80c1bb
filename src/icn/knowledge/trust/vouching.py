"""Take the forms that `record` and `verify` vouch for, and show how code has changed since.

A form lists the lookalikes that its commit does not have, so that any clone can later tell a move from a twin.
"""

from __future__ import annotations

import difflib
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from icn.anchors.cascade import judge
from icn.anchors.changes import Change
from icn.anchors.model import Form
from icn.anchors.pieces import Piece
from icn.anchors.relocation import Search
from icn.anchors.spans import Span, holds
from icn.anchors.verdicts import Verdict
from icn.code import graph
from icn.code.model import Target
from icn.errors import IcnError
from icn.knowledge.trust.anchors import Anchor
from icn.knowledge.trust.judging import Pass
from icn.knowledge.trust.marks import read_mark
from icn.knowledge.trust.refresh import files_of
from icn.knowledge.trust.worktree import Files
from icn.knowledge.workspace import Workspace
from icn.limits import MB, SOURCE_FILE_BYTES

_MOST_NAMESAKES = 8
_HUNK = re.compile(r"@@ -(\d+)(\S*) \+(\d+)(\S*) @@")


def capture(ws: Workspace, target: Target) -> Form:
    files = _files_for_vouching(ws)
    file = files.file(target.path)
    if file is None:
        raise IcnError(
            f"{target.path} cannot carry an anchor: it cannot be read, or is over {SOURCE_FILE_BYTES // MB} MB. "
            "Leave it out, or name the code that uses it."
        )
    if target.scope == "span":
        span = Span(file, target.line, target.end_line)
        if not span.text.strip():
            raise IcnError(f"Lines {target.line}-{target.end_line} of {target.path} are blank.")
        return _form_of(ws, span)
    pieces = file.by_name.get(target.symbol.name if target.symbol else "")
    if not pieces:
        raise IcnError(f"{target.path} changed while it was being read. Try again.")
    return _form_of(ws, min(pieces, key=lambda piece: abs(piece.lines[0] - target.line)))


def present_forms(ws: Workspace, memory_id: str) -> dict[str, Form]:
    """The code that each of the memory's anchors is on now."""
    files, forms = _files_for_vouching(ws), {}
    anchor_ids = [row[0] for row in ws.db.execute("SELECT id FROM anchors WHERE memory_id = ?", (memory_id,))]
    for anchor, verdict in _judge_now(ws, anchor_ids, files):
        pin = f'memory(action="reanchor", memory_id="{memory_id}", symbol=…)'
        if verdict.provisional:
            raise IcnError(
                f"{memory_id} cannot be verified: {verdict.reason}. Fix that first; or if the code is valid and "
                f"the grammar lags, pin it with {pin} and verify again. Nothing changed."
            )
        if verdict.piece is None:
            raise IcnError(
                f"{memory_id} is ORPHANED, so there is no code to verify it against: {verdict.reason}. Pin it with "
                f'{pin}, or retire it with action="resolve". Nothing changed.'
            )
        forms[anchor.id] = _form_of(ws, verdict.piece)
    return forms


def diff_since_vouched(ws: Workspace, anchor_id: str) -> str:
    """Unified, without file headers. Empty if the code is gone or the same, or no source was kept."""
    for anchor, verdict in _judge_now(ws, [anchor_id], _files_for_vouching(ws)):
        with_source = [form for form in verdict.matched or anchor.forms if form.source]
        if with_source and verdict.piece:
            return "\n".join(_diff(with_source[0], verdict.piece))
    return ""


def _diff(form: Form, piece: Piece) -> Iterator[str]:
    """Its hunks are numbered by the lines of the files, not of the two texts."""
    old_shift, new_shift = form.line - 1, piece.lines[0] - 1
    lines = difflib.unified_diff(form.source.split("\n"), piece.text.split("\n"), n=2, lineterm="")
    for line in islice(lines, 2, None):
        hunk = _HUNK.fullmatch(line)
        yield f"@@ -{int(hunk[1]) + old_shift}{hunk[2]} +{int(hunk[3]) + new_shift}{hunk[4]} @@" if hunk else line


def _judge_now(ws: Workspace, anchor_ids: list[str], files: Files) -> list[tuple[Anchor, Verdict]]:
    if not ws.checkout.reachable:
        return []
    anchors = Pass(ws.db, ws.checkout.id, ws.checkout.branch, read_mark(ws.db, ws.checkout.id), files).load(anchor_ids)
    return [(anchor, judge(anchor.forms, anchor.floor.seen, files)) for anchor in anchors]


def _files_for_vouching(ws: Workspace) -> Files:
    """One view for the whole call, which may vouch for hundreds of symbols."""
    if ws.vouching_files is None:
        ws.vouching_files = files_of(ws)
    return ws.vouching_files


def _form_of(ws: Workspace, piece: Piece) -> Form:
    files = _files_for_vouching(ws)
    form = replace(piece.form(), commit=files.history.head)
    changes = list(files.uncommitted(form.path).files.values())
    if form.scope == "span":
        others = (change.after for change in changes if change.after and change.path != form.path)
        return replace(form, twins=tuple(file.path for file in others if holds(form, file)))
    name = form.place.short_name
    changes += [Change(path, None, files.file(path), only=name) for path in _files_with_namesakes(ws, form)]
    return replace(form, twins=Search(form, [form], files).twins(changes))


def _files_with_namesakes(ws: Workspace, form: Form) -> list[str]:
    """A clone that lacks the commit goes by name, so it must be told of the committed twins that share the name."""
    found = graph.find(ws.index, form.place.short_name) if form.symbol else []
    own = {symbol.signature for symbol in found if (symbol.path, symbol.name) == (form.path, form.symbol)}
    others = [symbol for symbol in found if symbol.path != form.path and symbol.signature in own]
    others.sort(key=lambda symbol: abs((symbol.end_line - symbol.line) - (form.end_line - form.line)))
    return [form.path, *(symbol.path for symbol in others[:_MOST_NAMESAKES])]
