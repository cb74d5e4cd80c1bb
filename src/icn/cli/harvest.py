"""`icn harvest`: give a repository knowledge on its first day."""

from __future__ import annotations

import json

import click

from icn.cli.console import root_option, terminal_call
from icn.exchange.harvest.finding import Finding
from icn.exchange.harvest.gathering import choose, gather, take_in
from icn.recall.wording import UNVERIFIED, counted, one_line, printable, scope_label
from icn.store import memories
from icn.tools import shapes
from icn.tools.views import memory_json

_HEADINGS = {
    "rule": "Rules from rule files",
    "revert": "Reverted commits, as failed attempts",
    "fix": "Fixes that explain themselves",
    "comment": "Cautionary comments",
    "decision": "Decision records",
}
_MOST_SHOWN = 10  # of each source, once they are stored and can be listed


@click.command("harvest")
@click.argument("ids", nargs=-1)
@click.option("--preview", is_flag=True, help="List what would be taken in, and store nothing.")
@root_option
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def command(ids: tuple[str, ...], preview: bool, root: str, as_json: bool) -> None:
    """Draw memories from rule files, reverted commits, fixes, cautionary comments and decision records.

    With IDS from --preview, take in only those.
    """
    with terminal_call(root) as call:
        call.require_present()
        ws = call.open()
        harvest = gather(ws)
        if ids:
            harvest = choose(ws, harvest, [id_ for argument in ids for id_ in argument.strip(",").split(",")])
        if not preview:
            take_in(ws, harvest.new)
        stored = memories.load(ws.store, [finding.memory_id for finding in harvest.new])
    notes = [*call.notes, *harvest.notes]
    if as_json:
        data: shapes.Harvest = {
            "root": call.shown_root,
            "notes": notes,
            "preview": preview,
            "commits": harvest.commits,
            "known": harvest.known,
            "memories": [*map(_preview_json, harvest.new)] if preview else [*map(memory_json, stored)],
        }
        click.echo(json.dumps(data))
        return
    lines = [f"root: {call.shown_root}", *(f"Note: {note}" for note in notes)]
    lines += _listing(harvest.new, None if preview else _MOST_SHOWN)
    lines.append(
        f"Read {counted(harvest.commits, 'commit')}. {'Would take' if preview else 'Took'} in "
        f"{counted(len(harvest.new), 'memory', 'memories')}; {harvest.known:,} had been taken in before."
    )
    if stale := sum(memory.is_stale for memory in stored):
        lines.append(f"{UNVERIFIED}: {stale:,}. Such a one is a lead, and needs no review.")
    if preview and harvest.new:
        lines.append("`icn harvest ID…` takes only some.")
    click.echo(printable("\n".join(lines)))


def _listing(findings: list[Finding], limit: int | None) -> list[str]:
    lines = []
    for source, heading in _HEADINGS.items():
        if found := [finding for finding in findings if finding.source == source]:
            lines += [f"{heading} ({len(found):,}):", *map(_line, found[:limit])]
            if limit and len(found) > limit:
                lines.append(f"  {len(found) - limit:,} more: `icn memory list --kind {found[0].kind}`")
    return lines


def _line(finding: Finding) -> str:
    places = ", ".join(str(snapshot.place) for snapshot in finding.snapshots)
    scope = scope_label(finding.applies_to) if finding.applies_to else "found by search alone"
    where = f"@ {places}" if places else scope
    return f"  [{finding.memory_id}] {finding.headline}\n      {one_line(where)}; {one_line(finding.origin)}"


def _preview_json(finding: Finding) -> shapes.Previewed:
    return {
        "id": finding.memory_id,
        "kind": finding.kind,
        "title": finding.headline,
        "origin": finding.origin,
        "applies_to": list(finding.applies_to),
        "anchors": [{"path": it.path, "symbol": it.symbol or None} for it in finding.snapshots],
    }
