import os
import shutil
from pathlib import Path

import pytest

from icn.errors import IcnError
from icn.tools import catalogue
from support.agent import Agent
from support.repos import SERVER


@pytest.fixture
def rule(shop):
    return shop.remember("Never retry a charge", "charge", kind="invariant")


def states(repo, action="list"):
    listed = repo.call("workspace", action=action)["repositories"]
    return [checkout["state"] for repository in listed for checkout in repository["checkouts"]]


def everything_in(folder):
    return b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file()).lower()


def test_a_missing_checkout_answers_with_what_was_last_known(shop, rule, tmp_path):
    shop.root.rename(tmp_path / "away")
    assert states(shop, "reconcile") == ["MISSING"]
    assert shop.memory(rule)["anchors"][0]["path"] == "shop/gateway.py"
    assert "MISSING" in shop.text("workspace")
    assert "Never retry a charge" in shop.text("investigate", query="retry charge")
    with pytest.raises(IcnError, match="MISSING"):
        shop.call("memory", action="verify", memory_id=rule)
    (tmp_path / "away").rename(shop.root)
    assert states(shop) == ["PRESENT"]


def test_a_checkout_on_an_unmounted_drive_is_offline(repo, tmp_path, monkeypatch):
    really_mounted = os.path.ismount
    with monkeypatch.context() as mounted:
        mounted.setattr(os.path, "ismount", lambda path: Path(path) == repo.root.parent or really_mounted(path))
        repo.call("workspace")
    repo.root.rename(tmp_path / "unmounted")
    assert states(repo) == ["OFFLINE"]


def test_archive_stops_indexing_but_never_trusts_changed_code(shop, rule):
    before = shop.call("workspace")["index"]["symbols"]
    shop.call("workspace", action="archive")
    shop.write({"shop/new.py": "def fresh():\n    return 1\n"}).replace("shop/gateway.py", "timeout=30", "timeout=60")
    assert shop.call("workspace")["index"]["symbols"] == before
    assert "Never retry a charge" in shop.text("investigate", query="retry charge")
    assert shop.memory(rule)["anchor_status"] == "NEEDS_REVIEW"
    assert shop.call("workspace", action="reindex")["index"]["symbols"] == before + 1


def test_detach_and_reindex_keep_knowledge_and_verdicts(shop, rule, data_home):
    shop.replace("shop/gateway.py", "timeout=30", "timeout=60").call("workspace")
    shop.replace("shop/gateway.py", "timeout=60", "timeout=30").call("workspace", action="detach")
    assert not list((data_home / "cache" / "repos").iterdir())
    shop.call("workspace", action="reindex")
    assert shop.memory(rule)["anchor_status"] == "NEEDS_REVIEW"


def test_a_forgotten_checkout_leaves_its_knowledge_under_the_repositorys_id(shop, rule, tmp_path):
    repo_id = shop.call("workspace")["repo_id"]
    shop.root.rename(tmp_path / "away")
    shop.call("workspace", action="forget_checkout")
    assert states(shop) == []
    (memory,) = shop.call("memory", repo_id=repo_id)["memories"]
    assert (memory["id"], memory["anchor_status"]) == (rule, "NEEDS_REVIEW")
    assert "Never retry a charge" in shop.text("workspace", repo_id=repo_id)


def test_purge_needs_confirmation(shop, rule):
    with pytest.raises(IcnError, match="confirm"):
        shop.call("workspace", SERVER, action="purge")
    assert shop.memory(rule)


def test_an_agents_purge_can_be_undone_from_the_trash(shop, rule, data_home):
    reply = shop.call("workspace", SERVER, action="purge", confirm=True)
    assert shop.call("memory")["total"] == 0
    store = data_home / "data" / "repos" / reply["repo_id"]
    shutil.rmtree(store)
    Path(reply["trash"]).rename(store)
    assert shop.memory(rule)["title"] == "Never retry a charge"


def test_the_command_line_erases_a_repository_for_good(shop, rule, data_home):
    shop.call("workspace", action="purge", confirm=True)
    assert b"never retry" not in everything_in(data_home)


def test_the_command_line_erases_what_an_agent_moved_to_the_trash(shop, rule, data_home):
    repo_id = shop.call("workspace", SERVER, action="purge", confirm=True)["repo_id"]
    shop.call("workspace", action="purge", confirm=True, repo_id=repo_id)
    assert b"never retry" not in everything_in(data_home)


def test_erasing_one_memory_leaves_no_trace_of_its_text(shop, data_home):
    contract = {"repo": "billing", "entity": "zanzibar"}
    reply = shop.call(
        "record", summary="Zanzibar is the word", symbols=["charge", "zanzibar"], warnings=["Keep charge"],
        contracts_with=contract,
    )  # fmt: skip
    secret, kept = (memory["id"] for memory in reply["memories"])
    shop.call("investigate", query="zanzibar")
    Agent(shop).send("UserPromptSubmit", prompt="is zanzibar the word?")
    shop.call("memory", action="correct", memory_id=secret, body="Zanzibar, corrected", reason="zanzibar again")
    store = Path(shop.call("workspace", action="status")["store"])
    shutil.copy(store, f"{store}.v0.bak")
    shutil.copy(store, f"{store}.v0.bak.1234.partial")
    with pytest.raises(IcnError, match="command line"):
        shop.call("workspace", SERVER, action="purge", memory_id=secret, confirm=True)
    shop.call("workspace", action="purge", memory_id=secret, confirm=True)
    assert b"zanzibar" not in everything_in(data_home)
    assert [memory["id"] for memory in shop.call("memory")["memories"]] == [kept]
    assert shop.memory(kept)["anchor_status"] == "ACTIVE"


def test_an_unknown_root_or_repository_says_what_to_do(tmp_path):
    with pytest.raises(IcnError, match="No such folder"):
        catalogue.call("workspace", {"root": str(tmp_path / "nowhere")})
    with pytest.raises(IcnError, match='action="list"'):
        catalogue.call("workspace", {"action": "purge", "confirm": True, "repo_id": "../.."})
