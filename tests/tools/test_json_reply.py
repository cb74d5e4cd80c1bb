import json

from icn.tools.json_reply import MOST_CHARACTERS, bounded_json
from support.repos import SERVER


def test_the_server_cuts_old_texts_before_the_current_one_and_a_command_cuts_nothing(repo):
    memory = repo.remember("Design of settlement", kind="design_doc", reasoning="one " * 15_000)
    for word in ("two ", "six "):
        repo.call("memory", action="correct", memory_id=memory, body=word * 15_000)
    whole = repo.call("memory", action="get", memory_id=memory)
    text = repo.text("memory", SERVER, action="get", memory_id=memory, format="json")
    cut = json.loads(text)
    assert len(text) <= MOST_CHARACTERS < len(json.dumps(whole))
    assert (cut["memory"]["body"], cut["cut"]) == (whole["memory"]["body"], ["memory.history[].body"])
    assert "memory.history[].body" in cut["notes"][-1]


def test_a_long_list_keeps_its_first_entries_whole():
    rows = [{"id": str(number), "tags": ["a", "b"]} for number in range(5000)]
    text = bounded_json({"notes": [], "rows": rows, "diff": "界" * 9000}, 20_000)
    kept = json.loads(text)["rows"]
    assert len(text) <= 20_000
    assert len(kept) > 50
    assert kept == rows[: len(kept)]
