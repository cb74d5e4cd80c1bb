"""Run batches of work in other processes, and hand the results back in order.

Not `multiprocessing`: its workers import the main module again, put the repository's folder on their import path,
and outlive a parent that is killed. These read their work from a pipe, and exit when it closes.
"""

from __future__ import annotations

import atexit
import gc
import operator
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import suppress
from typing import Any, TypeVar

Batch = TypeVar("Batch")
Result = TypeVar("Result")

_MOST_WORKERS = 8  # beyond this, the one process that writes cannot keep up
_OBJECTS_BETWEEN_COLLECTIONS = 5_000_000
_BATCHES_AHEAD = 10  # for each worker; bounds the memory of results that wait


class WorkerDied(Exception):
    """A worker ended in the middle of a batch: a grammar crashed, or it was killed."""


class Pool:
    def __init__(self) -> None:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        self._size = min(cores, _MOST_WORKERS)
        self._work: queue.SimpleQueue[tuple[Callable[[Any], Any], Any, Future[Any]] | None] = queue.SimpleQueue()
        self._processes: list[subprocess.Popen[bytes]] = []
        self._closed = False
        atexit.register(self.close)
        for _ in range(self._size):
            threading.Thread(target=self._feed, daemon=True, name="icn-worker").start()

    def submit(self, function: Callable[[Batch], Result], batch: Batch) -> Future[Result]:
        future: Future[Result] = Future()
        self._work.put((function, batch, future))
        return future

    def warm_up(self, function: Callable[[], object]) -> None:
        """Start the workers now, each with a call. Otherwise they start at their first batch."""
        for _ in range(self._size):
            self.submit(operator.call, function)

    def map(self, function: Callable[[Batch], Result], batches: Sequence[Batch]) -> Iterator[Future[Result]]:
        waiting: list[Future[Result]] = []
        for batch in batches:
            waiting.append(self.submit(function, batch))
            if len(waiting) >= self._size * _BATCHES_AHEAD:
                yield waiting.pop(0)
        yield from waiting

    def close(self) -> None:
        self._closed = True
        atexit.unregister(self.close)
        for _ in range(self._size):
            self._work.put(None)
        for process in self._processes:
            process.kill()
            process.wait()

    def _feed(self) -> None:
        process = None
        while (work := self._work.get()) and not self._closed:
            function, batch, future = work
            try:
                process = process or self._start()
                assert process.stdin and process.stdout
                pickle.dump((function, batch), process.stdin)
                process.stdin.flush()
                error, result = pickle.load(process.stdout)
            except (OSError, EOFError, pickle.PickleError) as cause:
                _close_pipes(process)
                process, error, result = None, WorkerDied(cause), None
            if self._closed:  # not a crash, and nobody may record it as one
                break
            if error:
                future.set_exception(error)
            else:
                future.set_result(result)
        _close_pipes(process)

    def _start(self) -> subprocess.Popen[bytes]:
        # -P: a file of the repository must never be imported in place of a library.
        command = [sys.executable, "-P", "-m", __name__]
        process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=_environment())
        self._processes.append(process)
        return process


def _environment() -> dict[str, str]:
    return os.environ | {"PYTHONPATH": os.pathsep.join(path for path in sys.path if path and path != os.getcwd())}


def _close_pipes(process: subprocess.Popen[bytes] | None) -> None:
    for pipe in (process.stdin, process.stdout) if process else ():
        with suppress(OSError):
            assert pipe
            pipe.close()


def _serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent hears it too, and closes the pipe
    gc.disable()  # collections in the middle of a batch find nothing, and cost a fifth of the time
    with suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            function, batch = pickle.load(sys.stdin.buffer)
            try:
                reply = None, function(batch)
            except Exception as error:
                reply = error, None  # type: ignore[assignment]
            pickle.dump(reply, sys.stdout.buffer)
            sys.stdout.buffer.flush()
            if gc.get_count()[0] > _OBJECTS_BETWEEN_COLLECTIONS:
                gc.collect()
    os._exit(0)


if __name__ == "__main__":
    _serve()
