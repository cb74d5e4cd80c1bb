"""`icn lsp`: the language server. Its extra is imported only when it starts."""

from __future__ import annotations

from importlib.util import find_spec

import click

from icn.errors import IcnError


@click.command("lsp")
@click.option("--stdio", is_flag=True, expose_value=False, help="The only transport. Some editors pass it unasked.")
def command() -> None:
    """Serve an editor on stdio: rules as diagnostics, memories on hover, verify and resolve as code actions."""
    if not find_spec("pygls"):
        raise IcnError('`icn lsp` needs the extra "lsp". In a clone of ICN, run: pip install ".[lsp]"')
    from icn.lsp.server import serve

    serve()
