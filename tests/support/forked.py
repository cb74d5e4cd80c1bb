"""The real server, forked from a process that has done its imports.

They take a second, so thousands of servers that are started only to be killed would do little else.
"""

import multiprocessing
import os
import pkgutil
import sys
from contextlib import suppress

import icn
from support.server import Server

_NOT_THE_SERVERS = ("icn.__main__", "icn.cli", "icn.lsp", "icn.meaning", "icn.probe", "icn.web")
_MODULES = (module.name for module in pkgutil.walk_packages(icn.__path__, "icn."))
_IMPORTED_ONCE = [name for name in _MODULES if not name.startswith(_NOT_THE_SERVERS)]
_IMPORTED_ONCE += ["anyio._backends._asyncio", "filelock", "psutil"]


class ForkedServer(Server):
    def start(self, root, **_):
        return _Process(root)


class _Process:
    """As much of `Popen` as `Server` and `storm` use. It leads a process group of its own."""

    def __init__(self, root):
        context = multiprocessing.get_context("forkserver")
        context.set_forkserver_preload(_IMPORTED_ONCE)
        (their_input, to_them), (from_them, their_output) = context.Pipe(False), context.Pipe(False)
        with their_input, to_them, from_them, their_output:
            process = context.Process(target=_serve, args=(root, dict(os.environ), their_input, their_output))
            process.start()
            self.stdin, self.stdout = (
                os.fdopen(os.dup(to_them.fileno()), "wb"),
                os.fdopen(os.dup(from_them.fileno()), "rb"),
            )
        self.pid, self.kill, self.wait = process.pid, process.kill, process.join
        self.poll = lambda: process.exitcode

    def communicate(self, timeout):
        with self.stdout:
            with suppress(BrokenPipeError):
                self.stdin.close()
            self.wait(timeout)
        assert self.poll() is not None, "the server did not exit when its input closed"


def _serve(root, environment, their_input, their_output):
    from icn.launch import server

    os.setpgid(0, 0)
    os.chdir(root)
    os.environ.update(environment)
    for standard, pipe in enumerate((their_input, their_output)):
        os.dup2(pipe.fileno(), standard)
        pipe.close()
    sys.argv[1:], sys.stdin = [], os.fdopen(0)
    server()
