"""`icn-explore`: make and serve the explorer, and export and import knowledge."""

from __future__ import annotations

import os
import sys
import webbrowser
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Thread

import click

from icn import __version__
from icn.cli.console import root_option, run, terminal_call
from icn.errors import IcnError
from icn.exchange import exporting, for_others, graph, importing, sources
from icn.recall.wording import printable
from icn.repo.paths import refuse_link_out, rewrite
from icn.store import memories
from icn.web import page
from icn.web.serving import Server
from icn.web.site import Site
from icn.workspace import Workspace

_FILE = click.Path(dir_okay=False, path_type=Path)
_deleted_option = click.option("--include-deleted", is_flag=True, help="Put deleted symbols in the graph too.")


@click.group(invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@root_option
@click.option("--no-serve", is_flag=True, help="Only write the file.")
@click.option("-o", "--output", type=_FILE, help="Write the page here. Default with --no-serve: graph.html.")
@click.option("--port", type=click.IntRange(0, 65535), default=0, metavar="N", help="Default: any free port.")
@_deleted_option
@click.version_option(__version__, prog_name="icn-explore")
@click.pass_context
def explore(
    context: click.Context, root: str, no_serve: bool, output: Path | None, port: int, include_deleted: bool
) -> None:
    """See a repository's code and what is known about it, in one page that works offline."""
    if context.invoked_subcommand:
        return
    if output and output.suffix.lower() in exporting.ENDINGS:
        raise click.UsageError(f"The page is HTML. For {output.name}, run: icn-explore export -o {output}")
    if no_serve:
        _save_page(root, output or Path("graph.html"), include_deleted)
        return
    with Server(Site(root, include_deleted), port) as server:  # first, so that a busy port is told at once
        _save_page(root, output, include_deleted)
        click.echo(f"Serving {server.url} (Ctrl+C stops it)")
        if sys.stdout.isatty():
            Thread(target=webbrowser.open, args=(server.url,), daemon=True).start()
        with suppress(KeyboardInterrupt):
            server.serve_forever()


@explore.command("export")
@click.argument("ids", nargs=-1)
@click.option("-o", "--output", type=Path, required=True, help="Ends in .md, .icn (a bundle) or .json (the graph).")
@click.option(
    "--as",
    "form",
    type=click.Choice(list(for_others.WRITERS), case_sensitive=False),
    help="For those without ICN. amp: -o is a folder. agents: the standing rules, as a block in a file like AGENTS.md.",
)
@root_option
@_deleted_option
def export(ids: tuple[str, ...], output: Path, form: str | None, root: str, include_deleted: bool) -> None:
    """Write all the memories to a file, or those with these IDS."""
    ending = "" if form else exporting.ending_of(output)
    with _workspace(root) as ws:
        only = {memories.get(ws.store, id_).id for id_ in ids} or None
        if form:
            files = for_others.WRITERS[form](ws, output, only)
        else:
            files = {output: exporting.export(ws, ending, only, include_deleted=include_deleted)}
    for path, content in files.items():
        _save(ws, path, content, has_others_text=bool(form))


@explore.command("import")
@click.argument("path", type=click.Path(exists=True, path_type=Path))
@click.option("--preview", is_flag=True, help="Say what would come in, and change nothing.")
@click.option("--accept", multiple=True, metavar="ID", help="Let it change this memory that was written here, or all.")
@root_option
def import_(path: Path, preview: bool, accept: tuple[str, ...], root: str) -> None:
    """Take in an export, a folder of them, or another tool's store.

    Those are .ai-memory, .coord, .infinity, .serena/memories, and Claude Code's memory folder.
    """
    with _workspace(root) as ws:
        found = list(sources.read_path(ws, path))
        if not found:
            raise IcnError(f"{path} holds no export (.md, .icn, .json) and no store of another tool.")
        ids = ",".join(accept).replace(",", " ").lower().split()
        report = importing.bring_in(ws, found, preview=preview, accept=ids)
    if len(report.refused) < len(found):
        click.echo(printable("\n".join(report.lines())))
    if report.held_back:
        click.echo("To take those too, import again with --accept ID, or --accept all.")
    if report.refused:
        raise IcnError("\n".join(report.refused))


@contextmanager
def _workspace(root: str) -> Iterator[Workspace]:
    """`--root` may come before the subcommand too."""
    with terminal_call(root or click.get_current_context().find_root().params["root"]) as call:
        ws = call.open()
        for note in call.notes:
            click.echo(printable(f"Note: {note}"), err=True)
        yield ws


def _save_page(root: str, output: Path | None, include_deleted: bool) -> None:
    with _workspace(root) as ws:
        if output:
            _save(ws, output, page.render(graph.build(ws, include_deleted=include_deleted)))


def _save(ws: Workspace, path: Path, content: bytes, *, has_others_text: bool = False) -> None:
    refuse_link_out(ws.checkout.root, path)
    try:
        if has_others_text and path.is_file() and os.access(path, os.W_OK):
            rewrite(path, content)
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
    except OSError as error:
        raise IcnError(f"Cannot write {path}: {error.strerror or error}. Choose another place with -o.") from error
    click.echo(printable(f"Wrote {path} ({max(1, len(content) // 1000):,} KB)"))


def main() -> None:
    run(explore, "icn-explore")
