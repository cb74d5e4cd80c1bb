"""Tell whether any vectors are missing, and start the process that makes them. Nothing here waits for it.

A server's builder ends with the server. That of a command or a hook outlives it, and ends when the work is done.
"""

from __future__ import annotations

import os
import sqlite3
import sys
import threading
import time
from contextlib import closing, suppress
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen
from typing import TYPE_CHECKING, Literal, NamedTuple

from icn.errors import IcnError
from icn.meaning.model import Model, chosen, loaded
from icn.repo import folders
from icn.store import history, personal, vectors
from icn.store.connection import Store

if TYPE_CHECKING:
    from filelock import BaseFileLock

    from icn.code.index.code_index import CodeIndex
    from icn.workspace import Workspace

MEMORIES = "memories"  # the store, as a source of texts; an index goes by its path

_PAUSE_AFTER_FAILURE_S = 60

_started: dict[Path, tuple[Popen[bytes], float]] = {}  # by file of vectors, the latest builder and when it began
_started_lock = threading.Lock()


class State(NamedTuple):
    name: Literal["off", "building", "ready"]
    note: str = ""  # why a model that is enabled is of no use


def state(ws: Workspace) -> State:
    store, index = ws.store, _index_of(ws)
    try:
        if not (model := loaded()):
            return State("off")
        if _is_behind(model, store, index):
            if _has_just_failed(vectors.path_of(store.repo_id, model.stamp)):
                raise IcnError("The process that makes vectors failed. `icn model status` tries the model.")
            return State("building")
    except (IcnError, sqlite3.Error, OSError) as error:
        return State("off", f"Without the model, matching falls back to words. {error}")
    return State("building" if index and index.state().state == "indexing" else "ready")


def keep_current(ws: Workspace, *, for_server: bool) -> None:
    start_if_behind(ws.store, _index_of(ws), for_server=for_server)


def start_if_behind(store: Store, index: CodeIndex | None = None, *, for_server: bool = False) -> None:
    """Unless a builder is at it. What goes wrong is for `state` to say."""
    with suppress(IcnError, sqlite3.Error, OSError), _started_lock:
        if not (model := chosen()):
            return
        path = vectors.path_of(store.repo_id, model.stamp)
        if (path in _started and _started[path][0].poll() is None) or _has_just_failed(path):
            return
        if _is_behind(model, store, index) or (for_server and index and not index.ready):
            with lock(store.repo_id).acquire(blocking=False):
                pass
            _started[path] = _start(store.repo_id, index, for_server), time.monotonic()


def lock(repo_id: str) -> BaseFileLock:
    """A repository has one builder at a time."""
    from filelock import FileLock  # late: it imports asyncio

    return FileLock(Path(folders.cache_folder(repo_id), "vectors.lock"), mode=0o600)


def _index_of(ws: Workspace) -> CodeIndex | None:
    """None if it is not kept current."""
    return ws.index if ws.checkout.reachable and not ws.checkout.archived else None


def _is_behind(model: Model, store: Store, index: CodeIndex | None) -> bool:
    if _lacks(model, store.repo_id, MEMORIES, history.version(store)):
        return True
    if index and index.state().state == "ready" and _lacks(model, store.repo_id, str(index.database), index.generation):
        return True
    if not personal.exists():
        return False
    with closing(personal.open_store()) as own:
        return _lacks(model, own.repo_id, MEMORIES, history.version(own))


def _lacks(model: Model, repo_id: str, source: str, version: str) -> bool:
    path = vectors.path_of(repo_id, model.stamp)
    try:
        with vectors.opened(path) as file:
            if file.finished(source) == version:
                return False
            if not file.is_writable:
                raise IcnError(f"New vectors cannot be written to {path.parent}.")
    except sqlite3.DatabaseError:
        if path.exists():
            raise
    return True


def _has_just_failed(path: Path) -> bool:
    process, began = _started.get(path, (None, 0))
    return bool(process and process.poll()) and time.monotonic() < began + _PAUSE_AFTER_FAILURE_S


def _start(repo_id: str, index: CodeIndex | None, for_server: bool) -> Popen[bytes]:
    code = [str(index.root), str(index.database.parent)] if index else []
    return Popen(
        # -P and the other folder: a file of the repository must never be imported in place of a library.
        [sys.executable, "-P", "-m", "icn.meaning.builder", "stay" if for_server else "leave", repo_id, *code],
        cwd=folders.data_home(),
        env=os.environ | {"INFINITE_CODE_HOME": folders.data_home()},
        stdin=PIPE if for_server else DEVNULL,
        stdout=DEVNULL,  # or whoever reads a command's output would wait for the builder
        stderr=DEVNULL,
        start_new_session=not for_server,
    )
