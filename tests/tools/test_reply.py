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
