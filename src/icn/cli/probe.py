"""`icn probe`: run the user's own command, and keep the calls that it makes. No tool offers it, since it runs code."""

from __future__ import annotations

import sys
import time

import click

from icn.cli.console import root_option, terminal_call
from icn.probe.keeping import keep
from icn.probe.tracing import NotStarted, Trace, trace
from icn.recall.wording import counted, printable
from icn.tools.session import EXPECTED_FAILURES, explain
from icn.worktree.listing import list_files


class _NotRun(click.ClickException):
    exit_code = 127  # as a shell has it


@click.command("probe", context_settings={"allow_interspersed_args": False})
@root_option
@click.argument("words", metavar="-- COMMAND", nargs=-1, required=True)
def command(root: str, words: tuple[str, ...]) -> None:
    """Run a Python command, usually the tests, and add the calls that it makes to callers, callees and tests.

    Its output and exit code pass through. Example: icn probe -- python -m pytest
    """
    with terminal_call(root) as call:
        call.require_present()
        checkout = call.checkout
    files = list_files(checkout.root, checkout.settings.exclude).files
    # A script with no suffix may be Python too.
    paths = [path for path in files if path.endswith((".py", ".pyw")) or "." not in path.rpartition("/")[2]]
    started_ns = time.time_ns()
    try:
        traced = trace(words, checkout.root, paths)
    except NotStarted as error:
        raise _NotRun(printable(str(error))) from error
    try:
        with terminal_call(str(checkout.root)) as call:
            report = _report(traced, keep(call.open(), traced.calls, started_ns) if traced.calls else 0)
    except EXPECTED_FAILURES as error:
        report = f"the calls could not be kept. {explain(error)}"
    click.echo(printable(f"icn probe: {report}"), err=True)
    sys.exit(traced.exit_code)


def _report(traced: Trace, kept: int) -> str:
    if not traced.processes:
        return "no Python process was traced. It must see PYTHONPATH, and run without -I, -E or -S."
    report = f"kept {counted(kept, 'call')}, from {counted(traced.processes, 'process', 'processes')}."
    if not kept:
        report += " Only the checkout's own files count: an installed copy does not, nor a file edited meanwhile."
    if traced.was_interrupted:
        report += " A profiler or a RecursionError stopped the tracer early, so later calls are missing."
    return report
