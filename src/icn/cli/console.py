"""What every command shares: `--root`, UTF-8 output, a progress bar on a terminal, and errors without tracebacks."""

from __future__ import annotations

import io
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache

import click

from icn.errors import IcnError
from icn.recall.wording import printable
from icn.tools.session import SIGNS_OF_DAMAGE, Call, Caller, explain

root_option = click.option("--root", default="", metavar="DIR", help="The repository. Default: the current folder.")


def run(command: click.Command, name: str) -> None:
    """With PYTHONDEVMODE=1, a failure keeps its traceback."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a pipe on Windows would otherwise use the ANSI code page
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        command.main(prog_name=name, windows_expand_args=False)
    except Exception as error:
        if sys.flags.dev_mode:
            raise
        sys.exit(printable(f"Error: {explain(error)}"))


@contextmanager
def terminal_caller(*, human: bool = False) -> Iterator[Caller]:
    """The person or script at this terminal. A first index shows its progress, if there is a terminal to show it on."""
    at_terminal = sys.stdin.isatty() and sys.stdout.isatty()
    with ExitStack() as stack:
        progress = _progress_bar(stack) if sys.stderr.isatty() else None
        yield Caller("human" if human or at_terminal else "agent", progress=progress)


@contextmanager
def terminal_call(root: str) -> Iterator[Call]:
    """For a command that is no tool's twin: `with terminal_call(root) as call: ws = call.open()`."""
    with terminal_caller() as caller, Call(root, caller=caller) as call:
        try:
            yield call
        except SIGNS_OF_DAMAGE as error:
            if call.heal():
                raise IcnError("The code index was damaged, and is dropped. No memory was lost. Try again.") from error
            raise explain(error, call) from error


def _progress_bar(stack: ExitStack) -> Callable[[int, int], None]:
    @cache
    def start() -> Callable[[int, int], None]:
        from rich.console import Console
        from rich.progress import MofNCompleteColumn, Progress

        columns = (*Progress.get_default_columns(), MofNCompleteColumn())
        bar = Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
        task = stack.enter_context(bar).add_task("Indexing")
        return lambda done, total: bar.update(task, completed=done, total=total, visible=done < total)

    return lambda done, total: start()(done, total)
