import os
import shutil
import sqlite3
import stat
from contextlib import closing
from pathlib import Path

import pytest

from icn import db
from icn.errors import IcnError
from support.agent import Agent


@pytest.fixture
def rule(shop):
    return shop.remember("Never retry a charge", "charge", kind="invariant")


@pytest.fixture
def store(shop, rule):
    return Path(shop.call("workspace", action="status")["store"])


def scribble(path, start=0):
    content = path.read_bytes()
    path.write_bytes(content[:start] + b"\xab" * (len(content) - start))


@pytest.mark.parametrize("harm", [Path.unlink, scribble, lambda path: scribble(path, 4096)])
def test_a_lost_or_damaged_catalog_is_rebuilt_from_the_stores(shop, rule, data_home, harm):
    shop.replace("shop/gateway.py", "timeout=30", "timeout=60").call("workspace")
    shop.replace("shop/gateway.py", "timeout=60", "timeout=30")
    harm(data_home / "catalog.db")
    assert shop.memory(rule)["anchor_status"] == "NEEDS_REVIEW"  # so it is still the same checkout, too


def test_a_store_restored_by_itself_is_found_again(shop, rule, store, data_home):
    content = store.read_bytes()
    shutil.rmtree(data_home)
    store.parent.mkdir(parents=True)
    store.write_bytes(content)
    assert shop.memory(rule)["anchor_status"] == "ACTIVE"


@pytest.mark.parametrize("start", [0, 4096, 40960])
def test_a_damaged_cache_rebuilds_itself(shop, rule, data_home, start):
    for path in (data_home / "cache").rglob("*.db"):
        scribble(path, start)
    assert shop.call("investigate", query="charge")["capsules"][0]["memories"][0]["id"] == rule


@pytest.mark.parametrize("start", [0, 16384])
def test_a_damaged_store_is_reported_and_left_untouched(shop, store, start):
    scribble(store, start)
    before = store.read_bytes()
    with pytest.raises(IcnError, match="damaged"):
        shop.remember("Anything")
    assert "damaged" in shop.text("workspace", action="health")
    assert store.read_bytes() == before


def scribble_on_one_page(path, name):
    with closing(sqlite3.connect(path)) as connection:
        (page,) = connection.execute("SELECT rootpage FROM sqlite_master WHERE name = ?", (name,)).fetchone()
    with path.open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"\xab" * 4096)


def test_open_finds_damage_in_a_part_of_the_store_that_it_does_not_need(shop, store):
    scribble_on_one_page(store, "versions")
    before = store.read_bytes()
    shop.replace("shop/gateway.py", "timeout=30", "timeout=60")
    with pytest.raises(IcnError, match="is damaged"):
        shop.call("workspace")
    assert store.read_bytes() == before


def test_a_catalog_with_a_damaged_index_is_rebuilt(shop, rule, data_home):
    scribble_on_one_page(data_home / "catalog.db", "sqlite_autoindex_checkouts_2")
    assert shop.memory(rule)["anchor_status"] == "ACTIVE"


def test_a_newer_store_is_reported_and_left_untouched(shop, store):
    with closing(sqlite3.connect(store)) as connection:
        connection.execute("PRAGMA user_version = 999")
    before = store.read_bytes()
    with pytest.raises(IcnError, match="Upgrade ICN"):
        shop.call("workspace")
    assert store.read_bytes() == before


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such modes")
def test_a_store_is_readable_by_its_owner_alone(store):
    assert [stat.S_IMODE(path.stat().st_mode) for path in (store, store.parent)] == [0o600, 0o700]


def test_reading_and_recording_leave_git_status_alone(shop, rule):
    shop.call("investigate", query="charge")
    assert shop.git("status", "--porcelain", "--ignored") == ""


def test_a_read_does_not_wait_for_a_writer_and_still_sees_the_edit(shop, rule, store, monkeypatch):
    monkeypatch.setattr(db, "BUSY_TIMEOUT_S", 2.0)  # a wait would end in an error
    with closing(sqlite3.connect(store, isolation_level=None)) as writer:
        writer.execute("BEGIN IMMEDIATE")
        shop.replace("shop/gateway.py", "timeout=30", "timeout=60")
        assert shop.memory(rule)["anchor_status"] == "NEEDS_REVIEW"
        assert "NEEDS_REVIEW" in shop.text("investigate", query="charge")


FIRST = ["CREATE TABLE notes (text TEXT)", "INSERT INTO notes VALUES ('kept')"]


def test_a_store_is_backed_up_before_a_migration(tmp_path):
    db.connect(tmp_path / "x.db", [FIRST], durable=True).close()
    with closing(db.connect(tmp_path / "x.db", [FIRST, ["UPDATE notes SET text = 'new'"]], durable=True)) as migrated:
        assert migrated.execute("SELECT text FROM notes").fetchone()[0] == "new"
    with closing(sqlite3.connect(tmp_path / "x.db.v1.bak")) as backup:
        assert backup.execute("SELECT text, user_version FROM notes, pragma_user_version").fetchall() == [("kept", 1)]


def test_a_migration_that_fails_changes_nothing(tmp_path):
    db.connect(tmp_path / "x.db", [FIRST], durable=True).close()
    with pytest.raises(sqlite3.OperationalError):
        db.connect(tmp_path / "x.db", [FIRST, ["DELETE FROM notes", "NOT SQL"]], durable=True)
    with closing(db.connect(tmp_path / "x.db", [FIRST], durable=True)) as unchanged:
        assert unchanged.execute("SELECT text FROM notes").fetchone()[0] == "kept"


def test_an_emptied_store_is_not_taken_for_a_new_one(shop, store):
    store.write_bytes(b"")
    with pytest.raises(IcnError, match="is damaged"):
        shop.remember("Anything")
    assert store.read_bytes() == b""
    store.unlink()
    assert shop.call("memory")["total"] == 0


def test_a_hook_gets_over_a_lost_catalog(shop, rule, data_home):
    (data_home / "catalog.db").unlink()
    assert rule in Agent(shop).read("shop/gateway.py")


def test_a_data_folder_inside_the_checkout_stays_out_of_git(shop, monkeypatch):
    monkeypatch.setenv("INFINITE_CODE_HOME", str(shop.root / "icn-data"))
    shop.remember("Anything", "charge")
    shop.call("workspace")
    assert shop.git("status", "--porcelain") == ""
