"""`icn model`: choose whether memories and code are also found by meaning."""

from __future__ import annotations

import click

from icn.errors import IcnError
from icn.meaning import enabling, model
from icn.recall.wording import printable
from icn.repo import folders


@click.group("model")
def command() -> None:
    """Find memories and code by meaning too, with a small model that runs here. It needs the extra `semantic`."""


@command.command()
@click.argument("name", metavar="[NAME|FOLDER]", default=enabling.USUAL)
def enable(name: str) -> None:
    """Download an ONNX model from Hugging Face, or use the one in a folder. Default: all-MiniLM-L6-v2, 23 MB."""
    chosen = enabling.enable(name or enabling.USUAL)
    click.echo(printable(f"Enabled {chosen.name} for every repository in {folders.data_home()}."))
    click.echo("A repository's vectors are made in the background from its next use. `icn workspace` shows how far.")


@command.command()
def status() -> None:
    """Say which model is enabled, and try it."""
    try:
        chosen = model.loaded()
    except IcnError as error:
        click.echo(printable(f"Model: broken, so matching is by words alone. {error}"))
        return
    if chosen:
        click.echo(printable(f"Model: {chosen.name} is enabled, and works.\nWeights: {chosen.weights}"))
    else:
        click.echo("Model: off, so matching is by words alone. `icn model enable` turns it on.")


@command.command()
def disable() -> None:
    """Go back to words alone, and delete the vectors."""
    enabling.disable()
    click.echo("Model: off. Its vectors are deleted.")
