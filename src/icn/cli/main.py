"""The `icn` command: the twins of the five tools, and the commands that only a shell has."""

from __future__ import annotations

import pkgutil

import click

from icn import __version__
from icn.cli.console import run
from icn.cli.twins import twin
from icn.tools.catalogue import TOOLS

_OTHER_COMMANDS = ("doctor", "setup", "check", "harvest", "pull", "share", "model", "probe", "lsp")


@click.command("hook")
@click.option("--client", metavar="NAME", expose_value=False, help="Whose format. Default: Claude Code's and Codex's.")
@click.option("--data", metavar="DIR", expose_value=False, help="The data folder.")
@click.option("--debug", is_flag=True, expose_value=False, help="Print the failure that it would otherwise swallow.")
def _hook() -> None:
    """Answer an agent client's hook: its payload on standard input, context on standard output. Always exits 0."""
    from icn.hooks.main import main

    main()


class _Commands(click.Group):
    """Imports a command only when it is asked for."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*TOOLS, *_OTHER_COMMANDS, "hook"]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in TOOLS:
            return twin(cmd_name)
        if cmd_name in _OTHER_COMMANDS:
            command: click.Command = pkgutil.resolve_name(f"icn.cli.{cmd_name}:command")
            return command
        return _hook if cmd_name == "hook" else None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(__version__, prog_name="icn")
def icn() -> None:
    """Infinite Code Next: a memory for coding agents, anchored to the code that it is about."""


def main() -> None:
    run(icn, "icn")
