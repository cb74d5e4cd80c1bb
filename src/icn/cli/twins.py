"""A command for each tool, made from the tool's own arguments, so that the two cannot drift apart."""

from __future__ import annotations

import re
from typing import Any, get_origin

import click

from icn.cli.console import terminal_caller
from icn.tools import catalogue
from icn.tools.arguments import Field, choices

_POSITIONAL = {
    "workspace": ("action",),
    "investigate": ("query",),
    "record": ("summary",),
    "memory": ("action", "memory_id"),
    "agit": ("action",),
}
_SHORT = {"message": "-m"}


def twin(name: str) -> click.Command:
    tool = catalogue.TOOLS[name]
    fields = tool.request.fields

    def call(as_json: bool, human: bool, **given: Any) -> None:
        arguments = {key.removesuffix("_given"): value for key, value in given.items() if value not in (None, ())}
        with terminal_caller(human=human) as caller:
            reply = catalogue.call(name, arguments | ({"format": "json"} if as_json else {}), caller)
        click.echo(reply)

    parameters: list[click.Parameter] = [
        *map(_argument, _POSITIONAL[name]),
        *(_option(key, field, is_also_positional=key in _POSITIONAL[name]) for key, field in fields.items()),
        click.Option(["--json", "as_json"], is_flag=True, help="The same as --format json."),
        click.Option(["--human"], is_flag=True, help="Write with a human's authority. The default at a terminal."),
    ]
    actions = f"\n\nActions: {', '.join(tool.actions)}." if "action" in fields else ""
    return click.Command(name, callback=call, params=parameters, help=tool.description + actions)


def _argument(name: str) -> click.Argument:
    callback = _note_if_an_action if name == "query" else None
    return click.Argument([f"{name}_given"], required=False, metavar=f"[{name.upper()}]", callback=callback)


def _note_if_an_action(context: click.Context, _: click.Parameter, query: str | None) -> str | None:
    """The other tools take their action first, so `icn investigate change` is more often a slip than a search."""
    if query in catalogue.TOOLS["investigate"].actions and not isinstance(context.params.get("action"), str):
        click.echo(f"Note: {query!r} is taken as the query. For the action, write --action {query}.", err=True)
    return query


def _option(name: str, field: Field, *, is_also_positional: bool) -> click.Option:
    flag = f"--{name.replace('_', '-')}"
    description = field.description
    if field.annotation is bool:
        return click.Option([f"{flag}/--no-{flag[2:]}", name], default=None, help=description)
    if allowed := choices(field.annotation):
        description = f"{description} One of: {', '.join(allowed)}.".strip()
    flags = [flag, *filter(None, [_SHORT.get(name)])]
    is_list = get_origin(field.annotation) is list
    if is_list:
        description = f"{description} Can be repeated.".strip()
        flags += [re.sub("s$", "", flag)] if flag.endswith("s") and name != "roots" else []
    return click.Option([*flags, name], multiple=is_list, help=description, hidden=is_also_positional)
