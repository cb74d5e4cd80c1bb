import pytest

from icn.tools.reply import Page


@pytest.mark.parametrize(
    ("plural", "singular"),
    [
        ("rules", "rule"),
        ("weaker matches", "weaker match"),
        ("memories of less weight", "memory of less weight"),
        ("rules on callees", "rule on callees"),
        ("unverified", "unverified"),
    ],
)
def test_what_is_left_out_is_counted_in_english(plural, singular):
    for total, expected in ((2, f"1 {singular}"), (3, f"2 {plural}")):
        page = Page()
        page.section("", ["first"], noun=plural, total=total)
        assert page.render() == f"first\nLeft out: {expected}."


@pytest.mark.parametrize("budget", range(25, 120, 7))
def test_nested_entries_and_sections_share_one_budget(budget):
    page = Page(budget)
    notes = page.section("Notes:", [f"note {n}" for n in range(20)], noun="notes", more="ask", priority=5)
    code = page.line("billing.py charge", 1, noun="symbols")
    page.line("  never retry", 700, noun="rules", under=code)
    callers = [page.line(f"  caller {n}", 2, noun="callers", under=code) for n in range(40)]
    text = page.render("expand")
    assert len(text) <= budget * 4
    assert "billing.py charge\n  never retry\n" in text
    assert ("Notes:" in text) == bool(notes.shown) and (notes.shown == 20 or "caller 0" not in text)
    assert text.count("  caller ") + page.left_out()["callers"] == len(callers)
    assert text.count("\nnote ") + page.left_out().get("notes", 0) == 20
