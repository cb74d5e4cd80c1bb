"""Importing on the served page, in a real browser."""

import json

import pytest

from icn.limits import MB
from support.exchange import by_title, icn_explore, make_shop
from support.explorer import await_toast, find, saved
from support.repos import HUMAN


@pytest.fixture
def other(tmp_path):
    return make_shop(tmp_path / "other")


def exported(repo, ending=".icn"):
    file = repo.root.with_suffix(ending)
    icn_explore(repo, "export", "-o", file)
    return file


def preview(page, file):
    page.click("#import")
    page.set_input_files("#import-file", file)
    return report(page)


def report(page):
    return page.locator("#import-report:visible", has_not_text="Reading ").inner_text()


def bring_in(page, file):
    """Returns what the page says when it is done."""
    preview(page, file)
    page.click("#import-confirm")
    said = report(page)
    page.click("#importer [data-close]")
    return said


def test_a_file_is_previewed_then_imported_and_the_page_says_so(visit, server, shop, other):
    other.remember("From elsewhere", "send")
    page = visit(server.url)
    assert "From elsewhere" in preview(page, exported(other))
    assert "From elsewhere" not in by_title(shop)
    page.click("#import-confirm")
    assert report(page).startswith("Imported 1 ")
    page.wait_for_selector("#inspector :text('From elsewhere')")
    assert by_title(shop)["From elsewhere"]["authority"] == "imported"


def test_the_preview_names_what_would_change_and_a_humans_rule_changes_only_if_ticked(visit, server, shop, other):
    ticked, spared = (shop.remember(it, "send", caller=HUMAN, severity="critical") for it in ("Ticked", "Spared"))
    icn_explore(other, "import", exported(shop))
    other.call("memory", action="verify", memory_id=by_title(shop)["Never retry"]["id"])
    for rule in (ticked, spared):
        other.call("memory", action="supersede", memory_id=rule, body=f"Instead of {rule}")
    page = visit(server.url)
    said = preview(page, exported(other))
    assert "critical invariant (agent): Never retry -> verified in other.icn" in said
    assert f'(human): Spared -> superseded by "Instead of {spared}"' in said
    page.get_by_role("checkbox", name="Ticked ->").check()
    page.click("#import-confirm")
    report(page)
    assert [shop.memory(it)["status"] for it in (ticked, spared)] == ["SUPERSEDED", "ACTIVE"]
    page.click("#importer [data-close]")
    find(page, "Ticked")
    assert "from other.icn" in page.locator("#inspector .step", has_text="Superseded").inner_text()


def test_a_foreign_file_and_one_over_the_limit_are_refused_by_name(visit, server, tmp_path):
    notes, large = tmp_path / "notes.md", tmp_path / "large.json"
    notes.write_text("# Notes")
    with large.open("wb") as file:
        file.truncate(215 * MB)
    page = visit(server.url)
    for file, said in [(notes, "notes.md is not a file that ICN wrote"), (large, "over the limit of 200 MB")]:
        assert said in preview(page, file)
        assert page.is_hidden("#import-confirm")
        page.keyboard.press("Escape")


def test_an_export_with_a_note_below_it_is_imported(visit, server, shop, other):
    page = visit(server.url)
    for ending in (".md", ".json"):
        other.remember(f"Came as {ending}", "send")
        file = exported(other, ending)
        file.write_bytes(file.read_bytes() + b"\nSee you on Monday.\n")
        bring_in(page, file)
        assert f"Came as {ending}" in by_title(shop)


def test_an_amp_file_is_imported_and_a_second_import_finds_the_code_that_was_missing(visit, server, shop, tmp_path):
    entry = {"id": "a", "type": "gotcha", "msg": "Round late", "ts": 1, "file": "shop/cart.py", "function": "total"}
    file = tmp_path / "sessions.jsonl"
    file.write_text(f"{json.dumps(entry)}\n{json.dumps({'id': 'b', 'type': 'note', 'msg': 'Hello', 'ts': 2})}\n")
    page = visit(server.url)
    assert bring_in(page, file).startswith("Imported 2 ")
    find(page, "Round late")
    assert "Not found" in page.inner_text("#inspector")
    shop.write({"shop/cart.py": shop.read("shop/cart.py") + "\ndef total(items):\n    return sum(items)\n"})
    preview(page, file)
    with page.expect_event("load"):  # since the code has changed
        page.click("#import-confirm")
    await_toast(page, "Imported")
    assert page.inner_text("#inspector .anchor .link") == "total"
    assert "Not found" not in page.inner_text("#inspector")


@pytest.mark.parametrize("left", [None, "import os\n"], ids=["file deleted", "symbol deleted"])
def test_an_orphaned_rule_is_still_in_doubt_where_it_is_imported(visit, server, other, left):
    other.write({"shop/tax.py": "def tax(amount):\n    return amount * 19 // 100\n"}).commit()
    other.remember("Tax is whole", "tax", kind="invariant", severity="critical")
    other.write({"shop/tax.py": left}).commit()
    page = visit(server.url)
    bring_in(page, exported(other))
    page.click("#show-review")
    assert "Orphaned" in page.locator(".doubt", has_text="Tax is whole").inner_text()


def test_the_file_names_the_command_to_import(visit, shop):
    page = visit(saved(shop))
    page.click("#import")
    assert ("icn-explore import FILE" in page.inner_text("#importer"), page.is_hidden("#import-file")) == (True, True)
