import json

from icn.tools.reply import Page
from icn.tools.session import Caller


def test_an_empty_repository_gets_a_map_and_a_way_to_start(shop):
    text = shop.text("workspace")
    assert text.startswith(f"root: {shop.root}\n")
    assert "shop (3)" in text and "icn harvest" in text


def test_the_briefing_has_headlines_and_where_we_were_but_no_bodies(shop):
    shop.remember("Never retry", "charge", kind="invariant", reasoning="THE BODY", failed_attempts=["Tried backoff"])
    shop.remember("Rounds down", "Cart.total")
    shop.remember("Halfway through the tax change", kind="checkpoint")
    shop.replace("shop/cart.py", "count > 0", "count > 1")
    text, briefing = shop.text("workspace"), shop.call("workspace")["briefing"]
    for expected in ("Never retry", "Tried backoff", "Rounds down", "Halfway through", "shop/cart.py", "NEEDS_REVIEW"):
        assert expected in text and expected in json.dumps(briefing)
    assert "THE BODY" not in text + json.dumps(briefing)


def test_the_briefing_stays_small_and_keeps_critical_rules(shop):
    shop.remember("The one that matters", "charge", kind="invariant", severity="critical")
    many = [f"Claim {number} " + "and so on " * 40 for number in range(60)]
    shop.remember("Much", "Cart.total", warnings=many, failed_attempts=many, decisions=many)
    shop.replace("shop/cart.py", "count > 0", "count > 1")
    for form in (shop.text("workspace"), json.dumps(shop.call("workspace")["briefing"])):
        assert len(form) <= 4800 and "The one that matters" in form
    assert "Left out: " in shop.text("workspace").splitlines()[-1]


def test_harvested_memories_do_not_fill_the_briefing(shop):
    shop.call("record", Caller("harvested"), summary="Found", warnings=[f"Comment {n}" for n in range(9)])
    text = shop.text("workspace")
    assert text.count("Comment") == 2 and "7 rules" in text


def test_a_page_cuts_the_least_important_first_and_says_so():
    page = Page(budget=30)
    page.line("root: here")
    page.section("Callers:", [f"caller number {n}" for n in range(50)], noun="callers", more="ask again")
    page.section("Rules:", ["the rule"], noun="rules", priority=1)
    assert page.render().splitlines() == [
        "root: here",
        "Callers:",
        *(f"caller number {n}" for n in range(3)),
        "Rules:",
        "the rule",
        "Left out: 47 callers (ask again).",
    ]
