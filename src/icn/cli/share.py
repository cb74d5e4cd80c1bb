"""`icn share`: write knowledge to `.icn/`, for git to carry to the team."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import click

from icn.cli.console import root_option, terminal_call
from icn.errors import IcnError
from icn.exchange import personal, sharing, team
from icn.recall.wording import counted, one_line, printable
from icn.store import memories
from icn.store.events import Event
from icn.store.personal import open_store
from icn.store.shared import private_ids
from icn.tools.session import Call
from icn.workspace import Workspace

_MOST_LISTED = 30


@click.command("share")
@click.argument("ids", nargs=-1)
@click.option("--all", "everything", is_flag=True, help="Share every memory.")
@click.option("--always/--no-always", default=None, help="From now on, share what is recorded here as it is recorded.")
@click.option("--dry-run", is_flag=True, help="Say what would be shared, and write nothing.")
@click.option("--personal", "folder", metavar="FOLDER", help="Sync your personal memories through this folder instead.")
@root_option
def command(
    ids: tuple[str, ...], everything: bool, always: bool | None, dry_run: bool, folder: str | None, root: str
) -> None:
    """Share the memories with these IDS, and no others, through .icn/.

    With no IDS, share what has happened since to those already shared: corrections, verifications and successors.
    """
    if ids and everything:
        raise click.UsageError("Give ids or --all, not both.")
    if folder is not None:
        if ids or everything or always is not None or not folder.strip():
            raise click.UsageError("--personal takes a folder, and no ids, --all or --always.")
        click.echo(printable("\n".join(_sync_personal(Path(folder), dry_run))))
        return
    with terminal_call(root) as call:
        ws = call.open(wait=False)
        named = {_shareable(call, ws, id_) for argument in ids for id_ in argument.split(",") if id_}
        if ids:
            events = sharing.named(ws, named)
        elif everything:
            events = sharing.everything(ws)
        else:
            events = [] if always is False else sharing.updates(ws)
        written = []
        if not dry_run:
            written = team.write(ws, events)
            if always is not None:
                team.set_always(ws.store, always)
        lines = [*(f"Note: {note}" for note in call.notes), *_shared(ws, events, dry_run)]
        if not dry_run:
            lines += [*sharing.next_step(ws, written), *_still_private(ws, named), *_setting(ws, always)]
    click.echo(printable("\n".join(lines)))


def _shareable(call: Call, ws: Workspace, memory_id: str) -> str:
    if call.holder_of(ws, memory_id) is not ws:
        raise IcnError(f"{memory_id} is personal, so it never goes to .icn/. `icn share --personal FOLDER` syncs it.")
    return memories.get(ws.store, memory_id).id


def _sync_personal(folder: Path, dry_run: bool) -> Iterator[str]:
    with closing(open_store()) as store:
        synced = personal.sync(store, folder, dry_run=dry_run)
    yield from (f"Note: {note}" for note in synced.skipped)
    taken, written = (
        counted(len(ids), "personal memory", "personal memories") for ids in (synced.taken_in, synced.written)
    )
    yield f"{'Would take' if dry_run else 'Took'} in {taken} from {synced.folder}."
    yield f"{'Would write' if dry_run else 'Wrote'} {written} there."


def _shared(ws: Workspace, events: list[Event], dry_run: bool) -> Iterator[str]:
    shared = memories.load(ws.store, [fact.memory_id for event in events for fact in event.facts()])
    if not events:
        yield "Nothing new to share."
        return
    yield f"{'Would write' if dry_run else 'Wrote'} {counted(len(events), 'file')} to {team.FOLDER}, about:"
    listed = shared if dry_run else shared[:_MOST_LISTED]
    yield from (f"  {memory.id} {memory.kind}: {one_line(memory.title, 100)}" for memory in listed)
    if len(listed) < len(shared):
        yield f"  and {len(shared) - len(listed)} more"


def _still_private(ws: Workspace, named: set[str]) -> Iterator[str]:
    private = memories.load(ws.store, private_ids(ws.store))
    if claims := [memory.id for memory in private if memory.parent_id in named]:
        yield f"Recorded with it, and still private: {' '.join(claims)}"
    if private:
        yield f"Private memories: {len(private)}. `icn share ID` or `icn share --all` shares them."


def _setting(ws: Workspace, always: bool | None) -> Iterator[str]:
    if team.is_always(ws.store):
        yield "Sharing is on for this repository on this machine: new memories go to .icn/. --no-always ends that."
    elif always is False:
        yield "Sharing is off: new memories stay private."
