"""What the panel on the right says about code and memories, in a real browser."""

from support.explorer import count, find, listed, saved


def test_a_function_lists_its_tests_apart_from_its_callers(visit, shop):
    far = "from shop.cart import Cart\n\ndef test_far():\n    Cart().checkout(1)\n\ndef test_named():\n    pass\n"
    shop.write({"tests/test_cart.py": far})
    shop.remember("Charges are whole", "charge", kind="invariant", tests=["test_named"])
    page = visit(saved(shop))
    find(page, "charge")
    assert listed(page, "Tests that reach it") == ["test_named", "test_charge_once", "test_far"]
    assert listed(page, "Called by") == ["Cart.checkout"]


def test_its_tests_are_those_that_the_command_line_lists_however_they_reach_it(visit, repo):
    repo.write("""
        #: pay.py
        def sign(): pass

        def logged(function):
            def wrapper():
                sign()
                return function()
            return wrapper

        @logged
        def refund(): pass

        class Gateway:
            def pay(self): pass

            def run(self):
                self.pay()

        class Card(Gateway):
            def pay(self):
                sign()
        #: test_pay.py
        from pay import Gateway, refund, sign

        def test_by_an_override():
            Gateway().run()

        def test_by_a_wrapper():
            refund()

        def test_by_passing_it_on():
            map(sign, [])

        def test_something_else(): pass
    """)
    told = {it["symbol"] for it in repo.call("investigate", action="symbol", symbol="sign")["tests"]}
    page = visit(saved(repo))
    find(page, "sign")
    assert set(listed(page, "Tests that reach it")) == told
    assert told == {"test_by_an_override", "test_by_a_wrapper", "test_by_passing_it_on"}


def test_critical_counts_the_rules_in_doubt_too(visit, shop):
    for number, symbol in enumerate(["refund", "refund", "refund", "send"]):
        shop.remember(f"Rule {number}", symbol, kind="invariant", severity="critical")
    page = visit(saved(shop.replace("shop/billing.py", "retries=9", "retries=8")))
    assert page.locator("#inspector h3", has_text="Critical").locator(".count").inner_text() == "5"
    assert count(page, "Severity", "Critical") == "5"


def test_every_cause_is_listed_also_for_a_warning_of_the_same_call(visit, shop):
    causes = []
    for number in range(8):
        causes = [shop.remember(f"Step {number}", "send", caused_by=causes)]
    shop.remember("The outcome", "send", caused_by=causes, warnings=["Mind the gap"])
    page = visit(saved(shop))
    for effect in ("The outcome", "Mind the gap"):
        find(page, effect)
        assert listed(page, "Caused by") == [f"Step {number}" for number in reversed(range(8))]
        assert page.evaluate("explorer.stage.scene.fan.cards.filter(it => it.edge.kind == 'CAUSED_BY').length") == 8


def test_a_memory_on_two_files_is_in_both_and_in_both_folders(visit, shop):
    shop.write({"lib/money.py": "def cents(x):\n    return x\n"}).remember("Amounts are whole", "send", "cents")
    page = visit(saved(shop))
    assert page.locator("#inspector .row:has(.share)").all_text_contents() == ["shop5", "lib1"]
    for place in ("billing.py", "money.py", "lib"):
        find(page, place)
        assert "Amounts are whole" in listed(page, "Memories inside")
    assert "1 file · 1 memory" in page.inner_text("#inspector")


def test_live_and_grave_memories_come_first_and_a_retired_one_says_so(visit, shop):
    old = shop.remember("Sending is slow", "send", kind="warning")
    shop.remember("A remark", "send")
    shop.call("memory", action="supersede", memory_id=old, body="Sending blocks")
    shop.remember("Never send twice", "send", kind="invariant", severity="critical")
    page = visit(saved(shop))
    find(page, "send")
    assert listed(page, "Memories") == ["Never send twice", "Sending blocks", "A remark", "Sending is slow"]
    page.locator("#inspector .row", has_text="Superseded · High warning").click()
    assert page.locator("#inspector .badge").all_inner_texts() == ["High", "Superseded"]


def test_lines_and_indentation_are_kept(visit, shop):
    shop.remember("In order:\n1. lock\n   and wait\n2. send", "send", reasoning="Or it races.")
    shop.remember("Call it so:\n```python\nif due:\n    send(order, 0)\n```", "send")
    page = visit(saved(shop))
    find(page, "In order")
    assert "In order:\n1. lock\n   and wait\n2. send\n\nOr it races." in page.inner_text("#inspector")
    find(page, "Call it so")
    assert page.inner_text("#inspector pre") == "if due:\n    send(order, 0)"


def test_after_a_search_tab_goes_on_in_the_inspector(page):
    find(page, "send")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    assert page.inner_text("#inspector h2") == "test_charge_once"  # the first of its connections
    assert page.evaluate("document.activeElement.matches('#inspector h2')")


def test_scopes_changed_dependencies_and_violated_checks_are_shown(visit, server, shop):
    shop.remember("No floats", kind="invariant", applies_to=["shop/"], forbid="float($$$)")
    shop.replace("shop/billing.py", "* retries", "* float(retries)")
    page = visit(server.url)
    find(page, "No floats")
    for said in ("Violated", "Applies to shop/", "Forbids float($$$)", "shop/billing.py:2", "* float(retries)"):
        assert said in page.inner_text("#inspector")
    page.keyboard.press("v")
    assert "will be tolerated" in page.inner_text("#desk")
    page.keyboard.press("Escape")
    find(page, "Never retry")
    assert "Dependency changed" in page.inner_text("#inspector .badges")
    assert "float(retries)" in page.inner_text("#inspector .diff .added")


def test_a_deleted_symbol_says_so(visit, shop):
    shop.call("workspace")
    shop.replace("shop/cart.py", "def checkout(self, order):\n        return charge(order)", "pass").commit()
    page = visit(saved(shop, "--include-deleted"))
    find(page, "Cart.checkout")
    assert "Deleted" in page.inner_text("#inspector .badge")
