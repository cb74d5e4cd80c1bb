"""Tombstones and dated edges."""

import shutil
import sqlite3

from icn.knowledge import tombstones
from icn.store import code_history

WITHOUT_CHARGE = {"shop/gateway.py": "def refund(receipt):\n    return None\n"}


def buried(repo):
    """Each tombstone's place, with the commit that removed it."""
    with repo.session() as call:
        ws = call.open()
        stones = code_history.tombstones(ws.store)
        commits = tombstones.removing_commits(ws, stones)
    return {str(stone.place): commits.get(stone) for stone in stones}


def edges(repo):
    with repo.session() as call:
        found = code_history.dated_edges(call.open().store)
    return {(e.source.symbol, e.target.symbol): (e.status, e.valid_from_commit, e.valid_until_commit) for e in found}


def test_a_tombstone_names_the_commit_that_removed_it_even_after_an_amend(shop):
    shop.write(WITHOUT_CHARGE)
    assert buried(shop) == {"shop/gateway.py::charge": None}
    shop.commit("Remove it")
    shop.git("commit", "-q", "--amend", "-m", "Stop charging")
    removal = shop.git("rev-parse", "HEAD")
    shop.replace("shop/gateway.py", "None", "0").commit("Later")
    assert buried(shop) == {"shop/gateway.py::charge": removal}


def test_a_merge_is_not_taken_for_the_removal_that_it_brings(shop):
    shop.git("switch", "-qc", "side")
    removal = shop.write({"shop/gateway.py": shop.read("shop/gateway.py").partition("\n\n\n")[2]}).commit()
    shop.git("switch", "-q", "main")
    shop.write({"shop/gateway.py": shop.read("shop/gateway.py") + "\n\nVERSION = 2\n"}).commit()
    shop.git("merge", "-q", "side", "-m", "Merge")
    assert buried(shop) == {"shop/gateway.py::charge": removal}


def test_an_edge_turns_historical_and_outlives_the_cache(shop, data_home):
    first = shop.git("rev-parse", "HEAD")
    shop.remember("Never retry", "charge")
    assert edges(shop) == {("Cart.checkout", "charge"): ("ACTIVE", first, "")}
    removal = shop.write(WITHOUT_CHARGE).commit()
    for _ in range(2):
        assert edges(shop) == {("Cart.checkout", "charge"): ("HISTORICAL", first, removal)}
        assert buried(shop) == {"shop/gateway.py::charge": removal}
        shutil.rmtree(data_home / "cache")


def test_a_deletion_made_while_the_cache_was_gone_is_noted(shop, data_home):
    shutil.rmtree(data_home / "cache")
    removal = shop.write(WITHOUT_CHARGE).commit()
    assert buried(shop) == {"shop/gateway.py::charge": removal}
    shutil.rmtree(data_home / "cache")
    shop.git("revert", "--no-edit", "HEAD")
    assert buried(shop) == {}


def test_switching_branches_revives_and_does_not_grow_the_store(shop, data_home):
    shop.remember("Never retry", "charge")
    shop.git("switch", "-qc", "side")
    shop.write(WITHOUT_CHARGE | {"shop/new.py": "def only_here():\n    pass\n"}).commit()
    seen = []
    for branch in ("side", "main") * 3:
        shop.git("switch", "-q", branch)
        seen.append((buried(shop), edges(shop)))
    assert seen[2:4] == seen[4:6]
    stones, dated = seen[-1]
    assert stones == {"shop/new.py::only_here": None}
    assert [status for status, *_ in dated.values()] == ["ACTIVE"]


def test_a_file_that_is_skipped_or_excluded_is_not_deleted(shop):
    shop.write({".icn.toml": 'exclude = ["shop/invoice.py"]\n', "shop/gateway.py": "# @generated\ndef other(): ...\n"})
    assert buried(shop) == {}


def test_a_busy_store_delays_the_note_and_not_the_answer(shop, data_home):
    shop.write(WITHOUT_CHARGE)
    writer = sqlite3.connect(next(data_home.rglob("repo.db")), isolation_level=None)
    writer.execute("BEGIN IMMEDIATE")
    assert buried(shop) == {}
    writer.close()
    assert list(buried(shop)) == ["shop/gateway.py::charge"]
