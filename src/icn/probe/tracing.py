"""Run a command with the tracer in every Python process that it starts, and read what they wrote.

The command keeps its own input, output and environment, but for one more folder on PYTHONPATH.
"""

from __future__ import annotations

import os
import shutil
import signal
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from icn.errors import IcnError
from icn.probe import tracer

_SIGNALLED = 128  # plus the signal's number, as a shell reports it


class Code(NamedTuple):
    """A function, a lambda, a class's body or a file's top level, as Python names it."""

    path: str
    line: int  # its first, with decorators
    name: str


class TracedCall(NamedTuple):
    caller: Code
    callee: Code
    test: Code | None  # the function named test… that was running
    line: int
    instruction: int  # its offset in the caller's bytecode
    is_direct: bool  # no library, thread or generator stood between them


@dataclass(frozen=True, slots=True)
class Trace:
    exit_code: int
    calls: set[TracedCall]
    processes: int
    was_interrupted: bool  # some process lost the tracer before its end


class NotStarted(IcnError):
    """The command could not be run."""


def trace(
    command: Sequence[str], root: Path, paths: Sequence[str], environment: Mapping[str, str] = os.environ
) -> Trace:
    """`paths` are the files, below the root, whose calls of one another count."""
    with TemporaryDirectory(prefix="icn-probe-", ignore_cleanup_errors=True) as name:
        folder = Path(name).resolve()
        shutil.copyfile(tracer.__file__, folder / "sitecustomize.py")
        (folder / tracer.FILES).write_bytes(os.fsencode("\0".join(str(root / path) for path in paths)))
        search_path = os.pathsep.join(filter(None, [str(folder), environment.get("PYTHONPATH")]))
        exit_code = _run(command, {**environment, "PYTHONPATH": search_path})
        written = list(folder.glob(f"{tracer.CALLS}*"))
        calls = {call for file in written for call in _read(file, paths)}
        return Trace(exit_code, calls, len(written), (folder / tracer.INTERRUPTED).exists())


def _run(command: Sequence[str], environment: Mapping[str, str]) -> int:
    try:
        process = subprocess.Popen(command, env=environment, close_fds=False)
    except OSError as error:
        raise NotStarted(
            f"Cannot run {command[0]!r}: {error.strerror}. Try `icn probe -- python -m pytest`."
        ) from error
    before = {
        # A terminal gives Ctrl-C to the command too. What it has done so far is still worth keeping.
        signal.SIGINT: signal.signal(signal.SIGINT, signal.SIG_IGN),
        signal.SIGTERM: signal.signal(signal.SIGTERM, lambda *_: process.terminate()),
    }
    try:
        code = process.wait()
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
    return code if code >= 0 else _SIGNALLED - code


def _read(file: Path, paths: Sequence[str]) -> Iterator[TracedCall]:
    def code(number: str, line: str, name: str) -> Code:
        return Code(paths[int(number) - 1], int(line), name)

    for line in file.read_text("utf-8", "replace").split("\n")[:-1]:
        fields = line.split("\t")
        if len(fields) == 12:  # a program may give its code any name, and a full disk cuts a line short
            test = code(*fields[6:9]) if fields[8] else None
            yield TracedCall(
                code(*fields[:3]), code(*fields[3:6]), test, int(fields[9]), int(fields[10]), fields[11] == "1"
            )
