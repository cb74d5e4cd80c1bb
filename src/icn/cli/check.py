"""`icn check`: stop a change that leaves a rule unverified, in CI or before a commit."""

from __future__ import annotations

import sys

import click

from icn.cli.console import root_option, terminal_call
from icn.recall.wording import printable
from icn.store.kinds import SEVERITIES
from icn.tools.check.gate import run_check
from icn.tools.check.reports import as_json, as_markdown, as_text
from icn.tools.check.sarif import as_sarif
from icn.tools.session import EXPECTED_FAILURES, explain

_FORMATS = {"text": as_text, "markdown": as_markdown, "sarif": as_sarif, "json": as_json}


class _NotChecked(click.ClickException):
    exit_code = 2  # so that a pipeline can tell it from a rule that failed


@click.command("check")
@click.option("--base", default="HEAD", metavar="REF", help="Compare with where HEAD left it. Default: HEAD.")
@click.option(
    "--format", "form", type=click.Choice(list(_FORMATS), case_sensitive=False), default="text", help="Default: text."
)
@click.option(
    "--fail-on",
    type=click.Choice(SEVERITIES, case_sensitive=False),
    help="Exit 1 when the change leaves a rule of this severity or above unverified or violated.",
)
@click.option(
    "--junit",
    "reports",
    multiple=True,
    metavar="FILE",
    help="A JUnit report of this tree's tests: a failed guard violates its rule, a passed one is evidence. Repeatable.",
)
@click.option("--dependencies", is_flag=True, help="Count a rule whose dependency changed as unverified.")
@root_option
@click.option("--json", "wants_json", is_flag=True, help="The same as --format json.")
def command(
    base: str, form: str, fail_on: str | None, reports: tuple[str, ...], dependencies: bool, root: str, wants_json: bool
) -> None:
    """Report the knowledge that a change touches, makes stale or adds. Exits 2 when it cannot check."""
    try:
        with terminal_call(root) as call:
            # pre-commit sets unstaged edits aside, and CI may check out any commit: no memory has changed for that.
            call.leaves_no_trace = True
            check = run_check(call, base, fail_on or "", reports=reports, dependencies=dependencies)
    except EXPECTED_FAILURES as error:
        raise _NotChecked(printable(str(explain(error)))) from error
    click.echo(_FORMATS["json" if wants_json else form](check))
    sys.exit(1 if check.failing else 0)
