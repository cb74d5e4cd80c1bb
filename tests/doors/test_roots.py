"""A server that its client starts outside the project."""

import asyncio
import os

import pytest
from mcp import Client, StdioServerParameters, types

from support.server import installed


def roots_used(cwd, mode, *steps):
    """The root of each reply. A step is the folders that the client declares, and the call's arguments."""
    declared = []

    async def list_roots(_):
        return types.ListRootsResult(roots=[types.Root(uri=folder.as_uri()) for folder in declared])

    async def converse():
        server = StdioServerParameters(command=installed("infinite-code-next"), cwd=cwd, env=dict(os.environ))
        async with Client(server, mode=mode, list_roots_callback=list_roots) as client:
            used = []
            for declared[:], arguments in steps:
                reply = await client.call_tool("memory", arguments)
                used.append(reply.content[0].text.splitlines()[0].removeprefix("root: "))
            return used

    return asyncio.run(converse())


@pytest.mark.parametrize("mode", ["legacy", "auto"])
def test_it_works_in_the_root_that_the_client_declares(repo, tmp_path, mode):
    outside, notes, other = folders = [tmp_path / name for name in ("outside", "notes", "my 100% café")]
    for folder in folders:
        folder.mkdir()
    steps = [
        ([tmp_path / "gone", notes, repo.root], {}),
        ([other], {}),
        ([repo.root], {"root": "."}),
        ([repo.root], {"root": str(other)}),
        ([repo.root, outside], {}),
        ([], {}),
    ]
    expected = [repo.root, other, repo.root, other, outside, outside]
    assert roots_used(outside, mode, *steps) == [str(folder.resolve()) for folder in expected]


def test_only_agit_is_declared_destructive(repo):
    async def tools():
        server = StdioServerParameters(command=installed("infinite-code-next"), cwd=repo.root, env=dict(os.environ))
        async with Client(server) as client:
            return (await client.list_tools()).tools

    assert [tool.name for tool in asyncio.run(tools()) if tool.annotations.destructive_hint] == ["agit"]
