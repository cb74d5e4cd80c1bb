import asyncio
import json
import os

import pytest
from mcp import Client, StdioServerParameters

from support.server import Server, ToolError, installed


@pytest.mark.parametrize("options", [{}, {"mode": "legacy"}], ids=["current protocol", "initialize"])
def test_a_later_agent_is_warned_through_a_move_and_a_change(shop, options):
    def session(*calls):
        async def talk():
            server = StdioServerParameters(
                command=installed("infinite-code-next"), cwd=shop.root / "shop", env=dict(os.environ)
            )
            async with Client(server, **options) as client:
                return [await step(client) for step in calls]

        return asyncio.run(talk())

    def tool(name, edit=None, **arguments):
        async def step(client):
            if edit:
                shop.write(edit)
            result = await client.call_tool(name, arguments)
            assert not result.is_error and result.structured_content is None
            (block,) = result.content
            return block.text

        return step

    session(
        tool("workspace"),
        tool("investigate", query="charge"),
        tool("record", summary="Charging", symbols=["charge"], warnings=["Not idempotent"], failed_attempts="Retrying"),
    )
    charge, refund = shop.read("shop/gateway.py").split("\n\n\n")
    briefing, found, moved, changed = session(
        tool("workspace"),
        tool("investigate", query="change how an amount is charged, what breaks?"),
        tool("memory", {"shop/gateway.py": refund, "shop/bank.py": charge}, kind="warning"),
        tool("memory", {"shop/bank.py": charge.replace("30", "60")}, kind="warning"),
    )
    for reply in (briefing, found):
        assert reply.startswith(f"root: {shop.root}\n") and "Not idempotent" in reply and "Retrying" in reply
    assert "ACTIVE: Not idempotent @ shop/bank.py:1 charge" in moved
    assert "NEEDS_REVIEW: Not idempotent @ shop/bank.py:1 charge" in changed


def test_the_handshake_lists_five_small_flat_tools_and_touches_nothing(repo, data_home):
    with Server(repo.root) as server:
        listing = server.request("tools/list")
    assert [tool["name"] for tool in listing["tools"]] == ["workspace", "investigate", "record", "memory", "agit"]
    assert len(json.dumps(listing)) < 10_000
    assert not [word for word in ("$ref", "anyOf", "null") if word in json.dumps(listing)]
    assert not data_home.exists()
    assert server.process.returncode == 0


def test_bad_input_never_stops_the_server(shop):
    shop.write({"shop/broken.py": "def broken(:\n"})
    with Server(shop.root) as server:
        for tool, arguments in [
            ("workspace", {"root": str(shop.root / "nowhere")}),
            ("workspace", {"root": "a\0b"}),
            ("workspace", {"root": "x" * 5000}),
            ("workspace", {"action": "explode"}),
            ("record", {"summary": ""}),
            ("investigate", {"action": "symbol", "symbol": "total"}),
            ("investigate", {"action": "symbol", "symbol": "nothing_like_it"}),
            ("memory", {"action": "get", "memory_id": "nosuchid"}),
            ("forget", {}),
        ]:
            with pytest.raises(ToolError) as failure:
                server.text(tool, **arguments)
            assert "Traceback" not in str(failure.value) and "unexpectedly" not in str(failure.value)
        server.process.stdin.write(b"not json\n")
        assert server.call("investigate", query='charge" AND (NEAR * ^col:')["capsules"]


def test_a_first_index_reports_progress(repo):
    repo.write({f"module{number}.py": f"def f{number}():\n    return {number}\n" for number in range(50)})
    with Server(repo.root) as server:
        server.request("tools/call", name="workspace", arguments={}, _meta={"progressToken": "t"})
    assert {message["method"] for message in server.notifications} == {"notifications/progress"}
