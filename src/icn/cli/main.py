"""The `icn` command: the twins of the five tools, and the commands that only a shell has."""

from __future__ import annotations

import pkgutil

import click

from icn import __version__
from icn.cli.console import run
from icn.cli.twins import twin
from icn.tools.catalogue import TOOLS

_COMMANDS = {
    "setup": "Register ICN and its hooks in agent clients.",
    "doctor": "Check the installation, and name each fix.",
    "harvest": "Draw first memories from rule files, history and comments.",
    "workspace": "Show the briefing; list and look after repositories.",
    "investigate": "Find the code for a task, with what is known about it.",
    "record": "Keep a decision, a rule or a failed attempt.",
    "memory": "List, review, verify and retire memories.",
    "agit": "Make and restore checkpoints, apart from your git.",
    "share": "Write memories to .icn/, for your team.",
    "pull": "Take in what another repository has shared.",
    "check": "Hold a change against the rules, in CI or before a commit.",
    "model": "Turn search by meaning on or off.",
    "probe": "Run Python tests, and keep the calls that they make.",
    "lsp": "Show rules in an editor, as a language server.",
    "hook": "Answer an agent client's hook.",
}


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
        return list(_COMMANDS)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(_COMMANDS.items()))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in TOOLS:
            return twin(cmd_name)
        if cmd_name == "hook":
            return _hook
        return pkgutil.resolve_name(f"icn.cli.{cmd_name}:command") if cmd_name in _COMMANDS else None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(__version__, prog_name="icn")
def icn() -> None:
    """Infinite Code Next: a memory for coding agents, anchored to the code that it is about."""


def main() -> None:
    run(icn, "icn")
