"""Files that a later ICN wrote: what this one keeps of them, what it trusts, and what an upgrade makes of them."""

import base64
import json
import re
import shutil
import subprocess
import sys
import time
import zlib
from contextlib import closing
from pathlib import Path

import pytest

import icn
from icn.exchange import event_files, formats
from icn.knowledge import lifecycle
from icn.store.connection import Store
from icn.store.events import form_id
from support.exchange import by_title, icn_explore, make_shop, rows, share

RELEASE = Path(__file__).parents[1] / "released/fixtures/format-1"
SECRET = "AKIA" + "A1" * 8


def rule_in(event):
    return next(memory for memory in event["memories"] if memory["title"] == "Never retry")


def snapshot_in(event):
    return next(iter(event["forms"].values()))


def about_the_rule(event, **fields):
    return {"memory_id": rule_in(event)["memory_id"], **fields}


# Each leaves the word "novel" in the event.
ADDITIONS = {
    "event field": lambda event: event.update(novel=False),
    "fact field": lambda event: rule_in(event).update(tags={"novel": [0, None]}),
    "vouching field": lambda event: event["vouchings"][0].update(novel=1),
    "snapshot field": lambda event: snapshot_in(event).update(novel=["x"]),
    "list of facts": lambda event: event.update(gadgets=[about_the_rule(event, pattern="novel")]),
    "anchor kind": lambda event: snapshot_in(event).update(scope="novel"),
    "memory kind": lambda event: rule_in(event).update(kind="novel"),
    "event type": lambda event: event.update(type="novel"),
    "link kind": lambda event: event.update(
        links=[about_the_rule(event, kind="novel", target=event["memories"][0]["memory_id"])]
    ),
}


@pytest.fixture
def document(tmp_path):
    """Of a shared file with a summary and a rule, both on `charge`."""
    writer = make_shop(tmp_path / "writer")
    writer.remember("Summary", "charge", invariants=["Never retry"])
    share(writer, "--all")
    [file] = (writer.root / ".icn/events").iterdir()
    return json.loads(file.read_text("utf-8"))


@pytest.fixture
def reader(tmp_path):
    return make_shop(tmp_path / "reader")


def deliver(repo, document, **header):
    repo.write({".icn/events/a.json": json.dumps(document | header)})


def logged(repo):
    return "".join(data for (data,) in rows(repo, "SELECT data FROM events"))


@pytest.mark.parametrize("addition", ADDITIONS)
def test_what_is_not_known_is_kept_and_passed_on(document, reader, tmp_path, addition):
    ADDITIONS[addition](document["event"])
    deliver(reader, document, version=7, readable_by=1)
    rule = by_title(reader)["Never retry"]
    is_judged = addition not in ("snapshot field", "anchor kind")
    assert rule["anchor_status"] == ("ACTIVE" if is_judged else "NEEDS_REVIEW")
    assert "Never retry" in reader.text("memory", action="get", memory_id=rule["id"])
    assert "Never retry" in reader.text("investigate", query="charge")

    (reader.root / ".icn/events/a.json").unlink()
    share(reader, *(memory["id"] for memory in by_title(reader).values()))
    [file] = (reader.root / ".icn/events").iterdir()
    passed_on = json.loads(file.read_text("utf-8"))
    assert (passed_on["version"], passed_on["readable_by"]) == (2, 1)
    assert passed_on["event"] == document["event"] | {key: passed_on["event"][key] for key in ("authority", "origin")}

    third = make_shop(tmp_path / "third")
    icn_explore(reader, "export", "-o", tmp_path / "out.md")
    assert '"version": 2' in (tmp_path / "out.md").read_text("utf-8")
    icn_explore(third, "import", tmp_path / "out.md")
    assert "novel" in logged(third)
    assert by_title(third)["Never retry"]["anchor_status"] == rule["anchor_status"]


@pytest.mark.parametrize("header", [{"version": 2}, {"version": 3, "readable_by": 2}])
def test_a_file_that_needs_a_later_reader_waits_for_the_upgrade(document, reader, monkeypatch, header):
    deliver(reader, document, **header)
    time.sleep(0.1)  # so that the folder's stamp would be believed
    reply = reader.call("memory", action="list")
    assert (reply["memories"], "Upgrade ICN" in reply["notes"][-1]) == ([], True)
    monkeypatch.setattr(formats, "VERSION", 2)
    assert "Never retry" in by_title(reader)


def test_what_is_not_known_is_redacted_kept_apart_and_erased(document, reader, tmp_path):
    event = document["event"]
    event.update(note=SECRET, gadgets=[about_the_rule(event, pattern=f"novel {SECRET}", source="body_marker")])
    rule_in(event).update(login={"password": "hunter2hunter2"})
    snapshot_in(event).update(seen={SECRET: [SECRET]})
    deliver(reader, document)
    assert "novel [REDACTED:aws_key]" in logged(reader)
    assert not any(
        secret in logged(reader) + str(rows(reader, "SELECT * FROM forms")) for secret in (SECRET, "hunter2")
    )

    ids = {title: memory["id"] for title, memory in by_title(reader).items()}
    icn_explore(reader, "export", "-o", tmp_path / "rule.md", ids["Never retry"])
    icn_explore(reader, "export", "-o", tmp_path / "summary.md", ids["Summary"])
    assert "novel" in (tmp_path / "rule.md").read_text("utf-8")
    assert "body_marker" not in (tmp_path / "rule.md").read_text("utf-8")
    assert "gadgets" not in (tmp_path / "summary.md").read_text("utf-8")

    with reader.session() as call:
        lifecycle.erase_memory(call.open(), ids["Never retry"])
    reader.write({".icn/events/again.json": json.dumps(document)})
    assert list(by_title(reader)) == ["Summary"]
    assert "novel" not in logged(reader)


@pytest.mark.parametrize("addition", [name for name in ADDITIONS if name.endswith(("field", "facts"))])
def test_an_upgrade_brings_back_what_the_first_release_dropped(document, reader, addition):
    deliver(reader, document)
    time.sleep(0.1)
    assert by_title(reader)["Never retry"]["anchor_status"] == "ACTIVE"
    vouchings = rows(reader, "SELECT count(*) FROM vouchings")
    # The store is now as that release leaves it, having read this file with the addition in it.
    ADDITIONS[addition](document["event"])
    (reader.root / ".icn/events/a.json").write_text(json.dumps(document), "utf-8")
    rows(reader, "DELETE FROM meta WHERE key IN ('reader', 'unsure_files')")

    (reader.root / ".icn/events/a.json").rename(reader.root / "on-another-branch")
    assert "novel" not in logged(reader)
    (reader.root / "on-another-branch").rename(reader.root / ".icn/events/a.json")
    assert "novel" in logged(reader)
    expected = "NEEDS_REVIEW" if addition == "snapshot field" else "ACTIVE"
    assert by_title(reader)["Never retry"]["anchor_status"] == expected
    assert rows(reader, "SELECT count(*) FROM vouchings") == vouchings


def test_a_second_copy_adds_a_missing_anchor_and_rewrites_nothing(document, reader):
    deliver(reader, document | {"event": document["event"] | {"vouchings": [], "dependencies": [], "forms": {}}})
    assert by_title(reader)["Never retry"]["anchor_status"] == "UNANCHORED"
    rule_in(document["event"]).update(title="Always retry")
    reader.write({".icn/events/b.json": json.dumps(document)})
    assert by_title(reader)["Never retry"]["anchor_status"] == "ACTIVE"
    assert "Always" not in logged(reader)


def test_an_import_holds_back_unknown_facts_about_what_was_written_here(document, reader, tmp_path):
    rule = reader.remember("Ours", "charge")
    document["event"]["gadgets"] = [{"memory_id": rule, "pattern": "novel"}]
    (tmp_path / "a.json").write_text(json.dumps(document), "utf-8")
    assert f"written here ({rule})" in icn_explore(reader, "import", tmp_path / "a.json")
    assert "novel" not in logged(reader)


def test_the_next_release_projects_what_this_one_only_kept(document, reader, tmp_path):
    """That release is this source with a list of facts and a snapshot field added, as docs/extending.md tells."""
    ADDITIONS["snapshot field"](event := document["event"])
    event["gadgets"] = [about_the_rule(event, target="novel")]
    deliver(reader, document, version=2, readable_by=1)
    rule = by_title(reader)["Never retry"]
    assert rule["anchor_status"] == "NEEDS_REVIEW"
    shutil.rmtree(reader.root / ".icn")
    snapshots = rows(reader, "SELECT id FROM forms")
    with reader.session() as call:
        repo_id = call.open().checkout.repo_id

    package = shutil.copytree(Path(icn.__file__).parent, tmp_path / "next/icn")
    for path, before, line in [
        ("anchors/model.py", "\n    @classmethod\n    def from_data", "    novel: tuple[str, ...] = ()\n"),
        ("store/events.py", "class Contract(Fact)", "class Gadget(Fact):\n    target: Text\n"),
        ("store/events.py", "    forms: dict[", "    gadgets: list[Gadget] = []\n"),
        (
            "store/log.py",
            '    store.insert("links"',
            '    store.insert("links", [(it.memory_id, "GADGET", it.target) for it in event.gadgets])\n',
        ),
    ]:
        (package / path).write_text((package / path).read_text("utf-8").replace(before, line + before, 1), "utf-8")
    program = f"from icn.tools.session import Call\nwith Call({str(reader.root)!r}) as call: call.open()"
    subprocess.run([sys.executable, "-c", program], cwd=package.parent, check=True)

    with closing(Store(repo_id)) as store:
        assert store.rows("SELECT source, target FROM links WHERE kind = 'GADGET'") == [(rule["id"], "novel")]
        assert store.column("SELECT DISTINCT status FROM placements") == ["ACTIVE"]
        assert store.rows("SELECT id FROM forms") == snapshots


def test_what_the_first_release_wrote_is_written_again_byte_for_byte(reader):
    files = sorted((RELEASE / "project/.icn/events").iterdir())
    assert files
    with reader.session() as call:
        checkout = call.open().checkout
    for file in files:
        document = json.loads(file.read_text("utf-8"))
        event = event_files.decode(document)
        assert {key: form_id(snapshot) for key, snapshot in event.forms.items()} == {key: key for key in event.forms}
        _, content = event_files.encode(event, checkout.root, document["shared_by"])
        assert unpacked(content.decode()) == unpacked(file.read_text("utf-8"))


def unpacked(text):
    """Builds of zlib differ in how they pack the same source."""
    return re.sub(r'"source": "(.+?)"', lambda found: str(zlib.decompress(base64.b64decode(found[1]))), text)
