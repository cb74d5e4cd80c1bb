"""The first release noted no details or context. Its anchors stay ACTIVE on unchanged code, and gain the protection."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from icn.anchors.model import FIRST_SNAPSHOT_FIELDS, SNAPSHOT_DEFAULTS
from icn.store.events import Event
from support.exchange import icn_explore

CODE = """#: a.ts
class A {
  @Roles("admin") // why

  f(a) { // <- memory
    return login(a, {password: "hunter22"}) }
}
"""
PLAIN = CODE.replace(" // <- memory", "")
LATER = {name: default for name, default in SNAPSHOT_DEFAULTS.items() if name not in FIRST_SNAPSHOT_FIELDS}
EDITS = [("admin", "guest"), ("hunter22", "hunter23")]


@pytest.fixture
def old_scene(scene, monkeypatch):
    def record(**options):
        vouch = Event.vouch
        with monkeypatch.context() as patch:
            patch.setattr(Event, "vouch", lambda event, id_, it, *rest: vouch(event, id_, replace(it, **LATER), *rest))
            return scene(CODE, **options)

    return record


@pytest.mark.parametrize("edit", EDITS)
def test_its_commit_shows_what_it_lacks(old_scene, edit):
    story = old_scene()
    story.become(PLAIN + "g()\n").expect("ACTIVE")
    story.become(PLAIN.replace(*edit)).expect("NEEDS_REVIEW")


@pytest.mark.parametrize("edit", EDITS)
def test_without_a_commit_it_is_protected_once_verified(old_scene, edit):
    story = old_scene(commit=False)
    story.become(PLAIN + "g()\n").expect("ACTIVE")
    story.verify()
    story.become(PLAIN.replace(*edit)).expect("NEEDS_REVIEW")


def test_what_was_uncommitted_when_vouched_for_is_no_change(old_scene, repo):
    repo.write({"a.ts": PLAIN.partition("\n")[2].replace("admin", "guest")})
    repo.commit()
    old_scene(commit=False).expect("ACTIVE")


def test_what_the_first_release_exported_stays_active(repo):
    """It wrote `export.json`, here without its graph: symbols, spans and files in many languages, with no source."""
    folder = Path(__file__).parent / "first_release"
    files = json.loads((folder / "files.json").read_text("utf-8"))
    for path, text in files.items():
        (repo.root / path).parent.mkdir()
        (repo.root / path).write_bytes(text.encode())
    repo.commit()
    icn_explore(repo, "import", folder / "export.json")
    assert repo.call("memory", action="list", anchor_status="ACTIVE")["total"] == len(files) > 40


def test_a_title_that_was_stored_with_its_secret_still_finds_its_test(repo, monkeypatch, data_home):
    tests = "".join(f'it("refuses password=hunter2{n}", () => {{}})\n' for n in (1, 2))
    repo.write({"a.test.js": tests}).commit()
    with monkeypatch.context() as patch:
        patch.setattr("icn.code.parsing.redact", lambda text: text)
        patch.setattr("icn.code.references.symbols_of", lambda *_: [])  # a worker's parser is not patched
        ids = [repo.remember(summary, f"a.test.js:{line}") for line, summary in ((1, "Slow"), (2, "Flaky"))]
    assert any(b"hunter21" in path.read_bytes() for path in data_home.rglob("repo.db*"))
    for gap in ("\n", "\n\n"):
        repo.write({"a.test.js": gap + tests})
        anchors = [repo.memory(it)["anchors"][0] for it in ids]
        assert [(it["status"], it["line"] - len(gap)) for it in anchors] == [("ACTIVE", 1), ("ACTIVE", 2)]
        assert "hunter2" not in json.dumps(anchors)


def test_a_seal_that_holds_a_comment_s_password_still_fits(scene, monkeypatch):
    code = "#: a.py\ndef f():\n    # password=hunter22\n    return login(password='%s')\n"
    with monkeypatch.context() as patch:
        patch.setattr("icn.anchors.regions.SymbolRegion._asides", [])
        story = scene(code % "qwerty12", on="f", commit=False)
    story.become(code % "qwerty12" + "g()\n").expect("ACTIVE")
    story.become(code % "qwerty13").expect("NEEDS_REVIEW")
