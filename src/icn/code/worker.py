"""A child process that makes calls for this one, and is ended when a call takes too much time or memory.

A grammar is C: it can crash, and while it loops no Python code runs in its process, so only another process can stop
it. Not `multiprocessing`: its workers import the main module again, put the repository's folder on their import path,
and outlive a parent that is killed. The edit hook imports this, so what only some calls need is imported late.
"""

from __future__ import annotations

import _thread
import gc
import os
import pickle
import select
import signal
import sys
from contextlib import suppress

from icn import limits
from icn.deadlines import other_threads_work
from icn.languages import ChosenSuffixes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import IO, Any, NoReturn

is_inside = False  # whether this process is a worker

_AT_ONCE_MS = 20
_FIRST_LOOK_S = 0.25  # an ordinary file is done by then, and has cost no look
_LOOK_EVERY_S = 0.025
_WALL_PER_CPU_S = 5  # where a worker's own alarm cannot count CPU time


class WorkerDied(Exception):
    """It ended in the middle of a call: it crashed, was killed, or went past its allowance."""


class Worker:
    """For one thread at a time. Raises OSError if no process can be started."""

    def __init__(self, objects_between_collections: int) -> None:
        self.overran = False
        self._lifeline: list[int] = [*os.pipe()] if sys.platform == "linux" else []
        # A fork saves a hook the start of an interpreter, but would copy the locks that other threads hold.
        start = self._fork if hasattr(os, "fork") and not other_threads_work() else self._spawn
        self._requests, self._replies, self._end = start(objects_between_collections)
        try:
            self._pid: int = pickle.load(self._replies)  # on Windows, the process that was started is only a launcher
        except EOFError as error:
            self.close()
            raise OSError("a worker could not start") from error

    def call(self, function: Callable[..., Any], args: tuple[Any, ...], size: int) -> Any:
        """What the function returns or raises. `size` is that of its input in bytes, and sets its allowance."""
        seconds = limits.PARSE_CPU_S + limits.PARSE_CPU_S_PER_MB * size / limits.MB
        memory = limits.PARSE_MEMORY_BYTES + limits.PARSE_MEMORY_PER_BYTE * size
        request = pickle.dumps((ChosenSuffixes.current().run, (function, *args), seconds))
        running = _thread.allocate_lock()
        with running:
            try:
                self._requests.write(request)
                self._requests.flush()
                if not self._replies_at_once():
                    _thread.start_new_thread(self._watch, (running, seconds, memory))
                error, result = pickle.load(self._replies)
            except (OSError, EOFError, pickle.UnpicklingError) as cause:
                self.close()
                raise WorkerDied from cause
            except BaseException:  # the reply is still to come, and would pass for that of the next call
                self.close()
                raise
        if error:
            raise error
        return result

    @property
    def is_closed(self) -> bool:
        return self._replies.closed

    def kill(self) -> None:
        """From any thread."""
        self._end()

    def close(self) -> None:
        if not self.is_closed:
            self._end()
            for pipe in (self._requests, self._replies):
                with suppress(OSError):
                    pipe.close()
            for end in self._lifeline:
                os.close(end)

    def _replies_at_once(self) -> bool:
        """Starting a thread to watch it would cost more than most calls. Windows cannot wait on a pipe."""
        if sys.platform == "win32":
            return False
        reply = select.poll()
        reply.register(self._replies, select.POLLIN)
        return bool(reply.poll(_AT_ONCE_MS))

    def _watch(self, running: _thread.LockType, seconds: float, memory: int) -> None:
        """CPU time and not the clock's, so that a busy machine refuses no file."""
        if running.acquire(timeout=_FIRST_LOOK_S):
            return
        import psutil

        with suppress(psutil.Error):
            process = psutil.Process(self._pid)
            seconds += sum(process.cpu_times()[:2])
            memory += process.memory_info().rss
            while not running.acquire(timeout=_LOOK_EVERY_S):
                if sum(process.cpu_times()[:2]) > seconds or process.memory_info().rss > memory:
                    self.overran = True
                    process.kill()

    def _fork(self, objects: int) -> tuple[IO[bytes], IO[bytes], Callable[[], None]]:
        (their_requests, requests), (replies, their_replies) = os.pipe(), os.pipe()
        if not (pid := os.fork()):
            try:
                gc.freeze()  # what the parent has open must not be finalised here
                _close_all_but(their_requests, their_replies, *self._lifeline[:1])
                _serve(their_requests, their_replies, objects, *self._lifeline[:1])
            finally:
                os._exit(1)
        os.close(their_requests)
        os.close(their_replies)
        alive = [pid]

        def end() -> None:
            with suppress(IndexError, OSError):
                os.kill(alive.pop(), signal.SIGKILL)
                os.waitpid(pid, 0)

        return open(requests, "wb"), open(replies, "rb"), end

    def _spawn(self, objects: int) -> tuple[IO[bytes], IO[bytes], Callable[[], None]]:
        from subprocess import DEVNULL, PIPE, Popen

        numbers = ", ".join(map(str, [objects, *self._lifeline[:1]]))
        paths = os.pathsep.join(path for path in sys.path if path and path != os.getcwd())
        process = Popen(
            # -P: a file of the repository must never be imported in place of a library.
            [sys.executable, "-P", "-c", f"from {__name__} import _serve; _serve(0, 1, {numbers})"],
            stdin=PIPE,
            stdout=PIPE,
            stderr=DEVNULL,
            env=os.environ | {"PYTHONPATH": paths},
            pass_fds=self._lifeline[:1],
        )

        def end() -> None:
            process.kill()
            process.wait()

        assert process.stdin and process.stdout
        return process.stdin, process.stdout, end


def _close_all_but(*kept: int) -> None:
    """Or a fork would hold its parent's locks, and keep a client waiting for the end of its output."""
    nowhere = os.open(os.devnull, os.O_RDWR)
    for standard in {0, 1, 2}.difference(kept):
        os.dup2(nowhere, standard)
    first = 3
    for descriptor in sorted([*kept, min(os.sysconf("SC_OPEN_MAX"), 4096)]):
        if first < descriptor:
            os.closerange(first, descriptor)
        first = max(first, descriptor + 1)


def _serve(requests: int, replies: int, objects_between_collections: int, lifeline: int | None = None) -> NoReturn:
    global is_inside
    is_inside = True
    _prepare(lifeline)
    with suppress(EOFError, OSError), open(requests, "rb") as inbox, open(replies, "wb") as outbox:
        reply: object = os.getpid()
        while True:
            outbox.write(pickle.dumps(reply))
            outbox.flush()
            if gc.get_count()[0] > objects_between_collections:
                gc.collect()
            function, args, seconds = pickle.load(inbox)
            _set_alarm(2 * seconds)
            try:
                reply = None, function(*args)
            except Exception as error:
                reply = error, None
            _set_alarm(0)
    os._exit(0)


def _prepare(lifeline: int | None) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent hears it too, and closes the pipe
    gc.disable()  # collections in the middle of a call find nothing, and cost a fifth of the time
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a crash must leave no file in the repository
        signal.signal(signal.SIGPROF, signal.SIG_DFL)
    if sys.platform == "linux" and lifeline is not None:
        import fcntl

        # Nothing is ever written to this pipe. When the parent's end closes, the kernel sends a signal that kills.
        signal.signal(signal.SIGIO, signal.SIG_DFL)
        fcntl.fcntl(lifeline, fcntl.F_SETOWN, os.getpid())
        fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)


def _set_alarm(seconds: float) -> None:
    """Ends a stuck worker whose parent is no longer there to do it. Neither kind needs Python code to run."""
    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_PROF, seconds)
    else:
        import faulthandler

        faulthandler.cancel_dump_traceback_later()
        if seconds:
            faulthandler.dump_traceback_later(seconds * _WALL_PER_CPU_S, exit=True)
