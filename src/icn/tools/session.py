"""What every call shares: who asks, the workspace that it opens, its notes, and what its failure means.

An action gets its workspace from `Call.open`, so none can answer from yesterday's code.
"""

from __future__ import annotations

import errno
import os
import sqlite3
import zlib
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, TypeVar

from icn import db
from icn.code.index.code_index import CodeIndex
from icn.errors import IcnError
from icn.exchange import team
from icn.exchange.opening import open_workspace
from icn.knowledge import symbol_history
from icn.knowledge.publishing import publish_contracts
from icn.meaning import progress
from icn.recall.wording import one_line, some
from icn.records import dataclass
from icn.repo import folders
from icn.repo.checkout import Checkout
from icn.repo.identity import checkout_of, resolve_checkout
from icn.store import memories, personal
from icn.store.connection import damaged_store
from icn.tools.reply import DEFAULT_BUDGET, Page
from icn.trust.observations import refresh_observations
from icn.workspace import Workspace

if TYPE_CHECKING:
    from icn.store.events import Authority

EXPECTED_FAILURES = (IcnError, sqlite3.Error, OSError)  # of the input or the machine; any other is a bug
SIGNS_OF_DAMAGE = (sqlite3.DatabaseError, zlib.error)
_MOST_NOTES = 5
_MOST_PATHS = 5  # in one note
_Result = TypeVar("_Result")


@dataclass(frozen=True, slots=True)
class Caller:
    """Who is asking. The default is a command run by a script."""

    authority: Authority = "agent"
    is_server: bool = False
    index_wait_s: float | None = None  # None: until the index is ready
    progress: Callable[[int, int], None] | None = None  # files done, of how many
    has_cancelled: Callable[[], bool] = lambda: False
    folder: str = ""  # where it works, if that is not the working directory
    loads: Callable[[str, str], bool] = lambda path, root: False  # whether its client reads that rule file by itself


class Call(ExitStack):
    """One request's view of its repository. Opens things as they are needed, and closes them at its end."""

    def __init__(self, root: str = "", repo_id: str = "", caller: Caller | None = None) -> None:
        super().__init__()
        self.caller = caller or Caller()
        self.root = root if root.startswith("~") else os.path.join(self.caller.folder, root) or os.curdir
        self.repo_id = repo_id
        self.notes: list[str] = []
        self.leaves_no_trace = False  # set before `open`: verdicts are then for this call alone
        self._notes_told = 0
        self._indexes: set[CodeIndex] = set()
        self._personal: Workspace | None = None

    @cached_property
    def checkout(self) -> Checkout:
        checkout = checkout_of(self.repo_id) if self.repo_id else resolve_checkout(self.root)
        self.notes += checkout.notes
        return checkout

    @property
    def shown_root(self) -> str:
        """The resolved root; or the one given, for an action that concerns no one repository."""
        return str(self.checkout.root) if "checkout" in vars(self) else os.path.realpath(self.root)

    def carry_out(self, action: Callable[[], _Result]) -> _Result:
        """Run the action and close what it opened. If it trips over a damaged index, run it again on a new one."""
        with self:
            try:
                return action()
            except SIGNS_OF_DAMAGE:
                if not self.heal():
                    raise
                self._notes_told = 0
                return action()

    def heal(self) -> bool:
        """After a query failed: drop the indexes that are damaged, and say whether one was."""
        return sum(index.heal() for index in self._indexes) > 0

    def open(self, *, wait: bool = True, rebuild: bool = False, check: bool = False) -> Workspace:
        """The workspace, current with the working tree.

        Without `wait`, a first index is not waited for. With `check`, the whole store is first read for damage.
        """
        refresh_index = partial(self._refresh_index, wait=wait, rebuild=rebuild)
        ws = self.enter_context(
            open_workspace(self.checkout, refresh_index, self.notes, check=check, leave_no_trace=self.leaves_no_trace)
        )
        ws = replace(ws, reader_loads=lambda path: self.caller.loads(path, str(self.checkout.root)))
        self._indexes.add(ws.index)
        symbol_history.update(ws)
        refresh_observations(ws)
        self._publish_at_end(ws)
        return ws

    def personal(self, ws: Workspace) -> Workspace:
        """The same checkout with the personal store, which this makes if need be."""
        if not self._personal:
            self._personal = replace(ws, store=self.enter_context(closing(personal.open_store())))
        return self._personal

    def personal_if_any(self, ws: Workspace) -> Workspace | None:
        return self.personal(ws) if personal.exists() else None

    def with_personal(self, ws: Workspace) -> list[Workspace]:
        return [ws, own] if (own := self.personal_if_any(ws)) else [ws]

    def holder_of(self, ws: Workspace, memory_id: str) -> Workspace:
        """The personal workspace if only that has the memory, and else `ws`."""
        return next((it for it in self.with_personal(ws) if memories.ids_starting_with(it.store, memory_id)), ws)

    def require_present(self) -> None:
        """For an action that must read the code itself."""
        if not self.checkout.reachable:
            raise IcnError(
                f"{self.checkout.root} is {self.checkout.state}, and this needs its code. Use another checkout."
            )

    def note_if_indexing(self, ws: Workspace) -> None:
        if ws.checkout.reachable and not ws.checkout.archived and not ws.index.ready:
            self.notes.append(
                f"{ws.checkout.root} is still being indexed, so code and callers are incomplete; memories are not. "
                "Ask again shortly."
            )

    def page(self, budget: int = DEFAULT_BUDGET) -> Page:
        """A page that opens with the root and the notes so far, so make it after `open`."""
        page = Page(min(budget, 10 * DEFAULT_BUDGET))
        page.line(f"root: {self.shown_root}", priority=1000)
        page.section("", self.untold_notes(), noun="notes", limit=_MOST_NOTES, priority=90)
        return page

    def untold_notes(self) -> list[str]:
        """As lines of text, each once. The end of a call can add some, such as that sharing failed."""
        notes, self._notes_told = self.notes[self._notes_told :], len(self.notes)
        return [f"Note: {one_line(note, 400)}" for note in notes]

    def _refresh_index(self, index: CodeIndex, wait: bool, rebuild: bool) -> None:
        self._indexes.add(index)
        if self.checkout.archived:
            self.notes.append('Archived: the code index is as it was then. workspace(action="reindex") resumes it.')
            return
        if rebuild:
            index.rebuild()
        # A command that will not wait would exit in the middle of a first index.
        if wait or self.caller.is_server or index.exists:
            state = index.refresh(self.caller.index_wait_s if wait else 0, self.caller.progress)
            if state.without_edges:
                paths = some(state.without_edges, _MOST_PATHS)
                self.notes.append(
                    f"Callers are incomplete: through a fault of ICN's, the graph lacks the calls made in {paths}."
                )

    def _publish_at_end(self, ws: Workspace) -> None:
        def publish(error_type: object, *_: object) -> None:
            if error_type is None:
                self.notes += team.share_if_always(ws)
                publish_contracts(ws)
                # The callers of what this call vouched for. The work is done, so a damaged index waits for the next.
                with suppress(sqlite3.DatabaseError):
                    symbol_history.update(ws)
                if not self.leaves_no_trace:
                    progress.keep_current(ws, for_server=self.caller.is_server)

        self.push(publish)


def explain(error: Exception, call: Call | None = None) -> IcnError:
    """What a failure means and what to do about it, in place of a traceback."""
    if isinstance(error, IcnError):
        return error
    if not isinstance(error, sqlite3.Error | OSError):
        return IcnError(f"ICN failed unexpectedly ({type(error).__name__}: {error}). Try again, then run `icn doctor`.")
    home = folders.data_home()
    if isinstance(error, OSError) and not (db.is_unwritable(error) and str(error.filename).startswith(home)):
        return IcnError(
            f"Cannot use {error.filename or home}: {error.strerror or error}. Nothing was damaged. Check that the disk "
            f"has room and that the folder is writable, then try again. INFINITE_CODE_HOME moves ICN's data ({home})."
        )
    if db.is_unwritable(error):
        cause = why_unwritable(home) or (
            "The folder takes new files, so one of ICN's own is read-only or another user's. Check their permissions."
        )
        return IcnError(f"Cannot write to {home}: {error}. {cause} Nothing was damaged.")
    assert isinstance(error, sqlite3.Error)
    if db.is_busy(error):
        return IcnError(f"Another process has held {home} for over {db.BUSY_TIMEOUT_S:.0f} s. End it and try again.")
    if db.is_damaged(error) and call:
        return damaged_store(call.checkout.repo_id, error)
    return IcnError(f"SQLite failed: {error}. Run `icn doctor` to find out why.")


def why_unwritable(home: str) -> str:
    """SQLite has one error for several causes, and modes say nothing of a sandbox, so a write is tried.

    Empty if it goes through.
    """
    from tempfile import TemporaryFile

    folder = home
    while not os.path.isdir(folder) and folder != os.path.dirname(folder):
        folder = os.path.dirname(folder)
    try:
        with TemporaryFile(dir=folder, buffering=0) as trial:
            trial.write(bytes(db.WAL_LIMIT_BYTES))
            trial.write(b"\0")  # the first may have been cut short with no error
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            return "The disk is full, or a quota is used up. Reading still works. Free some room, then try again."
        return (
            "The folder is read-only for this process, as in a sandbox. Reading still works. Allow writing to it (in "
            "Codex, add it to writable_roots), or use ICN's MCP tools, which run outside the sandbox."
        )
    return ""
