"""The page in a real browser: the graph, the filters, the search, the table and the exports."""

import json

from icn.knowledge.lifecycle import erase_memory
from icn.web import page as page_module
from support.exchange import by_title, icn_explore, knowledge, make_shop
from support.explorer import await_toast, copy_visible, count, drawn, export, find, listed, position, reload, saved

LIBRARY = {f"lib/m{i}.py": "".join(f"def f{i}_{j}(): pass\n" for j in range(3)) for i in range(130)}  # opens folded


def only(page, name):
    page.get_by_role("button", name=f"Only {name}", exact=True).click()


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


def test_a_card_too_narrow_for_a_class_and_its_method_names_the_method(visit, shop):
    method = "class AnOrderThatWaitsForItsPaymentToBeSettled:\n    def retry(self):\n        charge(self)\n"
    page = visit(saved(shop.write({"shop/order.py": f"from shop.billing import charge\n{method}"})))
    find(page, "charge")
    position(page, "charge")
    assert {"retry", "Cart.checkout"} <= set(page.evaluate("explorer.stage.scene.fan.cards.map(it => it.lines[0][0])"))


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
    assert (page.locator("#audit tbody tr").count(), page.inner_text("#listed")) == (1, "1 of 4 memories")


def test_every_export_works_offline(page, visit, shop, tmp_path):
    for choice in ("Markdown", "Graph JSON", "Bundle"):
        target = make_shop(tmp_path / choice)
        icn_explore(target, "import", export(page, choice, tmp_path))
        assert knowledge(target) == knowledge(shop)
    icn_explore(shop, "export", "-o", tmp_path / "cli.json")
    assert json.loads((tmp_path / "shop-graph.json").read_bytes()) == json.loads((tmp_path / "cli.json").read_bytes())
    assert export(page, "PNG", tmp_path).read_bytes().startswith(b"\x89PNG")

    find(page, "Refunds")
    copied = copy_visible(page)
    assert ("NEEDS_REVIEW] Refunds may repeat" in copied, "Never retry" in copied) == (True, False)

    assert drawn(visit(export(page, "This page", tmp_path).as_uri()), "memory") == set(by_title(shop))


def test_a_large_repository_opens_on_its_knowledge_and_unfolds(visit, shop, monkeypatch):
    monkeypatch.setattr(page_module, "_COMPRESS_FROM", 0)
    shop.write(LIBRARY)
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
    no_code = visit(saved(repo)).inner_text("#inspector")
    assert ("No code was found" in no_code, "--root" in no_code, "harvest" in no_code) == (True, True, False)
    assert "icn harvest" in visit(saved(repo.write({"a.py": "def f(): pass\n"}))).inner_text("#inspector")


def test_only_the_served_page_has_diffs(page, visit, server, tmp_path):
    find(page, "Refunds")
    assert page.locator(".diff").count() == 0
    served = visit(server.url)
    find(served, "Refunds")
    assert ("retries=9" in served.inner_text(".diff .added"), served.inner_text(".added mark")) == (True, "9")
    assert "retries=" not in export(served, "This page", tmp_path).read_text("utf-8")


def test_one_kind_is_shown_and_all_filters_are_cleared_by_visible_controls(page, shop):
    only(page, "Decision")
    assert drawn(page, "memory") == {"Refunds may repeat"}
    only(page, "Critical")
    assert drawn(page, "memory") == set()
    page.click("#clear-filters")
    assert drawn(page, "memory") == set(by_title(shop))
    assert "Amber ring: in doubt" in page.inner_text("#filters")


def test_counted_edges_are_drawn_though_folded_and_the_inspector_follows_the_filters(visit, shop):
    callers = {f"lib/deep/c{i}.py": f"from shop.billing import charge\ndef c{i}(): charge(1)\n" for i in range(5)}
    page = visit(saved(shop.write(LIBRARY | callers)))
    only(page, "Critical")
    only(page, "Impacts")
    edges = page.evaluate("explorer.stage.scene.edges.map(edge => edge.kind)")
    assert edges == ["IMPACTS"] * int(count(page, "Edge kind", "Impacts"))
    assert len(edges) >= 6
    overview = page.inner_text("#inspector")
    assert ("Refunds may repeat" in overview, "Hidden by a filter: 3" in overview) == (False, True)
    find(page, "Cart.checkout")
    assert (listed(page, "Impacted by"), listed(page, "Calls")) == (["Never retry"], [])


def test_a_search_names_what_a_filter_hides(page):
    only(page, "Critical")
    page.fill("#search", "refunds may")
    assert page.locator("#results h3").all_text_contents() == ["Hidden by a filter1"]
    page.keyboard.press("Enter")
    assert page.inner_text("#inspector h2") == "Refunds may repeat"


def test_a_search_lights_a_folded_symbol(visit, shop):
    page = visit(saved(shop.write(LIBRARY)))
    page.fill("#search", "f77_1")
    page.wait_for_function("explorer.stage.onScreen.some(node => node.name == 'f77_1')")
    assert page.evaluate("[...explorer.stage.scene.lit].map(node => node.name)") == ["f77_1"]


def test_fit_keeps_the_cards_of_the_selection_on_the_canvas(visit, shop):
    page = visit(saved(shop.write(LIBRARY)))
    find(page, "charge")
    page.click("#fit")
    position(page, "charge")
    boxes = page.evaluate("explorer.stage.scene.fan.cards.map(card => explorer.stage.scene.fan.boxOf(card))")
    canvas = page.locator("#canvas").bounding_box()
    assert len(boxes) > 3
    for box in boxes:
        assert 0 <= box["x"] <= canvas["width"] - box["width"]
        assert 0 <= box["y"] <= canvas["height"] - box["height"]


def test_sorting_has_a_way_back_to_worst_first(page):
    page.click("#show-table")
    titles = page.locator("#audit tbody button")
    worst_first = titles.all_inner_texts()
    page.click("th :text('Memory')")
    assert titles.all_inner_texts() == sorted(worst_first) != worst_first
    page.click("#worst-first")
    assert titles.all_inner_texts() == worst_first


def test_the_address_names_the_same_function_after_an_edit_above_it(visit, server, shop):
    page = visit(server.url)
    find(page, "refund")
    shop.replace("shop/billing.py", "def send", "def added():\n    pass\n\ndef send")
    reload(page)
    assert page.inner_text("#inspector h2") == "refund"
    find(page, "added")
    page.go_back()
    page.wait_for_selector("#inspector h2:text-is('refund')")


def test_a_link_may_shorten_an_id_and_an_unknown_one_is_named(visit, shop):
    url = saved(shop)
    page = visit(url)
    page.goto(f"{url}#{by_title(shop)['Never retry']['id'][:7]}")
    page.wait_for_selector("#inspector h2:text('Never retry')")
    for fragment, said in [("m", "4 memories start with #m."), ("gone%", "no memory or code here at #gone%")]:
        page.goto(f"{url}#{fragment}")
        await_toast(page, said)


def test_copy_visible_gives_the_claim_and_its_reasoning(page):
    find(page, "billed twice")
    assert "] Customers were billed twice\n  The gateway timed out." in copy_visible(page)


def test_what_was_erased_is_neither_served_nor_exported(visit, server, shop, tmp_path):
    erased = shop.remember("Blurted out", "send")
    page = visit(server.url)
    with shop.session() as call:
        erase_memory(call.open(), erased)
    shop.remember("Said instead", "send")
    reload(page)
    for text in (page.content(), *(export(page, it, tmp_path).read_text("utf-8") for it in ("Markdown", "This page"))):
        assert ("Blurted out" in text, "Said instead" in text) == (False, True)


def test_the_markdown_says_that_statuses_include_uncommitted_edits(page, tmp_path):
    assert "with the uncommitted edits" in export(page, "Markdown", tmp_path).read_text("utf-8")


def test_page_and_canvas_follow_the_systems_theme(page):
    corner = "document.querySelector('#canvas').getContext('2d').getImageData(0, 0, 1, 1).data[0]"
    for scheme, ground in [("dark", (21, 26, 46)), ("light", (241, 242, 248))]:
        page.emulate_media(color_scheme=scheme)
        page.wait_for_function(f"{corner} == {ground[0]}")
        assert page.evaluate("getComputedStyle(document.body).backgroundColor") == f"rgb{ground}"


def test_a_narrow_window_is_readable(page):
    for width in (375, 683, 960, 1024, 1200):
        page.set_viewport_size({"width": width, "height": 740})
        for view, text in [("table", "#audit td:nth-child(2)"), ("review", ".doubt h2"), ("graph", "#canvas")]:
            page.click(f"#show-{view}")
            assert page.locator(text).first.bounding_box()["width"] >= 280, (width, view)
            panels = page.locator("body, header, .panel:visible")
            assert panels.evaluate_all("all => all.filter(it => it.scrollWidth > it.clientWidth).length") == 0
    page.set_viewport_size({"width": 375, "height": 740})
    page.click("#show-filters")
    only(page, "Critical")
    assert drawn(page, "memory") == {"Never retry"}
