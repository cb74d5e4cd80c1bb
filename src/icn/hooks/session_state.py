"""What one agent has been told in one session, so that nothing is said twice.

A mark is an empty file in the cache, named by an id and never by a memory's text. Creating it is atomic, so of two
hooks that run at once only one wins it, and there is no file to lock or to damage.
"""

from __future__ import annotations

import os
import time

from icn.repo.folders import data_home

KEEP_S = 14 * 24 * 3600
KEEP_SESSIONS = 100
_WHOLE_SESSION = "all"


class SessionState:
    """`agent` is a subagent's id, or empty for the main agent."""

    def __init__(self, session: str, agent: str = "") -> None:
        self._session = session
        self._folder = os.path.join(_sessions_folder(), _safe(session))
        self._prefix = f"{_safe(agent)}."

    @property
    def of_session(self) -> SessionState:
        """The marks that all of the session's agents share, and that compaction leaves."""
        return SessionState(self._session, _WHOLE_SESSION)

    def __contains__(self, name: str) -> bool:
        return os.path.exists(self._path(name))

    def claim(self, name: str, *, may_repeat: bool = False) -> bool:
        """Set the mark. False if it was set already.

        Where it cannot be written, the answer is `may_repeat`: a memory can be told again, but a refusal would recur
        for ever.
        """
        try:
            if not os.path.isdir(self._folder):
                os.makedirs(data_home(), mode=0o700, exist_ok=True)
                os.makedirs(self._folder, mode=0o700, exist_ok=True)
                _remove_old_sessions()
            os.close(os.open(self._path(name), os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))
        except FileExistsError:
            return False
        except OSError:
            return may_repeat and name not in self
        return True

    def set_at(self, name: str) -> float:
        return os.stat(self._path(name)).st_mtime

    def forget(self) -> None:
        for name in os.listdir(self._folder) if os.path.isdir(self._folder) else ():
            if name.startswith(self._prefix):
                os.unlink(os.path.join(self._folder, name))

    def _path(self, name: str) -> str:
        return os.path.join(self._folder, self._prefix + name)


def _sessions_folder() -> str:
    return os.path.join(data_home(), "cache", "sessions")


def _safe(name: str) -> str:
    """A client's id as a file name, whatever it holds."""
    return (
        "".join(letter if letter.isascii() and letter.isalnum() else f"_{ord(letter):x}" for letter in name)[-100:]
        or "_"
    )


def _remove_old_sessions() -> None:
    """Not at a session's end: it may be resumed, with all that it was told still in its context."""
    sessions = sorted(os.scandir(_sessions_folder()), key=lambda entry: entry.stat().st_mtime, reverse=True)
    for rank, entry in enumerate(sessions):
        if rank >= KEEP_SESSIONS or time.time() - entry.stat().st_mtime > KEEP_S:
            import shutil

            shutil.rmtree(entry, ignore_errors=True)
