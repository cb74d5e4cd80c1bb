"""Do work on a user's file where it cannot take this process down, and remember the content that defeated it.

It knows no bad input by sight. Whatever crashes a worker or goes past its allowance is refused, by every process of
this machine, until it changes.
"""

from __future__ import annotations

import os
from contextlib import suppress

from icn import __version__
from icn.code import worker
from icn.code.worker import Worker, WorkerDied
from icn.repo import folders
from icn.worktree.stamps import digest_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Hashable
    from typing import Any, TypeVar

    Result = TypeVar("Result")

_OBJECTS_BETWEEN_COLLECTIONS = 200_000
_MOST_PROOFS = 50_000

_idle: list[Worker] = []
_proved: set[tuple[str, Hashable]] = set()
_refused_here: set[str] = set()  # for when the data folder cannot be written


class Overrun(Exception):
    """The work crashed, or took more time or memory than input of its size is allowed."""

    def __str__(self) -> str:
        return "its parser crashes on it, or needs too much time or memory"


def run(function: Callable[..., Result], *args: Any, content: bytes) -> Result:
    """`function(*args)`, in a worker. `content` is all that decides whether it overruns, and sets its allowance."""
    if is_refused(content):
        raise Overrun
    if worker.is_inside:
        return function(*args)
    for fresh in (False, True):  # a worker that died once may have been killed from outside
        child = _take_worker(fresh)
        if child is None:  # a sandbox that allows no process still gets its answer
            return function(*args)
        try:
            result: Result = child.call(function, args, len(content))
            return result
        except (MemoryError, RecursionError):
            child.close()
            break
        except WorkerDied:
            if child.overran:
                break
        finally:
            if child.overran:
                child.close()
            if not child.is_closed:
                _idle.append(child)
    _refuse(content)
    raise Overrun


def rehearse(function: Callable[..., None], *args: Any, content: bytes, variant: Hashable) -> None:
    """Prove that work is safe to do here, as when its result is a tree, which cannot leave its process.

    Each `variant` of the work is tried once on each content. A worker is bounded already, and needs no proof.
    """
    if worker.is_inside:
        if is_refused(content):
            raise Overrun
    elif (proof := (digest_of(content), variant)) not in _proved:
        run(function, *args, content=content)
        if len(_proved) >= _MOST_PROOFS:
            _proved.clear()
        _proved.add(proof)


def parse_input(form: str, data: bytes) -> bytes:
    """The `content` of a parse, so that all refuse what one did. `form` is the language, or else the path."""
    return os.fsencode(form) + b"\n" + data


def is_refused(content: bytes) -> bool:
    if not (_refused_here or os.path.isdir(folders.refusals_folder())):
        return False
    mark = _mark(content)
    return mark in _refused_here or os.path.exists(mark)


def forget_refusals() -> None:
    from shutil import rmtree

    _refused_here.clear()
    rmtree(folders.refusals_folder(), ignore_errors=True)


def _take_worker(fresh: bool) -> Worker | None:
    if not fresh:
        with suppress(IndexError):
            return _idle.pop()
    with suppress(OSError):
        return Worker(_OBJECTS_BETWEEN_COLLECTIONS)
    return None


def _refuse(content: bytes) -> None:
    try:
        os.makedirs(folders.refusals_folder(), mode=0o700, exist_ok=True)
        open(_mark(content), "wb").close()
    except OSError:
        _refused_here.add(_mark(content))


def _mark(content: bytes) -> str:
    return os.path.join(folders.refusals_folder(), f"{__version__}-{digest_of(content)}")
