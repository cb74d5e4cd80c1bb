"""Take the snapshots that `record` and `verify` vouch for, and show how code has changed since.

A snapshot lists the lookalikes that its commit does not have, so that any clone can later tell a move from a twin.
"""

from __future__ import annotations

from dataclasses import replace
from weakref import WeakKeyDictionary

from icn.anchors.cascade import judge
from icn.anchors.changes import FileChange
from icn.anchors.kinds import kind_of
from icn.anchors.matching import fits_context, has_context
from icn.anchors.model import CodeSnapshot
from icn.anchors.regions import Region
from icn.anchors.verdicts import Verdict
from icn.code.index import graph
from icn.code.model import Symbol, Target
from icn.errors import IcnError
from icn.languages.record import FIELD
from icn.limits import MB, SOURCE_FILE_BYTES
from icn.store import vouchings
from icn.trust import hidden
from icn.trust.confirming import code_key, confirm
from icn.trust.judging import Anchor, Judging
from icn.trust.refresh import files_of
from icn.trust.worktree_view import WorktreeView
from icn.workspace import Workspace
from icn.worktree import line_diffs

_MOST_NAMESAKES = 8
_CONTEXT_LINES = 2
_FILES_READ: WeakKeyDictionary[Workspace, WorktreeView] = WeakKeyDictionary()  # each lasts as long as its call


def capture(ws: Workspace, target: Target) -> CodeSnapshot:
    return snapshot_of(ws, region_of(ws, target))


def region_of(ws: Workspace, target: Target) -> Region:
    file = files_for_vouching(ws).file(target.path)
    if file is None:
        raise IcnError(
            f"{target.path} cannot carry an anchor: it cannot be read, or is over {SOURCE_FILE_BYTES // MB} MB. "
            "Leave it out, or name the code that uses it."
        )
    return kind_of(target.scope).capture(file, target)


def is_same_code(vouched: CodeSnapshot, region: Region) -> bool:
    """Wherever it stands. A key's content is its value alone, so the name must agree too."""
    now = region.snapshot()
    return (
        (vouched.content, vouched.symbol.rpartition(".")[2]) == (now.content, now.symbol.rpartition(".")[2])
        and (vouched.details == now.details or not has_context(vouched, region))
        and fits_context(vouched, region)
        and hidden.is_unchanged(vouched, region) is not False
    )


def present_snapshots(ws: Workspace, memory_id: str) -> dict[str, CodeSnapshot]:
    """The code that each of the memory's anchors is on now."""
    snapshots = {}
    for anchor, verdict in _judge_now(ws, vouchings.anchor_ids(ws.store, memory_id)):
        pin = f'memory(action="reanchor", memory_id="{memory_id}", symbol=…)'
        if verdict.provisional:
            raise IcnError(
                f"{memory_id} cannot be verified: {verdict.reason}. Fix that first; or if the code is valid and "
                f"the grammar lags, pin it with {pin} and verify again. Nothing changed."
            )
        if verdict.region is None:
            raise IcnError(
                f"{memory_id} is ORPHANED, so there is no code to verify it against: {verdict.reason}. Pin it with "
                f'{pin}, or retire it with action="resolve". Nothing changed.'
            )
        snapshots[anchor.id] = snapshot_of(ws, verdict.region)
    return snapshots


def other_code(ws: Workspace, memory_id: str) -> tuple[str, ...]:
    """The keys of what was vouched for and is not the code here now, so that a text written now is not about it."""
    files, keys = files_for_vouching(ws), set[str]()
    for anchor, verdict in _judge_now(ws, vouchings.anchor_ids(ws.store, memory_id)):
        if not verdict.provisional:
            present = confirm(verdict, anchor.vouched_at, {}, files).matched
            keys |= set(map(code_key, anchor.snapshots)) - set(map(code_key, present))
    return tuple(sorted(keys))


def diff_since_vouched(ws: Workspace, anchor_id: str) -> str:
    """Unified, without file headers. Empty if the code is gone or the same, or no source was kept."""
    for anchor, verdict in _judge_now(ws, [anchor_id]):
        with_source = [snapshot for snapshot in verdict.matched or anchor.snapshots if snapshot.source]
        if with_source and verdict.region:
            old, new = with_source[0], verdict.region
            hunks = line_diffs.compare(old.source, new.text, context=_CONTEXT_LINES)
            return "\n".join(hunk.render(old.line, new.lines[0]) for hunk in hunks)
    return ""


def _judge_now(ws: Workspace, anchor_ids: list[str]) -> list[tuple[Anchor, Verdict]]:
    if not ws.checkout.reachable:
        return []
    files = files_for_vouching(ws)
    anchors = Judging(ws.store, ws.checkout.branch, files).load(anchor_ids)
    return [(anchor, judge(anchor.snapshots, anchor.floor.seen, files)) for anchor in anchors]


def files_for_vouching(ws: Workspace) -> WorktreeView:
    """One view for the whole call, which may vouch for hundreds of symbols."""
    if ws not in _FILES_READ:
        _FILES_READ[ws] = files_of(ws)
    return _FILES_READ[ws]


def snapshot_of(ws: Workspace, region: Region) -> CodeSnapshot:
    files = files_for_vouching(ws)
    snapshot = replace(region.snapshot(), commit=files.history.head, hidden=hidden.seal(region))
    changes = list(files.uncommitted(snapshot.path).files.values())
    kind, name = kind_of(snapshot.scope), snapshot.place.short_name
    if kind.is_named:
        changes += [FileChange(path, None, files.file(path), only=name) for path in _files_sharing_name(ws, snapshot)]
    return replace(snapshot, twins=kind.twins(snapshot, changes, files))


def _files_sharing_name(ws: Workspace, snapshot: CodeSnapshot) -> list[str]:
    """A clone that lacks the commit goes by name, so it must be told of the committed twins that share the name."""
    found = _symbols_sharing_name(ws, snapshot) if kind_of(snapshot.scope).is_symbol else []
    own = {symbol.signature for symbol in found if (symbol.path, symbol.name) == (snapshot.path, snapshot.symbol)}
    others = [symbol for symbol in found if symbol.path != snapshot.path and symbol.signature in own]
    others.sort(key=lambda symbol: abs((symbol.end_line - symbol.line) - (snapshot.end_line - snapshot.line)))
    return [snapshot.path, *(symbol.path for symbol in others[:_MOST_NAMESAKES])]


def _symbols_sharing_name(ws: Workspace, snapshot: CodeSnapshot) -> list[Symbol]:
    """`record` does not wait for the index, and a twin that is left out now is left out for good."""
    name = snapshot.place.short_name
    if ws.index.ready:
        return graph.find(ws.index, name, fields=snapshot.kind == FIELD)
    parsed = filter(None, (file.parsed for file in files_for_vouching(ws).holding_name(snapshot)))
    return [it.symbol for file in parsed for it in file.definitions if graph.is_named(it.symbol, name)]
