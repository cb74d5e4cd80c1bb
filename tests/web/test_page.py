"""The page in a real browser. Each test also proves that it sends no request and logs no error."""

import json

import pytest

from icn.web import page as page_module
from support.browser import Visit, chromium
from support.exchange import by_title, icn_explore, knowledge, make_shop


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def visit(browser):
    visits = []

    def open_page(url):
        visits.append((Visit(browser, url, reduced_motion="reduce"), url))
        return visits[-1][0].page

    yield open_page
    for visited, url in visits:
        visited.page.close()
        assert visited.errors == []
        assert [sent for sent in visited.requests if not sent.startswith(url)] == []


def saved(repo):
    file = repo.root.parent / "graph.html"
    icn_explore(repo, "--no-serve", "-o", file)
    return file.as_uri()


@pytest.fixture
def page(visit, shop):
    return visit(saved(shop))


def drawn(page, type_):
    return set(page.evaluate("t => explorer.stage.scene.nodes.filter(n => n.type == t).map(n => n.name)", type_))


def count(page, group, name):
    return page.get_by_role("group", name=group).locator("label", has_text=name).locator(".count").inner_text()


def find(page, text):
    page.fill("#search", text)
    page.keyboard.press("Enter")


def position(page, name):
    page.evaluate("() => new Promise(requestAnimationFrame)")
    named = "explorer.graph.nodes.find(n => (n.type == 'folder' ? n.name + '/' : n.name) == name)"
    x, y = page.evaluate(f"name => [{named}.screenX, {named}.screenY]", name)
    return {"x": x, "y": y}


def export(page, choice, folder):
    page.click("#export")
    with page.expect_download() as download:
        page.locator("#exports b").get_by_text(choice, exact=True).click()
    download.value.save_as(folder / download.value.suggested_filename)
    return folder / download.value.suggested_filename


def test_filters_hide_nodes_and_edges_and_keep_their_counts_live(page):
    assert (count(page, "Node type", "Memory"), count(page, "Edge kind", "Caused by")) == ("4", "1")
    page.get_by_role("checkbox", name="Critical").uncheck()
    assert "Never retry" not in drawn(page, "memory")
    assert (count(page, "Node type", "Memory"), count(page, "Edge kind", "Caused by")) == ("3", "0")
    page.get_by_role("checkbox", name="Needs review").click(modifiers=["Alt"])
    assert drawn(page, "memory") == {"Refunds may repeat"}
    page.get_by_role("checkbox", name="Calls").uncheck()
    kinds = set(page.evaluate("explorer.stage.scene.edges.map(edge => edge.kind)"))
    assert ("CALLS" in kinds, "DEFINES" in kinds) == (False, True)


def test_search_select_follow_a_connection_and_go_back(page):
    find(page, "GATEWAY timed")
    assert page.inner_text("#inspector h2") == "Customers were billed twice"
    page.get_by_role("region", name="Led to").get_by_text("Never retry").click()
    assert page.inner_text("#inspector h2") == "Never retry"
    lit = set(page.evaluate("[...explorer.stage.scene.lit].map(node => node.name)"))
    assert ({"charge", "Cart.checkout"} <= lit, "refund" in lit) == (True, False)
    page.go_back()
    page.wait_for_selector("#inspector h2:text('billed twice')")
    page.fill("#search", "(*[")
    assert page.inner_text("#results") == "Nothing matches."


def test_the_canvas_answers_mouse_and_keys(page):
    page.click("#canvas", position=position(page, "refund"))
    assert page.inner_text("#inspector h2") == "refund"
    before = position(page, "refund")
    page.keyboard.press("ArrowLeft")
    assert position(page, "refund")["x"] > before["x"]
    scale = page.evaluate("explorer.stage.camera.scale")
    page.keyboard.press("-")
    assert page.evaluate("explorer.stage.camera.scale") < scale
    page.keyboard.press("Escape")
    page.keyboard.press("n")
    assert page.inner_text("#inspector h2") == "Refunds may repeat"


def test_a_selection_names_its_neighbours_and_a_click_on_one_follows_it(page):
    find(page, "Never retry")
    cards = page.evaluate("explorer.stage.scene.fan.cards.map(card => [card.node.name, card.edge.kind, card.side])")
    assert ["Customers were billed twice", "CAUSED_BY", -1] in cards
    glyph = position(page, "charge")
    page.click("#canvas", position=glyph | {"x": glyph["x"] + 80})  # on its name
    assert page.inner_text("#inspector h2") == "charge"


def test_folding_a_folder_keeps_its_memories_on_the_stage(page, shop):
    page.dblclick("#canvas", position=position(page, "shop/"))
    assert (drawn(page, "symbol"), drawn(page, "memory")) == (set(), set(by_title(shop)))


def test_the_table_lists_the_worst_first_and_markup_stays_text(page):
    page.click("#show-table")
    titles = page.locator("#audit tbody button").all_inner_texts()
    assert titles[:2] == ["Refunds may repeat", "Never retry"]
    page.locator("#audit tbody tr").last.click()
    assert page.inner_text("#inspector h2") == titles[-1] == "</script><img src=x onerror=alert(1)><!--"
    assert "<b>bold</b> </SCRIPT> $&" in page.inner_text("#inspector")
    assert page.locator("main img, aside img").count() == 0
    page.fill("#search", "cart.py")
    assert page.locator("#audit tbody tr").count() == 1


def test_every_export_works_offline(page, visit, shop, tmp_path):
    for choice in ("Markdown", "Graph JSON", "Bundle"):
        target = make_shop(tmp_path / choice)
        icn_explore(target, "import", export(page, choice, tmp_path))
        assert knowledge(target) == knowledge(shop)
    icn_explore(shop, "export", "-o", tmp_path / "cli.json")
    assert json.loads((tmp_path / "shop-graph.json").read_bytes()) == json.loads((tmp_path / "cli.json").read_bytes())
    assert export(page, "PNG", tmp_path).read_bytes().startswith(b"\x89PNG")

    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    find(page, "Refunds")
    page.click("#export")
    page.get_by_text("Copy visible").click()
    page.wait_for_selector("#toast:text('Copied')")
    copied = page.evaluate("navigator.clipboard.readText()")
    assert ("NEEDS_REVIEW] Refunds may repeat" in copied, "Never retry" in copied) == (True, False)

    assert drawn(visit(export(page, "This page", tmp_path).as_uri()), "memory") == set(by_title(shop))


def test_a_large_repository_opens_on_its_knowledge_and_unfolds(visit, shop, monkeypatch):
    monkeypatch.setattr(page_module, "_COMPRESS_FROM", 0)
    shop.write({f"lib/m{i}.py": "".join(f"def f{i}_{j}(): pass\n" for j in range(3)) for i in range(130)})
    page = visit(saved(shop))
    assert (drawn(page, "file"), drawn(page, "folder")) == ({"billing.py", "cart.py"}, {"lib", "shop", "tests"})
    assert drawn(page, "symbol") == {"charge", "refund", "Cart", "send", "Cart.checkout"}  # anchored, or busy
    page.dblclick("#canvas", position=position(page, "lib/"))
    assert "m3.py" in drawn(page, "file")
    find(page, "f7_2")
    assert "f7_2" in drawn(page, "symbol")
    page.click("#refold")
    assert "m3.py" not in drawn(page, "file")


def test_an_empty_repository_says_how_to_start(visit, repo):
    assert "Nothing is recorded yet" in visit(saved(repo)).inner_text("#inspector")


def test_only_the_served_page_has_diffs(page, visit, server, tmp_path):
    find(page, "Refunds")
    assert page.locator(".diff").count() == 0
    served = visit(server.url)
    find(served, "Refunds")
    assert ("retries=9" in served.inner_text(".diff .added"), served.inner_text(".added mark")) == (True, "9")
    assert "retries=" not in export(served, "This page", tmp_path).read_text("utf-8")


def test_the_served_page_previews_and_imports(visit, server, shop, tmp_path):
    other = make_shop(tmp_path / "other")
    other.remember("From elsewhere", "send")
    icn_explore(other, "export", "-o", tmp_path / "other.icn")
    page = visit(server.url)
    page.click("#import")
    page.set_input_files("#import-file", {"name": "notes.md", "mimeType": "text/markdown", "buffer": b"# Notes"})
    page.wait_for_selector("#import-report:text('notes.md is not a file that ICN wrote')")
    page.set_input_files("#import-file", tmp_path / "other.icn")
    page.wait_for_selector("#import-report:text('From elsewhere')")
    assert "From elsewhere" not in by_title(shop)
    page.click("#import-confirm")
    page.wait_for_selector("#inspector :text('From elsewhere')")
    assert by_title(shop)["From elsewhere"]["authority"] == "imported"
