"""End a hook when its time is up, from a thread that only sleeps. Such a thread holds no lock, so a fork is safe."""

import _thread
import os
import time

_sleeping: set[int] = set()


def exit_after(seconds: float) -> list[bool]:
    """With code 0. Clear the returned list to call it off. SQLite rolls back whatever is cut short."""
    armed = [True]

    def watch() -> None:
        _sleeping.add(_thread.get_ident())
        time.sleep(seconds)
        if armed:
            os._exit(0)
        _sleeping.remove(_thread.get_ident())

    _thread.start_new_thread(watch, ())
    return armed


def other_threads_work() -> bool:
    return _thread._count() > len(_sleeping)
