"""Say what a failure means, and what to do about it, in place of a traceback."""

from __future__ import annotations

import sqlite3

from icn import db
from icn.errors import IcnError
from icn.repo import folders
from icn.store.connection import damaged_store
from icn.tools.session import Call


def explain(error: Exception, call: Call | None = None) -> IcnError:
    if isinstance(error, IcnError):
        return error
    if not isinstance(error, sqlite3.Error | OSError):
        return IcnError(f"ICN failed unexpectedly ({type(error).__name__}: {error}). Try again, then run `icn doctor`.")
    home = folders.data_home()
    if isinstance(error, OSError):
        return IcnError(
            f"Cannot use {error.filename or home}: {error.strerror or error}. Nothing was damaged. Check that the disk "
            f"has room and that the folder is writable, then try again. INFINITE_CODE_HOME moves ICN's data ({home})."
        )
    if db.is_unwritable(error):
        return IcnError(
            f"Cannot write to {home}: {error}. The disk is full or the folder is read-only. Nothing was damaged. "
            "Free some room or make it writable, then try again."
        )
    if db.is_busy(error):
        return IcnError(f"Another process has held {home} for over {db.BUSY_TIMEOUT_S:.0f} s. End it and try again.")
    if db.is_damaged(error) and call:
        return damaged_store(call.checkout.repo_id, error)
    return IcnError(f"SQLite failed: {error}. Run `icn doctor` to find out why.")
