import json
from typing import get_args

import pytest

from icn.errors import IcnError
from icn.store.kinds import KIND_ALIASES, KINDS
from icn.tools.catalogue import TOOLS
from icn.tools.requests import Kind, MemoryRequest, RecordRequest, WorkspaceRequest


def test_what_clients_really_send_is_accepted():
    request = RecordRequest.read(
        {
            "summary": "x",
            "kind": "Failed-Attempt",
            "symbols": "charge",
            "files": None,
            "warnings": '["a", "b"]',
            "bugs": "[Errno 2] No such file",
            "severity": "",
            "contracts_with": json.dumps({"repo": "api", "entity": "/pay", "kind": "mirrors"}),
        }
    )
    assert (request.kind, request.symbols, request.files) == ("failed_attempt", ["charge"], [])
    assert (request.warnings, request.bugs) == (["a", "b"], ["[Errno 2] No such file"])
    assert request.contracts_with[0].kind == "MIRRORS"
    assert WorkspaceRequest.read({"action": " STATUS", "confirm": "true"}).action == "status"
    assert (
        RecordRequest.read({"summary": "x", "kind": "Bug fix", "contracts_with": "api"}).contracts_with[0].repo == "api"
    )
    assert MemoryRequest.read({"memory_id": ["m1", "m2"]}).memory_id == "m1,m2"
    numbers = MemoryRequest.read({"limit": " 7", "offset": 2.0, "query": 404})
    assert (numbers.limit, numbers.offset, numbers.query) == (7, 2, "404")


@pytest.mark.parametrize(
    ("tool", "arguments", "message"),
    [
        ("record", {"summary": "x", "failed_attempt": ["y"]}, "Did you mean 'failed_attempts'"),
        ("record", {}, "summary is required"),
        ("record", {"summary": "x", "severity": "urgent"}, "Known: low, medium, high, critical"),
        ("record", {"summary": "x", "warnings": [{"text": "y"}]}, "warnings.0: input should be a valid string"),
        ("workspace", {"action": "opne"}, "Did you mean 'open'"),
        ("investigate", {"query": "x", "budget": "lots"}, "budget: input should be a valid integer"),
        ("investigate", {"query": "x", "budget": 1.5}, "budget: input should be a valid integer"),
        ("memory", {"limit": "0", "offset": 2**31}, "limit: .* or equal to 1, not '0'. offset: .* less than"),
        ("workspace", {"confirm": "perhaps"}, "confirm: input should be a valid boolean"),
        ("workspace", {"action": ["open"]}, "action: input should be one of open"),
        ("record", {"summary": "x", "contracts_with": [{"entity": "e"}, 3]}, "contracts_with.0.repo is required"),
        ("record", {"summary": "x", "contracts_with": [3]}, "contracts_with.0: input should be a valid dictionary"),
        ("investigate", {"action": "why", "roots": ["."]}, "why looks at one checkout"),
        ("memory", {"kind": "gossip"}, "Unknown kind"),
        ("remember", {}, "The tools are"),
    ],
)
def test_a_bad_call_says_what_to_mend(repo, tool, arguments, message):
    with pytest.raises(IcnError, match=message):
        repo.call(tool, **arguments)


def test_odd_characters_are_stored_but_cannot_drive_a_terminal(repo):
    memory_id = repo.remember("red \x1b[31m nul \x00 half \ud83d\nsecond line")
    text = repo.text("memory", action="get", memory_id=memory_id)
    assert "second line" in text and not {"\x1b", "\x00"} & set(text)


def test_the_schemas_offer_exactly_what_is_built():
    assert set(get_args(Kind)) == {*KINDS, *KIND_ALIASES}
    for name, tool in TOOLS.items():
        action = tool.request.fields.get("action")
        assert list(tool.actions) == (list(get_args(action.annotation)) if action else [name])
