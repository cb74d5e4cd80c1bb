"""`icn setup`: register ICN in agent clients, or take that back."""

import difflib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import click

from icn.clients.adapter import Client, all_clients
from icn.clients.installer.files import SettingsFile
from icn.clients.installer.plan import Plan
from icn.errors import IcnError
from icn.redact import redact
from icn.repo.identity import find_root

CLIENTS = all_clients()
_USUAL = [name for name, client in CLIENTS.items() if client.by_default]


@click.command("setup")
@click.option(
    "--client",
    "clients",
    multiple=True,
    type=click.Choice(list(CLIENTS), case_sensitive=False),
    help=f"May be repeated. Default: {' and '.join(_USUAL)}.",
)
@click.option("--project", is_flag=True, help="Write this repository's files, to commit, instead of your own.")
@click.option(
    "--root", type=click.Path(exists=True, file_okay=False, path_type=Path), default=".", help="The repository."
)
@click.option("--dry-run", is_flag=True, help="Show the changes and write nothing.")
@click.option("--remove", is_flag=True, help="Take back what setup wrote.")
def command(clients: tuple[str, ...], project: bool, root: Path, dry_run: bool, remove: bool) -> None:
    """Register the server, install the hooks and add the instruction block."""
    failed = False
    names = dict.fromkeys(clients or [*_USUAL, *(_others_set_up(project, root) if remove else [])])
    blocks = {name: _blocks_without_receipt(CLIENTS[name], project, root) for name in names if remove}
    for name in names:
        client = CLIENTS[name]
        try:
            plan = _plan(client, project, root)
            if remove:
                plan.remove(blocks[name])
            else:
                plan.install()
            if not dry_run:
                plan.apply(removing=remove)
        except IcnError as error:
            click.echo(f"{client.title}: {error}", err=True)
            failed = True
        else:
            _report(client, plan.changes, dry_run=dry_run, remove=remove)
    if failed:
        raise click.exceptions.Exit(1)


def _plan(client: Client, project: bool, root: Path) -> Plan:
    if not project and (layout := client.user_layout(Path.home())):
        return Plan(client, layout, None)
    top = find_root(root.resolve())
    return Plan(client, client.project_layout(Path.home(), top), top)


def _blocks_without_receipt(client: Client, project: bool, root: Path) -> list[Path]:
    with suppress(IcnError):  # it is reported at that client's turn
        return _plan(client, project, root).blocks_without_receipt()
    return []


def _others_set_up(project: bool, root: Path) -> Iterator[str]:
    for name, client in CLIENTS.items():
        with suppress(IcnError):  # outside a project, those that need one have nothing to remove
            if _plan(client, project, root).has_receipt:
                yield name


def _report(client: Client, changes: list[SettingsFile], *, dry_run: bool, remove: bool) -> None:
    if not changes:
        click.echo(f"{client.title}: {'nothing of setup to remove here' if remove else 'already set up'}.")
        return
    click.echo(f"{client.title}:")
    for file in changes:
        verb = "create" if file.original is None else "delete" if file.text is None else "update"
        click.echo(f"  would {verb} {file.path}" if dry_run else f"  {verb}d {file.path}")
        if dry_run:
            before, after = ((text or "").splitlines() for text in (file.original, file.text))
            for line in list(difflib.unified_diff(before, after, n=0, lineterm=""))[2:]:
                click.echo(f"    {redact(line)}".encode(errors="replace").decode())
    if not dry_run and not remove:
        click.echo(f"  {client.next_step or f'Restart {client.title}.'}")
