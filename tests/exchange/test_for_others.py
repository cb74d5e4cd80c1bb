"""Exports for those without ICN leave the rest of their files alone."""

import errno
import json
import os
from pathlib import Path

import pytest
from click.testing import CliRunner

from icn.cli.harvest import command as harvest
from icn.errors import IcnError
from icn.exchange.formats import without_machine_paths
from support.exchange import by_title, icn_explore, make_shop
from support.trees import needs_posix

RULE = "Never retry a charge"


@pytest.fixture
def shop(tmp_path):
    shop = make_shop(tmp_path / "shop")
    shop.remember(RULE, "charge", kind="invariant")
    return shop


def export(shop, form, name):
    icn_explore(shop, "export", "--as", form, "-o", shop.root / name)


def test_amp_keeps_others_entries_and_reads_back_with_kinds_and_places(shop, tmp_path):
    gone = shop.remember("Tried a queue", kind="failed_attempt")
    shop.call("memory", action="resolve", memory_id=gone, reason="Moot")
    shop.write({"out/sessions.jsonl": '{"msg": "Theirs"}\n'})
    for _ in range(2):
        export(shop, "amp", "out")
    entries = [json.loads(line) for line in shop.read("out/sessions.jsonl").splitlines()]
    assert [entry.get("type") for entry in entries] == [None, "gotcha", "attempt"]

    other = make_shop(tmp_path / "other")
    icn_explore(other, "import", shop.root / "out")
    rule = by_title(other)[RULE]
    assert (rule["kind"], rule["anchors"][0]["symbol"]) == ("invariant", "charge")
    assert by_title(other)["Tried a queue"]["status"] == "RESOLVED"


def test_the_block_is_replaced_in_place_and_harvest_passes_over_it(shop):
    shop.remember("Looked at the logs today", kind="note")
    export(shop.write({"AGENTS.md": "Always run the tests.\r\n"}), "agents", "AGENTS.md")
    file = shop.root / "AGENTS.md"
    file.write_bytes(file.read_bytes() + b"\r\nNever push to main.\r\n")
    shop.remember("Never write <!-- icn:rules:end --> in a page", kind="convention", applies_to=["repo"])
    export(shop, "agents", "AGENTS.md")

    text = file.read_bytes().decode()
    assert text.startswith("Always run the tests.\r\n") and text.endswith("\r\nNever push to main.\r\n")
    assert text.count(f"::charge`: {RULE}") == 1 and "in a page" in text and "the logs" not in text
    assert text.count("\n") == text.count("\r\n")
    found = json.loads(CliRunner().invoke(harvest, ["--root", str(shop.root), "--json"]).output)["memories"]
    assert [it["title"] for it in found] == ["Always run the tests.", "Never push to main."]


def test_a_block_with_no_end_is_refused_and_the_file_stays(shop):
    text = "<!-- icn:rules:begin -->\nOur own words\n"
    with pytest.raises(IcnError, match="Nothing was written"):
        export(shop.write({"AGENTS.md": text}), "agents", "AGENTS.md")
    assert shop.read("AGENTS.md") == text


def test_a_full_disk_leaves_the_teams_file_as_it_was(shop, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    shop.write({"AGENTS.md": "Our own words\n"})
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(IcnError, match="No space left"):
        export(shop, "agents", "AGENTS.md")
    assert shop.read("AGENTS.md") == "Our own words\n"


@needs_posix
@pytest.mark.parametrize("command", ["export --as agents -o AGENTS.md", "export -o all.md", "--no-serve -o graph.html"])
def test_nothing_is_written_through_a_link_out_of_the_repository(shop, tmp_path, monkeypatch, command):
    (tmp_path / "profile").write_text("mine")
    (shop.root / command.split()[-1]).symlink_to(tmp_path / "profile")
    monkeypatch.chdir(shop.root)
    with pytest.raises(IcnError, match="leads out of the repository"):
        icn_explore(shop, *command.split())
    assert (tmp_path / "profile").read_text() == "mine"


@needs_posix
def test_the_folders_of_a_container_rewrite_no_route_scope_or_address(monkeypatch):
    monkeypatch.setenv("HOME", "/")
    said = ["GET /app/login must not be cached", "/app/", "See https://example.com/a"]
    assert without_machine_paths(said, Path("/app")) == said
    monkeypatch.setenv("HOME", "/home/me")
    assert without_machine_paths("/srv/app/a.py, /home/me/b", Path("/srv/app")) == "a.py, ~/b"
