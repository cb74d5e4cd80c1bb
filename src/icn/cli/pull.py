"""`icn pull`: take in what another repository has shared."""

from __future__ import annotations

import click

from icn.cli.console import root_option, terminal_call
from icn.errors import IcnError
from icn.exchange import importing, pulling
from icn.recall.wording import printable


@click.command("pull")
@click.argument("source")
@click.option("--package", metavar="NAME", help="Show it all with the files that import this package.")
@click.option("--preview", is_flag=True, help="Say what would come in, and change nothing.")
@root_option
def command(source: str, package: str | None, preview: bool, root: str) -> None:
    """Take in the .icn/ of SOURCE, a git URL or a path. Run it again for what is new there."""
    pulled = pulling.fetch_knowledge(source)
    with terminal_call(root) as call:
        ws = call.open()
        sources = pulled.sources if package is None else pulling.for_package(ws, pulled.sources, package)
        report = importing.bring_in(ws, sources, preview=preview)
    version = f"at commit {pulled.commit}" if pulled.commit else "as it is on disk, since no commit holds its .icn/"
    lines = [*(f"Note: {note}" for note in call.notes), f"Read {pulled.name} {version}.", *report.lines()]
    if package and report.changes:
        lines.append(f"They come with the files that import {package}.")
    elif any(memory.anchor_status == "ORPHANED" for memory in report.added):
        lines.append("Some are about code that is not here. If SOURCE is a library, pull it with --package NAME.")
    click.echo(printable("\n".join(lines)))
    if report.refused:
        raise IcnError("\n".join(report.refused))
