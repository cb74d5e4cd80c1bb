"""Write down the calls between a project's functions, from inside the user's own interpreter.

`tracing.py` copies this file to a folder as `sitecustomize.py`, and puts that on PYTHONPATH. So it imports nothing of
ICN and must run on Python 3.8. A call is written when it is first seen, so a fork, a kill or `os._exit` loses none.
"""

from __future__ import annotations

import atexit
import os
import sys
import threading

# Bound now, since the traced program may mock them.
from os import close, write
from os import open as open_file
from os.path import realpath

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType, FrameType

FILES, CALLS, INTERRUPTED = "files", "calls-", "interrupted"  # in that folder
MOST_TESTS = 20  # kept for one call, or a large suite would give millions of lines
_FUNCTION, _GENERATOR, _COROUTINE = 0x2, 0x20 | 0x200, 0x80  # flags of a code object


class _Numbers(dict):  # type: ignore[type-arg]
    """The number of each of the project's files, from 1, by the name that its code has. Any other file has 0."""

    def __init__(self, paths: list[str]) -> None:
        self._real = {path: number for number, path in enumerate(paths, 1)}

    def __missing__(self, name: str) -> int:
        self[name] = number = self._real.get(realpath(name), 0)
        return number


def _trace(folder: str) -> None:
    with open(os.path.join(folder, FILES), "rb") as file:
        numbers = _Numbers(os.fsdecode(file.read()).split("\0"))
    # Hashing a code object is slow, so ids stand for them. The objects are kept, lest an id be used again.
    seen: dict[tuple[int, int, int], tuple[set[int], CodeType, CodeType]] = {}
    test: FrameType | None = None
    calls, getpid, appending = os.path.join(folder, CALLS), os.getpid, os.O_WRONLY | os.O_CREAT | os.O_APPEND

    def append(path: str, line: str) -> None:
        try:
            descriptor = open_file(path, appending, 0o600)
            try:
                write(descriptor, line.encode("utf-8", "replace"))
            finally:
                close(descriptor)
        except OSError:  # the probe is over, or the disk is full: the program must not notice
            pass

    def spelled(code: CodeType) -> str:
        return f"{numbers[code.co_filename]}\t{code.co_firstlineno}\t{code.co_name}"

    def on_event(frame: FrameType, event: str, _: object) -> None:
        nonlocal test
        if event != "call":
            if frame is test and event == "return":
                test = None
            return
        code = frame.f_code
        if not numbers[code.co_filename] or not code.co_flags & _FUNCTION or code.co_name == "__del__":
            return
        if test is None and code.co_name.startswith("test"):
            test = frame
        if code.co_flags & (_GENERATOR | _COROUTINE) and frame.f_lineno != code.co_firstlineno:
            return  # resumed, not called
        running, caller = test, frame.f_back
        while caller and not numbers[caller.f_code.co_filename]:
            caller = caller.f_back
        is_direct = caller is not None and caller is frame.f_back and not code.co_flags & _GENERATOR
        if caller is None or (code.co_flags & _COROUTINE and not is_direct):  # a new thread, or a task of a loop
            caller = running
        if caller is None or caller is frame:
            return
        key = id(caller.f_code), caller.f_lasti, id(code)
        tests = (seen.get(key) or seen.setdefault(key, (set(), caller.f_code, code)))[0]
        under = running.f_code if running and running is not frame else None
        if id(under) not in tests and len(tests) < MOST_TESTS:
            tests.add(id(under))
            site = f"{caller.f_lineno or 0}\t{caller.f_lasti}\t{is_direct:d}"
            ends = [spelled(caller.f_code), spelled(code), spelled(under) if under else "0\t0\t"]
            append(f"{calls}{getpid()}", "\t".join([*ends, site]) + "\n")

    def finish() -> None:
        if sys.getprofile() is not on_event:
            append(os.path.join(folder, INTERRUPTED), "\n")
        sys.setprofile(None)

    append(f"{calls}{getpid()}", "")
    atexit.register(finish)
    threading.setprofile(on_event)
    sys.setprofile(on_event)


def _start() -> None:
    """Step aside for the sitecustomize that this one hides, if there is any."""
    folder, own = os.path.dirname(__file__), sys.modules.pop(__name__)
    sys.path[:] = [entry for entry in sys.path if entry != folder]
    try:
        __import__(__name__)
    except ImportError as error:
        if error.name != __name__:
            raise
    finally:
        sys.modules.setdefault(__name__, own)
        _trace(folder)


if __name__ == "sitecustomize":
    _start()
