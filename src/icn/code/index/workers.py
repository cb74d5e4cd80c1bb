"""Run batches of work on several workers at once, and hand the results back in order."""

from __future__ import annotations

import atexit
import operator
import os
import queue
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextvars import copy_context
from typing import Any, TypeVar

from icn.code.worker import Worker
from icn.limits import KB

Batch = TypeVar("Batch")
Result = TypeVar("Result")

_MOST_WORKERS = 8  # beyond this, the one process that writes cannot keep up
_OBJECTS_BETWEEN_COLLECTIONS = 5_000_000
_USUAL_BATCH_BYTES = 300 * KB  # a batch is allowed what a file of this size is
_BATCHES_AHEAD = 10  # for each worker; bounds the memory of results that wait


class Pool:
    def __init__(self) -> None:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        self._size = min(cores, _MOST_WORKERS)
        self._work: queue.SimpleQueue[tuple[Callable[[Any], Any], Any, int, Future[Any]] | None] = queue.SimpleQueue()
        self._workers: list[Worker] = []
        self._closed = False
        atexit.register(self.close)
        for _ in range(self._size):
            threading.Thread(target=copy_context().run, args=(self._feed,), daemon=True, name="icn-worker").start()

    def submit(
        self, function: Callable[[Batch], Result], batch: Batch, size: int = _USUAL_BATCH_BYTES
    ) -> Future[Result]:
        future: Future[Result] = Future()
        self._work.put((function, batch, size, future))
        return future

    def warm_up(self, function: Callable[[], object]) -> None:
        """Start the workers now, each with a call. Otherwise they start at their first batch."""
        for _ in range(self._size):
            self.submit(operator.call, function)

    def map(
        self, function: Callable[[Batch], Result], batches: Sequence[Batch], size: int = _USUAL_BATCH_BYTES
    ) -> Iterator[Future[Result]]:
        waiting: list[Future[Result]] = []
        for batch in batches:
            waiting.append(self.submit(function, batch, size))
            if len(waiting) >= self._size * _BATCHES_AHEAD:
                yield waiting.pop(0)
        yield from waiting

    def close(self) -> None:
        self._closed = True
        atexit.unregister(self.close)
        for _ in range(self._size):
            self._work.put(None)
        for worker in self._workers:
            worker.kill()

    def _feed(self) -> None:
        worker = None
        while (work := self._work.get()) and not self._closed:
            function, batch, size, future = work
            try:
                if worker is None or worker.is_closed:
                    self._workers.append(worker := Worker(_OBJECTS_BETWEEN_COLLECTIONS))
                future.set_result(worker.call(function, (batch,), size))
            except Exception as error:
                if not self._closed:  # which is no crash, and nobody may take it for one
                    future.set_exception(error)
        if worker:
            worker.close()
