"""Which folder a client works in, by the roots that it declares.

Some clients start a server in the home folder or in their own, where a call with no `root` would fail or, worse, keep
its memories for the wrong project.
"""

from __future__ import annotations

import asyncio
import os
from typing import Any
from urllib.parse import urlsplit

from mcp import MCPError, types
from mcp.server.mcpserver import Context
from mcp.server.session import ServerSession
from pydantic import ValidationError

from icn.repo.gitdir import above, project_root

_ANSWER_WAIT_S = 5.0
_QUESTION = "roots"


class Roots:
    def __init__(self) -> None:
        self._is_answering = True

    async def folder(self, context: Context[None, Any]) -> str | types.InputRequiredResult:
        """Empty if the working directory will do. It asks at each call, since the user may open another project."""
        declared = context.client_capabilities
        if not (declared and declared.roots is not None and self._is_answering):
            return ""
        if context.session.can_send_request:
            return _choose(await self._ask(context))
        # From protocol 2026-07-28 a server asks by having the call sent again, so only where there is need.
        if isinstance(answer := (context.input_responses or {}).get(_QUESTION), types.ListRootsResult):
            return _choose(answer.roots)
        if context.input_responses is not None or project_root(_above_working_directory()):
            return ""
        return types.InputRequiredResult(input_requests={_QUESTION: types.ListRootsRequest()})

    async def _ask(self, context: Context[None, Any]) -> list[types.Root]:
        try:
            async with asyncio.timeout(_ANSWER_WAIT_S):
                session: ServerSession = context.session
                return (await session.send_request(types.ListRootsRequest(), types.ListRootsResult)).roots
        except TimeoutError:
            self._is_answering = False  # or every call would wait
        except (MCPError, ValidationError):
            pass
        return []


def _choose(roots: list[types.Root]) -> str:
    """The first that is a project, unless the server was started inside one of them."""
    from urllib.request import url2pathname

    paths = (os.path.realpath(url2pathname(urlsplit(str(root.uri)).path)) for root in roots)
    folders = [path for path in paths if os.path.isdir(path)]
    if set(folders).intersection(_above_working_directory()):
        return ""
    return min(folders, key=lambda path: not project_root(above(path)), default="")


def _above_working_directory() -> list[str]:
    try:
        return above(os.curdir)
    except FileNotFoundError:
        return []
