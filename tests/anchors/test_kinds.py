"""A kind of anchor is one file, and one that this version lacks is kept but never trusted."""

import subprocess
import sys

import pytest

from icn.anchors import kinds
from icn.errors import IcnError

SETTING = """
from icn.anchors import verdicts
from icn.anchors.kinds import AnchorKind
from icn.anchors.regions import Region
from icn.code.model import Symbol, Target


class Setting(Region):
    scope = "setting"


def find(file, name):
    for number, line in enumerate(file.data.decode().splitlines(), 1):
        key, _, value = line.partition("=")
        if key.strip() == name:
            region = Setting(file, name)
            region.lines, region.text = (number, number), value.strip()
            return region


class SettingKind(AnchorKind):
    def read_reference(self, file, name):
        if region := find(file, name):
            return Target(self.name, file.path, *region.lines, Symbol(file.path, name, self.name, *region.lines))

    def capture(self, file, target):
        return find(file, target.symbol.name)

    def locate(self, snapshots, seen, tree):
        vouched = snapshots[0]
        region = find(tree.file(vouched.path), vouched.symbol)
        if region.text == vouched.source:
            return verdicts.Verdict("ACTIVE", 1.0, "unchanged", region, (vouched,))
        return verdicts.changed(vouched, region)


KIND = SettingKind("setting")
"""


@pytest.fixture
def version(tmp_path, monkeypatch):
    """Switches between this version and one whose folder of kinds has one more file."""
    folder, own = tmp_path / "more_kinds", list(kinds.__path__)
    folder.mkdir()
    (folder / "setting.py").write_text(SETTING)

    def switch(*, newer):
        monkeypatch.setattr(kinds, "__path__", [*own, str(folder)] if newer else own)
        monkeypatch.setattr(kinds, "_KINDS", {})

    yield switch
    sys.modules.pop("icn.anchors.kinds.setting", None)


@pytest.fixture
def memory(repo, version):
    version(newer=True)
    repo.write({"app.conf": "retries = 0\ntimeout = 30\n"}).commit()
    return repo.remember("A retry charges twice", "app.conf::retries", kind="invariant")


def anchor(repo, memory):
    (found,) = repo.memory(memory)["anchors"]
    return found


def test_one_file_adds_a_kind_with_its_references(repo, memory):
    repo.write({"app.conf": "timeout = 60\nretries=0\n"})
    assert anchor(repo, memory).items() >= {"status": "ACTIVE", "symbol": "retries", "line": 2}.items()
    repo.replace("app.conf", "retries=0", "retries=3")
    assert anchor(repo, memory)["status"] == "NEEDS_REVIEW"
    repo.call("memory", action="verify", memory_id=memory, reason="Charges are idempotent now")
    assert anchor(repo, memory)["status"] == "ACTIVE"


@pytest.mark.parametrize("action", ["symbol", "why"])
def test_its_references_work_in_the_tools_that_read(repo, memory, action):
    assert "A retry charges twice" in str(repo.call("investigate", action=action, symbol="app.conf::retries"))


def test_an_unknown_kind_is_not_trusted_and_the_upgrade_finds_no_trace_of_that(repo, memory, version):
    version(newer=False)
    repo.replace("app.conf", "30", "60")
    assert anchor(repo, memory)["status"] == "NEEDS_REVIEW"
    assert "upgrade ICN" in anchor(repo, memory)["reason"]
    with pytest.raises(IcnError, match="upgrade ICN"):
        repo.call("memory", action="verify", memory_id=memory, reason="It looks fine")
    version(newer=True)
    assert anchor(repo, memory)["status"] == "ACTIVE"


def test_a_hook_can_ask_the_kinds_without_loading_the_cascade():
    code = "import sys; from icn.anchors.kinds import all_kinds; print(*all_kinds(), *sys.modules)"
    printed = set(
        subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    )
    assert printed >= {"symbol", "span", "file"}
    assert not printed & {"dataclasses", "typing", "icn.anchors.model", "icn.anchors.regions"}
